//! Cuts a triangle down to the part between the near and far planes and inside the guard band.

use tercet_core::glam::{Vec3, Vec4};

use super::vertices::Projector;

/// Six planes add at most a corner each, and rounding may add more. It is also one vector of lanes.
pub(super) const MAX_CORNERS: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub clip: Vec4,
    /// How much of each of the triangle's own corners it is.
    pub weights: Vec3,
}

/// A convex polygon.
#[derive(Default)]
pub(super) struct Polygon {
    pub corners: [Corner; MAX_CORNERS],
    pub len: usize,
}

impl Polygon {
    /// `planes` has a bit for each plane that some corner lies outside.
    pub fn clipped(triangle: [Vec4; 3], planes: u32, projector: &Projector) -> Self {
        let mut polygon = Self::default();
        for (clip, weights) in triangle.into_iter().zip(Vec3::AXES) {
            polygon.push(Corner { clip, weights });
        }
        // A corner made by one plane can lie outside a later one that the triangle's own corners respect.
        for plane in planes.trailing_zeros() as usize..6 {
            polygon = polygon.cut(|corner| projector.distances(corner.clip.to_array())[plane]);
        }
        polygon
    }

    fn cut(&self, distance: impl Fn(&Corner) -> f32) -> Self {
        let mut kept = Self::default();
        let corners = &self.corners[..self.len];
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let is_inside = distance(from) >= 0.0;
            if is_inside {
                kept.push(*from);
            }
            if is_inside != (distance(to) >= 0.0) {
                // Always from the inside, so that the triangle across this edge finds the very same point.
                let (inner, outer) = if is_inside { (from, to) } else { (to, from) };
                let t = distance(inner) / (distance(inner) - distance(outer));
                kept.push(Corner {
                    clip: inner.clip + (outer.clip - inner.clip) * t,
                    weights: inner.weights + (outer.weights - inner.weights) * t,
                });
            }
        }
        kept
    }

    fn push(&mut self, corner: Corner) {
        if let Some(slot) = self.corners.get_mut(self.len) {
            *slot = corner;
            self.len += 1;
        }
    }
}
