//! A mesh in a scene.

use crate::{Material, Mesh};

/// A mesh and the material to draw it with: what Ogre calls an entity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Model {
    /// The triangles.
    pub mesh: Mesh,
    /// How they are drawn.
    pub material: Material,
}

impl Model {
    /// Pairs a mesh with a [`Material`], or with a single [`Pass`](crate::Pass).
    pub fn new(mesh: &Mesh, material: impl Into<Material>) -> Self {
        Self { mesh: mesh.clone(), material: material.into() }
    }
}
