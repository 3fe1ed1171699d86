//! Tercet's software backend. It needs no driver, and gives the same bytes at every thread count and
//! instruction set.
//!
//! A pass is drawn in two parallel steps: `binning` shades vertices and sorts primitives into tiles, then `tile`
//! draws each tile. Both run the material's WGSL through the interpreter in `shader`.

mod area;
mod binning;
mod geometry;
mod pass;
mod shader;
mod simd;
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
use target::Target;
use texture::Texture;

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
    reads: Slots<ReadId, Vec<u32>>,
    rasterizer: Rasterizer,
}

impl SoftRenderSystem {
    /// Starts the backend, which cannot fail.
    pub fn new(options: &SoftOptions) -> Self {
        let level = options.simd.map_or_else(Level::new, SimdCap::level);
        let threads = Workers::new(options.threads).threads();
        let caps = Caps {
            backend: "soft",
            device: format!(
                "CPU ({}, {threads} thread{})",
                simd::name(level),
                if threads == 1 { "" } else { "s" }
            ),
            hardware: false,
            presents: false,
            half_float: false,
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
            reads: Slots::default(),
            rasterizer: Rasterizer::default(),
        }
    }

    /// Copies a target's tiles to its texture, if they have changed. Other textures need nothing.
    fn resolve(&mut self, id: TextureId) -> DeviceResult<()> {
        let Some(target) = self.targets.get_mut(id).filter(|target| !target.is_resolved) else {
            return Ok(());
        };
        let mut texture = self.store.textures.remove(id).map_or_else(|| Texture::new(&target.desc), Ok)?;
        target.spans().for_each(|(area, pixels)| texture.write(0, area, bytemuck::cast_slice(pixels)));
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
            TextureKind::ColorTarget(_) => self.targets.insert(id, Target::new(desc)?),
            // Depth lives only while its tile is drawn.
            TextureKind::DepthTarget { .. } => {}
        }
        Ok(())
    }

    fn write_texture(&mut self, id: TextureId, level: u32, area: Rect, rgba: &[u8]) -> DeviceResult<()> {
        self.store.textures[id].write(level, area, rgba);
        Ok(())
    }

    fn copy_texture(&mut self, from: TextureId, to: TextureId) -> DeviceResult<()> {
        let mut tiles = std::mem::take(&mut self.targets[to].tiles);
        tiles.copy_from_slice(&self.targets[from].tiles);
        let copy = &mut self.targets[to];
        (copy.tiles, copy.is_resolved) = (tiles, false);
        Ok(())
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.store.textures.remove(id);
        self.targets.remove(id);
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
                self.resolve(binding.texture)?;
            }
            let target = &mut self.targets[pass.color];
            self.rasterizer.draw(
                &Pass::new(self.level, frame, pass, &self.store, target.grid),
                pass.clear.map(|color| color.map(|channel| (channel * 255.0 + 0.5) as u8)),
                target,
            );
        }
        Ok(frame.passes.iter().map(|pass| pass.draws.len() as u32).sum())
    }

    fn finish(&mut self) -> DeviceResult<()> {
        Ok(())
    }

    fn start_read(&mut self, id: ReadId, texture: TextureId) -> DeviceResult<()> {
        self.reads.insert(id, self.targets[texture].spans().flat_map(|span| span.1).copied().collect());
        Ok(())
    }

    fn is_read_ready(&mut self, _: ReadId) -> DeviceResult<bool> {
        Ok(true)
    }

    fn finish_read(&mut self, id: ReadId, pixels: Option<&mut [u8]>) -> DeviceResult<()> {
        if let (Some(read), Some(pixels)) = (self.reads.remove(id), pixels) {
            pixels.copy_from_slice(bytemuck::cast_slice(&read));
        }
        Ok(())
    }

    fn create_surface(&mut self, _: SurfaceId, _: &Arc<dyn Window>) -> DeviceResult<()> {
        Err(DeviceError::SurfaceLost)
    }

    fn present(&mut self, _: SurfaceId, _: TextureId, _: bool) -> DeviceResult<()> {
        Err(DeviceError::SurfaceLost)
    }

    fn destroy_surface(&mut self, _: SurfaceId) {}
}

impl OpenRenderSystem for SoftOptions {
    fn open(&self, _: Option<&Arc<dyn Window>>) -> DeviceResult<Box<dyn RenderSystem>> {
        Ok(Box::new(SoftRenderSystem::new(self)))
    }
}
