//! Tercet's software backend. It needs no driver, and gives the same bytes at every thread count and
//! instruction set.
//!
//! A pass is drawn in two parallel steps: `binning` shades vertices and sorts primitives into tiles, then `tile`
//! draws each tile. Both run the material's WGSL through the interpreter in `shader`.
//!
//! The feature `window` lets it present. It cannot wait for the display's refresh, so vsync changes nothing.

mod area;
mod binning;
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

use fearless_simd::Level;
use tercet_core::render_system::*;
use tercet_core::{Image, Workers};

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
        }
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
        self.store.textures[id].write(level, area, rgba);
        Ok(())
    }

    fn copy_texture(&mut self, from: TextureId, to: TextureId) -> DeviceResult<()> {
        self.reads.save(self.level, &self.workers, to, &self.targets);
        let mut planes = std::mem::take(&mut self.targets[to].planes);
        self.targets[from].copy_to(self.level, &mut planes);
        let copy = &mut self.targets[to];
        (copy.planes, copy.is_resolved) = (planes, false);
        Ok(())
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.reads.save(self.level, &self.workers, id, &self.targets);
        self.store.textures.remove(id);
        self.targets.remove(id);
        self.depths.remove(id);
    }

    fn create_geometry(&mut self, id: GeometryId, desc: &GeometryDesc) -> DeviceResult<()> {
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
        self.store
            .pipelines
            .insert(id, Pipeline { shaders, state: desc.state, stock_sprites: desc.stock_sprites });
        Ok(())
    }

    fn destroy_pipeline(&mut self, id: PipelineId) {
        self.store.pipelines.remove(id);
    }

    fn render(&mut self, frame: &Frame) -> DeviceResult<u32> {
        for pass in frame.passes {
            for binding in frame.draws_of(pass).iter().flat_map(|draw| frame.textures_of(draw)) {
                self.resolve(binding.texture, frame.workers)?;
            }
            self.reads.save(self.level, frame.workers, pass.color, &self.targets);
            let target = &mut self.targets[pass.color];
            let depth = pass.depth.map(|depth| &mut self.depths[depth.texture][..]).unwrap_or_default();
            self.rasterizer.draw(&Pass::new(self.level, frame, pass, &self.store, target), target, depth);
        }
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
