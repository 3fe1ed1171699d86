//! A camera that flies.

use std::f32::consts::FRAC_PI_2;

use super::gesture::is_shifted;
use super::rig::{Rig, limited};
use crate::glam::{Vec2, Vec3};
use crate::{Frame, Input, KeyCode, NodeId, Result, Root, TargetId};

/// How many times faster it flies with Shift.
const BOOST: f32 = 4.0;

/// Flies where it looks, with +y up.
///
/// Drag to look around. W, A, S and D move it, E and Q go up and down, Shift is faster, and the wheel sets the speed.
#[derive(Clone, Debug, PartialEq)]
pub struct FlyCamera {
    /// The camera's node.
    pub camera: NodeId,
    /// In units of the world a second: 5 by default.
    pub speed: f32,
    /// The radians that a drag as long as the viewport is high turns it: π/2 by default.
    pub sensitivity: f32,
}

impl FlyCamera {
    /// Starts from wherever the camera is and looks.
    pub fn new(camera: NodeId) -> Self {
        Self { camera, speed: 5.0, sensitivity: FRAC_PI_2 }
    }

    /// Follows the input of the first window.
    pub fn update(&mut self, frame: &mut Frame) -> Result<()> {
        self.update_in(frame.root, frame.target, frame.input, frame.dt)
    }

    /// Follows `dt` seconds of input in the first viewport of `target` that has the camera, if there is one.
    pub fn update_in(&mut self, root: &mut Root, target: TargetId, input: &Input, dt: f32) -> Result<()> {
        let Some(mut rig) = Rig::find(root, target, self.camera, input)? else { return Ok(()) };
        self.speed *= limited(rig.gesture.zoom, self.speed, &(1e-3..=1e6));

        let drag = rig.gesture.drag + rig.gesture.slide;
        if drag != Vec2::ZERO {
            rig.turn(drag * self.sensitivity / rig.view.area.height as f32, rig.position());
        }

        let push = |more, less| f32::from(input.key_held(more)) - f32::from(input.key_held(less));
        let direction = rig.axis(Vec3::NEG_Z) * push(KeyCode::KeyW, KeyCode::KeyS)
            + rig.axis(Vec3::X) * push(KeyCode::KeyD, KeyCode::KeyA)
            + Vec3::Y * push(KeyCode::KeyE, KeyCode::KeyQ);
        if let Some(direction) = direction.try_normalize() {
            rig.translate(direction * self.speed * dt * if is_shifted(input) { BOOST } else { 1.0 });
        }
        Ok(())
    }
}
