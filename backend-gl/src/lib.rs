//! Tercet's backend for OpenGL 3.3 core and OpenGL ES 3.0.
//!
//! It needs no display: the context comes from an EGL device, and the EGL library is loaded at run time.
//!
//! Vertex shaders flip y, so row 0 of every texture and target is the top one. Uploads, viewports and
//! read-backs therefore need no flipping, and only the winding is reversed.
//!
//! ```no_run
//! use tercet_core::render_system::RenderSystem;
//! use tercet_gl::{GlOptions, GlRenderSystem};
//!
//! let system = GlRenderSystem::new(&GlOptions::default())?;
//! println!("{}", system.caps().device);
//! # tercet_core::render_system::DeviceResult::Ok(())
//! ```
#![allow(unsafe_code)]
#![cfg_attr(not(egl), allow(dead_code))]

mod context;
mod convert;
mod debug;
mod draw;
#[cfg(egl)]
mod egl;
mod framebuffer;
mod geometry;
mod pipeline;
mod shader;
mod state;
mod stream;
mod table;
mod texture;

use tercet_core::render_system::{
    Caps, DeviceError, DeviceResult, Frame, GeometryDesc, GeometryId, PipelineDesc, PipelineId, Rect,
    RenderSystem, TableId, TextureDesc, TextureId,
};

use context::Context;
use draw::Resources;
use geometry::Geometry;
use pipeline::Pipeline;
use stream::Stream;
use texture::Texture;

const BACKEND: &str = "gl";

/// Which kind of OpenGL to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlApi {
    /// Desktop OpenGL where the device has it, and OpenGL ES otherwise.
    #[default]
    Auto,
    /// OpenGL 3.3 core or later.
    Desktop,
    /// OpenGL ES 3.0 or later.
    Es,
}

/// How to start a [`GlRenderSystem`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GlOptions {
    /// Which kind of OpenGL to use.
    pub api: GlApi,
    /// Makes a call fail with [`DeviceError::Driver`] if the driver reports an error or undefined behaviour.
    /// It slows drawing down.
    pub validation: bool,
    /// Refuses drivers that draw on the CPU, such as llvmpipe.
    pub require_hardware: bool,
    /// How many threads the core may use to prepare a frame; `None` for one on each core.
    pub threads: Option<usize>,
}

/// The OpenGL backend. It stays on the thread that made it, where any number of others may live too.
///
/// Its calls make its own context the thread's current one, and leave it so.
pub struct GlRenderSystem {
    /// Owns every OpenGL object: whatever is left goes with it.
    context: Context,
    caps: Caps,
    resources: Resources,
    stream: Stream,
}

impl GlRenderSystem {
    /// Starts on the first device that suits the options, preferring graphics processors.
    ///
    /// # Errors
    /// [`DeviceError::Unavailable`], with the cause, if there is no EGL library or no such device.
    pub fn new(options: &GlOptions) -> DeviceResult<Self> {
        #[cfg(egl)]
        let opened = egl::open(options);
        #[cfg(not(egl))]
        let opened = Err::<Context, _>("this platform has no EGL".to_owned());
        let context = opened.map_err(|cause| DeviceError::Unavailable { backend: BACKEND, cause })?;

        let gl = context.enter()?;
        let caps = gl.caps(options.threads);
        let (resources, stream) = (Resources::new(gl)?, Stream::new(gl)?);
        gl.check()?;
        Ok(Self { context, caps, resources, stream })
    }
}

impl std::fmt::Debug for GlRenderSystem {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("GlRenderSystem").field("caps", &self.caps).finish_non_exhaustive()
    }
}

impl RenderSystem for GlRenderSystem {
    fn caps(&self) -> &Caps {
        &self.caps
    }

    fn create_texture(&mut self, id: TextureId, desc: &TextureDesc) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        self.resources.textures.insert(id, Texture::new(gl, desc)?);
        Ok(())
    }

    fn write_texture(&mut self, id: TextureId, level: u32, area: Rect, rgba: &[u8]) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        self.resources.textures[id].write(gl, level, area, rgba)?;
        gl.validate()
    }

    fn copy_texture(&mut self, from: TextureId, to: TextureId) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        let Resources { textures, framebuffers, .. } = &mut self.resources;
        framebuffers.bind(gl, &textures[from], None)?;
        textures[to].copy_from_framebuffer(gl);
        gl.validate()
    }

    fn destroy_texture(&mut self, id: TextureId) {
        if let (Some(texture), Ok(gl)) = (self.resources.textures.remove(id), self.context.enter()) {
            self.resources.framebuffers.forget(gl, &texture);
            texture.destroy(gl);
        }
    }

    fn create_geometry(&mut self, id: GeometryId, desc: &GeometryDesc) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        self.resources.geometries.insert(id, Geometry::new(gl, desc)?);
        Ok(())
    }

    fn destroy_geometry(&mut self, id: GeometryId) {
        if let (Some(geometry), Ok(gl)) = (self.resources.geometries.remove(id), self.context.enter()) {
            geometry.destroy(gl);
        }
    }

    fn create_table(&mut self, id: TableId, rows: u32) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        self.resources.tables.insert(id, table::create(gl, rows)?);
        Ok(())
    }

    fn destroy_table(&mut self, id: TableId) {
        if let (Some(table), Ok(gl)) = (self.resources.tables.remove(id), self.context.enter()) {
            table.destroy(gl);
        }
    }

    fn create_pipeline(&mut self, id: PipelineId, desc: &PipelineDesc) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        self.resources.pipelines.insert(id, Pipeline::new(gl, desc)?);
        Ok(())
    }

    fn destroy_pipeline(&mut self, id: PipelineId) {
        if let (Some(pipeline), Ok(gl)) = (self.resources.pipelines.remove(id), self.context.enter()) {
            pipeline.destroy(gl);
        }
    }

    fn render(&mut self, frame: &Frame) -> DeviceResult<u32> {
        let gl = self.context.enter()?;
        let uniforms = self.stream.begin(gl, frame.uniforms)?;
        let drawn = self.resources.draw(gl, frame, uniforms);
        self.stream.submit(gl);
        gl.validate().and(drawn)
    }

    fn finish(&mut self) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        stream::finish(gl);
        gl.check()
    }

    fn read_pixels(&mut self, id: TextureId, rgba: &mut [u8]) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        let Resources { textures, framebuffers, .. } = &mut self.resources;
        framebuffers.read(gl, &textures[id], rgba)?;
        gl.check()
    }
}
