//! Statements, branches and jumps.
//!
//! A jump notes its lanes and the cells as they stand, and lowering goes on as if those lanes did not matter.
//! Their cells are selected back in at the jump's target. So a value that the remaining lanes share, such as a
//! loop's counter, stays a scalar however many others have left.
//!
//! Lowering a statement gives the condition under which a lane that enters it comes out at its end.

use naga::{Block, Expression, Handle, Statement, SwitchCase, SwitchValue};
use tercet_core::render_system::DeviceResult;

use super::{Frame, Item, KEPT, Lowering};
use crate::shader::code::Alu;
use crate::shader::graph::{Op, Value};
use crate::shader::unsupported;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Break,
    Continue,
    Return,
}

/// A jump on its way to its target. No lane takes two.
pub(super) struct Exit {
    pub target: Target,
    /// Which of the lanes that entered the innermost open region take it.
    pub condition: Value,
    pub cells: Vec<Value>,
}

/// A stretch of code that only the lanes with a condition reach.
struct Region {
    condition: Value,
    outer_active: Value,
    /// The number of exits that came before it.
    exits: usize,
}

impl<'a> Lowering<'a> {
    pub(super) fn block(&mut self, frame: &mut Frame<'a>, block: &'a Block) -> DeviceResult<Value> {
        self.sequence(frame, Value::TRUE, block)
    }

    /// Lowers statements for the lanes with a condition. What follows a jump is a region for those that stay.
    pub(super) fn sequence(
        &mut self,
        frame: &mut Frame<'a>,
        condition: Value,
        statements: &'a [Statement],
    ) -> DeviceResult<Value> {
        let (mut regions, mut stays) = (Vec::new(), condition);
        for statement in statements {
            match stays {
                Value::FALSE => break,
                Value::TRUE => {}
                _ => regions.push(self.enter(stays)),
            }
            stays = self.statement(frame, statement)?;
        }
        regions.into_iter().rev().try_fold(stays, |stays, region| self.leave(region, stays))
    }

    pub(super) fn statement(
        &mut self,
        frame: &mut Frame<'a>,
        statement: &'a Statement,
    ) -> DeviceResult<Value> {
        self.spend(0)?;
        self.nested(|this| match *statement {
            Statement::Block(ref block) => this.block(frame, block),
            Statement::If { condition, ref accept, ref reject } => {
                this.branch(frame, condition, accept, reject)
            }
            Statement::Switch { selector, ref cases } => this.switch(frame, selector, cases),
            Statement::Loop { ref body, ref continuing, break_if } => {
                this.repeat(frame, body, continuing, break_if)
            }
            Statement::Break => this.jump(Target::Break, Value::TRUE),
            Statement::Continue => this.jump(Target::Continue, Value::TRUE),
            Statement::Return { value } => {
                if let Some(value) = value {
                    let values = this.data(frame, value)?;
                    this.cells[frame.result..][..values.len()].copy_from_slice(&values);
                }
                this.jump(Target::Return, Value::TRUE)
            }
            _ => this.step(frame, statement).map(|()| Value::TRUE),
        })
    }

    /// A statement that every lane comes out of.
    fn step(&mut self, frame: &mut Frame<'a>, statement: &'a Statement) -> DeviceResult<()> {
        match *statement {
            Statement::Emit(ref range) => {
                for expression in range.clone() {
                    self.item(frame, expression)?;
                }
            }
            Statement::Store { pointer, value } => {
                let (pointer, values) = (self.pointer(frame, pointer)?, self.data(frame, value)?);
                self.store(&pointer, &values)?;
            }
            Statement::Call { function, ref arguments, result } => {
                let arguments = arguments.iter().map(|&argument| self.item(frame, argument).cloned());
                let arguments = arguments.collect::<DeviceResult<_>>()?;
                let values =
                    self.call(&self.module.functions[function], &self.program.info()[function], arguments)?;
                if let Some(result) = result {
                    frame.items[result.index()] = Some(Item::Data(values));
                }
            }
            Statement::Kill => self.cells[KEPT] = Value::FALSE,
            ref other => return Err(unsupported(other)),
        }
        Ok(())
    }

