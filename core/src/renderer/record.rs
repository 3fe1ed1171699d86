//! Records a target's passes: its clears, and for each viewport its layers and the view itself.

use std::time::Instant;

use super::{Renderer, Selection, Stage};
use crate::FrameStats;
use crate::batch::Sources;
use crate::cull::View;
use crate::encode::{Output, PassSource};
use crate::queue::{Filling, GroupControl};
use crate::render_system::{DepthAttachment, PixelFormat, RenderPass};
use crate::resident::Form;
use crate::scene::Updated;
use crate::support::Pool;
use crate::{
    Color, DebugView, GroupEnd, GroupStart, QueueListener, Reason, Rect, RenderTarget, Result, Scene,
};
use crate::{TargetId, TargetListener, Texture, Viewport, ViewportId};

struct QueueListeners<'a>(&'a mut Pool<Box<dyn QueueListener>>, ViewportId);

impl GroupControl for QueueListeners<'_> {
    fn starts(&mut self, group: u8) -> bool {
        self.0
            .iter_mut()
            .filter_map(|listener| (listener.group_started(self.1, group) == GroupStart::Skip).then_some(()))
            .count()
            == 0
    }

    fn repeats(&mut self, group: u8) -> bool {
        self.0
            .iter_mut()
            .filter_map(|listener| (listener.group_ended(self.1, group) == GroupEnd::Repeat).then_some(()))
            .count()
            > 0
    }
}

/// One viewport while it is recorded.
struct Shot<'a> {
    job: usize,
    id: ViewportId,
    target: &'a RenderTarget,
    viewport: &'a Viewport,
    view: &'a View,
    scene_number: usize,
}

impl Renderer {
    /// With `in_turn`, target listeners are told, and each viewport is submitted at once.
    pub(super) fn record_target(
        &mut self,
        stage: &mut Stage,
        job: usize,
        selection: Selection,
        in_turn: bool,
    ) -> Result<()> {
        let number = self.jobs[job].target;
        let (id, started) = (TargetId(stage.targets.key_at(number)), Instant::now());
        let _span = tracing::debug_span!("target", number).entered();
        let (passes, reads) = (self.recorded.len(), self.encoder.target_reads.len());
        let tell = |stage: &mut Stage, event: &dyn Fn(&mut dyn TargetListener, &mut crate::Scenes)| {
            stage.listeners.target.iter_mut().for_each(|listener| event(&mut **listener, &mut stage.scenes));
        };
        tell(stage, &|listener, scenes| listener.target_started(scenes, id));

        let target = stage.targets.at(number);
        let viewports = target.shown_viewports();
        self.viewports.clear();
        self.viewports.extend((0..viewports.len()).filter(|&index| match selection {
            Selection::Automatic | Selection::Target(_) => viewports[index].auto_update,
            Selection::Viewport(_, chosen) => index == chosen,
            Selection::Lost(_) => true,
        }));
        self.viewports.sort_by_key(|&index| viewports[index].z);
        self.record_background(target, selection)?;
        self.encoder.id_owners.clear();

        for turn in 0..self.viewports.len() {
            let viewport = ViewportId { target: id, index: self.viewports[turn] };
            tell(stage, &|listener, scenes| listener.viewport_started(scenes, viewport));
            if in_turn {
                self.update_scenes(&mut stage.scenes);
            }
            self.record_viewport(stage, job, viewport)?;
            if in_turn {
                self.submit_recorded(stage, job)?;
            }
            tell(stage, &|listener, scenes| listener.viewport_ended(scenes, viewport));
        }
        if in_turn && !self.recorded.is_empty() {
            self.submit_recorded(stage, job)?;
        }
        tell(stage, &|listener, scenes| listener.target_ended(scenes, id));

        let (target, job) = (stage.targets.at_mut(number), &mut self.jobs[job]);
        job.id_owners = target.records_ids.then(|| self.encoder.id_owners[..].into());
        if in_turn {
            job.hand_over_ids(target);
        }
        (job.passes, job.reads) = (passes..self.recorded.len(), reads..self.encoder.target_reads.len());
        job.work.uploaded_bytes += std::mem::take(&mut self.resident.uploaded);
        let Updated { nodes, placed } = std::mem::take(&mut self.updated);
        job.work += FrameStats { updated: nodes, reordered: placed, ..FrameStats::default() };
        job.prepare_time = started.elapsed();
        Ok(())
    }

