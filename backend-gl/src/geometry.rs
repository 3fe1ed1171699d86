//! Indexed triangle lists. Small ones of one vertex layout share a page: a vertex array and its buffers.
//!
//! Indices are stored as positions in the page, so that draws need no base vertex, which ES 3.0 lacks.

use std::ops::{Index, Range};

use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, HasContext};
use range_alloc::RangeAllocator;
use tercet_core::render_system::{DeviceError, DeviceResult, GeometryDesc, GeometryId, Slots};

use crate::context::Gl;

/// All that 16 bits can index. The largest index is never a vertex: in ES it always restarts the primitive.
const PAGE_VERTICES: u32 = u16::MAX as u32;
/// A closed surface has two triangles for each vertex.
const PAGE_INDICES: u32 = 6 * PAGE_VERTICES;
/// A geometry that would take more than one such part of a page gets a page of its own size.
const PARTS: u32 = 4;

pub struct Geometry {
    /// Also names its page.
    pub vertex_array: glow::VertexArray,
    /// The bytes in an index: 2 or 4.
    pub index_size: u32,
    pub indices: Range<u32>,
    vertices: Range<u32>,
}

impl Geometry {
    pub fn index_type(&self) -> u32 {
        if self.index_size == 2 { glow::UNSIGNED_SHORT } else { glow::UNSIGNED_INT }
    }
}

#[derive(Default)]
pub struct Geometries {
    live: Slots<GeometryId, Geometry>,
    /// None is empty.
    pages: Vec<Page>,
}

impl Geometries {
    pub fn create(&mut self, gl: &Gl, id: GeometryId, desc: &GeometryDesc) -> DeviceResult<()> {
        let index_count = u32::try_from(desc.indices.len()).map_err(|_| DeviceError::OutOfMemory)?;
        let counts = [desc.vertex_count, index_count];
        let is_small = desc.vertex_count <= PAGE_VERTICES / PARTS && index_count <= PAGE_INDICES / PARTS;
        let (page, geometry) = loop {
            // The newest page is the likeliest to have room.
            let mut alike = self.pages.iter_mut().rev().filter(|page| page.has_layout_of(desc));
            if let Some(found) = alike.find_map(|page| page.take(counts).map(|geometry| (page, geometry))) {
                break found;
            }
            self.pages.push(Page::new(
                gl,
                desc,
                if is_small { [PAGE_VERTICES, PAGE_INDICES] } else { counts },
            )?);
        };
        page.write(gl, &geometry, desc);
        self.live.insert(id, geometry);
        gl.check().inspect_err(|_| self.destroy(gl, id))
    }

    /// Its room can be written again at once, since OpenGL orders that after the draws that use it.
    pub fn destroy(&mut self, gl: &Gl, id: GeometryId) {
        let Some(Geometry { vertex_array, indices, vertices, .. }) = self.live.remove(id) else { return };
        let Some(at) = self.pages.iter().position(|page| page.vertex_array == vertex_array) else { return };
        let page = &mut self.pages[at];
        page.vertices.free_range(vertices);
        page.indices.free_range(indices);
        if page.vertices.is_empty() {
            self.pages.remove(at).destroy(gl);
        }
    }
}

impl Index<GeometryId> for Geometries {
    type Output = Geometry;

    fn index(&self, id: GeometryId) -> &Geometry {
        &self.live[id]
    }
}

struct Page {
    vertex_array: glow::VertexArray,
    /// The location and the components of each stream.
    layout: Vec<(u32, u32)>,
    /// One for each stream, then one for the indices.
    buffers: Vec<glow::Buffer>,
    index_size: u32,
    vertices: RangeAllocator<u32>,
    indices: RangeAllocator<u32>,
}

