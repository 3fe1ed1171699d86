//! Turns a tile's triangles into 2×2 quads for the fragment shader.
//!
//! Opaque triangles only leave their number in the pixels that they win, and each pixel is shaded once, when
//! something else must be drawn or the tile ends. The rest are shaded in order, as they come.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};
use tercet_core::{Blend, Depth};

use super::depth::{BLOCKS, COLUMNS, DepthTile, DepthUse};
use super::edges::BLOCK;
use super::{Tile, fragments, output};
use crate::area::Area;
use crate::binning::{Job, Triangle};
use crate::pass::Pass;
use crate::shader::{LANES, Machine};

/// In the visibility buffer, a pixel that no triangle has won.
const NOBODY: u32 = u32::MAX;
/// How many quads may wait to be shaded in order.
const BACKLOG: usize = 1024;

/// What drawing a tile reads and writes.
pub(super) struct Canvas<'a, 'b> {
    pub pass: &'a Pass<'a>,
    pub jobs: &'a [Job],
    pub tile: &'a mut Tile<'b>,
    pub machine: &'a mut Machine,
}

/// 2×2 pixels of one triangle.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Quad {
    /// An index into the waiting triangles.
    pub triangle: u32,
    /// Four times its block's index, plus its place in the block.
    pub place: u16,
    /// A bit for each pixel that is drawn.
    pub mask: u16,
}

impl Quad {
    /// The column and row in the tile of its top left pixel.
    #[inline(always)]
    pub fn corner(self) -> (usize, usize) {
        let (block, within) = (usize::from(self.place) / 4 % BLOCKS, usize::from(self.place) % 4);
        (4 * (block % COLUMNS) + 2 * (within % 2), 4 * (block / COLUMNS) + 2 * (within / 2))
    }
}

/// A triangle that has been walked and not yet shaded.
#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pub triangle: Triangle,
    pub job: u32,
    group: u32,
}

/// The waiting quads of one draw.
#[derive(Default)]
struct Group {
    draw: u32,
    quads: Vec<Quad>,
}

#[repr(C, align(64))]
struct Winners([[u32; 16]; BLOCKS]);

pub(super) struct TrianglePainter {
    depth: Box<DepthTile>,
    /// Whether `depth` belongs to the present tile.
    has_depth: bool,
    winners: Box<Winners>,
    /// Around the pixels that have a winner.
    won: Option<Area>,
    waiting: Vec<Waiting>,
    groups: Vec<Group>,
    used_groups: usize,
    /// For a shader that can discard, each waiting quad's depths: they are written only after it has run.
    late_depths: Vec<[f32; 4]>,
}

impl Default for TrianglePainter {
    fn default() -> Self {
        Self {
            depth: DepthTile::new(),
            has_depth: false,
            winners: Box::new(Winners([[NOBODY; 16]; BLOCKS])),
            won: None,
            waiting: Vec::new(),
            groups: Vec::new(),
            used_groups: 0,
            late_depths: Vec::new(),
        }
    }
}

impl TrianglePainter {
    pub fn start(&mut self, depth: Option<Box<DepthTile>>) {
        self.has_depth = depth.is_some();
        if let Some(depth) = depth {
            self.depth = depth;
        }
    }

    pub fn take_depth(&mut self) -> Option<Box<DepthTile>> {
        self.has_depth.then(|| std::mem::replace(&mut self.depth, DepthTile::new()))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, job: usize, draw: u32, triangles: &[Triangle]) {
        let level = canvas.pass.level;
        if !std::mem::replace(&mut self.has_depth, true) {
            dispatch!(level, simd => self.depth.clear(simd, canvas.tile));
        }
        let is_opaque = |draw| {
            let pipeline = canvas.pass.pipeline(draw);
            pipeline.state.blend == Blend::Opaque && !pipeline.shaders.discards
        };
        let (opaque, last) =
            (is_opaque(draw), self.groups[..self.used_groups].last().map(|group| group.draw));
        if last.is_some_and(|last| last != draw && !(opaque && is_opaque(last))) {
            self.flush(canvas);
        }
        match opaque {
            true => dispatch!(level, simd => self.find_winners(simd, canvas, job, draw, triangles)),
            false => dispatch!(level, simd => self.queue_in_order(simd, canvas, job, draw, triangles)),
        }
    }

    /// Shades all that is waiting.
    pub fn flush(&mut self, canvas: &mut Canvas) {
        if self.used_groups == 0 {
            return;
        }
        let level = canvas.pass.level;
        if let Some(area) = self.won.take() {
            dispatch!(level, simd => self.collect_winners(simd, canvas.tile, area));
        }
        for Group { draw, quads } in
            self.groups[..self.used_groups].iter_mut().filter(|group| !group.quads.is_empty())
        {
            let (pipeline, resources) = (canvas.pass.pipeline(*draw), canvas.pass.resources(*draw));
            canvas.machine.bind(&pipeline.shaders.fragment, &resources);
            // Whole vectors are filled with copies of the last quad that draw nothing.
            quads.resize(quads.len().next_multiple_of(4), Quad { mask: 0, ..quads[quads.len() - 1] });
            let mut late_depths = self.late_depths.chunks(LANES / 4);
            for quads in quads.chunks_mut(LANES / 4) {
                dispatch!(level, simd => fragments::interpolate(simd, canvas, &pipeline.shaders, &self.waiting, quads));
                canvas.machine.run(level, &pipeline.shaders.fragment, &resources, 4 * quads.len());
                if pipeline.shaders.discards {
                    output::discard(
                        canvas,
                        pipeline,
                        quads,
                        late_depths.next().unwrap_or_default(),
                        &mut self.depth,
                    );
                }
                dispatch!(level, simd => output::write(simd, canvas, pipeline, quads));
            }
            quads.clear();
        }
        self.used_groups = 0;
        self.waiting.clear();
        self.late_depths.clear();
    }

