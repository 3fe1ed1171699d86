//! Mip levels, built here so that every backend samples the same ones.

use super::Image;

impl Image {
    /// The number of levels down to one pixel, this one included.
    pub(crate) fn mip_levels(&self) -> u32 {
        self.width().max(self.height()).ilog2() + 1
    }

    /// The next level: each pixel is the mean of the area that it covers.
    pub(crate) fn halved(&self) -> Self {
        let (width, height) = (self.width() as usize, self.height() as usize);
        let (new_width, new_height) = ((width / 2).max(1), (height / 2).max(1));
        let row = |y: usize| &self.pixels()[y * width..][..width];
        let mut pixels = Vec::with_capacity(new_width * new_height);
        for y in 0..new_height {
            if width % 2 == 0 && height % 2 == 0 {
                let pairs = row(2 * y).as_chunks().0.iter().zip(row(2 * y + 1).as_chunks().0);
                pixels.extend(pairs.map(|(&[a, b], &[c, d])| mean_of_four([a, b, c, d])));
                continue;
            }
            let area = (width * height) as u64;
            pixels.extend((0..new_width).map(|x| {
                let mut sum = [area / 2; 4];
                for (source_y, weight_y) in footprint(y, height) {
                    for (source_x, weight_x) in footprint(x, width) {
                        for (sum, channel) in sum.iter_mut().zip(row(source_y)[source_x]) {
                            *sum += u64::from(channel) * weight_x * weight_y;
                        }
                    }
                }
                sum.map(|sum| (sum / area) as u8)
            }));
        }
        Self::new(new_width as u32, new_height as u32, self.alpha(), pixels.into_flattened())
            .expect("half of a valid size is valid")
    }
}

/// Two channels at a time, in the halves of a word.
fn mean_of_four(pixels: [[u8; 4]; 4]) -> [u8; 4] {
    const EVEN: u32 = 0x00ff_00ff;
    let mean = |shift: u32| {
        let sum: u32 = pixels.iter().map(|&pixel| (u32::from_le_bytes(pixel) >> shift) & EVEN).sum();
        ((sum + 0x0002_0002) >> 2) & EVEN
    };
    (mean(0) | mean(8) << 8).to_le_bytes()
}

/// The source pixels under pixel `index` of a halved axis of `size`, with weights that add up to `size`.
fn footprint(index: usize, size: usize) -> [(usize, u64); 3] {
    let half = size / 2;
    let weights = match size {
        1 => [1, 0, 0],
        _ if size.is_multiple_of(2) => [half, half, 0],
        _ => [half - index, half, index + 1],
    };
    std::array::from_fn(|k| ((2 * index + k).min(size - 1), weights[k] as u64))
}

#[cfg(test)]
mod tests {
    use crate::{Alpha, Image};

    fn halved_grays(width: u32, grays: &[u8]) -> Vec<u8> {
        let bytes = grays.iter().flat_map(|&gray| [gray; 4]).collect();
        let image = Image::new(width, grays.len() as u32 / width, Alpha::Straight, bytes).unwrap();
        image.halved().pixels().iter().map(|pixel| pixel[1]).collect()
    }

    #[test]
    fn even_sizes_average_four_pixels() {
        assert_eq!(halved_grays(4, &[0, 255, 10, 10, 255, 0, 10, 13]), [128, 11]);
    }

    #[test]
    fn odd_sizes_lose_no_pixel() {
        assert_eq!(halved_grays(3, &[0, 0, 90]), [30]);
        assert_eq!(halved_grays(1, &[0, 0, 100, 0, 50]), [20, 40]);
    }
}
