//! What a camera sees of a scene.

mod frustum;
mod lights;
mod view;

pub(crate) use lights::Lights;
pub(crate) use view::View;

use crate::queue::Item;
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
        nodes: &[u32],
        workers: &Workers,
        items: &mut Vec<Item>,
    ) -> usize {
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

fn cull(scene: &Scene, view: &View, nodes: &[u32], items: &mut Vec<Item>) -> usize {
    let (frustum, mask) = (view.frustum, view.mask);
    let mut culled = 0;
    for &node in nodes {
        let place = &scene.places[node as usize];
        // Hidden nodes, and those with an empty mask, have no reach.
        if place.reach.is_nan() || (mask != u32::MAX && mask & scene.locals[node as usize].mask == 0) {
            continue;
        }
        let seen = match frustum.sphere(place.origin.into(), place.reach) {
            Overlap::Outside => false,
            Overlap::Inside => true,
            Overlap::Partial => {
                let traits = scene.drawables.traits(scene.drawn[node as usize]);
                traits.displaced || frustum.touches_box(&traits.bounds, &scene.world(node))
            }
        };
        if seen {
            items.push(Item { node, drawable: scene.drawn[node as usize] });
        } else {
            culled += 1;
        }
    }
    culled
}
