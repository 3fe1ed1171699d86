//! The second half of a pass: one thread draws all that was binned for one tile, inside its cache.

mod blend;
mod depth;
mod edges;
mod fragments;
mod output;
mod sprites;
mod triangles;

pub(crate) use depth::DepthTile;

use fearless_simd::{Simd, dispatch};

use crate::area::Area;
use crate::binning::{Job, Run};
use crate::pass::Pass;
use crate::shader::Machine;
use crate::target::{STRIDE, TilePixels};
use triangles::{Canvas, TrianglePainter};

pub(crate) struct Tile<'a> {
    pub index: usize,
    /// Where it lies in the target.
    pub whole: Area,
    /// The part of it that is in the viewport.
    pub area: Area,
    pub pixels: &'a mut TilePixels,
}

impl Tile<'_> {
    /// The index in `pixels` of a pixel of the target.
    #[inline(always)]
    fn offset(&self, x: i32, y: i32) -> usize {
        (y - self.whole.top) as usize * STRIDE + (x - self.whole.left) as usize
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, _: S, color: u32) {
        for y in self.area.top..self.area.bottom {
            let start = self.offset(self.area.left, y);
            self.pixels[start..][..self.area.width() as usize].fill(color);
        }
    }
}

/// One thread's scratch for drawing tiles.
#[derive(Default)]
pub(crate) struct Painter {
    triangles: TrianglePainter,
}

impl Painter {
    /// Draws a tile's part of a wave, starting from the `depth` that the last wave left, if any.
    pub fn draw(
        &mut self,
        pass: &Pass,
        jobs: &[Job],
        tile: &mut Tile,
        clear: Option<u32>,
        machine: &mut Machine,
        depth: Option<Box<DepthTile>>,
    ) {
        if let Some(color) = clear {
            dispatch!(pass.level, simd => tile.fill(simd, color));
        }
        self.triangles.start(depth);
        let index = tile.index;
        let mut canvas = Canvas { pass, jobs, tile, machine };
        for (job, Job { bins, .. }) in jobs.iter().enumerate() {
            for (draw, run) in bins.runs(index) {
                match run {
                    Run::Triangles(triangles) => self.triangles.draw(&mut canvas, job, draw, triangles),
                    Run::Sprites(quads) => {
                        self.triangles.flush(&mut canvas);
                        dispatch!(pass.level, simd => sprites::draw(simd, pass, canvas.tile, draw, quads));
                    }
                }
            }
        }
        self.triangles.flush(&mut canvas);
    }

    /// The depth of the tile just drawn, if it has any.
    pub fn take_depth(&mut self) -> Option<Box<DepthTile>> {
        self.triangles.take_depth()
    }
}
