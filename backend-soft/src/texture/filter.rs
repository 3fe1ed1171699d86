//! Bilinear filtering in 16-bit integers, two channels to a lane.

use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};

use crate::simd::step;

/// Mixes four packed texels, and rounds each channel to the nearest.
///
/// `right` and `down` are the weights of the right and the lower texels, from 0 to 255 of 256.
#[inline(always)]
pub(crate) fn bilinear<S: Simd>(
    top: [u32x16<S>; 2],
    bottom: [u32x16<S>; 2],
    right: u32x16<S>,
    down: u32x16<S>,
) -> u32x16<S> {
    let [red_blue, green_alpha] = weighted_sums(top, bottom, right, down);
    (((red_blue + 128) >> 8) | ((green_alpha + 128) & 0xff00)).bitcast()
}

/// The mix times 256: red and blue, then green and alpha.
///
/// The corners' weights are rounded to 8 bits in such a way that they sum to 256, and that those of a row or
/// a column sum to its exact weight. So only a diagonal pattern shows the rounding, by one step at most.
#[inline(always)]
pub(super) fn weighted_sums<S: Simd>(
    top: [u32x16<S>; 2],
    bottom: [u32x16<S>; 2],
    right: u32x16<S>,
    down: u32x16<S>,
) -> [u16x32<S>; 2] {
    step!(right.simd, {
        let right: u16x32<S> = (right | (right << 16)).bitcast();
        let down: u16x32<S> = (down | (down << 16)).bitcast();
        let bottom_right = (right * down + 128) >> 8;
        let (top_right, bottom_left) = (right - bottom_right, down - bottom_right);
        let top_left = u16x32::splat(right.simd, 256) - down - top_right;

        let [a, b] = weigh(top[0], top_left);
        let [c, d] = weigh(top[1], top_right);
        let [e, f] = weigh(bottom[0], bottom_left);
        let [g, h] = weigh(bottom[1], bottom_right);
        [(a + c) + (e + g), (b + d) + (f + h)]
    })
}

#[inline(always)]
fn weigh<S: Simd>(texels: u32x16<S>, weight: u16x32<S>) -> [u16x32<S>; 2] {
    let texels: u16x32<S> = texels.bitcast();
    [(texels & 0xff) * weight, (texels >> 8) * weight]
}
