//! A frame's passes and draws.

use glow::HasContext;
use tercet_core::render_system::{
    DeviceResult, Draw, Frame, Rect, RenderPass, Shape, Stencil, VERTICES_PER_SPRITE,
};

use crate::context::Gl;
use crate::framebuffer;
use crate::geometry::Geometry;
use crate::resources::Resources;
use crate::state::{State, table_unit};
use crate::table;

impl Resources {
    /// Draws a frame whose uniforms are in `uniforms`, and returns the number of draw calls.
    pub fn draw(&mut self, gl: &Gl, frame: &Frame, uniforms: glow::Buffer) -> DeviceResult<u32> {
        for table in frame.tables {
            table::upload(gl, &self.tables[table.id], table)?;
        }
        let mut encoder = Encoder { gl, frame, uniforms, resources: self, state: State::default(), calls: 0 };
        frame.passes.chunk_by(|a, b| a.color == b.color).try_for_each(|passes| encoder.target(passes))?;
        Ok(encoder.calls)
    }
}

/// Turns one frame into calls.
struct Encoder<'a> {
    gl: &'a Gl,
    frame: &'a Frame<'a>,
    uniforms: glow::Buffer,
    resources: &'a mut Resources,
    state: State,
    calls: u32,
}

impl Encoder<'_> {
    /// Draws passes that have the same target. None of them samples it, so one resolve serves for all.
    fn target(&mut self, passes: &[RenderPass]) -> DeviceResult<()> {
        passes.iter().try_for_each(|pass| self.pass(pass))?;
        let changed = passes.iter().map(|pass| pass.viewport).fold(Rect::default(), Rect::union);
        let Resources { textures, framebuffers, .. } = &mut *self.resources;
        framebuffers.resolve(self.gl, &textures[passes[0].color], changed)
    }

    fn pass(&mut self, pass: &RenderPass) -> DeviceResult<()> {
        let (gl, state) = (self.gl, &mut self.state);
        let Resources { textures, depths, framebuffers, .. } = &mut *self.resources;
        framebuffers.bind(gl, Some(&textures[pass.color]), pass.depth.map(|depth| depths[depth.texture]))?;
        state.set_viewport(gl, pass.viewport);
        if let Some(rgba) = pass.clear {
            state.clear_color(gl, pass.viewport, rgba);
        }
        if let Some(depth) = pass.depth {
            state.clear_depth(gl, pass.viewport, depth.clear, depths[depth.texture].has_stencil());
        }

        let drawn =
            self.frame.draws_of(pass).iter().try_for_each(|draw| self.bind(draw).map(|()| self.issue(draw)));
        self.state.set_stencil(gl, Stencil::Off);
        if pass.depth.is_some_and(|depth| !depth.keep) {
            framebuffer::discard_depth(gl);
        }
        drawn
    }

    fn bind(&mut self, draw: &Draw) -> DeviceResult<()> {
        let (gl, state) = (self.gl, &mut self.state);
        let Resources { textures, tables, pipelines, samplers, .. } = &mut *self.resources;
        let pipeline = &pipelines[draw.pipeline];
        state.set_program(gl, pipeline.program.raw);
        state.set_raster(gl, pipeline.state);
        state.set_stencil_level(gl, draw.stencil_level);
        state.set_scissor(gl, draw.scissor);
        for (slot, size) in pipeline.program.uniform_sizes.into_iter().enumerate() {
            if let Some(size) = size {
                state.set_uniforms(gl, slot, self.uniforms, draw.uniforms[slot], size);
            }
        }
        for (slot, table) in (0..).zip(self.frame.tables_of(draw)) {
            state.set_texture(gl, table_unit(slot), tables[table.id].raw);
        }
        for (unit, binding) in (0..).zip(self.frame.textures_of(draw)) {
            state.set_texture(gl, unit, textures[binding.texture].raw);
            state.set_sampler(gl, unit, binding.sampler, samplers)?;
        }
        Ok(())
    }

    fn issue(&mut self, draw: &Draw) {
        let gl = self.gl;
        let (first, count) = (draw.instances.start, draw.instances.len() as u32);
        match draw.shape {
            Shape::Sprites => {
                self.state.set_vertex_array(gl, self.resources.no_attributes);
                let [first, count] = [first, count].map(|sprites| (sprites * VERTICES_PER_SPRITE) as i32);
                // SAFETY: the context is current, and no attribute is read.
                unsafe { gl.draw_arrays(glow::TRIANGLES, first, count) }
            }
            Shape::Mesh(id) => {
                let Geometry { vertex_array, index_count, index_type, .. } = self.resources.geometries[id];
                self.state.set_vertex_array(gl, vertex_array);
                self.resources.pipelines[draw.pipeline].program.set_first_instance(gl, first);
                // SAFETY: the context is current. The vertex array's index buffer holds this many indices, and
                // the core has checked them against the vertices.
                unsafe {
                    gl.draw_elements_instanced(glow::TRIANGLES, index_count, index_type, 0, count as i32)
                }
            }
        }
        self.calls += 1;
    }
}
