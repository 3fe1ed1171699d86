//! Sprites at one texel to a pixel, upright or flipped: rows of texels are loaded whole, with no gathering.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16, u32x16};

use super::{Paint, Sprite};
use crate::area::{Area, PIXEL, SUBPIXEL_BITS, center, sample_offset};
use crate::memory::prefetch;
use crate::target::STRIDE;
use crate::texture::bilinear;
use crate::tile::lanes::Strip;

/// How a sprite's texels lie on the target, along x and along y.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    flipped: [bool; 2],
    /// The left and top edges, in subpixels.
    edge: [i32; 2],
    /// The right and bottom ones.
    far_edge: [i32; 2],
}

impl Placement {
    /// `None` if the sprite is scaled or turned, or needs a nearest texel for a pixel whose centre is outside it.
    #[inline(always)]
    pub fn of(sprite: &Sprite, samples: usize) -> Option<Self> {
        let &[first, across, last, down] = sprite.corners;
        // Rounding may leave the far edge one subpixel off.
        let fits = |axis: usize| ((last[axis] - first[axis]).abs() - sprite.size[axis] * PIXEL).abs() <= 1;
        let bounds = Area::around(&[first, last], if sprite.nearest { samples } else { 1 });
        let is_unit = [bounds.width(), bounds.height()] == sprite.size
            && fits(0) & fits(1)
            && (across, down) == ([last[0], first[1]], [first[0], last[1]]);
        is_unit.then(|| Self {
            flipped: [last[0] < first[0], last[1] < first[1]],
            edge: [first[0].min(last[0]), first[1].min(last[1])],
            far_edge: [first[0].max(last[0]), first[1].max(last[1])],
        })
    }

    /// Keeps the samples that lie between the edges along an axis, given their pixels' centres.
    #[inline(always)]
    fn narrow<S: Simd, const SAMPLES: usize>(
        &self,
        mut covered: [mask32x16<S>; SAMPLES],
        axis: usize,
        centers: i32x16<S>,
    ) -> [mask32x16<S>; SAMPLES] {
        // With one sample, the sprite's area is exactly what it covers.
        if SAMPLES > 1 {
            for (sample, covered) in covered.iter_mut().enumerate() {
                let at = centers + sample_offset(SAMPLES, sample)[axis];
                *covered &= at.simd_ge(self.edge[axis]) & at.simd_lt(self.far_edge[axis]);
            }
        }
        covered
    }
}

#[inline(always)]
pub(super) fn draw<S: Simd, const SAMPLES: usize, const PLAIN: bool>(
    simd: S,
    sprite: &Sprite,
    placement @ Placement { flipped, edge, .. }: Placement,
    mut paint: Paint<S, SAMPLES, PLAIN>,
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
    let rows =
        Rows { simd, texels: sheet.texels, mirrored: flipped[0], ahead: if flipped[0] { -32 } else { 32 } };
    let lanes = i32x16::simd_from(simd, std::array::from_fn::<i32, 16, _>(|lane| lane as i32));

    // Strips of 16 columns, so that all that depends on the column is worked out once.
    for strip in (0..area.width()).step_by(16) {
        let (covered, column) = ([lanes.simd_lt(area.width() - strip); SAMPLES], first_column + strip);
        let covered = placement.narrow(covered, 0, lanes * PIXEL + center(area.left + strip));
        let start =
            sheet.origin as isize + top_row + if flipped[0] { width - 16 - column } else { column } as isize;
        let strip = Column { placement, covered, top: area.top, start: sprite.start + strip as usize };
        if weights == [0, 0] {
            let mut start = start + first_row as isize * row_step;
            for row in 0..area.height() {
                strip.paint(&mut paint, row, rows.load(start));
                start += row_step;
            }
            continue;
        }

        let (right, down) = (u32x16::splat(simd, weights[0] as u32), u32x16::splat(simd, weights[1] as u32));
        let (before_frame, past_frame) = (lanes.simd_lt(-column), lanes.simd_ge(width - 1 - column));
        let mut above = [right; 2];
        for row in first_row..first_row + area.height() + 1 {
            let start = start + row.clamp(0, height - 1) as isize * row_step;
            let (here, next) = (rows.load(start), rows.load(if flipped[0] { start - 1 } else { start + 1 }));
            let below = [before_frame.select(next, here), past_frame.select(here, next)];
            if row > first_row {
                strip.paint(&mut paint, row - first_row - 1, bilinear(above, below, right, down));
            }
            above = below;
        }
    }
}

/// Where a strip of 16 columns goes.
struct Column<S: Simd, const SAMPLES: usize> {
    placement: Placement,
    covered: [mask32x16<S>; SAMPLES],
    /// Its first row in the target, and its first index in a plane.
    top: i32,
    start: usize,
}

impl<S: Simd, const SAMPLES: usize> Column<S, SAMPLES> {
    #[inline(always)]
    fn paint<const PLAIN: bool>(&self, paint: &mut Paint<S, SAMPLES, PLAIN>, row: i32, texels: u32x16<S>) {
        let covered =
            self.placement.narrow(self.covered, 1, i32x16::splat(texels.simd, center(self.top + row)));
        paint.apply(Strip(self.start + row as usize * STRIDE), covered, texels);
    }
}

struct Rows<'a, S> {
    simd: S,
    texels: &'a [u32],
    mirrored: bool,
    ahead: isize,
}

impl<S: Simd> Rows<'_, S> {
    /// Lanes that fall outside the frame hold its neighbours or the texture's margin, and must not be used.
    #[inline(always)]
    fn load(&self, start: isize) -> u32x16<S> {
        // Strips run down the rows, which the processor does not foresee: so this asks for the strip after next.
        prefetch(self.texels, start.wrapping_add(self.ahead) as usize);
        let texels = u32x16::from_slice(self.simd, &self.texels[start as usize..][..16]);
        if self.mirrored { texels.reverse() } else { texels }
    }
}
