//! Noticing that the device was reset, which a robust context reports.

use std::cell::Cell;
use std::ffi::{CStr, c_void};

use glow::HasContext;

type Status = unsafe extern "system" fn() -> u32;

pub struct ResetWatch {
    /// `glGetGraphicsResetStatus`, which glow lacks.
    status: Option<Status>,
    /// The driver tells of a reset only while it lasts, but the context never recovers.
    lost: Cell<bool>,
}

impl ResetWatch {
    /// # Safety
    /// `function` must give the addresses of the functions of this context.
    pub unsafe fn new(gl: &glow::Context, function: impl Fn(&CStr) -> *const c_void) -> Self {
        let (version, has) = (gl.version(), |name| gl.supported_extensions().contains(name));
        let name = match (version.is_embedded, (version.major, version.minor)) {
            (true, (3, 2..)) | (false, (4, 5..)) => Some(c"glGetGraphicsResetStatus"),
            (true, _) if has("GL_KHR_robustness") => Some(c"glGetGraphicsResetStatusKHR"),
            (true, _) if has("GL_EXT_robustness") => Some(c"glGetGraphicsResetStatusEXT"),
            (false, _) if has("GL_KHR_robustness") => Some(c"glGetGraphicsResetStatus"),
            (false, _) if has("GL_ARB_robustness") => Some(c"glGetGraphicsResetStatusARB"),
            _ => None,
        };
        let address = name.map_or(std::ptr::null(), function);
        // SAFETY: under each of its names the function has this signature, and null becomes `None`.
        Self::with_status(unsafe { std::mem::transmute::<*const c_void, Option<Status>>(address) })
    }

    pub fn with_status(status: Option<Status>) -> Self {
        Self { status, lost: Cell::new(false) }
    }

    /// Whether a reset has been seen.
    pub fn is_lost(&self) -> bool {
        self.lost.get()
    }

    /// Asks the driver, and says whether a reset has been seen.
    ///
    /// # Safety
    /// The context must be current.
    pub unsafe fn poll(&self) -> bool {
        // SAFETY: the context is current, and has the function.
        if self.status.is_some_and(|status| unsafe { status() } != glow::NO_ERROR) {
            self.lost.set(true);
        }
        self.is_lost()
    }
}
