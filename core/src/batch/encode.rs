//! Turns batches into a backend's draws: pipelines, uniform blocks and texture bindings.

use std::ops::Range;

use super::{Batch, Batcher};
use crate::cull::{Lights, View};
use crate::render_system::*;
use crate::resident::{Form, Pipeline, PipelineKey, Resident};
use crate::scene::{DrawState, Geometry};
use crate::shader::Variant;
use crate::shader::layout::{LIGHTS_BLOCK, PASS_BLOCK, USER_BLOCK, VIEW_BLOCK};
use crate::{Blend, Cull, Depth, Pass, Result, Sampler, Scene, Texture, Wrap};

/// A binding of a render target's texture.
pub(crate) struct TargetRead {
    /// Its index in [`Encoder::textures`].
    pub binding: usize,
    pub source: Texture,
}

/// The draws of a frame, as they are gathered view by view.
#[derive(Default)]
pub(crate) struct Encoder {
    pub draws: Vec<Draw>,
    pub textures: Vec<TextureBinding>,
    pub uniforms: Vec<u8>,
    pub target_reads: Vec<TargetRead>,
    pub triangles: u64,
    lights: Lights,
    /// For each draw state, what it came to in the view that last used it.
    encoded: Vec<Encoded>,
    /// Numbers the view, across frames.
    view: u64,
}

#[derive(Clone, Copy, Default)]
struct Encoded {
    view: u64,
    uniforms: [u32; UNIFORM_SLOTS],
    /// The plain pipeline, then the one for mirrored meshes or for sprites of several textures.
    pipelines: [Option<Pipeline>; 2],
}

/// What [`Encoder::encode`] added.
pub(crate) struct ViewDraws {
    pub draws: Range<u32>,
    pub uses_depth: bool,
}

impl Encoder {
    pub fn clear(&mut self) {
        self.draws.clear();
        self.textures.clear();
        self.uniforms.clear();
        self.target_reads.clear();
        self.triangles = 0;
    }

    pub fn encode(
        &mut self,
        scene: &Scene,
        view: &View,
        batcher: &Batcher,
        resident: &mut Resident,
    ) -> Result<ViewDraws> {
        self.view += 1;
        self.encoded.resize(self.encoded.len().max(scene.drawables.states.id_limit()), Encoded::default());
        let state_of = |batch: &Batch| scene.drawables.states.get(batch.state).0;

        let mut shared = [0; UNIFORM_SLOTS];
        shared[VIEW_BLOCK] = push_block(&mut self.uniforms, bytemuck::bytes_of(&view.block));
        if batcher.batches.iter().any(|batch| state_of(batch).pass.shading.is_lit()) {
            self.lights.gather(scene, view)?;
            shared[LIGHTS_BLOCK] = push_block(&mut self.uniforms, bytemuck::bytes_of(self.lights.block()));
        }

        let first = self.draws.len() as u32;
        for batch in &batcher.batches {
            let state = state_of(batch);
            let (uniforms, pipeline) = self.prepare(batch, state, shared, view, resident)?;
            let images = batcher.images[batch.images.clone()].iter();
            let images = images.map(|&drawable| &scene.drawables.sprite(drawable).frame.texture);
            let textures = self.bind_textures(state, images, &pipeline, resident)?;
            let (shape, triangles) = match &state.geometry {
                Geometry::Sprites { .. } => (Shape::Sprites, 2),
                Geometry::Mesh(mesh) => (Shape::Mesh(resident.geometry(mesh)?), mesh.triangles()),
            };
            self.triangles += triangles as u64 * batch.instances.len() as u64;
            self.draws.push(Draw {
                pipeline: pipeline.id,
                shape,
                instances: batch.instances.clone(),
                uniforms,
                textures,
            });
        }
        let uses_depth = batcher.batches.iter().any(|batch| state_of(batch).depth != Depth::Off);
        Ok(ViewDraws { draws: first..self.draws.len() as u32, uses_depth })
    }

    /// The uniform blocks and the pipeline of a batch, worked out once for each state in a view.
    fn prepare(
        &mut self,
        batch: &Batch,
        state: &DrawState,
        mut uniforms: [u32; UNIFORM_SLOTS],
        view: &View,
        resident: &mut Resident,
    ) -> Result<([u32; UNIFORM_SLOTS], Pipeline)> {
        let encoded = &mut self.encoded[batch.state as usize];
        if encoded.view != self.view {
            uniforms[PASS_BLOCK] = push_block(&mut self.uniforms, bytemuck::bytes_of(&state.pass.block));
            if !state.pass.uniforms.is_empty() {
                uniforms[USER_BLOCK] =
                    push_block(&mut self.uniforms, bytemuck::cast_slice(&state.pass.uniforms));
            }
            *encoded = Encoded { view: self.view, uniforms, pipelines: [None; 2] };
        }
        let pipeline = match &mut encoded.pipelines[usize::from(batch.mirrored || batch.images.len() > 1)] {
            Some(pipeline) => *pipeline,
            empty => {
                let key = pipeline_key(batch, state, view, self.lights.has_local());
                *empty.insert(resident.pipeline(&state.pass.shading, key)?)
            }
        };
        Ok((encoded.uniforms, pipeline))
    }

