//! The part of draw order that no camera changes.

use super::Band;
use super::sort::{Sorter, ordered_bits};
use crate::Scene;
use crate::scene::{NONE, TOP};

/// A scene's drawn nodes, sorted by this key and then by tree order. It is kept until the tree changes.
///
/// ```text
/// 63         56 55      40 39  32 31        0
/// queue group  | priority | band | global z
/// ```
#[derive(Default)]
pub(crate) struct DrawOrder {
    nodes: Vec<u32>,
    /// Each stretch of `nodes` that shares a queue group, a priority and a band: that band, and its length.
    runs: Vec<(Band, usize)>,
    /// The nodes that hold lights, in tree order.
    pub lights: Vec<u32>,
    is_current: bool,
    pending: Vec<u32>,
}

/// Marks a pending node whose children are already pending too.
const EXPANDED: u32 = 1 << 31;

impl DrawOrder {
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    pub fn runs(&self) -> impl Iterator<Item = (Band, &[u32])> {
        let mut rest = &self.nodes[..];
        self.runs.iter().map(move |&(band, length)| (band, rest.split_off(..length).unwrap_or_default()))
    }

    pub fn refresh(&mut self, scene: &Scene) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        self.walk_tree(scene);
        if !self.nodes.is_sorted_by_key(|&node| key(scene, node)) {
            let mut sorter = Sorter::default();
            sorter.load(self.nodes.drain(..).map(|node| (key(scene, node), node)));
            self.nodes.extend(sorter.sorted());
        }
        self.runs.clear();
        let mut rest = &self.nodes[..];
        while let Some(&first) = rest.first() {
            let length = rest.partition_point(|&node| key(scene, node) >> 32 == key(scene, first) >> 32);
            self.runs.push((band(scene, first), length));
            rest = &rest[length..];
        }
    }

    fn walk_tree(&mut self, scene: &Scene) {
        self.nodes.clear();
        self.lights.clear();
        self.expand(scene, TOP, None);
        while let Some(entry) = self.pending.pop() {
            let node = entry & !EXPANDED;
            match scene.tree.branch(node) {
                Some(branch) if entry == node => self.expand(scene, branch, Some(node)),
                _ if scene.drawn[node as usize] != NONE => self.nodes.push(node),
                _ if scene.lights.contains_key(&node) => self.lights.push(node),
                _ => {}
            }
        }
    }

    /// Stacks a branch's children by local z and arrival, with their parent after those below 0.
    fn expand(&mut self, scene: &Scene, branch: u32, parent: Option<u32>) {
        let z = |&node: &u32| scene.locals[node as usize].z;
        let start = self.pending.len();
        self.pending.extend(scene.tree.children(branch));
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

fn band(scene: &Scene, node: u32) -> Band {
    match scene.locals[node as usize].global_z {
        z if z < 0.0 => Band::Behind,
        z if z > 0.0 => Band::InFront,
        _ => scene.drawables.traits(scene.drawn[node as usize]).band,
    }
}

fn key(scene: &Scene, node: u32) -> u64 {
    let local = &scene.locals[node as usize];
    let global_z = ordered_bits(if local.global_z.is_nan() { 0.0 } else { local.global_z });
    u64::from(local.queue) << 56
        | u64::from(local.priority) << 40
        | (band(scene, node) as u64) << 32
        | u64::from(global_z)
}
