//! Tercet's software backend. It needs no driver, and gives the same bytes at every thread count and
//! instruction set.
//!
//! A pass is drawn in two parallel steps: `binning` shades vertices and sorts primitives into tiles, then `tile`
//! draws each tile. Both run the material's WGSL through the interpreter in `shader`. Before that, `damage` finds
//! the part of the target that differs from its last frame, and the rest is left as it is.
//!
//! The feature `window` lets it present. It cannot wait for the display's refresh, so vsync changes nothing.

mod area;
mod binning;
mod damage;
mod geometry;
mod memory;
mod pass;
mod pixel;
mod shader;
mod simd;
mod surface;
mod target;
mod texture;
mod tile;

pub use simd::SimdCap;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;
use tercet_core::render_system::*;
use tercet_core::{Image, Workers};

use damage::{Inputs, Order, Region, Submission, Tracker, Verdict};
use geometry::Geometry;
use pass::{Pass, Pipeline, Rasterizer, Store};
use surface::Surface;
use target::{Encoding, Grid, Reads, Target};
use texture::Texture;
use tile::DepthStencil;

const NAME: &str = "soft";

/// How the software backend uses the processor. Neither option changes a pixel.
#[derive(Clone, Copy, Debug, Default)]
pub struct SoftOptions {
    /// The number of threads; `None` for one on each core.
    pub threads: Option<usize>,
    /// The widest instruction set to use; `None` for the best there is.
    pub simd: Option<SimdCap>,
}

/// The software backend.
pub struct SoftRenderSystem {
    caps: Caps,
    level: Level,
    store: Store,
    /// A target that is sampled also has a texture of the same id.
    targets: Slots<TextureId, Target>,
    /// By tile. A tile takes memory only if its depth must outlast its drawing.
    depths: Slots<TextureId, Vec<DepthStencil>>,
    reads: Reads,
    surfaces: Slots<SurfaceId, Surface>,
    /// For large pictures that are read or presented, when the root's are not at hand. They start only then.
    workers: Workers,
    rasterizer: Rasterizer,
    order: Order,
    tracker: Tracker,
    skips: bool,
    tiles_drawn: Arc<AtomicUsize>,
}

impl SoftRenderSystem {
    /// Starts the backend, which cannot fail.
    pub fn new(options: &SoftOptions) -> Self {
        let level = options.simd.map_or_else(Level::new, SimdCap::level);
        let workers = Workers::new(options.threads);
        let threads = workers.threads();
        let caps = Caps {
            backend: NAME,
            device: format!(
                "CPU ({}, {threads} thread{})",
                simd::name(level),
                if threads == 1 { "" } else { "s" }
            ),
            hardware: false,
            presents: cfg!(feature = "window"),
            half_float: true,
            max_texture_size: Image::MAX_SIZE,
            max_table_rows: 1 << 28,
            shares_memory: true,
            threads: Some(threads),
        };
        Self {
            caps,
            level,
            store: Store::default(),
            targets: Slots::default(),
            depths: Slots::default(),
            reads: Reads::default(),
            surfaces: Slots::default(),
            workers,
            rasterizer: Rasterizer::default(),
            order: Order::default(),
            tracker: Tracker::default(),
            skips: true,
            tiles_drawn: Arc::default(),
        }
    }

    /// Draws every tile of every frame, changed or not. The pixels are the same.
    pub fn without_skipping(self) -> Self {
        Self { skips: false, ..self }
    }

    /// Adds to `counter` the tiles, of 128×64 pixels, that each frame draws in each target.
    pub fn counting_tiles(self, counter: Arc<AtomicUsize>) -> Self {
        Self { tiles_drawn: counter, ..self }
    }

    /// Draws some of a frame's passes, which have one target.
    fn draw(&mut self, frame: &Frame, passes: &[usize], may_skip: bool) -> DeviceResult<()> {
        let (id, all) = (frame.passes[passes[0]].color, passes.iter().map(|&index| &frame.passes[index]));
        for draw in all.clone().flat_map(|pass| frame.draws_of(pass)) {
            frame
                .textures_of(draw)
                .iter()
                .try_for_each(|bound| self.resolve(bound.texture, frame.workers))?;
        }
        let submission = Submission { level: self.level, frame, passes, store: &self.store };
        let verdict = if may_skip {
            self.tracker.review(id, submission, &self.targets[id], &mut self.rasterizer)
        } else {
            self.tracker.texture_changed(id);
            Verdict::Whole
        };
        if verdict == Verdict::Nothing {
            return Ok(());
        }

        self.reads.save(self.level, frame.workers, id, &self.targets);
        let (target, mut tiles) = (&mut self.targets[id], 0);
        let mut draw = |frame: &Frame, pass: &RenderPass, damage: Option<&Region>| {
            let depth = pass.depth.map(|depth| &mut self.depths[depth.texture][..]).unwrap_or_default();
            let pass = Pass::new(self.level, frame, pass, &self.store, target);
            self.rasterizer.draw(&pass, target, depth, damage);
            tiles = damage.map_or(pass.grid.tiles(), Region::tiles);
        };
        match verdict {
            Verdict::Part => {
                self.tracker.narrow(submission, |frame, pass, damage| draw(frame, pass, Some(damage)))
            }
            _ => all.for_each(|pass| draw(frame, pass, None)),
        }
        self.tiles_drawn.fetch_add(tiles, Ordering::Relaxed);
        Ok(())
    }

