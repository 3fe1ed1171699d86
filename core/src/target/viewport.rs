//! Viewports: a camera's picture in an area of a target.

use crate::{Color, NodeId, Rect, SceneId};

/// An area of a target, and what is drawn there. Depth starts afresh in each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The scene; `None` for the root's main one.
    pub scene: Option<SceneId>,
    /// A camera node of that scene; `None` for the 2D view. While it is hidden, the viewport is skipped.
    pub camera: Option<NodeId>,
    /// Left, top, width and height, as fractions of the target. Edges stop at the target's.
    pub rect: [f32; 4],
    /// Viewports with a higher z are drawn later.
    pub z: i32,
    /// What fills the area first; `None` keeps what is there.
    pub background: Option<Color>,
}

impl Viewport {
    /// The main scene in the 2D view, over the whole target and its background.
    pub const fn new() -> Self {
        Self { scene: None, camera: None, rect: [0.0, 0.0, 1.0, 1.0], z: 0, background: None }
    }

    /// Shows another scene than the main one.
    pub fn scene(self, scene: SceneId) -> Self {
        Self { scene: Some(scene), ..self }
    }

    /// Looks through a camera.
    pub fn camera(self, camera: NodeId) -> Self {
        Self { camera: Some(camera), ..self }
    }

    /// Sets the area, in fractions of the target.
    pub fn rect(self, left: f32, top: f32, width: f32, height: f32) -> Self {
        Self { rect: [left, top, width, height], ..self }
    }

    /// Sets the z order.
    pub fn z(self, z: i32) -> Self {
        Self { z, ..self }
    }

    /// Fills the area with a colour first.
    pub fn background(self, color: Color) -> Self {
        Self { background: Some(color), ..self }
    }

    /// Each edge is rounded on its own, so that neighbours meet exactly.
    pub(crate) fn area(&self, target: Rect) -> Rect {
        let span = |start: f32, length: f32, size: u32| {
            // The allowance keeps a sum that falls just short of a half from rounding the other way.
            let edge = |fraction: f32| ((f64::from(fraction) * f64::from(size) + 0.502) as u32).min(size);
            (edge(start), edge(start + length).saturating_sub(edge(start)))
        };
        let [left, top, width, height] = self.rect;
        let ((x, width), (y, height)) = (span(left, width, target.width), span(top, height, target.height));
        Rect { x, y, width, height }
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_meet_exactly() {
        for (size, parts) in (1..400).flat_map(|size| (1..12).map(move |parts| (size, parts))) {
            let part = 1.0 / parts as f32;
            let columns = (0..parts).map(|i| Viewport::new().rect(i as f32 / parts as f32, 0.0, part, 1.0));
            let end = columns.map(|viewport| viewport.area(Rect::new(0, 0, size, 1))).fold(0, |end, area| {
                assert_eq!(area.x, end);
                end + area.width
            });
            assert_eq!(end, size);
        }
    }
}
