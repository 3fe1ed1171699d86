//! What a camera sees of a scene.

mod frustum;
mod index;
mod lights;
mod mirror;
mod view;

pub(crate) use index::SpatialIndex;
pub(crate) use lights::Lights;
pub(crate) use view::View;

use std::ops::Range;

use crate::queue::{Entry, Item, Sorter};
use crate::scene::{CUSTOM, NONE};
use crate::{Scene, Workers};
use frustum::Overlap;

/// The entries in one job.
const CHUNK: usize = 16384;
/// The entries that are accepted at once where all are plainly in view.
const BLOCK: usize = 32;

/// Filters the scene's draw order, keeping its order.
#[derive(Default)]
pub(crate) struct Culler {
    pub counts: Counts,
    /// Whether the view is of a small part of the scene, and only these entries, with these labels, can be in it.
    is_sparse: bool,
    candidates: Vec<Entry>,
    labels: Vec<u32>,
    sorter: Sorter<Entry>,
    stretches: Vec<Range<usize>>,
    nodes: Vec<u32>,
    jobs: Vec<(Vec<Item>, Counts)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    /// The nodes whose bounds were tested.
    pub tested: usize,
    /// The nodes that lay outside the view.
    pub culled: usize,
    /// The groups and renderables that were let through.
    pub special: usize,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.tested += other.tested;
        self.culled += other.culled;
        self.special += other.special;
    }
}

impl Culler {
    /// Starts on a view, and asks the spatial index for candidates if it would leave few.
    pub fn start(&mut self, scene: &Scene, view: &View) {
        let (index, order) = (&scene.index, &scene.order);
        self.counts = Counts::default();
        self.stretches.clear();
        index.query(&view.frustum, &mut self.stretches);
        let found: usize = self.stretches.iter().map(Range::len).sum();
        self.is_sparse = index.member_count > 0 && found + index.loose_count < order.entries.len() / 4;
        if !self.is_sparse {
            return;
        }

        self.nodes.clear();
        self.stretches.iter().for_each(|stretch| self.nodes.extend(index.members_of(stretch.clone())));
        self.counts.culled = index.member_count - self.nodes.len();
        index.loose.iter().for_each(|node| self.nodes.push(node));

        // With no branch in the loop, the cache misses of nodes that lie far apart overlap.
        let (frustum, nodes, places) = (view.frustum, &mut self.nodes[..], &scene.places[..]);
        let (mut kept, mut hidden) = (0, 0);
        for next in 0..nodes.len() {
            let place = &places[nodes[next] as usize];
            nodes[kept] = nodes[next];
            kept += usize::from(frustum.touches_sphere(place.origin.into(), place.reach));
            hidden += usize::from(place.reach.is_nan());
        }
        self.counts.tested = nodes.len() - kept;
        self.counts.culled += self.counts.tested - hidden;

        let labelled = nodes[..kept]
            .iter()
            .map(|&node| (order.label_of[node as usize], Entry::of(node)))
            .filter(|&(label, _)| label != NONE);
        let extras = order.extras.iter().map(|(&entry, &label)| (label, entry));
        self.sorter.load(labelled.chain(extras).map(|(label, entry)| (label.into(), entry)));
        self.candidates.clear();
        self.candidates.extend(self.sorter.sorted());
        self.labels.clear();
        self.labels.extend(self.sorter.keys_mut().map(|label| *label as u32));
    }

    /// Appends an item for each of a run's entries that the view may see.
    pub fn cull(
        &mut self,
        scene: &Scene,
        view: &View,
        run: Range<usize>,
        workers: &Workers,
        items: &mut Vec<Item>,
    ) {
        let entries = match self.is_sparse {
            false => &scene.order.entries[run],
            true => {
                let (first, last) = (scene.order.labels[run.start], scene.order.labels[run.end - 1]);
                &self.candidates[self.labels.partition_point(|&label| label < first)
                    ..self.labels.partition_point(|&label| label <= last)]
            }
        };
        if entries.len() < 2 * CHUNK || workers.threads() == 1 {
            return self.counts += cull(scene, view, entries, items);
        }
        let chunks = entries.chunks(CHUNK);
        self.jobs.resize_with(self.jobs.len().max(chunks.len()), Default::default);
        let jobs = &mut self.jobs[..chunks.len()];
        workers.for_each(true, chunks.zip(&mut *jobs), |(entries, job)| {
            // A local list keeps its length out of a cache line that other jobs write to.
            let mut items = std::mem::take(&mut job.0);
            items.clear();
            let counts = cull(scene, view, entries, &mut items);
            *job = (items, counts);
        });
        for (survivors, counts) in jobs {
            items.extend_from_slice(survivors);
            self.counts += *counts;
        }
    }
}

fn cull(scene: &Scene, view: &View, entries: &[Entry], items: &mut Vec<Item>) -> Counts {
    let (frustum, mut counts) = (view.frustum, Counts { tested: entries.len(), ..Counts::default() });
    let (places, drawn) = (&scene.places[..], &scene.drawn[..]);
    // The quick test is for plain nodes under no mask. It is dropped while it fails, and tried again now and then.
    let mut misses = 0_u32;
    for block in entries.chunks(BLOCK) {
        let is_tried = view.mask == u32::MAX && (misses < 2 || misses.is_multiple_of(8));
        let is_special = |entry: &Entry| entry.is_group() | (drawn[entry.node() as usize] == CUSTOM);
        let has_special =
            || !(scene.customs.is_empty() && scene.groups.is_empty()) && block.iter().any(is_special);
        if is_tried
            && !has_special()
            && frustum.holds_origins(block.iter().map(|entry| &places[entry.node() as usize]))
        {
            items.extend(
                block.iter().map(|entry| Item { node: entry.node(), what: drawn[entry.node() as usize] }),
            );
            misses = 0;
        } else {
            block.iter().for_each(|&entry| items.extend(test(scene, view, entry, &mut counts)));
            misses += 1;
        }
    }
    counts
}

#[inline]
fn test(scene: &Scene, view: &View, entry: Entry, counts: &mut Counts) -> Option<Item> {
    let node = entry.node();
    if entry.is_group() {
        counts.special += 1;
        return scene.is_shown(node).then_some(Item { node, what: Item::GROUP });
    }
    // Hidden nodes, and those with an empty mask, have no reach, and so lie outside.
    let place = &scene.places[node as usize];
    let is_seen = match view.frustum.sphere(place.origin.into(), place.reach) {
        Overlap::Outside => false,
        Overlap::Inside => true,
        Overlap::Partial => scene
            .content_bounds(node)
            .is_none_or(|bounds| view.frustum.touches_box(&bounds, &scene.world(node))),
    };
    if !is_seen {
        counts.culled += usize::from(!place.reach.is_nan() && !entry.is_extra());
        return None;
    }
    let what = scene.drawn[node as usize];
    counts.special += usize::from(what == CUSTOM);
    (view.mask == u32::MAX || view.mask & scene.styles.get(node).mask != 0).then_some(Item { node, what })
}
