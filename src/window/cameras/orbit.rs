//! A camera that circles a point.

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use super::rig::{Rig, limited};
use crate::glam::Vec3;
use crate::{Frame, Input, NodeId, Result, Root, TargetId};

/// How far a camera without perspective is magnified.
const ZOOMS: RangeInclusive<f32> = 1e-3..=1e3;

/// Circles a pivot, with +y up.
///
/// Drag to turn. Drag with the right or middle button, with Shift or with two fingers to pan. The wheel or a pinch
/// comes closer, or magnifies if the camera has no perspective.
#[derive(Clone, Debug, PartialEq)]
pub struct OrbitCamera {
    /// The camera's node.
    pub camera: NodeId,
    /// The point of the world that it circles. Panning moves it.
    pub pivot: Vec3,
    /// The radians that a drag as long as the viewport is high turns it: π by default.
    pub sensitivity: f32,
    /// How near to the pivot and how far from it the user can go: from 0.001 to a million by default.
    pub distances: RangeInclusive<f32>,
}

impl OrbitCamera {
    /// Starts from wherever the camera is and looks.
    pub fn new(camera: NodeId, pivot: impl Into<Vec3>) -> Self {
        Self { camera, pivot: pivot.into(), sensitivity: PI, distances: 1e-3..=1e6 }
    }

    /// Follows the input of the first window.
    pub fn update(&mut self, frame: &mut Frame) -> Result<()> {
        self.update_in(frame.root, frame.target, frame.input)
    }

    /// Follows the input in the first viewport of `target` that has the camera, if there is one.
    pub fn update_in(&mut self, root: &mut Root, target: TargetId, input: &Input) -> Result<()> {
        let rig = Rig::find(root, target, self.camera, input)?;
        let Some(mut rig) = rig.filter(|rig| !rig.gesture.is_still()) else { return Ok(()) };

        let pan = rig.across(-rig.gesture.slide, self.pivot);
        self.pivot += pan;
        rig.translate(pan);

        rig.turn(rig.gesture.drag * self.sensitivity / rig.view.area.height as f32, self.pivot);

        if rig.is_perspective() {
            let offset = rig.position() - self.pivot;
            rig.translate(
                offset * (limited(rig.gesture.zoom.recip(), offset.length(), &self.distances) - 1.0),
            );
        } else {
            rig.magnify(rig.gesture.zoom, &ZOOMS);
        }
        Ok(())
    }
}
