//! Barriers.
//!
//! Between commands every colour image and table rests in [`State::SAMPLED`]. Whatever needs it otherwise puts
//! it back afterwards, so no state is tracked and a draw never needs a barrier. Samples and depth, which are only
//! drawn to, rest as attachments.

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use crate::frames::Commands;
use crate::memory::Image;

/// A use of an image.
#[derive(Clone, Copy)]
pub(crate) struct State {
    pub layout: Layout,
    pub stages: Stage,
    pub reads: Access,
    pub writes: Access,
}

impl State {
    /// Just made, with no contents, in memory that any other resource may have had before.
    pub const NEW: Self = Self {
        writes: Access::MEMORY_WRITE,
        ..Self::reading(Layout::UNDEFINED, Stage::ALL_COMMANDS, Access::empty())
    };
    pub const SAMPLED: Self = Self::reading(
        Layout::SHADER_READ_ONLY_OPTIMAL,
        Stage::from_raw(Stage::VERTEX_SHADER.as_raw() | Stage::FRAGMENT_SHADER.as_raw()),
        Access::SHADER_READ,
    );
    pub const COPY_SOURCE: Self =
        Self::reading(Layout::TRANSFER_SRC_OPTIMAL, Stage::TRANSFER, Access::TRANSFER_READ);
    pub const COPY_DESTINATION: Self = Self {
        writes: Access::TRANSFER_WRITE,
        ..Self::reading(Layout::TRANSFER_DST_OPTIMAL, Stage::TRANSFER, Access::empty())
    };

    pub const COLOR_ATTACHMENT: Self = Self {
        layout: Layout::COLOR_ATTACHMENT_OPTIMAL,
        stages: Stage::COLOR_ATTACHMENT_OUTPUT,
        reads: Access::COLOR_ATTACHMENT_READ,
        writes: Access::COLOR_ATTACHMENT_WRITE,
    };
    pub const DEPTH_ATTACHMENT: Self = Self {
        layout: Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        stages: Stage::from_raw(Stage::EARLY_FRAGMENT_TESTS.as_raw() | Stage::LATE_FRAGMENT_TESTS.as_raw()),
        reads: Access::DEPTH_STENCIL_ATTACHMENT_READ,
        writes: Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
    };

    const fn reading(layout: Layout, stages: Stage, reads: Access) -> Self {
        Self { layout, stages, reads, writes: Access::empty() }
    }
}

impl Commands<'_> {
    /// Takes levels of an image from the state that they are in to another.
    pub fn transition(self, image: &Image, levels: vk::ImageSubresourceRange, from: State, to: State) {
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(from.writes)
            .dst_access_mask(to.reads | to.writes)
            .old_layout(from.layout)
            .new_layout(to.layout)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image.raw())
            .subresource_range(levels);
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording outside a render pass, and the image is kept until it has run.
        unsafe {
            self.device.cmd_pipeline_barrier(self.raw, from.stages, to.stages, flags, &[], &[], &[barrier])
        };
    }

    /// Puts one level of a resting image in a state for the commands of `record`.
    pub fn while_in(self, state: State, image: &Image, level: u32, record: impl FnOnce()) {
        let level = image.whole.base_mip_level(level).level_count(1);
        self.transition(image, level, State::SAMPLED, state);
        record();
        self.transition(image, level, state, State::SAMPLED);
    }

    /// Lets a later stage read what has been copied to buffers.
    pub fn publish_copies(self, stage: Stage, reads: Access) {
        self.memory_barrier((Stage::TRANSFER, Access::TRANSFER_WRITE), (stage, reads));
    }

    /// Puts all that follows after all that came before.
    pub fn order_everything(self) {
        let all = (Stage::ALL_COMMANDS, Access::MEMORY_READ | Access::MEMORY_WRITE);
        self.memory_barrier(all, all);
    }

    fn memory_barrier(self, from: (Stage, Access), to: (Stage, Access)) {
        let barrier = vk::MemoryBarrier::default().src_access_mask(from.1).dst_access_mask(to.1);
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording outside a render pass.
        unsafe { self.device.cmd_pipeline_barrier(self.raw, from.0, to.0, flags, &[barrier], &[], &[]) };
    }
}
