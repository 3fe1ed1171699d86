//! A sampler's rules, as Vulkan states them: wrapping, filters and the choice of levels.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use tercet_core::{Filter, Sampler, Wrap};

use super::fetch::Pairs;
use super::filter::weighted_sums;
use super::{Chain, Texture, fetch};
use crate::pixel::{Color, unpack_halves};
use crate::simd::step;

/// Positions within a level, and between levels, count in these parts of one.
const STEPS: i32 = 256;

/// A texture and its sampler, ready to read many vectors. Any coordinate is safe, even one that is no number.
pub(crate) struct Sampling<'a, S: Simd> {
    simd: S,
    texture: &'a Texture,
    sampler: Sampler,
    /// The last level that the sampler may read.
    last: u32,
}

/// Where a vector of samples is read.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a, S: Simd> {
    fine: Footprint<'a, S>,
    /// The next level and its weight, unless that is 0 in every lane.
    coarse: Option<(Footprint<'a, S>, f32x16<S>)>,
}

impl<S: Simd> Plan<'_, S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let zero = u32x16::splat(simd, 0);
        let nowhere = Pairs::new(&[], zero);
        Self { fine: Footprint { top: nowhere, bottom: nowhere, right: zero, down: zero }, coarse: None }
    }
}

/// Where one level is read.
#[derive(Clone, Copy)]
struct Footprint<'a, S: Simd> {
    top: Pairs<'a, S>,
    bottom: Pairs<'a, S>,
    right: u32x16<S>,
    down: u32x16<S>,
}

