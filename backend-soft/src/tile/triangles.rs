//! Turns a tile's triangles into 2×2 quads for the fragment shader.
//!
//! Opaque triangles only leave their number in the samples that they win, and are shaded only there, when
//! something else must be drawn or the tile ends. The rest are shaded in order, as they come.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};
use tercet_core::Blend;
use tercet_core::render_system::Stencil;

use super::depth::Tests;
use super::edges::BLOCK;
use super::lanes::{Blocks, COLUMNS};
use super::quads::{NOBODY, Quad, push_quads, split_block};
use super::small::SmallTriangles;
use super::walk::walk;
use super::{Canvas, Tile, fragments, output};
use crate::area::Area;
use crate::binning::Triangle;
use crate::shader::LANES;

/// How many quads may wait to be shaded in order.
const BACKLOG: usize = 1024;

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

#[derive(Default)]
pub(super) struct TrianglePainter {
    winners: Blocks<u32>,
    /// Around the pixels that have a winner.
    won: Option<Area>,
    waiting: Vec<Waiting>,
    groups: Vec<Group>,
    used_groups: usize,
    /// The quads of a row of blocks.
    row: Vec<Quad>,
    /// For a shader that can discard, the depths of each sample of each waiting quad: they are written only
    /// after it has run.
    late_depths: Vec<[f32; 4]>,
}

impl TrianglePainter {
    pub fn draw<const SAMPLES: usize>(
        &mut self,
        canvas: &mut Canvas,
        job: usize,
        draw: u32,
        triangles: &[Triangle],
    ) {
        let pass = canvas.pass;
        let is_opaque = |draw| {
            let pipeline = pass.pipeline(draw);
            pipeline.state.blend == Blend::Opaque
                && !pipeline.shaders.discards
                && matches!(pipeline.state.stencil, Stencil::Off | Stencil::Inside)
        };
        let (opaque, last) =
            (is_opaque(draw), self.groups[..self.used_groups].last().map(|group| group.draw));
        if last.is_some_and(|last| last != draw && !(opaque && is_opaque(last))) {
            self.flush::<SAMPLES>(canvas);
        }
        match opaque {
            true => {
                dispatch!(pass.level, simd => self.find_winners::<_, SAMPLES>(simd, canvas, job, draw, triangles))
            }
            false => {
                dispatch!(pass.level, simd => self.queue_in_order::<_, SAMPLES>(simd, canvas, job, draw, triangles))
            }
        }
    }