    /// Fills the target, but for the viewports that this update leaves as they are.
    fn record_background(&mut self, target: &RenderTarget, selection: Selection) -> Result<()> {
        let is_partial = target.has_picture && matches!(selection, Selection::Viewport(..));
        for plane in target.planes() {
            self.record_clear(target, Output::Plane(plane), target.area(), Color::TRANSPARENT, !is_partial)?;
        }
        let Some(color) = target.background.filter(|_| !is_partial) else { return Ok(()) };
        let output = Output::Picture(self.settings.debug_view);
        let mut kept = target.kept_areas().peekable();
        if kept.peek().is_none() {
            return self.record_clear(target, output, target.area(), color, true);
        }
        let areas = kept.fold(vec![target.area()], |areas, kept| {
            areas.into_iter().flat_map(|area| without(area, kept)).collect()
        });
        areas.into_iter().try_for_each(|area| self.record_clear(target, output, area, color, true))
    }

    /// Depth that viewports hand on must not outlive the picture that it belongs to.
    fn record_clear(
        &mut self,
        target: &RenderTarget,
        output: Output,
        viewport: Rect,
        color: Color,
        with_depth: bool,
    ) -> Result<()> {
        let texture = target.texture();
        let depth = (with_depth && target.keeps_depth())
            .then(|| self.resident.texture(texture, depth_form(output, true)))
            .transpose()?
            .map(|texture| DepthAttachment { texture, clear: true, keep: true });
        let clear = Some(clear_value(texture, output, color));
        let color = self.resident.texture(texture, form(output))?;
        self.recorded.push(RenderPass { color, depth, viewport, clear, draws: 0..0 });
        Ok(())
    }

    fn record_viewport(&mut self, stage: &mut Stage, job: usize, id: ViewportId) -> Result<()> {
        let _span = tracing::debug_span!("viewport", id.index).entered();
        let target = stage.targets.at(self.jobs[job].target);
        let viewport = target.viewport_at(id.index)?;
        let scene_number = stage.scenes.number(viewport.scene)?;
        let scene = stage.scenes.at_mut(scene_number);
        let Some(view) = View::new(scene, target, viewport, self.settings.culling)? else { return Ok(()) };

        let filling =
            Filling { scene, view: &view, workers: &self.workers, target: target.texture(), depth: 0 };
        tracing::debug_span!("render_queue")
            .in_scope(|| self.queue.fill(filling, &mut QueueListeners(&mut stage.listeners.queue, id)))?;
        self.jobs[job].work.visible += self.queue.visible;
        self.jobs[job].work.culled += self.queue.culler.counts.culled;
        self.jobs[job].work.tested += self.queue.culler.counts.tested;

        self.batcher.mode = self.settings.batching;
        self.batcher.tracking = target.records_ids || self.explanation.is_some();
        self.encoder.start_view();
        let (shot, first) = (Shot { job, id, target, viewport, view: &view, scene_number }, self.list.len());
        for layer in 0..self.queue.layers.len() {
            let stretches = &self.queue.stretches[self.queue.layers[layer].stretches.clone()];
            let mut sources =
                Sources { scene, view: &view, queue: &self.queue, resident: &mut self.resident };
            tracing::debug_span!("batch")
                .in_scope(|| self.batcher.run(&mut sources, stretches, &mut self.list))?;
            for output in [Output::Picture(self.settings.debug_view)]
                .into_iter()
                .chain(target.planes().map(Output::Plane))
            {
                self.record_pass(&shot, scene, layer, output)?;
            }
        }
        self.views.push((scene_number, first..self.list.len()));
        Ok(())
    }

