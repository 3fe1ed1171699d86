//! What mouse and fingers did in one viewport, in the terms that they share.

use crate::glam::Vec2;
use crate::{Input, KeyCode, MouseButton, Rect};

/// The magnification of one notch of the wheel.
const ZOOM_PER_NOTCH: f32 = 1.15;

/// In pixels. A drag belongs to the viewport where it started, wherever it goes.
pub(super) struct Gesture {
    /// A drag with the left button or one finger.
    pub drag: Vec2,
    /// A drag with another button, with Shift, or with two fingers.
    pub slide: Vec2,
    /// The magnification asked for.
    pub zoom: f32,
    /// Where the cursor or the middle of the fingers now is.
    pub focus: Vec2,
}

impl Gesture {
    pub fn read(input: &Input, area: Rect) -> Self {
        let corner = Vec2::new(area.x as f32, area.y as f32);
        let end = corner + Vec2::new(area.width as f32, area.height as f32);
        let is_inside = |point: Vec2| point.cmpge(corner).all() && point.cmplt(end).all();
        let still = Self { drag: Vec2::ZERO, slide: Vec2::ZERO, zoom: 1.0, focus: corner.midpoint(end) };

        let mut touches = input.touches().iter().filter(|touch| is_inside(touch.start));
        match (touches.next(), touches.next(), input.cursor()) {
            (Some(a), Some(b), _) => {
                let (apart, parted) = (a.position - b.position, a.motion - b.motion);
                Self {
                    slide: a.motion.midpoint(b.motion),
                    zoom: apart.length().max(1.0) / (apart - parted).length().max(1.0),
                    focus: a.position.midpoint(b.position),
                    ..still
                }
            }
            (Some(touch), None, _) => Self { drag: touch.motion, focus: touch.position, ..still },
            (_, _, Some(focus)) if is_inside(input.drag_start().unwrap_or(focus)) => {
                let motion = input.drag_start().map_or(Vec2::ZERO, |_| input.motion());
                let is_left =
                    input.button_held(MouseButton::Left) || input.button_released(MouseButton::Left);
                let (drag, slide) =
                    if is_left && !is_shifted(input) { (motion, Vec2::ZERO) } else { (Vec2::ZERO, motion) };
                Self { drag, slide, zoom: ZOOM_PER_NOTCH.powf(input.wheel().y) * input.pinch(), focus }
            }
            _ => still,
        }
    }

    pub fn is_still(&self) -> bool {
        self.drag == Vec2::ZERO && self.slide == Vec2::ZERO && self.zoom == 1.0
    }
}

pub(super) fn is_shifted(input: &Input) -> bool {
    input.key_held(KeyCode::ShiftLeft) || input.key_held(KeyCode::ShiftRight)
}
