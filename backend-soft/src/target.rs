//! Colour targets, stored tile by tile so that each thread draws into memory of its own.

use tercet_core::Rect;
use tercet_core::render_system::{DeviceError, DeviceResult, TextureDesc};

use crate::area::Area;

pub(crate) const TILE_WIDTH: i32 = 128;
pub(crate) const TILE_HEIGHT: i32 = 64;
/// From one row of a tile to the next. The spare columns, and the spare rows below, let a vector or a block
/// start at any pixel.
pub(crate) const STRIDE: usize = TILE_WIDTH as usize + 16;

/// Premultiplied RGBA8, with red in the low byte.
pub(crate) type TilePixels = [u32; STRIDE * (TILE_HEIGHT as usize + 4)];

/// How a target is cut into tiles, which are numbered row by row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grid {
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn tiles(self) -> usize {
        self.columns * self.rows
    }

    pub fn area(self, tile: usize) -> Area {
        let (left, top) =
            ((tile % self.columns) as i32 * TILE_WIDTH, (tile / self.columns) as i32 * TILE_HEIGHT);
        Area { left, top, right: left + TILE_WIDTH, bottom: top + TILE_HEIGHT }
    }
}

pub(crate) struct Target {
    pub desc: TextureDesc,
    pub grid: Grid,
    pub tiles: Vec<TilePixels>,
    /// Whether the texture of the same id holds the present picture.
    pub is_resolved: bool,
}

impl Target {
    pub fn new(desc: &TextureDesc) -> DeviceResult<Self> {
        let columns = desc.width.div_ceil(TILE_WIDTH as u32) as usize;
        let grid = Grid { columns, rows: desc.height.div_ceil(TILE_HEIGHT as u32) as usize };
        let tiles =
            bytemuck::allocation::try_zeroed_vec(grid.tiles()).map_err(|()| DeviceError::OutOfMemory)?;
        Ok(Self { desc: *desc, grid, tiles, is_resolved: false })
    }

    /// The picture as pieces of rows, top to bottom and left to right, each with its place.
    pub fn spans(&self) -> impl Iterator<Item = (Rect, &[u32])> {
        (0..self.desc.height).flat_map(move |y| {
            let tiles = &self.tiles[(y / TILE_HEIGHT as u32) as usize * self.grid.columns..];
            tiles.iter().zip((0..self.desc.width).step_by(TILE_WIDTH as usize)).map(move |(tile, x)| {
                let width = (self.desc.width - x).min(TILE_WIDTH as u32);
                (
                    Rect::new(x, y, width, 1),
                    &tile[(y % TILE_HEIGHT as u32) as usize * STRIDE..][..width as usize],
                )
            })
        })
    }
}
