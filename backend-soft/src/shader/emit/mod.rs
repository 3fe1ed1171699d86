//! Turns an optimised graph into instructions.

mod lifetimes;
mod places;

use tercet_core::render_system::DeviceResult;

use super::code::{Alu, Code, Instruction, Kernel, Operand};
use super::graph::{Graph, Op, Value};
use super::lower::Port;
use super::{Stage, UniformReads, too_large};
use places::Places;

/// Each thread has its own registers, of a kilobyte each.
const MAX_REGISTERS: usize = 8192;

struct Emitter<'a> {
    graph: &'a Graph,
    places: Places<'a>,
    setup: Vec<Instruction>,
    batch: Vec<Instruction>,
    open: Vec<OpenScope>,
}

struct OpenScope {
    /// Its first instruction that a loop repeats.
    top: usize,
    /// The instructions that jump to its end.
    jumps: Vec<usize>,
}

pub(super) fn emit(graph: &Graph, outputs: &[Value]) -> DeviceResult<Stage<Port>> {
    let places = Places::new(graph, outputs);
    let mut emitter = Emitter { graph, places, setup: Vec::new(), batch: Vec::new(), open: Vec::new() };
    let live = || graph.values().filter(|&value| graph[value].live);

    let mut inputs = Vec::new();
    for value in live() {
        if let Op::Input(port) = graph[value].op {
            inputs.extend(emitter.places.assign(value).as_register().map(|register| (port, register)));
        }
    }
    live().for_each(|value| emitter.node(value));
    let outputs = outputs.iter().filter_map(|&output| emitter.widen(output).as_register()).collect();

    let registers = emitter.places.registers();
    if registers > MAX_REGISTERS {
        return Err(too_large("it holds too many values at once"));
    }
    let code = Code { setup: emitter.setup, batch: emitter.batch, registers };
    Ok(Stage { inputs, outputs, uniforms: UniformReads::of(graph), code })
}

impl Emitter<'_> {
    fn node(&mut self, value: Value) {
        let node = &self.graph[value];
        match node.op {
            Op::Kernel(kernel) => self.kernel(value, kernel),
            Op::Skip => {
                self.open.push(OpenScope { top: self.batch.len(), jumps: Vec::new() });
                self.leave_unless(node.args[0]);
            }
            Op::Loop => self.begin_loop(value),
            Op::Exit => self.exit(value),
            Op::End => self.end(value),
            Op::Input(_) | Op::Component(_) | Op::Phi | Op::Result => {}
        }
        self.places.release(value);
    }

    fn kernel(&mut self, value: Value, kernel: Kernel) {
        let node = &self.graph[value];
        let args = node.args.iter().map(|&arg| self.places.of(arg)).collect();
        self.places.release(value);
        let instruction = if kernel.results() == 1 {
            Instruction::Compute { kernel, to: self.places.assign(value), args }
        } else {
            let mut to = [None; 4];
            for (to, component) in to.iter_mut().zip(self.graph.followers(value)) {
                *to = self.graph[component].live.then(|| self.places.assign(component));
            }
            Instruction::Read { kernel, to, args }
        };
        if node.invariant { &mut self.setup } else { &mut self.batch }.push(instruction);
    }

    fn begin_loop(&mut self, start: Value) {
        let graph = self.graph;
        for phi in self.live_followers(start) {
            let to = self.places.assign(phi);
            self.copy(to, self.places.of(graph[phi].args[0]));
        }
        for result in self.live_followers(graph.scopes[graph[start].scope].end) {
            let to = self.places.assign(result);
            if graph[start].varying {
                self.copy(to, self.places.of(graph[result].args[1]));
            }
        }
        self.open.push(OpenScope { top: self.batch.len(), jumps: Vec::new() });
    }

    fn exit(&mut self, exit: Value) {
        let graph = self.graph;
        let scope = &graph.scopes[graph[exit].scope];
        let number = graph[scope.start].args.partition_point(|&other| other < exit);
        let moves = self.live_followers(scope.end).into_iter();
        let moves: Vec<_> =
            moves.map(|to| (self.places.of(to), self.places.of(graph[to].args[2 + number]))).collect();

        let stays = graph[exit].args[0];
        if let Some(&leaving) = graph[exit].args.get(1) {
            for (to, from) in moves {
                self.compute(Alu::Select, to, &[self.places.of(leaving), from, to]);
            }
        } else if !moves.is_empty() {
            let target = self.batch.len() + 1 + moves.len();
            self.batch.push(Instruction::Branch { mask: self.places.of(stays), any: true, target });
            moves.into_iter().for_each(|(to, from)| self.compute(Alu::Copy, to, &[from]));
        }
        self.leave_unless(stays);
    }

    fn end(&mut self, end: Value) {
        let graph = self.graph;
        let OpenScope { top, jumps } = self.open.pop().expect("a live end follows a live start");
        let start = graph.scopes[graph[end].scope].start;
        if graph[start].op == Op::Loop {
            let mut moves = Vec::new();
            for phi in self.live_followers(start) {
                let next = graph[phi].args[1];
                let mut from = self.places.of(next);
                // The phis change all at once, so one that another takes is set aside first.
                if graph[next].op == Op::Phi && graph[next].scope == graph[phi].scope {
                    from = self.places.take(graph[phi].varying, end);
                    self.copy(from, self.places.of(next));
                }
                moves.push((self.places.of(phi), from));
            }
            moves.into_iter().for_each(|(to, from)| self.copy(to, from));
            self.batch.push(Instruction::Jump { target: top });
        }
        let here = self.batch.len();
        for jump in jumps {
            if let Instruction::Branch { target, .. } = &mut self.batch[jump] {
                *target = here;
            }
        }
    }

    /// Jumps to the end of the innermost scope if no lane of a mask is set.
    fn leave_unless(&mut self, mask: Value) {
        self.open.last_mut().expect("a jump lies in a scope").jumps.push(self.batch.len());
        self.batch.push(Instruction::Branch { mask: self.places.of(mask), any: false, target: 0 });
    }

    /// A register with a value in all lanes.
    fn widen(&mut self, value: Value) -> Operand {
        let from = self.places.of(value);
        let to = if self.graph[value].varying { from } else { self.places.take(true, value) };
        self.copy(to, from);
        to
    }

    fn live_followers(&self, value: Value) -> Vec<Value> {
        self.graph.followers(value).filter(|&follower| self.graph[follower].live).collect()
    }

    fn copy(&mut self, to: Operand, from: Operand) {
        if to != from {
            self.compute(Alu::Copy, to, &[from]);
        }
    }

    fn compute(&mut self, alu: Alu, to: Operand, args: &[Operand]) {
        self.batch.push(Instruction::Compute { kernel: Kernel::Alu(alu), to, args: args.into() });
    }
}
