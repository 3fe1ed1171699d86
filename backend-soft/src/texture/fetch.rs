//! Gathers texels with scalar loads, which match or beat the gather instructions that only some levels have.
#![allow(unsafe_code)]

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};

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

/// A queue of up to `N` vectors of places in a texture, each known to have a square of 2×2 texels within it.
///
/// Loading them some time after they are found spares the wait for the indices to reach memory.
pub(crate) struct Squares<'a, S: Simd, const N: usize> {
    texels: &'a [u32],
    stride: usize,
    indices: [u32x16<S>; N],
    len: usize,
}

impl<'a, S: Simd, const N: usize> Squares<'a, S, N> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { texels: &[0; 2], stride: 0, indices: [u32x16::splat(simd, 0); N], len: 0 }
    }

    /// Empties it, and turns to a texture with this distance between rows.
    #[inline(always)]
    pub fn reset(&mut self, texels: &'a [u32], stride: usize) {
        assert!(texels.len().saturating_sub(stride) >= 2, "a texture has a margin");
        (self.texels, self.stride, self.len) = (texels, stride, 0);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Appends the indices of some top left texels if `keep`, with no branch on that.
    #[inline(always)]
    pub fn push(&mut self, index: u32x16<S>, keep: bool) {
        self.indices[self.len] = at_most(index, self.texels.len() - self.stride - 2);
        self.len += usize::from(keep);
    }

    /// The top left texels.
    #[inline(always)]
    pub fn first(&self, place: usize) -> u32x16<S> {
        let index = &self.indices[..self.len][place];
        // SAFETY: `push` left no index past the slice, and `reset` forgets them when the slice changes.
        u32x16::from_fn(
            index.simd,
            #[inline(always)]
            |lane| unsafe { *self.texels.get_unchecked(read(index, lane)) },
        )
    }

    /// The upper pairs of texels, and the lower ones.
    #[inline(always)]
    pub fn all(&self, place: usize) -> [[u32x16<S>; 2]; 2] {
        let index = &self.indices[..self.len][place];
        let (simd, mut halves) = (index.simd, [[*index; 2]; 2]);
        for half in 0..2 {
            let mut starts = [0; 8];
            (0..8).for_each(|lane| starts[lane] = read(index, 8 * half + lane));
            for (row, halves) in halves.iter_mut().enumerate() {
                let texels = self.texels.as_ptr().wrapping_add(row * self.stride);
                // SAFETY: `push` left room in the slice for a pair at each index and for one a stride further.
                let pair = |lane: usize| unsafe { texels.add(starts[lane]).cast::<u64>().read_unaligned() };
                halves[half] = u64x8::from_fn(simd, pair).bitcast();
            }
        }
        [halves[0][0].deinterleave(halves[0][1]).into(), halves[1][0].deinterleave(halves[1][1]).into()]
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
        let (simd, start) = (self.index.simd, self.texels.as_ptr());
        let mut halves = [u32x16::splat(simd, 0); 2];
        for (half, first) in halves.iter_mut().zip([0, 8]) {
            let pairs = u64x8::from_fn(
                simd,
                #[inline(always)]
                // SAFETY: `new` left no index above the last but one, so both texels are in the slice.
                |lane| unsafe { start.add(read(&self.index, first + lane)).cast::<u64>().read_unaligned() },
            );
            *half = pairs.bitcast();
        }
        halves[0].deinterleave(halves[1]).into()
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
