//! Tercet's Vulkan backend.
//!
//! It needs Vulkan 1.1 with no optional feature, and a display only if it is opened for a window. The loader is
//! opened at run time, so a program that includes this crate still starts on a machine without one.
//!
//! ```no_run
//! use tercet_core::Root;
//! use tercet_vk::VkOptions;
//!
//! let root = Root::new(VkOptions::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![allow(unsafe_code)]

mod adapter;
mod barrier;
mod context;
mod convert;
mod debug;
mod descriptors;
mod draw;
mod error;
mod frames;
mod geometry;
mod instance;
mod memory;
mod owned;
mod pipeline;
mod present;
mod readback;
mod render_pass;
mod set_cache;
mod shader;
mod spirv;
mod staging;
mod table;
mod texture;

use std::rc::Rc;
use std::sync::Arc;

use tercet_core::Sampler;
use tercet_core::render_system::{
    Caps, DeviceError, DeviceResult, Frame, GeometryDesc, GeometryId, OpenRenderSystem, PipelineDesc,
    PipelineId, ReadId, Rect, RenderSystem, Slots, SurfaceId, TableId, TextureBinding, TextureDesc,
    TextureId, TextureKind, Window,
};

use context::Context;
use debug::Validation;
use descriptors::Descriptors;
use frames::{Frames, Resource};
use geometry::Geometry;
use memory::Image;
use pipeline::{Compiler, Pipeline};
use present::Presenter;
use readback::Readback;
use render_pass::RenderPasses;
use staging::{Sender, Staging};
use texture::Texture;

const BACKEND: &str = "vk";

/// How the backend starts.
#[derive(Clone, Debug, Default)]
pub struct VkOptions {
    /// Runs under the Khronos validation layer, which must be installed, with its synchronisation checks on.
    ///
    /// A warning or error makes the current or the next call return [`DeviceError::Driver`]. One that no call
    /// is left to return, such as a leak, makes dropping the backend panic. This is meant for tests.
    pub validation: bool,
    /// Refuses drivers that draw on the CPU, such as lavapipe.
    pub require_hardware: bool,
    /// How many workers the root should have; `None` for one on each core.
    pub threads: Option<usize>,
}

impl OpenRenderSystem for VkOptions {
    fn open(&self, window: Option<&Arc<dyn Window>>) -> DeviceResult<Box<dyn RenderSystem>> {
        Ok(Box::new(VkRenderSystem::new(self, window)?))
    }
}

/// A [`RenderSystem`] that draws with Vulkan.
pub struct VkRenderSystem {
    // Fields drop in this order: `frames` waits for the device, and `validation` hears of all the rest.
    frames: Frames,
    presenters: Slots<SurfaceId, Presenter>,
    passes: RenderPasses,
    descriptors: Descriptors,
    compiler: Compiler,
    staging: Staging,
    readback: Readback,
    textures: Slots<TextureId, Texture>,
    geometries: Slots<GeometryId, Geometry>,
    tables: Slots<TableId, Image>,
    pipelines: Slots<PipelineId, Pipeline>,
    caps: Caps,
    context: Rc<Context>,
    validation: Validation,
}

impl VkRenderSystem {
    /// Opens the best device: a discrete one, then an integrated one, then any other. Given a window, it
    /// considers only those that can present there; without one, the backend cannot present at all.
    ///
    /// Every failure is [`DeviceError::Unavailable`], with its cause.
    pub fn new(options: &VkOptions, window: Option<&Arc<dyn Window>>) -> DeviceResult<Self> {
        Context::new(options, window).and_then(|context| Self::on(context, options.threads)).map_err(
            |error| {
                let cause = match error {
                    DeviceError::Driver(cause) => cause,
                    other => other.to_string(),
                };
                DeviceError::Unavailable { backend: BACKEND, cause }
            },
        )
    }

    fn on(context: Rc<Context>, threads: Option<usize>) -> DeviceResult<Self> {
        let descriptors = Descriptors::new(&context)?;
        Ok(Self {
            frames: Frames::new(&context),
            presenters: Slots::default(),
            passes: RenderPasses::new(&context),
            compiler: Compiler::new(&context, descriptors.set_layouts())?,
            descriptors,
            staging: Staging::new(&context)?,
            readback: Readback::new(&context),
            textures: Slots::default(),
            geometries: Slots::default(),
            tables: Slots::default(),
            pipelines: Slots::default(),
            caps: context.adapter.caps(threads),
            validation: Validation::watch(context.instance.messages()),
            context,
        })
    }

    /// Makes a resource and records the commands that fill it. If either step fails, nothing is left of it.
    fn create<T: Resource>(
        &mut self,
        make: impl Fn(&mut Self) -> DeviceResult<T>,
        fill: impl FnOnce(&mut Self, &T) -> DeviceResult<()>,
    ) -> DeviceResult<T> {
        self.frames.submit_if_heavy()?;
        let made = match make(self) {
            // What has been destroyed may still hold the memory.
            Err(DeviceError::OutOfMemory) => self.frames.finish().and_then(|()| make(self)),
            made => made,
        };
        let resource = self.validation.check(made)?;
        let filled = fill(self, &resource);
        match self.validation.check(filled) {
            Ok(()) => Ok(resource),
            Err(error) => {
                self.frames.retire(resource);
                Err(error)
            }
        }
    }
}

