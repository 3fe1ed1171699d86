//! A camera and lights for what has none.

use tercet_core::glam::{Affine3A, Quat, Vec2, Vec3, Vec3A};
use tercet_core::{Aabb, Camera, Color, Content, IntoNode, Light, Mesh, NodeId, Scene};

use super::Stage;
use crate::Result;
use crate::error::ensure;

/// Long enough a lens not to distort.
const FIELD_OF_VIEW: f32 = 30_f32.to_radians();
/// The share of the picture's width or height that the subject takes.
const FILL: f32 = 0.9;
/// A scene with more vertices than this is framed by its meshes' boxes.
const MOST_VERTICES: usize = 1 << 24;

/// Adds a camera that looks from a yaw and a pitch in degrees, and stands as near as shows the whole scene.
pub fn add_camera(stage: &mut Stage, (yaw, pitch): (f32, f32)) -> Result<NodeId> {
    ensure!(yaw.is_finite() && pitch.is_finite(), "the view's yaw and pitch must be finite");
    let rotation = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians());
    let size = stage.size();
    let slope = Vec2::new(size.x / size.y, 1.0) * libm::tanf(FIELD_OF_VIEW / 2.0) * FILL;

    // Each side of the view is a plane of known slope, pushed in until it touches a point. `high` has the right
    // and top planes and the nearest depth, and `low` their opposites.
    let (mut high, mut low) = (Vec3A::NEG_INFINITY, Vec3A::INFINITY);
    for_each_point(&stage.scene, Affine3A::from_quat(rotation.inverse()), |point| {
        let spread = Vec3A::from(slope.extend(0.0)) * point.z;
        (high, low) = (high.max(point + spread), low.min(point - spread));
    })?;
    if !(high - low).is_finite() || high == low {
        (high, low) = (Vec3A::ONE, Vec3A::NEG_ONE);
    }
    let touching = ((high - low).truncate() / (2.0 * slope)).max_element();
    // A needle that points at the eye would otherwise reach it.
    let depth = touching.max(high.z + (high.z - low.z) * 0.05 + high.z.abs() * 1e-5 + 1e-20);
    let eye = rotation * high.midpoint(low).truncate().extend(depth);
    let camera = Camera::perspective(FIELD_OF_VIEW).clip((depth - high.z) / 2.0, (depth - low.z) * 2.0);
    Ok(stage.scene.add(camera.at_3d(eye).rotated(rotation)))
}

/// Visits points, in the space that `to_view` leads to, that all visible content lies among.
fn for_each_point(scene: &Scene, to_view: Affine3A, mut visit: impl FnMut(Vec3A)) -> Result<()> {
    let corners = |Aabb { min, max }| {
        (0..8).map(move |n| Vec3::select([n & 1 != 0, n & 2 != 0, n & 4 != 0].into(), min, max))
    };
    let mut meshes: Vec<(Mesh, Affine3A)> = Vec::new();
    let mut pending: Vec<_> = scene.roots().map(|id| (id, to_view)).collect();
    while let Some((id, above)) = pending.pop() {
        let node = scene.node(id)?;
        if !node.visible() {
            continue;
        }
        let transform = above * node.transform();
        match node.content() {
            Content::Model(model) => meshes.push((model.mesh, transform)),
            Content::Sprite(_) => {
                node.bounds()
                    .into_iter()
                    .flat_map(corners)
                    .for_each(|point| visit(to_view.transform_point3a(point.into())));
            }
            _ => {}
        }
        pending.extend(node.children().map(|child| (child, transform)));
    }
    let vertices: usize = meshes.iter().map(|(mesh, _)| mesh.data().positions.len()).sum();
    for (mesh, transform) in meshes {
        let visit = |point: Vec3| visit(transform.transform_point3a(point.into()));
        match vertices {
            ..=MOST_VERTICES => mesh.data().positions.iter().copied().for_each(visit),
            _ => corners(mesh.bounds()).for_each(visit),
        }
    }
    Ok(())
}

/// Adds a key light above and left of a camera and a fill to its right, which move with it.
///
/// They stand at right angles, so that with the ambient light they bring a white surface just short of white.
pub fn add_lights(scene: &mut Scene, camera: NodeId) -> Result<()> {
    scene.ambient = Color::gray(0.38);
    for (from, intensity) in [(Vec3::new(-0.45, 0.6, 0.66), 0.56), (Vec3::new(0.8, -0.1, 0.6), 0.24)] {
        scene.add_child(camera, Light::directional(Color::WHITE).intensity(intensity).looking_at(-from))?;
    }
    Ok(())
}
