//! Showing colour targets in windows.

mod choice;
pub(crate) mod painter;
mod surface;
mod swapchain;

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;
use tercet_backend_support::FrameClock;
use tercet_core::render_system::{DeviceResult, Window};

use crate::context::Context;
use crate::error::refusal;
use crate::frames::Frames;
use crate::pipeline::Compiler;
pub(crate) use surface::{Surface, surface_extensions};
use swapchain::{Fit, Swapchain};

/// A window that takes no picture for this long is probably hidden.
const PATIENCE: Duration = Duration::from_millis(200);
/// From then on, waits end this long after its last picture. That keeps a loop from spinning, and costs nothing
/// while another window sets the pace.
const PERIOD_WHILE_HIDDEN: Duration = Duration::from_millis(16);

/// All that one window needs.
pub(crate) struct Presenter {
    // Fields drop in this order: the surface holds the window.
    swapchain: Option<Swapchain>,
    /// On Wayland, where the swapchain is in mailbox mode and this does the waiting.
    clock: Option<FrameClock>,
    surface: Surface,
    modes: Vec<vk::PresentModeKHR>,
    /// When it last kept a picture waiting in vain, if that was the latest.
    stalled: Option<Instant>,
    context: Rc<Context>,
}

impl Presenter {
    pub fn new(context: &Rc<Context>, window: &Arc<dyn Window>) -> DeviceResult<Self> {
        let (surface, adapter) = (Surface::new(&context.instance, window)?, &context.adapter);
        if !surface.is_supported_by(adapter.raw, adapter.queue_family)? {
            return Err(refusal("the device cannot present in this window"));
        }
        let modes = surface.modes(adapter.raw)?;
        // SAFETY: the surface keeps the window, and so its handles, alive until after the clock is dropped.
        let clock = unsafe { FrameClock::of(window) };
        let clock = clock.filter(|_| modes.contains(&vk::PresentModeKHR::MAILBOX));
        Ok(Self { swapchain: None, clock, surface, modes, stalled: None, context: context.clone() })
    }

    /// Shows a picture of some size, or drops it if the window takes none. `picture` gives its texture set.
    pub fn present(
        &mut self,
        frames: &mut Frames,
        compiler: &Compiler,
        size: vk::Extent2D,
        vsync: bool,
        mut picture: impl FnMut(&Frames) -> DeviceResult<vk::DescriptorSet>,
    ) -> DeviceResult<()> {
        // Time that the device takes to draw does not count against the window.
        if let Some(swapchain) = &self.swapchain {
            swapchain.wait_for_turn(frames)?;
        }
        let deadline =
            self.stalled.map_or_else(|| Instant::now() + PATIENCE, |last| last + PERIOD_WHILE_HIDDEN);
        let mode = choice::mode(&self.modes, vsync, self.clock.is_some());
        let mut stalled = self.clock.as_mut().is_some_and(|clock| vsync && !clock.wait(deadline));

        // There is a second try because this may be the last picture for a long time.
        for _ in 0..2 {
            // After a failure the state of its images is unknown, so it is put back only on success.
            let old = self.swapchain.take();
            let Some(mut swapchain) = self.renew(old, compiler, size, mode)? else { break };
            if let Some(image) = swapchain.acquire(frames, deadline, &mut picture)? {
                if let Some(clock) = self.clock.as_mut().filter(|_| vsync) {
                    clock.ask();
                }
                swapchain.show(frames, compiler, image)?;
            } else {
                stalled |= swapchain.fit != Fit::OutOfDate;
            }
            if self.swapchain.insert(swapchain).fit != Fit::OutOfDate {
                break;
            }
        }
        self.stalled = stalled.then(Instant::now);
        Ok(())
    }

    /// The old swapchain if it will do, or else a new one; `None` while the window has no area.
    fn renew(
        &self,
        old: Option<Swapchain>,
        compiler: &Compiler,
        size: vk::Extent2D,
        mode: vk::PresentModeKHR,
    ) -> DeviceResult<Option<Swapchain>> {
        // Asking about the surface can be a round trip to the display, which a steady frame does without.
        if old.as_ref().is_some_and(|old| old.fit == Fit::Optimal && (old.extent, old.mode) == (size, mode)) {
            return Ok(old);
        }
        let adapter = &self.context.adapter;
        let capabilities = self.surface.capabilities(adapter.raw)?;
        let Some(extent) = choice::extent(&capabilities, size, adapter.longest_side()) else {
            return Ok(None);
        };
        if old
            .as_ref()
            .is_some_and(|old| !old.fit.calls_for_another() && (old.extent, old.mode) == (extent, mode))
        {
            return Ok(old);
        }
        Swapchain::new(&self.context, compiler, &self.surface, &capabilities, extent, mode, old).map(Some)
    }
}
