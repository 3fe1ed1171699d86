//! Frames in flight: a ring of buffers, each rewritten only once its fence says that the device is done with it.

mod buffer;

use glow::HasContext;
use tercet_core::render_system::DeviceResult;

use crate::context::Gl;
use crate::fence::Fence;
pub use buffer::StreamBuffer;

pub const FRAMES_IN_FLIGHT: usize = 3;

pub struct Stream {
    /// The oldest first, each with a fence that is passed when the frame that last used it is drawn.
    frames: [(FrameBuffers, Fence); FRAMES_IN_FLIGHT],
}

/// What one frame writes for the device. Each is filled at most once.
pub struct FrameBuffers {
    pub uniforms: StreamBuffer,
    /// The rows on their way to tables.
    pub rows: StreamBuffer,
    /// The commands of multi-draws.
    pub commands: StreamBuffer,
}

impl Default for Stream {
    fn default() -> Self {
        let buffers = || FrameBuffers {
            uniforms: StreamBuffer::new(glow::UNIFORM_BUFFER),
            rows: StreamBuffer::new(glow::PIXEL_UNPACK_BUFFER),
            commands: StreamBuffer::new(glow::DRAW_INDIRECT_BUFFER),
        };
        Self { frames: std::array::from_fn(|_| (buffers(), Fence::default())) }
    }
}

impl Stream {
    /// Waits for the oldest frame, lends its buffers to `draw`, and sends what that did on its way.
    pub fn frame<T>(
        &mut self,
        gl: &Gl,
        draw: impl FnOnce(&mut FrameBuffers) -> DeviceResult<T>,
    ) -> DeviceResult<T> {
        let (buffers, fence) = &mut self.frames[0];
        fence.wait(gl)?;
        let drawn = draw(buffers);
        for buffer in [&mut buffers.uniforms, &mut buffers.rows, &mut buffers.commands] {
            buffer.end_frame(gl);
        }
        std::mem::replace(fence, Fence::submit(gl)).destroy(gl);
        self.frames.rotate_left(1);
        drawn
    }
}

/// Waits until everything sent so far is done.
pub fn finish(gl: &Gl) {
    // SAFETY: the context is current.
    unsafe { gl.finish() }
}
