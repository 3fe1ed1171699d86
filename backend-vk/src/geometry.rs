//! Triangle lists, each in one buffer on the device: its vertex streams, then its indices.

use std::rc::Rc;

use ash::vk;
use tercet_core::render_system::{DeviceResult, GeometryDesc};

use crate::context::Context;
use crate::error::refusal;
use crate::frames::{Commands, Frames, Resource};
use crate::memory::{Access, Buffer};
use crate::staging::Staging;

/// The vertex bindings that every device has. A stream's binding is its location.
const BINDINGS: usize = 16;

pub(crate) struct Geometry {
    buffer: Buffer,
    /// By location, up to the last that has a stream.
    stream_offsets: Vec<u64>,
    index_offset: u64,
    index_type: vk::IndexType,
    pub index_count: u32,
}

impl Geometry {
    pub fn new(context: &Rc<Context>, desc: &GeometryDesc) -> DeviceResult<Self> {
        let last_index = context.adapter.limits.max_draw_indexed_index_value;
        if desc.vertex_count - 1 > last_index {
            return Err(refusal(format!(
                "a mesh has {} vertices, but the device's indices stop at {last_index}",
                desc.vertex_count
            )));
        }
        let bindings = desc.streams.iter().map(|stream| stream.location as usize + 1).max().unwrap_or(0);
        let (mut stream_offsets, mut end) = (vec![0; bindings], 0);
        for stream in desc.streams {
            stream_offsets[stream.location as usize] = end as u64;
            end += size_of_val(stream.values);
        }
        // Index 0xffff is avoided because Metal, under MoltenVK, always takes it for a restart.
        let (index_type, index_size) = match desc.vertex_count {
            ..=0xffff => (vk::IndexType::UINT16, 2),
            _ => (vk::IndexType::UINT32, 4),
        };
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_DST;
        let buffer = Buffer::new(context, end + index_size * desc.indices.len(), usage, Access::Device)?;
        let index_count = desc.indices.len() as u32;
        Ok(Self { buffer, stream_offsets, index_offset: end as u64, index_type, index_count })
    }

    /// Records the upload of the data that it was made for.
    pub fn upload(
        &self,
        frames: &mut Frames,
        staging: &mut Staging,
        desc: &GeometryDesc,
    ) -> DeviceResult<()> {
        let mut write = |offset, bytes: &[u8]| staging.write_buffer(frames, &self.buffer, offset, bytes);
        for stream in desc.streams {
            write(self.stream_offsets[stream.location as usize], bytemuck::cast_slice(stream.values))?;
        }
        if self.index_type == vk::IndexType::UINT16 {
            let short: Vec<_> = desc.indices.iter().map(|&index| index as u16).collect();
            write(self.index_offset, bytemuck::cast_slice(&short))?;
        } else {
            write(self.index_offset, bytemuck::cast_slice(desc.indices))?;
        }
        let reads = vk::AccessFlags::VERTEX_ATTRIBUTE_READ | vk::AccessFlags::INDEX_READ;
        frames.transfer()?.publish_copies(vk::PipelineStageFlags::VERTEX_INPUT, reads);
        Ok(())
    }

    pub fn bind(&self, Commands { device, raw }: Commands) {
        let buffers = &[self.buffer.raw(); BINDINGS][..self.stream_offsets.len()];
        // SAFETY: the offsets are aligned and inside the buffer, which is kept until the batch has run.
        unsafe {
            device.cmd_bind_vertex_buffers(raw, 0, buffers, &self.stream_offsets);
            device.cmd_bind_index_buffer(raw, self.buffer.raw(), self.index_offset, self.index_type);
        }
    }
}

impl Resource for Geometry {
    fn bytes(&self) -> u64 {
        self.buffer.bytes()
    }
}
