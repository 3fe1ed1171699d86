//! Edits a few changes into the order: the changed nodes' entries are taken out, and put back where they now belong.

use std::cmp::Ordering::Equal;
use std::ops::Range;

use super::compare::{Class, add_content, class, tree_order};
use super::{DrawOrder, Entry};
use crate::scene::NONE;
use crate::{Scene, Workers};

/// Comparing two nodes climbs the tree, so in a deeper one the order is built afresh.
const DEEPEST: u32 = 256;
/// The labels that a search passes over at a time.
const STRIDE: usize = 128;
/// The searches in one job.
const JOB: usize = 128;

/// An entry to put in, and where it may go.
pub(super) struct Search {
    entry: Entry,
    class: Class,
    range: Range<usize>,
    /// Whether the entries just before and just after the range are of its class. If both are, so are all between.
    is_alike: [bool; 2],
}

impl Search {
    /// Narrows the range to one side of a position in it.
    #[inline]
    fn probe(&mut self, scene: &Scene, entries: &[Entry], position: usize) {
        let other = entries[position];
        let by_class = if self.is_alike == [true; 2] { Equal } else { class(scene, other).cmp(&self.class) };
        let is_after = by_class.then_with(|| tree_order(scene, other.node(), self.entry.node())).is_lt();
        self.is_alike[usize::from(!is_after)] = by_class == Equal;
        self.range = std::hint::select_unpredictable(
            is_after,
            position + 1..self.range.end,
            self.range.start..position,
        );
    }
}

impl DrawOrder {
    /// Returns the number of entries placed, or `None` if there are too many changes to edit in.
    pub(super) fn edit(&mut self, scene: &Scene, workers: &Workers) -> Option<usize> {
        if scene.tree.deepest > DEEPEST || !self.find_changed(scene) {
            return None;
        }
        self.take_out();
        self.added.clear();
        for &node in &self.nodes {
            self.added.extend(scene.styles.get(node).is_group.then(|| Entry::extras(node)[0]));
            add_content(scene, node, &mut self.added);
        }
        self.search(scene, workers);
        self.put_in();
        Some(self.added.len())
    }

    /// Lists each changed node once. Returns whether they are few enough.
    fn find_changed(&mut self, scene: &Scene) -> bool {
        self.seen.grow(scene.drawn.len());
        self.nodes.clear();
        // Whole subtrees come first, so that a node that has been seen needs nothing more.
        for whole in [true, false] {
            let mut expanded = self.nodes.len();
            let changed = self.changes.iter().filter(|change| change.1 == whole).map(|change| change.0);
            self.nodes.extend(changed.filter(|&node| self.seen.replace(node)));
            while whole && expanded < self.nodes.len() && self.nodes.len() <= self.most_edits() {
                let children = scene
                    .tree
                    .branch(self.nodes[expanded])
                    .into_iter()
                    .flat_map(|branch| scene.tree.children(branch));
                self.nodes.extend(children.filter(|&node| self.seen.replace(node)));
                expanded += 1;
            }
        }
        self.nodes.iter().for_each(|&node| self.seen.remove(node));
        self.nodes.len() <= self.most_edits()
    }

    fn take_out(&mut self) {
        let Self { nodes, label_of, extras, sorter, .. } = self;
        let has_extras = !extras.is_empty();
        let labels = nodes.iter().flat_map(|&node| {
            let extras = Entry::extras(node).map(|entry| has_extras.then(|| extras.remove(&entry)).flatten());
            extras.into_iter().flatten().chain([std::mem::replace(&mut label_of[node as usize], NONE)])
        });
        sorter.load(labels.filter(|&label| label != NONE).map(|label| (label.into(), label)));

        // What lies between two that go moves down by as many as have gone.
        let (mut kept, mut next) = (0, 0);
        for label in self.sorter.sorted().chain([NONE]) {
            // Striding over what is about to be copied anyway misses the cache less than halving the whole list.
            let strides =
                self.labels[next..].chunks_exact(STRIDE).take_while(|labels| labels[STRIDE - 1] < label);
            let near = next + strides.count() * STRIDE;
            let nearby = &self.labels[near..self.labels.len().min(near + STRIDE)];
            let position = near + nearby.partition_point(|&other| other < label);
            if kept != next {
                self.entries.copy_within(next..position, kept);
                self.labels.copy_within(next..position, kept);
            }
            (kept, next) = (kept + position - next, position + 1);
        }
        self.entries.truncate(kept);
        self.labels.truncate(kept);
    }

    /// Finds where each added entry goes. The searches advance in step, so that their cache misses overlap.
    fn search(&mut self, scene: &Scene, workers: &Workers) {
        let Self { entries, added, searches, .. } = self;
        searches.clear();
        searches.extend(added.iter().map(|&entry| Search {
            entry,
            class: class(scene, entry),
            range: 0..entries.len(),
            is_alike: [false; 2],
        }));
        searches.sort_unstable_by(|a, b| {
            a.class.cmp(&b.class).then_with(|| tree_order(scene, a.entry.node(), b.entry.node()))
        });
        // New nodes mostly belong at the end, so that is tried first.
        let entries = &entries[..];
        workers.for_each(searches.len() > 2 * JOB, searches.chunks_mut(JOB), |searches| {
            for step in 0..=usize::BITS - entries.len().leading_zeros() {
                for search in searches.iter_mut().filter(|search| !search.range.is_empty()) {
                    let Range { start, end } = search.range;
                    search.probe(scene, entries, if step == 0 { end - 1 } else { start.midpoint(end) });
                }
            }
        });
    }

    fn put_in(&mut self) {
        let mut end = self.entries.len();
        self.entries.resize(end + self.added.len(), Entry::default());
        self.labels.resize(end + self.added.len(), 0);
        for (before, &Search { entry, range: ref found, .. }) in self.searches.iter().enumerate().rev() {
            // Until it gets a label of its own, it borrows that of the old entry before it.
            let label = found.start.checked_sub(1).map_or(0, |previous| self.labels[previous]);
            self.entries.copy_within(found.start..end, found.start + before + 1);
            self.labels.copy_within(found.start..end, found.start + before + 1);
            (self.entries[found.start + before], self.labels[found.start + before]) = (entry, label);
            end = found.start;
        }

        let mut first = 0;
        while let Some(found) = self.searches.get(first).map(|search| search.range.start) {
            let together = self.searches[first..].partition_point(|other| other.range.start == found);
            self.relabel(found + first..found + first + together);
            first += together;
        }
    }
}
