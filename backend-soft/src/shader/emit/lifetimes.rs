//! How long each value must stay in its place.

use crate::shader::graph::{Graph, Op, Scope, Value};

/// The node after which the outputs are read.
const FOREVER: Value = Value(u32::MAX);

pub(super) struct Lifetimes {
    /// By value, the last node at which it is needed.
    pub ends: Vec<Value>,
    /// By value, the phi whose place it takes, which saves a copy in each iteration.
    pub heirs_of: Vec<Option<Value>>,
}

impl Lifetimes {
    pub fn of(graph: &Graph, outputs: &[Value]) -> Self {
        let loops = Loops::of(graph);
        let mut ends: Vec<_> = graph.values().collect();
        // Where each phi is last read within an iteration.
        let mut reads = ends.clone();
        for_each_use(graph, outputs, |value, mut at| {
            let mut around = if at == FOREVER { Scope::ROOT } else { loops.around(at) };
            // What a loop reads from outside is needed again in the next iteration.
            while !graph.scopes[around].contains(value) {
                at = graph.scopes[around].end;
                around = loops.innermost[graph.scopes[around].parent];
            }
            ends[value.index()] = ends[value.index()].max(at);
            let home = &graph.scopes[graph[value].scope];
            if graph[value].op == Op::Phi && at > home.end {
                at = graph[home.start].args.last().copied().unwrap_or(home.end);
            }
            reads[value.index()] = reads[value.index()].max(at);
        });

        let mut heirs_of = vec![None; graph.nodes.len()];
        for phi in graph.values().filter(|&value| graph[value].live && graph[value].op == Op::Phi) {
            let (scope, next) = (graph[phi].scope, graph[phi].args[1]);
            ends[phi.index()] = ends[phi.index()].max(graph.scopes[scope].end);
            if matches!(graph[next].op, Op::Kernel(_))
                && loops.around(next) == scope
                && graph[next].varying == graph[phi].varying
                && reads[phi.index()] <= next
                && heirs_of[next.index()].is_none()
            {
                heirs_of[next.index()] = Some(phi);
                ends[phi.index()] = ends[phi.index()].max(ends[next.index()]);
            }
        }
        Self { ends, heirs_of }
    }
}

struct Loops<'a> {
    graph: &'a Graph,
    /// By scope, the innermost loop that it is or lies in, or else the root.
    innermost: Vec<usize>,
}

impl<'a> Loops<'a> {
    fn of(graph: &'a Graph) -> Self {
        let mut innermost = vec![Scope::ROOT; graph.scopes.len()];
        for (index, scope) in graph.scopes.iter().enumerate() {
            innermost[index] =
                if graph[scope.start].op == Op::Loop { index } else { innermost[scope.parent] };
        }
        Self { graph, innermost }
    }

    /// The innermost loop that runs a node again. A `Loop` node itself runs once, before its first iteration.
    fn around(&self, value: Value) -> usize {
        let node = &self.graph[value];
        self.innermost[if node.op == Op::Loop { self.graph.scopes[node.scope].parent } else { node.scope }]
    }
}

/// Gives each value that is read, with the node whose instructions read it.
fn for_each_use(graph: &Graph, outputs: &[Value], mut visit: impl FnMut(Value, Value)) {
    outputs.iter().for_each(|&output| visit(output, FOREVER));
    for user in graph.values().filter(|&value| graph[value].live) {
        let node = &graph[user];
        match (node.op, &node.args[..]) {
            (Op::Loop | Op::Component(_), _) => {}
            (Op::Phi, &[first, next]) => {
                visit(first, graph.scopes[node.scope].start);
                visit(next, graph.scopes[node.scope].end);
            }
            (Op::Result, &[start, before, ref values @ ..]) => {
                if graph[start].varying {
                    visit(before, start);
                }
                values.iter().zip(&graph[start].args).for_each(|(&value, &exit)| visit(value, exit));
            }
            (_, args) => args.iter().for_each(|&arg| visit(arg, user)),
        }
    }
}
