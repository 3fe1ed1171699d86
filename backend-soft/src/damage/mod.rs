//! Finds the part of a target that a frame changes, so that the rest is not drawn again.
//!
//! Hashing bins would be too late: binning alone costs more than a still frame may. So each target keeps a
//! [`record`] of its last frame and the extent of each instance on screen. The damage is the old and new extents
//! of the instances that differ, and only the instances that touch it are binned. Whatever is in doubt is drawn
//! whole.
//!
//! ```text
//! order → record → compare → measure → region → select → draw
//! ```

mod changes;
mod compare;
mod history;
mod inputs;
mod order;
mod record;
mod region;
mod select;
mod versions;

pub(crate) use inputs::Inputs;
pub(crate) use order::Order;
pub(crate) use region::{Region, copy_area};

use fearless_simd::Level;
use tercet_core::render_system::{Frame, GeometryId, PipelineId, Rect, RenderPass, Slots, TextureId};

use crate::pass::{Pass, Rasterizer, Store};
use crate::target::Target;
use changes::Changes;
use history::History;
use select::Selection;
use versions::Versions;

/// How much of a target must be drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Nothing,
    /// The [`Tracker`]'s region.
    Part,
    Whole,
}

/// All that one frame draws to one target.
#[derive(Clone, Copy)]
pub(crate) struct Submission<'a> {
    pub level: Level,
    pub frame: &'a Frame<'a>,
    /// Indices into the frame's passes.
    pub passes: &'a [usize],
    pub store: &'a Store,
}

impl<'a> Submission<'a> {
    fn passes(self) -> impl Iterator<Item = &'a RenderPass> + Clone {
        self.passes.iter().map(|&index| &self.frame.passes[index])
    }

    fn pass(self, pass: &RenderPass, target: &Target) -> Pass<'a> {
        Pass::new(self.level, self.frame, pass, self.store, target)
    }

    /// Whether the picture owes nothing to the one before, so that drawing it twice is drawing it once.
    fn starts_afresh(self) -> bool {
        self.passes().enumerate().all(|(number, pass)| {
            let clears = |other: &RenderPass| {
                other.clear.is_some() && other.viewport.intersect(pass.viewport) == pass.viewport
            };
            clears(pass) || self.passes().take(number).any(clears)
        })
    }
}

/// Follows what changes from frame to frame.
#[derive(Default)]
pub(crate) struct Tracker {
    versions: Versions,
    changes: Changes,
    histories: Slots<TextureId, History>,

    // Of the submission that was reviewed last.
    region: Region,
    selection: Selection,
    /// The positions in its record of the instances that differ.
    differing: Vec<u32>,
}

impl Tracker {
    /// Must be told when a texture is created or destroyed, or drawn to by anything but a reviewed submission.
    pub fn texture_changed(&mut self, id: TextureId) {
        self.versions.change_texture(id, None);
        self.histories.remove(id);
    }

    pub fn image_written(&mut self, id: TextureId, level: u32, area: Rect) {
        self.versions.change_texture(id, (level == 0).then_some(area));
    }

    pub fn geometry_created(&mut self, id: GeometryId) {
        let version = self.versions.next();
        self.versions.geometries.insert(id, version);
    }

    pub fn pipeline_created(&mut self, id: PipelineId) {
        let version = self.versions.next();
        self.versions.pipelines.insert(id, version);
    }

    /// Must be told of every frame.
    pub fn start_frame(&mut self, frame: &Frame) {
        self.changes.note(frame.tables);
    }

    /// Decides what a submission must draw, which must then be drawn. Its textures are resolved.
    pub fn review(
        &mut self,
        id: TextureId,
        submission: Submission,
        target: &Target,
        rasterizer: &mut Rasterizer,
    ) -> Verdict {
        let mut history = self.histories.remove(id).unwrap_or_default();
        let verdict = history.review(self, submission, target, rasterizer);
        if verdict == Verdict::Part {
            self.selection.choose(submission, history.record(), history.extents(), &self.region);
        }
        if verdict != Verdict::Nothing {
            self.versions.change_texture(id, None);
        }
        self.histories.insert(id, history);
        verdict
    }

    /// After a verdict of [`Verdict::Part`], hands over each pass with only what touches the damage.
    pub fn narrow(&mut self, submission: Submission, mut draw: impl FnMut(&Frame, &RenderPass, &Region)) {
        self.selection.with_frame(submission.frame, |frame| {
            frame.passes.iter().for_each(|pass| draw(frame, pass, &self.region));
        });
    }
}
