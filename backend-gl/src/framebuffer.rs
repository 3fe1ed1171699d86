//! Framebuffer objects: how targets are drawn to, copied and shown.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glow::{DRAW_FRAMEBUFFER, FRAMEBUFFER, HasContext, READ_FRAMEBUFFER};
use tercet_core::render_system::{DeviceError, DeviceResult, Rect};

use crate::context::Gl;
use crate::native::window::BackBuffer;
use crate::renderbuffer::Renderbuffer;
use crate::texture::Texture;

/// What a framebuffer is made of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attachment {
    Picture(glow::Texture),
    Buffer(Renderbuffer),
}

/// Colour, then depth.
type Attachments = [Option<Attachment>; 2];

/// A framebuffer for each pair of colour and depth attachments, since changing one makes drivers validate it
/// all again.
#[derive(Default)]
pub struct Framebuffers(HashMap<Attachments, glow::Framebuffer>);

impl Framebuffers {
    /// Makes the targets those that are drawn to.
    pub fn bind(
        &mut self,
        gl: &Gl,
        color: Option<&Texture>,
        depth: Option<Renderbuffer>,
    ) -> DeviceResult<()> {
        let framebuffer = self.get(gl, [color.map(Texture::canvas), depth.map(Attachment::Buffer)])?;
        // SAFETY: the context is current.
        unsafe { gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer)) };
        Ok(())
    }

    /// Makes a target's picture the one that is read.
    pub fn bind_picture(&mut self, gl: &Gl, target: &Texture) -> DeviceResult<()> {
        let framebuffer = self.get(gl, [Some(target.picture()), None])?;
        // SAFETY: the context is current.
        unsafe { gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer)) };
        Ok(())
    }

    /// Brings an area of a target's picture up to date with its samples, if it has several.
    pub fn resolve(&mut self, gl: &Gl, target: &Texture, area: Rect) -> DeviceResult<()> {
        if target.samples.is_some() { self.copy(gl, target.canvas(), target.picture(), area) } else { Ok(()) }
    }

    /// ES resolves samples only in such a copy: to the same format and the same area.
    pub fn copy(&mut self, gl: &Gl, from: Attachment, to: Attachment, area: Rect) -> DeviceResult<()> {
        let (from, to) = (self.get(gl, [Some(from), None])?, self.get(gl, [Some(to), None])?);
        let corners = [area.x, area.y, area.right(), area.bottom()].map(|pixels| pixels as i32);
        // SAFETY: the context is current.
        unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(from));
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(to));
        }
        unscissored(gl, || blit(gl, corners, corners));
        Ok(())
    }

    /// Copies a target's picture to the top left of the bound surface, whose first row is the bottom one.
    pub fn show(&mut self, gl: &Gl, target: &Texture, back: BackBuffer) -> DeviceResult<()> {
        const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
        let [width, height, top] = [target.area.width, target.area.height, back.height].map(|n| n as i32);
        self.bind_picture(gl, target)?;
        // SAFETY: the context is current, and a colour is four numbers.
        unscissored(gl, || unsafe {
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, None);
            // A context that was first made current with no surface draws to none of its buffers.
            if gl.is_es() {
                gl.draw_buffers(&[glow::BACK])
            } else {
                gl.draw_buffer(glow::BACK)
            }
            // The window may have outgrown the picture.
            gl.clear_buffer_f32_slice(glow::COLOR, 0, &BLACK);
            blit(gl, [0, 0, width, height], [0, top, width, top - height]);
            if back.has_alpha {
                gl.color_mask(false, false, false, true);
                gl.clear_buffer_f32_slice(glow::COLOR, 0, &BLACK);
                gl.color_mask(true, true, true, true);
            }
        });
        Ok(())
    }

    /// Deletes the framebuffers that would keep an attachment alive.
    pub fn forget(&mut self, gl: &Gl, attachment: Attachment) {
        let users = self.0.extract_if(|attachments, _| attachments.contains(&Some(attachment)));
        users.for_each(|(_, framebuffer)| delete(framebuffer, gl));
    }

    /// It may change which framebuffers are bound.
    fn get(&mut self, gl: &Gl, attachments: Attachments) -> DeviceResult<glow::Framebuffer> {
        match self.0.entry(attachments) {
            Entry::Occupied(entry) => Ok(*entry.get()),
            Entry::Vacant(entry) => Ok(*entry.insert(create(gl, attachments)?)),
        }
    }
}

/// Spares tiled graphics processors, which run ES, writing the bound depth and stencil out to memory.
pub fn discard_depth(gl: &Gl) {
    if gl.is_es() {
        // SAFETY: the context is current, and ES 3.0 has this function.
        unsafe { gl.invalidate_framebuffer(FRAMEBUFFER, &[glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT]) }
    }
}

/// Clears and copies obey the scissor, which is otherwise always on.
fn unscissored(gl: &Gl, work: impl FnOnce()) {
    // SAFETY: the context is current.
    unsafe { gl.disable(glow::SCISSOR_TEST) };
    work();
    // SAFETY: the context is current.
    unsafe { gl.enable(glow::SCISSOR_TEST) };
}

/// Each area is x and y of one corner, then of the opposite one.
fn blit(gl: &Gl, from: [i32; 4], to: [i32; 4]) {
    let (buffers, filter) = (glow::COLOR_BUFFER_BIT, glow::NEAREST);
    // SAFETY: the context is current.
    unsafe {
        gl.blit_framebuffer(from[0], from[1], from[2], from[3], to[0], to[1], to[2], to[3], buffers, filter)
    }
}

fn create(gl: &Gl, attachments: Attachments) -> DeviceResult<glow::Framebuffer> {
    // SAFETY: the context is current.
    let (framebuffer, status) = unsafe {
        let framebuffer = gl.created(gl.create_framebuffer())?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        for attachment in attachments.into_iter().flatten() {
            match attachment {
                Attachment::Picture(raw) => gl.framebuffer_texture_2d(
                    FRAMEBUFFER,
                    glow::COLOR_ATTACHMENT0,
                    glow::TEXTURE_2D,
                    Some(raw),
                    0,
                ),
                Attachment::Buffer(Renderbuffer { raw, point }) => {
                    gl.framebuffer_renderbuffer(FRAMEBUFFER, point, glow::RENDERBUFFER, Some(raw))
                }
            }
        }
        if attachments[0].is_none() {
            // Before OpenGL 4.1, a framebuffer that names a colour buffer it lacks is incomplete.
            gl.draw_buffers(&[glow::NONE]);
            gl.read_buffer(glow::NONE);
        }
        (framebuffer, gl.check_framebuffer_status(FRAMEBUFFER))
    };
    let complete = match status {
        glow::FRAMEBUFFER_COMPLETE => Ok(()),
        _ => Err(DeviceError::Driver(format!("the target's framebuffer is incomplete ({status:#06x})"))),
    };
    gl.keep(framebuffer, complete, delete)
}

fn delete(framebuffer: glow::Framebuffer, gl: &Gl) {
    // SAFETY: the context is current.
    unsafe { gl.delete_framebuffer(framebuffer) }
}
