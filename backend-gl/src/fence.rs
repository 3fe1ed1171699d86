//! Points in the stream of commands that can be waited for.

use glow::HasContext;
use tercet_core::render_system::DeviceResult;

use crate::context::Gl;

/// How long one wait lasts, in nanoseconds. Commands that take longer are waited for again.
const WAIT: i32 = 1_000_000_000;

/// Passed once the commands before it are done. The default is passed from the start.
#[derive(Default)]
pub struct Fence(Option<glow::Fence>);

impl Fence {
    /// Sends the commands so far on their way, and the fence after them.
    pub fn submit(gl: &Gl) -> Self {
        // SAFETY: the context is current.
        unsafe {
            let fence = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0);
            // A failure gives a null fence, which is passed from the start. So the commands must be done by then.
            let fence = fence.ok().filter(|fence| !fence.0.is_null());
            if fence.is_some() {
                gl.flush()
            } else {
                gl.finish()
            }
            Self(fence)
        }
    }

    pub fn is_passed(&self, gl: &Gl) -> DeviceResult<bool> {
        self.passes_within(gl, 0)
    }

    pub fn wait(&self, gl: &Gl) -> DeviceResult<()> {
        while !self.passes_within(gl, WAIT)? {}
        Ok(())
    }

    fn passes_within(&self, gl: &Gl, nanoseconds: i32) -> DeviceResult<bool> {
        // SAFETY: the context is current, and the fence is its own and lives until `destroy`.
        let status = self.0.map(|fence| unsafe { gl.client_wait_sync(fence, 0, nanoseconds) });
        if status == Some(glow::WAIT_FAILED) { gl.check() } else { gl.check_reset() }?;
        Ok(status != Some(glow::TIMEOUT_EXPIRED))
    }

    pub fn destroy(self, gl: &Gl) {
        if let Some(fence) = self.0 {
            // SAFETY: the context is current, and the fence is its own.
            unsafe { gl.delete_sync(fence) }
        }
    }
}