    /// Copies a target's tiles to its texture, if they have changed. Other textures need nothing.
    fn resolve(&mut self, id: TextureId, workers: &Workers) -> DeviceResult<()> {
        let Some(target) = self.targets.get_mut(id).filter(|target| !target.is_resolved) else {
            return Ok(());
        };
        let mut texture = self.store.textures.remove(id).map_or_else(|| Texture::new(&target.desc), Ok)?;
        texture.replace(|word, rows, stride| {
            target.export(self.level, workers, Encoding::Word(word), rows, stride)
        });
        self.store.textures.insert(id, texture);
        target.is_resolved = true;
        Ok(())
    }
}

impl RenderSystem for SoftRenderSystem {
    fn caps(&self) -> &Caps {
        &self.caps
    }

    fn create_texture(&mut self, id: TextureId, desc: &TextureDesc) -> DeviceResult<()> {
        self.tracker.texture_changed(id);
        match desc.kind {
            TextureKind::Image => self.store.textures.insert(id, Texture::new(desc)?),
            TextureKind::ColorTarget(format) => self.targets.insert(id, Target::new(desc, format)?),
            TextureKind::DepthTarget { .. } => {
                self.depths
                    .insert(id, (0..Grid::of(desc).tiles()).map(|_| DepthStencil::default()).collect());
            }
        }
        Ok(())
    }

    fn write_texture(&mut self, id: TextureId, level: u32, area: Rect, rgba: &[u8]) -> DeviceResult<()> {
        self.tracker.image_written(id, level, area);
        self.store.textures[id].write(level, area, rgba);
        Ok(())
    }

    fn copy_texture(&mut self, from: TextureId, to: TextureId) -> DeviceResult<()> {
        self.reads.save(self.level, &self.workers, to, &self.targets);
        self.tracker.texture_changed(to);
        let mut planes = std::mem::take(&mut self.targets[to].planes);
        self.targets[from].copy_to(self.level, &mut planes);
        let copy = &mut self.targets[to];
        (copy.planes, copy.is_resolved) = (planes, false);
        Ok(())
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.reads.save(self.level, &self.workers, id, &self.targets);
        self.tracker.texture_changed(id);
        self.store.textures.remove(id);
        self.targets.remove(id);
        self.depths.remove(id);
    }

    fn create_geometry(&mut self, id: GeometryId, desc: &GeometryDesc) -> DeviceResult<()> {
        self.tracker.geometry_created(id);
        self.store.geometries.insert(id, Geometry::new(desc));
        Ok(())
    }

    fn destroy_geometry(&mut self, id: GeometryId) {
        self.store.geometries.remove(id);
    }

    // Tables are read where they lie.
    fn create_table(&mut self, _: TableId, _: u32) -> DeviceResult<()> {
        Ok(())
    }

    fn destroy_table(&mut self, _: TableId) {}

    fn create_pipeline(&mut self, id: PipelineId, desc: &PipelineDesc) -> DeviceResult<()> {
        let shaders = shader::compile(desc.program)?;
        let inputs = Inputs::new(desc.program, &shaders);
        self.tracker.pipeline_created(id);
        self.store
            .pipelines
            .insert(id, Pipeline { shaders, inputs, state: desc.state, stock_sprites: desc.stock_sprites });
        Ok(())
    }

    fn destroy_pipeline(&mut self, id: PipelineId) {
        self.store.pipelines.remove(id);
    }

    fn render(&mut self, frame: &Frame) -> DeviceResult<u32> {
        self.tracker.start_frame(frame);
        let mut order = std::mem::take(&mut self.order);
        let may_skip = order.plan(frame) && self.skips;
        order.runs(frame).try_for_each(|passes| self.draw(frame, passes, may_skip))?;
        self.order = order;
        Ok(frame.passes.iter().map(|pass| pass.draws.len() as u32).sum())
    }

    fn finish(&mut self) -> DeviceResult<()> {
        Ok(())
    }

    fn start_read(&mut self, id: ReadId, texture: TextureId) -> DeviceResult<()> {
        self.reads.start(id, texture);
        Ok(())
    }

    fn is_read_ready(&mut self, _: ReadId) -> DeviceResult<bool> {
        Ok(true)
    }

    fn finish_read(&mut self, id: ReadId, pixels: Option<&mut [u8]>) -> DeviceResult<()> {
        self.reads.finish(self.level, &self.workers, id, pixels, &self.targets)
    }

    fn create_surface(&mut self, id: SurfaceId, window: &Arc<dyn Window>) -> DeviceResult<()> {
        self.surfaces.insert(id, Surface::new(window)?);
        Ok(())
    }

    fn present(&mut self, id: SurfaceId, texture: TextureId, _vsync: bool) -> DeviceResult<()> {
        self.surfaces[id].present(self.level, &self.workers, &self.targets[texture])
    }

    fn destroy_surface(&mut self, id: SurfaceId) {
        self.surfaces.remove(id);
    }
}

impl OpenRenderSystem for SoftOptions {
    fn open(&self, window: Option<&Arc<dyn Window>>) -> DeviceResult<Box<dyn RenderSystem>> {
        window.map(Surface::check_display).transpose()?;
        Ok(Box::new(SoftRenderSystem::new(self)))
    }
}
