//! Edits a few changes into the order: the changed nodes' entries are taken out, and put back where they now belong.

use super::compare::{add_content, draw_order};
use super::{DrawOrder, Entry};
use crate::Scene;
use crate::scene::NONE;

/// Comparing two nodes climbs the tree, so in a deeper one the order is built afresh.
const DEEPEST: u32 = 256;

impl DrawOrder {
    /// Returns the number of entries placed, or `None` if there are too many changes to edit in.
    pub(super) fn edit(&mut self, scene: &Scene) -> Option<usize> {
        if scene.tree.deepest > DEEPEST || !self.find_changed(scene) {
            return None;
        }
        self.take_out();
        self.added.clear();
        for &node in &self.nodes {
            self.added.extend(scene.styles.get(node).is_group.then(|| Entry::extras(node)[0]));
            add_content(scene, node, &mut self.added);
        }
        self.added.sort_unstable_by(|&a, &b| draw_order(scene, a, b));
        self.search(scene);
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
            let position = next + self.labels[next..].partition_point(|&other| other < label);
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
    fn search(&mut self, scene: &Scene) {
        let length = self.entries.len();
        let is_last =
            |&entry: &Entry| self.entries.last().is_none_or(|&last| draw_order(scene, last, entry).is_lt());
        let inside = self.added.partition_point(|entry| !is_last(entry));
        self.searches.clear();
        self.searches.resize(inside, 0..length);
        for _ in 0..usize::BITS - length.leading_zeros() {
            for (range, &entry) in
                self.searches.iter_mut().zip(&self.added).filter(|(range, _)| range.start < range.end)
            {
                let middle = range.start.midpoint(range.end);
                let is_after = draw_order(scene, self.entries[middle], entry).is_lt();
                *range =
                    std::hint::select_unpredictable(is_after, middle + 1..range.end, range.start..middle);
            }
        }
        self.searches.resize(self.added.len(), length..length);
    }

    fn put_in(&mut self) {
        let mut end = self.entries.len();
        self.entries.resize(end + self.added.len(), Entry::default());
        self.labels.resize(end + self.added.len(), 0);
        for (before, (found, &entry)) in self.searches.iter().zip(&self.added).enumerate().rev() {
            // Until it gets a label of its own, it borrows that of the old entry before it.
            let label = found.start.checked_sub(1).map_or(0, |previous| self.labels[previous]);
            self.entries.copy_within(found.start..end, found.start + before + 1);
            self.labels.copy_within(found.start..end, found.start + before + 1);
            (self.entries[found.start + before], self.labels[found.start + before]) = (entry, label);
            end = found.start;
        }

        let mut first = 0;
        while let Some(found) = self.searches.get(first).map(|found| found.start) {
            let together = self.searches[first..].partition_point(|other| other.start == found);
            self.relabel(found + first..found + first + together);
            first += together;
        }
    }
}
