//! Draws a picture over a window's image.
//!
//! A blit would not do: only drawing is promised for a swapchain's images, and only a shader can make the picture
//! opaque, and undo the encoding of an sRGB image.

use std::rc::Rc;

use ash::vk;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use tercet_core::render_system::{DeviceResult, RasterState, Rect, Stencil, Winding};
use tercet_core::{Blend, Cull, Depth};

use super::choice;
use crate::barrier::State;
use crate::context::Context;
use crate::descriptors::TEXTURE_SET;
use crate::frames::Commands;
use crate::owned::Owned;
use crate::pipeline::{Compiler, Source};
use crate::shader::Stage;
use crate::{convert, memory, render_pass};

/// Paints images of one format.
pub(crate) struct Painter {
    pipeline: Owned<vk::Pipeline>,
    pass: Owned<vk::RenderPass>,
    pub format: vk::Format,
}

/// An image that is ready to be painted.
pub(crate) struct Easel {
    framebuffer: Owned<vk::Framebuffer>,
    _view: Owned<vk::ImageView>,
    area: Rect,
}

impl Painter {
    /// It leaves images in the `finished` layout.
    pub fn new(
        context: &Rc<Context>,
        compiler: &Compiler,
        format: vk::Format,
        finished: vk::ImageLayout,
    ) -> DeviceResult<Self> {
        let text = format!(
            "const ENCODES_SRGB = {};\n{}",
            choice::encodes_srgb(format),
            include_str!("painter.wgsl")
        );
        let module = naga::front::wgsl::parse_str(&text).expect("the painter's shader parses");
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        let stages = Stage::both(context, &module, &info.expect("the painter's shader is valid"))?;
        let state = RasterState {
            blend: Blend::Opaque,
            depth: Depth::Off,
            cull: Cull::None,
            front: Winding::Clockwise,
            stencil: Stencil::Off,
        };
        let source = Source { stages, vertex_inputs: Vec::new(), state };
        let pass = pass(context, format, finished)?;
        let pipeline = compiler.compile(&source, pass.raw(), vk::SampleCountFlags::TYPE_1)?;
        Ok(Self { pipeline, pass, format })
    }

    /// The image has the painter's format and this size, and outlives the easel.
    pub fn easel(
        &self,
        context: &Rc<Context>,
        image: vk::Image,
        extent: vk::Extent2D,
    ) -> DeviceResult<Easel> {
        let view = memory::view(context, image, self.format, convert::levels(self.format, 1))?;
        let framebuffer = render_pass::framebuffer(context, self.pass.raw(), &[view.raw()], extent)?;
        Ok(Easel { framebuffer, _view: view, area: Rect::new(0, 0, extent.width, extent.height) })
    }

    /// Records the painting of the first texture of a texture set, stretched if it is of another size.
    pub fn paint(
        &self,
        Commands { device, raw }: Commands,
        compiler: &Compiler,
        picture: vk::DescriptorSet,
        easel: &Easel,
    ) {
        let (area, graphics) = (convert::rect(easel.area), vk::PipelineBindPoint::GRAPHICS);
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass.raw())
            .framebuffer(easel.framebuffer.raw())
            .render_area(area);
        // SAFETY: no pass is open, the picture is at rest, and the pipeline uses nothing but that set.
        unsafe {
            device.cmd_begin_render_pass(raw, &info, vk::SubpassContents::INLINE);
            device.cmd_bind_pipeline(raw, graphics, self.pipeline.raw());
            device.cmd_set_viewport(raw, 0, &[convert::viewport(easel.area)]);
            device.cmd_set_scissor(raw, 0, &[area]);
            device.cmd_set_stencil_reference(raw, vk::StencilFaceFlags::FRONT_AND_BACK, 0);
            device.cmd_bind_descriptor_sets(
                raw,
                graphics,
                compiler.layout.raw(),
                TEXTURE_SET,
                &[picture],
                &[],
            );
            device.cmd_draw(raw, 3, 1, 0, 0);
            device.cmd_end_render_pass(raw);
        }
    }
}

fn pass(
    context: &Rc<Context>,
    format: vk::Format,
    finished: vk::ImageLayout,
) -> DeviceResult<Owned<vk::RenderPass>> {
    let attachments = [vk::AttachmentDescription::default()
        .format(format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::DONT_CARE)
        .store_op(vk::AttachmentStoreOp::STORE)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
        .initial_layout(vk::ImageLayout::UNDEFINED)
        .final_layout(finished)];
    let colors = [vk::AttachmentReference { attachment: 0, layout: State::COLOR_ATTACHMENT.layout }];
    let subpass = vk::SubpassDescription::default().color_attachments(&colors);
    // Its first dependency includes the stage that waits for the image, so the change of layout waits too.
    render_pass::with_one_subpass(context, &attachments, subpass)
}
