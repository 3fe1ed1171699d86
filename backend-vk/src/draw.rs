//! A frame's passes and draws as commands.

use ash::vk;
use tercet_core::render_system::{
    DeviceResult, Draw, Frame, GeometryId, PipelineId, Rect, RenderPass, Shape, TABLE_SLOTS, TextureBinding,
    UNIFORM_SLOTS, VERTICES_PER_SPRITE,
};

use crate::descriptors::{TABLE_SET, TEXTURE_SET, UNIFORM_SET};
use crate::frames::Commands;
use crate::render_pass::Attachments;
use crate::{VkRenderSystem, convert, table};

impl VkRenderSystem {
    /// Records a frame in the open batch, and returns the number of draw calls.
    pub(crate) fn record_frame(&mut self, frame: &Frame) -> DeviceResult<u32> {
        // Uploads come first, because they may submit the batch and open another.
        for table in frame.tables {
            table::update(&mut self.frames, &mut self.staging, &self.tables[table.id], table, frame.workers)?;
        }
        self.staging.shrink(&self.frames);
        let context = self.context.clone();
        let commands = Commands { device: &context.device, raw: self.frames.begin()? };
        let uniforms = self.descriptors.uniform_set(&self.frames, frame)?;
        let mut recorder =
            Recorder { system: self, frame, commands, uniforms, bound: Bound::default(), issued: 0 };
        frame.passes.iter().try_for_each(|pass| recorder.pass(pass))?;
        Ok(recorder.issued)
    }
}

/// What the command buffer has bound, so that nothing is bound twice running.
#[derive(Default)]
struct Bound<'a> {
    pipeline: Option<(PipelineId, Attachments)>,
    scissor: Option<Rect>,
    stencil_level: Option<u8>,
    tables: Option<[u32; TABLE_SLOTS]>,
    uniforms: Option<[u32; UNIFORM_SLOTS]>,
    textures: &'a [TextureBinding],
    geometry: Option<GeometryId>,
}

struct Recorder<'a> {
    system: &'a mut VkRenderSystem,
    frame: &'a Frame<'a>,
    commands: Commands<'a>,
    uniforms: vk::DescriptorSet,
    bound: Bound<'a>,
    issued: u32,
}

impl Recorder<'_> {
    fn pass(&mut self, pass: &RenderPass) -> DeviceResult<()> {
        self.system.passes.begin(self.commands, &self.system.textures, pass)?;
        let drawn = self.draws(pass);
        // SAFETY: a pass is open. It is ended even after a failure, which keeps the batch fit to submit.
        unsafe { self.commands.device.cmd_end_render_pass(self.commands.raw) };
        drawn
    }

    fn draws(&mut self, pass: &RenderPass) -> DeviceResult<()> {
        let attachments = Attachments::of(pass, &self.system.textures);
        for draw in self.frame.draws_of(pass) {
            self.bind_pipeline(draw.pipeline, attachments)?;
            self.set_clip(draw);
            self.bind_resources(draw)?;
            self.draw(draw);
        }
        Ok(())
    }

    fn bind_pipeline(&mut self, id: PipelineId, attachments: Attachments) -> DeviceResult<()> {
        if changes(&mut self.bound.pipeline, Some((id, attachments))) {
            let VkRenderSystem { pipelines, compiler, passes, .. } = self.system;
            let pipeline = pipelines[id].compiled_for(compiler, passes, attachments)?;
            let Commands { device, raw } = self.commands;
            // SAFETY: the pipeline suits the open pass, and is kept until the batch has run.
            unsafe { device.cmd_bind_pipeline(raw, vk::PipelineBindPoint::GRAPHICS, pipeline) };
        }
        Ok(())
    }

    fn set_clip(&mut self, draw: &Draw) {
        let Commands { device, raw } = self.commands;
        if changes(&mut self.bound.scissor, Some(draw.scissor)) {
            // SAFETY: the scissor is inside the viewport, which is the render area.
            unsafe { device.cmd_set_scissor(raw, 0, &[convert::rect(draw.scissor)]) };
        }
        if changes(&mut self.bound.stencil_level, Some(draw.stencil_level)) {
            let faces = vk::StencilFaceFlags::FRONT_AND_BACK;
            // SAFETY: the buffer is recording.
            unsafe { device.cmd_set_stencil_reference(raw, faces, draw.stencil_level.into()) };
        }
    }

    fn bind_resources(&mut self, draw: &Draw) -> DeviceResult<()> {
        if changes(&mut self.bound.tables, Some(draw.tables)) {
            let VkRenderSystem { descriptors, frames, tables, .. } = self.system;
            let set =
                descriptors.table_set(frames, self.frame.tables_of(draw).map(|table| &tables[table.id]))?;
            self.bind_set(TABLE_SET, set, &[]);
        }
        // A slot that goes unread still needs a valid offset, and the one that it has may save a bind.
        let (reads, kept) =
            (self.system.pipelines[draw.pipeline].reads_uniforms, self.bound.uniforms.unwrap_or_default());
        let offsets = std::array::from_fn(|slot| if reads[slot] { draw.uniforms[slot] } else { kept[slot] });
        if changes(&mut self.bound.uniforms, Some(offsets)) {
            self.bind_set(UNIFORM_SET, self.uniforms, &offsets);
        }
        let bindings = self.frame.textures_of(draw);
        if !bindings.is_empty() && changes(&mut self.bound.textures, bindings) {
            let VkRenderSystem { descriptors, frames, textures, .. } = self.system;
            let set = descriptors.texture_set(frames, textures, bindings)?;
            self.bind_set(TEXTURE_SET, set, &[]);
        }
        Ok(())
    }

    fn bind_set(&self, index: u32, set: vk::DescriptorSet, offsets: &[u32]) {
        let (Commands { device, raw }, layout) = (self.commands, self.system.compiler.layout.raw());
        // SAFETY: the set has the layout of that index, and the core's offsets are aligned for every device.
        unsafe {
            device.cmd_bind_descriptor_sets(
                raw,
                vk::PipelineBindPoint::GRAPHICS,
                layout,
                index,
                &[set],
                offsets,
            )
        };
    }

    fn draw(&mut self, draw: &Draw) {
        let Commands { device, raw } = self.commands;
        let (first, count) = (draw.instances.start, draw.instances.end - draw.instances.start);
        match draw.shape {
            // SAFETY: all that the pipeline uses is bound, and it has no vertex inputs.
            Shape::Sprites => unsafe {
                device.cmd_draw(raw, count * VERTICES_PER_SPRITE, 1, first * VERTICES_PER_SPRITE, 0);
            },
            Shape::Mesh(id) => {
                let geometry = &self.system.geometries[id];
                if changes(&mut self.bound.geometry, Some(id)) {
                    geometry.bind(self.commands);
                }
                // SAFETY: all that the pipeline uses is bound, and the core has checked the indices.
                unsafe { device.cmd_draw_indexed(raw, geometry.index_count, count, 0, 0, first) };
            }
        }
        self.issued += 1;
    }
}

/// Notes a value as bound, and says whether it was not before.
fn changes<T: Copy + PartialEq>(bound: &mut T, wanted: T) -> bool {
    std::mem::replace(bound, wanted) != wanted
}
