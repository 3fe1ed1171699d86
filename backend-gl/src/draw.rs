//! A frame's passes and draws.

use glow::{HasContext, TRIANGLES};
use tercet_backend_support::copy_on;
use tercet_core::render_system::{
    DeviceResult, Draw, Frame, MAX_UNIFORM_BLOCK, Rect, RenderPass, Shape, Stencil, VERTICES_PER_SPRITE,
};

use crate::context::Gl;
use crate::framebuffer;
use crate::multi_draw::{self, COMMAND_SIZE};
use crate::resources::Resources;
use crate::state::{State, table_unit};
use crate::stream::{FrameBuffers, StreamBuffer};

impl Resources {
    /// Draws a frame whose tables are up to date, and returns the number of draw calls.
    pub fn draw(&mut self, gl: &Gl, frame: &Frame, buffers: &mut FrameBuffers) -> DeviceResult<u32> {
        // A bound range must cover its whole block, even where the frame's bytes end before the block does.
        let length = frame.uniforms.len() + MAX_UNIFORM_BLOCK;
        let uniforms =
            buffers.uniforms.fill(gl, length, |bytes| copy_on(frame.workers, bytes, frame.uniforms))?;
        let commands = Some(&mut buffers.commands);
        let mut encoder =
            Encoder { gl, frame, uniforms, commands, resources: self, state: State::default(), calls: 0 };
        frame.passes.chunk_by(|a, b| a.color == b.color).try_for_each(|passes| encoder.target(passes))?;
        Ok(encoder.calls)
    }
}

/// Turns one frame into calls.
struct Encoder<'a> {
    gl: &'a Gl,
    frame: &'a Frame<'a>,
    uniforms: glow::Buffer,
    /// Until the first multi-draw fills it.
    commands: Option<&'a mut StreamBuffer>,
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

        let drawn = self.draws(pass);
        self.state.set_stencil(gl, Stencil::Off);
        if pass.depth.is_some_and(|depth| !depth.keep) {
            framebuffer::discard_depth(gl);
        }
        drawn
    }

    fn draws(&mut self, pass: &RenderPass) -> DeviceResult<()> {
        let (frame, can_multi_draw) = (self.frame, self.gl.features.multi_draw.is_some());
        let (mut first, end) = (pass.draws.start as usize, pass.draws.end as usize);
        while first < end {
            let joins = |pair: &&[Draw]| {
                can_multi_draw && multi_draw::can_join(self.resources, frame, &pair[0], &pair[1])
            };
            let count = 1 + frame.draws[first..end].windows(2).take_while(joins).count();
            self.bind(&frame.draws[first])?;
            self.issue(first, count)?;
            first += count;
            self.calls += 1;
        }
        Ok(())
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

    /// Makes one call of `joined` draws, from the one at `index` among the frame's.
    fn issue(&mut self, index: usize, joined: usize) -> DeviceResult<()> {
        let (gl, resources, draw) = (self.gl, &*self.resources, &self.frame.draws[index]);
        let (first, count) = (draw.instances.start, draw.instances.len() as u32);
        let Shape::Mesh(id) = draw.shape else {
            self.state.set_vertex_array(gl, resources.no_attributes);
            let [first, count] = [first, count].map(|sprites| (sprites * VERTICES_PER_SPRITE) as i32);
            // SAFETY: the context is current, and no attribute is read.
            unsafe { gl.draw_arrays(TRIANGLES, first, count) };
            return Ok(());
        };
        let geometry = &resources.geometries[id];
        self.state.set_vertex_array(gl, geometry.vertex_array);
        let (kind, count) = (geometry.index_type(), count as i32);
        let (indices, offset) =
            (geometry.indices.len() as i32, (geometry.indices.start * geometry.index_size) as i32);
        // SAFETY: the context is current, and has the function that is called. The vertex array's buffer holds the
        // indices, which the core has checked against the vertices. Commands come from the buffer that is bound.
        unsafe {
            if let Some(draw_all) = gl.features.multi_draw.filter(|_| joined > 1) {
                if let Some(buffer) = self.commands.take() {
                    multi_draw::write_commands(gl, buffer, &resources.geometries, self.frame.draws)?;
                }
                draw_all(
                    TRIANGLES,
                    kind,
                    std::ptr::without_provenance(index * COMMAND_SIZE),
                    joined as i32,
                    0,
                );
            } else if gl.features.base_instance {
                gl.draw_elements_instanced_base_vertex_base_instance(
                    TRIANGLES, indices, kind, offset, count, 0, first,
                );
            } else {
                resources.pipelines[draw.pipeline].program.set_first_instance(gl, first);
                gl.draw_elements_instanced(TRIANGLES, indices, kind, offset, count);
            }
        }
        Ok(())
    }
}
