//! The loader and the instance.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{ext, khr, vk};
use tercet_core::render_system::{DeviceResult, Window};

use crate::debug::Messages;
use crate::error::{Call, refusal};
use crate::present::surface_extensions;

/// The version of Vulkan that the backend is written for.
pub(crate) const API_VERSION: u32 = vk::API_VERSION_1_1;
const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub(crate) struct Instance {
    pub raw: ash::Instance,
    /// The extensions that are enabled for making surfaces; none if it was opened without a window.
    pub surface_extensions: Vec<&'static CStr>,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    messages: Option<Arc<Messages>>,
    /// Keeps the library loaded.
    pub entry: ash::Entry,
}

impl Instance {
    pub fn new(validation: bool, window: Option<&Arc<dyn Window>>) -> DeviceResult<Self> {
        let entry = load()?;
        let (mut layers, mut extensions) = (Vec::new(), Vec::new());
        let application = vk::ApplicationInfo::default().engine_name(c"Tercet").api_version(API_VERSION);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);

        // SAFETY: the call has no preconditions.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }
            .of_call("vkEnumerateInstanceExtensionProperties")?;
        // Without this the loader hides drivers that are built on another API, such as MoltenVK.
        if offers(&offered, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let surface_extensions = window.map(surface_extensions).transpose()?.unwrap_or_default();
        if let Some(missing) = surface_extensions.iter().find(|name| !offers(&offered, name)) {
            let missing = missing.to_string_lossy();
            return Err(refusal(format!("no Vulkan driver has {missing}, which the window needs")));
        }
        extensions.extend(surface_extensions.iter().map(|name| name.as_ptr()));

        let messages = validation.then(Arc::<Messages>::default);
        let mut messenger = messages.as_deref().map(Messages::messenger);
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        if let Some(messenger) = &mut messenger {
            layers.push(VALIDATION_LAYER.as_ptr());
            extensions.extend([ext::debug_utils::NAME, ext::validation_features::NAME].map(CStr::as_ptr));
            // This messenger hears only the making and the destroying of the instance itself.
            info = info.push_next(messenger).push_next(&mut features);
        }

        let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
        // SAFETY: all that `info` points to is alive, and the messages are kept as long as the instance.
        let raw = match unsafe { entry.create_instance(&info, None) } {
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => Err(refusal("no Vulkan driver is installed")),
            Err(vk::Result::ERROR_LAYER_NOT_PRESENT) if validation => {
                Err(refusal("validation needs the layer VK_LAYER_KHRONOS_validation, which is not installed"))
            }
            created => created.of_call("vkCreateInstance"),
        }?;
        Self { raw, surface_extensions, messenger: None, messages, entry }.with_messenger()
    }

    fn with_messenger(mut self) -> DeviceResult<Self> {
        if let Some(messages) = &self.messages {
            let functions = ext::debug_utils::Instance::new(&self.entry, &self.raw);
            // SAFETY: the extension is enabled, and `drop` destroys the messenger before the messages go.
            let messenger = unsafe { functions.create_debug_utils_messenger(&messages.messenger(), None) }
                .of_call("vkCreateDebugUtilsMessengerEXT")?;
            self.messenger = Some((functions, messenger));
        }
        Ok(self)
    }

    /// Where the validation layer reports, if it is on.
    pub fn messages(&self) -> Option<Arc<Messages>> {
        self.messages.clone()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device and the surfaces, its only other children, keep it alive and so are gone.
        unsafe {
            if let Some((functions, messenger)) = &self.messenger {
                functions.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

fn load() -> DeviceResult<ash::Entry> {
    // SAFETY: the system's loader is trusted, and `Instance` keeps it loaded while its functions are in use.
    let entry = unsafe { ash::Entry::load() }
        .map_err(|error| refusal(format!("the Vulkan loader cannot be opened: {error}")))?;
    // SAFETY: the call has no preconditions.
    match unsafe { entry.try_enumerate_instance_version() }.of_call("vkEnumerateInstanceVersion")? {
        Some(API_VERSION..) => Ok(entry),
        _ => Err(refusal("the Vulkan loader is older than version 1.1")),
    }
}

/// Whether a list of extensions has the one named.
pub(crate) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
