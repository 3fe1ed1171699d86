//! Frames in flight, each with a uniform buffer of its own, so that writing one never waits for a draw.

use glow::{HasContext, UNIFORM_BUFFER};
use tercet_core::render_system::{DeviceError, DeviceResult, MAX_UNIFORM_BLOCK};

use crate::context::Gl;
use crate::fence::Fence;

const FRAMES_IN_FLIGHT: usize = 3;

pub struct Stream {
    /// The oldest first.
    frames: [InFlight; FRAMES_IN_FLIGHT],
}

struct InFlight {
    uniforms: glow::Buffer,
    capacity: usize,
    /// Passed when the frame that last used the buffer is drawn.
    fence: Fence,
}

impl Stream {
    pub fn new(gl: &Gl) -> DeviceResult<Self> {
        let frame = || {
            // SAFETY: the context is current.
            let uniforms = gl.created(unsafe { gl.create_buffer() })?;
            Ok(InFlight { uniforms, capacity: 0, fence: Fence::default() })
        };
        Ok(Self { frames: [frame()?, frame()?, frame()?] })
    }

    /// Waits for the oldest frame, and returns its buffer with the new frame's uniforms in it.
    pub fn begin(&mut self, gl: &Gl, uniforms: &[u8]) -> DeviceResult<glow::Buffer> {
        let frame = &mut self.frames[0];
        frame.fence.wait(gl)?;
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
        std::mem::replace(&mut self.frames[0].fence, Fence::submit(gl)).destroy(gl);
        self.frames.rotate_left(1);
    }
}

impl InFlight {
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
