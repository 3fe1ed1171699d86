//! Design resolutions: a 2D view of a fixed size, whatever the size of the viewport.

use glam::Vec2;

use crate::content::Lens;
use crate::{Error, Rect, Result};

/// How a design resolution meets a viewport of another shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scaling {
    /// All of the design shows, as large as fits, centred between bars of the target's background.
    Fit,
    /// The design covers the viewport, and what is left over is cut off equally on both sides.
    Fill,
    /// The design covers the viewport, distorted.
    Stretch,
    /// As `Fit`, but by a whole factor, for pixel art. In a viewport smaller than the design it is `Fit`.
    Integer,
}

/// The size of the 2D view in its own units, and how that is scaled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    /// The width and height.
    pub size: Vec2,
    /// The policy.
    pub scaling: Scaling,
}

impl Design {
    /// The part of a viewport's area that is drawn, and how the design lies in it.
    pub(super) fn frame(self, area: Rect) -> Result<(Rect, Lens)> {
        if !(self.size.is_finite() && self.size.min_element() > 0.0) {
            return Err(Error::Projection("the design resolution must be above 0"));
        }
        let available = Vec2::new(area.width as f32, area.height as f32);
        let ratio = available / self.size;
        let scale = match self.scaling {
            Scaling::Stretch => ratio,
            Scaling::Fill => Vec2::splat(ratio.max_element()),
            Scaling::Integer if ratio.min_element() >= 1.0 => Vec2::splat(ratio.min_element().floor()),
            Scaling::Fit | Scaling::Integer => Vec2::splat(ratio.min_element()),
        };
        let size = (self.size * scale).round().min(available);
        let margin = (available - size) / 2.0;
        let drawn =
            Rect::new(area.x + margin.x as u32, area.y + margin.y as u32, size.x as u32, size.y as u32);
        // Bars are whole pixels, so the design is made to meet them exactly.
        let scale = if self.scaling == Scaling::Fill { scale } else { size / self.size };
        Ok((drawn, Lens { size, scale, origin: (size - self.size * scale) / 2.0, aspect: None }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_policy_places_the_design() {
        let frame = |scaling| {
            let (area, lens) =
                Design { size: Vec2::new(40.0, 20.0), scaling }.frame(Rect::new(10, 0, 100, 100)).unwrap();
            (area, lens.scale.to_array(), lens.origin.to_array())
        };
        assert_eq!(frame(Scaling::Fit), (Rect::new(10, 25, 100, 50), [2.5, 2.5], [0.0, 0.0]));
        assert_eq!(frame(Scaling::Fill), (Rect::new(10, 0, 100, 100), [5.0, 5.0], [-50.0, 0.0]));
        assert_eq!(frame(Scaling::Stretch), (Rect::new(10, 0, 100, 100), [2.5, 5.0], [0.0, 0.0]));
        assert_eq!(frame(Scaling::Integer), (Rect::new(20, 30, 80, 40), [2.0, 2.0], [0.0, 0.0]));
    }
}
