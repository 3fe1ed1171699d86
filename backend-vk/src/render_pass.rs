//! Render passes and framebuffers.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use foldhash::HashMap;
use tercet_core::render_system::{DeviceResult, RenderPass, Slots, TextureId};

use crate::barrier::State;
use crate::context::Context;
use crate::convert;
use crate::frames::{Commands, Frames};
use crate::owned::Owned;
use crate::texture::Texture;

/// What a pipeline or a framebuffer must have in common with a render pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Attachments {
    pub depth: bool,
}

impl Attachments {
    const ALL: [Self; 2] = [Self { depth: false }, Self { depth: true }];

    pub fn of(pass: &RenderPass) -> Self {
        Self { depth: pass.depth.is_some() }
    }
}

pub(crate) struct RenderPasses {
    /// By colour and depth target.
    framebuffers: HashMap<(TextureId, Option<TextureId>), Owned<vk::Framebuffer>>,
    /// By attachments, and by what becomes of the colour that was there.
    passes: HashMap<(Attachments, vk::AttachmentLoadOp), Owned<vk::RenderPass>>,
    context: Rc<Context>,
}

impl RenderPasses {
    pub fn new(context: &Rc<Context>) -> DeviceResult<Self> {
        let mut passes = HashMap::default();
        for attachments in Attachments::ALL {
            for load in [vk::AttachmentLoadOp::LOAD, vk::AttachmentLoadOp::CLEAR] {
                passes.insert((attachments, load), render_pass(context, attachments, load)?);
            }
        }
        Ok(Self { framebuffers: HashMap::default(), passes, context: context.clone() })
    }

    /// A render pass to make pipelines and framebuffers for: how it loads makes no difference to them.
    pub fn compatible_with(&self, attachments: Attachments) -> vk::RenderPass {
        self.passes[&(attachments, vk::AttachmentLoadOp::LOAD)].raw()
    }

    /// Begins a pass and sets its viewport. The clears keep inside that, because it is the render area.
    pub fn begin(
        &mut self,
        Commands { device, raw }: Commands,
        textures: &Slots<TextureId, Texture>,
        pass: &RenderPass,
    ) -> DeviceResult<()> {
        let load =
            if pass.clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let clears = [
            vk::ClearValue { color: convert::clear_color(pass.clear.unwrap_or_default()) },
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } },
        ];
        let area = convert::rect(pass.viewport);
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.passes[&(Attachments::of(pass), load)].raw())
            .framebuffer(self.framebuffer(textures, pass)?)
            .render_area(area)
            .clear_values(&clears);
        // SAFETY: no pass is open, the colour target is at rest, and the area is inside the framebuffer.
        unsafe {
            device.cmd_begin_render_pass(raw, &info, vk::SubpassContents::INLINE);
            device.cmd_set_viewport(raw, 0, &[convert::viewport(pass.viewport)]);
            device.cmd_set_scissor(raw, 0, &[area]);
        }
        Ok(())
    }

    fn framebuffer(
        &mut self,
        textures: &Slots<TextureId, Texture>,
        pass: &RenderPass,
    ) -> DeviceResult<vk::Framebuffer> {
        let render_pass = self.compatible_with(Attachments::of(pass));
        let entry = match self.framebuffers.entry((pass.color, pass.depth)) {
            Entry::Occupied(known) => return Ok(known.get().raw()),
            Entry::Vacant(entry) => entry,
        };
        let targets = std::iter::once(pass.color).chain(pass.depth);
        let views: Vec<_> = targets.map(|id| textures[id].image.view()).collect();
        let size = &textures[pass.color].desc;
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(render_pass)
            .attachments(&views)
            .width(size.width)
            .height(size.height)
            .layers(1);
        // SAFETY: the targets are alive, of this size, and of the render pass's formats.
        let created = unsafe { self.context.device.create_framebuffer(&info, None) };
        Ok(entry.insert(Owned::new(&self.context, created)?).raw())
    }

    /// Retires the framebuffers of a target that is being destroyed.
    pub fn forget_target(&mut self, frames: &mut Frames, id: TextureId) {
        for (_, framebuffer) in
            self.framebuffers.extract_if(|&(color, depth), _| color == id || depth == Some(id))
        {
            frames.retire(framebuffer);
        }
    }
}

fn render_pass(
    context: &Rc<Context>,
    attachments: Attachments,
    load: vk::AttachmentLoadOp,
) -> DeviceResult<Owned<vk::RenderPass>> {
    let reference = |attachment, layout| vk::AttachmentReference { attachment, layout };
    let colors = [reference(0, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
    let depth = reference(1, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    let attachment = vk::AttachmentDescription::default()
        .samples(vk::SampleCountFlags::TYPE_1)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE);

    // Even a cleared target starts from its resting layout: an undefined one would lose the other viewports.
    let mut descriptions = vec![
        attachment
            .format(convert::COLOR_FORMAT)
            .load_op(load)
            .store_op(vk::AttachmentStoreOp::STORE)
            .initial_layout(State::SAMPLED.layout)
            .final_layout(State::SAMPLED.layout),
    ];
    let mut subpass = vk::SubpassDescription::default()
        .pipeline_bind_point(vk::PipelineBindPoint::GRAPHICS)
        .color_attachments(&colors);
    if attachments.depth {
        descriptions.push(
            attachment
                .format(context.adapter.depth_format)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::DONT_CARE)
                .initial_layout(vk::ImageLayout::UNDEFINED)
                .final_layout(depth.layout),
        );
        subpass = subpass.depth_stencil_attachment(&depth);
    }

    let (subpasses, dependencies) = ([subpass], dependencies());
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&descriptions)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    // SAFETY: the device can draw to these formats, and the subpass refers only to these attachments.
    Owned::new(context, unsafe { context.device.create_render_pass(&info, None) })
}

/// A pass follows the earlier sampling of and drawing to its targets, and leaves the colour ready to sample.
fn dependencies() -> [vk::SubpassDependency; 2] {
    let drawing = Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS | Stage::COLOR_ATTACHMENT_OUTPUT;
    let reads = Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ;
    let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
    [
        vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(State::SAMPLED.stages | drawing)
            .src_access_mask(writes)
            .dst_stage_mask(drawing)
            .dst_access_mask(reads | writes),
        vk::SubpassDependency::default()
            .dst_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(drawing)
            .src_access_mask(writes)
            .dst_stage_mask(State::SAMPLED.stages)
            .dst_access_mask(State::SAMPLED.reads),
    ]
}
