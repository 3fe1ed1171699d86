//! Builds the order afresh, in one walk of the tree.

use super::compare::{add_content, key};
use super::{DrawOrder, Entry};
use crate::Scene;
use crate::queue::sort::Sorter;
use crate::scene::{NONE, TOP};

/// Marks a pending node whose children are already pending too.
const EXPANDED: u32 = 1 << 31;

impl DrawOrder {
    /// Returns the number of entries.
    pub(super) fn rebuild(&mut self, scene: &Scene) -> usize {
        self.entries.clear();
        self.extras.clear();
        self.label_of.fill(NONE);
        self.add_queue(scene, None);
        let mut groups: Vec<_> = scene.groups.keys().copied().collect();
        groups.sort_unstable();
        groups.into_iter().for_each(|group| self.add_queue(scene, Some(group)));
        self.labels.resize(self.entries.len(), 0);
        self.relabel(0..self.entries.len());
        self.entries.len()
    }

    /// Lists a group's nodes in tree order, down to the groups inside it, and then sorts them.
    fn add_queue(&mut self, scene: &Scene, group: Option<u32>) {
        let start = self.entries.len();
        self.nodes.clear();
        self.expand(scene, group.map_or(Some(TOP), |group| scene.tree.branch(group)), group);
        while let Some(pending) = self.nodes.pop() {
            let (node, is_new) = (pending & !EXPANDED, pending & EXPANDED == 0);
            if is_new && scene.styles.get(node).is_group {
                self.entries.push(Entry::extras(node)[0]);
            } else if is_new && scene.tree.has_children.contains(node) {
                self.expand(scene, scene.tree.branch(node), Some(node));
            } else {
                add_content(scene, node, &mut self.entries);
            }
        }
        if !self.entries[start..].is_sorted_by_key(|&entry| key(scene, entry)) {
            self.sorter.load(self.entries.drain(start..).map(|entry| (key(scene, entry), entry.0)));
            self.entries.extend(self.sorter.sorted().map(Entry));
        }
    }

    /// Stacks a branch's children by local z and arrival, with their parent after those below 0.
    fn expand(&mut self, scene: &Scene, branch: Option<u32>, parent: Option<u32>) {
        let z = |&node: &u32| scene.poses[node as usize].z;
        let start = self.nodes.len();
        self.nodes.extend(branch.into_iter().flat_map(|branch| scene.tree.children(branch)));
        if !self.nodes[start..].is_sorted_by_key(z) {
            sort_by_z(&mut self.sorter, &mut self.nodes[start..], z);
        }
        if let Some(parent) = parent {
            let behind = self.nodes[start..].partition_point(|child| z(child) < 0);
            self.nodes.insert(start + behind, parent | EXPANDED);
        }
        self.nodes[start..].reverse();
    }
}

/// Keys count from the lowest z, so that a small range takes few passes even where it spans 0.
fn sort_by_z(sorter: &mut Sorter<u32>, nodes: &mut [u32], z: impl Fn(&u32) -> i32) {
    sorter.load(nodes.iter().map(|node| ((i64::from(z(node)) - i64::from(i32::MIN)) as u64, *node)));
    let lowest = sorter.keys_mut().map(|key| *key).min().unwrap_or(0);
    sorter.keys_mut().for_each(|key| *key -= lowest);
    nodes.iter_mut().zip(sorter.sorted()).for_each(|(slot, node)| *slot = node);
}
