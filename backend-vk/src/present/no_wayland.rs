//! On platforms without Wayland, no window has a clock: the swapchain keeps time.

use std::sync::Arc;
use std::time::Instant;

use tercet_core::render_system::Window;

pub(super) enum FrameClock {}

impl FrameClock {
    /// # Safety
    /// Nothing is asked of the caller here.
    pub unsafe fn of(_: &Arc<dyn Window>) -> Option<Self> {
        None
    }

    pub fn ask(&mut self) {
        match *self {}
    }

    pub fn wait(&mut self, _: Instant) -> bool {
        match *self {}
    }
}
