//! Brings the world state of changed nodes up to date: branches first, from the top, then every node in parallel.

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use super::tree::Inherited;
use super::{CUSTOM, Drawables, NONE, Pose, Scene, Style};
use crate::shader::layout::Basis;
use crate::support::{FastMap, ones};
use crate::{Aabb, Custom, Workers};

/// The nodes in one job: a whole number of bit set words.
const CHUNK: usize = 64 * 32;
/// Below this many changed nodes, waking a thread costs more than it saves.
const PARALLEL_FROM: usize = 4096;

/// The work that an update took.
#[derive(Clone, Copy, Default)]
pub(crate) struct Updated {
    /// The nodes whose world state was worked out.
    pub nodes: usize,
    /// The entries that were placed in the draw order.
    pub placed: usize,
}

impl Scene {
    pub(crate) fn update(&mut self, workers: &Workers) -> Updated {
        self.revision += 1;
        if self.drawables.refresh() {
            self.order.invalidate();
            (0..self.drawn.len() as u32).for_each(|node| self.reshaped.insert(node));
        }
        self.update_branches();
        let nodes = self.note_changes();
        if nodes > 0 {
            self.update_nodes(nodes >= PARALLEL_FROM, workers);
        }
        self.index.maintain(&self.places, &self.drawn, (&self.moved, nodes), workers);
        if nodes > 0 {
            self.moved.clear();
            self.reshaped.clear();
        }

        let mut order = std::mem::take(&mut self.order);
        let placed = order.refresh(self);
        self.order = order;
        Updated { nodes, placed }
    }

    /// Makes `moved` hold every changed node, tells all that depends on them, and returns their number.
    fn note_changes(&mut self) -> usize {
        self.stale_places.grow(self.drawn.len());
        self.stale_bases.grow(self.drawn.len());
        self.index.grow(self.drawn.len());
        let mut count = 0;
        for (word, (moved, &reshaped)) in self.moved.words.iter_mut().zip(&self.reshaped.words).enumerate() {
            if *moved | reshaped != 0 {
                *moved |= reshaped;
                self.stale_places.words[word] |= *moved;
                self.stale_bases.words[word] |= reshaped;
                self.index.loosen(word, *moved);
                count += moved.count_ones() as usize;
            }
        }
        count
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
        self.tree.inherited(node).color * self.styles.get(node).color.clamped_vec()
    }

    /// What tints a node's own content. A layer's colour tints only its finished picture.
    pub(crate) fn content_color(&self, node: u32) -> Vec4 {
        if self.styles.get(node).is_layer { Vec4::ONE } else { self.world_color(node) }
    }

    /// Whether a node and all above it were visible at the last update.
    pub(crate) fn is_shown(&self, node: u32) -> bool {
        self.tree.inherited(node).visible && self.styles.get(node).visible
    }

    fn update_branches(&mut self) {
        // With only the top branch, there is no need to look.
        let words = if self.tree.branches.len() > 1 { self.moved.words.len() } else { 0 };
        let mut pending = std::mem::take(&mut self.pending);
        for word in 0..words {
            for bit in ones(
                (self.moved.words[word] | self.reshaped.words[word]) & self.tree.has_children.words[word],
            ) {
                let node = (64 * word + bit) as u32;
                if self
                    .tree
                    .branch(node)
                    .is_some_and(|own| self.tree.branches[own as usize].updated == self.revision)
                {
                    continue;
                }
                let has_changed = |&node: &u32| self.moved.contains(node) || self.reshaped.contains(node);
                pending.extend(self.tree.lineage(node).filter(has_changed).last());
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
        let inherited = tree.inherited(node).through(
            node,
            &self.poses[index],
            self.styles.get(node),
            self.positions[index],
        );
        tree.deepest = tree.deepest.max(inherited.depth);
        let own = &mut tree.branches[branch as usize];
        (own.inherited, own.updated) = (inherited, self.revision);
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

    fn update_nodes(&mut self, parallel: bool, workers: &Workers) {
        let Self {
            moved,
            reshaped,
            tree,
            positions,
            poses,
            styles,
            drawn,
            drawables,
            customs,
            places,
            bases,
            ..
        } = self;
        let chunks = places.chunks_mut(CHUNK).zip(bases.chunks_mut(CHUNK)).enumerate();
        workers.for_each(parallel, chunks, |(chunk, (places, bases))| {
            let first = chunk * CHUNK;
            for word in first / 64..(first + places.len()).div_ceil(64) {
                for bit in ones(moved.words[word]) {
                    let node = 64 * word + bit;
                    let inherited = tree.inherited(node as u32);
                    let place = &mut places[node - first];
                    place.origin = inherited.transform.transform_point3(positions[node]).into();
                    if reshaped.words[word] >> bit & 1 != 0 {
                        let (style, drawn) = (styles.get(node as u32), drawn[node]);
                        let world = inherited.through(node as u32, &poses[node], style, Vec3::ZERO);
                        bases[node - first] = Basis::new(&world.transform.matrix3, world.color, drawn);
                        let draws =
                            drawn == CUSTOM || (drawn != NONE && !drawables.traits(drawn).states.is_empty());
                        place.reach = match draws && world.visible && style.mask != 0 {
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
    fn through(&self, node: u32, pose: &Pose, style: &Style, position: Vec3) -> Self {
        Self {
            transform: self.transform * pose.transform(position),
            color: if style.is_layer { Vec4::ONE } else { self.color * style.color.clamped_vec() },
            visible: self.visible && style.visible,
            group: if style.is_group { Some(node) } else { self.group },
            depth: self.depth + 1,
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
