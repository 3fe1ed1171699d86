//! Graphics pipelines.

use std::rc::Rc;

use ash::vk;
use tercet_core::Depth;
use tercet_core::render_system::{
    DeviceResult, PipelineDesc, PixelFormat, RasterState, Stencil, UNIFORM_SLOTS,
};

use crate::context::Context;
use crate::convert;
use crate::frames::Resource;
use crate::owned::Owned;
use crate::render_pass::{Attachments, RenderPasses};
use crate::shader::Stage;

/// What all pipelines share. With one layout, a change of pipeline disturbs no descriptor set.
pub(crate) struct Compiler {
    pub layout: Owned<vk::PipelineLayout>,
    cache: Owned<vk::PipelineCache>,
    context: Rc<Context>,
}

impl Compiler {
    pub fn new(context: &Rc<Context>, sets: [vk::DescriptorSetLayout; 3]) -> DeviceResult<Self> {
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        // SAFETY: the layouts are alive, and together within the limits that every device has.
        let layout = Owned::new(context, unsafe { context.device.create_pipeline_layout(&info, None) })?;
        // SAFETY: the cache starts with no data.
        let cache =
            Owned::new(context, unsafe { context.device.create_pipeline_cache(&Default::default(), None) })?;
        Ok(Self { layout, cache, context: context.clone() })
    }

    pub fn compile(
        &self,
        pipeline: &Source,
        render_pass: vk::RenderPass,
        samples: vk::SampleCountFlags,
    ) -> DeviceResult<Owned<vk::Pipeline>> {
        let stream = |&(location, components): &(u32, u32)| {
            let format = convert::vertex_format(components);
            (
                vk::VertexInputBindingDescription::default().binding(location).stride(4 * components),
                vk::VertexInputAttributeDescription { location, binding: location, format, offset: 0 },
            )
        };
        let (bindings, attributes): (Vec<_>, Vec<_>) = pipeline.vertex_inputs.iter().map(stream).unzip();
        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::STENCIL_REFERENCE,
        ]);
        let faces = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(convert::cull_mode(pipeline.state.cull))
            .front_face(convert::front_face(pipeline.state.front))
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let depth = convert::depth_stencil(pipeline.state);
        let blends = [convert::blend(pipeline.state)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let stages = pipeline.stages.each_ref().map(Stage::info);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .dynamic_state(&dynamic)
            .rasterization_state(&faces)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(self.layout.raw())
            .render_pass(render_pass);
        // SAFETY: all that `info` names is alive, and the stages use only resources that the layout has.
        let created =
            unsafe { self.context.device.create_graphics_pipelines(self.cache.raw(), &[info], None) };
        Owned::new(&self.context, created.map(|pipelines| pipelines[0]).map_err(|(_, code)| code))
    }
}

/// All of a pipeline that does not depend on what it draws to.
pub(crate) struct Source {
    pub stages: [Stage; 2],
    /// The location and the number of floats of each.
    pub vertex_inputs: Vec<(u32, u32)>,
    pub state: RasterState,
}

/// A program and its state. Vulkan ties a pipeline to its attachments, so it is compiled for each set of them.
pub(crate) struct Pipeline {
    compiled: Vec<(Attachments, Owned<vk::Pipeline>)>,
    source: Source,
    /// For each uniform slot, whether the program reads it.
    pub reads_uniforms: [bool; UNIFORM_SLOTS],
}

impl Pipeline {
    /// Compiles for the likeliest attachments at once, so that a driver's refusal is this call's error.
    pub fn new(compiler: &Compiler, passes: &mut RenderPasses, desc: &PipelineDesc) -> DeviceResult<Self> {
        let (context, PipelineDesc { program, state, .. }) = (&compiler.context, *desc);
        let stages = Stage::of_program(context, program)?;
        let mut pipeline = Self {
            compiled: Vec::new(),
            source: Source { stages, vertex_inputs: program.vertex_inputs(), state },
            reads_uniforms: std::array::from_fn(|slot| program.uniform_size(slot).is_some()),
        };
        let depth = match state.stencil {
            Stencil::Off => (state.depth != Depth::Off).then_some(context.adapter.depth_format),
            _ => Some(context.adapter.depth_stencil_format),
        };
        let (color, samples) = (convert::color_format(PixelFormat::Rgba8), vk::SampleCountFlags::TYPE_1);
        pipeline.compiled_for(compiler, passes, Attachments { color, depth, samples })?;
        Ok(pipeline)
    }

    pub fn compiled_for(
        &mut self,
        compiler: &Compiler,
        passes: &mut RenderPasses,
        attachments: Attachments,
    ) -> DeviceResult<vk::Pipeline> {
        if let Some((_, known)) = self.compiled.iter().find(|(other, _)| *other == attachments) {
            return Ok(known.raw());
        }
        let compiled =
            compiler.compile(&self.source, passes.compatible_with(attachments)?, attachments.samples)?;
        let raw = compiled.raw();
        self.compiled.push((attachments, compiled));
        Ok(raw)
    }
}

impl Resource for Pipeline {}
