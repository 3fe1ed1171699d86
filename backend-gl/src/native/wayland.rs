//! Vertical sync on Wayland.
//!
//! A compositor asks no frames of a hidden window, and EGL would wait for the next request without limit. So
//! buffers are swapped at once, and the waiting is done here.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tercet_core::render_system::raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use tercet_core::render_system::{DeviceError, DeviceResult};
use wayland_client::backend::{Backend, ObjectId, WaylandError};
use wayland_client::protocol::wl_callback::{Event, WlCallback};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};

/// The longest that a frame waits: more than any display takes to refresh.
const PATIENCE: Duration = Duration::from_millis(50);

/// glutin panics if it needs this library and does not find it.
pub fn check_libraries(display: RawDisplayHandle) -> Result<(), String> {
    if matches!(display, RawDisplayHandle::Wayland(_)) && !wayland_sys::egl::is_lib_available() {
        return Err("the Wayland EGL library (libwayland-egl) is not installed".to_owned());
    }
    Ok(())
}

/// Holds a surface to the rate at which the compositor asks for frames.
pub struct Pacer {
    surface: WlSurface,
    queue: EventQueue<Turn>,
    turn: Turn,
}

/// Whether the compositor is ready for another frame.
struct Turn(bool);

impl Dispatch<WlCallback, ()> for Turn {
    fn event(turn: &mut Self, _: &WlCallback, _: Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
        turn.0 = true;
    }
}

impl Pacer {
    /// `None` for a window of another window system.
    ///
    /// # Safety
    /// The display and the window must outlive the pacer.
    pub unsafe fn new(display: RawDisplayHandle, window: RawWindowHandle) -> DeviceResult<Option<Self>> {
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(window)) = (display, window) else {
            return Ok(None);
        };
        // SAFETY: these are a `wl_display` and a `wl_surface`, which the caller keeps alive.
        let (backend, id) = unsafe {
            let backend = Backend::from_foreign_display(display.display.as_ptr().cast());
            (backend, ObjectId::from_ptr(WlSurface::interface(), window.surface.as_ptr().cast()))
        };
        let connection = Connection::from_backend(backend);
        let surface = id.and_then(|id| WlSurface::from_id(&connection, id)).map_err(lost)?;
        Ok(Some(Self { surface, queue: connection.new_event_queue(), turn: Turn(true) }))
    }

    /// Waits until the compositor wants a frame, and asks to be told when it wants the one after.
    pub fn wait_for_turn(&mut self) -> DeviceResult<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.queue.dispatch_pending(&mut self.turn).map_err(lost)?;
            if std::mem::take(&mut self.turn.0) {
                // The swap that follows commits the request.
                self.surface.frame(&self.queue.handle(), ());
                return Ok(());
            }
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Ok(()) };
            self.read_events(left)?;
        }
    }

    fn read_events(&self, timeout: Duration) -> DeviceResult<()> {
        let Some(reader) = self.queue.prepare_read() else { return Ok(()) };
        let (socket, timeout) = (reader.connection_fd(), Timespec::try_from(timeout).map_err(lost)?);
        // After a timeout or a signal there is nothing to read.
        if poll(&mut [PollFd::new(&socket, PollFlags::IN)], Some(&timeout)) != Ok(1) {
            return Ok(());
        }
        match reader.read() {
            Err(WaylandError::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            result => result.map(drop).map_err(lost),
        }
    }
}

fn lost(_: impl std::error::Error) -> DeviceError {
    DeviceError::SurfaceLost
}
