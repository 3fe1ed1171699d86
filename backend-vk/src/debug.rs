//! The validation layer's messages, turned into errors.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;
use tercet_core::render_system::{DeviceError, DeviceResult};

/// One fault tends to repeat on every draw, and the first messages say the most.
const MOST_MESSAGES: usize = 8;

/// The layer compares a new swapchain's size with the window's, which may have changed since it was asked for.
/// No program can prevent that; the swapchain then reports that it is out of date. The rule has had two names.
const RESIZE_RACE: [&CStr; 2] =
    [c"VUID-VkSwapchainCreateInfoKHR-imageExtent-01274", c"VUID-VkSwapchainCreateInfoKHR-pNext-07781"];

/// The messages that no call has returned yet. The layer may add to them from any thread.
#[derive(Default)]
pub(crate) struct Messages(Mutex<Vec<String>>);

impl Messages {
    /// Describes a messenger that reports here. It must not outlive `self`.
    pub fn messenger(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'_> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        // The general kind is left out: in it the loader tells of drivers for hardware that is not there.
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(receive))
            .user_data(std::ptr::from_ref(self).cast_mut().cast())
    }

    fn lock(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

unsafe extern "system" fn receive(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the data and its text are valid during the call, and `Messages` outlives its messengers.
    let (rule, text, messages) = unsafe {
        ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Messages>())
    };
    let mut messages = messages.lock();
    if messages.len() < MOST_MESSAGES && !RESIZE_RACE.contains(&rule.unwrap_or_default()) {
        messages.push(text.unwrap_or_default().to_string_lossy().into_owned());
    }
    vk::FALSE
}

/// Makes sure that no message goes unnoticed. With validation off it does nothing.
pub(crate) struct Validation(Option<Arc<Messages>>);

impl Validation {
    pub fn watch(messages: Option<Arc<Messages>>) -> Self {
        Self(messages)
    }

    /// The result of a call, unless the layer has spoken since the last one.
    pub fn check<T>(&self, result: DeviceResult<T>) -> DeviceResult<T> {
        self.take().map_or(result, |text| Err(DeviceError::Driver(text)))
    }

    fn take(&self) -> Option<String> {
        let messages = std::mem::take(&mut *self.0.as_ref()?.lock());
        (!messages.is_empty()).then(|| messages.join("\n"))
    }
}

impl Drop for Validation {
    fn drop(&mut self) {
        if let Some(text) = self.take()
            && !std::thread::panicking()
        {
            panic!("Vulkan validation reported: {text}");
        }
    }
}
