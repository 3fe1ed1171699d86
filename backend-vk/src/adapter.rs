//! The choice of a physical device, and what it can do.

use std::ffi::{CStr, FromBytesUntilNulError};

use ash::{khr, vk};
use tercet_core::render_system::{Caps, DeviceResult, TABLE_WIDTH};

use crate::error::{Call, refusal};
use crate::instance::{API_VERSION, offers};
use crate::present::Surface;

/// Vulkan promises images of 2 GiB, which a texture with a longer side could exceed.
const LONGEST_SIDE: u32 = 16384;

// Vulkan promises one of each pair, but not which. Floats come first in both, so that a clip leaves depth as it is.
const DEPTH_FORMATS: [vk::Format; 2] = [vk::Format::D32_SFLOAT, vk::Format::X8_D24_UNORM_PACK32];
const DEPTH_STENCIL_FORMATS: [vk::Format; 2] =
    [vk::Format::D32_SFLOAT_S8_UINT, vk::Format::D24_UNORM_S8_UINT];

/// A physical device that the backend can use.
pub(crate) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub queue_family: u32,
    pub depth_format: vk::Format,
    pub depth_stencil_format: vk::Format,
    /// Whether it was chosen for a window.
    pub presents: bool,
    pub limits: vk::PhysicalDeviceLimits,
    pub features: vk::PhysicalDeviceFeatures,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub max_allocation_size: u64,
    pub portability_subset: bool,
    kind: vk::PhysicalDeviceType,
    description: String,
}

impl Adapter {
    /// The best device. If there is none, the error says what was wrong with each.
    pub fn choose(
        instance: &ash::Instance,
        require_hardware: bool,
        surface: Option<&Surface>,
    ) -> DeviceResult<Self> {
        // SAFETY: the instance is alive.
        let devices = match unsafe { instance.enumerate_physical_devices() } {
            // The loader's answer when none of its drivers finds any hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            devices => devices.of_call("vkEnumeratePhysicalDevices")?,
        };
        let (mut usable, mut faults) = (Vec::new(), Vec::new());
        for device in devices {
            match Self::inspect(instance, device, require_hardware, surface) {
                Ok(adapter) => usable.push(adapter),
                Err(fault) => faults.push(fault),
            }
        }
        usable.into_iter().min_by_key(|adapter| rank(adapter.kind)).ok_or_else(|| match faults.is_empty() {
            true => refusal("no Vulkan device was found"),
            false => refusal(faults.join("; ")),
        })
    }

    fn inspect(
        instance: &ash::Instance,
        raw: vk::PhysicalDevice,
        require_hardware: bool,
        surface: Option<&Surface>,
    ) -> Result<Self, String> {
        // SAFETY: the device came from this instance, and these queries are in Vulkan 1.0.
        let (properties, features, memory, families, extensions) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_memory_properties(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.enumerate_device_extension_properties(raw),
            )
        };
        let name = text(properties.device_name_as_c_str());
        if properties.api_version < API_VERSION {
            return Err(format!("{name} does not support Vulkan 1.1"));
        }
        if require_hardware && properties.device_type == vk::PhysicalDeviceType::CPU {
            return Err(format!("{name} draws on the CPU"));
        }
        let extensions = extensions.map_err(|code| format!("{name} failed with {code:?}"))?;
        let draws = |&index: &u32| families[index as usize].queue_flags.contains(vk::QueueFlags::GRAPHICS);
        let mut drawing = (0..families.len() as u32).filter(draws);
        let queue_family = match surface {
            None => drawing.next().ok_or_else(|| format!("{name} cannot draw"))?,
            Some(surface) => drawing
                .find(|&family| surface.is_supported_by(raw, family) == Ok(true))
                .filter(|_| offers(&extensions, khr::swapchain::NAME))
                .ok_or_else(|| format!("{name} cannot present in the window"))?,
        };
        let depth_of = |formats| {
            first_depth_format(instance, raw, formats).ok_or_else(|| format!("{name} has no 24-bit depth"))
        };
        let (depth_format, depth_stencil_format) =
            (depth_of(DEPTH_FORMATS)?, depth_of(DEPTH_STENCIL_FORMATS)?);

        let mut sizes = vk::PhysicalDeviceMaintenance3Properties::default();
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut sizes);
        let names_driver = offers(&extensions, khr::driver_properties::NAME);
        if names_driver {
            query = query.push_next(&mut driver);
        }
        // SAFETY: the device supports Vulkan 1.1 and each structure in the chain.
        unsafe { instance.get_physical_device_properties2(raw, &mut query) };

        Ok(Self {
            raw,
            queue_family,
            depth_format,
            depth_stencil_format,
            presents: surface.is_some(),
            limits: properties.limits,
            features,
            memory,
            max_allocation_size: sizes.max_memory_allocation_size,
            portability_subset: offers(&extensions, khr::portability_subset::NAME),
            kind: properties.device_type,
            description: match names_driver {
                true => format!("{name}, {}", text(driver.driver_info_as_c_str())),
                false => name,
            },
        })
    }

    /// The longest side of an image that is drawn to.
    pub fn longest_side(&self) -> u32 {
        let limits = &self.limits;
        // The viewport's limits are never below the framebuffer's.
        let sides =
            [limits.max_image_dimension2_d, limits.max_framebuffer_width, limits.max_framebuffer_height];
        sides.into_iter().fold(LONGEST_SIDE, u32::min)
    }

    pub fn caps(&self, threads: Option<usize>) -> Caps {
        let max_texture_size = self.longest_side();
        Caps {
            backend: crate::BACKEND,
            device: self.description.clone(),
            hardware: self.kind != vk::PhysicalDeviceType::CPU,
            presents: self.presents,
            // Vulkan requires it of every device.
            half_float: true,
            max_texture_size,
            max_table_rows: max_texture_size * TABLE_WIDTH,
            shares_memory: false,
            threads,
        }
    }
}

/// Lower is better.
fn rank(kind: vk::PhysicalDeviceType) -> u8 {
    match kind {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    }
}

fn first_depth_format(
    instance: &ash::Instance,
    device: vk::PhysicalDevice,
    formats: [vk::Format; 2],
) -> Option<vk::Format> {
    let needed = vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT | vk::FormatFeatureFlags::TRANSFER_DST;
    formats.into_iter().find(|&format| {
        // SAFETY: the device came from this instance.
        let support = unsafe { instance.get_physical_device_format_properties(device, format) };
        support.optimal_tiling_features.contains(needed)
    })
}

fn text(field: Result<&CStr, FromBytesUntilNulError>) -> String {
    field.unwrap_or_default().to_string_lossy().into_owned()
}
