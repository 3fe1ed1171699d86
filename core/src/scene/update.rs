//! Brings the world state of changed nodes up to date: branches first, from the top, then every node in parallel.

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use super::tree::Inherited;
use super::{CUSTOM, Drawables, Local, NONE, Scene};
use crate::shader::layout::Basis;
use crate::support::{FastMap, ones};
use crate::{Aabb, Custom, Workers};

/// The nodes in one job: a whole number of bit set words.
const CHUNK: usize = 64 * 32;
/// Below this many changed nodes, waking a thread costs more than it saves.
const PARALLEL_FROM: usize = 4096;

impl Scene {
    pub(crate) fn update(&mut self, workers: &Workers) {
        self.revision += 1;
        if self.drawables.refresh() {
            self.order.invalidate();
            (0..self.drawn.len() as u32).for_each(|node| self.reshaped.insert(node));
        }
        self.moved.union_with(&self.reshaped);
        self.update_branches();
        self.update_nodes(workers);
        self.stale_places.union_with(&self.moved);
        self.stale_bases.union_with(&self.reshaped);
        self.moved.clear();
        self.reshaped.clear();

        let mut order = std::mem::take(&mut self.order);
        order.refresh(self);
        self.order = order;
    }

    /// The world transform of a node, as of the last update.
    #[inline]
    pub(crate) fn world(&self, node: u32) -> Affine3A {
        let Basis { x, y, z, .. } = self.bases[node as usize];
        let matrix3 = Mat3A::from_cols(x.into(), y.into(), z.into());
        Affine3A { matrix3, translation: self.places[node as usize].origin.into() }
    }

    /// A node's colour times all that it inherits, as of the last update.
    pub(crate) fn world_color(&self, node: u32) -> Vec4 {
        let parent = &self.tree.branches[self.tree.parents[node as usize] as usize];
        parent.inherited.color * self.locals[node as usize].color.clamped_vec()
    }

    /// What tints a node's own content. A layer's colour tints only its finished picture.
    pub(crate) fn content_color(&self, node: u32) -> Vec4 {
        if self.locals[node as usize].is_layer { Vec4::ONE } else { self.world_color(node) }
    }

    /// Whether a node and all above it were visible at the last update.
    pub(crate) fn is_shown(&self, node: u32) -> bool {
        let parent = &self.tree.branches[self.tree.parents[node as usize] as usize];
        parent.inherited.visible && self.locals[node as usize].visible
    }

    fn update_branches(&mut self) {
        let mut pending = std::mem::take(&mut self.pending);
        for word in 0..self.moved.words.len() {
            for bit in ones(self.moved.words[word] & self.tree.has_children.words[word]) {
                let node = (64 * word + bit) as u32;
                if self
                    .tree
                    .branch(node)
                    .is_some_and(|b| self.tree.branches[b as usize].updated == self.revision)
                {
                    continue;
                }
                pending.extend(self.tree.lineage(node).filter(|&above| self.moved.contains(above)).last());
                while let Some(node) = pending.pop() {
                    self.update_branch(node, &mut pending);
                }
            }
        }
        self.pending = pending;
    }

    /// Works out what a node passes on, and marks its children.
    fn update_branch(&mut self, node: u32, pending: &mut Vec<u32>) {
        let Some(branch) = self.tree.branch(node) else { return };
        let (tree, index) = (&mut self.tree, node as usize);
        let inherited = tree.branches[tree.parents[index] as usize].inherited;
        tree.branches[branch as usize].inherited =
            inherited.through(&self.locals[index], self.positions[index]);
        tree.branches[branch as usize].updated = self.revision;
        let reshaped = self.reshaped.contains(node);
        for child in tree.children(branch) {
            self.moved.insert(child);
            if reshaped {
                self.reshaped.insert(child);
            }
            if tree.has_children.contains(child) {
                pending.push(child);
            }
        }
    }

    fn update_nodes(&mut self, workers: &Workers) {
        let Self {
            moved, reshaped, tree, positions, locals, drawn, drawables, customs, places, bases, ..
        } = self;
        let chunks = places.chunks_mut(CHUNK).zip(bases.chunks_mut(CHUNK)).enumerate();
        workers.for_each(moved.count() >= PARALLEL_FROM, chunks, |(chunk, (places, bases))| {
            let first = chunk * CHUNK;
            for word in first / 64..(first + places.len()).div_ceil(64) {
                for bit in ones(moved.words[word]) {
                    let node = 64 * word + bit;
                    let inherited = &tree.branches[tree.parents[node] as usize].inherited;
                    let place = &mut places[node - first];
                    place.origin = inherited.transform.transform_point3(positions[node]).into();
                    if reshaped.words[word] >> bit & 1 != 0 {
                        let (local, drawn) = (&locals[node], drawn[node]);
                        let world = inherited.through(local, Vec3::ZERO);
                        bases[node - first] = Basis::new(&world.transform.matrix3, world.color, drawn);
                        let draws =
                            drawn == CUSTOM || (drawn != NONE && !drawables.traits(drawn).states.is_empty());
                        place.reach = match draws && world.visible && local.mask != 0 {
                            true => reach(
                                &world.transform.matrix3,
                                content_bounds(node as u32, drawn, drawables, customs),
                            ),
                            false => f32::NAN,
                        };
                    }
                }
            }
        });
    }
}

impl Inherited {
    #[inline]
    fn through(&self, local: &Local, position: Vec3) -> Self {
        Self {
            transform: self.transform * local.transform(position),
            color: if local.is_layer { Vec4::ONE } else { self.color * local.color.clamped_vec() },
            visible: self.visible && local.visible,
        }
    }
}

#[inline]
pub(super) fn content_bounds(
    node: u32,
    drawn: u32,
    all: &Drawables,
    customs: &FastMap<u32, Custom>,
) -> Option<Aabb> {
    match drawn {
        CUSTOM => customs[&node].0.bounds(),
        _ => Some(all.traits(drawn)).filter(|traits| !traits.displaced).map(|traits| traits.bounds),
    }
}

/// How far from a node's origin its bounds reach.
#[inline]
fn reach(axes: &Mat3A, bounds: Option<Aabb>) -> f32 {
    bounds.map_or(f32::INFINITY, |bounds| {
        let (center, half) = (Vec3A::from(bounds.center()), Vec3A::from(bounds.size() / 2.0));
        ((*axes * center).abs() + axes.abs() * half).length()
    })
}
