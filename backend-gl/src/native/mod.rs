//! The window system's side of OpenGL: displays, contexts and surfaces.

#[cfg(not(target_os = "macos"))]
mod device;
#[cfg(wayland)]
mod wayland;
pub mod window;

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::sync::Arc;

use glutin::config::{Api, ColorBufferType, Config, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext};
use glutin::context::{Robustness, Version};
use glutin::display::{Display, GetGlDisplay};
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use tercet_core::render_system::raw_window_handle::RawWindowHandle;
use tercet_core::render_system::{DeviceError, DeviceResult, SurfaceId, Window};

use crate::context::Context;
use crate::{GlApi, GlOptions};
use window::Windows;

/// A kind of context to ask for.
struct Request {
    name: &'static str,
    config: Api,
    context: ContextApi,
}

const DESKTOP: Request = Request {
    name: "OpenGL 3.3",
    config: Api::OPENGL,
    context: ContextApi::OpenGl(Some(Version::new(3, 3))),
};
const ES: Request = Request {
    name: "OpenGL ES 3.0",
    config: Api::GLES3,
    context: ContextApi::Gles(Some(Version::new(3, 0))),
};

/// Opens a context on the window's display or, without one, on the best device; or says why it cannot.
pub fn open(options: &GlOptions, window: Option<&Arc<dyn Window>>) -> Result<Context, String> {
    match window {
        Some(window) => window::open(window, options),
        #[cfg(not(target_os = "macos"))]
        None => device::open(options),
        #[cfg(target_os = "macos")]
        None => Err("macOS has no EGL, so OpenGL needs a window".to_owned()),
    }
}

/// A context for OpenGL 3.3 core or ES 3.0, and its surfaces. Dropping it frees all its objects.
pub struct Native {
    context: PossiblyCurrentContext,
    /// The surface that the context is bound to, and whether it was last set to wait for the display.
    bound: Cell<Option<(SurfaceId, bool)>>,
    /// `None` on a device with no display. After the context, since it keeps the display open.
    windows: Option<Windows>,
}

impl Native {
    pub fn presents(&self) -> bool {
        self.windows.is_some()
    }

    /// The address of an OpenGL function, or null.
    pub fn function(&self, name: &CStr) -> *const c_void {
        let address = self.context.display().get_proc_address(name);
        #[cfg(test)]
        let address = crate::tests::spy::intercept(name, address);
        address
    }

    /// Makes it the thread's current context, unless it is already.
    pub fn make_current(&self) -> DeviceResult<()> {
        if self.context.is_current() { Ok(()) } else { self.unbind() }
    }

    /// Makes it current with none of the surfaces.
    fn unbind(&self) -> DeviceResult<()> {
        self.bound.set(None);
        let result = match (self.windows.as_ref().and_then(Windows::idle_surface), &self.context) {
            (Some(surface), context) => context.make_current(surface),
            #[cfg(not(target_os = "macos"))]
            (None, PossiblyCurrentContext::Egl(context)) => context.make_current_surfaceless(),
            #[cfg(windows)]
            (None, PossiblyCurrentContext::Wgl(context)) => context.make_current_surfaceless(),
            #[cfg(target_os = "macos")]
            (None, PossiblyCurrentContext::Cgl(context)) => context.make_current_surfaceless(),
            // Another crate may turn on more of glutin's APIs.
            #[allow(unreachable_patterns)]
            _ => Err(ErrorKind::BadContext.into()),
        };
        result.map_err(device_error)
    }

    /// A context or a surface is freed only once it is not current.
    fn release(&self) {
        self.bound.set(None);
        if self.context.is_current() {
            // If this fails, the thread's next context does it.
            let _ = self.context.make_not_current_in_place();
        }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        self.release();
    }
}

/// Creates the first kind of context that the options allow and the display has.
///
/// # Safety
/// The window must be a live one of this display.
unsafe fn create_context(
    display: &Display,
    window: Option<RawWindowHandle>,
    options: &GlOptions,
) -> Result<PossiblyCurrentContext, String> {
    let requests: &[Request] = match options.api {
        GlApi::Auto => &[DESKTOP, ES],
        GlApi::Desktop => &[DESKTOP],
        GlApi::Es => &[ES],
    };
    let mut refusals = Vec::new();
    for request in requests {
        let create = |config: &Config, robustness| {
            let attributes = ContextAttributesBuilder::new()
                .with_context_api(request.context)
                .with_profile(GlProfile::Core)
                .with_robustness(robustness)
                .with_debug(options.validation);
            // SAFETY: the caller vouches for the window, and there is no context to share with.
            unsafe { display.create_context(config, &attributes.build(window)) }
        };
        // SAFETY: the caller vouches for the window.
        let context = unsafe { choose_config(display, window, request.config) }.and_then(|config| {
            // A display that offers robustness may have it for only one of its APIs.
            create(&config, Robustness::RobustLoseContextOnReset)
                .or_else(|_| create(&config, Robustness::NotRobust))
        });
        match context {
            Ok(context) => return Ok(context.treat_as_possibly_current()),
            Err(error) => refusals.push(format!("no {} ({error})", request.name)),
        }
    }
    Err(format!("has {}", refusals.join(" and ")))
}

/// The plainest config, since a surface only receives copies of finished pictures.
///
/// # Safety
/// The window must be a live one of this display.
unsafe fn choose_config(
    display: &Display,
    window: Option<RawWindowHandle>,
    api: Api,
) -> Result<Config, Error> {
    let surfaces = if window.is_some() { ConfigSurfaceTypes::WINDOW } else { ConfigSurfaceTypes::empty() };
    let any = ConfigTemplateBuilder::new()
        .with_api(api)
        .with_surface_type(surfaces)
        .with_alpha_size(0)
        .with_depth_size(0)
        .with_stencil_size(0);
    let plainest = |template: ConfigTemplateBuilder| {
        // SAFETY: the caller vouches for the window.
        let configs = unsafe { display.find_configs(template.build()) }?;
        let bytes = Some(ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 });
        let plainest = configs.min_by_key(|config| {
            let extras = (config.alpha_size(), config.depth_size(), config.stencil_size());
            (config.num_samples(), config.color_buffer_type() != bytes, extras)
        });
        plainest.ok_or(Error::from(ErrorKind::BadConfig))
    };
    match window {
        // A handle need not name its X11 visual, and EGL may list only one of several that are alike.
        Some(window) => {
            plainest(any.clone().compatible_with_native_window(window)).or_else(|_| plainest(any))
        }
        None => plainest(any),
    }
}

fn device_error(error: Error) -> DeviceError {
    match error.error_kind() {
        ErrorKind::ContextLost => DeviceError::Lost,
        ErrorKind::OutOfMemory => DeviceError::OutOfMemory,
        ErrorKind::BadNativeWindow | ErrorKind::BadSurface | ErrorKind::BadCurrentSurface => {
            DeviceError::SurfaceLost
        }
        _ => DeviceError::Driver(error.to_string()),
    }
}
