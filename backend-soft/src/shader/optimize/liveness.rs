//! Marks what the outputs need, and the skips that save more than they cost.

use crate::shader::code::{Alu, Kernel};
use crate::shader::graph::{Graph, Node, Op, Scope, Value};

/// Costs count in instructions on scalars. This is that of one simple pass over a register.
const PASS: u32 = 4;
/// A test of all lanes, and the chance that the processor guesses it wrong.
const VARYING_SKIP: u32 = 6 * PASS;

/// A scope in `needed` is never skipped.
pub(super) fn mark_live(graph: &mut Graph, outputs: &[Value], needed: &[bool]) {
    let mut costs = vec![0; graph.scopes.len()];
    let mut found = outputs.to_vec();
    while let Some(value) = found.pop() {
        if std::mem::replace(&mut graph[value].live, true) {
            continue;
        }
        let node = &graph[value];
        match (node.op, &node.args[..]) {
            // All lanes leave a uniform loop, so none keeps its value from before.
            (Op::Result, &[start, _, ref values @ ..]) if !graph[start].varying => {
                found.push(start);
                found.extend(values);
            }
            (_, args) => found.extend(args),
        }

        // A scope that has reached the highest threshold has passed as much on to all those around it.
        let mut scope = node.scope;
        while scope != Scope::ROOT && costs[scope] < VARYING_SKIP {
            costs[scope] += cost(node);
            let Scope { parent, start, end } = graph.scopes[scope];
            let threshold = if graph[start].varying { VARYING_SKIP } else { PASS };
            if graph[start].op == Op::Loop || (costs[scope] >= threshold && !needed[scope]) {
                found.extend([start, end]);
            }
            scope = parent;
        }
    }
}

fn cost(node: &Node) -> u32 {
    let passes = match node.op {
        Op::Loop => return VARYING_SKIP,
        Op::Kernel(Kernel::Alu(Alu::Div | Alu::Sqrt | Alu::InverseSqrt)) => 3,
        Op::Kernel(Kernel::Alu(
            Alu::Exp2 | Alu::Log2 | Alu::Sin | Alu::Cos | Alu::Atan | Alu::SDiv | Alu::UDiv,
        )) => 6,
        Op::Kernel(Kernel::Alu(_)) => 1,
        Op::Kernel(_) if node.varying => 6,
        _ => 1,
    };
    if node.varying { passes * PASS } else { passes }
}
