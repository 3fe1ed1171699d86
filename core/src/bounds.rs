//! Axis-aligned bounding boxes.

use glam::{Affine3A, Vec3, Vec3A};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The smallest box around some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The smallest box around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle.
    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The length along each axis.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The smallest box around this one after a transform.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        let center = transform.transform_point3a(self.center().into());
        let reach = transform.matrix3.abs() * Vec3A::from(self.size() / 2.0);
        Self { min: (center - reach).into(), max: (center + reach).into() }
    }
}
