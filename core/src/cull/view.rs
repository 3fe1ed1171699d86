//! A camera in a viewport, for one frame.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

use super::frustum::Frustum;
use crate::shader::layout::ViewBlock;
use crate::{Camera, Content, Error, NodeId, Rect, Result, Scene};

pub(crate) struct View {
    pub block: ViewBlock,
    pub frustum: Frustum,
    pub mask: u32,
    /// Whether the camera's transform mirrors, which reverses every triangle's winding.
    pub mirrored: bool,
}

impl View {
    /// The view through a camera node, or the 2D one. `None` if the camera is hidden.
    pub fn new(scene: &Scene, camera: Option<NodeId>, area: Rect, culling: bool) -> Result<Option<Self>> {
        let (camera, world) = match camera.map(|id| scene.node(id)).transpose()? {
            None => (Camera::pixels(), Affine3A::IDENTITY),
            Some(node) => match node.content() {
                Content::Camera(_) if !node.is_shown() => return Ok(None),
                Content::Camera(camera) => (camera, node.world_transform()),
                _ => return Err(Error::WrongContent("camera")),
            },
        };
        camera.check()?;
        let to_camera = Mat4::from(world.inverse());
        if !to_camera.is_finite() {
            return Err(Error::Projection("its transform has a zero scale or is not finite"));
        }

        let size = Vec2::new(area.width as f32, area.height as f32);
        let to_pixels = camera.to_pixels(size) * to_camera;
        let pixel = Vec2::new(2.0, -2.0) / size;
        let to_clip = Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.0)) * Mat4::from_scale(pixel.extend(1.0));
        let to_clip = to_clip * camera.to_pixels(size) * to_camera;
        let eye = match camera.is_perspective() {
            true => world.translation.extend(1.0),
            false => to_camera.row(2).truncate().normalize().extend(0.0),
        };
        Ok(Some(Self {
            block: ViewBlock {
                world_to_clip: to_clip.to_cols_array(),
                world_to_pixels: to_pixels.to_cols_array(),
                eye: eye.into(),
                viewport: [area.x as f32, area.y as f32, size.x, size.y],
                pixels_to_clip: pixel.into(),
                time: scene.time,
                padding: 0.0,
            },
            frustum: if culling { frustum(&camera, &to_camera, &to_clip) } else { Frustum::everything() },
            mask: camera.mask,
            mirrored: world.matrix3.determinant() < 0.0,
        }))
    }

    /// Grows with the distance from a perspective camera, or with the depth before an orthographic one.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        let eye = Vec4::from(self.block.eye);
        if eye.w == 0.0 { -eye.truncate().dot(point) } else { eye.truncate().distance_squared(point) }
    }
}

fn frustum(camera: &Camera, to_camera: &Mat4, to_clip: &Mat4) -> Frustum {
    let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row));
    // The device clips by a rounded depth, which under perspective is coarsest at the far end.
    let Camera { near, far, .. } = *camera;
    let (near_slack, far_slack) = match camera.is_perspective() {
        true => (near * 1e-3, far * 1e-6 * (far / near)),
        false => ((far - near) * 1e-6, (far - near) * 1e-6),
    };
    let depth = -to_camera.row(2);
    let ends = [depth - Vec4::W * (near - near_slack), Vec4::W * (far + far_slack) - depth];
    Frustum::new([w + x, w - x, w + y, w - y], ends)
}
