//! Cuts a pass into jobs for the threads, and into waves that bound the memory that bins take.

use tercet_core::render_system::Shape;

use super::{Job, Segment};
use crate::pass::{Pass, Store};

/// The most primitives that are binned before tiles are drawn.
const WAVE: usize = 1 << 20;
/// The triangles that a sprite counts as. Sprites gain nothing from a long wave, and in a short one their bins
/// stay in the cache.
const SPRITE_WEIGHT: usize = 4;
/// Fewer primitives than this are not worth a job, whose bins every tile must visit.
const SMALLEST_JOB: usize = 2048;
/// More jobs than threads even out the load.
const JOBS_PER_THREAD: usize = 4;

/// Where the next job starts.
#[derive(Default)]
pub(crate) struct Plan {
    job_size: usize,
    draw: usize,
    /// From the draw's first.
    instance: u32,
    meshlet: usize,
}

impl Plan {
    pub fn start(&mut self, pass: &Pass, threads: usize) {
        let sizes = pass.draws.iter().map(|draw| draw.instances.len() * weight(pass.store, draw.shape));
        let job_size = sizes.sum::<usize>().min(WAVE).div_ceil(threads * JOBS_PER_THREAD).max(SMALLEST_JOB);
        *self = Self { job_size, ..Self::default() };
    }

    /// Fills the jobs of the next wave. Returns their number, and whether the pass ends with them.
    pub fn next_wave(&mut self, pass: &Pass, jobs: &mut Vec<Job>) -> (usize, bool) {
        let (mut used, mut wave) = (0, 0);
        while wave < WAVE && self.draw < pass.draws.len() {
            jobs.resize_with(jobs.len().max(used + 1), Job::default);
            let (segments, mut size) = (&mut jobs[used].segments, 0);
            segments.clear();
            while size < self.job_size && self.draw < pass.draws.len() {
                let (segment, taken) = self.take(pass, self.job_size - size);
                segments.push(segment);
                size += taken;
            }
            (used, wave) = (used + 1, wave + size);
        }
        (used, self.draw == pass.draws.len())
    }

    /// Takes about `wanted` primitives of the present draw: whole instances if they fit, otherwise meshlets.
    fn take(&mut self, pass: &Pass, wanted: usize) -> (Segment, usize) {
        let draw = &pass.draws[self.draw];
        let (first, each) = (draw.instances.start + self.instance, weight(pass.store, draw.shape));
        let meshlets = match draw.shape {
            Shape::Mesh(id) => &pass.store.geometries[id].meshlets[..],
            Shape::Sprites => &[],
        };
        let mut segment = Segment {
            draw: self.draw as u32,
            instances: first..first + 1,
            meshlets: self.meshlet..meshlets.len(),
        };
        let mut taken = 0;
        if self.meshlet == 0 && (each <= wanted || meshlets.is_empty()) {
            segment.instances.end = draw.instances.end.min(first + (wanted / each).max(1) as u32);
            taken = segment.instances.len() * each;
        } else {
            while taken < wanted && self.meshlet < meshlets.len() {
                taken += meshlets[self.meshlet].triangles.len();
                self.meshlet += 1;
            }
            segment.meshlets.end = self.meshlet;
        }

        if segment.meshlets.end == meshlets.len() {
            (self.instance, self.meshlet) = (segment.instances.end - draw.instances.start, 0);
            if segment.instances.end == draw.instances.end {
                (self.draw, self.instance) = (self.draw + 1, 0);
            }
        }
        (segment, taken)
    }
}

impl Job {
    /// Makes it find the area of each instance, given with its draw, and bin nothing.
    pub fn plan_measuring(&mut self, pass: &Pass, instances: impl Iterator<Item = (u32, u32)>) {
        self.bins.is_measuring = true;
        self.segments.clear();
        self.segments.extend(instances.map(|(draw, instance)| {
            let meshlets = match pass.draws[draw as usize].shape {
                Shape::Mesh(id) => 0..pass.store.geometries[id].meshlets.len(),
                Shape::Sprites => 0..0,
            };
            Segment { draw, instances: instance..instance + 1, meshlets }
        }));
    }
}

/// In each instance.
pub(crate) fn primitives(store: &Store, shape: Shape) -> usize {
    match shape {
        Shape::Sprites => 1,
        Shape::Mesh(id) => store.geometries[id].triangles.len(),
    }
}

fn weight(store: &Store, shape: Shape) -> usize {
    primitives(store, shape) * if matches!(shape, Shape::Sprites) { SPRITE_WEIGHT } else { 1 }
}
