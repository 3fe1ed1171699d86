//! The state that a frame's draws have set, so that none is set twice.

use glow::HasContext;
use tercet_core::render_system::{
    DeviceResult, RasterState, Rect, Stencil, TABLE_SLOTS, TEXTURE_SLOTS, UNIFORM_SLOTS, Winding,
};
use tercet_core::{Blend, Cull, Depth, Sampler};

use crate::context::Gl;
use crate::convert;
use crate::texture::Samplers;

/// The texture unit of a table slot. A texture slot has the unit of its own number.
pub fn table_unit(slot: u32) -> u32 {
    TEXTURE_SLOTS as u32 + slot
}

/// `None` is unknown. Each frame starts knowing nothing, so code outside a frame may bind and delete at will.
/// It may count on colour being written: every pass ends with the stencil off.
#[derive(Default)]
pub struct State {
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    blend: Option<Blend>,
    depth: Option<Depth>,
    cull: Option<Cull>,
    front: Option<Winding>,
    stencil: Option<Stencil>,
    stencil_level: Option<u8>,
    viewport: Option<Rect>,
    scissor: Option<Rect>,
    /// The offset and size of each block, all in the frame's one buffer.
    uniforms: [Option<(u32, u32)>; UNIFORM_SLOTS],
    textures: [Option<glow::Texture>; TEXTURE_SLOTS + TABLE_SLOTS],
    samplers: [Option<Sampler>; TEXTURE_SLOTS],
}

/// Records a value, and says whether the driver has yet to hear of it.
fn changes<T: Copy + PartialEq>(known: &mut Option<T>, value: T) -> bool {
    known.replace(value) != Some(value)
}

fn switch(gl: &Gl, capability: u32, on: bool) {
    // SAFETY: the context is current.
    unsafe { if on { gl.enable(capability) } else { gl.disable(capability) } }
}

impl State {
    pub fn set_program(&mut self, gl: &Gl, program: glow::Program) {
        if changes(&mut self.program, program) {
            // SAFETY: the context is current.
            unsafe { gl.use_program(Some(program)) }
        }
    }

    pub fn set_vertex_array(&mut self, gl: &Gl, vertex_array: glow::VertexArray) {
        if changes(&mut self.vertex_array, vertex_array) {
            // SAFETY: the context is current.
            unsafe { gl.bind_vertex_array(Some(vertex_array)) }
        }
    }

    pub fn set_raster(&mut self, gl: &Gl, RasterState { blend, depth, cull, front, stencil }: RasterState) {
        if changes(&mut self.blend, blend) {
            let factors = blend.factors();
            switch(gl, glow::BLEND, factors.is_some());
            if let Some(factors) = factors {
                let [color, alpha] =
                    [factors.color, factors.alpha].map(|pair| pair.map(convert::blend_factor));
                // SAFETY: the context is current.
                unsafe { gl.blend_func_separate(color[0], color[1], alpha[0], alpha[1]) }
            }
        }
        self.set_depth(gl, depth);
        self.set_stencil(gl, stencil);
        if changes(&mut self.cull, cull) {
            let face = convert::culled_face(cull);
            switch(gl, glow::CULL_FACE, face.is_some());
            if let Some(face) = face {
                // SAFETY: the context is current.
                unsafe { gl.cull_face(face) }
            }
        }
        if changes(&mut self.front, front) {
            // SAFETY: the context is current.
            unsafe { gl.front_face(convert::front_face(front)) }
        }
    }

    fn set_depth(&mut self, gl: &Gl, depth: Depth) {
        if changes(&mut self.depth, depth) {
            switch(gl, glow::DEPTH_TEST, depth != Depth::Off);
            // SAFETY: the context is current.
            unsafe { gl.depth_mask(depth == Depth::TestAndWrite) }
        }
    }

    pub fn set_stencil(&mut self, gl: &Gl, stencil: Stencil) {
        if changes(&mut self.stencil, stencil) {
            switch(gl, glow::STENCIL_TEST, stencil != Stencil::Off);
            let operation = convert::stencil_operation(stencil);
            let color = operation == glow::KEEP;
            // SAFETY: the context is current.
            unsafe {
                gl.stencil_op(glow::KEEP, operation, operation);
                gl.color_mask(color, color, color, color);
            }
        }
    }

    pub fn set_stencil_level(&mut self, gl: &Gl, level: u8) {
        if changes(&mut self.stencil_level, level) {
            // SAFETY: the context is current.
            unsafe { gl.stencil_func(glow::EQUAL, level.into(), u8::MAX.into()) }
        }
    }

    pub fn set_viewport(&mut self, gl: &Gl, area: Rect) {
        if changes(&mut self.viewport, area) {
            let [x, y, width, height] = convert::rect(area);
            // SAFETY: the context is current.
            unsafe { gl.viewport(x, y, width, height) }
        }
    }

    pub fn set_scissor(&mut self, gl: &Gl, area: Rect) {
        if changes(&mut self.scissor, area) {
            let [x, y, width, height] = convert::rect(area);
            // SAFETY: the context is current.
            unsafe { gl.scissor(x, y, width, height) }
        }
    }

    /// Fills an area of the bound colour target.
    pub fn clear_color(&mut self, gl: &Gl, area: Rect, rgba: [f32; 4]) {
        self.set_scissor(gl, area);
        // SAFETY: the context is current, and a colour is four numbers.
        unsafe { gl.clear_buffer_f32_slice(glow::COLOR, 0, &rgba) }
    }

    /// In an area of the bound depth target, sets depth to 1, stencil to 0, both or neither.
    pub fn clear_depth(&mut self, gl: &Gl, area: Rect, depth: bool, stencil: bool) {
        self.set_scissor(gl, area);
        // A clear obeys the write mask.
        self.set_depth(gl, Depth::TestAndWrite);
        let depth = if depth { glow::DEPTH_BUFFER_BIT } else { 0 };
        let stencil = if stencil { glow::STENCIL_BUFFER_BIT } else { 0 };
        // SAFETY: the context is current. The values that it clears to are the initial ones.
        unsafe { gl.clear(depth | stencil) }
    }

    pub fn set_uniforms(&mut self, gl: &Gl, slot: usize, buffer: glow::Buffer, offset: u32, size: u32) {
        if changes(&mut self.uniforms[slot], (offset, size)) {
            // SAFETY: the context is current.
            unsafe {
                gl.bind_buffer_range(
                    glow::UNIFORM_BUFFER,
                    slot as u32,
                    Some(buffer),
                    offset as i32,
                    size as i32,
                )
            }
        }
    }

    pub fn set_texture(&mut self, gl: &Gl, unit: u32, texture: glow::Texture) {
        if changes(&mut self.textures[unit as usize], texture) {
            // SAFETY: the context is current.
            unsafe {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            }
        }
    }

    pub fn set_sampler(
        &mut self,
        gl: &Gl,
        unit: u32,
        sampler: Sampler,
        samplers: &mut Samplers,
    ) -> DeviceResult<()> {
        if changes(&mut self.samplers[unit as usize], sampler) {
            let raw = samplers.get(gl, sampler)?;
            // SAFETY: the context is current.
            unsafe { gl.bind_sampler(unit, Some(raw)) }
        }
        Ok(())
    }
}
