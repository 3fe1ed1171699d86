//! Programs as GLSL 3.30 core or GLSL ES 3.00, whatever newer version the driver has.

mod guards;
mod names;

use naga::back::glsl::{Options, PipelineOptions, Version, Writer, WriterFlags};
use naga::proc::BoundsCheckPolicies;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use tercet_core::render_system::{DeviceError, DeviceResult};
use tercet_core::shader::{Program, Slot, rewrite};

use crate::context::Gl;

/// One stage of a program.
pub struct Glsl {
    pub source: String,
    /// The names of its uniform blocks and sampler uniforms.
    pub resources: Vec<(String, Slot)>,
}

/// A program made ready for naga's GLSL writer.
pub struct Translator {
    module: Module,
    info: ModuleInfo,
    options: Options,
}

impl Translator {
    pub fn new(program: &Program, gl: &Gl) -> DeviceResult<Self> {
        let mut module = rewrite::module(program, guards::guarded);
        names::replace(&mut module);
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        let mut writer_flags = WriterFlags::ADJUST_COORDINATE_SPACE;
        writer_flags.set(WriterFlags::DRAW_PARAMETERS, gl.features.base_instance);
        let options = Options {
            version: if gl.is_es() { Version::new_gles(300) } else { Version::Desktop(330) },
            writer_flags,
            ..Options::default()
        };
        Ok(Self { info: info.map_err(untranslatable)?, module, options })
    }

    pub fn stage(&self, stage: ShaderStage) -> DeviceResult<Glsl> {
        let entry_point = if stage == ShaderStage::Vertex { Program::VERTEX } else { Program::FRAGMENT };
        let pipeline =
            PipelineOptions { shader_stage: stage, entry_point: entry_point.into(), multiview: None };
        // naga's own checks need OpenGL 4.3 for textures and skip arrays, so `guards` stands in for them.
        let unchecked = BoundsCheckPolicies::default();
        let mut source = String::new();
        let reflection =
            Writer::new(&mut source, &self.module, &self.info, &self.options, &pipeline, unchecked)
                .and_then(|mut writer| writer.write())
                .map_err(untranslatable)?;

        let blocks = reflection.uniforms.into_iter().map(|(global, name)| (name, global));
        let textures = reflection.texture_mapping.into_iter().map(|(name, mapping)| (name, mapping.texture));
        let resources = blocks
            .chain(textures)
            .filter_map(|(name, global)| Some((name, Slot::of(&self.module.global_variables[global])?)));
        // Invariance is for the vertex stage's output; drivers may refuse it on this input.
        Ok(Glsl { source: source.replace("invariant gl_FragCoord;", ""), resources: resources.collect() })
    }
}

fn untranslatable(error: impl std::fmt::Display) -> DeviceError {
    DeviceError::Driver(format!("a shader cannot be written as GLSL: {error}"))
}