    /// The group that takes a draw's quads.
    fn open_group(&mut self, draw: u32) -> usize {
        if self.groups[..self.used_groups].last().is_none_or(|group| group.draw != draw) {
            self.groups.resize_with(self.groups.len().max(self.used_groups + 1), Group::default);
            self.groups[self.used_groups].draw = draw;
            self.used_groups += 1;
        }
        self.used_groups - 1
    }

    #[inline(always)]
    fn find_winners<S: Simd>(
        &mut self,
        simd: S,
        canvas: &Canvas,
        job: usize,
        draw: u32,
        triangles: &[Triangle],
    ) {
        let (depth, group) = (canvas.pass.pipeline(draw).state.depth, self.open_group(draw) as u32);
        let usage = DepthUse { test: depth != Depth::Off, write: depth == Depth::TestAndWrite };
        let (vertices, winners) = (&canvas.jobs[job].vertices, &mut self.winners.0);
        let mut won = self.won;
        for &triangle in triangles {
            let number = u32x16::splat(simd, self.waiting.len() as u32);
            let walked = self.depth.walk(
                simd,
                canvas.tile,
                vertices.places(triangle),
                usage,
                #[inline(always)]
                |block, passed, _| {
                    winners[block] = passed.select(number, u32x16::simd_from(simd, winners[block])).to_array()
                },
            );
            if let Some(area) = walked {
                won = Some(won.map_or(area, |won| won.union(area)));
                self.waiting.push(Waiting { triangle, job: job as u32, group });
            }
        }
        self.won = won;
    }

    /// Gives each group the quads in which its triangles won a pixel, and empties the visibility buffer.
    #[inline(always)]
    fn collect_winners<S: Simd>(&mut self, simd: S, tile: &Tile, area: Area) {
        let span = |first: i32, end: i32, origin: i32| {
            ((first - origin) / BLOCK) as usize..((end - origin) / BLOCK) as usize
        };
        for row in span(area.top, area.bottom, tile.whole.top) {
            for block in span(area.left, area.right, tile.whole.left).map(|column| row * COLUMNS + column) {
                let numbers = &mut self.winners.0[block];
                let vector = u32x16::simd_from(simd, *numbers);
                let mut left = vector.simd_ne(NOBODY).to_bitmask() as u32;
                while left != 0 {
                    let number = numbers[left.trailing_zeros() as usize % 16];
                    let lanes = vector.simd_eq(number).to_bitmask() as u32;
                    left &= !lanes;
                    let group = self.waiting[number as usize].group;
                    push_quads(&mut self.groups[group as usize].quads, number, block, lanes);
                }
                *numbers = [NOBODY; 16];
            }
        }
    }

    #[inline(always)]
    fn queue_in_order<S: Simd>(
        &mut self,
        simd: S,
        canvas: &mut Canvas,
        job: usize,
        draw: u32,
        triangles: &[Triangle],
    ) {
        let pipeline = canvas.pass.pipeline(draw);
        let writes = pipeline.state.depth == Depth::TestAndWrite;
        let is_late = writes && pipeline.shaders.discards;
        let usage = DepthUse { test: pipeline.state.depth != Depth::Off, write: writes && !is_late };
        for &triangle in triangles {
            let (group, number) = (self.open_group(draw), self.waiting.len() as u32);
            let (quads, late_depths) = (&mut self.groups[group].quads, &mut self.late_depths);
            self.waiting.push(Waiting { triangle, job: job as u32, group: group as u32 });
            self.depth.walk(
                simd,
                canvas.tile,
                canvas.jobs[job].vertices.places(triangle),
                usage,
                #[inline(always)]
                |block, passed, depth| {
                    let lanes = passed.to_bitmask() as u32;
                    if lanes == 0 {
                        return;
                    }
                    let first = quads.len();
                    push_quads(quads, number, block, lanes);
                    if is_late {
                        let depths: [[f32; 4]; 4] = bytemuck::cast(depth.to_array());
                        late_depths
                            .extend(quads[first..].iter().map(|quad| depths[usize::from(quad.place) % 4]));
                    }
                },
            );
            if quads.len() >= BACKLOG {
                self.flush(canvas);
            }
        }
    }
}

/// Appends those quads of a block that have any of `lanes`, with no branch on which they are.
#[inline(always)]
fn push_quads(quads: &mut Vec<Quad>, triangle: u32, block: usize, lanes: u32) {
    let (first, mut kept) = (quads.len(), 0);
    quads.extend_from_slice(&[Quad::default(); 4]);
    let room = &mut quads[first..first + 4];
    for within in 0..4 {
        let mask = (lanes >> (4 * within)) as u16 & 0xf;
        room[kept % 4] = Quad { triangle, place: (4 * block + within) as u16, mask };
        kept += usize::from(mask != 0);
    }
    quads.truncate(first + kept);
}