    /// Shades all that is waiting.
    pub fn flush<const SAMPLES: usize>(&mut self, canvas: &mut Canvas) {
        if self.used_groups == 0 {
            return;
        }
        let level = canvas.pass.level;
        if let Some(area) = self.won.take() {
            dispatch!(level, simd => self.collect_winners::<_, SAMPLES>(simd, &canvas.tile, area));
        }
        for Group { draw, quads } in
            self.groups[..self.used_groups].iter_mut().filter(|group| !group.quads.is_empty())
        {
            let (pipeline, resources) = (canvas.pass.pipeline(*draw), canvas.pass.resources(*draw));
            let new_stencil = Tests::new(canvas.pass, *draw, &canvas.tile).new_stencil;
            let inputs = fragments::Inputs::of(&pipeline.shaders);
            canvas.machine.bind(&pipeline.shaders.fragment, &resources);
            // Whole vectors are filled with copies of the last quad that draw nothing.
            quads.resize(quads.len().next_multiple_of(4), Quad { mask: 0, ..quads[quads.len() - 1] });
            let mut late_depths = self.late_depths.chunks(LANES / 4 * SAMPLES);
            for quads in quads.chunks_mut(LANES / 4) {
                fragments::interpolate(canvas, &inputs, &self.waiting, quads);
                canvas.machine.run(level, &pipeline.shaders.fragment, &resources, 4 * quads.len());
                if pipeline.shaders.discards {
                    output::discard::<SAMPLES>(
                        canvas,
                        pipeline,
                        quads,
                        late_depths.next().unwrap_or_default(),
                    );
                }
                match new_stencil {
                    Some(count) => {
                        dispatch!(level, simd => output::write_stencil::<_, SAMPLES>(simd, canvas, count, quads))
                    }
                    None => {
                        dispatch!(level, simd => output::write_color::<_, SAMPLES>(simd, canvas, pipeline, quads))
                    }
                }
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
    fn find_winners<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        canvas: &mut Canvas,
        job: usize,
        draw: u32,
        triangles: &[Triangle],
    ) {
        let (tests, group) = (Tests::new(canvas.pass, draw, &canvas.tile), self.open_group(draw) as u32);
        canvas.buffers.prepare::<SAMPLES>(&tests);
        self.winners.grow(SAMPLES, NOBODY);
        let (vertices, winners) = (&canvas.jobs[job].vertices, self.winners.get::<SAMPLES>());
        let may_be_small = SAMPLES == 1 && tests.writes_depth && tests.stencil.is_none();
        let mut following = triangles.chunks(16).skip(1);
        for triangles in triangles.chunks(16) {
            vertices.prefetch(following.next().unwrap_or_default());
            let first = self.waiting.len() as u32;
            self.waiting.extend(triangles.iter().map(|&triangle| Waiting {
                triangle,
                job: job as u32,
                group,
            }));
            let (mut small, mut won) = (None, self.won);
            if may_be_small {
                small = Some(SmallTriangles::new(simd, vertices, triangles, tests.area, canvas.tile.whole));
            }
            for (lane, (number, &triangle)) in (first..).zip(triangles).enumerate() {
                if let Some(small) = small.as_ref().filter(|small| small.lanes >> lane & 1 != 0) {
                    let depths = canvas.buffers.depth.get::<SAMPLES>().as_flattened_mut();
                    small.draw(lane, number, depths, winners.as_flattened_mut());
                    continue;
                }
                let number = u32x16::splat(simd, number);
                let walked = walk::<S, SAMPLES>(
                    simd,
                    &canvas.tile,
                    canvas.buffers,
                    vertices.places(triangle),
                    &tests,
                    #[inline(always)]
                    |block, passed, _| {
                        for (winners, passed) in winners[block].iter_mut().zip(passed) {
                            winners.0 = *passed.select(number, u32x16::simd_from(simd, winners.0));
                        }
                    },
                );
                won = won.into_iter().chain(walked).reduce(Area::union);
            }
            self.won = won
                .into_iter()
                .chain(small.filter(|small| small.lanes != 0).map(|small| small.area))
                .reduce(Area::union);
        }
    }

    /// Gives each group the quads in which its triangles won a sample, and empties the visibility buffer.
    #[inline(always)]
    fn collect_winners<S: Simd, const SAMPLES: usize>(&mut self, simd: S, tile: &Tile, area: Area) {
        let span = |first: i32, end: i32, origin: i32| {
            ((first - origin) / BLOCK) as usize..((end - origin) / BLOCK) as usize
        };
        let winners = self.winners.get::<SAMPLES>();
        for row in span(area.top, area.bottom, tile.whole.top) {
            if SAMPLES == 1 {
                self.row.resize(16 * COLUMNS, Quad::default());
                let mut count = 0;
                for column in span(area.left, area.right, tile.whole.left) {
                    let numbers = std::mem::replace(&mut winners[row * COLUMNS + column][0].0, [NOBODY; 16]);
                    count +=
                        split_block(u32x16::simd_from(simd, numbers), [column, row], &mut self.row[count..]);
                }
                match &mut self.groups[..self.used_groups] {
                    [only] => only.quads.extend_from_slice(&self.row[..count]),
                    groups => {
                        for &quad in &self.row[..count] {
                            groups[self.waiting[quad.triangle as usize].group as usize].quads.push(quad);
                        }
                    }
                }
                continue;
            }
            for block in span(area.left, area.right, tile.whole.left).map(|column| row * COLUMNS + column) {
                let samples = &mut winners[block];
                // 16 bits for each sample.
                let mut left = 0;
                for (sample, numbers) in samples.iter().enumerate() {
                    left |= u32x16::simd_from(simd, numbers.0).simd_ne(NOBODY).to_bitmask() << (16 * sample);
                }
                while left != 0 {
                    let (first, mut lanes) = (left.trailing_zeros() as usize, 0);
                    let number = samples[first / 16 % SAMPLES].0[first % 16];
                    for (sample, numbers) in samples.iter().enumerate() {
                        lanes |=
                            u32x16::simd_from(simd, numbers.0).simd_eq(number).to_bitmask() << (16 * sample);
                    }
                    left &= !lanes;
                    let group = self.waiting[number as usize].group;
                    push_quads::<SAMPLES>(&mut self.groups[group as usize].quads, number, block, lanes);
                }
                samples.iter_mut().for_each(|numbers| numbers.0 = [NOBODY; 16]);
            }
        }
    }

    #[inline(always)]
    fn queue_in_order<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        canvas: &mut Canvas,
        job: usize,
        draw: u32,
        triangles: &[Triangle],
    ) {
        let mut tests = Tests::new(canvas.pass, draw, &canvas.tile);
        canvas.buffers.prepare::<SAMPLES>(&tests);
        // What a shader may discard is written only after it has run. Otherwise the walk is all that a clip needs.
        let discards = canvas.pass.pipeline(draw).shaders.discards;
        let (is_late, is_shaded) = (discards && tests.writes_depth, discards || tests.new_stencil.is_none());
        if discards {
            (tests.writes_depth, tests.new_stencil) = (false, None);
        }
        for &triangle in triangles {
            let (group, number) = (self.open_group(draw), self.waiting.len() as u32);
            let (quads, late_depths) = (&mut self.groups[group].quads, &mut self.late_depths);
            self.waiting.push(Waiting { triangle, job: job as u32, group: group as u32 });
            walk::<S, SAMPLES>(
                simd,
                &canvas.tile,
                canvas.buffers,
                canvas.jobs[job].vertices.places(triangle),
                &tests,
                #[inline(always)]
                |block, passed, depth| {
                    let mut lanes = 0;
                    for (sample, passed) in passed.into_iter().enumerate() {
                        lanes |= passed.to_bitmask() << (16 * sample);
                    }
                    if lanes == 0 || !is_shaded {
                        return;
                    }
                    let first = quads.len();
                    push_quads::<SAMPLES>(quads, number, block, lanes);
                    if is_late {
                        for quad in &quads[first..] {
                            let (_, within) = quad.place();
                            late_depths.extend(depth.iter().map(|depth| depth.as_chunks::<4>().0[within]));
                        }
                    }
                },
            );
            if quads.len() >= BACKLOG {
                self.flush::<SAMPLES>(canvas);
            }
        }
    }
}
