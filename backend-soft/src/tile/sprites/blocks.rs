//! Scaled and turned sprites, in blocks of 4×4 pixels: a square wastes fewer lanes on slanted edges than a
//! row, and its texels lie closer together.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};

use super::{Paint, Sprite, Surface, Tint};
use crate::area::{PIXEL, SUBPIXEL_BITS, center, signed_area};
use crate::target::STRIDE;
use crate::texture::{Sheet, Squares, bilinear};
use crate::tile::edges::{BLOCK, Edges};
use crate::tile::lanes::{COLUMNS, ROW_ORDER, Square};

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

/// Blocks are painted once this many are waiting.
const BACKLOG: usize = 16;
/// That, and a whole row of a tile more.
const CAPACITY: usize = BACKLOG + COLUMNS + 1;

/// Blocks whose texels have been found and not yet loaded, of any number of sprites with one brush.
///
/// Finding them in one loop and painting them in another keeps both free of branches and of waits.
pub(super) struct Blocks<'a, S: Simd, const SAMPLES: usize> {
    /// The texture's slot, whether the nearest texel is taken, and the tint.
    brush: Option<(usize, bool, Tint)>,
    sheet: Sheet<'a>,
    squares: Squares<'a, S, CAPACITY>,
    /// The weights of the right and the lower texels, in the two halves.
    weights: [u32x16<S>; CAPACITY],
    covered: [[mask32x16<S>; SAMPLES]; CAPACITY],
    starts: [u16; CAPACITY],
}

impl<'a, S: Simd, const SAMPLES: usize> Blocks<'a, S, SAMPLES> {
    #[inline(always)]
    pub fn new(simd: S, sheet: Sheet<'a>) -> Self {
        Self {
            brush: None,
            sheet,
            squares: Squares::new(simd),
            weights: [u32x16::splat(simd, 0); CAPACITY],
            covered: [[mask32x16::splat(simd, false); SAMPLES]; CAPACITY],
            starts: [0; CAPACITY],
        }
    }

    /// Paints all that are waiting.
    #[inline(never)]
    pub fn flush(&mut self, simd: S, surface: &mut Surface<SAMPLES>) {
        if let Some((_, nearest, tint)) = self.brush.filter(|_| self.squares.len() > 0) {
            simd.vectorize(
                #[inline(always)]
                || match surface.is_plain(tint) {
                    true => self.paint(nearest, surface.paint::<S, true>(simd, tint)),
                    false => self.paint(nearest, surface.paint::<S, false>(simd, tint)),
                },
            );
        }
        self.squares.reset(self.sheet.texels, self.sheet.stride);
    }

    #[inline(always)]
    fn paint<const PLAIN: bool>(&self, nearest: bool, mut paint: Paint<S, SAMPLES, PLAIN>) {
        for block in 0..self.squares.len().min(CAPACITY) {
            // On the frame's last column or row the weight is 0, so the neighbour that is read never shows.
            let texels = if nearest {
                self.squares.first(block)
            } else {
                let ([above, below], weights) = (self.squares.all(block), self.weights[block]);
                bilinear(above, below, weights & 0xffff, weights >> 16)
            };
            paint.apply(Square(self.starts[block].into()), self.covered[block], texels);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, simd: S, sprite: &Sprite<'a>, surface: &mut Surface<SAMPLES>) {
        let Sprite { corners: &[first, across, last, down], area, sheet, size, .. } = *sprite;
        let extent = signed_area(first, across, down);
        if extent == 0 {
            return;
        }
        // With one sample, an upright sprite covers exactly its area.
        let is_upright = SAMPLES == 1 && (across, down) == ([last[0], first[1]], [first[0], last[1]]);
        let mut row_edges = Edges::<S, 4, SAMPLES>::none(simd);
        if !is_upright {
            let clockwise =
                if extent > 0 { [first, across, last, down] } else { [first, down, last, across] };
            let Some(edges) = Edges::new(simd, &clockwise, area, &ROW_ORDER) else { return };
            row_edges = edges;
        }

        // A frame that is only given a quarter turn, and sits on whole pixels, has nothing to filter.
        let sides = [[across[0] - first[0], across[1] - first[1]], [down[0] - first[0], down[1] - first[1]]];
        let is_turned =
            |axis: usize| sides[axis][axis] == 0 && sides[axis][1 - axis].abs() == size[axis] * PIXEL;
        let nearest = sprite.nearest || (is_turned(0) && is_turned(1) && (first[0] | first[1]) % PIXEL == 0);

        if self.brush != Some((sprite.slot, nearest, sprite.tint)) {
            self.sheet = sheet;
            self.flush(simd, surface);
            self.brush = Some((sprite.slot, nearest, sprite.tint));
        }

        // Nearest samples lean half a subpixel right and down. Linear ones count from texel centres, and round.
        let (lean, shift) = if nearest { (0.5, 0.0) } else { (0.0, 0.5 - (PIXEL / 2) as f32) };
        let (x, y) =
            ((center(area.left) - first[0]) as f32 + lean, (center(area.top) - first[1]) as f32 + lean);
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
                let (u, v, block) = (u.at(columns, rows), v.at(columns, rows), self.squares.len());
                let index =
                    (v >> SUBPIXEL_BITS) * sheet.stride as u32 + (u >> SUBPIXEL_BITS) + sheet.origin as u32;
                (self.weights[block], self.covered[block]) = ((u & 0xff) | ((v & 0xff) << 16), covered);
                self.starts[block] = (sprite.start + top * STRIDE + left) as u16;
                self.squares.push(index, any.any_true());
                edges.step(0);
                columns += BLOCK as f32;
            }
            row_edges.step(1);
            rows += BLOCK as f32;
            if self.squares.len() >= BACKLOG {
                self.flush(simd, surface);
            }
        }
    }
}
