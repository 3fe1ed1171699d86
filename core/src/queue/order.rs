//! The part of draw order that no camera changes.

use std::ops::Range;

use super::Band;
use super::sort::{Sorter, ordered_bits};
use crate::scene::{CUSTOM, NONE, TOP};
use crate::support::FastMap;
use crate::{Group, Scene};

/// A node's appearance in a queue. A renderable appears in each band that its commands may belong to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry(u32);

impl Entry {
    const NODE_BITS: u32 = 28;
    const GROUP: u32 = 1 << 31;

    fn in_band(node: u32, band: Band) -> Self {
        Self(node | (band as u32 + 1) << Self::NODE_BITS)
    }

    #[inline]
    pub fn node(self) -> u32 {
        self.0 & ((1 << Self::NODE_BITS) - 1)
    }

    /// Whether it stands for the node's group, rather than for its content.
    #[inline]
    pub fn is_group(self) -> bool {
        self.0 & Self::GROUP != 0
    }

    /// The band of a renderable's appearance, unless it is the last one.
    #[inline]
    pub fn early_band(self) -> Option<Band> {
        Band::ALL.get(((self.0 >> Self::NODE_BITS & 7) as usize).wrapping_sub(1)).copied()
    }
}

/// Entries that share a queue group, a priority and a band.
#[derive(Clone)]
pub(crate) struct Run {
    pub queue_group: u8,
    pub band: Band,
    pub entries: Range<usize>,
    /// Whether all are sprites and models: no groups, and no renderables.
    pub is_plain: bool,
}

/// A queue for the scene and one for each group, sorted by this key and then by tree order. They are kept
/// until the tree changes.
///
/// ```text
/// 63         56 55      40 39  32 31        0
/// queue group  | priority | band | global z
/// ```
#[derive(Default)]
pub(crate) struct DrawOrder {
    pub entries: Vec<Entry>,
    pub runs: Vec<Run>,
    /// Each queue's part of `runs`, by its group's node; `NONE` for the scene's.
    queues: FastMap<u32, Range<usize>>,
    /// The nodes that hold lights.
    pub lights: Vec<u32>,
    is_current: bool,
    pending: Vec<u32>,
    groups: Vec<u32>,
}

/// Marks a pending node whose children are already pending too.
const EXPANDED: u32 = 1 << 31;

impl DrawOrder {
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// The runs of a group's queue, or of the scene's.
    pub fn queue(&self, group: Option<u32>) -> Range<usize> {
        self.queues[&group.unwrap_or(NONE)].clone()
    }

    pub fn refresh(&mut self, scene: &Scene) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        self.entries.clear();
        self.runs.clear();
        self.queues.clear();
        self.lights.clear();
        self.groups.push(NONE);
        while let Some(group) = self.groups.pop() {
            let (start, first_run) = (self.entries.len(), self.runs.len());
            self.walk_tree(scene, group);
            self.sort(scene, start);
            self.queues.insert(group, first_run..self.runs.len());
        }
    }

    fn sort(&mut self, scene: &Scene, mut start: usize) {
        if !self.entries[start..].is_sorted_by_key(|&entry| key(scene, entry)) {
            let mut sorter = Sorter::default();
            sorter.load(self.entries.drain(start..).map(|entry| (key(scene, entry), entry)));
            self.entries.extend(sorter.sorted());
        }
        while let rest @ &[first, ..] = &self.entries[start..] {
            let length = rest.partition_point(|&entry| key(scene, entry) >> 32 == key(scene, first) >> 32);
            let is_plain = |entry: &Entry| !entry.is_group() && scene.drawn[entry.node() as usize] != CUSTOM;
            self.runs.push(Run {
                queue_group: scene.locals[first.node() as usize].queue,
                band: band(scene, first),
                entries: start..start + length,
                is_plain: rest[..length].iter().all(is_plain),
            });
            start += length;
        }
    }

    /// Lists a group's nodes in tree order, down to the groups inside it.
    fn walk_tree(&mut self, scene: &Scene, group: u32) {
        match group {
            NONE => self.expand(scene, Some(TOP), None),
            _ => self.expand(scene, scene.tree.branch(group), Some(group)),
        }
        let is_shape = matches!(scene.groups.get(&group), Some(Group::ClipShape { .. }));
        while let Some(pending) = self.pending.pop() {
            let (node, is_new) = (pending & !EXPANDED, pending & EXPANDED == 0);
            if is_new && scene.locals[node as usize].is_group {
                self.entries.push(Entry(node | Entry::GROUP));
                self.groups.push(node);
                continue;
            }
            match (scene.tree.branch(node), scene.drawn[node as usize]) {
                (branch @ Some(_), _) if is_new => self.expand(scene, branch, Some(node)),
                (_, NONE) => self.lights.extend(scene.lights.contains_key(&node).then_some(node)),
                _ if is_shape && node == group => {}
                (_, CUSTOM) if band(scene, Entry(node)) == Band::Flat => {
                    self.entries.extend(Band::SPATIAL.map(|band| Entry::in_band(node, band)));
                    self.entries.push(Entry(node));
                }
                _ => self.entries.push(Entry(node)),
            }
        }
    }

    /// Stacks a branch's children by local z and arrival, with their parent after those below 0.
    fn expand(&mut self, scene: &Scene, branch: Option<u32>, parent: Option<u32>) {
        let z = |&node: &u32| scene.locals[node as usize].z;
        let start = self.pending.len();
        self.pending.extend(branch.into_iter().flat_map(|branch| scene.tree.children(branch)));
        let children = &mut self.pending[start..];
        if !children.is_sorted_by_key(z) {
            children.sort_by_cached_key(z);
        }
        if let Some(parent) = parent {
            let behind = children.partition_point(|child| z(child) < 0);
            self.pending.insert(start + behind, parent | EXPANDED);
        }
        self.pending[start..].reverse();
    }
}

fn band(scene: &Scene, entry: Entry) -> Band {
    let node = entry.node() as usize;
    match scene.locals[node].global_z {
        z if z < 0.0 => Band::Behind,
        z if z > 0.0 => Band::InFront,
        _ if entry.is_group() || scene.drawn[node] == CUSTOM => entry.early_band().unwrap_or(Band::Flat),
        _ => scene.drawables.traits(scene.drawn[node]).band,
    }
}

fn key(scene: &Scene, entry: Entry) -> u64 {
    let local = &scene.locals[entry.node() as usize];
    let global_z = ordered_bits(if local.global_z.is_nan() { 0.0 } else { local.global_z });
    u64::from(local.queue) << 56
        | u64::from(local.priority) << 40
        | (band(scene, entry) as u64) << 32
        | u64::from(global_z)
}
