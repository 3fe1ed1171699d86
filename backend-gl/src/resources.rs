//! Everything that frames draw with.

use glow::HasContext;
use tercet_core::render_system::{
    DeviceResult, PixelFormat, Rect, Slots, TableId, TextureDesc, TextureId, TextureKind,
};

use crate::context::Gl;
use crate::convert::{self, Format};
use crate::framebuffer::{Attachment, Framebuffers};
use crate::geometry::Geometries;
use crate::pipeline::Pipelines;
use crate::renderbuffer::Renderbuffer;
use crate::state::State;
use crate::texture::{Samplers, Texture};

pub struct Resources {
    /// Images and colour targets.
    pub textures: Slots<TextureId, Texture>,
    pub depths: Slots<TextureId, Renderbuffer>,
    pub geometries: Geometries,
    pub tables: Slots<TableId, Texture>,
    pub pipelines: Pipelines,
    pub framebuffers: Framebuffers,
    pub samplers: Samplers,
    /// Sprites have no attributes, but the core profile draws nothing without a vertex array.
    pub no_attributes: glow::VertexArray,
}

impl Resources {
    pub fn new(gl: &Gl) -> DeviceResult<Self> {
        Ok(Self {
            textures: Slots::default(),
            depths: Slots::default(),
            geometries: Geometries::default(),
            tables: Slots::default(),
            pipelines: Pipelines::default(),
            framebuffers: Framebuffers::default(),
            samplers: Samplers::default(),
            // SAFETY: the context is current.
            no_attributes: gl.created(unsafe { gl.create_vertex_array() })?,
        })
    }

    pub fn create_texture(&mut self, gl: &Gl, id: TextureId, desc: &TextureDesc) -> DeviceResult<()> {
        let built = match desc.kind {
            TextureKind::Image => {
                return Texture::new(gl, Format::BYTES, desc).map(|image| self.textures.insert(id, image));
            }
            TextureKind::ColorTarget(format) => self.create_color_target(gl, id, format, desc),
            TextureKind::DepthTarget { stencil } => self.create_depth_target(gl, id, stencil, desc),
        };
        gl.check().and(built).inspect_err(|_| self.destroy_texture(gl, id))
    }

    fn create_color_target(
        &mut self,
        gl: &Gl,
        id: TextureId,
        format: PixelFormat,
        desc: &TextureDesc,
    ) -> DeviceResult<()> {
        let format = convert::format(format);
        self.textures.insert(id, Texture::new(gl, format, desc)?);
        let target = &mut self.textures[id];
        if desc.samples > 1 {
            target.samples = Some(Renderbuffer::color(gl, format.internal, desc)?);
        }
        self.framebuffers.bind(gl, Some(target), None)?;
        State::default().clear_color(gl, target.area, [0.0; 4]);
        self.framebuffers.resolve(gl, target, target.area)
    }

    fn create_depth_target(
        &mut self,
        gl: &Gl,
        id: TextureId,
        stencil: bool,
        desc: &TextureDesc,
    ) -> DeviceResult<()> {
        let depth = Renderbuffer::depth(gl, stencil, desc)?;
        self.depths.insert(id, depth);
        self.framebuffers.bind(gl, None, Some(depth))?;
        State::default().clear_depth(gl, Rect::new(0, 0, desc.width, desc.height), true, stencil);
        Ok(())
    }

    pub fn destroy_texture(&mut self, gl: &Gl, id: TextureId) {
        let texture = self.textures.remove(id);
        if let Some(buffer) = self.depths.remove(id).or(texture.as_ref().and_then(|texture| texture.samples))
        {
            self.framebuffers.forget(gl, Attachment::Buffer(buffer));
            buffer.destroy(gl);
        }
        if let Some(texture) = texture {
            self.framebuffers.forget(gl, texture.picture());
            texture.destroy(gl);
        }
    }
}
