//! Linked programs, with their resources tied to fixed binding points and texture units.

use std::cell::Cell;

use glow::HasContext;
use naga::back::glsl::FIRST_INSTANCE_BINDING;
use tercet_core::render_system::{DeviceError, DeviceResult, UNIFORM_SLOTS};
use tercet_core::shader::{Program, Slot};

use crate::context::Gl;
use crate::shader::Glsl;
use crate::state::table_unit;

pub struct Linked {
    pub raw: glow::Program,
    /// The size in bytes of the block in each slot that the program uses.
    pub uniform_sizes: [Option<u32>; UNIFORM_SLOTS],
    /// Where draws have no base instance, the program adds this uniform to the instance's index.
    first_instance: Option<glow::UniformLocation>,
    /// The value of that uniform.
    first_instance_value: Cell<u32>,
}

impl Linked {
    /// Links `stages`, the vertex and the fragment stage of `program`.
    pub fn new(gl: &Gl, program: &Program, stages: &[Glsl; 2]) -> DeviceResult<Self> {
        let mut linked = Self {
            // SAFETY: the context is current.
            raw: gl.created(unsafe { gl.create_program() })?,
            uniform_sizes: std::array::from_fn(|slot| program.uniform_size(slot)),
            first_instance: None,
            first_instance_value: Cell::new(0),
        };
        let built = linked.link(gl, stages);
        gl.keep(linked, built, Self::destroy)
    }

    fn link(&mut self, gl: &Gl, [vertex, fragment]: &[Glsl; 2]) -> DeviceResult<()> {
        self.attach(gl, glow::VERTEX_SHADER, vertex)?;
        self.attach(gl, glow::FRAGMENT_SHADER, fragment)?;
        // SAFETY: the context is current.
        unsafe {
            gl.link_program(self.raw);
            if !gl.get_program_link_status(self.raw) {
                return Err(refusal("link", &gl.get_program_info_log(self.raw)));
            }
            gl.use_program(Some(self.raw));
            self.first_instance = gl.get_uniform_location(self.raw, FIRST_INSTANCE_BINDING);
        }
        for (name, slot) in vertex.resources.iter().chain(&fragment.resources) {
            self.bind_resource(gl, name, *slot);
        }
        Ok(())
    }

    fn attach(&self, gl: &Gl, kind: u32, glsl: &Glsl) -> DeviceResult<()> {
        // SAFETY: the context is current. A deleted shader lives on for as long as it is attached.
        unsafe {
            let shader = gl.created(gl.create_shader(kind))?;
            gl.shader_source(shader, &glsl.source);
            gl.compile_shader(shader);
            let compiled = match gl.get_shader_compile_status(shader) {
                true => Ok(()),
                false => Err(refusal("compile", &gl.get_shader_info_log(shader))),
            };
            gl.attach_shader(self.raw, shader);
            gl.delete_shader(shader);
            compiled
        }
    }

    /// These versions of GLSL cannot state bindings. A resource that the compiler has dropped is not found.
    fn bind_resource(&self, gl: &Gl, name: &str, slot: Slot) {
        // SAFETY: the context is current, and the program is linked and in use.
        unsafe {
            let bind_unit = |unit: u32| {
                gl.uniform_1_i32(gl.get_uniform_location(self.raw, name).as_ref(), unit as i32);
            };
            match slot {
                Slot::Uniforms(binding) => {
                    if let Some(block) = gl.get_uniform_block_index(self.raw, name) {
                        gl.uniform_block_binding(self.raw, block, binding);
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
        unsafe { gl.delete_program(self.raw) }
    }
}

fn refusal(step: &str, log: &str) -> DeviceError {
    DeviceError::Driver(format!("a shader does not {step}: {}", log.trim_end()))
}
