//! What a root keeps on its device: created on first use, destroyed after the last handle is dropped.

mod cache;
mod tables;
mod textures;

pub(crate) use tables::{ListMirror, SceneMirror};
pub(crate) use textures::Form;

use crate::render_system::*;
use crate::shader::layout::MESH_LOCATIONS;
use crate::shader::{Program, Shading, Variant};
use crate::{Alpha, Image, Mesh, Result, Texture};
use cache::{Cache, Ids};

pub(crate) struct Resident {
    pub system: Box<dyn RenderSystem>,
    /// The bytes of textures, meshes and tables sent to the device, until someone takes the count.
    pub uploaded: u64,
    textures: Cache<(usize, Form), TextureId, ()>,
    geometries: Cache<usize, GeometryId, ()>,
    pipelines: Cache<(Source, PipelineKey), PipelineId, [u8; TEXTURE_SLOTS]>,
    tables: Ids,
    /// Stands in for a texture that a material leaves unset.
    white: Texture,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub variant: Variant,
    pub state: RasterState,
    pub stock_sprites: bool,
}

/// A [`Shading`] that does not keep its shader alive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Unlit,
    Phong,
    Custom(usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Pipeline {
    pub id: PipelineId,
    /// The texture slots that come before the shader's own.
    pub images: usize,
    /// For each texture slot, the one whose sampler it shares.
    pub sampler_of: [u8; TEXTURE_SLOTS],
}

impl Resident {
    pub fn new(system: Box<dyn RenderSystem>) -> Result<Self> {
        Ok(Self {
            system,
            uploaded: 0,
            textures: Cache::default(),
            geometries: Cache::default(),
            pipelines: Cache::default(),
            tables: Ids::default(),
            white: Image::new(1, 1, Alpha::Straight, vec![u8::MAX; 4])?.into(),
        })
    }

    /// Destroys the copies of resources that no longer exist.
    pub fn sweep(&mut self) {
        self.textures.sweep(|id| self.system.destroy_texture(id));
        self.geometries.sweep(|id| self.system.destroy_geometry(id));
        self.pipelines.sweep(|id| self.system.destroy_pipeline(id));
    }

    pub fn geometry(&mut self, mesh: &Mesh) -> Result<GeometryId> {
        let (id, ()) = self.geometries.get_or_create(mesh.0.address(), |id| {
            let data = mesh.data();
            let attributes: [(u32, &[f32]); 4] = [
                (3, bytemuck::cast_slice(&data.positions)),
                (3, bytemuck::cast_slice(&data.normals)),
                (2, bytemuck::cast_slice(&data.uvs)),
                (4, bytemuck::cast_slice(&data.colors)),
            ];
            let streams: Vec<_> = std::iter::zip(MESH_LOCATIONS, attributes)
                .map(|(location, (components, values))| VertexStream { location, components, values })
                .filter(|stream| !stream.values.is_empty())
                .collect();
            let vertex_count = data.positions.len() as u32;
            self.system.create_geometry(
                id,
                &GeometryDesc { vertex_count, streams: &streams, indices: &data.indices },
            )?;
            let words = data.indices.len() + streams.iter().map(|stream| stream.values.len()).sum::<usize>();
            self.uploaded += 4 * words as u64;
            Ok(((), Some(mesh.0.watch())))
        })?;
        Ok(id)
    }

    pub fn pipeline(&mut self, shading: &Shading, key: PipelineKey) -> Result<Pipeline> {
        let (source, shader) = match shading {
            Shading::Unlit => (Source::Unlit, None),
            Shading::Phong => (Source::Phong, None),
            Shading::Custom(shader) => (Source::Custom(shader.0.address()), Some(shader)),
        };
        let (id, sampler_of) = self.pipelines.get_or_create((source, key), |id| {
            let PipelineKey { variant, state, stock_sprites } = key;
            let program = Program::new(shading.source(), variant)?;
            self.system.create_pipeline(id, &PipelineDesc { program: &program, state, stock_sprites })?;
            let sampler_of = std::array::from_fn(|slot| program.sampler_of(slot as u32) as u8);
            Ok((sampler_of, shader.map(|shader| shader.0.watch())))
        })?;
        Ok(Pipeline { id, images: key.variant.images() as usize, sampler_of })
    }
}
