//! Vsync on Wayland.
//!
//! A compositor tells a window when to draw again, and says nothing to a hidden one. EGL and Vulkan drivers wait
//! for that word with no time limit. So the backends have them present at once, and do the waiting themselves.

use std::sync::Arc;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tercet_core::render_system::Window;
use tercet_core::render_system::raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use wayland_backend::sys::client::{Backend, ObjectId};
use wayland_client::protocol::wl_callback::{Event, WlCallback};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};

/// Hears when the compositor is ready for a window's next picture, on an event queue of its own.
pub struct FrameClock {
    surface: WlSurface,
    queue: EventQueue<Awaited>,
    awaited: Awaited,
}

/// Whether the compositor has been asked, and has not answered.
struct Awaited(bool);

impl Dispatch<WlCallback, ()> for Awaited {
    fn event(awaited: &mut Self, _: &WlCallback, _: Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
        awaited.0 = false;
    }
}

impl FrameClock {
    /// The clock of a window, if it is on Wayland.
    ///
    /// # Safety
    /// The window must outlive the clock.
    pub unsafe fn of(window: &Arc<dyn Window>) -> Option<Self> {
        let handles = (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw());
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(window)) = handles else {
            return None;
        };
        // SAFETY: the handles are a `wl_display` and a `wl_surface`, which the caller keeps alive.
        let (backend, id) = unsafe {
            (
                Backend::from_foreign_display(display.display.as_ptr().cast()),
                ObjectId::from_ptr(WlSurface::interface(), window.surface.as_ptr().cast()).ok()?,
            )
        };
        let connection = Connection::from_backend(backend);
        let surface = WlSurface::from_id(&connection, id).ok()?;
        Some(Self { surface, queue: connection.new_event_queue(), awaited: Awaited(false) })
    }

    /// Asks to hear when the picture that is presented next has been shown, unless an answer is still due.
    pub fn ask(&mut self) {
        if !std::mem::replace(&mut self.awaited.0, true) {
            self.surface.frame(&self.queue.handle(), ());
        }
    }

    /// Waits for any answer that is due, and says whether it came in time.
    pub fn wait(&mut self, deadline: Instant) -> bool {
        // A broken connection ends the wait, and is left for the driver to report.
        let mut in_time = true;
        while self.queue.dispatch_pending(&mut self.awaited).is_ok() && self.awaited.0 && in_time {
            // Even when late, it looks once: nothing else may be reading the connection.
            let left = deadline.saturating_duration_since(Instant::now());
            in_time = !left.is_zero();
            let timeout = Timespec::try_from(left).unwrap_or_default();
            let _ = self.queue.flush();
            if let Some(reader) = self.queue.prepare_read()
                && poll(&mut [PollFd::new(&reader.connection_fd(), PollFlags::IN)], Some(&timeout)) == Ok(1)
            {
                let _ = reader.read();
            }
        }
        !self.awaited.0
    }
}
