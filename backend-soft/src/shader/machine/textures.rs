//! The kernels that read textures.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use super::Resources;
use super::file::{File, Lanes};
use super::math::{in_quads, max};
use crate::shader::code::{Kernel, Operand};
use crate::texture::{Plan, Sampling};

/// The vectors whose samples are planned before any is read.
const PLANS: usize = 4;

/// Kept out of line, so that the interpreter's loop stays small and sampling has all the processor's registers.
#[inline(never)]
pub(super) fn read<S: Simd>(
    file: File<S>,
    resources: &Resources,
    kernel: Kernel,
    to: &[Option<Operand>; 4],
    args: &[Operand],
) {
    file.simd.vectorize(
        #[inline(always)]
        || run(file, resources, kernel, to, args),
    );
}

#[inline(always)]
fn run<S: Simd>(
    file: File<S>,
    resources: &Resources,
    kernel: Kernel,
    to: &[Option<Operand>; 4],
    args: &[Operand],
) {
    let (results, span) = file.results(to);
    match (kernel, args) {
        (Kernel::Detail(slot), &[u, v]) => {
            let (sampling, u, v) = (bound(file.simd, resources, slot), file.lanes(u), file.lanes(v));
            if !sampling.needs_detail() {
                return;
            }
            let [width, height] = sampling.size(u32x16::splat(file.simd, 0));
            for vector in span {
                let squared = squared_steps(u.get(vector), width) + squared_steps(v.get(vector), height);
                results.set(
                    vector,
                    [Sampling::detail(max(in_quads(squared, [1; 4]), in_quads(squared, [2; 4])))],
                );
            }
        }
        (Kernel::Sample { slot, offset }, &[u, v, detail]) => {
            let sampling = bound(file.simd, resources, slot);
            let args = [file.lanes(u), file.lanes(v), file.lanes(detail)];
            let mut plans = [Plan::empty(file.simd); PLANS];
            for first in span.clone().step_by(PLANS) {
                let group = plans.iter_mut().zip(first..span.end);
                match (sampling.as_trilinear(), offset) {
                    (Some(usual), [0, 0]) => plan(&usual, args, [0, 0], group),
                    _ => plan(&sampling, args, offset, group),
                }
                for (plan, vector) in plans.iter().zip(first..span.end) {
                    results.set(vector, sampling.sample(plan));
                }
            }
        }
        (Kernel::Texel(slot), &[x, y, level]) => {
            let sampling = bound(file.simd, resources, slot);
            let (x, y, level) = (file.lanes(x), file.lanes(y), file.lanes(level));
            for vector in span {
                results.set(vector, sampling.load(x.get(vector), y.get(vector), level.get(vector)));
            }
        }
        (Kernel::Size(slot), &[level]) => {
            let (sampling, level) = (bound(file.simd, resources, slot), file.lanes(level));
            for vector in span {
                results.set(vector, sampling.size(level.get(vector)));
            }
        }
        _ => unreachable!("the interpreter runs the other kernels itself"),
    }
}

#[inline(always)]
fn plan<'a: 'p, 'p, S: Simd>(
    sampling: &Sampling<'a, S>,
    [u, v, detail]: [Lanes<S>; 3],
    offset: [i8; 2],
    group: impl Iterator<Item = (&'p mut Plan<'a, S>, usize)>,
) {
    for (plan, vector) in group {
        sampling.plan([u.get(vector), v.get(vector)], detail.get(vector), offset, plan);
    }
}

#[inline(always)]
fn bound<'a, S: Simd>(simd: S, resources: &Resources<'a>, slot: u8) -> Sampling<'a, S> {
    let binding = resources.bindings[slot as usize];
    Sampling::new(simd, &resources.textures[binding.texture], binding.sampler)
}

/// The square of how many texels each lane lies from the first of its quad, along one axis.
#[inline(always)]
fn squared_steps<S: Simd>(at: f32x16<S>, size: u32x16<S>) -> f32x16<S> {
    let steps = (at - in_quads(at, [0; 4])) * size.to_float::<f32x16<S>>();
    steps * steps
}
