//! The device, shared by everything that is made on it.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use ash::{khr, vk};
use gpu_allocator::vulkan::Allocator;
use tercet_core::render_system::{DeviceResult, Window};

use crate::adapter::Adapter;
use crate::error::Call;
use crate::instance::Instance;
use crate::present::Surface;
use crate::{VkOptions, memory};

/// Every object holds one of these, so the device outlives them all. It never leaves its thread, which gives
/// the external synchronisation that Vulkan asks for.
pub(crate) struct Context {
    // Fields drop in this order: memory, then the device, then the instance.
    pub allocator: RefCell<Allocator>,
    pub device: Device,
    pub instance: Rc<Instance>,
    pub adapter: Adapter,
    pub queue: vk::Queue,
    identities: Cell<u64>,
}

/// Names one image or buffer for good, unlike the core's ids and Vulkan's handles, which are both reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity(u64);

impl Context {
    pub fn new(options: &VkOptions, window: Option<&Arc<dyn Window>>) -> DeviceResult<Rc<Self>> {
        let instance = Rc::new(Instance::new(options.validation, window)?);
        // This surface is only asked about. It never has a swapchain, so another backend may still hold the window.
        let surface = window.map(|window| Surface::new(&instance, window)).transpose()?;
        let adapter = Adapter::choose(&instance.raw, options.require_hardware, surface.as_ref())?;
        let device = Device::new(&instance, &adapter)?;
        // SAFETY: the device was made with one queue of this family.
        let queue = unsafe { device.get_device_queue(adapter.queue_family, 0) };
        let allocator = RefCell::new(memory::allocator(&instance.raw, &device, adapter.raw)?);
        Ok(Rc::new(Self { allocator, device, instance, adapter, queue, identities: Cell::new(0) }))
    }

    pub fn new_identity(&self) -> Identity {
        Identity(self.identities.replace(self.identities.get() + 1))
    }
}

/// The logical device, destroyed on drop.
pub(crate) struct Device(ash::Device);

impl Device {
    fn new(instance: &Instance, adapter: &Adapter) -> DeviceResult<Self> {
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        let wanted = [
            // A device that offers this extension must be given it. Nothing that it may take away is used.
            adapter.portability_subset.then_some(khr::portability_subset::NAME),
            adapter.presents.then_some(khr::swapchain::NAME),
        ];
        let extensions: Vec<_> = wanted.into_iter().flatten().map(CStr::as_ptr).collect();
        let features = vk::PhysicalDeviceFeatures {
            full_draw_index_uint32: adapter.features.full_draw_index_uint32,
            ..Default::default()
        };
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features);
        // SAFETY: the adapter came from this instance and offers all that is asked for.
        unsafe { instance.raw.create_device(adapter.raw, &info, None) }.of_call("vkCreateDevice").map(Self)
    }
}

impl Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: its children keep the context alive, so none is left.
        unsafe { self.0.destroy_device(None) };
    }
}