    /// Sends the lanes with a condition to a target.
    pub(super) fn jump(&mut self, target: Target, condition: Value) -> DeviceResult<Value> {
        if condition != Value::FALSE {
            self.spend(self.cells.len())?;
            self.exits.push(Exit { target, condition, cells: self.cells.clone() });
        }
        Ok(self.graph.not(condition))
    }

    /// Joins the lanes that `stay` with those that jump here, among the exits from the `first` on.
    pub(super) fn arrive(&mut self, target: Target, first: usize, mut stays: Value) -> DeviceResult<Value> {
        let arrivals: Vec<_> = self.exits.extract_if(first.., |exit| exit.target == target).collect();
        for exit in arrivals.iter().rev() {
            self.join(exit.condition, &exit.cells, stays)?;
            stays = self.graph.or(stays, exit.condition);
        }
        Ok(if self.exits.len() == first { Value::TRUE } else { stays })
    }

    /// Gives other cells to the lanes with a condition. The present cells matter only to the lanes that `stay`.
    pub(super) fn join(&mut self, condition: Value, cells: &[Value], stays: Value) -> DeviceResult<()> {
        let condition = if stays == Value::FALSE { Value::TRUE } else { condition };
        for (cell, &other) in self.cells.iter_mut().zip(cells) {
            *cell = self.graph.select(condition, other, *cell);
        }
        self.spend(cells.len())
    }

    fn enter(&mut self, condition: Value) -> Region {
        let region = Region { condition, outer_active: self.active, exits: self.exits.len() };
        self.active = self.graph.and(self.active, condition);
        self.graph.open(Op::Skip, vec![condition, self.active]);
        region
    }

    /// A condition from within a region is junk if that was skipped, so each is narrowed to the region's own.
    fn leave(&mut self, region: Region, stays: Value) -> DeviceResult<Value> {
        self.graph.close();
        self.active = region.outer_active;
        for exit in &mut self.exits[region.exits..] {
            exit.condition = self.graph.and(region.condition, exit.condition);
        }
        self.spend(self.exits.len() - region.exits)?;
        Ok(self.graph.and(region.condition, stays))
    }

    fn branch(
        &mut self,
        frame: &mut Frame<'a>,
        condition: Handle<Expression>,
        accept: &'a Block,
        reject: &'a Block,
    ) -> DeviceResult<Value> {
        let condition = self.scalar(frame, condition)?;
        let (before, opposite) = (self.cells.clone(), self.graph.not(condition));
        self.spend(before.len())?;
        let accepted = self.sequence(frame, condition, accept)?;
        let cells = std::mem::replace(&mut self.cells, before);
        let rejected = self.sequence(frame, opposite, reject)?;
        if accepted != Value::FALSE {
            self.join(condition, &cells, rejected)?;
        }
        Ok(self.graph.or(accepted, rejected))
    }

    fn switch(
        &mut self,
        frame: &mut Frame<'a>,
        selector: Handle<Expression>,
        cases: &'a [SwitchCase],
    ) -> DeviceResult<Value> {
        let selector = self.scalar(frame, selector)?;
        let matches = cases.iter().map(|case| match case.value {
            SwitchValue::I32(number) => Some(self.graph.with_bits(Alu::IEqual, selector, number as u32)),
            SwitchValue::U32(number) => Some(self.graph.with_bits(Alu::IEqual, selector, number)),
            SwitchValue::Default => None,
        });
        let matches: Vec<_> = matches.collect();
        let matched = matches.iter().flatten().fold(Value::FALSE, |any, &one| self.graph.or(any, one));
        let unmatched = self.graph.not(matched);

        let (first, before, mut condition) = (self.exits.len(), self.cells.clone(), Value::FALSE);
        for (case, matches) in cases.iter().zip(matches) {
            condition = self.graph.or(condition, matches.unwrap_or(unmatched));
            // In WGSL only the empty cases of a list of selectors fall through.
            if !case.fall_through {
                self.spend(before.len())?;
                self.cells.clone_from(&before);
                let stays =
                    self.sequence(frame, std::mem::replace(&mut condition, Value::FALSE), &case.body)?;
                self.jump(Target::Break, stays)?;
            }
        }
        self.arrive(Target::Break, first, Value::FALSE)
    }
}
