//! Framebuffer objects: how targets are drawn to, cleared and read.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glow::{FRAMEBUFFER, HasContext, PixelPackData};
use tercet_core::render_system::{DeviceError, DeviceResult, Rect};

use crate::context::Gl;
use crate::convert::Format;
use crate::texture::Texture;

/// A framebuffer for each pair of colour and depth targets, since changing an attachment makes drivers
/// validate it all again.
#[derive(Default)]
pub struct Framebuffers(HashMap<(glow::Texture, Option<glow::Texture>), glow::Framebuffer>);

impl Framebuffers {
    /// Makes the targets those that are drawn to and read from.
    pub fn bind(&mut self, gl: &Gl, color: &Texture, depth: Option<&Texture>) -> DeviceResult<()> {
        match self.0.entry((color.raw, depth.map(|depth| depth.raw))) {
            // SAFETY: the context is current.
            Entry::Occupied(entry) => unsafe { gl.bind_framebuffer(FRAMEBUFFER, Some(*entry.get())) },
            Entry::Vacant(entry) => _ = entry.insert(bind_new(gl, color, depth)?),
        }
        Ok(())
    }

    /// Deletes the framebuffers that would keep a texture alive.
    pub fn forget(&mut self, gl: &Gl, texture: &Texture) {
        let users =
            self.0.extract_if(|&(color, depth), _| color == texture.raw || depth == Some(texture.raw));
        users.for_each(|(_, framebuffer)| delete(framebuffer, gl));
    }

    pub fn read(&mut self, gl: &Gl, target: &Texture, rgba: &mut [u8]) -> DeviceResult<()> {
        target.check_length(target.area, rgba.len())?;
        self.bind(gl, target, None)?;
        let (Rect { width, height, .. }, Format { channels, scalar, .. }) = (target.area, Format::COLOR);
        let pixels = PixelPackData::Slice(Some(rgba));
        // SAFETY: the context is current, and `rgba` has room for the whole area, whose rows are not padded.
        unsafe { gl.read_pixels(0, 0, width as i32, height as i32, channels, scalar, pixels) };
        Ok(())
    }
}

/// Keeps draws and clears inside an area, and maps clip space to it.
pub fn confine(gl: &Gl, area: Rect) {
    let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|pixels| pixels as i32);
    // SAFETY: the context is current.
    unsafe {
        gl.viewport(x, y, width, height);
        gl.scissor(x, y, width, height);
    }
}

/// Fills the confined area of the bound colour target.
pub fn clear_color(gl: &Gl, rgba: [u8; 4]) {
    // SAFETY: the context is current, and a colour is four numbers.
    unsafe { gl.clear_buffer_f32_slice(glow::COLOR, 0, &rgba.map(|byte| f32::from(byte) / 255.0)) }
}

/// Makes a new colour target transparent black.
pub fn clear_target(gl: &Gl, target: &Texture) -> DeviceResult<()> {
    let framebuffer = bind_new(gl, target, None)?;
    confine(gl, target.area);
    clear_color(gl, [0; 4]);
    delete(framebuffer, gl);
    Ok(())
}

/// Spares tiled graphics processors, which run ES, writing the bound depth target out to memory.
pub fn discard_depth(gl: &Gl) {
    if gl.is_es() {
        // SAFETY: the context is current, and ES 3.0 has this function.
        unsafe { gl.invalidate_framebuffer(FRAMEBUFFER, &[glow::DEPTH_ATTACHMENT]) }
    }
}

fn bind_new(gl: &Gl, color: &Texture, depth: Option<&Texture>) -> DeviceResult<glow::Framebuffer> {
    // SAFETY: the context is current.
    let (framebuffer, status) = unsafe {
        let framebuffer = gl.create_framebuffer().map_err(DeviceError::Driver)?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        for (attachment, texture) in [(glow::COLOR_ATTACHMENT0, Some(color)), (glow::DEPTH_ATTACHMENT, depth)]
        {
            gl.framebuffer_texture_2d(FRAMEBUFFER, attachment, glow::TEXTURE_2D, texture.map(|t| t.raw), 0);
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
