//! Scaled and turned sprites, in blocks of 4×4 pixels: a square wastes fewer lanes on slanted edges than a
//! row, and its texels lie closer together.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};

use super::{Paint, Sprite};
use crate::area::{PIXEL, SUBPIXEL_BITS, center, signed_area};
use crate::target::STRIDE;
use crate::texture::{bilinear, fetch, fetch_pairs};
use crate::tile::edges::{BLOCK, Edges};
use crate::tile::lanes::{ROW_ORDER, Square};

/// One coordinate in the frame, in 256ths of a texel, as a function of the pixel.
#[derive(Clone, Copy)]
struct Ramp {
    start: f32,
    across: f32,
    down: f32,
    last: f32,
}

impl Ramp {
    #[inline(always)]
    fn at<S: Simd>(self, columns: f32x16<S>, rows: f32x16<S>) -> u32x16<S> {
        let value = columns * self.across + (rows * self.down + self.start);
        value.max(0.0).min(self.last).to_int::<i32x16<S>>().bitcast()
    }
}

#[inline(always)]
pub(super) fn draw<S: Simd, const SAMPLES: usize, const PLAIN: bool>(
    simd: S,
    sprite: &Sprite,
    mut paint: Paint<S, SAMPLES, PLAIN>,
) {
    let Sprite { corners: &[first, across, last, down], area, sheet, size, .. } = *sprite;
    let extent = signed_area(first, across, down);
    if extent == 0 {
        return;
    }
    let clockwise = if extent > 0 { [first, across, last, down] } else { [first, down, last, across] };
    let Some(mut row_edges) = Edges::<S, 4, SAMPLES>::new(simd, &clockwise, area, &ROW_ORDER) else { return };

    // A frame that is only given a quarter turn, and sits on whole pixels, has nothing to filter.
    let sides = [[across[0] - first[0], across[1] - first[1]], [down[0] - first[0], down[1] - first[1]]];
    let is_turned = |axis: usize| sides[axis][axis] == 0 && sides[axis][1 - axis].abs() == size[axis] * PIXEL;
    let nearest = sprite.nearest || (is_turned(0) && is_turned(1) && (first[0] | first[1]) % PIXEL == 0);

    // Nearest samples lean half a subpixel right and down. Linear ones count from texel centres, and round.
    let (lean, shift) = if nearest { (0.5, 0.0) } else { (0.0, 0.5 - (PIXEL / 2) as f32) };
    let (x, y) = ((center(area.left) - first[0]) as f32 + lean, (center(area.top) - first[1]) as f32 + lean);
    let scale = PIXEL as f32 / extent as f32;
    let ramp = |texels: i32, across: i32, down: i32| {
        let (across, down) = (across as f32 * scale * texels as f32, down as f32 * scale * texels as f32);
        let last = ((texels - 1) * PIXEL) as f32;
        Ramp {
            start: across * x + down * y + shift,
            across: across * PIXEL as f32,
            down: down * PIXEL as f32,
            last,
        }
    };
    let (u, v) = (ramp(size[0], sides[1][1], -sides[1][0]), ramp(size[1], -sides[0][1], sides[0][0]));

    let first_columns = i32x16::simd_from(simd, ROW_ORDER[0]).to_float::<f32x16<S>>();
    let mut rows = i32x16::simd_from(simd, ROW_ORDER[1]).to_float::<f32x16<S>>();
    for top in (0..area.height() as usize).step_by(BLOCK as usize) {
        let (mut edges, mut columns, in_rows) =
            (row_edges, first_columns, rows.simd_lt(area.height() as f32));
        for left in (0..area.width() as usize).step_by(BLOCK as usize) {
            let in_area = in_rows & columns.simd_lt(area.width() as f32);
            let (mut covered, mut any) = (edges.inside(), mask32x16::splat(simd, false));
            for covered in &mut covered {
                *covered &= in_area;
                any |= *covered;
            }
            if any.any_true() {
                let (u, v) = (u.at(columns, rows), v.at(columns, rows));
                let index =
                    (v >> SUBPIXEL_BITS) * sheet.stride as u32 + (u >> SUBPIXEL_BITS) + sheet.origin as u32;
                // On the frame's last column or row the weight is 0, so the neighbour that is read never shows.
                let texels = match nearest {
                    true => fetch(simd, sheet.texels, index),
                    false => {
                        let above = fetch_pairs(simd, sheet.texels, index);
                        let below = fetch_pairs(simd, sheet.texels, index + sheet.stride as u32);
                        bilinear(above, below, u & 0xff, v & 0xff)
                    }
                };
                paint.apply(Square(sprite.start + top * STRIDE + left), covered, texels);
            }
            edges.step(0);
            columns += BLOCK as f32;
        }
        row_edges.step(1);
        rows += BLOCK as f32;
    }
}
