//! A window as Vulkan knows it.

use std::ffi::CStr;
use std::rc::Rc;
use std::sync::Arc;

use ash::{khr, vk};
use tercet_core::render_system::raw_window_handle::HandleError;
use tercet_core::render_system::{DeviceError, DeviceResult, Window};

use crate::error::{Call, refusal};
use crate::instance::Instance;

/// The instance extensions that a window's platform needs.
pub(crate) fn surface_extensions(window: &Arc<dyn Window>) -> DeviceResult<Vec<&'static CStr>> {
    let display = window.display_handle().map_err(no_handle)?;
    let names = ash_window::enumerate_required_extensions(display.as_raw())
        .map_err(|_| refusal("Vulkan has no surfaces for this kind of window"))?;
    // SAFETY: they point to constants that end in a zero.
    Ok(names.iter().map(|&name| unsafe { CStr::from_ptr(name) }).collect())
}

fn no_handle(error: HandleError) -> DeviceError {
    refusal(format!("the window gives no handle: {error}"))
}

/// A surface, destroyed on drop. The devices that it is asked about are of its instance.
pub(crate) struct Surface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _instance: Rc<Instance>,
    _window: Arc<dyn Window>,
}

impl Surface {
    pub fn new(instance: &Rc<Instance>, window: &Arc<dyn Window>) -> DeviceResult<Self> {
        if surface_extensions(window)? != instance.surface_extensions {
            return Err(refusal("the backend was not opened for a window on this kind of display"));
        }
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let handle = window.window_handle().map_err(no_handle)?.as_raw();
        // SAFETY: the extensions are enabled, and the instance and the window are kept as long as the surface.
        let raw =
            unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }
                .of_call("making a VkSurfaceKHR")?;
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self { raw, functions, _instance: instance.clone(), _window: window.clone() })
    }

    pub fn raw(&self) -> vk::SurfaceKHR {
        self.raw
    }

    /// Whether one of a device's queue families can present here. The other questions need one that can.
    pub fn is_supported_by(&self, device: vk::PhysicalDevice, family: u32) -> DeviceResult<bool> {
        // SAFETY: the device is of the same instance, and has this family.
        unsafe { self.functions.get_physical_device_surface_support(device, family, self.raw) }
            .of_call("vkGetPhysicalDeviceSurfaceSupportKHR")
    }

    pub fn capabilities(&self, device: vk::PhysicalDevice) -> DeviceResult<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the device supports the surface.
        unsafe { self.functions.get_physical_device_surface_capabilities(device, self.raw) }
            .of_call("vkGetPhysicalDeviceSurfaceCapabilitiesKHR")
    }

    pub fn formats(&self, device: vk::PhysicalDevice) -> DeviceResult<Vec<vk::SurfaceFormatKHR>> {
        // SAFETY: the device supports the surface.
        unsafe { self.functions.get_physical_device_surface_formats(device, self.raw) }
            .of_call("vkGetPhysicalDeviceSurfaceFormatsKHR")
    }

    pub fn modes(&self, device: vk::PhysicalDevice) -> DeviceResult<Vec<vk::PresentModeKHR>> {
        // SAFETY: the device supports the surface.
        unsafe { self.functions.get_physical_device_surface_present_modes(device, self.raw) }
            .of_call("vkGetPhysicalDeviceSurfacePresentModesKHR")
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: a presenter drops its swapchain first.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}
