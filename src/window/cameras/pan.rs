//! A camera for 2D.

use std::ops::RangeInclusive;

use super::rig::Rig;
use crate::{Frame, Input, NodeId, Result, Root, TargetId};

/// Pans and zooms a [`pixels`](crate::Camera::pixels) or [`orthographic`](crate::Camera::orthographic) camera.
///
/// Drag to pan; the wheel or a pinch zooms. What is under the cursor or the fingers stays there.
#[derive(Clone, Debug, PartialEq)]
pub struct PanCamera {
    /// The camera's node.
    pub camera: NodeId,
    /// The magnifications that the user can reach: from 1/64 to 64 by default.
    pub zooms: RangeInclusive<f32>,
}

impl PanCamera {
    /// Starts from wherever the camera is.
    pub fn new(camera: NodeId) -> Self {
        Self { camera, zooms: 1.0 / 64.0..=64.0 }
    }

    /// Follows the input of the first window.
    pub fn update(&mut self, frame: &mut Frame) -> Result<()> {
        self.update_in(frame.root, frame.target, frame.input)
    }

    /// Follows the input in the first viewport of `target` that has the camera, if there is one.
    pub fn update_in(&mut self, root: &mut Root, target: TargetId, input: &Input) -> Result<()> {
        let rig = Rig::find(root, target, self.camera, input)?;
        let Some(mut rig) = rig.filter(|rig| !rig.gesture.is_still()) else { return Ok(()) };
        if rig.is_perspective() {
            return Err(crate::EngineError::WrongContent("camera without perspective").into());
        }
        let position = rig.position();
        let Some(origin) = rig.view.to_screen(position) else { return Ok(()) };
        let factor = rig.magnify(rig.gesture.zoom, &self.zooms);
        let (now, before) = (rig.gesture.focus, rig.gesture.focus - rig.gesture.drag - rig.gesture.slide);
        rig.translate(rig.across((before - origin) - (now - origin) / factor, position));
        Ok(())
    }
}