impl<'a, S: Simd> Sampling<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, texture: &'a Texture, sampler: Sampler) -> Self {
        let last = if sampler.mipmaps.is_some() { texture.desc.levels - 1 } else { 0 };
        Self { simd, texture, sampler, last }
    }

    /// The same, if it has the usual sampler. With that as a constant, the code for the other modes falls away.
    #[inline(always)]
    pub fn as_trilinear(&self) -> Option<Self> {
        (self.sampler == Sampler::TRILINEAR).then_some(Self { sampler: Sampler::TRILINEAR, ..*self })
    }

    /// Whether the level of detail makes any difference to a sample.
    #[inline(always)]
    pub fn needs_detail(&self) -> bool {
        self.last > 0 || self.sampler.magnify != self.sampler.minify
    }

    /// The level of detail of a pixel whose longer side covers `squared` texels, squared.
    #[inline(always)]
    pub fn detail(squared: f32x16<S>) -> f32x16<S> {
        // A float's bits are its logarithm, straight between powers of 2. A parabola bends that to within 1/128.
        let bits: i32x16<S> =
            squared.simd_lt(f32::MAX).select(squared, f32x16::splat(squared.simd, f32::MAX)).bitcast();
        let straight = (bits - 1.0_f32.to_bits() as i32).to_float::<f32x16<S>>() * (0.5 / 8_388_608.0);
        let mantissa = ((bits & 0x007f_ffff) | 1.0_f32.to_bits() as i32).bitcast::<f32x16<S>>();
        straight - (mantissa - 1.0) * (mantissa - 2.0) * 0.1733
    }

    /// The width and height of a level, or of the last if there is no such level.
    #[inline(always)]
    pub fn size(&self, level: u32x16<S>) -> [u32x16<S>; 2] {
        self.level_size(level.min(self.texture.desc.levels - 1))
    }

    /// The colour of a texel, with its position and level clamped.
    #[inline(always)]
    pub fn load(&self, x: i32x16<S>, y: i32x16<S>, level: u32x16<S>) -> [f32x16<S>; 4] {
        let level = level.min(self.texture.desc.levels - 1);
        let [width, height] = self.level_size(level);
        let x = x.max(0).cast_unsigned().min(width - 1);
        let y = y.max(0).cast_unsigned().min(height - 1);
        let index = self.origin(level) + y * (width + self.texture.spare_columns) + x;
        let texels = fetch(self.simd, &self.texture.texels, index);
        match self.texture.has_halves() {
            true => unpack_halves([texels, fetch(self.simd, &self.texture.second_words, index)]),
            false => normalized(channels(texels)),
        }
    }

    /// Finds the texels that are read at `uv`, moved by `offset` texels of each level.
    ///
    /// Planning several vectors before reading any lets the processor overlap their long chains of operations.
    #[inline(always)]
    pub fn plan(&self, uv: [f32x16<S>; 2], detail: f32x16<S>, offset: [i8; 2], plan: &mut Plan<'a, S>) {
        let Sampler { magnify, minify, mipmaps, .. } = self.sampler;
        let linear = detail.simd_gt(0.0).select(self.is_linear(minify), self.is_linear(magnify));
        let steps: i32x16<S> = (within(detail, self.last as f32) * STEPS as f32 + 0.5).to_int();
        let steps = if mipmaps == Some(Filter::Nearest) { (steps + 127) & !255 } else { steps };
        let (level, blend) = (steps.cast_unsigned() >> 8, steps.cast_unsigned() & 255);

        plan.fine = self.locate(uv, offset, level, linear);
        plan.coarse = None;
        if blend.simd_ne(0).any_true() {
            let coarse = self.locate(uv, offset, (level + 1).min(self.last), linear);
            plan.coarse = Some((coarse, float(blend) * (1.0 / STEPS as f32)));
        }
    }

    /// The filtered colour.
    #[inline(always)]
    pub fn sample(&self, plan: &Plan<S>) -> [f32x16<S>; 4] {
        if self.texture.has_halves() {
            return self.filter_halves(&plan.fine);
        }
        let mut color = self.filter(&plan.fine);
        if let Some((coarse, blend)) = &plan.coarse {
            for (fine, coarse) in color.iter_mut().zip(self.filter(coarse)) {
                *fine += (coarse - *fine) * *blend;
            }
        }
        normalized(color)
    }

    #[inline(always)]
    fn is_linear(&self, filter: Filter) -> i32x16<S> {
        i32x16::splat(self.simd, -i32::from(filter == Filter::Linear))
    }

    #[inline(always)]
    fn level_size(&self, level: u32x16<S>) -> [u32x16<S>; 2] {
        let (simd, desc) = (self.simd, &self.texture.desc);
        [
            (u32x16::splat(simd, desc.width) >> level).max(1),
            (u32x16::splat(simd, desc.height) >> level).max(1),
        ]
    }

    #[inline(always)]
    fn origin(&self, level: u32x16<S>) -> u32x16<S> {
        let (simd, Chain { areas, borders, end }) = (self.simd, self.texture.chain);
        let chain: Chain<u32x16<S>> = Chain {
            areas: areas.simd_into(simd),
            borders: borders.simd_into(simd),
            end: end.simd_into(simd),
        };
        chain.origin(level)
    }

    #[inline(always)]
    fn locate(
        &self,
        uv: [f32x16<S>; 2],
        offset: [i8; 2],
        level: u32x16<S>,
        linear: i32x16<S>,
    ) -> Footprint<'a, S> {
        step!(self.simd, {
            let [width, height] = self.level_size(level);
            let x = position(uv[0], offset[0], width, self.sampler.wrap[0], linear);
            let y = position(uv[1], offset[1], height, self.sampler.wrap[1], linear);
            let (stride, fraction) = (width + self.texture.spare_columns, linear.cast_unsigned() & 255);
            let index = self.origin(level) + (y >> 8) * stride + (x >> 8);
            let texels = &self.texture.texels;
            let (top, bottom) = (Pairs::new(texels, index), Pairs::new(texels, index + stride));
            Footprint { top, bottom, right: x & fraction, down: y & fraction }
        })
    }

    /// Only targets hold half floats, and they have one level.
    #[inline(always)]
    fn filter_halves(&self, Footprint { top, bottom, right, down }: &Footprint<S>) -> Color<S> {
        let mut rows = [[f32x16::splat(self.simd, 0.0); 4]; 2];
        for (row, pairs) in rows.iter_mut().zip([top, bottom]) {
            let (first, second) = (pairs.load(), pairs.within(&self.texture.second_words).load());
            *row = mix(unpack_halves([first[0], second[0]]), unpack_halves([first[1], second[1]]), *right);
        }
        mix(rows[0], rows[1], *down)
    }

    /// The channels, times 256.
    #[inline(always)]
    fn filter(&self, Footprint { top, bottom, right, down }: &Footprint<S>) -> [f32x16<S>; 4] {
        step!(self.simd, {
            if (self.sampler.magnify, self.sampler.minify) == (Filter::Nearest, Filter::Nearest) {
                return channels(top.load()[0]);
            }
            let [red_blue, green_alpha] = weighted_sums(top.load(), bottom.load(), *right, *down);
            let (red_blue, green_alpha): (u32x16<S>, u32x16<S>) = (red_blue.bitcast(), green_alpha.bitcast());
            [
                float(red_blue & 0xffff),
                float(green_alpha & 0xffff),
                float(red_blue >> 16),
                float(green_alpha >> 16),
            ]
        })
    }
}

