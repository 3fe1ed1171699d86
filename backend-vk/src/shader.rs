//! A program's stages as SPIR-V.

use std::rc::Rc;

use ash::vk;
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Module};
use tercet_core::render_system::DeviceResult;
use tercet_core::shader::rewrite::{self, Rewriter, Value};
use tercet_core::shader::{Program, Slot};

use crate::context::Context;
use crate::error::refusal;
use crate::owned::Owned;
use crate::{descriptors, spirv};

/// One stage, ready to go into a pipeline.
pub(crate) struct Stage {
    module: Owned<vk::ShaderModule>,
    kind: vk::ShaderStageFlags,
    entry_point: std::ffi::CString,
}

impl Stage {
    /// The vertex and the fragment stage of a program.
    pub fn of_program(context: &Rc<Context>, program: &Program) -> DeviceResult<[Self; 2]> {
        let module = rewrite::module(program, guarded);
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        let info = info.map_err(|error| refusal(format!("the shader cannot be guarded: {error}")))?;
        Self::both(context, &module, &info)
    }

    /// The vertex and the fragment stage of a module whose entry points and resources are as in a [`Program`].
    pub fn both(context: &Rc<Context>, module: &Module, info: &ModuleInfo) -> DeviceResult<[Self; 2]> {
        let options = options(module);
        let stage = |shader_stage, kind, name: &str| {
            let entry = spv::PipelineOptions { shader_stage, entry_point: name.into() };
            let code = spv::write_vec(module, info, &options, Some(&entry))
                .map_err(|error| refusal(format!("the shader cannot be written as SPIR-V: {error}")))?;
            let code = spirv::with_well_typed_vectors(&code);
            let info = vk::ShaderModuleCreateInfo::default().code(&code);
            // SAFETY: naga wrote the code from a validated module, with only the capabilities of every device.
            let module = Owned::new(context, unsafe { context.device.create_shader_module(&info, None) })?;
            let entry_point = std::ffi::CString::new(name).expect("the entry points' names are identifiers");
            DeviceResult::Ok(Self { module, kind, entry_point })
        };
        Ok([
            stage(naga::ShaderStage::Vertex, vk::ShaderStageFlags::VERTEX, Program::VERTEX)?,
            stage(naga::ShaderStage::Fragment, vk::ShaderStageFlags::FRAGMENT, Program::FRAGMENT)?,
        ])
    }

    pub fn info(&self) -> vk::PipelineShaderStageCreateInfo<'_> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.kind)
            .module(self.module.raw())
            .name(&self.entry_point)
    }
}

/// naga's bounds checks read a negative number as a large one, and would give the far end and not the nearest.
fn guarded(rewriter: &mut Rewriter, original: Value, mut copy: Expression) -> Value {
    use Expression::{Access, ImageLoad};
    match (&rewriter.originals[original], &mut copy) {
        (&Access { index: given, .. }, Access { index: place, .. })
        | (&ImageLoad { coordinate: given, .. }, ImageLoad { coordinate: place, .. }) => {
            *place = rewriter.not_negative(given)
        }
        _ => {}
    }
    rewriter.add(copy)
}

fn options(module: &Module) -> spv::Options<'static> {
    let binding_map = module.global_variables.iter().filter_map(|(_, global)| {
        let (descriptor_set, binding) = descriptors::place_of(Slot::of(global)?);
        let place =
            spv::BindingInfo { descriptor_set, binding, binding_array_size: None, external_texture: false };
        Some((global.binding?, place))
    });
    let capabilities =
        [spv::Capability::Shader, spv::Capability::ImageQuery, spv::Capability::DerivativeControl];
    spv::Options {
        lang_version: (1, 3),
        // The viewport flips y, so naga must not.
        flags: spv::WriterFlags::empty(),
        fake_missing_bindings: false,
        binding_map: binding_map.collect(),
        capabilities: Some(capabilities.into_iter().collect()),
        // The device is not asked for robust access, so a user's index must never leave its array or texture.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Restrict,
            image_load: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        ..Default::default()
    }
}
