//! Gives each value a scalar or a register, reusing registers so that a batch stays in the nearest cache.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::lifetimes::Lifetimes;
use crate::shader::code::{Operand, VECTORS};
use crate::shader::graph::{Graph, Op, Value};

pub(super) struct Places<'a> {
    graph: &'a Graph,
    lifetimes: Lifetimes,
    /// By value.
    operands: Vec<Operand>,
    scalars: usize,
    registers: usize,
    /// The most recently freed is taken first, so that a result tends to replace its argument.
    free: Vec<usize>,
    /// The registers in use, each with the last node that needs it.
    busy: BinaryHeap<Reverse<(Value, usize)>>,
}

impl<'a> Places<'a> {
    pub fn new(graph: &'a Graph, outputs: &[Value]) -> Self {
        // Scalars are small and are never reused. A phi may need a second one to swap through.
        let scalars = graph.nodes.iter().filter(|node| node.live && !node.varying);
        let scalars: usize = scalars.map(|node| if node.op == Op::Phi { 2 } else { 1 }).sum();
        Self {
            graph,
            lifetimes: Lifetimes::of(graph, outputs),
            operands: vec![Operand::scalar(0); graph.nodes.len()],
            scalars: 0,
            registers: scalars.div_ceil(VECTORS),
            free: Vec::new(),
            busy: BinaryHeap::new(),
        }
    }

    /// The number of registers that have been used, with those that hold the scalars.
    pub fn registers(&self) -> usize {
        self.registers
    }

    pub fn of(&self, value: Value) -> Operand {
        self.operands[value.index()]
    }

    /// Finds a place for a value, and keeps it for as long as the value is needed.
    pub fn assign(&mut self, value: Value) -> Operand {
        self.operands[value.index()] = match self.lifetimes.heirs_of[value.index()] {
            Some(phi) => self.of(phi),
            None => self.take(self.graph[value].varying, self.lifetimes.ends[value.index()]),
        };
        self.of(value)
    }

    /// A place that is kept until a node.
    pub fn take(&mut self, varying: bool, until: Value) -> Operand {
        if !varying {
            self.scalars += 1;
            return Operand::scalar(self.scalars - 1);
        }
        let register = self.free.pop().unwrap_or(self.registers);
        self.registers = self.registers.max(register + 1);
        self.busy.push(Reverse((until, register)));
        Operand::register(register)
    }

    /// Frees the registers that nothing after a node needs.
    pub fn release(&mut self, node: Value) {
        while let Some(&Reverse((end, register))) = self.busy.peek()
            && end <= node
        {
            self.busy.pop();
            self.free.push(register);
        }
    }
}
