//! Shows pictures in windows, or says that it cannot.

#[cfg_attr(feature = "window", path = "window.rs")]
#[cfg_attr(not(feature = "window"), path = "headless.rs")]
mod chosen;

pub(crate) use chosen::Surface;

use tercet_core::render_system::DeviceError;

fn unavailable(cause: String) -> DeviceError {
    DeviceError::Unavailable { backend: crate::NAME, cause }
}
