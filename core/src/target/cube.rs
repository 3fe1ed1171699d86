//! Cube maps, as the six faces side by side in one texture. Shaders read them through `cube_map`.

use glam::{Affine3A, Mat3, Vec3};

use super::{RenderTarget, Viewport};
use crate::{Camera, Image, NodeId, Projection, Result};

/// A face's column is its axis, and its row is 1 for the negative end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Face {
    column: usize,
    row: usize,
}

impl RenderTarget {
    /// A cube map of all that surrounds a camera, with faces of `side` pixels; at least 4.
    ///
    /// The camera gives its position, mask and clipping distances. [`Pass::reflective`](crate::Pass::reflective)
    /// shows the result. Its six viewports are the faces, and leave out overlays.
    pub fn cube(side: u32, camera: NodeId) -> Result<Self> {
        Image::check_size(side, side, Image::MAX_SIZE / 3)?;
        let face = |index: usize| {
            let face = Face { column: index % 3, row: index / 3 };
            let viewport =
                Viewport::new().rect(face.column as f32 / 3.0, face.row as f32 / 2.0, 1.0 / 3.0, 0.5);
            Viewport { face: Some(face), overlays: false, ..viewport.camera(camera) }
        };
        Ok(Self { viewports: (0..6).map(face).collect(), ..Self::new(3 * side.max(4), 2 * side.max(4))? })
    }
}

impl Face {
    /// The camera that draws this face. It sees a little over 90°, which gives the face a border of one texel.
    pub(crate) fn camera(self, camera: Camera, world: &Affine3A, side: u32) -> (Camera, Affine3A) {
        let end = if self.row == 0 { 1.0 } else { -1.0 };
        let forward = Vec3::AXES[self.column] * end;
        let up = if self.column == 1 { Vec3::Z * end } else { Vec3::Y };
        let fov = 2.0 * libm::atanf(side as f32 / (side as f32 - 2.0).max(1.0));
        let axes = Mat3::from_cols(forward.cross(up), up, -forward);
        (
            Camera { projection: Projection::Perspective { fov }, ..camera },
            Affine3A::from_mat3_translation(axes, world.translation.into()),
        )
    }
}
