//! Finds where lanes can differ, and drops the masks where they cannot.

use crate::shader::graph::{Graph, Op, Value};

/// Marks all that depends on an input.
pub(super) fn mark_varying(graph: &mut Graph) {
    let mut uses = Vec::new();
    for user in graph.values() {
        // Lanes that are not active do not keep a branch or a loop from being uniform.
        let counted = if matches!(graph[user].op, Op::Skip | Op::Exit) { 1 } else { usize::MAX };
        uses.extend(graph[user].args.iter().take(counted).map(|&arg| (arg, user)));
    }
    uses.sort_unstable();

    let mut found: Vec<_> = graph.values().filter(|&value| matches!(graph[value].op, Op::Input(_))).collect();
    while let Some(value) = found.pop() {
        if !std::mem::replace(&mut graph[value].varying, true) {
            let users = uses[uses.partition_point(|&(arg, _)| arg < value)..].iter();
            found.extend(users.take_while(|&&(arg, _)| arg == value).map(|&(_, user)| user));
        }
    }
}

/// For each scope, whether it must run even when no lane needs it.
///
/// A derivative under a varying condition reads lanes that are not active. WGSL leaves the result open, but the
/// junk of a skipped scope would make it depend on the rest of the batch.
pub(super) fn needed_by_neighbours(graph: &Graph) -> Vec<bool> {
    let (mut needed, mut seen) = (vec![false; graph.scopes.len()], vec![false; graph.nodes.len()]);
    let divergent = graph.derivatives.iter().filter(|&&(_, active)| graph[active].varying);
    let mut found: Vec<_> = divergent.map(|&(derivative, _)| derivative).collect();
    while let Some(user) = found.pop() {
        if std::mem::replace(&mut seen[user.index()], true) {
            continue;
        }
        for &arg in &graph[user].args {
            let mut scope = graph[arg].scope;
            while !graph.scopes[scope].contains(user) {
                needed[scope] = true;
                scope = graph.scopes[scope].parent;
            }
            found.push(arg);
        }
    }
    needed
}

/// Chooses the masks that skips and exits test, and bypasses the phis and results that would only copy.
pub(super) fn specialize(graph: &mut Graph, outputs: &mut [Value]) {
    let mut aliases: Vec<_> = graph.values().collect();
    for value in graph.values() {
        let node = &graph[value];
        match (node.op, &node.args[..]) {
            (Op::Phi, &[first, next]) if next == value || next == first => {
                aliases[value.index()] = aliases[first.index()];
            }
            (Op::Result, &[start, _, first, ref others @ ..])
                if !graph[start].varying && others.iter().all(|&other| other == first) =>
            {
                aliases[value.index()] = aliases[first.index()];
            }
            (Op::Skip, &[condition, active]) => {
                graph[value].args = vec![if node.varying { active } else { condition }]
            }
            (Op::Exit, &[stays, staying, leaving]) => {
                let varying = graph[graph.scopes[node.scope].start].varying;
                graph[value].args = if varying { vec![staying, leaving] } else { vec![stays] };
            }
            _ => {}
        }
    }
    for value in graph.nodes.iter_mut().flat_map(|node| &mut node.args).chain(outputs) {
        *value = aliases[value.index()];
    }
}
