//! Frames in flight, each with a uniform buffer of its own, so that writing one never waits for a draw.

use glow::{HasContext, UNIFORM_BUFFER};
use tercet_core::render_system::{DeviceError, DeviceResult, MAX_UNIFORM_BLOCK};

use crate::context::Gl;

const FRAMES_IN_FLIGHT: usize = 3;
/// How long one wait lasts, in nanoseconds. A frame that takes longer is waited for again.
const WAIT: i32 = 1_000_000_000;

pub struct Stream {
    /// The oldest first.
    frames: [InFlight; FRAMES_IN_FLIGHT],
}

struct InFlight {
    uniforms: glow::Buffer,
    capacity: usize,
    /// Signalled when the frame that last used the buffer is drawn.
    fence: Option<glow::Fence>,
}

impl Stream {
    pub fn new(gl: &Gl) -> DeviceResult<Self> {
        let frame = || {
            // SAFETY: the context is current.
            let uniforms = unsafe { gl.create_buffer() }.map_err(DeviceError::Driver)?;
            Ok(InFlight { uniforms, capacity: 0, fence: None })
        };
        Ok(Self { frames: [frame()?, frame()?, frame()?] })
    }

    /// Waits for the oldest frame, and returns its buffer with the new frame's uniforms in it.
    pub fn begin(&mut self, gl: &Gl, uniforms: &[u8]) -> DeviceResult<glow::Buffer> {
        let frame = &mut self.frames[0];
        frame.wait(gl)?;
        // SAFETY: the context is current.
        unsafe { gl.bind_buffer(UNIFORM_BUFFER, Some(frame.uniforms)) };
        // A bound range must cover its whole block, even where the frame's bytes end before the block does.
        frame.reserve(gl, uniforms.len() + MAX_UNIFORM_BLOCK)?;
        // SAFETY: the context is current, and the driver is told the length of `uniforms`.
        unsafe { gl.buffer_sub_data_u8_slice(UNIFORM_BUFFER, 0, uniforms) };
        Ok(frame.uniforms)
    }

    /// Sends the frame on its way.
    pub fn submit(&mut self, gl: &Gl) {
        // SAFETY: the context is current.
        unsafe {
            // A failure gives a null fence. The driver then orders the buffer's next write by itself.
            let fence = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0);
            self.frames[0].fence = fence.ok().filter(|fence| !fence.0.is_null());
            gl.flush();
        }
        self.frames.rotate_left(1);
    }
}

impl InFlight {
    fn wait(&mut self, gl: &Gl) -> DeviceResult<()> {
        let Some(fence) = self.fence.take() else { return Ok(()) };
        // SAFETY: the context is current, and the fence is its own and is deleted only here.
        let status = unsafe {
            let mut status = glow::TIMEOUT_EXPIRED;
            while status == glow::TIMEOUT_EXPIRED {
                status = gl.client_wait_sync(fence, 0, WAIT);
            }
            gl.delete_sync(fence);
            status
        };
        if status == glow::WAIT_FAILED { gl.check() } else { Ok(()) }
    }

    /// Grows the buffer, which must be bound.
    fn reserve(&mut self, gl: &Gl, bytes: usize) -> DeviceResult<()> {
        if bytes <= self.capacity {
            return Ok(());
        }
        let capacity = i32::try_from(bytes.next_power_of_two()).map_err(|_| DeviceError::OutOfMemory)?;
        self.capacity = 0;
        // SAFETY: the context is current, and no data is passed.
        unsafe { gl.buffer_data_size(UNIFORM_BUFFER, capacity, glow::DYNAMIC_DRAW) };
        gl.check()?;
        self.capacity = capacity as usize;
        Ok(())
    }
}

/// Waits until everything sent so far is done.
pub fn finish(gl: &Gl) {
    // SAFETY: the context is current.
    unsafe { gl.finish() }
}
