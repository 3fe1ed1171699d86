//! A context on a window's display, and the surfaces of that display's windows.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glutin::config::GetGlConfig;
use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::error::ErrorKind;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use tercet_backend_support::FrameClock;
use tercet_core::render_system::raw_window_handle::{HandleError, RawDisplayHandle, RawWindowHandle};
use tercet_core::render_system::{DeviceError, DeviceResult, Rect, SurfaceId, Window};

#[cfg(wayland)]
use super::wayland;
use super::{Native, create_context, device_error};
use crate::GlOptions;
use crate::context::Context;

type RawSurface = glutin::surface::Surface<WindowSurface>;

/// The longest that a frame waits for its clock: more than any display takes to refresh.
const PATIENCE: Duration = Duration::from_millis(50);

/// The windows of one display.
pub struct Windows {
    surfaces: HashMap<SurfaceId, Surface>,
    anchor: Anchor,
    display: RawDisplayHandle,
    /// The X11 visual that the context's config suits.
    visual: Option<u64>,
}

/// A window that is held because nothing else keeps its display open. It is one that has a surface, if any has.
struct Anchor {
    /// Many WGL drivers make a context current only on a window. There, a surface claims nothing of it.
    idle_surface: Option<RawSurface>,
    _window: Arc<dyn Window>,
}

struct Surface {
    raw: RawSurface,
    size: [NonZeroU32; 2],
    /// On Wayland, where buffers are swapped at once and this does the waiting.
    clock: Option<FrameClock>,
    /// Last, so that it outlives the rest.
    window: Arc<dyn Window>,
}

/// The default framebuffer, while a surface is bound.
#[derive(Clone, Copy)]
pub struct BackBuffer {
    pub height: u32,
    pub has_alpha: bool,
}

/// Opens the device that drives a window's display, or says why it will not do.
pub fn open(window: &Arc<dyn Window>, options: &GlOptions) -> Result<Context, String> {
    let (raw_display, raw_window) = handles(window).map_err(|error| error.to_string())?;
    #[cfg(wayland)]
    wayland::check_libraries(raw_display)?;
    #[cfg(windows)]
    let api = match raw_window {
        RawWindowHandle::Win32(handle) if handle.hinstance.is_some() => {
            DisplayApiPreference::Wgl(Some(raw_window))
        }
        _ => return Err("WGL needs a Win32 window whose handle names its instance".to_owned()),
    };
    #[cfg(target_os = "macos")]
    let api = DisplayApiPreference::Cgl;
    #[cfg(not(any(windows, target_os = "macos")))]
    let api = DisplayApiPreference::Egl;

    // SAFETY: the handles are those of a live window, and an anchor keeps its display open from here on.
    let display = unsafe { Display::new(raw_display, api) }.map_err(|error| match error.error_kind() {
        ErrorKind::NotFound => "no OpenGL library is installed".to_owned(),
        _ => format!("OpenGL does not start on the window's display ({error})"),
    })?;
    // SAFETY: the window is a live one of this display.
    let context = unsafe { create_context(&display, Some(raw_window), options) }
        .map_err(|cause| format!("the window's display {cause}"))?;
    let failed = |error| format!("the window's display failed: {error}");
    let anchor = Anchor::new(&context, window).map_err(failed)?;
    let windows =
        Windows { surfaces: HashMap::new(), anchor, display: raw_display, visual: visual(raw_window) };
    let native = Native { context, bound: None.into(), windows: Some(windows) };
    let context = Context::new(native, options).map_err(failed)?;
    match context.enter().map_err(failed)? {
        gl if options.require_hardware && !gl.is_hardware() => {
            Err(format!("{} draws on the CPU", gl.renderer()))
        }
        _ => Ok(context),
    }
}

impl Windows {
    pub fn idle_surface(&self) -> Option<&RawSurface> {
        self.anchor.idle_surface.as_ref()
    }
}

impl Anchor {
    /// The window must be of the context's display.
    fn new(context: &PossiblyCurrentContext, window: &Arc<dyn Window>) -> DeviceResult<Self> {
        let idle_surface = cfg!(windows).then(|| create_raw_surface(context, window)).transpose()?;
        Ok(Self { idle_surface, _window: window.clone() })
    }
}

impl Native {
    pub fn create_surface(&mut self, id: SurfaceId, window: &Arc<dyn Window>) -> DeviceResult<()> {
        let refusal = |cause: &str| Err(DeviceError::Driver(cause.to_owned()));
        let (raw_display, raw_window) = handles(window)?;
        let windows = match &mut self.windows {
            Some(windows) if windows.display == raw_display => windows,
            _ => return refusal("OpenGL was not started on this window's display"),
        };
        if windows.visual.zip(visual(raw_window)).is_some_and(|(first, this)| first != this) {
            return refusal("with OpenGL, all windows must have the same X11 visual");
        }
        let surface = Surface {
            raw: create_raw_surface(&self.context, window)?,
            size: [NonZeroU32::MIN; 2],
            // SAFETY: the surface holds the window for longer than the clock.
            clock: unsafe { FrameClock::of(window) },
            window: window.clone(),
        };
        windows.surfaces.insert(id, surface);
        self.move_anchor();
        Ok(())
    }

