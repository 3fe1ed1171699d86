//! What one target remembers, and when remembering is worth its cost.

use super::compare::{Comparison, Pairing};
use super::record::Record;
use super::region::Extent;
use super::{Submission, Tracker, Verdict};
use crate::pass::Rasterizer;
use crate::target::{Grid, Target};

/// What differs is binned twice, so it may be one part in this many of all primitives...
const SHARE_DIFFERING: usize = 8;
/// ...or this many, which cost little.
const FEW_PRIMITIVES: usize = 256;
/// The most frames for which a busy target is not looked at.
const LONGEST_REST: u32 = 15;

#[derive(Default)]
pub(super) struct History {
    record: Record,
    /// The frame that the record is of, if it describes the target's picture.
    recorded_in: Option<u64>,
    /// Room for the next record.
    spare: Record,
    /// For each instance of the record, if they have been measured. A target that never changes needs none.
    extents: Vec<Extent>,
    is_measured: bool,
    /// The frames to draw whole and unrecorded, now and after the next that is busy. Each busy one in a row doubles
    /// them, so a scene where everything moves pays next to nothing.
    rest: u32,
    next_rest: u32,
}

impl History {
    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn extents(&self) -> &[Extent] {
        &self.extents
    }

    /// Leaves the damage in the tracker's region.
    pub fn review(
        &mut self,
        tracker: &mut Tracker,
        submission: Submission,
        target: &Target,
        rasterizer: &mut Rasterizer,
    ) -> Verdict {
        let since = self.recorded_in.take();
        self.is_measured &= since.is_some();
        if self.rest > 0 || !submission.starts_afresh() {
            self.rest = self.rest.saturating_sub(1);
            return Verdict::Whole;
        }
        std::mem::swap(&mut self.record, &mut self.spare);
        self.record.fill(submission, &tracker.versions);
        self.recorded_in = Some(tracker.changes.frame);
        let Some(since) = since else { return Verdict::Whole };

        let verdict = self.compare(since, tracker, submission, target, rasterizer);
        match verdict {
            None => {
                (self.rest, self.is_measured) = (self.next_rest, false);
                self.next_rest = (2 * self.next_rest + 1).min(LONGEST_REST);
            }
            Some(Verdict::Part | Verdict::Nothing) => self.next_rest /= 2,
            Some(Verdict::Whole) => {}
        }
        verdict.unwrap_or(Verdict::Whole)
    }

    /// `None` if too much has changed.
    fn compare(
        &mut self,
        since: u64,
        Tracker { versions, changes, differing, region, .. }: &mut Tracker,
        submission: Submission,
        target: &Target,
        rasterizer: &mut Rasterizer,
    ) -> Option<Verdict> {
        let (old, new) = (&self.spare, &self.record);
        if old.passes != new.passes {
            return None;
        }
        let pairing = Pairing::new(&old.instances, &new.instances);
        let budget = (new.primitives / SHARE_DIFFERING).max(FEW_PRIMITIVES);
        Comparison { submission, old, new, pairing: &pairing, versions, changes, since }
            .find_differing(budget, differing)?;
        if differing.is_empty() && pairing.removed.is_empty() {
            return Some(Verdict::Nothing);
        }

        if !std::mem::replace(&mut self.is_measured, true) {
            differing.clear();
            differing.extend(0..new.instances.len() as u32);
            self.extents.resize(differing.len(), Extent::EMPTY);
            self.measure(differing, submission, target, rasterizer);
            return Some(Verdict::Whole);
        }

        let grid = Grid::of(&target.desc);
        region.reset(grid);
        let added = std::iter::repeat_n(Extent::EMPTY, pairing.added.len());
        self.extents.splice(pairing.removed, added).for_each(|extent| region.add(extent));
        differing.iter().for_each(|&at| region.add(self.extents[at as usize]));
        self.measure(differing, submission, target, rasterizer);
        differing.iter().for_each(|&at| region.add(self.extents[at as usize]));
        match region.tiles() {
            0 => Some(Verdict::Nothing),
            tiles => (tiles <= grid.tiles().div_ceil(2)).then_some(Verdict::Part),
        }
    }

    /// Finds the extents at some positions, which ascend, by binning the instances there.
    fn measure(
        &mut self,
        mut positions: &[u32],
        submission: Submission,
        target: &Target,
        rasterizer: &mut Rasterizer,
    ) {
        for draws in self.record.draws.chunk_by(|a, b| a.pass == b.pass) {
            let (end, own) = (draws[draws.len() - 1].instances.end, positions);
            let own = &own[..own.partition_point(|&at| (at as usize) < end)];
            positions = &positions[own.len()..];
            let pass = submission.pass(&submission.frame.passes[submission.passes[draws[0].pass]], target);
            let instance = |&at: &u32| {
                let draw = &draws[draws.partition_point(|draw| draw.instances.end <= at as usize)];
                let first = pass.draws[draw.number].instances.start;
                (draw.number as u32, first + (at - draw.instances.start as u32))
            };
            for (&at, area) in own.iter().zip(rasterizer.measure(&pass, own, instance)) {
                self.extents[at as usize] = Extent::new(area);
            }
        }
    }
}