impl Page {
    /// An empty page with the layout of `desc`.
    fn new(gl: &Gl, desc: &GeometryDesc, [vertices, indices]: [u32; 2]) -> DeviceResult<Self> {
        let mut page = Self {
            // SAFETY: the context is current.
            vertex_array: gl.created(unsafe { gl.create_vertex_array() })?,
            layout: layout_of(desc).collect(),
            buffers: Vec::new(),
            index_size: if vertices <= PAGE_VERTICES { 2 } else { 4 },
            vertices: RangeAllocator::new(0..vertices),
            indices: RangeAllocator::new(0..indices),
        };
        let allocated = page.allocate(gl, desc, [vertices, indices]);
        gl.keep(page, allocated, Self::destroy)
    }

    fn allocate(&mut self, gl: &Gl, desc: &GeometryDesc, [vertices, indices]: [u32; 2]) -> DeviceResult<()> {
        // SAFETY: the context is current.
        unsafe { gl.bind_vertex_array(Some(self.vertex_array)) };
        for (location, components) in layout_of(desc) {
            self.add_buffer(gl, ARRAY_BUFFER, vertices, 4 * components)?;
            // SAFETY: the context is current, and a buffer is bound, so the offset is not taken for a pointer.
            unsafe {
                gl.vertex_attrib_pointer_f32(location, components as i32, glow::FLOAT, false, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
        }
        self.add_buffer(gl, ELEMENT_ARRAY_BUFFER, indices, self.index_size)
    }

    fn add_buffer(&mut self, gl: &Gl, target: u32, count: u32, item_size: u32) -> DeviceResult<()> {
        let size =
            i32::try_from(u64::from(count) * u64::from(item_size)).map_err(|_| DeviceError::OutOfMemory)?;
        // SAFETY: the context is current, and no data is passed.
        unsafe {
            let buffer = gl.created(gl.create_buffer())?;
            self.buffers.push(buffer);
            gl.bind_buffer(target, Some(buffer));
            gl.buffer_data_size(target, size, glow::STATIC_DRAW);
        }
        Ok(())
    }

    fn has_layout_of(&self, desc: &GeometryDesc) -> bool {
        layout_of(desc).eq(self.layout.iter().copied())
    }

    /// Room for so many vertices and indices, if it has it.
    fn take(&mut self, [vertices, indices]: [u32; 2]) -> Option<Geometry> {
        let vertices = self.vertices.allocate_range(vertices).ok()?;
        let Ok(indices) = self.indices.allocate_range(indices) else {
            self.vertices.free_range(vertices);
            return None;
        };
        Some(Geometry { vertex_array: self.vertex_array, index_size: self.index_size, indices, vertices })
    }

    fn write(&self, gl: &Gl, Geometry { vertices, indices, .. }: &Geometry, desc: &GeometryDesc) {
        let placed = desc.indices.iter().map(|index| vertices.start + index);
        let index_bytes: Vec<_> = match self.index_size {
            2 => placed.flat_map(|index| (index as u16).to_ne_bytes()).collect(),
            _ => placed.flat_map(u32::to_ne_bytes).collect(),
        };
        // SAFETY: the context is current, and the driver is told the length of each slice.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            for (stream, &buffer) in desc.streams.iter().zip(&self.buffers) {
                let offset = (4 * stream.components * vertices.start) as i32;
                gl.bind_buffer(ARRAY_BUFFER, Some(buffer));
                gl.buffer_sub_data_u8_slice(ARRAY_BUFFER, offset, bytemuck::cast_slice(stream.values));
            }
            gl.buffer_sub_data_u8_slice(
                ELEMENT_ARRAY_BUFFER,
                (self.index_size * indices.start) as i32,
                &index_bytes,
            );
        }
    }

    fn destroy(self, gl: &Gl) {
        // SAFETY: the context is current. The driver keeps the buffers until the draws that use them are done.
        unsafe {
            gl.delete_vertex_array(self.vertex_array);
            self.buffers.into_iter().for_each(|buffer| gl.delete_buffer(buffer));
        }
    }
}

fn layout_of(desc: &GeometryDesc) -> impl Iterator<Item = (u32, u32)> {
    desc.streams.iter().map(|stream| (stream.location, stream.components))
}
