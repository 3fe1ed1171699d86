//! Loops.

use std::collections::BTreeSet;
use std::ops::Range;

use naga::valid::GlobalUse;
use naga::{Block, Expression, Handle, Statement};
use tercet_core::render_system::DeviceResult;

use super::control::Target;
use super::{FUEL, Frame, Item, KEPT, Lowering};
use crate::shader::code::Alu;
use crate::shader::graph::{Op, Value};

/// The most iterations that a lane runs of an outermost loop and all those within it, so that every shader ends.
///
/// Each lane counts its own. When they are spent, each loop ends at its next chance to.
pub(in crate::shader) const MAX_ITERATIONS: u32 = 1 << 16;

/// A loop that is being lowered.
struct Loop {
    start: Value,
    /// The number of exits that came before it.
    exits: usize,
    /// For each point where lanes leave: the cells, and then whether they return from the function.
    departures: Vec<Vec<Value>>,
}

impl<'a> Lowering<'a> {
    pub(super) fn repeat(
        &mut self,
        frame: &mut Frame<'a>,
        body: &'a Block,
        continuing: &'a Block,
        break_if: Option<Handle<Expression>>,
    ) -> DeviceResult<Value> {
        let mut carried = BTreeSet::from([KEPT, FUEL]);
        self.find_stores(frame, vec![body, continuing], &mut carried)?;
        if self.loops == 0 {
            self.cells[FUEL] = self.graph.constant(MAX_ITERATIONS + 1);
        }
        let (mut before, outer_active) = (self.cells.clone(), self.active);

        let start = self.graph.open(Op::Loop, Vec::new());
        let active = self.graph.push(Op::Phi, vec![outer_active]);
        let phis: Vec<_> =
            carried.into_iter().map(|cell| (cell, self.graph.push(Op::Phi, vec![before[cell]]))).collect();
        phis.iter().for_each(|&(cell, phi)| self.cells[cell] = phi);
        self.active = active;
        self.cells[FUEL] = self.graph.with_bits(Alu::ISub, self.cells[FUEL], 1);

        let mut state = Loop { start, exits: self.exits.len(), departures: Vec::new() };
        self.loops += 1;
        self.iteration(frame, &mut state, body, continuing, break_if)?;
        self.loops -= 1;

        self.graph[active].args.push(std::mem::replace(&mut self.active, outer_active));
        for (cell, phi) in phis {
            self.graph[phi].args.push(self.cells[cell]);
            if self.cells[cell] == phi {
                let unchanged =
                    state.departures.iter_mut().map(|cells| &mut cells[cell]).filter(|value| **value == phi);
                unchanged.for_each(|value| *value = before[cell]);
            }
        }
        self.graph.close();

        before.push(Value::FALSE);
        let result = |(cell, &first): (usize, &Value)| {
            let values = state.departures.iter().map(|cells| cells[cell]);
            match values.clone().all(|value| value == first) {
                true => first,
                false => self.graph.push(Op::Result, [start, first].into_iter().chain(values).collect()),
            }
        };
        self.cells = before.iter().enumerate().map(result).collect();
        let returned = self.cells.pop().unwrap_or(Value::FALSE);
        self.jump(Target::Return, returned)
    }

    fn iteration(
        &mut self,
        frame: &mut Frame<'a>,
        state: &mut Loop,
        body: &'a Block,
        continuing: &'a Block,
        break_if: Option<Handle<Expression>>,
    ) -> DeviceResult<()> {
        let (mut stays, mut rest) = (Value::TRUE, &body[..]);
        // Until some lanes skip ahead, those that break can leave at once, and the last to leave ends the loop.
        while let Some((statement, after)) = rest.split_first()
            && stays == Value::TRUE
        {
            (stays, rest) = (self.statement(frame, statement)?, after);
            if self.exits[state.exits..].iter().all(|exit| exit.target != Target::Continue) {
                stays = self.depart_if_any(state, stays)?;
            }
        }
        stays = self.sequence(frame, stays, rest)?;
        stays = self.arrive(Target::Continue, state.exits, stays)?;
        if self.depart_if_any(state, stays)? == Value::FALSE {
            return Ok(());
        }

        self.block(frame, continuing)?;
        let condition = break_if.map_or(Ok(Value::FALSE), |condition| self.scalar(frame, condition))?;
        stays = self.jump(Target::Break, condition)?;
        if condition != Value::FALSE || state.departures.is_empty() {
            self.depart(state, stays)?;
        }
        Ok(())
    }

