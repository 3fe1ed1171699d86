//! Colour targets, copied back to the host while later frames are drawn.

use std::collections::VecDeque;
use std::rc::Rc;

use ash::vk;
use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use tercet_core::render_system::{DeviceResult, PixelFormat, ReadId, Rect, Slots, TextureKind};

use crate::barrier::State;
use crate::context::Context;
use crate::convert;
use crate::frames::Frames;
use crate::memory::{Access, Buffer, MIB};
use crate::texture::Texture;

/// Holds a 4K picture. A larger one, which might not fit in one allocation, is read in bands.
const LARGEST_BUFFER: usize = 32 * MIB;
/// Enough for a frame's colour, depth and ids to be read without allocating.
const MOST_SPARE: usize = 4;

struct Read {
    /// Whole rows, from the top.
    bands: Vec<Buffer>,
    half_float: bool,
    batch: u64,
}

pub(crate) struct Readback {
    reads: Slots<ReadId, Read>,
    /// Buffers that the device has finished with, oldest first.
    spare: VecDeque<Buffer>,
    context: Rc<Context>,
}

impl Readback {
    pub fn new(context: &Rc<Context>) -> Self {
        Self { reads: Slots::default(), spare: VecDeque::new(), context: context.clone() }
    }

    /// Submits the copy at once, so that it does not end only with the next frame.
    pub fn start(&mut self, frames: &mut Frames, id: ReadId, target: &Texture) -> DeviceResult<()> {
        let vk::Extent2D { width, height } = target.extent();
        let half_float = target.desc.kind == TextureKind::ColorTarget(PixelFormat::Rgba16Float);
        let row_size = width as usize * if half_float { 8 } else { 4 };
        let band_height = (LARGEST_BUFFER / row_size) as u32;
        let areas = (0..height).step_by(band_height as usize);
        let areas = areas.map(|y| Rect::new(0, y, width, band_height.min(height - y)));
        let bands = areas.clone().map(|area| self.buffer(area.height as usize * row_size));
        let bands = bands.collect::<DeviceResult<Vec<_>>>()?;

        let (commands, image, state) = (frames.begin_without_slot()?, &target.image, State::COPY_SOURCE);
        commands.while_in(state, image, 0, || {
            for (band, area) in bands.iter().zip(areas) {
                let region = [convert::copy_region(0, 0, area)];
                // SAFETY: the region is inside the target and fills the buffer, which nothing else uses.
                unsafe {
                    commands.device.cmd_copy_image_to_buffer(
                        commands.raw,
                        image.raw(),
                        state.layout,
                        band.raw(),
                        &region,
                    );
                }
            }
        });
        commands.publish_copies(vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ);
        self.reads.insert(id, Read { bands, half_float, batch: frames.open_batch() });
        frames.submit()
    }

    pub fn is_ready(&self, frames: &mut Frames, id: ReadId) -> DeviceResult<bool> {
        frames.has_run(self.reads[id].batch)
    }

    /// Waits for a read, and gives its pixels in the form that the core asks for.
    pub fn fill(&self, frames: &mut Frames, id: ReadId, pixels: &mut [u8]) -> DeviceResult<()> {
        let Read { bands, half_float, batch } = &self.reads[id];
        frames.wait_for(*batch)?;
        let band_size = bands[0].size * if *half_float { 2 } else { 1 };
        for (band, pixels) in bands.iter().zip(pixels.chunks_mut(band_size)) {
            match half_float {
                true => widen(bytemuck::cast_slice::<u8, u16>(band.read()?).reinterpret_cast(), pixels),
                false => pixels.copy_from_slice(band.read()?),
            }
        }
        Ok(())
    }

    /// Forgets a read, whether or not it has run.
    pub fn end(&mut self, frames: &mut Frames, id: ReadId) {
        let Some(Read { bands, batch, .. }) = self.reads.remove(id) else { return };
        if batch > frames.completed_batch() {
            return bands.into_iter().for_each(|band| frames.retire(band));
        }
        self.spare.extend(bands);
        self.spare.drain(..self.spare.len().saturating_sub(MOST_SPARE));
    }

    fn buffer(&mut self, size: usize) -> DeviceResult<Buffer> {
        let found = self.spare.iter().position(|buffer| buffer.size == size);
        match found.and_then(|index| self.spare.remove(index)) {
            Some(buffer) => Ok(buffer),
            None => Buffer::new(&self.context, size, vk::BufferUsageFlags::TRANSFER_DST, Access::Readback),
        }
    }
}

/// Writes half floats as the bytes of floats. They go by way of the stack, since `bytes` may not be aligned.
fn widen(halves: &[f16], bytes: &mut [u8]) {
    let mut floats = [0.0_f32; 1024];
    for (halves, bytes) in halves.chunks(floats.len()).zip(bytes.chunks_mut(size_of_val(&floats))) {
        let floats = &mut floats[..halves.len()];
        halves.convert_to_f32_slice(floats);
        bytes.copy_from_slice(bytemuck::cast_slice(floats));
    }
}
