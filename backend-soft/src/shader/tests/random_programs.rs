//! Compares random nests of control flow with a plain evaluator of the same trees.

use std::fmt::{self, Display};

use super::*;

/// Four variables, then the two arguments.
type State = [i32; 6];

#[derive(Clone, Copy)]
struct Sum([usize; 2], i32);

enum Statement {
    Assign(usize, Sum),
    Move(usize, usize),
    /// Assigns the result of the other function.
    Call(usize, [usize; 2]),
    If(Sum, Block, Block),
    Switch(Sum, [Block; 3]),
    /// Its counter is named for its depth, and is added to a variable in each iteration.
    For {
        depth: u32,
        limit: Sum,
        adds_to: usize,
        body: Block,
    },
    Break,
    Continue,
    Return(Sum),
}

struct Block(Vec<Statement>);

enum Flow {
    Next,
    Break,
    Continue,
    Return(i32),
}

impl Sum {
    fn new(random: &mut Random) -> Self {
        Self([0; 2].map(|_| random.below(6) as usize), random.below(7) as i32)
    }

    fn value(self, state: &State) -> i32 {
        (state[self.0[0]] * 3 + state[self.0[1]] + self.1) & 255
    }
}

impl Block {
    fn new(random: &mut Random, depth: u32, in_loop: bool, calls: bool) -> Self {
        let mut statements = Vec::new();
        for _ in 0..random.below(4) + u32::from(depth == 0) * 2 {
            let (to, sum, kind) =
                (random.below(4) as usize, Sum::new(random), random.below(if depth < 3 { 9 } else { 4 }));
            let mut inner = |in_loop| Self::new(random, depth + 1, in_loop, calls);
            statements.push(match kind {
                0 => Statement::Move(to, sum.0[0]),
                1 if calls => Statement::Call(to, sum.0),
                4 | 5 => Statement::If(sum, inner(in_loop), inner(in_loop)),
                6 => Statement::Switch(sum, [0; 3].map(|_| inner(in_loop))),
                7 | 8 => Statement::For { depth, limit: sum, adds_to: to, body: inner(true) },
                _ => Statement::Assign(to, sum),
            });
        }
        statements.extend(match random.below(10) {
            0 | 1 if in_loop => Some(Statement::Break),
            2 if in_loop => Some(Statement::Continue),
            3 if depth > 0 => Some(Statement::Return(Sum::new(random))),
            _ => None,
        });
        Self(statements)
    }

    fn call(&self, x: i32, y: i32, other: &Self) -> i32 {
        let mut state = [1, 2, x, y, x, y];
        match self.run(&mut state, other) {
            Flow::Return(value) => value,
            _ => state[0] + 3 * state[1] + 5 * state[2] + 7 * state[3],
        }
    }

    fn run(&self, state: &mut State, other: &Self) -> Flow {
        for statement in &self.0 {
            let mut flow = Flow::Next;
            match *statement {
                Statement::Assign(to, sum) => state[to] = sum.value(state),
                Statement::Move(to, from) => state[to] = state[from],
                Statement::Call(to, [x, y]) => state[to] = other.call(state[x], state[y], other) & 255,
                Statement::If(sum, ref accept, ref reject) => {
                    flow = if sum.value(state) & 2 == 0 { accept } else { reject }.run(state, other);
                }
                Statement::Switch(sum, ref cases) => {
                    match cases[[0, 1, 1, 2][sum.value(state) as usize & 3]].run(state, other) {
                        Flow::Break => {}
                        onward => flow = onward,
                    }
                }
                Statement::For { limit, adds_to, ref body, .. } => {
                    let mut counter = 0;
                    while counter < limit.value(state) & 3 {
                        state[adds_to] += counter;
                        match body.run(state, other) {
                            Flow::Break => break,
                            Flow::Return(value) => return Flow::Return(value),
                            Flow::Next | Flow::Continue => counter += 1,
                        }
                    }
                }
                Statement::Break => flow = Flow::Break,
                Statement::Continue => flow = Flow::Continue,
                Statement::Return(sum) => flow = Flow::Return(sum.value(state)),
            }
            if !matches!(flow, Flow::Next) {
                return flow;
            }
        }
        Flow::Next
    }

    fn function(&self, name: &str) -> String {
        format!(
            "fn {name}(v4: i32, v5: i32) -> i32 {{
                var v0 = 1; var v1 = 2; var v2 = v4; var v3 = v5;
                {self}
                return v0 + 3 * v1 + 5 * v2 + 7 * v3;
            }}\n"
        )
    }
}

impl Display for Sum {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "((v{} * 3 + v{} + {}) & 255)", self.0[0], self.0[1], self.1)
    }
}

impl Display for Block {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|statement| match statement {
            Statement::Assign(to, sum) => writeln!(out, "v{to} = {sum};"),
            Statement::Move(to, from) => writeln!(out, "v{to} = v{from};"),
            Statement::Call(to, [x, y]) => writeln!(out, "v{to} = inner(v{x}, v{y}) & 255;"),
            Statement::If(sum, accept, reject) => {
                writeln!(out, "if ({sum} & 2) == 0 {{\n{accept}}} else {{\n{reject}}}")
            }
            Statement::Switch(sum, [a, b, c]) => {
                writeln!(
                    out,
                    "switch {sum} & 3 {{ case 0: {{\n{a}}} case 1, 2: {{\n{b}}} default: {{\n{c}}} }}"
                )
            }
            Statement::For { depth: n, limit, adds_to, body } => {
                writeln!(
                    out,
                    "for (var i{n} = 0; i{n} < ({limit} & 3); i{n}++) {{ v{adds_to} += i{n};\n{body}}}"
                )
            }
            Statement::Break => writeln!(out, "break;"),
            Statement::Continue => writeln!(out, "continue;"),
            Statement::Return(sum) => writeln!(out, "return {sum};"),
        })
    }
}

#[test]
fn random_control_flow_gives_what_a_plain_evaluator_does() {
    for seed in 0..60 {
        let mut random = Random(seed);
        let (inner, outer) =
            (Block::new(&mut random, 1, false, false), Block::new(&mut random, 0, false, true));
        let entry = "fn f(x: f32, y: f32) -> f32 { return f32(outer(i32(x), i32(y))); }";
        let source = inner.function("inner") + &outer.function("outer") + entry;
        check(&source, &whole()[..32], 0.0, |x, y| outer.call(x as i32, y as i32, &inner).into());
    }
}
