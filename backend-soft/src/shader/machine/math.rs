//! Functions made only of operations that IEEE 754 defines exactly, so that they agree on every processor.
//!
//! The polynomials are minimax fits, with their coefficients from the constant term up.

use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x64, u32x4, u32x16};

/// Adding this rounds a small float to a whole number, and leaves that in the sum's low bits.
const ROUNDER: f32 = 12_582_912.0;

#[inline(always)]
pub(super) fn min<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
pub(super) fn max<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.simd_gt(b).select(a, b)
}

/// A NaN gives `least`.
#[inline(always)]
pub(super) fn at_least<S: Simd>(x: f32x16<S>, least: f32) -> f32x16<S> {
    max(x, least.simd_into(x.simd))
}

/// Gives each lane of every quad the value of the lane that `from` names in that quad.
#[inline(always)]
pub(super) fn in_quads<S: Simd>(x: f32x16<S>, from: [u32; 4]) -> f32x16<S> {
    let bytes = u32x16::block_splat(u32x4::simd_from(x.simd, from)) * 0x0404_0404 + 0x0302_0100;
    x.swizzle_dyn_within_blocks(bytes.bitcast::<u8x64<S>>())
}

#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, coefficients[N - 1]);
    for term in (0..N - 1).rev() {
        sum = sum * x + coefficients[term];
    }
    sum
}

/// Exact for whole numbers. Results too small for a normal float are 0.
#[inline(always)]
pub(super) fn exp2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const FIT: [f32; 6] = [1.0, 0.693_151_3, 0.240_164_44, 0.055_799_913, 0.009_017_03, 0.001_867_130_2];
    let x = at_least(x, -127.0).min(128.0);
    let whole = x.floor();
    polynomial(x - whole, FIT) * ((whole.to_int::<i32x16<S>>() + 127) << 23).bitcast::<f32x16<S>>()
}

/// Exact for powers of 2. Arguments too small for a normal float count as 0.
#[inline(always)]
pub(super) fn log2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const FIT: [f32; 4] = [2.885_39, 0.961_798_85, 0.576_713_74, 0.431_750_24];
    let (simd, bits) = (x.simd, x.bitcast::<i32x16<S>>());
    // A mantissa on either side of 1 keeps the small logarithms there precise.
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa: f32x16<S> = (bits - (exponent << 23)).bitcast();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let finite = exponent.to_float::<f32x16<S>>() + ratio * polynomial(ratio * ratio, FIT);

    let small = x.simd_lt(0.0).select(f32x16::splat(simd, f32::NAN), f32x16::splat(simd, f32::NEG_INFINITY));
    x.simd_lt(f32::MIN_POSITIVE).select(small, x.simd_lt(f32::INFINITY).select(finite, x))
}

#[inline(always)]
pub(super) fn sin<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const FIT: [f32; 4] = [-0.166_666_57, 0.008_333_017, -0.000_198_066_15, 2.600_054_6e-6];
    let (angle, sign) = reduce(x);
    let squared = angle * angle;
    ((angle + angle * squared * polynomial(squared, FIT)).to_bits() ^ sign).bitcast()
}

#[inline(always)]
pub(super) fn cos<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const FIT: [f32; 5] = [1.0, -0.499_999_3, 0.041_663_99, -0.001_385_592_7, 2.319_438_5e-5];
    let (angle, sign) = reduce(x);
    (polynomial(angle * angle, FIT).to_bits() ^ sign).bitcast()
}

/// Takes out whole half turns, and gives a sign bit that is set if their number is odd.
#[inline(always)]
fn reduce<S: Simd>(x: f32x16<S>) -> (f32x16<S>, u32x16<S>) {
    // The first two parts have so few digits that their multiples are exact.
    const PI_IN_PARTS: [f32; 3] = [3.140_625, 0.000_967_502_6, 1.509_958e-7];
    let rounded = x * FRAC_1_PI + ROUNDER;
    let turns = rounded - ROUNDER;
    let angle = x - turns * PI_IN_PARTS[0] - turns * PI_IN_PARTS[1] - turns * PI_IN_PARTS[2];
    // A huge angle has no precision left, but its sine should still be small. A NaN passes through.
    let limit = f32x16::splat(x.simd, 1.6);
    (min(limit, max(-limit, angle)), rounded.to_bits() << 31)
}

#[inline(always)]
pub(super) fn atan<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const FIT: [f32; 8] = [
        1.0,
        -0.333_324_64,
        0.199_756_09,
        -0.140_503_73,
        0.099_954_48,
        -0.060_609_665,
        0.025_035_363,
        -0.004_909_827,
    ];
    let steep = x.abs().simd_gt(1.0);
    let slope = steep.select(x.abs().recip(), x.abs());
    let angle = slope * polynomial(slope * slope, FIT);
    steep.select(f32x16::splat(x.simd, FRAC_PI_2) - angle, angle).copysign(x)
}
