//! Draws one pass: geometry is shaded and binned in parallel, then tiles are drawn in parallel.

use fearless_simd::{Level, dispatch};
use tercet_core::render_system::*;

use crate::area::Area;
use crate::binning::{Job, Plan};
use crate::geometry::Geometry;
use crate::shader::{Machine, Resources, Shaders};
use crate::target::{Grid, Target};
use crate::texture::Texture;
use crate::tile::{DepthTile, Painter, Tile};

pub(crate) struct Pipeline {
    pub shaders: Shaders,
    pub state: RasterState,
    pub stock_sprites: bool,
}

/// What draws refer to by id.
#[derive(Default)]
pub(crate) struct Store {
    pub textures: Slots<TextureId, Texture>,
    pub geometries: Slots<GeometryId, Geometry>,
    pub pipelines: Slots<PipelineId, Pipeline>,
}

/// All that the threads read while they draw a pass.
pub(crate) struct Pass<'a> {
    pub level: Level,
    pub frame: &'a Frame<'a>,
    pub store: &'a Store,
    pub draws: &'a [Draw],
    pub viewport: Area,
    pub grid: Grid,
}

impl<'a> Pass<'a> {
    pub fn new(level: Level, frame: &'a Frame, pass: &RenderPass, store: &'a Store, grid: Grid) -> Self {
        let draws = frame.draws_of(pass);
        Self { level, frame, store, draws, viewport: pass.viewport.into(), grid }
    }

    #[inline(always)]
    pub fn pipeline(&self, draw: u32) -> &'a Pipeline {
        &self.store.pipelines[self.draws[draw as usize].pipeline]
    }

    pub fn resources(&self, draw: u32) -> Resources<'a> {
        let draw = &self.draws[draw as usize];
        Resources {
            uniforms: draw
                .uniforms
                .map(|start| self.frame.uniforms.get(start as usize..).unwrap_or_default()),
            tables: self.frame.tables_of(draw).map(|table| table.rows),
            bindings: self.frame.textures_of(draw),
            textures: &self.store.textures,
        }
    }

    /// A table, as the rows that the engine's layout gives it.
    #[inline(always)]
    pub fn table<T: bytemuck::Pod>(&self, draw: u32, slot: usize) -> &'a [T] {
        bytemuck::cast_slice(self.frame.tables[self.draws[draw as usize].tables[slot] as usize].rows)
    }
}

/// The buffers that passes reuse.
#[derive(Default)]
pub(crate) struct Rasterizer {
    plan: Plan,
    jobs: Vec<Job>,
    threads: Vec<Thread>,
    /// Each tile's depth between the waves of a pass that has several.
    depths: Vec<Option<Box<DepthTile>>>,
}

/// Aligned, so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Thread {
    machine: Machine,
    painter: Painter,
}

impl Rasterizer {
    pub fn draw(&mut self, pass: &Pass, clear: Option<[u8; 4]>, target: &mut Target) {
        let workers = pass.frame.workers;
        self.threads.resize_with(workers.threads(), Thread::default);
        self.depths.clear();
        self.depths.resize_with(target.tiles.len(), || None);
        target.is_resolved = false;

        let mut clear = clear.map(u32::from_le_bytes);
        self.plan.start(pass, workers.threads());
        loop {
            let (used, is_last) = self.plan.next_wave(pass, &mut self.jobs);
            workers.run(&mut self.threads, self.jobs[..used].iter_mut(), |thread, job| {
                dispatch!(pass.level, simd => job.run(simd, pass, &mut thread.machine));
            });

            let jobs = &self.jobs[..used];
            let tiles = target.tiles.iter_mut().zip(&mut self.depths).enumerate();
            workers.run(&mut self.threads, tiles, |Thread { machine, painter }, (index, (pixels, depth))| {
                let whole = pass.grid.area(index);
                let mut tile = Tile { index, whole, area: whole.intersect(pass.viewport), pixels };
                if !tile.area.is_empty() {
                    painter.draw(pass, jobs, &mut tile, clear, machine, depth.take());
                    *depth = (!is_last).then(|| painter.take_depth()).flatten();
                }
            });
            clear = None;
            if is_last {
                break;
            }
        }
    }
}
