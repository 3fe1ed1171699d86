//! Textures and sampler objects.

use glow::{HasContext, PixelUnpackData, TEXTURE_2D};
use tercet_core::Sampler;
use tercet_core::render_system::{DeviceResult, Rect, TextureDesc};

use crate::context::Gl;
use crate::convert::{self, Format};
use crate::framebuffer::Attachment;
use crate::renderbuffer::Renderbuffer;

pub struct Texture {
    pub raw: glow::Texture,
    /// All of level 0.
    pub area: Rect,
    pub format: Format,
    /// What a multisampled target draws to, since ES 3.0 has no such textures. `raw` holds their mean.
    pub samples: Option<Renderbuffer>,
}

impl Texture {
    /// A texture with the size and levels of `desc`, and undefined texels.
    pub fn new(gl: &Gl, format: Format, desc: &TextureDesc) -> DeviceResult<Self> {
        // SAFETY: the context is current.
        let raw = gl.created(unsafe { gl.create_texture() })?;
        // SAFETY: the context is current, and no texels are passed.
        unsafe {
            gl.bind_texture(TEXTURE_2D, Some(raw));
            // With its last level stated, a texture is complete under a sampler that asks for more.
            gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAX_LEVEL, desc.levels as i32 - 1);
            if desc.levels == 1 {
                // Tables have no sampler object, and an integer texture is complete only with these filters.
                gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
                gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            }
            for level in 0..desc.levels {
                let (width, height) = desc.level_size(level);
                gl.tex_image_2d(
                    TEXTURE_2D,
                    level as i32,
                    format.internal as i32,
                    width as i32,
                    height as i32,
                    0,
                    format.channels,
                    format.scalar,
                    PixelUnpackData::Slice(None),
                );
            }
        }
        gl.keep(
            Self { raw, area: Rect::new(0, 0, desc.width, desc.height), format, samples: None },
            Ok(()),
            Self::destroy,
        )
    }

    /// What is sampled, copied and read.
    pub fn picture(&self) -> Attachment {
        Attachment::Picture(self.raw)
    }

    /// What is drawn to.
    pub fn canvas(&self) -> Attachment {
        self.samples.map_or(self.picture(), Attachment::Buffer)
    }

    pub fn write(&self, gl: &Gl, level: u32, area: Rect, texels: &[u8]) -> DeviceResult<()> {
        self.format.check_length(area, texels.len())?;
        // SAFETY: `texels` holds the whole area: rows of 4-byte words are not padded.
        unsafe { self.unpack(gl, level, area, PixelUnpackData::Slice(Some(texels))) };
        Ok(())
    }

    /// # Safety
    /// The texels must be a slice that covers the area, or an offset while a pixel-unpack buffer is bound.
    pub unsafe fn unpack(&self, gl: &Gl, level: u32, area: Rect, texels: PixelUnpackData) {
        // SAFETY: the context is current, and the caller vouches for the texels.
        unsafe {
            gl.bind_texture(TEXTURE_2D, Some(self.raw));
            gl.tex_sub_image_2d(
                TEXTURE_2D,
                level as i32,
                area.x as i32,
                area.y as i32,
                area.width as i32,
                area.height as i32,
                self.format.channels,
                self.format.scalar,
                texels,
            );
        }
    }

    pub fn destroy(self, gl: &Gl) {
        // SAFETY: the context is current. The driver keeps the texture until the draws that use it are done.
        unsafe { gl.delete_texture(self.raw) }
    }
}

/// A sampler object for each state used so far. Scenes use few, so a search beats hashing.
#[derive(Default)]
pub struct Samplers(Vec<(Sampler, glow::Sampler)>);

impl Samplers {
    pub fn get(&mut self, gl: &Gl, sampler: Sampler) -> DeviceResult<glow::Sampler> {
        if let Some(&(_, raw)) = self.0.iter().find(|&&(known, _)| known == sampler) {
            return Ok(raw);
        }
        // SAFETY: the context is current.
        let raw = gl.created(unsafe { gl.create_sampler() })?;
        for (parameter, value) in convert::sampler_parameters(sampler) {
            // SAFETY: the context is current.
            unsafe { gl.sampler_parameter_i32(raw, parameter, value as i32) };
        }
        self.0.push((sampler, raw));
        Ok(raw)
    }
}
