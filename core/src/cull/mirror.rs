//! The view in a flat mirror.

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::frustum::Frustum;

/// The clip plane stands this share of the eye's distance before the mirror, so the mirror is not in its own view.
const STAND_OFF: f32 = 1e-3;

/// A node's xy plane, of unit length and facing the camera.
pub(super) fn plane(mirror: &Affine3A, camera: &Affine3A) -> Vec4 {
    let normal = mirror.x_axis.cross(mirror.y_axis).normalize_or_zero();
    let plane = normal.extend(-normal.dot(mirror.translation));
    if plane.dot(camera.translation.extend(1.0)) < 0.0 { -plane } else { plane }
}

pub(super) fn reflection(plane: Vec4) -> Affine3A {
    let normal = plane.truncate();
    let [x, y, z] = Vec3::AXES.map(|axis| axis.reflect(normal));
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), -2.0 * plane.w * normal)
}

/// Makes the mirror the projection's near plane, so that nothing behind it shows, at no cost to any shader.
/// Returns the planes to cull by at the two ends. `camera` is the reflected one.
pub(super) fn clip_at(plane: Vec4, camera: &Affine3A, size: Vec2, projection: &mut Mat4) -> [Vec4; 2] {
    let stand_off = Vec4::W * STAND_OFF * plane.dot(camera.translation.extend(1.0)).abs();
    let near = Mat4::from(*camera).transpose() * (plane - stand_off);

    // Depth is scaled so that it stays within 1 at the far corner that lies deepest beyond the plane.
    let from_pixels = projection.inverse();
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
        .map(|corner| from_pixels * (corner * size).extend(1.0).extend(1.0));
    let deepest = corners.into_iter().map(|corner| near.dot(corner)).fold(f32::MIN_POSITIVE, f32::max);
    let mut rows = projection.transpose();
    rows.z_axis = near / deepest.max(1e-12);
    *projection = rows.transpose();
    // That tilts the far plane outwards, so nothing may be culled by the old one.
    [plane - stand_off / 2.0, Frustum::BOUNDLESS]
}
