//! Contexts that need no display, on the devices that EGL lists.

use std::ffi::{CStr, c_void};

use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use tercet_core::render_system::{DeviceError, DeviceResult};

use crate::context::{Context, NativeContext};
use crate::{GlApi, GlOptions};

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

/// Opens the best device, or says why none will do.
pub fn open(options: &GlOptions) -> Result<Context, String> {
    let devices = Device::query_devices().map_err(|error| match error.error_kind() {
        ErrorKind::NotFound => "the EGL library (libEGL) is not installed".to_owned(),
        _ => format!("EGL lists no devices, so a driver may be missing ({error})"),
    })?;
    let mut devices: Vec<_> = devices.collect();
    devices.sort_by_key(is_software);

    let (mut software, mut refusals) = (None, Vec::new());
    for device in &devices {
        let name = device.name().unwrap_or("an EGL device");
        // Starting a software driver is slow, so one that owns up is not started in vain.
        if is_software(device) && (options.require_hardware || software.is_some()) {
            refusals.push(format!("{name} draws on the CPU"));
            continue;
        }
        let context = match open_device(device, options) {
            Ok(context) => context,
            Err(cause) => {
                refusals.push(format!("{name} {cause}"));
                continue;
            }
        };
        match context.enter() {
            Ok(gl) if gl.is_hardware() => return Ok(context),
            Ok(gl) if options.require_hardware => {
                refusals.push(format!("{} draws on the CPU", gl.renderer()))
            }
            Ok(_) => software = software.or(Some(context)),
            Err(error) => refusals.push(format!("{name} failed: {error}")),
        }
    }
    software.ok_or_else(|| match refusals.is_empty() {
        true => "EGL has no device: no OpenGL driver is installed".to_owned(),
        false => refusals.join("; "),
    })
}

fn is_software(device: &Device) -> bool {
    device.extensions().contains("EGL_MESA_device_software")
}

fn open_device(device: &Device, options: &GlOptions) -> Result<Context, String> {
    // The whole process shares a device's display. glutin never terminates one that others may be using.
    // SAFETY: no native display is passed, so there is none that could be invalid.
    let display =
        unsafe { Display::with_device(device, None) }.map_err(|error| format!("does not start ({error})"))?;
    let requests: &[Request] = match options.api {
        GlApi::Auto => &[DESKTOP, ES],
        GlApi::Desktop => &[DESKTOP],
        GlApi::Es => &[ES],
    };
    let mut refusals = Vec::new();
    for request in requests {
        match Headless::new(&display, request, options.validation) {
            Ok(native) => {
                return Context::new(Box::new(native), options.validation)
                    .map_err(|error| format!("failed: {error}"));
            }
            Err(error) => refusals.push(format!("no {} ({error})", request.name)),
        }
    }
    Err(format!("has {}", refusals.join(" and ")))
}

/// A context with no surface: it draws only to textures.
struct Headless {
    context: PossiblyCurrentContext,
    display: Display,
}

impl Headless {
    fn new(display: &Display, request: &Request, debug: bool) -> Result<Self, Error> {
        let template = ConfigTemplateBuilder::new()
            .with_api(request.config)
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_alpha_size(0)
            .with_depth_size(0)
            .with_stencil_size(0);
        // SAFETY: the template names no native window.
        let config = unsafe { display.find_configs(template.build()) }?.next().ok_or(ErrorKind::BadConfig)?;
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(request.context)
            .with_profile(GlProfile::Core)
            .with_debug(debug);
        // SAFETY: the attributes name no native window and no context to share with.
        let context = unsafe { display.create_context(&config, &attributes.build(None)) }?;
        Ok(Self { context: context.make_current_surfaceless()?, display: display.clone() })
    }
}

impl NativeContext for Headless {
    fn make_current(&self) -> DeviceResult<()> {
        if self.context.is_current() {
            return Ok(());
        }
        self.context.make_current_surfaceless().map_err(|error| match error.error_kind() {
            ErrorKind::ContextLost => DeviceError::Lost,
            ErrorKind::OutOfMemory => DeviceError::OutOfMemory,
            _ => DeviceError::Driver(error.to_string()),
        })
    }

    fn function(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        // EGL frees a context only once it is not current. If this fails, the thread's next context does it.
        if self.context.is_current() {
            let _ = self.context.make_not_current_in_place();
        }
    }
}
