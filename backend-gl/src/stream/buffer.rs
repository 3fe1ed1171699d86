//! A buffer that is written anew for each frame: mapped for good where the driver can, and orphaned otherwise.

use std::ptr::NonNull;

use glow::HasContext;
use tercet_core::render_system::{DeviceError, DeviceResult};

use crate::context::Gl;

/// The least that is allocated.
const SMALLEST: usize = 64 << 10;
/// Storage is given up after this many of its frames in a row have left three quarters of it unused.
const IDLE_FRAMES: u32 = 64;

pub struct StreamBuffer {
    target: u32,
    storage: Option<Storage>,
}

struct Storage {
    raw: glow::Buffer,
    capacity: usize,
    /// Its persistent mapping.
    mapped: Option<NonNull<u8>>,
    idle_frames: u32,
}

impl StreamBuffer {
    pub fn new(target: u32) -> Self {
        Self { target, storage: None }
    }

    /// Has `write` fill the first `length` bytes, which is not 0, and binds the buffer to its target. The device
    /// must be done with what it held. `write` must not read: the memory may be uncached.
    pub fn fill(
        &mut self,
        gl: &Gl,
        length: usize,
        write: impl FnOnce(&mut [u8]),
    ) -> DeviceResult<glow::Buffer> {
        let target = self.target;
        self.release_if(gl, |storage| storage.capacity < length);
        let storage = match &mut self.storage {
            Some(storage) => storage,
            none => none.insert(Storage::new(gl, target, SMALLEST.max(length + length / 4))?),
        };
        if length >= storage.capacity / 4 {
            storage.idle_frames = 0;
        }
        // SAFETY: the context is current. Either mapping has at least `length` bytes, which nothing else touches
        // meanwhile, and the capacity fits an `i32`.
        unsafe {
            gl.bind_buffer(target, Some(storage.raw));
            let mapped = match storage.mapped {
                Some(mapped) => mapped,
                None => {
                    gl.buffer_data_size(target, storage.capacity as i32, glow::STREAM_DRAW);
                    map(gl, target, length as i32, glow::MAP_WRITE_BIT | glow::MAP_INVALIDATE_BUFFER_BIT)?
                }
            };
            write(std::slice::from_raw_parts_mut(mapped.as_ptr(), length));
            if storage.mapped.is_none() {
                gl.unmap_buffer(target);
            }
        }
        Ok(storage.raw)
    }

    /// Keeps one large frame, such as a scene's first, from holding its memory for ever.
    pub fn end_frame(&mut self, gl: &Gl) {
        self.release_if(gl, |storage| {
            storage.idle_frames += u32::from(storage.capacity > SMALLEST);
            storage.idle_frames > IDLE_FRAMES
        });
    }

    fn release_if(&mut self, gl: &Gl, is_unfit: impl FnOnce(&mut Storage) -> bool) {
        if let Some(storage) = self.storage.take_if(is_unfit) {
            storage.destroy(gl);
        }
    }
}

impl Storage {
    fn new(gl: &Gl, target: u32, capacity: usize) -> DeviceResult<Self> {
        let size = i32::try_from(capacity).map_err(|_| DeviceError::OutOfMemory)?;
        // SAFETY: the context is current.
        let raw = gl.created(unsafe { gl.create_buffer() })?;
        let mut storage = Self { raw, capacity, mapped: None, idle_frames: 0 };
        let allocated = gl.features.buffer_storage.map_or(Ok(()), |allocate| {
            let access = glow::MAP_WRITE_BIT | glow::MAP_PERSISTENT_BIT | glow::MAP_COHERENT_BIT;
            // What is only copied from stays out of the device's own scarce mapped memory.
            let place = if target == glow::PIXEL_UNPACK_BUFFER { glow::CLIENT_STORAGE_BIT } else { 0 };
            // SAFETY: the context is current and has this function, and no data is passed.
            unsafe {
                gl.bind_buffer(target, Some(raw));
                allocate(target, size as isize, std::ptr::null(), access | place);
            }
            map(gl, target, size, access).map(|mapped| storage.mapped = Some(mapped))
        });
        gl.keep(storage, allocated, Self::destroy)
    }

    fn destroy(self, gl: &Gl) {
        // SAFETY: the context is current. The driver unmaps the buffer, and keeps it while commands use it.
        unsafe { gl.delete_buffer(self.raw) }
    }
}

/// Maps the start of the bound buffer.
fn map(gl: &Gl, target: u32, length: i32, access: u32) -> DeviceResult<NonNull<u8>> {
    // SAFETY: the context is current.
    let mapped = NonNull::new(unsafe { gl.map_buffer_range(target, 0, length, access) });
    mapped.ok_or_else(|| gl.check().err().unwrap_or(DeviceError::OutOfMemory))
}
