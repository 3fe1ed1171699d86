//! One primitive's indices and vertices.

use std::ops::Range;

use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use tercet_core::glam::{Affine2, Vec2, Vec3};
use tercet_core::{Color, MeshData};

use super::accessor::Accessor;
use super::document::{Document, valid};
use crate::Result;
use crate::error::{Locate, ensure};
use crate::read::model::Topology;

/// Which texture coordinates a material reads, and their transform.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

/// The vertices that a primitive's indices span. Many primitives may each use a part of one long accessor.
pub struct Vertices<'a> {
    pub document: &'a Document<'a>,
    pub primitive: &'a Primitive,
    pub used: Range<usize>,
    pub topology: Topology,
}

impl<'a> Vertices<'a> {
    /// Reads a primitive in its rest pose. One with no positions is skipped, as the specification advises.
    pub fn read(
        document: &'a Document,
        primitive: &'a Primitive,
        mapping: Option<Mapping>,
    ) -> Result<Option<(Self, MeshData)>> {
        let mode = valid(&primitive.mode, "mode")?;
        let topology = match mode {
            Mode::Points => Topology::Points,
            Mode::Lines | Mode::LineLoop | Mode::LineStrip => Topology::Lines,
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Topology::Triangles,
        };
        let mut vertices = Self { document, primitive, used: 0..0, topology };
        let Some(positions) = vertices.attribute(Semantic::Positions, &[Type::Vec3])? else {
            return Ok(None);
        };
        let mut indices = vertices.indices(mode, positions.count)?;
        let (Some(&first), Some(&last)) = (indices.iter().min(), indices.iter().max()) else {
            return Ok(None);
        };
        ensure!((last as usize) < positions.count, "index {last} is past the {} vertices", positions.count);
        indices.iter_mut().for_each(|index| *index -= first);
        vertices.used = first as usize..last as usize + 1;

        let normals = vertices.attribute(Semantic::Normals, &[Type::Vec3])?;
        // Flat shading gives every corner a vertex of its own, as do points and lines.
        let is_shared = normals.is_some() && topology == Topology::Triangles;
        document.limits.vertices.spend(vertices.used.len().max(if is_shared { 0 } else { indices.len() }))?;
        let mut mesh = MeshData { indices, ..MeshData::default() };
        mesh.positions = vertices.vectors(&positions).collect();
        mesh.normals = normals.iter().flat_map(|normals| vertices.vectors(normals)).collect();
        if let Some(Mapping { set, transform }) = mapping
            && let Some(uvs) = vertices.attribute(Semantic::TexCoords(set), &[Type::Vec2])?
        {
            let uvs = vertices.used.clone().map(|index| Vec2::from(uvs.floats(index, [0.0; 2])));
            mesh.uvs = uvs.map(|uv| transform.transform_point2(uv)).collect();
        }
        if let Some(colors) = vertices.attribute(Semantic::Colors(0), &[Type::Vec3, Type::Vec4])? {
            let colors = vertices.used.clone().map(|index| colors.floats(index, [1.0; 4]));
            mesh.colors = colors.map(|linear| Color::from_linear(linear).into()).collect();
        }
        Ok(Some((vertices, mesh)))
    }

    pub fn index_of(&self, semantic: Semantic) -> Option<Index<json::Accessor>> {
        self.primitive.attributes.get(&Checked::Valid(semantic)).copied()
    }

    pub fn attribute(&self, semantic: Semantic, types: &[Type]) -> Result<Option<Accessor<'a>>> {
        let name = semantic.to_string();
        let read = |index| self.covered_by(Accessor::new(self.document, index, types)?);
        self.index_of(semantic).map(read).transpose().at(name)
    }

    /// Passes on an accessor that has an element for each vertex.
    pub fn covered_by(&self, accessor: Accessor<'a>) -> Result<Accessor<'a>> {
        let needed = self.used.end;
        ensure!(accessor.count >= needed, "it has {} elements for {needed} vertices", accessor.count);
        Ok(accessor)
    }

    pub fn vectors(&self, accessor: &Accessor) -> impl Iterator<Item = Vec3> {
        self.used.clone().map(|index| accessor.floats(index, [0.0; 3]).into())
    }

    /// The indices, as a list of points, lines or triangles.
    fn indices(&self, mode: Mode, vertex_count: usize) -> Result<Vec<u32>> {
        let indices =
            self.primitive.indices.map(|index| Accessor::of_integers(self.document, index, Type::Scalar));
        let indices = indices.transpose().at("indices")?;
        let count = indices.as_ref().map_or(vertex_count, |indices| indices.count);
        let (shapes, size, corners): (_, _, fn(usize) -> [usize; 3]) = match mode {
            Mode::Points => (count, 1, |n| [n; 3]),
            Mode::Lines => {
                ensure!(count.is_multiple_of(2), "a list of lines cannot have {count} ends");
                (count / 2, 2, |n| [2 * n, 2 * n + 1, 0])
            }
            Mode::LineStrip => (count.saturating_sub(1), 2, |n| [n, n + 1, 0]),
            Mode::LineLoop => (count, 2, |n| [n, n + 1, 0]),
            Mode::Triangles => {
                ensure!(count.is_multiple_of(3), "a list of triangles cannot have {count} corners");
                (count / 3, 3, |n| [3 * n, 3 * n + 1, 3 * n + 2])
            }
            Mode::TriangleStrip => (count.saturating_sub(2), 3, |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
            Mode::TriangleFan => (count.saturating_sub(2), 3, |n| [n + 1, n + 2, 0]),
        };
        self.document.limits.triangles.spend(shapes)?;
        let corners = (0..shapes).flat_map(|shape| corners(shape).into_iter().take(size));
        // A loop ends where it began.
        let corners = corners.map(|corner| if corner == count { 0 } else { corner });
        Ok(match indices {
            Some(indices) => corners.flat_map(|corner| indices.integers(corner)).collect(),
            None => corners.map(|corner| corner as u32).collect(),
        })
    }
}