    /// Gives whether any lane can come past this point.
    fn depart_if_any(&mut self, state: &mut Loop, stays: Value) -> DeviceResult<Value> {
        if self.exits.len() > state.exits {
            self.depart(state, stays)?;
        }
        Ok(if self.active == Value::FALSE { Value::FALSE } else { Value::TRUE })
    }

    /// Lets the lanes that break or return leave the loop. The first such point also checks the fuel.
    fn depart(&mut self, state: &mut Loop, mut stays: Value) -> DeviceResult<()> {
        let (cells, mut others, mut returns) = (self.cells.clone(), Value::FALSE, Value::FALSE);
        if state.departures.is_empty() {
            let fuelled = self.graph.binary(Alu::SLess, Value::ZERO, cells[FUEL]);
            (others, stays) = (stays, self.graph.and(stays, fuelled));
        }
        for exit in self.exits.split_off(state.exits) {
            self.join(exit.condition, &exit.cells, others)?;
            others = Value::TRUE;
            if exit.target == Target::Return {
                returns = self.graph.or(returns, exit.condition);
            }
        }
        let mut departure = std::mem::replace(&mut self.cells, cells);
        departure.push(returns);
        state.departures.push(departure);

        let leaves = self.graph.not(stays);
        let leaving = self.graph.and(self.active, leaves);
        self.active = self.graph.and(self.active, stays);
        let exit = self.graph.push(Op::Exit, vec![stays, self.active, leaving]);
        self.graph[state.start].args.push(exit);
        self.spend(self.cells.len())
    }

    /// Finds the cells that some blocks may change. The others keep their values, and constants stay constant.
    fn find_stores(
        &mut self,
        frame: &Frame<'a>,
        mut blocks: Vec<&'a Block>,
        cells: &mut BTreeSet<usize>,
    ) -> DeviceResult<()> {
        let mut written = Vec::new();
        while let Some(block) = blocks.pop() {
            self.spend(block.len() * (1 + self.globals.len()))?;
            for statement in block {
                match statement {
                    Statement::Block(inner) => blocks.push(inner),
                    Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                    Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|case| &case.body)),
                    Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                    Statement::Store { pointer, .. } => written.extend(self.variable(frame, *pointer)),
                    Statement::Call { function, arguments, .. } => {
                        written
                            .extend(arguments.iter().filter_map(|&argument| self.variable(frame, argument)));
                        let uses = self.program.info()[*function].global_uses.iter().zip(&self.globals);
                        let stored = uses.filter(|(usage, _)| usage.contains(GlobalUse::WRITE));
                        written.extend(stored.filter_map(|(_, global)| cells_of(global)));
                    }
                    _ => {}
                }
            }
        }
        written.sort_by_key(|range| (range.start, range.end));
        written.dedup();
        self.spend(written.iter().map(Range::len).sum())?;
        cells.extend(written.into_iter().flatten());
        Ok(())
    }

    /// The cells of the variable that an expression points into, if it is a pointer.
    fn variable(&self, frame: &Frame<'a>, mut expression: Handle<Expression>) -> Option<Range<usize>> {
        loop {
            return cells_of(match frame.function.expressions[expression] {
                Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                    expression = base;
                    continue;
                }
                Expression::LocalVariable(local) => &frame.locals[local.index()],
                Expression::GlobalVariable(global) => &self.globals[global.index()],
                Expression::FunctionArgument(index) => &frame.arguments[index as usize],
                _ => return None,
            });
        }
    }
}

fn cells_of(item: &Item) -> Option<Range<usize>> {
    match item {
        Item::Pointer(pointer) => Some(pointer.cells()),
        _ => None,
    }
}
