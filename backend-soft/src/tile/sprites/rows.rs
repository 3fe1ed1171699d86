//! Sprites at one texel to a pixel, upright or flipped: rows of texels are loaded whole, with no gathering.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};

use super::{Paint, Sprite};
use crate::area::{PIXEL, SUBPIXEL_BITS, center};
use crate::target::STRIDE;
use crate::texture::bilinear;
use crate::tile::Tile;

/// How a sprite's texels lie on the target, along x and along y.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    flipped: [bool; 2],
    /// The left and top edges, in subpixels.
    edge: [i32; 2],
}

impl Placement {
    /// `None` if the sprite is scaled or turned.
    #[inline(always)]
    pub fn of(sprite: &Sprite) -> Option<Self> {
        let &[first, across, last, down] = sprite.corners;
        // Rounding may leave the far edge one subpixel off.
        let fits = |axis: usize| ((last[axis] - first[axis]).abs() - sprite.size[axis] * PIXEL).abs() <= 1;
        let is_unit = [sprite.bounds.width(), sprite.bounds.height()] == sprite.size
            && fits(0) & fits(1)
            && (across, down) == ([last[0], first[1]], [first[0], last[1]]);
        is_unit.then(|| Self {
            flipped: [last[0] < first[0], last[1] < first[1]],
            edge: [first[0].min(last[0]), first[1].min(last[1])],
        })
    }
}

#[inline(always)]
pub(super) fn draw<S: Simd, const PLAIN: bool>(
    simd: S,
    tile: &mut Tile,
    sprite: &Sprite,
    Placement { flipped, edge }: Placement,
    paint: Paint<S, PLAIN>,
) {
    let Sprite { area, sheet, size: [width, height], .. } = *sprite;
    // The first pixel's place in the frame as displayed: from texel edges if nearest, otherwise from centres.
    let shift = if sprite.nearest { 0 } else { PIXEL / 2 };
    let (x, y) = (center(area.left) - edge[0] - shift, center(area.top) - edge[1] - shift);
    let (first_column, first_row) = (x >> SUBPIXEL_BITS, y >> SUBPIXEL_BITS);
    let weights = if sprite.nearest { [0, 0] } else { [x & (PIXEL - 1), y & (PIXEL - 1)] };

    let stride = sheet.stride as isize;
    let (top_row, row_step) =
        if flipped[1] { ((height - 1) as isize * stride, -stride) } else { (0, stride) };
    let rows = Rows { simd, texels: sheet.texels, mirrored: flipped[0] };
    let lanes = i32x16::simd_from(simd, std::array::from_fn::<i32, 16, _>(|lane| lane as i32));

    // Strips of 16 columns, so that all that depends on the column is worked out once.
    for strip in (0..area.width()).step_by(16) {
        let (covered, column) = (lanes.simd_lt(area.width() - strip), first_column + strip);
        let start =
            sheet.origin as isize + top_row + if flipped[0] { width - 16 - column } else { column } as isize;
        let pixels = tile.offset(area.left + strip, area.top);
        let pixels = tile.pixels[pixels..].as_chunks_mut::<STRIDE>().0[..area.height() as usize].iter_mut();
        if weights == [0, 0] {
            let mut start = start + first_row as isize * row_step;
            for pixels in pixels {
                let destination = u32x16::from_slice(simd, &pixels[..16]);
                paint.apply(covered, rows.load(start), destination).store_slice(&mut pixels[..16]);
                start += row_step;
            }
            continue;
        }

        let (right, down) = (u32x16::splat(simd, weights[0] as u32), u32x16::splat(simd, weights[1] as u32));
        let (before_frame, past_frame) = (lanes.simd_lt(-column), lanes.simd_ge(width - 1 - column));
        let mut above = [right; 2];
        let mut pixels = pixels;
        for row in first_row..first_row + area.height() + 1 {
            let start = start + row.clamp(0, height - 1) as isize * row_step;
            let (here, next) = (rows.load(start), rows.load(if flipped[0] { start - 1 } else { start + 1 }));
            let below = [before_frame.select(next, here), past_frame.select(here, next)];
            if row > first_row
                && let Some(pixels) = pixels.next()
            {
                let destination = u32x16::from_slice(simd, &pixels[..16]);
                paint
                    .apply(covered, bilinear(above, below, right, down), destination)
                    .store_slice(&mut pixels[..16]);
            }
            above = below;
        }
    }
}

struct Rows<'a, S> {
    simd: S,
    texels: &'a [u32],
    mirrored: bool,
}

impl<S: Simd> Rows<'_, S> {
    /// Lanes that fall outside the frame hold its neighbours or the texture's margin, and must not be used.
    #[inline(always)]
    fn load(&self, start: isize) -> u32x16<S> {
        let texels = u32x16::from_slice(self.simd, &self.texels[start as usize..][..16]);
        if self.mirrored { texels.reverse() } else { texels }
    }
}
