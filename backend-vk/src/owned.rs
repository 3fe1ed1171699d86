//! Vulkan objects that destroy themselves, so that no path out of a function leaks one.

use std::rc::Rc;

use ash::prelude::VkResult;
use ash::vk;
use tercet_core::render_system::DeviceResult;

use crate::context::Context;
use crate::error::Call;

/// A kind of object that belongs to the device.
pub(crate) trait Handle: Copy {
    /// The call that makes one.
    const CREATE: &str;

    /// # Safety
    /// The object must be this device's, and no longer in use.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! handles {
    ($($name:ident: $destroy:ident,)*) => {$(
        impl Handle for vk::$name {
            const CREATE: &str = concat!("making a Vk", stringify!($name));

            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

handles! {
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    Fence: destroy_fence,
    Framebuffer: destroy_framebuffer,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineCache: destroy_pipeline_cache,
    PipelineLayout: destroy_pipeline_layout,
    RenderPass: destroy_render_pass,
    Sampler: destroy_sampler,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module,
}

/// An object that is destroyed on drop. One that commands refer to goes through
/// [`Frames::retire`](crate::frames::Frames::retire) instead, which drops it once they have run.
pub(crate) struct Owned<H: Handle> {
    raw: H,
    context: Rc<Context>,
}

impl<H: Handle> Owned<H> {
    /// Takes what a `create_*` call on the context's device has just returned.
    pub fn new(context: &Rc<Context>, created: VkResult<H>) -> DeviceResult<Self> {
        Ok(Self { raw: created.of_call(H::CREATE)?, context: context.clone() })
    }

    pub fn raw(&self) -> H {
        self.raw
    }
}

impl<H: Handle> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: it was made on this device, and `Frames` holds or waits for whatever is in use.
        unsafe { self.raw.destroy(&self.context.device) };
    }
}
