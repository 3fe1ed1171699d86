//! Contexts that need no display, on the devices that EGL lists.

use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::error::ErrorKind;

use super::{Native, create_context};
use crate::GlOptions;
use crate::context::Context;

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
    // SAFETY: there is no window.
    let context = unsafe { create_context(&glutin::display::Display::Egl(display), None, options) }?;
    let native = Native { context, bound: None.into(), windows: None };
    Context::new(native, options).map_err(|error| format!("failed: {error}"))
}
