//! Pipelines. OpenGL keeps fixed-function state apart from programs, so those with the same code share one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Index;
use std::rc::Rc;

use naga::ShaderStage;
use tercet_core::render_system::{DeviceResult, PipelineDesc, PipelineId, RasterState, Slots};

use crate::context::Gl;
use crate::program::Linked;
use crate::shader::Translator;

pub struct Pipeline {
    pub program: Rc<Linked>,
    pub state: RasterState,
}

#[derive(Default)]
pub struct Pipelines {
    live: Slots<PipelineId, Pipeline>,
    /// The programs of the live pipelines, by the GLSL of their stages, whose names spell out every slot.
    programs: HashMap<[String; 2], Rc<Linked>>,
}

impl Pipelines {
    pub fn create(&mut self, gl: &Gl, id: PipelineId, desc: &PipelineDesc) -> DeviceResult<()> {
        let translator = Translator::new(desc.program, gl)?;
        let stages = [translator.stage(ShaderStage::Vertex)?, translator.stage(ShaderStage::Fragment)?];
        let program = match self.programs.entry(stages.each_ref().map(|stage| stage.source.clone())) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Rc::new(Linked::new(gl, desc.program, &stages)?)),
        };
        self.live.insert(id, Pipeline { program: program.clone(), state: desc.state });
        Ok(())
    }

    pub fn destroy(&mut self, gl: &Gl, id: PipelineId) {
        self.live.remove(id);
        let unused = self.programs.extract_if(|_, program| Rc::strong_count(program) == 1);
        unused.filter_map(|(_, program)| Rc::into_inner(program)).for_each(|program| program.destroy(gl));
    }
}

impl Index<PipelineId> for Pipelines {
    type Output = Pipeline;

    fn index(&self, id: PipelineId) -> &Pipeline {
        &self.live[id]
    }
}

#[cfg(test)]
mod tests {
    use glow::HasContext;
    use tercet_core::render_system::{Stencil, Winding};
    use tercet_core::shader::{Program, Variant};
    use tercet_core::{Blend, Cull, Depth};

    use super::*;

    #[test]
    fn a_program_is_shared_until_its_last_pipeline_goes() {
        for options in crate::common::both_apis() {
            let context = crate::native::open(&options, None).unwrap();
            let (gl, mut pipelines) = (context.enter().unwrap(), Pipelines::default());
            let uses = [(0, "color", Blend::Alpha), (1, "color", Blend::Add), (2, "uv.xyxy", Blend::Alpha)];
            let [first, twin, other] = uses.map(|(id, output, blend)| {
                let source = format!("fn fragment(input: Fragment) -> vec4f {{ return input.{output}; }}");
                let program = &Program::new(&source, Variant::SPRITES).unwrap();
                let (depth, cull, front, stencil) =
                    (Depth::Off, Cull::None, Winding::Clockwise, Stencil::Off);
                let state = RasterState { blend, depth, cull, front, stencil };
                pipelines
                    .create(gl, PipelineId(id), &PipelineDesc { program, state, stock_sprites: false })
                    .unwrap();
                pipelines[PipelineId(id)].program.raw
            });
            assert!(first == twin && first != other);
            for (id, lives) in [(0, true), (1, false)] {
                pipelines.destroy(gl, PipelineId(id));
                // SAFETY: the context is current.
                assert_eq!(unsafe { gl.is_program(first) }, lives);
            }
        }
    }
}
