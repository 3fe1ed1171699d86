//! Textures in memory, and reading them 16 lanes at a time.
//!
//! Every level has one more column and row than its size, holding copies of its first ones. The four texels
//! of a bilinear sample are then always two pairs of neighbours, even where the texture repeats.

mod fetch;
mod filter;
mod sample;

pub(crate) use fetch::{fetch, fetch_pairs};
pub(crate) use filter::bilinear;
pub(crate) use sample::{Plan, Sampling};

use std::ops::{Add, Shl, Shr, Sub};

use tercet_core::render_system::{DeviceError, DeviceResult, Rect, TextureDesc};

/// The texels before and after the levels, which let kernels read whole vectors across an edge.
const MARGIN: u32 = 32;

/// RGBA8 texels, with red in the low byte, of all mip levels.
#[derive(Debug)]
pub(crate) struct Texture {
    texels: Vec<u32>,
    desc: TextureDesc,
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
/// level, and borders, which fall by 2. Eight more texels for each level cover the rounding.
#[derive(Clone, Copy, Debug)]
struct Chain<T> {
    areas: T,
    borders: T,
    end: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Shr<Output = T> + Shl<u32, Output = T>> Chain<T> {
    #[inline(always)]
    fn origin(&self, level: T) -> T {
        self.end - (((self.areas >> level) + self.borders) >> level) + (level << 3)
    }
}

impl Texture {
    /// A texture of transparent black.
    pub fn new(desc: &TextureDesc) -> DeviceResult<Self> {
        let (width, height) = (u128::from(desc.width), u128::from(desc.height));
        let (areas, borders) = ((4 * width * height).div_ceil(3), 4 * (width + height));
        // Lanes hold indices as 32-bit numbers.
        let room = i32::try_from(areas + borders).map_err(|_| DeviceError::OutOfMemory)? as u32;
        let chain = Chain { areas: areas as u32, borders: borders as u32, end: MARGIN + room };

        let length = (chain.origin(desc.levels) + MARGIN) as usize;
        let mut texels = Vec::new();
        texels.try_reserve_exact(length).map_err(|_| DeviceError::OutOfMemory)?;
        texels.resize(length, 0);
        Ok(Self { texels, desc: *desc, chain })
    }

    /// Replaces an area of a level with tightly packed rows.
    pub fn write(&mut self, level: u32, area: Rect, rgba: &[u8]) {
        if area.is_empty() {
            return;
        }
        let (width, height) = self.desc.level_size(level);
        let (width, height, stride) = (width as usize, height as usize, width as usize + 1);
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
        Sheet { texels: &self.texels, origin: MARGIN as usize, stride: self.desc.width as usize + 1 }
    }
}

#[cfg(test)]
pub(crate) mod tests;
