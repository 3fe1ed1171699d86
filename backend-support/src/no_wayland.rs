//! On platforms without Wayland, no window has a clock: the driver keeps time.

use std::sync::Arc;
use std::time::Instant;

use tercet_core::render_system::Window;

/// The clock of a Wayland window, of which this platform has none.
pub enum FrameClock {}

impl FrameClock {
    /// Always `None`.
    ///
    /// # Safety
    /// Nothing is asked of the caller here.
    pub unsafe fn of(_: &Arc<dyn Window>) -> Option<Self> {
        None
    }

    /// Cannot be called.
    pub fn ask(&mut self) {
        match *self {}
    }

    /// Cannot be called.
    pub fn wait(&mut self, _: Instant) -> bool {
        match *self {}
    }
}
