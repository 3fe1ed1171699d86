//! The passes over a finished graph, which decide what is a scalar, what is run, and in how few steps.

mod divergence;
mod fuse;
mod liveness;

use super::graph::{Graph, Value};

pub(super) fn optimize(graph: &mut Graph, outputs: &mut [Value]) {
    divergence::mark_varying(graph);
    let needed = divergence::needed_by_neighbours(graph);
    divergence::specialize(graph, outputs);
    liveness::mark_live(graph, outputs, &needed);
    fuse::fuse(graph, outputs);
}
