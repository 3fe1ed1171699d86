//! Render passes and framebuffers.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store};
use foldhash::HashMap;
use tercet_core::render_system::{DeviceResult, RenderPass, Slots, TextureId};

use crate::barrier::State;
use crate::context::Context;
use crate::convert;
use crate::frames::{Commands, Frames};
use crate::memory::Image;
use crate::owned::Owned;
use crate::texture::Texture;

/// What a pipeline or a framebuffer must have in common with a render pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Attachments {
    pub color: vk::Format,
    pub depth: Option<vk::Format>,
    pub samples: vk::SampleCountFlags,
}

impl Attachments {
    pub fn of(pass: &RenderPass, textures: &Slots<TextureId, Texture>) -> Self {
        Self::of_targets(pass.color, pass.depth.map(|depth| depth.texture), textures)
    }

    pub fn of_targets(
        color: TextureId,
        depth: Option<TextureId>,
        textures: &Slots<TextureId, Texture>,
    ) -> Self {
        let color = &textures[color];
        let depth = depth.map(|depth| textures[depth].format);
        Self { color: color.format, depth, samples: convert::samples(color.desc.samples) }
    }
}

/// What becomes of the attachments' contents. It makes no difference to pipelines and framebuffers.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Contents {
    clear_color: bool,
    clear_depth: bool,
    discard_depth: bool,
}

impl Contents {
    fn of(pass: &RenderPass) -> Self {
        Self {
            clear_color: pass.clear.is_some(),
            clear_depth: pass.depth.is_some_and(|depth| depth.clear),
            discard_depth: pass.depth.is_some_and(|depth| !depth.keep),
        }
    }
}

pub(crate) struct RenderPasses {
    /// By colour and depth target.
    framebuffers: HashMap<(TextureId, Option<TextureId>), Owned<vk::Framebuffer>>,
    /// There are few different ones, so none is ever dropped.
    passes: HashMap<(Attachments, Contents), Owned<vk::RenderPass>>,
    context: Rc<Context>,
}

impl RenderPasses {
    pub fn new(context: &Rc<Context>) -> Self {
        Self { framebuffers: HashMap::default(), passes: HashMap::default(), context: context.clone() }
    }

    /// A render pass to make pipelines for.
    pub fn compatible_with(&mut self, attachments: Attachments) -> DeviceResult<vk::RenderPass> {
        self.get(attachments, Contents::default())
    }

    fn get(&mut self, attachments: Attachments, contents: Contents) -> DeviceResult<vk::RenderPass> {
        Ok(match self.passes.entry((attachments, contents)) {
            Entry::Occupied(known) => known.get().raw(),
            Entry::Vacant(entry) => entry.insert(render_pass(&self.context, attachments, contents)?).raw(),
        })
    }

    /// Begins a pass and sets its viewport. That is the render area, so clears and resolves keep inside it.
    pub fn begin(
        &mut self,
        Commands { device, raw }: Commands,
        textures: &Slots<TextureId, Texture>,
        pass: &RenderPass,
    ) -> DeviceResult<()> {
        let render_pass = self.get(Attachments::of(pass, textures), Contents::of(pass))?;
        let clears = [
            vk::ClearValue { color: vk::ClearColorValue { float32: pass.clear.unwrap_or_default() } },
            vk::ClearValue { depth_stencil: convert::CLEAR_DEPTH },
        ];
        let area = convert::rect(pass.viewport);
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(render_pass)
            .framebuffer(self.framebuffer(render_pass, textures, pass)?)
            .render_area(area)
            .clear_values(&clears);
        // SAFETY: no pass is open, the targets are at rest, and the area is inside the framebuffer.
        unsafe {
            device.cmd_begin_render_pass(raw, &info, vk::SubpassContents::INLINE);
            device.cmd_set_viewport(raw, 0, &[convert::viewport(pass.viewport)]);
        }
        Ok(())
    }

