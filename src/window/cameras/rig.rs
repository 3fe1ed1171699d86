//! A camera's node, moved in the world's terms whatever its parents are.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use super::gesture::Gesture;
use crate::glam::{Affine3A, Quat, Vec2, Vec3};
use crate::{CameraView, Input, NodeId, NodeMut, Result, Root, TargetId};

pub(super) struct Rig<'a> {
    node: NodeMut<'a>,
    to_parent: Affine3A,
    /// How the viewport showed the world before this update.
    pub view: CameraView,
    pub gesture: Gesture,
}

impl<'a> Rig<'a> {
    /// `None` if no viewport of the target shows what the camera sees.
    pub fn find(root: &'a mut Root, target: TargetId, camera: NodeId, input: &Input) -> Result<Option<Self>> {
        let viewports = &root.target(target)?.viewports;
        let Some(index) = viewports.iter().position(|viewport| viewport.camera == Some(camera)) else {
            return Ok(None);
        };
        let Some(view) = root.view(target, index)? else { return Ok(None) };
        let scene = match viewports[index].scene {
            Some(id) => root.scene_mut(id)?,
            None => &mut root.scene,
        };
        let parent = scene.node(camera)?.parent().map(|parent| scene.node(parent)).transpose()?;
        let to_parent = parent.map_or(Affine3A::IDENTITY, |parent| parent.world_transform().inverse());
        Ok(Some(Self {
            node: scene.node_mut(camera)?,
            to_parent,
            view,
            gesture: Gesture::read(input, view.area),
        }))
    }

    pub fn position(&self) -> Vec3 {
        self.node.get().world_transform().translation.into()
    }

    /// Where one of the camera's own axes points.
    pub fn axis(&self, axis: Vec3) -> Vec3 {
        self.node.get().world_transform().transform_vector3(axis).normalize_or_zero()
    }

    pub fn is_perspective(&self) -> bool {
        self.view.projection.w_axis.w == 0.0
    }

    /// The step across the view by which a point would seem to move by some pixels.
    pub fn across(&self, pixels: Vec2, point: Vec3) -> Vec3 {
        let CameraView { area, world_to_camera, projection, .. } = self.view;
        let w = (projection * world_to_camera.transform_point3(point).extend(1.0)).w.abs();
        let clip = 2.0 * w * pixels / Vec2::new(area.width as f32, -(area.height as f32));
        let step = clip / Vec2::new(projection.x_axis.x, projection.y_axis.y);
        world_to_camera.inverse().transform_vector3(step.extend(0.0))
    }

    pub fn translate(&mut self, offset: Vec3) {
        self.node.translate(self.to_parent.transform_vector3(offset));
    }

    /// Turns it about a point, to the right and downwards by angles in radians, but never past straight up or down.
    pub fn turn(&mut self, angles: Vec2, about: Vec3) {
        let (forward, up) = (self.axis(Vec3::NEG_Z), self.axis(Vec3::Y));
        // At the poles, only the camera's up says which way it faces.
        let level = (forward * up.y - up * forward.y)
            .with_y(0.0)
            .normalize_or(forward.with_y(0.0).normalize_or(Vec3::NEG_Z));
        let pitch = forward.y.atan2(forward.dot(level));
        let rise = (-angles.y).clamp((-FRAC_PI_2 - pitch).min(0.0), (FRAC_PI_2 - pitch).max(0.0));
        for (axis, angle) in [(level.cross(Vec3::Y), rise), (Vec3::Y, -angles.x)] {
            let offset = self.position() - about;
            self.translate(Quat::from_axis_angle(axis, angle) * offset - offset);
            let handedness = self.to_parent.matrix3.determinant().signum();
            let axis = self.to_parent.transform_vector3(axis).normalize_or(axis) * handedness;
            self.node
                .set_rotation((Quat::from_axis_angle(axis, angle) * self.node.get().rotation()).normalize());
        }
    }

    /// Magnifies a view without perspective, within limits, and returns the factor that they allowed.
    pub fn magnify(&mut self, factor: f32, limits: &RangeInclusive<f32>) -> f32 {
        let scale = self.node.get().scale();
        let factor = limited(factor, scale.y.abs().recip(), limits);
        self.node.set_scale(scale / Vec3::new(factor, factor, 1.0));
        factor
    }
}

/// As much of a factor as keeps a value within limits. A value that is outside them may only come closer.
pub(super) fn limited(factor: f32, value: f32, limits: &RangeInclusive<f32>) -> f32 {
    factor.max((limits.start() / value).min(1.0)).min((limits.end() / value).max(1.0))
}
