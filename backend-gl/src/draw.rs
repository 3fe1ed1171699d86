//! A frame's passes and draws.

use glow::HasContext;
use tercet_core::render_system::{
    DeviceError, DeviceResult, Draw, Frame, GeometryId, PipelineId, RenderPass, Shape, Slots, TableId,
    TextureId, VERTICES_PER_SPRITE,
};

use crate::context::Gl;
use crate::framebuffer::{self, Framebuffers};
use crate::geometry::Geometry;
use crate::pipeline::Pipeline;
use crate::state::{State, table_unit};
use crate::table;
use crate::texture::{Samplers, Texture};

/// Everything that frames draw with.
pub struct Resources {
    pub textures: Slots<TextureId, Texture>,
    pub geometries: Slots<GeometryId, Geometry>,
    pub tables: Slots<TableId, Texture>,
    pub pipelines: Slots<PipelineId, Pipeline>,
    pub framebuffers: Framebuffers,
    samplers: Samplers,
    /// Sprites have no attributes, but the core profile draws nothing without a vertex array.
    no_attributes: glow::VertexArray,
}

impl Resources {
    pub fn new(gl: &Gl) -> DeviceResult<Self> {
        Ok(Self {
            textures: Slots::default(),
            geometries: Slots::default(),
            tables: Slots::default(),
            pipelines: Slots::default(),
            framebuffers: Framebuffers::default(),
            samplers: Samplers::default(),
            // SAFETY: the context is current.
            no_attributes: unsafe { gl.create_vertex_array() }.map_err(DeviceError::Driver)?,
        })
    }

    /// Draws a frame whose uniforms are in `uniforms`, and returns the number of draw calls.
    pub fn draw(&mut self, gl: &Gl, frame: &Frame, uniforms: glow::Buffer) -> DeviceResult<u32> {
        for table in frame.tables {
            table::upload(gl, &self.tables[table.id], table)?;
        }
        let mut encoder = Encoder { gl, frame, uniforms, resources: self, state: State::default(), calls: 0 };
        frame.passes.iter().try_for_each(|pass| encoder.pass(pass))?;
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
    fn pass(&mut self, pass: &RenderPass) -> DeviceResult<()> {
        let (gl, frame) = (self.gl, self.frame);
        let Resources { textures, tables, framebuffers, .. } = &mut *self.resources;
        framebuffers.bind(gl, &textures[pass.color], pass.depth.map(|depth| &textures[depth]))?;
        framebuffer::confine(gl, pass.viewport);
        if let Some(rgba) = pass.clear {
            framebuffer::clear_color(gl, rgba);
        }
        if pass.draws.is_empty() {
            return Ok(());
        }

        if pass.depth.is_some() {
            self.state.clear_depth(gl);
        }
        for (slot, table) in (0..).zip(frame.tables_of(pass)) {
            self.state.set_texture(gl, table_unit(slot), tables[table.id].raw);
        }
        for draw in frame.draws_of(pass) {
            self.bind(draw)?;
            self.issue(draw);
        }
        if pass.depth.is_some() {
            framebuffer::discard_depth(gl);
        }
        Ok(())
    }

    fn bind(&mut self, draw: &Draw) -> DeviceResult<()> {
        let (gl, state) = (self.gl, &mut self.state);
        let Resources { textures, pipelines, samplers, .. } = &mut *self.resources;
        let pipeline = &pipelines[draw.pipeline];
        state.set_program(gl, pipeline.program);
        state.set_raster(gl, pipeline.state);
        for (slot, size) in pipeline.uniform_sizes.into_iter().enumerate() {
            if let Some(size) = size {
                state.set_uniforms(gl, slot, self.uniforms, draw.uniforms[slot], size);
            }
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
                self.resources.pipelines[draw.pipeline].set_first_instance(gl, first);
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
