//! One frame, from the targets to the backend:
//!
//! ```text
//! scene update → targets → viewports → cull → render queue → batch → Frame → RenderSystem
//! ```

use std::ops::Range;

use crate::batch::{Batcher, Encoder};
use crate::cull::View;
use crate::queue::RenderQueue;
use crate::render_system::{Frame, RenderPass, RenderSystem, Row};
use crate::resident::{Form, ListMirror, Resident, SceneMirror};
use crate::support::Pool;
use crate::target::Schedule;
use crate::{Color, Error, Rect, RenderTarget, Result, Scene, Viewport, Workers};

/// The work that a frame took, over all its targets and viewports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The draw calls that the backend issued; not clears or copies.
    pub draw_calls: u32,
    /// The triangles in those draws, two to a sprite.
    pub triangles: u64,
    /// The nodes drawn.
    pub visible: usize,
    /// The nodes left out because they lay outside the view.
    pub culled: usize,
    /// The bytes of textures, meshes and instance data sent to the device.
    pub uploaded_bytes: u64,
}

/// A root's scenes, numbered from 0 for the main one.
pub(crate) struct Scenes<'a> {
    pub main: &'a mut Scene,
    pub others: &'a mut Pool<Scene>,
}

impl Scenes<'_> {
    fn number(&self, viewport: &Viewport) -> Result<usize> {
        viewport.scene.map_or(Ok(0), |id| Ok(1 + self.others.position(id.0).ok_or(Error::StaleScene)?))
    }

    fn iter(&self) -> impl Iterator<Item = &Scene> {
        std::iter::once(&*self.main).chain(self.others.iter())
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut Scene> {
        std::iter::once(&mut *self.main).chain(self.others.iter_mut())
    }
}

/// The stages of a frame, which keep their buffers from one frame to the next.
pub(crate) struct Renderer {
    pub resident: Resident,
    pub batcher: Batcher,
    pub culling: bool,
    workers: Workers,
    queue: RenderQueue,
    encoder: Encoder,
    schedule: Schedule,
    list: ListMirror,
    /// By scene number.
    mirrors: Vec<SceneMirror>,
    /// The passes of all targets, in the order that they were made and then in the order that they are drawn.
    recorded: Vec<RenderPass>,
    passes: Vec<RenderPass>,
    /// By target number.
    targets: Vec<Recorded>,
    /// For each view, its scene's number and its part of the instance list.
    views: Vec<(usize, Range<usize>)>,
    viewports: Vec<Viewport>,
    stats: FrameStats,
}

/// A target's part of the recorded passes, and of the encoder's reads of other targets.
struct Recorded {
    passes: Range<usize>,
    reads: Range<usize>,
}

impl Renderer {
    pub fn new(system: Box<dyn RenderSystem>) -> Result<Self> {
        Ok(Self {
            workers: Workers::new(system.caps().threads),
            resident: Resident::new(system)?,
            batcher: Batcher::default(),
            culling: true,
            queue: RenderQueue::default(),
            encoder: Encoder::default(),
            schedule: Schedule::default(),
            list: ListMirror::default(),
            mirrors: Vec::new(),
            recorded: Vec::new(),
            passes: Vec::new(),
            targets: Vec::new(),
            views: Vec::new(),
            viewports: Vec::new(),
            stats: FrameStats::default(),
        })
    }

    pub fn render(&mut self, mut scenes: Scenes, targets: &Pool<RenderTarget>) -> Result<FrameStats> {
        self.stats = FrameStats::default();
        self.encoder.clear();
        self.list.instances.clear();
        self.recorded.clear();
        self.targets.clear();
        self.views.clear();
        scenes.iter_mut().for_each(|scene| scene.update(&self.workers));
        self.resident.sweep();

        for target in targets.iter() {
            let (passes, reads) = (self.recorded.len(), self.encoder.target_reads.len());
            if target.active {
                self.record_target(&scenes, target)?;
            }
            let (passes, reads) = (passes..self.recorded.len(), reads..self.encoder.target_reads.len());
            self.targets.push(Recorded { passes, reads });
        }
        self.sync_tables(&mut scenes)?;
        self.order_passes(targets)?;
        self.submit(&scenes)?;
        self.stats.triangles = self.encoder.triangles;
        self.stats.uploaded_bytes = std::mem::take(&mut self.resident.uploaded);
        Ok(self.stats)
    }