    pub fn destroy_surface(&mut self, id: SurfaceId) {
        // Only CGL needs this step: there, a context that is not current still holds its view.
        if self.bound.get().is_some_and(|(bound, _)| bound == id) {
            // It fails for a lost context, which `release` takes off the surface all the same.
            let _ = self.unbind();
        }
        self.release();
        if let Some(windows) = &mut self.windows {
            windows.surfaces.remove(&id);
        }
        self.move_anchor();
    }

    /// Lets go of a window that has no surface, if there is another to hold.
    fn move_anchor(&mut self) {
        self.release();
        if let Some(windows) = &mut self.windows
            && let Some(surface) = windows.surfaces.values().next()
            && let Ok(anchor) = Anchor::new(&self.context, &surface.window)
        {
            windows.anchor = anchor;
        }
    }

    /// Makes the context current on a surface, for a picture that covers `area`.
    pub fn bind_surface(&mut self, id: SurfaceId, area: Rect, vsync: bool) -> DeviceResult<BackBuffer> {
        let (context, surface) = (&self.context, find(&mut self.windows, id)?);
        let size = [area.width, area.height].map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        // Before binding, which may fix the size of the next buffer.
        if std::mem::replace(&mut surface.size, size) != size {
            surface.raw.resize(context, size[0], size[1]);
        }
        if self.bound.take() != Some((id, vsync)) || !context.is_current() {
            context.make_current(&surface.raw).map_err(device_error)?;
            // A driver that lets no program choose still shows the picture.
            let _ = surface.raw.set_swap_interval(context, surface.interval(vsync));
        }
        self.bound.set(Some((id, vsync)));
        Ok(BackBuffer { height: surface.height(), has_alpha: context.config().alpha_size() > 0 })
    }

    /// Shows the back buffer of the surface that is bound.
    pub fn swap(&mut self, id: SurfaceId) -> DeviceResult<()> {
        let surface = find(&mut self.windows, id)?;
        if let (Some(clock), Some((_, true))) = (&mut surface.clock, self.bound.get()) {
            clock.wait(Instant::now() + PATIENCE);
            clock.ask();
        }
        surface.raw.swap_buffers(&self.context).map_err(device_error)
    }
}

impl Surface {
    fn height(&self) -> u32 {
        // On Wayland the next buffer has the size that was set, while EGL may still tell of the last one.
        if self.clock.is_some() {
            return self.size[1].get();
        }
        // Asking also makes some drivers notice that the window was resized.
        self.raw.height().unwrap_or(self.size[1].get())
    }

    fn interval(&self, vsync: bool) -> SwapInterval {
        let vsync = vsync && self.clock.is_none();
        if vsync { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait }
    }
}

fn find(windows: &mut Option<Windows>, id: SurfaceId) -> DeviceResult<&mut Surface> {
    windows.as_mut().and_then(|windows| windows.surfaces.get_mut(&id)).ok_or(DeviceError::SurfaceLost)
}

/// The window must be of the context's display, and be held for as long as the surface.
fn create_raw_surface(
    context: &PossiblyCurrentContext,
    window: &Arc<dyn Window>,
) -> DeviceResult<RawSurface> {
    let (_, raw_window) = handles(window)?;
    let attributes =
        SurfaceAttributesBuilder::<WindowSurface>::new().build(raw_window, NonZeroU32::MIN, NonZeroU32::MIN);
    // SAFETY: both callers keep the window alive next to the surface.
    unsafe { context.display().create_window_surface(&context.config(), &attributes) }.map_err(device_error)
}

fn handles(window: &Arc<dyn Window>) -> DeviceResult<(RawDisplayHandle, RawWindowHandle)> {
    let unusable = |error| match error {
        HandleError::Unavailable => DeviceError::SurfaceLost,
        _ => DeviceError::Driver(format!("the window has no handle: {error}")),
    };
    Ok((
        window.display_handle().map_err(unusable)?.as_raw(),
        window.window_handle().map_err(unusable)?.as_raw(),
    ))
}

fn visual(window: RawWindowHandle) -> Option<u64> {
    match window {
        RawWindowHandle::Xlib(handle) => Some(handle.visual_id as _).filter(|&id| id != 0),
        RawWindowHandle::Xcb(handle) => handle.visual_id.map(|id| id.get().into()),
        _ => None,
    }
}
