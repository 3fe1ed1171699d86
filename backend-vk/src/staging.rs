//! Uploads, through a ring of host-visible chunks.
//!
//! The ring grows until it holds what the frames in flight upload, up to a limit. Anything larger goes through
//! in pieces, waiting for the device to empty the oldest chunk. Chunks that fall out of use are freed.

use std::collections::VecDeque;
use std::rc::Rc;

use ash::vk;
use tercet_core::Workers;
use tercet_core::render_system::{DeviceError, DeviceResult, Rect};

use crate::barrier::State;
use crate::context::Context;
use crate::convert;
use crate::frames::Frames;
use crate::memory::{Access, Buffer, Image, MIB};

/// Far more than a row of the widest texture or table, which is the least that a copy takes.
const CHUNK_SIZE: usize = 4 * MIB;
/// A spare chunk is freed once this many batches have gone by without it.
pub(crate) const IDLE_BATCHES: u64 = 256;
/// A copy to an image starts at a multiple of the texel's size, and this is the largest.
const ALIGNMENT: usize = 16;

/// Where an upload comes from.
#[derive(Clone, Copy)]
pub(crate) enum Sender<'a> {
    /// A resource that is being filled, which happens once.
    Loader,
    /// A frame, with its threads. The next may well send as much again.
    Frame(&'a Workers),
}

impl<'a> Sender<'a> {
    /// The size to which it may grow the ring rather than wait.
    fn most_chunks(self) -> usize {
        match self {
            Self::Loader => 64 * MIB / CHUNK_SIZE,
            // Enough for two million nodes to change wholly in every frame in flight.
            Self::Frame(_) => 512 * MIB / CHUNK_SIZE,
        }
    }

    fn workers(self) -> Option<&'a Workers> {
        match self {
            Self::Loader => None,
            Self::Frame(workers) => Some(workers),
        }
    }
}

struct Chunk {
    buffer: Buffer,
    used: usize,
    last_batch: u64,
}

impl Chunk {
    fn new(context: &Rc<Context>) -> DeviceResult<Self> {
        let buffer = Buffer::new(context, CHUNK_SIZE, vk::BufferUsageFlags::TRANSFER_SRC, Access::Staging)?;
        Ok(Self { buffer, used: 0, last_batch: 0 })
    }

    fn room(&self) -> usize {
        CHUNK_SIZE - self.used
    }

    /// Adds bytes for the open batch to copy, and returns where they are.
    fn push(&mut self, frames: &Frames, bytes: &[u8], sender: Sender) -> u64 {
        let offset = self.used;
        self.buffer.write(offset, bytes, sender.workers());
        self.used += bytes.len().next_multiple_of(ALIGNMENT);
        self.last_batch = frames.open_batch();
        offset as u64
    }
}

pub(crate) struct Staging {
    current: Chunk,
    /// Oldest first.
    filled: VecDeque<Chunk>,
    /// The parts of the current chunk that the next copy to an image takes.
    regions: Vec<vk::BufferImageCopy>,
    context: Rc<Context>,
}

impl Staging {
    pub fn new(context: &Rc<Context>) -> DeviceResult<Self> {
        let current = Chunk::new(context)?;
        Ok(Self { current, filled: VecDeque::new(), regions: Vec::new(), context: context.clone() })
    }

    /// Records a copy to a buffer that no earlier command uses.
    pub fn write_buffer(
        &mut self,
        frames: &mut Frames,
        buffer: &Buffer,
        mut offset: u64,
        mut bytes: &[u8],
    ) -> DeviceResult<()> {
        while !bytes.is_empty() {
            if self.current.room() == 0 {
                self.advance(frames, Sender::Loader)?;
            }
            let (piece, rest) = bytes.split_at(bytes.len().min(self.current.room()));
            let size = piece.len() as u64;
            let src_offset = self.current.push(frames, piece, Sender::Loader);
            let region = vk::BufferCopy { src_offset, dst_offset: offset, size };
            let commands = frames.transfer()?;
            // SAFETY: the region is inside both buffers, which are kept until the batch has run.
            unsafe {
                commands.device.cmd_copy_buffer(
                    commands.raw,
                    self.current.buffer.raw(),
                    buffer.raw(),
                    &[region],
                );
            }
            (offset, bytes) = (offset + size, rest);
        }
        Ok(())
    }

    /// Records copies of tightly packed texels to disjoint areas of one level, with one command to a chunk.
    pub fn write_image<'a>(
        &mut self,
        frames: &mut Frames,
        image: &Image,
        level: u32,
        areas: impl IntoIterator<Item = (Rect, &'a [u8])>,
        sender: Sender,
    ) -> DeviceResult<()> {
        frames.submit_if_heavy()?;
        self.regions.clear();
        for (mut area, mut texels) in areas {
            while !area.is_empty() {
                let row_size = texels.len() / area.height as usize;
                if self.current.room() < row_size {
                    self.copy_regions(frames, image, level)?;
                    self.advance(frames, sender)?;
                }
                let height = area.height.min((self.current.room() / row_size) as u32);
                let (band, rest) = texels.split_at(height as usize * row_size);
                let offset = self.current.push(frames, band, sender);
                self.regions.push(convert::copy_region(offset, level, Rect { height, ..area }));
                (area, texels) = (Rect { y: area.y + height, height: area.height - height, ..area }, rest);
            }
        }
        self.copy_regions(frames, image, level)
    }

    fn copy_regions(&mut self, frames: &mut Frames, image: &Image, level: u32) -> DeviceResult<()> {
        if !self.regions.is_empty() {
            let (commands, source, state) =
                (frames.transfer()?, self.current.buffer.raw(), State::COPY_DESTINATION);
            // SAFETY: the regions are inside the chunk and the level, which are kept until the batch has run.
            commands.while_in(state, image, level, || unsafe {
                commands.device.cmd_copy_buffer_to_image(
                    commands.raw,
                    source,
                    image.raw(),
                    state.layout,
                    &self.regions,
                );
            });
            self.regions.clear();
        }
        Ok(())
    }

    /// Keeps one large upload, such as a scene's first, from holding its memory for ever. One spare chunk stays.
    pub fn shrink(&mut self, frames: &Frames) {
        while self.filled.len() > 1 && self.filled[0].last_batch + IDLE_BATCHES < frames.completed_batch() {
            self.filled.pop_front();
        }
    }

    /// Moves on to an empty chunk, which may submit the open batch.
    fn advance(&mut self, frames: &mut Frames, sender: Sender) -> DeviceResult<()> {
        let oldest = self.filled.front().unwrap_or(&self.current).last_batch;
        if oldest > frames.completed_batch() && self.filled.len() + 1 < sender.most_chunks() {
            match Chunk::new(&self.context) {
                Ok(chunk) => self.filled.push_front(chunk),
                // A short ring only waits more often.
                Err(DeviceError::OutOfMemory) => frames.wait_for(oldest)?,
                Err(error) => return Err(error),
            }
        } else {
            frames.wait_for(oldest)?;
        }
        if let Some(next) = self.filled.pop_front() {
            self.filled.push_back(std::mem::replace(&mut self.current, next));
        }
        self.current.used = 0;
        Ok(())
    }
}