    fn bind_textures<'a>(
        &mut self,
        state: &'a DrawState,
        mut images: impl Iterator<Item = &'a Texture>,
        pipeline: &Pipeline,
        resident: &mut Resident,
    ) -> Result<Range<u32>> {
        let first = self.textures.len();
        let premultiplied = is_premultiplied(state);
        let borrow =
            |map: &'a Option<(Texture, Sampler)>| map.as_ref().map(|(texture, sampler)| (texture, *sampler));
        let mut maps = state.pass.maps.iter().map(borrow);
        let slots = pipeline.images + maps.len();
        for slot in 0..slots {
            let source = match state.geometry {
                _ if slot >= pipeline.images => maps.next().flatten(),
                Geometry::Sprites { mipmaps } => {
                    let sampler = if mipmaps { Sampler::TRILINEAR } else { Sampler::LINEAR };
                    images.next().map(|texture| (texture, sampler.wrapping(Wrap::Clamp)))
                }
                Geometry::Mesh(_) => borrow(&state.pass.texture),
            };
            let sampler = match usize::from(pipeline.sampler_of[slot]) {
                owner if owner < slot => self.textures[first + owner].sampler,
                _ => source.map_or(Sampler::default(), |(_, sampler)| sampler),
            };
            let texture = match source {
                None => resident.white()?,
                Some((texture, _)) => {
                    if texture.image().is_none() {
                        self.target_reads
                            .push(TargetRead { binding: self.textures.len(), source: texture.clone() });
                    }
                    let premultiplied = premultiplied && slot < pipeline.images;
                    resident.texture(
                        texture,
                        Form::Sampled { premultiplied, mipmaps: sampler.mipmaps.is_some() },
                    )?
                }
            };
            self.textures.push(TextureBinding { texture, sampler });
        }
        Ok(first as u32..self.textures.len() as u32)
    }
}

fn push_block(uniforms: &mut Vec<u8>, block: &[u8]) -> u32 {
    let offset = uniforms.len().next_multiple_of(UNIFORM_ALIGNMENT);
    uniforms.resize(offset, 0);
    uniforms.extend_from_slice(block);
    offset as u32
}

fn is_premultiplied(state: &DrawState) -> bool {
    state.blend != Blend::Opaque || matches!(state.geometry, Geometry::Sprites { .. })
}

fn pipeline_key(batch: &Batch, state: &DrawState, view: &View, local_lights: bool) -> PipelineKey {
    let DrawState { geometry, pass, blend, depth } = state;
    let lit = pass.shading.is_lit();
    let variant = match geometry {
        &Geometry::Sprites { mipmaps } => Variant::SPRITES
            .with(Variant::MIPMAPS, mipmaps)
            .with(Variant::MANY_IMAGES, batch.images.len() > 1),
        Geometry::Mesh(mesh) => Variant::default()
            .with(Variant::TEXTURED, pass.texture.is_some())
            .with(Variant::VERTEX_COLORS, !mesh.data().colors.is_empty())
            .with(Variant::BACK_FACES, pass.cull != Cull::Back),
    };
    let variant = variant
        .with(Variant::DISPLACED, pass.shading.displaces())
        .with(Variant::PREMULTIPLIED, is_premultiplied(state))
        .with(Variant::OPAQUE, *blend == Blend::Opaque)
        .with(Variant::ALPHA_TEST, pass.block.alpha_cutoff > 0.0)
        .with(Variant::HIGHLIGHT, lit && pass.block.highlight != [0.0; 3])
        .with(Variant::LOCAL_LIGHTS, lit && local_lights);
    let front = if batch.mirrored == view.mirrored { Winding::CounterClockwise } else { Winding::Clockwise };
    PipelineKey {
        variant,
        state: RasterState { blend: *blend, depth: *depth, cull: pass.cull, front },
        stock_sprites: *geometry == Geometry::Sprites { mipmaps: false }
            && *pass == Pass::unlit().cull(Cull::None),
    }
}
