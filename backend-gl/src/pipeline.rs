//! Linked programs, with their resources tied to fixed binding points and texture units.

use std::cell::Cell;

use glow::HasContext;
use naga::ShaderStage;
use naga::back::glsl::FIRST_INSTANCE_BINDING;
use tercet_core::render_system::{DeviceError, DeviceResult, PipelineDesc, RasterState, UNIFORM_SLOTS};
use tercet_core::shader::{Program, Slot};

use crate::context::Gl;
use crate::shader::{Glsl, Translator};
use crate::state::table_unit;

pub struct Pipeline {
    pub program: glow::Program,
    pub state: RasterState,
    /// The size in bytes of the block in each slot that the program uses.
    pub uniform_sizes: [Option<u32>; UNIFORM_SLOTS],
    /// Draws have no base instance before OpenGL 4.2, so the program adds this uniform to the instance's index.
    first_instance: Option<glow::UniformLocation>,
    /// The value of that uniform.
    first_instance_value: Cell<u32>,
}

impl Pipeline {
    pub fn new(gl: &Gl, desc: &PipelineDesc) -> DeviceResult<Self> {
        let mut pipeline = Self {
            // SAFETY: the context is current.
            program: unsafe { gl.create_program() }.map_err(DeviceError::Driver)?,
            state: desc.state,
            uniform_sizes: std::array::from_fn(|slot| desc.program.uniform_size(slot)),
            first_instance: None,
            first_instance_value: Cell::new(0),
        };
        let linked = pipeline.link(gl, desc.program);
        gl.keep(pipeline, linked, Self::destroy)
    }

    fn link(&mut self, gl: &Gl, program: &Program) -> DeviceResult<()> {
        let translator = Translator::new(program, gl.is_es())?;
        let vertex = translator.stage(ShaderStage::Vertex)?;
        let fragment = translator.stage(ShaderStage::Fragment)?;
        self.attach(gl, glow::VERTEX_SHADER, &vertex)?;
        self.attach(gl, glow::FRAGMENT_SHADER, &fragment)?;
        // SAFETY: the context is current.
        unsafe {
            gl.link_program(self.program);
            if !gl.get_program_link_status(self.program) {
                return Err(refusal("link", &gl.get_program_info_log(self.program)));
            }
            gl.use_program(Some(self.program));
            self.first_instance = gl.get_uniform_location(self.program, FIRST_INSTANCE_BINDING);
        }
        for (name, slot) in vertex.resources.iter().chain(&fragment.resources) {
            self.bind_resource(gl, name, *slot);
        }
        Ok(())
    }

    fn attach(&self, gl: &Gl, kind: u32, glsl: &Glsl) -> DeviceResult<()> {
        // SAFETY: the context is current. A deleted shader lives on for as long as it is attached.
        unsafe {
            let shader = gl.create_shader(kind).map_err(DeviceError::Driver)?;
            gl.shader_source(shader, &glsl.source);
            gl.compile_shader(shader);
            let compiled = match gl.get_shader_compile_status(shader) {
                true => Ok(()),
                false => Err(refusal("compile", &gl.get_shader_info_log(shader))),
            };
            gl.attach_shader(self.program, shader);
            gl.delete_shader(shader);
            compiled
        }
    }

    /// These versions of GLSL cannot state bindings. A resource that the compiler has dropped is not found.
    fn bind_resource(&self, gl: &Gl, name: &str, slot: Slot) {
        // SAFETY: the context is current, and the program is linked and in use.
        unsafe {
            let bind_unit = |unit: u32| {
                gl.uniform_1_i32(gl.get_uniform_location(self.program, name).as_ref(), unit as i32);
            };
            match slot {
                Slot::Uniforms(binding) => {
                    if let Some(block) = gl.get_uniform_block_index(self.program, name) {
                        gl.uniform_block_binding(self.program, block, binding);
                    }
                }
                Slot::Table(slot) => bind_unit(table_unit(slot)),
                Slot::Texture(slot) => bind_unit(slot),
                // A sampler is a part of its texture's unit.
                Slot::Sampler(_) => {}
            }
        }
    }

    /// The program must be in use.
    pub fn set_first_instance(&self, gl: &Gl, first: u32) {
        if self.first_instance_value.replace(first) != first {
            // SAFETY: the context is current.
            unsafe { gl.uniform_1_u32(self.first_instance.as_ref(), first) }
        }
    }

    pub fn destroy(self, gl: &Gl) {
        // SAFETY: the context is current. The driver keeps the program until the draws that use it are done.
        unsafe { gl.delete_program(self.program) }
    }
}

fn refusal(step: &str, log: &str) -> DeviceError {
    DeviceError::Driver(format!("a shader does not {step}: {}", log.trim_end()))
}
