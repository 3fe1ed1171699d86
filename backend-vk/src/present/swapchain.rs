//! A window's images, and the semaphores that hand them to and fro.

use std::rc::Rc;
use std::time::Instant;

use ash::prelude::VkResult;
use ash::{khr, vk};
use tercet_core::render_system::DeviceResult;

use super::painter::{Easel, Painter};
use super::{Surface, choice};
use crate::context::Context;
use crate::error::{Call, refusal};
use crate::frames::{Frames, Handover};
use crate::owned::Owned;
use crate::pipeline::Compiler;

/// How well a swapchain suits its surface, by the driver's last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    /// It has shown nothing yet.
    Untried,
    Optimal,
    /// It was optimal once, so a new one should be again.
    Worsened,
    /// It never was, as on a screen that is turned. A new one like it would be no better.
    Suboptimal,
    OutOfDate,
}

impl Fit {
    fn after(self, suboptimal: bool) -> Self {
        match (self, suboptimal) {
            (_, false) => Self::Optimal,
            (Self::Optimal | Self::Worsened, true) => Self::Worsened,
            (_, true) => Self::Suboptimal,
        }
    }

    pub fn calls_for_another(self) -> bool {
        matches!(self, Self::Worsened | Self::OutOfDate)
    }
}

struct WindowImage {
    easel: Easel,
    /// Only getting the same image again shows that its presentation has waited, so each has its own.
    drawn: Owned<vk::Semaphore>,
}

/// A semaphore for acquiring, and the last batch that waited for it.
struct Turn {
    acquired: Owned<vk::Semaphore>,
    batch: u64,
}

/// An image that must now be shown.
pub(super) struct Acquired {
    index: u32,
    suboptimal: bool,
    picture: vk::DescriptorSet,
}

pub(super) struct Swapchain {
    raw: vk::SwapchainKHR,
    functions: khr::swapchain::Device,
    images: Vec<WindowImage>,
    /// The next one first. With two, a picture waits for the one before last, and the device keeps busy.
    turns: [Turn; 2],
    painter: Rc<Painter>,
    pub extent: vk::Extent2D,
    pub mode: vk::PresentModeKHR,
    pub fit: Fit,
    context: Rc<Context>,
}

impl Swapchain {
    /// The surface supports the extent and the mode, and has no swapchain but `old`.
    pub fn new(
        context: &Rc<Context>,
        compiler: &Compiler,
        surface: &Surface,
        capabilities: &vk::SurfaceCapabilitiesKHR,
        extent: vk::Extent2D,
        mode: vk::PresentModeKHR,
        old: Option<Self>,
    ) -> DeviceResult<Self> {
        let vk::SurfaceFormatKHR { format, color_space } =
            choice::format(&surface.formats(context.adapter.raw)?)
                .ok_or_else(|| refusal("the window has no format in the sRGB colour space"))?;
        let painter = match old.as_ref().filter(|old| old.painter.format == format) {
            Some(old) => old.painter.clone(),
            None => Rc::new(Painter::new(context, compiler, format, vk::ImageLayout::PRESENT_SRC_KHR)?),
        };
        let turn = || semaphore(context).map(|acquired| Turn { acquired, batch: 0 });
        let turns = [turn()?, turn()?];

        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw())
            .min_image_count(choice::image_count(capabilities))
            .image_format(format)
            .image_color_space(color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(choice::transform(capabilities))
            .composite_alpha(choice::composite_alpha(capabilities))
            .present_mode(mode)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or_else(vk::SwapchainKHR::null, |old| old.raw));
        let functions = khr::swapchain::Device::new(&context.instance.raw, &context.device);
        // SAFETY: the surface offers all that is asked for, and its presenter keeps it longer than the swapchain.
        let raw = unsafe { functions.create_swapchain(&info, None) }.of_call("vkCreateSwapchainKHR")?;
        let (images, fit) = (Vec::new(), Fit::Untried);
        let mut this =
            Self { raw, functions, images, turns, painter, extent, mode, fit, context: context.clone() };

