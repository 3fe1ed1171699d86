//! What the samples are made with.

pub mod paint;
pub mod palette;
pub mod scenery;
pub mod set;
pub mod shapes;

pub use std::f32::consts::{FRAC_PI_2, PI, TAU};

pub use paint::{paint, rounded_box};
pub use palette::*;
pub use set::Set;
pub use tercet::Result;
pub use tercet::prelude::*;

pub use super::Sample;

/// A number from 0 to 1 that looks random, for one property of one object.
pub fn random(object: u32, property: u32) -> f32 {
    let mix = |bits: u32, factor: u32| (bits ^ bits >> 15).wrapping_mul(factor);
    let seed = object.wrapping_mul(0x9e37_79b9).wrapping_add((property + 1).wrapping_mul(0x85eb_ca6b));
    (mix(mix(seed, 0x2c1b_3c6d), 0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lower.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A point of a level circle around the y axis. At angle 0 it is on +z.
pub fn around(angle: f32, radius: f32, height: f32) -> Vec3 {
    Vec3::new(radius * angle.sin(), height, radius * angle.cos())
}
