//! What a camera sees of a scene.

mod frustum;
mod lights;
mod mirror;
mod view;

pub(crate) use lights::Lights;
pub(crate) use view::View;

use crate::queue::{Entry, Item};
use crate::{Scene, Workers};
use frustum::Overlap;

/// The nodes in one job.
const CHUNK: usize = 16384;

/// Filters lists of nodes, keeping their order.
#[derive(Default)]
pub(crate) struct Culler {
    jobs: Vec<Survivors>,
}

#[derive(Default)]
struct Survivors {
    items: Vec<Item>,
    culled: usize,
}

impl Culler {
    /// Appends an item for each of `nodes` that `view` may see, and returns how many lay outside it.
    pub fn cull(
        &mut self,
        scene: &Scene,
        view: &View,
        nodes: &[Entry],
        workers: &Workers,
        items: &mut Vec<Item>,
    ) -> usize {
        let _span = tracing::trace_span!("cull").entered();
        if nodes.len() < 2 * CHUNK || workers.threads() == 1 {
            return cull(scene, view, nodes, items);
        }
        let chunks = nodes.chunks(CHUNK);
        self.jobs.resize_with(self.jobs.len().max(chunks.len()), Survivors::default);
        let jobs = &mut self.jobs[..chunks.len()];
        workers.for_each(true, chunks.zip(&mut *jobs), |(nodes, job)| {
            // A local list keeps its length out of a cache line that other jobs write to.
            let mut items = std::mem::take(&mut job.items);
            items.clear();
            *job = Survivors { culled: cull(scene, view, nodes, &mut items), items };
        });
        jobs.iter().for_each(|job| items.extend_from_slice(&job.items));
        jobs.iter().map(|job| job.culled).sum()
    }
}

fn cull(scene: &Scene, view: &View, nodes: &[Entry], items: &mut Vec<Item>) -> usize {
    let (frustum, mask) = (view.frustum, view.mask);
    let mut culled = 0;
    for &entry in nodes {
        let node = entry.node();
        if entry.is_group() {
            items.extend(scene.is_shown(node).then_some(Item { node, what: Item::GROUP }));
            continue;
        }
        let place = &scene.places[node as usize];
        // Hidden nodes, and those with an empty mask, have no reach.
        if place.reach.is_nan() || (mask != u32::MAX && mask & scene.locals[node as usize].mask == 0) {
            continue;
        }
        let seen = match frustum.sphere(place.origin.into(), place.reach) {
            Overlap::Outside => false,
            Overlap::Inside => true,
            Overlap::Partial => scene
                .content_bounds(node)
                .is_none_or(|bounds| frustum.touches_box(&bounds, &scene.world(node))),
        };
        if seen {
            items.push(Item { node, what: scene.drawn[node as usize] });
        } else {
            culled += usize::from(entry.early_band().is_none());
        }
    }
    culled
}