        // SAFETY: the swapchain is alive.
        for image in unsafe { this.functions.get_swapchain_images(raw) }.of_call("vkGetSwapchainImagesKHR")? {
            let easel = this.painter.easel(context, image, extent)?;
            this.images.push(WindowImage { easel, drawn: semaphore(context)? });
        }
        Ok(this)
    }

    /// Waits until the device has painted the picture before last.
    pub fn wait_for_turn(&self, frames: &mut Frames) -> DeviceResult<()> {
        frames.wait_for(self.turns[0].batch)
    }

    /// The next image; `None` if the swapchain is out of date or the window gives none in time.
    ///
    /// Whatever else can fail is done first, since an image cannot be given back without being shown.
    pub fn acquire(
        &mut self,
        frames: &mut Frames,
        deadline: Instant,
        picture: impl FnOnce(&Frames) -> DeviceResult<vk::DescriptorSet>,
    ) -> DeviceResult<Option<Acquired>> {
        self.wait_for_turn(frames)?;
        let acquired = &self.turns[0].acquired;
        frames.begin_without_slot()?;
        let picture = picture(frames)?;
        let timeout = deadline.saturating_duration_since(Instant::now()).as_nanos() as u64;
        // SAFETY: no other image is held, and the last wait for the semaphore has run.
        match unsafe {
            self.functions.acquire_next_image(self.raw, timeout, acquired.raw(), vk::Fence::null())
        } {
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            result => {
                let image = self.unless_out_of_date(result).of_call("vkAcquireNextImageKHR")?;
                Ok(image.map(|(index, suboptimal)| Acquired { index, suboptimal, picture }))
            }
        }
    }

    /// Paints an image, submits the open batch, and presents the image.
    pub fn show(&mut self, frames: &mut Frames, compiler: &Compiler, image: Acquired) -> DeviceResult<()> {
        let WindowImage { easel, drawn } = &self.images[image.index as usize];
        let commands = frames.begin_without_slot()?;
        // With an acquired image, some validation layers recall accesses that a fence has since shown to be over,
        // and then report a hazard when the memory of a destroyed resource is used again.
        if self.context.instance.messages().is_some() {
            commands.order_everything();
        }
        self.painter.paint(commands, compiler, image.picture, easel);
        let handover = Handover { acquired: self.turns[0].acquired.raw(), drawn: drawn.raw() };
        self.turns[0].batch = frames.open_batch();
        self.turns.rotate_left(1);
        frames.submit_with(Some(handover))?;

        let (drawn, swapchains, indices) = ([handover.drawn], [self.raw], [image.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the queue can present here, and the batch that signals the semaphore has been submitted.
        let result = unsafe { self.functions.queue_present(self.context.queue, &info) };
        if let Some(suboptimal) = self.unless_out_of_date(result).of_call("vkQueuePresentKHR")? {
            self.fit = self.fit.after(suboptimal || image.suboptimal);
        }
        Ok(())
    }

    fn unless_out_of_date<T>(&mut self, result: VkResult<T>) -> VkResult<Option<T>> {
        match result {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.fit = Fit::OutOfDate;
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // No fence tells when a presentation has done with its semaphore, so this waits for the whole queue.
        // SAFETY: nothing else uses the queue. If the device is lost, its work counts as finished.
        let _ = unsafe { self.context.device.queue_wait_idle(self.context.queue) };
        self.images.clear();
        // SAFETY: every batch that paints an image was submitted at once, so all have run, and the views are gone.
        unsafe { self.functions.destroy_swapchain(self.raw, None) };
    }
}

fn semaphore(context: &Rc<Context>) -> DeviceResult<Owned<vk::Semaphore>> {
    // SAFETY: the call has no preconditions.
    Owned::new(context, unsafe { context.device.create_semaphore(&Default::default(), None) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suboptimal_swapchain_is_replaced_only_if_it_was_once_better() {
        let replaced = |reports: &[bool]| {
            reports.iter().fold(Fit::Untried, |fit, &report| fit.after(report)).calls_for_another()
        };
        assert!(replaced(&[false, true]) && replaced(&[true, false, true, true]));
        assert!(!replaced(&[false, false]) && !replaced(&[true, true]));
    }
}
