//! A tree of boxes over the nodes that stand still, so that a view of a small part of a scene costs little.
//!
//! It is never edited. A node that changes drops out of it and is *loose*: tested on its own in every view. When
//! many loose nodes have come to rest, and views leave most of the scene unseen, it is built again.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::frustum::{Frustum, Overlap};
use crate::scene::CUSTOM;
use crate::shader::layout::Place;
use crate::support::BitSet;
use crate::{Aabb, Workers};

/// The most nodes in a leaf.
const LEAF: usize = 32;
/// Testing this many nodes one by one costs next to nothing.
const FEWEST: usize = 8192;
/// A build costs about as much as testing every node in this many frames.
const LONGEST_WAIT: u32 = 64;

#[derive(Default)]
pub(crate) struct SpatialIndex {
    /// The nodes that it was built from. Each box of the tree holds a stretch, and its children a half each.
    nodes: Vec<u32>,
    /// As a heap: the children of box `i` are `2i + 1` and `2i + 2`.
    boxes: Vec<Aabb>,
    /// Those of the nodes that have not changed since.
    members: BitSet,
    pub loose: BitSet,
    pub member_count: usize,
    pub loose_count: usize,
    /// The loose nodes that the last build could not take.
    unfit: usize,
    /// Whether a view since the last update saw only a small part of the scene; `None` if there was no view.
    pub is_wanted: Option<bool>,
    /// For how many updates a build has been due, and for how many it must be. The first is soon, and they back off.
    waited: u32,
    wait: u32,
}

impl SpatialIndex {
    /// Takes changed nodes out: some words of them, from `first`.
    #[inline]
    pub fn loosen(&mut self, first: usize, changed: &[u64]) {
        let (members, loose) = (&mut self.members.words[first..], &mut self.loose.words[first..]);
        // Mostly the same nodes change frame after frame, and are loose already.
        if changed.iter().zip(&*loose).fold(0, |fresh, (changed, loose)| fresh | changed & !loose) == 0 {
            return;
        }
        for ((&changed, members), loose) in changed.iter().zip(members).zip(loose) {
            self.member_count -= (*members & changed).count_ones() as usize;
            self.loose_count += (!*loose & changed).count_ones() as usize;
            (*members, *loose) = (*members & !changed, *loose | changed);
        }
    }

    pub fn grow(&mut self, nodes: usize) {
        self.members.grow(nodes);
        self.loose.grow(nodes);
    }

    /// Builds it again if that would pay. `moving` are the nodes that changed in this update, and their number.
    pub fn maintain(
        &mut self,
        places: &[Place],
        drawn: &[u32],
        (moving, count): (&BitSet, usize),
        workers: &Workers,
    ) {
        let Some(is_wanted) = self.is_wanted.take() else { return };
        let resting = (self.loose_count - count).saturating_sub(self.unfit);
        let is_due = is_wanted && resting > FEWEST.max(self.member_count / 16);
        self.waited = if is_due { self.waited + 1 } else { 0 };
        if self.waited > self.wait {
            (self.waited, self.wait) = (0, (4 * self.wait + 2).min(LONGEST_WAIT));
            self.build(places, drawn, moving, workers);
        }
    }

    /// Appends the stretches of [`members_of`](Self::members_of) that a frustum may touch.
    pub(super) fn query(&self, frustum: &Frustum, found: &mut Vec<Range<usize>>) {
        if self.member_count > 0 {
            self.visit(frustum, 0, 0..self.nodes.len(), found);
        }
    }

    pub(super) fn members_of(&self, stretch: Range<usize>) -> impl Iterator<Item = u32> {
        self.nodes[stretch].iter().copied().filter(|&node| self.members.contains(node))
    }

    fn visit(&self, frustum: &Frustum, index: usize, stretch: Range<usize>, found: &mut Vec<Range<usize>>) {
        match frustum.upright_box(&self.boxes[index]) {
            Overlap::Outside => {}
            Overlap::Partial if 2 * index + 2 < self.boxes.len() => {
                let middle = stretch.start + stretch.len() / 2;
                self.visit(frustum, 2 * index + 1, stretch.start..middle, found);
                self.visit(frustum, 2 * index + 2, middle..stretch.end, found);
            }
            _ => found.push(stretch),
        }
    }

    fn build(&mut self, places: &[Place], drawn: &[u32], moving: &BitSet, workers: &Workers) {
        let _span = tracing::debug_span!("spatial_index").entered();
        self.members.clear();
        self.loose.clear();
        self.unfit = 0;
        let mut points = Vec::with_capacity(places.len());
        for (node, place) in (0..).zip(places) {
            let is_fit =
                drawn[node as usize] != CUSTOM && (Vec3::from(place.origin) + place.reach).is_finite();
            match (moving.contains(node), is_fit) {
                (false, true) => {
                    self.members.insert(node);
                    points.push((place.origin, node));
                }
                (false, false) if place.reach.is_nan() => {}
                (is_moving, _) => {
                    self.loose.insert(node);
                    self.unfit += usize::from(!is_moving);
                }
            }
        }
        (self.member_count, self.loose_count) = (points.len(), self.loose.count());

        // Level by level, each stretch is split at its median along its longest side.
        let leaves = points.len().div_ceil(LEAF).next_power_of_two();
        let mut stretches = vec![&mut points[..]];
        while stretches.len() < leaves {
            let per_job = stretches.len().div_ceil(256);
            workers.for_each(true, stretches.chunks_mut(per_job), |stretches| {
                stretches.iter_mut().for_each(|points| split(points))
            });
            stretches = stretches
                .into_iter()
                .flat_map(|points| <[_; 2]>::from(points.split_at_mut(points.len() / 2)))
                .collect();
        }
        self.boxes.clear();
        self.boxes.resize(2 * leaves - 1, Aabb { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY });
        let jobs = self.boxes[leaves - 1..].chunks_mut(256).zip(stretches.chunks(256));
        workers.for_each(true, jobs, |(boxes, stretches)| {
            for (bounds, points) in boxes.iter_mut().zip(stretches) {
                for &(origin, node) in points.iter() {
                    let (origin, reach) = (Vec3::from(origin), places[node as usize].reach.abs());
                    *bounds = bounds.union(Aabb { min: origin - reach, max: origin + reach });
                }
            }
        });
        (0..leaves - 1)
            .rev()
            .for_each(|index| self.boxes[index] = self.boxes[2 * index + 1].union(self.boxes[2 * index + 2]));
        self.nodes.clear();
        self.nodes.extend(points.iter().map(|point| point.1));
    }
}

fn split(points: &mut [([f32; 3], u32)]) {
    // A sample is enough to choose the side.
    let sample = points.iter().step_by(points.len().div_ceil(64)).map(|point| Vec3A::from(point.0));
    let (min, max) =
        sample.fold((Vec3A::MAX, Vec3A::MIN), |(min, max), point| (min.min(point), max.max(point)));
    let axis = (max - min).max_position() % 3;
    points.select_nth_unstable_by(points.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
}