impl RenderSystem for VkRenderSystem {
    fn caps(&self) -> &Caps {
        &self.caps
    }

    fn create_texture(&mut self, id: TextureId, desc: &TextureDesc) -> DeviceResult<()> {
        let texture = self.create(
            |this| Texture::new(&this.context, desc),
            |this, texture| texture.initialize(&mut this.frames),
        )?;
        self.textures.insert(id, texture);
        Ok(())
    }

    fn write_texture(&mut self, id: TextureId, level: u32, area: Rect, rgba: &[u8]) -> DeviceResult<()> {
        let (image, areas) = (&self.textures[id].image, [(area, rgba)]);
        self.validation.check(self.staging.write_image(&mut self.frames, image, level, areas, Sender::Loader))
    }

    fn copy_texture(&mut self, from: TextureId, to: TextureId) -> DeviceResult<()> {
        self.validation.check(self.textures[from].copy_to(&mut self.frames, &self.textures[to]))
    }

    fn destroy_texture(&mut self, id: TextureId) {
        let Some(texture) = self.textures.remove(id) else { return };
        if texture.desc.kind != TextureKind::Image {
            self.passes.forget_target(&mut self.frames, id);
        }
        self.frames.retire(texture);
    }

    fn create_geometry(&mut self, id: GeometryId, desc: &GeometryDesc) -> DeviceResult<()> {
        let geometry = self.create(
            |this| Geometry::new(&this.context, desc),
            |this, geometry| geometry.upload(&mut this.frames, &mut this.staging, desc),
        )?;
        self.geometries.insert(id, geometry);
        Ok(())
    }

    fn destroy_geometry(&mut self, id: GeometryId) {
        if let Some(geometry) = self.geometries.remove(id) {
            self.frames.retire(geometry);
        }
    }

    fn create_table(&mut self, id: TableId, rows: u32) -> DeviceResult<()> {
        let table = self.create(
            |this| table::new(&this.context, rows),
            |this, image| table::initialize(&mut this.frames, image),
        )?;
        self.tables.insert(id, table);
        Ok(())
    }

    fn destroy_table(&mut self, id: TableId) {
        if let Some(table) = self.tables.remove(id) {
            self.frames.retire(table);
        }
    }

    fn create_pipeline(&mut self, id: PipelineId, desc: &PipelineDesc) -> DeviceResult<()> {
        let pipeline =
            self.create(|this| Pipeline::new(&this.compiler, &mut this.passes, desc), |_, _| Ok(()))?;
        self.pipelines.insert(id, pipeline);
        Ok(())
    }

    fn prepare_pipeline(
        &mut self,
        id: PipelineId,
        color: TextureId,
        depth: Option<TextureId>,
    ) -> DeviceResult<()> {
        let attachments = render_pass::Attachments::of_targets(color, depth, &self.textures);
        self.pipelines[id].compiled_for(&self.compiler, &mut self.passes, attachments).map(drop)
    }

    fn destroy_pipeline(&mut self, id: PipelineId) {
        if let Some(pipeline) = self.pipelines.remove(id) {
            self.frames.retire(pipeline);
        }
    }

    fn render(&mut self, frame: &Frame) -> DeviceResult<u32> {
        let recorded = self.record_frame(frame);
        // A frame that failed part way is submitted too, since its batch has room for no other's uniforms.
        self.validation.check(self.frames.submit().and(recorded))
    }

    fn finish(&mut self) -> DeviceResult<()> {
        self.validation.check(self.frames.finish())
    }

    fn start_read(&mut self, id: ReadId, texture: TextureId) -> DeviceResult<()> {
        let started = self.readback.start(&mut self.frames, id, &self.textures[texture]);
        self.validation.check(started).inspect_err(|_| self.readback.end(&mut self.frames, id))
    }

    fn is_read_ready(&mut self, id: ReadId) -> DeviceResult<bool> {
        self.validation.check(self.readback.is_ready(&mut self.frames, id))
    }

    fn finish_read(&mut self, id: ReadId, pixels: Option<&mut [u8]>) -> DeviceResult<()> {
        let filled = pixels.map_or(Ok(()), |pixels| self.readback.fill(&mut self.frames, id, pixels));
        self.readback.end(&mut self.frames, id);
        self.validation.check(filled)
    }

    fn create_surface(&mut self, id: SurfaceId, window: &Arc<dyn Window>) -> DeviceResult<()> {
        let presenter = self.validation.check(Presenter::new(&self.context, window))?;
        self.presenters.insert(id, presenter);
        Ok(())
    }

    fn present(&mut self, id: SurfaceId, texture: TextureId, vsync: bool) -> DeviceResult<()> {
        let Self { presenters, frames, descriptors, compiler, textures, .. } = self;
        let binding = [TextureBinding { texture, sampler: Sampler::NEAREST }];
        let picture = |frames: &Frames| descriptors.texture_set(frames, textures, &binding);
        let shown = presenters[id].present(frames, compiler, textures[texture].extent(), vsync, picture);
        self.validation.check(shown)
    }

    fn destroy_surface(&mut self, id: SurfaceId) {
        self.presenters.remove(id);
    }
}

#[cfg(test)]
mod tests;
