//! Read-backs in progress: the device copies a picture to pixel buffers while later frames are drawn.

use glow::{HasContext, PIXEL_PACK_BUFFER, PixelPackData};
use tercet_core::render_system::{DeviceError, DeviceResult, Rect};

use crate::context::Gl;
use crate::convert::Format;
use crate::fence::Fence;
use crate::texture::Texture;

/// The most bytes in one buffer, whose size has to fit an `i32`.
const BAND_BYTES: usize = 1 << 28;

pub struct Read {
    /// Each holds this many bytes of whole rows, from the top down.
    bands: Vec<(glow::Buffer, usize)>,
    area: Rect,
    format: Format,
    fence: Fence,
}

impl Read {
    /// Starts copying a target's picture, which must be bound for reading.
    pub fn start(gl: &Gl, &Texture { area, format, .. }: &Texture) -> DeviceResult<Self> {
        let mut read = Self { bands: Vec::new(), area, format, fence: Fence::default() };
        let started = read.fill(gl);
        gl.keep(read, started, Self::destroy)
    }

    fn fill(&mut self, gl: &Gl) -> DeviceResult<()> {
        let (Rect { width, height, .. }, Format { channels, scalar, bytes, .. }) = (self.area, self.format);
        let (row_bytes, height) = (width as usize * bytes, height as usize);
        let band_rows = BAND_BYTES / row_bytes;
        for top in (0..height).step_by(band_rows) {
            let rows = band_rows.min(height - top);
            // SAFETY: the context is current. A buffer is bound, so the offset is not taken for a pointer.
            unsafe {
                let buffer = gl.created(gl.create_buffer())?;
                self.bands.push((buffer, rows * row_bytes));
                gl.bind_buffer(PIXEL_PACK_BUFFER, Some(buffer));
                gl.buffer_data_size(PIXEL_PACK_BUFFER, (rows * row_bytes) as i32, glow::STREAM_READ);
                let start = PixelPackData::BufferOffset(0);
                gl.read_pixels(0, top as i32, width as i32, rows as i32, channels, scalar, start);
            }
        }
        self.fence = Fence::submit(gl);
        Ok(())
    }

    pub fn is_ready(&self, gl: &Gl) -> DeviceResult<bool> {
        self.fence.is_passed(gl)
    }

    /// Waits for the picture, and copies it out.
    pub fn copy_to(&self, gl: &Gl, mut pixels: &mut [u8]) -> DeviceResult<()> {
        self.format.check_length(self.area, pixels.len())?;
        self.fence.wait(gl)?;
        for &(buffer, length) in &self.bands {
            let (band, rest) = pixels.split_at_mut(length);
            pixels = rest;
            // SAFETY: the context is current, and a mapping that is not null has `length` bytes until unmapped.
            unsafe {
                gl.bind_buffer(PIXEL_PACK_BUFFER, Some(buffer));
                let mapped = gl.map_buffer_range(PIXEL_PACK_BUFFER, 0, length as i32, glow::MAP_READ_BIT);
                if mapped.is_null() {
                    return gl.check().and(Err(DeviceError::OutOfMemory));
                }
                band.copy_from_slice(std::slice::from_raw_parts(mapped, length));
                gl.unmap_buffer(PIXEL_PACK_BUFFER);
            }
        }
        gl.check()
    }

    pub fn destroy(self, gl: &Gl) {
        self.fence.destroy(gl);
        // SAFETY: the context is current. The driver keeps a buffer until the copy to it is done.
        self.bands.into_iter().for_each(|(buffer, _)| unsafe { gl.delete_buffer(buffer) });
    }
}