    fn record_pass(&mut self, shot: &Shot, scene: &Scene, layer: usize, output: Output) -> Result<()> {
        let _span = tracing::debug_span!("encode").entered();
        let (layer, inspect) = (&self.queue.layers[layer], self.queue.inspector(scene, shot.view));
        // A viewport that is drawn by itself has not had the target's background.
        let own_background =
            shot.viewport.background.or(shot.target.background.filter(|_| !shot.viewport.auto_update));
        let (texture, viewport, background) = match &layer.texture {
            Some(texture) => (texture, Rect { x: 0, y: 0, ..layer.area }, Some(Color::TRANSPARENT)),
            None => (shot.target.texture(), shot.view.area, own_background),
        };
        let format = shot.target.shape().format;
        let source = PassSource {
            inspect,
            scene_number: shot.scene_number,
            batcher: &self.batcher,
            part: layer.area,
            viewport,
            output,
            format,
        };
        let added = self.encoder.encode(&source, &mut self.resident)?;

        if matches!(output, Output::Picture(_)) {
            self.jobs[shot.job].work.draw_calls += added.draws.len() as u32;
            self.jobs[shot.job].work.triangles += added.triangles;
            if self.explanation.is_some() {
                self.reports.resize(added.draws.start as usize, None);
                let ends = self.encoder.first_draws.iter().copied().skip(1).chain([added.draws.end as usize]);
                for (mut report, end) in
                    self.batcher.explain(inspect, shot.id.target, shot.id.index).zip(ends)
                {
                    report.renumber(|batch| self.encoder.first_draws[batch]);
                    while self.reports.len() < end {
                        self.reports.push(Some(report.clone()));
                        (report.reason, report.differences) = (Reason::Split, Vec::new());
                    }
                }
            }
        }

        // Where depth is handed on, every viewport must use the one buffer, whatever it draws.
        let keep = layer.texture.is_none() && shot.target.keeps_depth();
        let depth = (keep || added.uses_depth || added.uses_stencil).then(|| {
            let texture = self.resident.texture(texture, depth_form(output, keep || added.uses_stencil))?;
            Ok::<_, crate::Error>(DepthAttachment {
                texture,
                clear: !keep || shot.viewport.clear_depth,
                keep,
            })
        });
        let (color, depth) = (self.resident.texture(texture, form(output))?, depth.transpose()?);

        // The last pass on this texture is folded into this one if it only cleared the same area.
        let last = self.recorded.iter().rposition(|pass| pass.color == color);
        let cleared = last
            .filter(|&last| self.recorded[last].viewport == viewport && self.recorded[last].draws.is_empty());
        let folded = cleared
            .filter(|&last| self.recorded[last].depth.is_none())
            .and_then(|last| self.recorded.remove(last).clear);
        let clear = background.map(|color| clear_value(texture, output, color)).or(folded);
        self.recorded.push(RenderPass { color, depth, viewport, clear, draws: added.draws });
        Ok(())
    }
}

fn depth_form(output: Output, stencil: bool) -> Form {
    Form::Depth { stencil, plane: if let Output::Plane(plane) = output { Some(plane) } else { None } }
}

fn form(output: Output) -> Form {
    match output {
        Output::Picture(_) => Form::TARGET,
        Output::Plane(plane) => Form::Plane(plane),
    }
}

fn clear_value(texture: &Texture, output: Output, color: Color) -> [f32; 4] {
    let shape = texture.target_shape();
    match (output, shape.map(|shape| shape.format)) {
        (Output::Plane(_), _) => [0.0; 4],
        (Output::Picture(DebugView::Overdraw), _) if shape.is_some_and(|shape| !shape.is_layer) => {
            Color::BLACK.into()
        }
        // Devices differ in how they round a clear colour, so it is rounded here. A half keeps 10 bits of fraction.
        (_, Some(PixelFormat::Rgba16Float)) => <[f32; 4]>::from(color.premultiplied())
            .map(|channel| f32::from_bits((channel.to_bits() + 0x1000) & !0x1fff)),
        _ => Color::from_bytes(color.premultiplied().to_bytes()).into(),
    }
}

/// What is left of an area around a hole.
fn without(area: Rect, hole: Rect) -> impl Iterator<Item = Rect> {
    let hole = area.intersect(hole);
    let parts = match hole.is_empty() {
        true => [area, Rect::default(), Rect::default(), Rect::default()],
        false => [
            Rect { height: hole.y - area.y, ..area },
            Rect { y: hole.bottom(), height: area.bottom() - hole.bottom(), ..area },
            Rect { x: area.x, width: hole.x - area.x, ..hole },
            Rect { x: hole.right(), width: area.right() - hole.right(), ..hole },
        ],
    };
    parts.into_iter().filter(|part| !part.is_empty())
}
