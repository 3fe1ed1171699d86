//! The backend as the core sees it.

use std::sync::Arc;

use tercet_core::render_system::{
    Caps, DeviceError, DeviceResult, Frame, GeometryDesc, GeometryId, PipelineDesc, PipelineId, ReadId, Rect,
    RenderSystem, Slots, SurfaceId, TableId, TextureDesc, TextureId, Window,
};

use crate::context::Context;
use crate::read::Read;
use crate::resources::Resources;
use crate::stream::{self, Stream};
use crate::table::{self, Uploader};
use crate::{BACKEND, GlOptions, native};

/// The OpenGL backend. It stays on the thread that made it, where any number of others may live too.
///
/// Its calls make its own context the thread's current one, and leave it so.
///
/// Its windows must be of one display and, on X11, have one visual. Only a window keeps that display open, so
/// the backend holds the last one whose surface it destroyed until it is given another or is dropped.
pub struct GlRenderSystem {
    /// Owns every OpenGL object: whatever is left goes with it.
    context: Context,
    caps: Caps,
    resources: Resources,
    stream: Stream,
    uploader: Uploader,
    reads: Slots<ReadId, Read>,
}

impl GlRenderSystem {
    /// Starts on the device that drives the window's display or, with no window, on the first device that suits
    /// the options, preferring graphics processors. Only in the first case can it [present](Caps::presents).
    ///
    /// # Errors
    /// [`DeviceError::Unavailable`], with the cause, if there is no OpenGL library or no such device.
    pub fn new(options: &GlOptions, window: Option<&Arc<dyn Window>>) -> DeviceResult<Self> {
        let context = native::open(options, window)
            .map_err(|cause| DeviceError::Unavailable { backend: BACKEND, cause })?;

        let gl = context.enter()?;
        let caps = gl.caps(context.native.presents(), options.threads);
        let resources = Resources::new(gl)?;
        let uploader = Uploader::new(caps.hardware || options.validation);
        gl.check()?;
        Ok(Self { context, caps, resources, stream: Stream::default(), uploader, reads: Slots::default() })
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
        self.resources.create_texture(self.context.enter()?, id, desc)
    }

    fn write_texture(&mut self, id: TextureId, level: u32, area: Rect, rgba: &[u8]) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        self.resources.textures[id].write(gl, level, area, rgba)?;
        gl.validate()
    }

    fn copy_texture(&mut self, from: TextureId, to: TextureId) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        let Resources { textures, framebuffers, .. } = &mut self.resources;
        framebuffers.copy(gl, textures[from].picture(), textures[to].picture(), textures[to].area)?;
        gl.validate()
    }

    fn destroy_texture(&mut self, id: TextureId) {
        if let Ok(gl) = self.context.enter() {
            self.resources.destroy_texture(gl, id);
        }
    }

    fn create_geometry(&mut self, id: GeometryId, desc: &GeometryDesc) -> DeviceResult<()> {
        self.resources.geometries.create(self.context.enter()?, id, desc)
    }

    fn destroy_geometry(&mut self, id: GeometryId) {
        if let Ok(gl) = self.context.enter() {
            self.resources.geometries.destroy(gl, id);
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
        self.resources.pipelines.create(self.context.enter()?, id, desc)
    }

    fn destroy_pipeline(&mut self, id: PipelineId) {
        if let Ok(gl) = self.context.enter() {
            self.resources.pipelines.destroy(gl, id);
        }
    }

    fn render(&mut self, frame: &Frame) -> DeviceResult<u32> {
        let gl = self.context.enter()?;
        let drawn = self.stream.frame(gl, |buffers| {
            self.uploader.upload(gl, frame, &self.resources.tables, &mut buffers.rows)?;
            self.resources.draw(gl, frame, buffers)
        });
        gl.validate().and(drawn)
    }

    fn finish(&mut self) -> DeviceResult<()> {
        let gl = self.context.enter()?;
        stream::finish(gl);
        gl.check()
    }

    fn start_read(&mut self, id: ReadId, texture: TextureId) -> DeviceResult<()> {
        let (gl, target) = (self.context.enter()?, &self.resources.textures[texture]);
        self.resources.framebuffers.bind_picture(gl, target)?;
        self.reads.insert(id, Read::start(gl, target)?);
        Ok(())
    }

    fn is_read_ready(&mut self, id: ReadId) -> DeviceResult<bool> {
        self.reads[id].is_ready(self.context.enter()?)
    }

    fn finish_read(&mut self, id: ReadId, pixels: Option<&mut [u8]>) -> DeviceResult<()> {
        let Some(read) = self.reads.remove(id) else { return Ok(()) };
        let gl = self.context.enter()?;
        let copied = pixels.map_or(Ok(()), |pixels| read.copy_to(gl, pixels));
        read.destroy(gl);
        copied
    }

    fn create_surface(&mut self, id: SurfaceId, window: &Arc<dyn Window>) -> DeviceResult<()> {
        self.context.native.create_surface(id, window)
    }

    fn present(&mut self, id: SurfaceId, texture: TextureId, vsync: bool) -> DeviceResult<()> {
        let target = &self.resources.textures[texture];
        let back = self.context.native.bind_surface(id, target.area, vsync)?;
        let gl = self.context.enter()?;
        self.resources.framebuffers.show(gl, target, back)?;
        gl.validate()?;
        // A reset may first show as a failure to swap.
        self.context.native.swap(id).or_else(|error| self.context.enter()?.check_reset().and(Err(error)))
    }

    fn destroy_surface(&mut self, id: SurfaceId) {
        // No picture may arrive in the window after its next owner's first.
        if let Ok(gl) = self.context.enter() {
            stream::finish(gl);
        }
        self.context.native.destroy_surface(id);
    }
}
