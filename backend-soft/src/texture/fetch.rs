//! Gathers texels with scalar loads, which match or beat the gather instructions that only some levels have.
#![allow(unsafe_code)]

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};

use crate::simd::step;

/// The texel at each index. An index past the end reads the last one.
#[inline(always)]
pub(crate) fn fetch<S: Simd>(simd: S, texels: &[u32], index: u32x16<S>) -> u32x16<S> {
    let Some(last) = texels.len().checked_sub(1) else { return u32x16::splat(simd, 0) };
    let index = at_most(index, last);
    u32x16::from_fn(
        simd,
        #[inline(always)]
        // SAFETY: no index is above `last`.
        |lane| unsafe { *texels.get_unchecked(read(&index, lane)) },
    )
}

/// The texels at each index and at the next. An index past the last pair reads that pair.
#[inline(always)]
pub(crate) fn fetch_pairs<S: Simd>(simd: S, texels: &[u32], index: u32x16<S>) -> [u32x16<S>; 2] {
    match *texels {
        [only] => [u32x16::splat(simd, only); 2],
        _ => Pairs::new(texels, index).load(),
    }
}

/// Sixteen pairs of texels that are known to lie within a slice.
///
/// Loading them some time after they are found spares the wait for the indices to reach memory.
#[derive(Clone, Copy)]
pub(super) struct Pairs<'a, S: Simd> {
    texels: &'a [u32],
    index: u32x16<S>,
}

impl<'a, S: Simd> Pairs<'a, S> {
    /// A slice with no pair in it reads as zeros.
    #[inline(always)]
    pub fn new(texels: &'a [u32], index: u32x16<S>) -> Self {
        let texels = if texels.len() < 2 { &[0; 2] } else { texels };
        Self { texels, index: at_most(index, texels.len() - 2) }
    }

    /// The same places in another slice.
    #[inline(always)]
    pub fn within<'b>(&self, texels: &'b [u32]) -> Pairs<'b, S> {
        Pairs::new(texels, self.index)
    }

    /// The first texel of each pair, and the second.
    #[inline(always)]
    pub fn load(&self) -> [u32x16<S>; 2] {
        step!(self.index.simd, {
            let (simd, start) = (self.index.simd, self.texels.as_ptr());
            let mut halves = [u32x16::splat(simd, 0); 2];
            for (half, first) in halves.iter_mut().zip([0, 8]) {
                let pairs = u64x8::from_fn(
                    simd,
                    #[inline(always)]
                    // SAFETY: `new` left no index above the last but one, so both texels are in the slice.
                    |lane| unsafe {
                        start.add(read(&self.index, first + lane)).cast::<u64>().read_unaligned()
                    },
                );
                *half = pairs.bitcast();
            }
            halves[0].deinterleave(halves[1]).into()
        })
    }
}

#[inline(always)]
fn at_most<S: Simd>(index: u32x16<S>, last: usize) -> u32x16<S> {
    index.min(u32::try_from(last).unwrap_or(u32::MAX))
}

/// A lane, through memory. Left alone, the compiler extracts lanes with shuffles, which cost more.
#[inline(always)]
fn read(index: &[u32; 16], lane: usize) -> usize {
    // SAFETY: the pointer comes from a reference.
    unsafe { std::ptr::read_volatile(&index[lane]) as usize }
}