    fn framebuffer(
        &mut self,
        render_pass: vk::RenderPass,
        textures: &Slots<TextureId, Texture>,
        pass: &RenderPass,
    ) -> DeviceResult<vk::Framebuffer> {
        let depth = pass.depth.map(|depth| depth.texture);
        let entry = match self.framebuffers.entry((pass.color, depth)) {
            Entry::Occupied(known) => return Ok(known.get().raw()),
            Entry::Vacant(entry) => entry,
        };
        let color @ Texture { image: picture, samples, .. } = &textures[pass.color];
        let depth = depth.map(|id| &textures[id].image);
        let images = match samples {
            Some(samples) => [Some(samples), depth, Some(picture)],
            None => [Some(picture), depth, None],
        };
        let views: Vec<_> = images.into_iter().flatten().map(Image::view).collect();
        Ok(entry.insert(framebuffer(&self.context, render_pass, &views, color.extent())?).raw())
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

/// The views are of this size, and match the render pass's attachments.
pub(crate) fn framebuffer(
    context: &Rc<Context>,
    render_pass: vk::RenderPass,
    views: &[vk::ImageView],
    size: vk::Extent2D,
) -> DeviceResult<Owned<vk::Framebuffer>> {
    let info = vk::FramebufferCreateInfo::default()
        .render_pass(render_pass)
        .attachments(views)
        .width(size.width)
        .height(size.height)
        .layers(1);
    // SAFETY: the views are alive, of this size, and of the render pass's formats.
    Owned::new(context, unsafe { context.device.create_framebuffer(&info, None) })
}

/// The attachments are what is drawn to, any depth, and then any picture that the first is resolved to.
fn render_pass(
    context: &Rc<Context>,
    attachments: Attachments,
    contents: Contents,
) -> DeviceResult<Owned<vk::RenderPass>> {
    // Even a cleared target starts from its resting layout: an undefined one would lose the other viewports.
    let attachment = |format, resting: State, clear| {
        vk::AttachmentDescription::default()
            .format(format)
            .samples(attachments.samples)
            .load_op(if clear { Load::CLEAR } else { Load::LOAD })
            .store_op(Store::STORE)
            .stencil_load_op(Load::DONT_CARE)
            .stencil_store_op(Store::DONT_CARE)
            .initial_layout(resting.layout)
            .final_layout(resting.layout)
    };
    let mut descriptions = Vec::new();
    let mut add = |description, state: State| {
        descriptions.push(description);
        vk::AttachmentReference { attachment: descriptions.len() as u32 - 1, layout: state.layout }
    };

    let multisampled = attachments.samples != vk::SampleCountFlags::TYPE_1;
    let resting = if multisampled { State::COLOR_ATTACHMENT } else { State::SAMPLED };
    let color = [add(attachment(attachments.color, resting, contents.clear_color), State::COLOR_ATTACHMENT)];
    let depth = attachments.depth.map(|format| {
        let depth =
            attachment(format, State::DEPTH_ATTACHMENT, contents.clear_depth).stencil_load_op(Load::CLEAR);
        let store = if contents.discard_depth { Store::DONT_CARE } else { Store::STORE };
        add(depth.store_op(store), State::DEPTH_ATTACHMENT)
    });
    let resolve = multisampled.then(|| {
        let picture = attachment(attachments.color, State::SAMPLED, false);
        [add(picture.samples(vk::SampleCountFlags::TYPE_1).load_op(Load::DONT_CARE), State::COLOR_ATTACHMENT)]
    });

    let mut subpass = vk::SubpassDescription::default()
        .pipeline_bind_point(vk::PipelineBindPoint::GRAPHICS)
        .color_attachments(&color);
    if let Some(depth) = &depth {
        subpass = subpass.depth_stencil_attachment(depth);
    }
    if let Some(resolve) = &resolve {
        subpass = subpass.resolve_attachments(resolve);
    }
    with_one_subpass(context, &descriptions, subpass)
}

/// A render pass that is ordered against the work before and after it.
pub(crate) fn with_one_subpass(
    context: &Rc<Context>,
    attachments: &[vk::AttachmentDescription],
    subpass: vk::SubpassDescription,
) -> DeviceResult<Owned<vk::RenderPass>> {
    let (subpasses, dependencies) = ([subpass], dependencies());
    let info = vk::RenderPassCreateInfo::default()
        .attachments(attachments)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    // SAFETY: the device can draw to these formats, and the subpass refers only to these attachments.
    Owned::new(context, unsafe { context.device.create_render_pass(&info, None) })
}

/// A pass follows the earlier sampling of and drawing to its targets, and leaves the colour ready to sample.
fn dependencies() -> [vk::SubpassDependency; 2] {
    let (color, depth) = (State::COLOR_ATTACHMENT, State::DEPTH_ATTACHMENT);
    let (drawing, reads, writes) =
        (color.stages | depth.stages, color.reads | depth.reads, color.writes | depth.writes);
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
