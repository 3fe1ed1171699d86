//! Textures in memory, and reading them 16 lanes at a time.
//!
//! Every level has one more column and row than its size, holding copies of its first ones. The four texels
//! of a bilinear sample are then always two pairs of neighbours, even where the texture repeats. Wide textures
//! have further columns that hold nothing.

mod fetch;
mod filter;
mod sample;

pub(crate) use fetch::{Squares, fetch};
pub(crate) use filter::bilinear;
pub(crate) use sample::{Plan, Sampling};

use std::ops::{Add, Shl, Shr, Sub};

use tercet_core::render_system::{DeviceError, DeviceResult, PixelFormat, Rect, TextureDesc, TextureKind};

use crate::memory::zeroed;

/// The texels before and after the levels, which let kernels read whole vectors across an edge.
const MARGIN: u32 = 32;
/// The texels in a cache line.
const LINE: u32 = 16;
/// The rows of a narrower texture cannot crowd each other out of the cache.
const NARROWEST_PADDED: u32 = 128;

/// The texels of all mip levels, stored as in [`pixel`](crate::pixel).
#[derive(Debug)]
pub(crate) struct Texture {
    /// The first word of each.
    texels: Vec<u32>,
    /// The second word, of half floats; otherwise empty.
    second_words: Vec<u32>,
    desc: TextureDesc,
    /// What a row has beyond its level's width.
    spare_columns: u32,
    chain: Chain<u32>,
}

/// One level of a texture: texel (x, y) is `texels[origin + y * stride + x]`.
///
/// At least 32 texels lie before the origin, and at least `stride + 32` after the last one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sheet<'a> {
    pub texels: &'a [u32],
    pub origin: usize,
    pub stride: usize,
}

/// Places the levels by a formula, because a table would cost each vector of samples a gather.
///
/// The room left from a level on is a bound on two geometric series: areas, which fall by 4 from level to
/// level, and borders, which fall by 2. 128 more texels for each level cover the rounding and the last row's spare columns.
#[derive(Clone, Copy, Debug)]
struct Chain<T> {
    areas: T,
    borders: T,
    end: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Shr<Output = T> + Shl<u32, Output = T>> Chain<T> {
    #[inline(always)]
    fn origin(&self, level: T) -> T {
        self.end - (((self.areas >> level) + self.borders) >> level) + (level << 7)
    }
}

impl Texture {
    /// A texture of transparent black.
    pub fn new(desc: &TextureDesc) -> DeviceResult<Self> {
        let (width, height) = (u128::from(desc.width), u128::from(desc.height));
        // Rows that are an odd number of cache lines apart use every set of the cache. At a power of two, as pages
        // have, a sprite's rows would all share one.
        let stride = match desc.width {
            ..NARROWEST_PADDED => width + 1,
            _ => (width + 1).next_multiple_of(LINE.into()) | u128::from(LINE),
        };
        let spare = stride - width;
        let (areas, borders) = ((4 * width * height).div_ceil(3), 4 * width + 2 * (1 + spare) * height);
        // Lanes hold indices as 32-bit numbers.
        let room = i32::try_from(areas + borders).map_err(|_| DeviceError::OutOfMemory)? as u32;
        let chain = Chain { areas: areas as u32, borders: borders as u32, end: MARGIN + room };

        let length = (chain.origin(desc.levels) + MARGIN) as usize;
        let has_halves = desc.kind == TextureKind::ColorTarget(PixelFormat::Rgba16Float);
        let (texels, second_words) = (zeroed(length)?, zeroed(if has_halves { length } else { 0 })?);
        Ok(Self { texels, second_words, desc: *desc, spare_columns: spare as u32, chain })
    }

    #[inline(always)]
    pub fn has_halves(&self) -> bool {
        !self.second_words.is_empty()
    }

    /// Replaces the full-size level. `fill` is given the number of a word, its rows, and their stride in bytes.
    pub fn replace(&mut self, fill: impl Fn(usize, &mut [u8], usize)) {
        let Sheet { origin, stride, .. } = self.base();
        let (width, height) = (self.desc.width as usize, self.desc.height as usize);
        let words =
            [&mut self.texels, &mut self.second_words].into_iter().filter(|texels| !texels.is_empty());
        for (word, texels) in words.enumerate() {
            let texels = &mut texels[origin..];
            fill(word, bytemuck::cast_slice_mut(texels), stride * size_of::<u32>());
            texels.chunks_exact_mut(stride).take(height).for_each(|row| row[width] = row[0]);
            texels.copy_within(..stride, height * stride);
        }
    }

    /// Replaces an area of a level with tightly packed rows.
    pub fn write(&mut self, level: u32, area: Rect, rgba: &[u8]) {
        if area.is_empty() {
            return;
        }
        let (width, height) = self.desc.level_size(level);
        let (width, height, stride) =
            (width as usize, height as usize, (width + self.spare_columns) as usize);
        let texels = &mut self.texels[self.chain.origin(level) as usize..];
        let rows = texels.chunks_exact_mut(stride).skip(area.y as usize).take(area.height as usize);
        for (row, source) in rows.zip(rgba.chunks_exact(4 * area.width as usize)) {
            for (texel, &bytes) in row[area.x as usize..].iter_mut().zip(source.as_chunks().0) {
                *texel = u32::from_le_bytes(bytes);
            }
            row[width] = row[0];
        }
        if area.y == 0 {
            texels.copy_within(..stride, height * stride);
        }
    }

    /// The full-size level.
    pub fn base(&self) -> Sheet<'_> {
        Sheet {
            texels: &self.texels,
            origin: MARGIN as usize,
            stride: (self.desc.width + self.spare_columns) as usize,
        }
    }
}

#[cfg(test)]
pub(crate) mod tests;
