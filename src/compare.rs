//! Compares pictures, by the tolerances within which the backends agree.

use std::fmt;

use crate::{Alpha, Image};

/// How far two pictures of one scene may differ.
///
/// A share of the pixels alone would let a small object go missing from a large picture, so solid patches of
/// difference are limited too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tolerance {
    /// Not at all: pixel-aligned opaque sprites with nearest filtering.
    Exact,
    /// At most 0.1% of pixels differ by more than 3 of 255, and no 3×3 patch by more than 16.
    TwoD,
    /// The mean difference is under 1, at most 0.2% of pixels differ by more than 16, and no 6×6 patch does.
    ThreeD,
}

/// How two pictures differ, once premultiplied. A pixel's difference is that of its most different channel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The largest difference of any pixel.
    pub max: u8,
    /// The mean difference of red, green and blue.
    pub mean: f64,
    /// The share of pixels that differ by more than 3.
    pub over_3: f64,
    /// The share of pixels that differ by more than 16.
    pub over_16: f64,
    /// The side of the largest square in which every pixel differs by more than 16.
    pub patch: u32,
}

impl Difference {
    /// Measures the difference. `None` if the sizes are not the same.
    pub fn between(a: &Image, b: &Image) -> Option<Self> {
        let differences = channel_differences(a, b)?;
        let (mut max, mut patch, mut sum, mut over) = (0, 0, 0, [0_u64; 2]);
        // For each column, the side of the largest differing square that ends there on the row above.
        let mut squares = vec![0_u32; a.width() as usize];
        for row in differences.chunks(squares.len()) {
            let (mut left, mut above_left) = (0, 0);
            for (pixel, square) in row.iter().zip(&mut squares) {
                let difference = largest(*pixel);
                max = max.max(difference);
                sum += pixel[..3].iter().copied().map(u64::from).sum::<u64>();
                over = [over[0] + u64::from(difference > 3), over[1] + u64::from(difference > 16)];
                left = if difference > 16 { 1 + left.min(above_left).min(*square) } else { 0 };
                above_left = std::mem::replace(square, left);
                patch = patch.max(left);
            }
        }
        let share = |count: u64| count as f64 / differences.len() as f64;
        Some(Self { max, mean: share(sum) / 3.0, over_3: share(over[0]), over_16: share(over[1]), patch })
    }

    /// A picture of where two others differ: black where they are equal, grey up to 3, yellow up to 16, then red.
    pub fn picture(a: &Image, b: &Image) -> Option<Image> {
        let colors = channel_differences(a, b)?.into_iter().flat_map(|pixel| match largest(pixel) {
            small @ 0..=3 => [24 * small, 24 * small, 24 * small, 255],
            4..=16 => [255, 220, 0, 255],
            _ => [255, 0, 0, 255],
        });
        Image::new(a.width(), a.height(), Alpha::Straight, colors.collect()).ok()
    }

    /// Whether it is small enough.
    pub fn is_within(&self, tolerance: Tolerance) -> bool {
        match tolerance {
            Tolerance::Exact => self.max == 0,
            Tolerance::TwoD => self.over_3 <= 0.001 && self.patch < 3,
            Tolerance::ThreeD => self.mean < 1.0 && self.over_16 <= 0.002 && self.patch < 6,
        }
    }
}

fn channel_differences(a: &Image, b: &Image) -> Option<Vec<[u8; 4]>> {
    ((a.width(), a.height()) == (b.width(), b.height())).then(|| {
        let [a, b] = [a, b].map(|image| image.with_alpha(Alpha::Premultiplied));
        let pairs = a.pixels().iter().zip(b.pixels());
        pairs.map(|(a, b)| std::array::from_fn(|channel| a[channel].abs_diff(b[channel]))).collect()
    })
}

fn largest([r, g, b, a]: [u8; 4]) -> u8 {
    r.max(g).max(b).max(a)
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { max, mean, over_3, over_16, patch } = self;
        let (over_3, over_16) = (100.0 * over_3, 100.0 * over_16);
        write!(
            f,
            "mean {mean:.3}, max {max}, {over_3:.4}% over 3, {over_16:.4}% over 16, largest patch {patch}×{patch}"
        )
    }
}