    fn record_target(&mut self, scenes: &Scenes, target: &RenderTarget) -> Result<()> {
        let color = self.resident.texture(target.texture(), Form::TARGET)?;
        let clear = |color: Color| color.premultiplied().to_bytes();
        let blank = |viewport: Rect, clear| RenderPass {
            color,
            depth: None,
            viewport,
            clear,
            tables: [0; 4],
            draws: 0..0,
        };
        self.recorded.push(blank(target.area(), Some(clear(target.background))));

        self.viewports.clone_from(&target.viewports);
        self.viewports.extend(target.viewports.is_empty().then(Viewport::new));
        self.viewports.sort_by_key(|viewport| viewport.z);
        for index in 0..self.viewports.len() {
            let viewport = self.viewports[index];
            let (number, area) = (scenes.number(&viewport)?, viewport.area(target.area()));
            let scene = scenes.iter().nth(number).ok_or(Error::StaleScene)?;
            if area.is_empty() {
                continue;
            }
            let Some(view) = View::new(scene, viewport.camera, area, self.culling)? else { continue };

            let first = self.list.instances.len();
            self.queue.fill(scene, &view, &self.workers);
            self.batcher.run(scene, &self.queue, &mut self.list.instances);
            let encoded = self.encoder.encode(scene, &view, &self.batcher, &mut self.resident)?;
            self.views.push((number, first..self.list.instances.len()));
            self.stats.visible += self.queue.visible;
            self.stats.culled += self.queue.culled;

            // A pass that only clears the same area is folded into this one.
            let folded = self.recorded.pop_if(|last| last.viewport == area && last.draws.is_empty());
            let tables = 1 + 3 * number as u32;
            self.recorded.push(RenderPass {
                depth: encoded
                    .uses_depth
                    .then(|| self.resident.texture(target.texture(), Form::Depth))
                    .transpose()?,
                tables: [0, tables, tables + 1, tables + 2],
                draws: encoded.draws,
                ..blank(area, viewport.background.map(clear).or(folded.and_then(|pass| pass.clear)))
            });
        }
        Ok(())
    }

    fn sync_tables(&mut self, scenes: &mut Scenes) -> Result<()> {
        let count = scenes.iter().count();
        for mut mirror in self.mirrors.drain(count.min(self.mirrors.len())..) {
            mirror.release(&mut self.resident);
        }
        self.mirrors.resize_with(count, SceneMirror::default);
        for (number, (scene, mirror)) in scenes.iter_mut().zip(&mut self.mirrors).enumerate() {
            let views = self.views.iter().filter(|view| view.0 == number);
            mirror.sync(&mut self.resident, scene, views.map(|view| &self.list.instances[view.1.clone()]))?;
        }
        self.list.sync(&mut self.resident)
    }

    /// Draws each target after those that it samples. Where that cannot be, it samples a copy of the old picture.
    fn order_passes(&mut self, targets: &Pool<RenderTarget>) -> Result<()> {
        let reads = self.targets.iter().enumerate().flat_map(|(reader, recorded)| {
            self.encoder.target_reads[recorded.reads.clone()].iter().filter_map(move |read| {
                Some((reader, targets.iter().position(|target| *target.texture() == read.source)?, read))
            })
        });
        self.schedule.plan(self.targets.len(), reads.clone().map(|(reader, source, _)| (reader, source)));

        let mut copied = Vec::new();
        for (_, source, read) in reads.filter(|read| self.schedule.sees_previous_frame(read.0, read.1)) {
            let copy = self.resident.texture(&read.source, Form::Previous)?;
            let current = std::mem::replace(&mut self.encoder.textures[read.binding].texture, copy);
            if !copied.contains(&source) {
                self.resident.system.copy_texture(current, copy)?;
                copied.push(source);
            }
        }
        self.encoder.target_reads.clear();
        self.passes.clear();
        for &target in self.schedule.order() {
            self.passes.extend_from_slice(&self.recorded[self.targets[target].passes.clone()]);
        }
        Ok(())
    }

    fn submit(&mut self, scenes: &Scenes) -> Result<()> {
        let of_scenes = scenes.iter().zip(&self.mirrors).flat_map(|(scene, mirror)| mirror.tables(scene));
        let tables: Vec<_> = std::iter::once(self.list.table()).chain(of_scenes).collect();
        self.stats.draw_calls = self.resident.system.render(&Frame {
            passes: &self.passes,
            draws: &self.encoder.draws,
            tables: &tables,
            textures: &self.encoder.textures,
            uniforms: &self.encoder.uniforms,
            workers: &self.workers,
        })?;
        let rows: usize = tables.iter().flat_map(|table| table.changed).map(|rows| rows.len()).sum();
        self.resident.uploaded += (rows * size_of::<Row>()) as u64;
        self.list.commit(&self.resident);
        self.mirrors.iter_mut().for_each(SceneMirror::commit);
        Ok(())
    }
}
