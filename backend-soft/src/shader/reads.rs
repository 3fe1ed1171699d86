//! The uniforms that a stage really reads, so that a change to anything else is known to change no pixel.

use super::code::Kernel;
use super::graph::{Graph, Op, Value};

#[derive(Debug, Default)]
pub(crate) struct UniformReads {
    /// The slot and offset of each word of a uniform block that is read at a fixed place.
    pub words: Vec<(usize, usize)>,
    /// The same for the first element of an array that is indexed. Any later word of the block may be read.
    pub arrays: Vec<(usize, usize)>,
}

impl UniformReads {
    pub(super) fn of(graph: &Graph) -> Self {
        let mut reads = Self::default();
        for node in graph.nodes.iter().filter(|node| node.live) {
            if let Op::Kernel(Kernel::Uniform { slot, offset }) = node.op {
                let list = if node.args[0] == Value::ZERO { &mut reads.words } else { &mut reads.arrays };
                list.push((slot.into(), offset as usize));
            }
        }
        reads
    }
}
