//! Vulkan's failures as the core's.

use ash::prelude::VkResult;
use ash::vk;
use tercet_core::render_system::{DeviceError, DeviceResult};

/// Says which call a result came from.
pub(crate) trait Call<T> {
    fn of_call(self, name: &str) -> DeviceResult<T>;
}

impl<T> Call<T> for VkResult<T> {
    fn of_call(self, name: &str) -> DeviceResult<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                DeviceError::OutOfMemory
            }
            vk::Result::ERROR_DEVICE_LOST => DeviceError::Lost,
            vk::Result::ERROR_SURFACE_LOST_KHR => DeviceError::SurfaceLost,
            _ => DeviceError::Driver(format!("{name} failed with {code:?}")),
        })
    }
}

/// A failure that has no code.
pub(crate) fn refusal(cause: impl Into<String>) -> DeviceError {
    DeviceError::Driver(cause.into())
}
