//! The part of draw order that no camera changes, kept from frame to frame.
//!
//! One list holds the scene's queue and then each group's, sorted by this key and then by tree order:
//!
//! ```text
//! group's node | queue group (8 bits) | priority (16) | band (8) | global z (32)
//! ```
//!
//! A few changes are edited into it; after many it is built afresh. Each entry has a label, and labels ascend
//! with gaps between them, so a handful of nodes can be put in order without looking at the rest.

mod compare;
mod edit;
mod rebuild;

use std::ops::Range;

use super::Band;
use super::sort::Sorter;
use crate::scene::NONE;
use crate::support::{BitSet, FastMap};
use crate::{Scene, Workers};
use compare::{band, class, tree_order};

/// A node's appearance in a queue. A renderable appears in each band that its commands may belong to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Entry(u32);

impl Entry {
    const NODE_BITS: u32 = 28;
    const GROUP: u32 = 1 << 31;

    /// For a node's content; for a renderable, its last appearance.
    #[inline]
    pub fn of(node: u32) -> Self {
        Self(node)
    }

    /// The other entries that a node can have: its group's, and a renderable's early ones.
    fn extras(node: u32) -> [Self; 4] {
        let [a, b, c] = Band::SPATIAL.map(|band| Self(node | (band as u32 + 1) << Self::NODE_BITS));
        [Self(node | Self::GROUP), a, b, c]
    }

    #[inline]
    pub fn node(self) -> u32 {
        self.0 & ((1 << Self::NODE_BITS) - 1)
    }

    #[inline]
    pub fn is_extra(self) -> bool {
        self.0 != self.node()
    }

    /// Whether it stands for the node's group, rather than for its content.
    #[inline]
    pub fn is_group(self) -> bool {
        self.0 & Self::GROUP != 0
    }

    fn early_band(self) -> Option<Band> {
        Band::ALL.get(((self.0 >> Self::NODE_BITS & 7) as usize).wrapping_sub(1)).copied()
    }
}

/// Entries of one queue that share a queue group, a priority and a band.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    group: Option<u32>,
    pub queue_group: u8,
    pub band: Band,
    pub entries: Range<usize>,
}

#[derive(Default)]
pub(crate) struct DrawOrder {
    pub entries: Vec<Entry>,
    pub labels: Vec<u32>,
    pub runs: Vec<Run>,
    /// The label of each node's [own entry](Entry::of), or `NONE`.
    pub label_of: Vec<u32>,
    /// The labels of the other entries.
    pub extras: FastMap<Entry, u32>,
    /// The nodes that hold lights, in tree order.
    pub lights: Vec<u32>,

    /// The nodes whose entries may have to move, each with whether all below it must too.
    changes: Vec<(u32, bool)>,
    needs_rebuild: bool,

    // Scratch.
    nodes: Vec<u32>,
    seen: BitSet,
    added: Vec<Entry>,
    searches: Vec<edit::Search>,
    sorter: Sorter<u32>,
}

impl DrawOrder {
    pub fn invalidate(&mut self) {
        self.needs_rebuild = true;
    }

    /// Notes that a node's place in the order may have changed.
    #[inline]
    pub fn mark(&mut self, node: u32, with_descendants: bool) {
        self.needs_rebuild |= self.changes.len() > self.most_edits();
        if !self.needs_rebuild {
            self.changes.push((node, with_descendants));
        }
    }

    /// The runs of a group's queue, or of the scene's.
    pub fn queue(&self, group: Option<u32>) -> Range<usize> {
        self.runs.partition_point(|run| run.group < group)
            ..self.runs.partition_point(|run| run.group <= group)
    }

    /// Follows the changes. Returns how many entries it had to place.
    pub fn refresh(&mut self, scene: &Scene, workers: &Workers) -> usize {
        if !self.needs_rebuild && self.changes.is_empty() {
            return 0;
        }
        self.label_of.resize(scene.drawn.len(), NONE);
        let placed = (!self.needs_rebuild)
            .then(|| self.edit(scene, workers))
            .flatten()
            .unwrap_or_else(|| self.rebuild(scene));
        self.changes.clear();
        self.needs_rebuild = false;
        self.find_runs(scene);
        self.lights.clear();
        self.lights.extend(scene.lights.keys());
        self.lights.sort_unstable_by(|&a, &b| tree_order(scene, a, b));
        placed
    }

    /// Beyond this many changed nodes, building afresh is quicker.
    fn most_edits(&self) -> usize {
        self.entries.len() / 16
    }

    fn find_runs(&mut self, scene: &Scene) {
        self.runs.clear();
        let mut start = 0;
        while let rest @ &[first, ..] = &self.entries[start..] {
            let (group, key) = class(scene, first);
            let is_in_run = |&entry: &Entry| matches!(class(scene, entry), (other, own) if other == group && own >> 32 == key >> 32);
            // Most runs are short, so the search first gallops to a bound.
            let mut bounds = std::iter::successors(Some(1), |bound| Some(4 * bound));
            let bound = bounds.find(|&bound| !rest.get(bound).is_some_and(is_in_run)).unwrap_or(0);
            let end = start + rest[..bound.min(rest.len())].partition_point(is_in_run);
            let queue_group = scene.styles.get(first.node()).queue;
            self.runs.push(Run { group, queue_group, band: band(scene, first), entries: start..end });
            start = end;
        }
    }

    /// Gives some entries evenly spaced labels between those of their neighbours. Where there is too little room,
    /// it takes in more and more of the neighbours.
    fn relabel(&mut self, mut range: Range<usize>) {
        // Half of all labels are left for what will be added at the end.
        let usual = (1 << 31) / (self.entries.len() as u64 + 1);
        let mut least = 1;
        let (before, step) = loop {
            let before = range.start.checked_sub(1).map_or(0, |before| u64::from(self.labels[before]));
            let after = self.labels.get(range.end).map_or(u64::from(NONE), |&after| after.into());
            let step = (after - before) / (range.len() as u64 + 1);
            if step >= least || range.len() == self.entries.len() {
                break (before, if range.end == self.entries.len() { step.min(usual) } else { step });
            }
            // A wider stretch must leave more room, or one busy spot would be relabelled again and again.
            least = (least + least / 2 + 1).min(usual);
            range =
                range.start.saturating_sub(range.len())..(range.end + range.len()).min(self.entries.len());
        };
        for (count, position) in (1..).zip(range) {
            let (entry, label) = (self.entries[position], (before + count * step) as u32);
            self.labels[position] = label;
            match entry.is_extra() {
                true => self.extras.extend([(entry, label)]),
                false => self.label_of[entry.node() as usize] = label,
            }
        }
    }
}

#[cfg(test)]
mod tests;
