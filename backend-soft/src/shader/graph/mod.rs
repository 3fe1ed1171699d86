//! A stage as a list of scalar operations in single-assignment form, with no calls and no variables.
//!
//! A shader has no side effects, so no operation is ever masked. All lanes compute both sides of a branch, and
//! a `Select` joins them. A side is a *skip scope*, which the machine may jump over when no lane needs it; its
//! values are then junk, which the join leaves unpicked. A *loop scope* runs until its last lane has left, and
//! each lane's results are set aside as it leaves.

mod simplify;

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use super::code::{Alu, Kernel};
use super::lower::Port;

/// A node's place in the list, and the value that it gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Value(pub u32);

impl Value {
    /// Zero of every type.
    pub const ZERO: Self = Self(0);
    pub const FALSE: Self = Self::ZERO;
    pub const TRUE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a node does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Input(Port),
    Kernel(Kernel),
    /// One result of a kernel that has several. They follow it in order.
    Component(u8),
    /// Opens a skip scope: `[condition, the active lanes that meet it]`, and after optimising `[mask]`.
    Skip,
    /// Opens a loop scope. Its arguments are its exits, and it is varying if lanes may leave at different times.
    Loop,
    /// What a loop carries: `[first value, next value]`. These follow the `Loop`.
    Phi,
    /// `[condition to stay, the lanes that stay, the lanes that leave]`, and after optimising
    /// `[mask to stay]` or, in a varying loop, the last two.
    Exit,
    /// Closes a scope.
    End,
    /// What a loop leaves: `[loop, value before it, value at each exit...]`. These follow its `End`.
    Result,
}

#[derive(Debug)]
pub(super) struct Node {
    pub op: Op,
    pub args: Vec<Value>,
    /// The nodes that open and close a scope are in it.
    pub scope: usize,
    /// Whether it is the same for a whole draw.
    pub invariant: bool,
    /// Whether lanes can differ; known after optimising.
    pub varying: bool,
    /// Whether it must be run; known after optimising.
    pub live: bool,
}

#[derive(Debug)]
pub(super) struct Scope {
    pub parent: usize,
    /// Its `Skip` or `Loop`.
    pub start: Value,
    /// Its `End`, or `OPEN`.
    pub end: Value,
}

impl Scope {
    /// The scope of the whole stage.
    pub const ROOT: usize = 0;
    const OPEN: Value = Value(u32::MAX);

    pub fn contains(&self, value: Value) -> bool {
        (self.start..=self.end).contains(&value)
    }
}

#[derive(Debug)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub scopes: Vec<Scope>,
    /// Each node that reads across its quad, with the lanes that are active there.
    pub derivatives: Vec<(Value, Value)>,
    /// The number of nodes asked for, with those that were shared or simplified away.
    pub requests: usize,
    scope: usize,
    known: HashMap<(Kernel, Vec<Value>), Value>,
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            scopes: vec![Scope { parent: Scope::ROOT, start: Value(0), end: Scope::OPEN }],
            derivatives: Vec::new(),
            requests: 0,
            scope: Scope::ROOT,
            known: HashMap::new(),
        };
        assert_eq!([graph.constant(0), graph.constant(!0)], [Value::FALSE, Value::TRUE]);
        graph
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.nodes.len() as u32).map(Value)
    }

    /// The nodes that come straight after one and belong to it: components, phis or results.
    pub fn followers(&self, value: Value) -> impl Iterator<Item = Value> + '_ {
        let follows = |next: &Value| matches!(self[*next].op, Op::Component(_) | Op::Phi | Op::Result);
        (value.0 + 1..self.nodes.len() as u32).map(Value).take_while(follows)
    }

    /// Adds a node as it is.
    pub fn push(&mut self, op: Op, args: Vec<Value>) -> Value {
        let pure = matches!(op, Op::Kernel(_) | Op::Component(_));
        let invariant = pure && args.iter().all(|&arg| self[arg].invariant);
        let scope = if invariant { Scope::ROOT } else { self.scope };
        self.requests += 1;
        self.nodes.push(Node { op, args, scope, invariant, varying: false, live: false });
        Value(self.nodes.len() as u32 - 1)
    }

    /// A kernel's node: an equal one, if that is sure to have run.
    pub fn kernel(&mut self, kernel: Kernel, args: &[Value]) -> Value {
        let key = (kernel, args.to_vec());
        if let Some(&known) = self.known.get(&key)
            && self.scopes[self[known].scope].end == Scope::OPEN
        {
            self.requests += 1;
            return known;
        }
        let value = self.push(Op::Kernel(kernel), args.to_vec());
        self.known.insert(key, value);
        if kernel.results() > 1 {
            for component in 0..kernel.results() {
                self.push(Op::Component(component as u8), vec![value]);
            }
        }
        value
    }

    /// The results of a kernel that has several.
    pub fn read(&mut self, kernel: Kernel, args: &[Value]) -> Vec<Value> {
        let value = self.kernel(kernel, args);
        self.followers(value).collect()
    }

    pub fn constant(&mut self, bits: u32) -> Value {
        self.kernel(Kernel::Constant(bits), &[])
    }

    pub fn float(&mut self, number: f32) -> Value {
        self.constant(number.to_bits())
    }

    pub fn as_constant(&self, value: Value) -> Option<u32> {
        match self[value].op {
            Op::Kernel(Kernel::Constant(bits)) => Some(bits),
            _ => None,
        }
    }

    /// The arguments of a node that does this operation.
    pub fn as_alu(&self, value: Value, alu: Alu) -> Option<&[Value]> {
        (self[value].op == Op::Kernel(Kernel::Alu(alu))).then_some(&self[value].args)
    }

    /// Starts a scope with a `Skip` or a `Loop`.
    pub fn open(&mut self, op: Op, args: Vec<Value>) -> Value {
        self.scopes.push(Scope {
            parent: self.scope,
            start: Value(self.nodes.len() as u32),
            end: Scope::OPEN,
        });
        self.scope = self.scopes.len() - 1;
        self.push(op, args)
    }

    /// Ends the innermost scope.
    pub fn close(&mut self) {
        self.scopes[self.scope].end = self.push(Op::End, Vec::new());
        self.scope = self.scopes[self.scope].parent;
    }
}

impl Index<Value> for Graph {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl IndexMut<Value> for Graph {
    fn index_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.index()]
    }
}
