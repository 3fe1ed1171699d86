//! Blending of premultiplied colours, 16 at a time: of bytes, with every product rounded to the nearest 255th, and
//! of floats.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u8x64, u16x32, u32x16};
use tercet_core::Blend;
use tercet_core::render_system::BlendFactor;

use crate::pixel::Color;
use crate::simd::step;

/// The alpha of four bytes.
pub(super) const ALPHA: u32 = 0xff00_0000;

/// Red and blue, then green and alpha, each in 16 bits.
#[derive(Clone, Copy)]
pub(super) struct Channels<S: Simd>(u16x32<S>, u16x32<S>);

impl<S: Simd> Channels<S> {
    #[inline(always)]
    pub fn of(pixels: u32x16<S>) -> Self {
        let halves: u16x32<S> = pixels.bitcast();
        Self(halves & 0xff, halves >> 8)
    }

    /// 1 - alpha, in every channel.
    #[inline(always)]
    fn transparency(pixels: u32x16<S>) -> Self {
        let transparency = !pixels >> 24;
        let both = (transparency | (transparency << 16)).bitcast();
        Self(both, both)
    }

    #[inline(always)]
    pub fn times(self, pixels: u32x16<S>) -> u32x16<S> {
        step!(pixels.simd, {
            let other = Self::of(pixels);
            let (even, odd) = (self.0 * other.0 + 128, self.1 * other.1 + 128);
            (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xff00)).bitcast()
        })
    }
}

#[inline(always)]
fn add<S: Simd>(a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
    a.bitcast::<u8x64<S>>().saturating_add(b.bitcast::<u8x64<S>>()).bitcast()
}

#[inline(always)]
pub(super) fn blend<S: Simd>(mode: Blend, source: u32x16<S>, destination: u32x16<S>) -> u32x16<S> {
    step!(source.simd, {
        match mode {
            Blend::Opaque => source,
            Blend::Alpha => add(source, Channels::transparency(source).times(destination)),
            Blend::Add => add(source & !ALPHA, destination),
            Blend::Multiply => {
                let sum = add(
                    Channels::of(source).times(destination),
                    Channels::transparency(source).times(destination),
                );
                (sum & !ALPHA) | (destination & ALPHA)
            }
            Blend::Screen => add(source, Channels::of(!source).times(destination)),
        }
    })
}

/// Nothing is clamped.
#[inline(always)]
pub(super) fn blend_floats<S: Simd>(mode: Blend, source: Color<S>, destination: Color<S>) -> Color<S> {
    let Some(factors) = mode.factors() else { return source };
    step!(source[0].simd, {
        let mut sum = [f32x16::splat(source[0].simd, 0.0); 4];
        for (channel, sum) in sum.iter_mut().enumerate() {
            let factors = if channel < 3 { factors.color } else { factors.alpha };
            for (value, factor) in [(source[channel], factors[0]), (destination[channel], factors[1])] {
                *sum += match factor {
                    BlendFactor::Zero => continue,
                    BlendFactor::One => value,
                    BlendFactor::OneMinusSourceAlpha => value * (1.0 - source[3]),
                    BlendFactor::OneMinusSource => value * (1.0 - source[channel]),
                    BlendFactor::Destination => value * destination[channel],
                };
            }
        }
        sum
    })
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn every_product_is_rounded_to_nearest() {
        for (a, b) in (0..=255).flat_map(|a| (0..=255).map(move |b| (a, b))) {
            let product = dispatch!(Level::new(), simd => {
                Channels::of(u32x16::splat(simd, a * 0x0101_0101)).times(u32x16::splat(simd, b * 0x0101_0101))[0]
            });
            assert_eq!(product, (a * b + 127) / 255 * 0x0101_0101);
        }
    }
}
