//! Indexed triangle lists.

use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, HasContext, STATIC_DRAW};
use tercet_core::render_system::{DeviceError, DeviceResult, GeometryDesc};

use crate::context::Gl;

pub struct Geometry {
    pub vertex_array: glow::VertexArray,
    pub index_count: i32,
    pub index_type: u32,
    /// One for each stream, and one for the indices.
    buffers: Vec<glow::Buffer>,
}

impl Geometry {
    pub fn new(gl: &Gl, desc: &GeometryDesc) -> DeviceResult<Self> {
        let index_count = i32::try_from(desc.indices.len()).map_err(|_| DeviceError::OutOfMemory)?;
        // The largest index of a type is never a vertex: in ES it always restarts the primitive.
        let short = desc.vertex_count <= u32::from(u16::MAX);
        let index_type = if short { glow::UNSIGNED_SHORT } else { glow::UNSIGNED_INT };
        // SAFETY: the context is current.
        let vertex_array = gl.created(unsafe { gl.create_vertex_array() })?;
        let mut geometry = Self { vertex_array, index_count, index_type, buffers: Vec::new() };
        let filled = geometry.fill(gl, desc);
        gl.keep(geometry, filled, Self::destroy)
    }

    fn fill(&mut self, gl: &Gl, desc: &GeometryDesc) -> DeviceResult<()> {
        // SAFETY: the context is current.
        unsafe { gl.bind_vertex_array(Some(self.vertex_array)) };
        for stream in desc.streams {
            self.add_buffer(gl, ARRAY_BUFFER, bytemuck::cast_slice(stream.values))?;
            // SAFETY: the context is current, and a buffer is bound, so the offset is not taken for a pointer.
            unsafe {
                gl.vertex_attrib_pointer_f32(
                    stream.location,
                    stream.components as i32,
                    glow::FLOAT,
                    false,
                    0,
                    0,
                );
                gl.enable_vertex_attrib_array(stream.location);
            }
        }
        if self.index_type == glow::UNSIGNED_INT {
            return self.add_buffer(gl, ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(desc.indices));
        }
        let indices: Vec<_> = desc.indices.iter().map(|&index| index as u16).collect();
        self.add_buffer(gl, ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&indices))
    }

    fn add_buffer(&mut self, gl: &Gl, target: u32, bytes: &[u8]) -> DeviceResult<()> {
        // SAFETY: the context is current, and the driver is told the length of `bytes`.
        unsafe {
            let buffer = gl.created(gl.create_buffer())?;
            self.buffers.push(buffer);
            gl.bind_buffer(target, Some(buffer));
            gl.buffer_data_u8_slice(target, bytes, STATIC_DRAW);
        }
        Ok(())
    }

    pub fn destroy(self, gl: &Gl) {
        // SAFETY: the context is current. The driver keeps the buffers until the draws that use them are done.
        unsafe {
            gl.delete_vertex_array(self.vertex_array);
            self.buffers.into_iter().for_each(|buffer| gl.delete_buffer(buffer));
        }
    }
}
