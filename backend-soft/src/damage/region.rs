//! The damaged pixels of a target: a rectangle in each tile.

use tercet_core::Image;

use crate::area::Area;
use crate::target::{Grid, Plane, STRIDE, TILE_HEIGHT, TILE_WIDTH};

/// An area in one word, so that one subtraction tells whether it touches another.
///
/// Its quarters are its left and top, then how far its right and bottom are from [`Self::FAR`].
#[derive(Clone, Copy)]
pub(super) struct Extent(u64);

impl Extent {
    const FAR: i32 = i16::MAX as i32;
    /// The spare bit of each quarter.
    const GUARDS: u64 = 0x8000_8000_8000_8000;
    pub const EMPTY: Self = Self(!Self::GUARDS);

    pub fn new(area: Area) -> Self {
        const { assert!(Image::MAX_SIZE < Self::FAR as u32) };
        match area.is_empty() {
            true => Self::EMPTY,
            false => Self::pack([area.left, area.top, Self::FAR - area.right, Self::FAR - area.bottom]),
        }
    }

    fn pack(quarters: [i32; 4]) -> Self {
        Self(quarters.iter().rfold(0, |word, &quarter| word << 16 | quarter as u64))
    }

    #[inline(always)]
    pub fn area(self) -> Area {
        let quarter = |index: u32| i32::from((self.0 >> (16 * index)) as u16);
        Area {
            left: quarter(0),
            top: quarter(1),
            right: Self::FAR - quarter(2),
            bottom: Self::FAR - quarter(3),
        }
    }

    /// A test of whether an extent touches an area that is not empty.
    #[inline(always)]
    pub fn touching(area: Area) -> impl Fn(Self) -> bool {
        let most = [area.right, area.bottom, Self::FAR - area.left, Self::FAR - area.top];
        let most = Self::pack(most.map(|bound| bound - 1)).0 | Self::GUARDS;
        #[inline(always)]
        move |extent| (most - extent.0) & Self::GUARDS == Self::GUARDS
    }
}

#[derive(Default)]
pub(crate) struct Region {
    grid: Grid,
    /// By tile; `None` in all that are not listed as damaged.
    areas: Vec<Option<Area>>,
    damaged: Vec<usize>,
}

impl Region {
    pub(super) fn reset(&mut self, grid: Grid) {
        self.damaged.drain(..).for_each(|tile| self.areas[tile] = None);
        self.areas.resize(self.areas.len().max(grid.tiles()), None);
        self.grid = grid;
    }

    pub(super) fn add(&mut self, extent: Extent) {
        let area = extent.area();
        for tile in tiles_under(self.grid, area) {
            let part = area.intersect(self.grid.area(tile));
            match &mut self.areas[tile] {
                Some(known) => *known = known.union(part),
                unknown => {
                    *unknown = Some(part);
                    self.damaged.push(tile);
                }
            }
        }
    }

    /// The number of damaged tiles.
    pub fn tiles(&self) -> usize {
        self.damaged.len()
    }

    #[inline(always)]
    pub fn in_tile(&self, tile: usize) -> Option<Area> {
        self.areas[tile]
    }

    /// The box around all of it.
    pub(super) fn bounds(&self) -> Option<Area> {
        self.damaged.iter().filter_map(|&tile| self.areas[tile]).reduce(Area::union)
    }

    pub(super) fn touches(&self, extent: Extent) -> bool {
        let area = extent.area();
        tiles_under(self.grid, area)
            .any(|tile| self.areas[tile].is_some_and(|damage| !damage.intersect(area).is_empty()))
    }
}

fn tiles_under(grid: Grid, area: Area) -> impl Iterator<Item = usize> {
    let span = |first: i32, end: i32, size: i32| (first / size) as usize..((end + size - 1) / size) as usize;
    let columns = span(area.left, area.right, TILE_WIDTH);
    span(area.top, area.bottom, TILE_HEIGHT)
        .flat_map(move |row| columns.clone().map(move |column| row * grid.columns + column))
}

/// Copies an area of the target between two sets of planes for the tile at `whole`.
pub(crate) fn copy_area(from: &[Plane], to: &mut [Plane], whole: Area, area: Area) {
    for (from, to) in from.iter().zip(to) {
        for row in area.top - whole.top..area.bottom - whole.top {
            let start = row as usize * STRIDE + (area.left - whole.left) as usize;
            let span = start..start + area.width() as usize;
            to[span.clone()].copy_from_slice(&from[span]);
        }
    }
}