/// With no weight, `to` does not show even if it is infinite.
#[inline(always)]
fn mix<S: Simd>(mut from: Color<S>, to: Color<S>, steps: u32x16<S>) -> Color<S> {
    step!(steps.simd, {
        let weight = float(steps) * (1.0 / STEPS as f32);
        for (from, to) in from.iter_mut().zip(to) {
            *from = steps.simd_eq(0).select(*from, *from * (1.0 - weight) + to * weight);
        }
        from
    })
}

/// The channels of packed texels, times 256.
#[inline(always)]
fn channels<S: Simd>(texels: u32x16<S>) -> [f32x16<S>; 4] {
    let (red, blue, alpha) = (texels << 8, texels >> 8, texels >> 16);
    [float(red & 0xff00), float(texels & 0xff00), float(blue & 0xff00), float(alpha & 0xff00)]
}

/// The first texel that a sample reads along one axis, and in the low byte the weight of the next.
///
/// `linear` is -1 in the lanes that are filtered, and 0 in those that take the nearest texel.
#[inline(always)]
fn position<S: Simd>(at: f32x16<S>, offset: i8, size: u32x16<S>, wrap: Wrap, linear: i32x16<S>) -> u32x16<S> {
    step!(at.simd, {
        let span = (size << 8).cast_signed();
        let (scale, half_texel) = (span.to_float::<f32x16<S>>(), linear & (STEPS / 2));
        // A weight is rounded to the nearest, while the nearest texel is the one that holds the point.
        let rounding = (linear & 0.5_f32.to_bits() as i32).bitcast::<f32x16<S>>();
        let (mut exact, period) = match wrap {
            Wrap::Repeat => ((at - at.floor()) * scale, scale),
            Wrap::Mirror => ((at - (at * 0.5).floor() * 2.0) * scale, scale + scale),
            Wrap::Clamp => (at * scale, scale),
        };
        if offset != 0 {
            exact += f32::from(offset) * STEPS as f32;
            if wrap != Wrap::Clamp {
                exact -= (exact / period).floor() * period;
            }
        }
        let mut steps: i32x16<S> = (within(exact, period) + rounding).to_int();
        if wrap == Wrap::Mirror {
            steps = steps.min(span + span + !linear - steps);
        }
        let steps = steps - half_texel;
        match wrap {
            Wrap::Repeat => (steps + (span & (steps >> 31))).min(span - 1).cast_unsigned(),
            Wrap::Mirror | Wrap::Clamp => steps.max(0).min(span - STEPS).cast_unsigned(),
        }
    })
}

/// Clamps from 0 to `most`. What is not a number gives 0, as it would from `max` only at some levels.
#[inline(always)]
fn within<S: Simd>(value: f32x16<S>, most: impl SimdInto<f32x16<S>, S>) -> f32x16<S> {
    value.simd_gt(0.0).select(value, f32x16::splat(value.simd, 0.0)).min(most)
}

/// For values below 2³¹, which convert in one instruction at every level.
#[inline(always)]
fn float<S: Simd>(value: u32x16<S>) -> f32x16<S> {
    value.cast_signed().to_float()
}

#[inline(always)]
fn normalized<S: Simd>([r, g, b, a]: [f32x16<S>; 4]) -> [f32x16<S>; 4] {
    const SCALE: f32 = 1.0 / (255.0 * 256.0);
    [r * SCALE, g * SCALE, b * SCALE, a * SCALE]
}
