//! Storage that is drawn to and never sampled: depth, stencil, and the samples of a multisampled target.

use glow::{HasContext, RENDERBUFFER};
use tercet_core::render_system::{DeviceResult, TextureDesc};

use crate::context::Gl;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Renderbuffer {
    pub raw: glow::Renderbuffer,
    /// Where in a framebuffer it is attached.
    pub point: u32,
}

impl Renderbuffer {
    pub fn color(gl: &Gl, format: u32, desc: &TextureDesc) -> DeviceResult<Self> {
        Self::new(gl, format, glow::COLOR_ATTACHMENT0, desc)
    }

    /// Depth has the same precision with and without stencil, so a clip changes no depth test.
    pub fn depth(gl: &Gl, stencil: bool, desc: &TextureDesc) -> DeviceResult<Self> {
        match stencil {
            true => Self::new(gl, glow::DEPTH32F_STENCIL8, glow::DEPTH_STENCIL_ATTACHMENT, desc),
            false => Self::new(gl, glow::DEPTH_COMPONENT32F, glow::DEPTH_ATTACHMENT, desc),
        }
    }

    fn new(gl: &Gl, format: u32, point: u32, desc: &TextureDesc) -> DeviceResult<Self> {
        // Asked for one sample, a driver may give more.
        let samples = if desc.samples > 1 { desc.samples as i32 } else { 0 };
        let (width, height) = (desc.width as i32, desc.height as i32);
        // SAFETY: the context is current.
        let raw = unsafe {
            let raw = gl.created(gl.create_renderbuffer())?;
            gl.bind_renderbuffer(RENDERBUFFER, Some(raw));
            gl.renderbuffer_storage_multisample(RENDERBUFFER, samples, format, width, height);
            raw
        };
        gl.keep(Self { raw, point }, Ok(()), Self::destroy)
    }

    pub fn has_stencil(self) -> bool {
        self.point == glow::DEPTH_STENCIL_ATTACHMENT
    }

    pub fn destroy(self, gl: &Gl) {
        // SAFETY: the context is current. The driver keeps the storage until the draws that use it are done.
        unsafe { gl.delete_renderbuffer(self.raw) }
    }
}
