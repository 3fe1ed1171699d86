//! Colour targets, copied back to the host.

use std::rc::Rc;

use ash::vk;
use tercet_core::render_system::{DeviceResult, Rect};

use crate::barrier::State;
use crate::context::Context;
use crate::convert;
use crate::frames::Frames;
use crate::memory::{Access, Buffer, MIB};
use crate::texture::Texture;

/// Holds a 4K picture. A larger one is read in bands.
const LARGEST_BUFFER: usize = 32 * MIB;

#[derive(Default)]
pub(crate) struct Readback {
    buffer: Option<Buffer>,
}

impl Readback {
    pub fn read(
        &mut self,
        context: &Rc<Context>,
        frames: &mut Frames,
        target: &Texture,
        rgba: &mut [u8],
    ) -> DeviceResult<()> {
        let (width, height) = (target.desc.width, target.desc.height);
        let row_size = 4 * width as usize;
        let band_height = (LARGEST_BUFFER / row_size).min(height as usize);
        let buffer = self.buffer_of(context, frames, band_height * row_size)?;

        let bands = rgba[..height as usize * row_size].chunks_mut(band_height * row_size);
        for (band, y) in bands.zip((0..height).step_by(band_height)) {
            let region = convert::copy_region(0, 0, Rect::new(0, y, width, (band.len() / row_size) as u32));
            let (commands, image, state) = (frames.transfer()?, &target.image, State::COPY_SOURCE);
            // SAFETY: the region is inside the target and the buffer, and the last copy has been waited for.
            commands.while_in(state, image, 0, || unsafe {
                commands.device.cmd_copy_image_to_buffer(
                    commands.raw,
                    image.raw(),
                    state.layout,
                    buffer.raw(),
                    &[region],
                );
            });
            commands.publish_copies(vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ);
            frames.finish()?;
            buffer.read(band)?;
        }
        Ok(())
    }

    fn buffer_of(
        &mut self,
        context: &Rc<Context>,
        frames: &mut Frames,
        size: usize,
    ) -> DeviceResult<&Buffer> {
        if let Some(small) = self.buffer.take_if(|buffer| buffer.size < size) {
            frames.retire(small);
        }
        match &mut self.buffer {
            Some(buffer) => Ok(buffer),
            none => Ok(none.insert(Buffer::new(
                context,
                size,
                vk::BufferUsageFlags::TRANSFER_DST,
                Access::Readback,
            )?)),
        }
    }
}
