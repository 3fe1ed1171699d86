//! Indexed triangle meshes.

use glam::{Vec2, Vec3, Vec4};

use super::Shared;
use crate::{Aabb, Error, Result};

/// The vertices and triangles of a mesh. An attribute is either empty or has a value for each position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Without them, every triangle is shaded flat.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with (0, 0) at the image's top left.
    pub uvs: Vec<Vec2>,
    /// sRGB colours with straight alpha, which multiply the material's.
    pub colors: Vec<Vec4>,
    /// Three to a triangle, counter-clockwise seen from the front.
    pub indices: Vec<u32>,
}

/// A shared, immutable mesh. Nodes that share a mesh and have equal materials are drawn together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mesh(pub(crate) Shared<(MeshData, Aabb)>);

impl Mesh {
    /// Checks the data, and fills in missing normals and texture coordinates.
    pub fn new(mut data: MeshData) -> Result<Self> {
        data.check()?;
        if data.normals.is_empty() {
            data = data.with_flat_normals();
        }
        data.uvs.resize(data.positions.len(), Vec2::ZERO);
        let bounds = Aabb::around(data.positions.iter().copied());
        Ok(Self(Shared::new((data, bounds.unwrap_or(Aabb { min: Vec3::ZERO, max: Vec3::ZERO })))))
    }

    /// The vertices and triangles.
    pub fn data(&self) -> &MeshData {
        &self.0.0
    }

    /// The box around the vertices.
    pub fn bounds(&self) -> Aabb {
        self.0.1
    }

    /// The number of triangles.
    pub fn triangles(&self) -> usize {
        self.data().indices.len() / 3
    }
}

impl MeshData {
    fn check(&self) -> Result<()> {
        let positions = self.positions.len();
        let counts =
            [("normals", self.normals.len()), ("uvs", self.uvs.len()), ("colors", self.colors.len())];
        if let Some(&(attribute, found)) = counts.iter().find(|&&(_, n)| n != 0 && n != positions) {
            return Err(Error::AttributeCount { attribute, positions, found });
        }
        check_indices(&self.indices, positions)?;
        match self.positions.iter().position(|position| !position.is_finite()) {
            Some(vertex) => Err(Error::PositionNotFinite(vertex)),
            None => Ok(()),
        }
    }

    /// Gives each triangle vertices of its own, since a shared vertex can hold only one normal.
    fn with_flat_normals(&self) -> Self {
        fn unshare<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
            indices.iter().filter_map(|&index| values.get(index as usize).copied()).collect()
        }
        let positions = unshare(&self.positions, &self.indices);
        let triangles = positions.as_chunks().0.iter();
        Self {
            normals: triangles
                .flat_map(|&[a, b, c]| [(b - a).cross(c - a).normalize_or(Vec3::Z); 3])
                .collect(),
            uvs: unshare(&self.uvs, &self.indices),
            colors: unshare(&self.colors, &self.indices),
            indices: (0..self.indices.len() as u32).collect(),
            positions,
        }
    }
}

pub(crate) fn check_indices(indices: &[u32], vertices: usize) -> Result<()> {
    if !indices.len().is_multiple_of(3) {
        return Err(Error::IndexCount(indices.len()));
    }
    match indices.iter().find(|&&index| index as usize >= vertices) {
        Some(&index) => Err(Error::IndexRange { index, vertices }),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangle() -> MeshData {
        MeshData {
            positions: vec![Vec3::ZERO, Vec3::Y, Vec3::Z],
            indices: vec![0, 1, 2],
            ..Default::default()
        }
    }

    #[test]
    fn missing_normals_are_flat() {
        assert_eq!(Mesh::new(triangle()).unwrap().data().normals, [Vec3::X; 3]);
    }

    #[test]
    fn contradictory_data_is_refused() {
        let refused = |data| Mesh::new(data).unwrap_err().to_string();
        assert!(refused(MeshData { indices: vec![0, 1, 3], ..triangle() }).contains("index 3"));
        assert!(refused(MeshData { indices: vec![0, 1], ..triangle() }).contains("multiple of three"));
        assert!(refused(MeshData { uvs: vec![Vec2::ZERO], ..triangle() }).contains("1 uvs"));
        assert!(refused(MeshData { positions: vec![Vec3::NAN; 3], ..triangle() }).contains("vertex 0"));
    }
}
