//! winit's event loop. A process gets one try at making one, so the outcome is kept for later runs.

use std::cell::RefCell;

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

use crate::{Error, Result};

type Built = Result<EventLoop<()>, EventLoopError>;

thread_local! {
    /// `None` if winit panicked, which is how it reports some missing libraries.
    static EVENT_LOOP: RefCell<Option<Built>> = RefCell::new(std::panic::catch_unwind(build).ok());
}

pub(super) fn run(app: &mut impl ApplicationHandler) -> Result<()> {
    let refuse = |cause: &str| Error::Window(cause.into());
    if cfg!(target_os = "macos") && std::thread::current().name() != Some("main") {
        return Err(refuse("windows need the main thread"));
    }
    EVENT_LOOP.with(|kept| {
        match &mut *kept.try_borrow_mut().map_err(|_| refuse("a loop is already running"))? {
            Some(Ok(event_loop)) => event_loop.run_app_on_demand(app).map_err(|error| refuse(&cause(&error))),
            Some(Err(EventLoopError::RecreationAttempt)) => {
                Err(refuse("this process has an event loop elsewhere"))
            }
            Some(Err(error)) => Err(Error::NoDisplay(cause(error))),
            None => Err(Error::NoDisplay("winit cannot start, as when libxkbcommon-x11 is missing".into())),
        }
    })
}

fn build() -> Built {
    let mut builder = EventLoop::builder();
    // Otherwise winit panics off the main thread. The setting for X11 holds for Wayland too.
    #[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    builder.build()
}

/// winit's message, without the place in winit's source that it starts with.
pub(super) fn cause(error: &impl ToString) -> String {
    let message = error.to_string();
    let placed = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    placed.map_or(&*message, |(_, cause)| cause).to_owned()
}
