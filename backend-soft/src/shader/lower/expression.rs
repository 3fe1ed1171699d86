//! Expressions: those that move values about here, and the rest in the modules named for them.

use naga::{DerivativeAxis, DerivativeControl, Expression, Handle, Literal, RelationalFunction, ScalarKind};
use tercet_core::render_system::DeviceResult;

use super::memory::Pointer;
use super::{Frame, Item, Lowering};
use crate::shader::code::Alu;
use crate::shader::graph::Value;
use crate::shader::unsupported;

impl<'a> Lowering<'a> {
    /// Evaluates an expression, unless that has been done.
    pub(super) fn item<'f>(
        &mut self,
        frame: &'f mut Frame<'a>,
        handle: Handle<Expression>,
    ) -> DeviceResult<&'f Item> {
        let item = match frame.items[handle.index()].take() {
            Some(item) => item,
            None => self.nested(|this| this.evaluate(frame, handle))?,
        };
        Ok(frame.items[handle.index()].insert(item))
    }

    pub(super) fn data(
        &mut self,
        frame: &mut Frame<'a>,
        handle: Handle<Expression>,
    ) -> DeviceResult<Vec<Value>> {
        match self.item(frame, handle)? {
            Item::Data(values) => self.spend(values.len()).map(|()| values.clone()),
            other => Err(unsupported(other)),
        }
    }

    pub(super) fn scalar(
        &mut self,
        frame: &mut Frame<'a>,
        handle: Handle<Expression>,
    ) -> DeviceResult<Value> {
        Ok(self.data(frame, handle)?[0])
    }

    pub(super) fn pointer(
        &mut self,
        frame: &mut Frame<'a>,
        handle: Handle<Expression>,
    ) -> DeviceResult<Pointer> {
        match self.item(frame, handle)? {
            Item::Pointer(pointer) => Ok(pointer.clone()),
            other => Err(unsupported(other)),
        }
    }

    /// An index or a level as an unsigned number; a negative one gives 0.
    pub(super) fn natural(
        &mut self,
        frame: &mut Frame<'a>,
        handle: Handle<Expression>,
    ) -> DeviceResult<Value> {
        let value = self.scalar(frame, handle)?;
        Ok(match self.kind_of(frame, handle) {
            ScalarKind::Sint => self.graph.binary(Alu::SMax, value, Value::ZERO),
            _ => value,
        })
    }

    /// The kind of the scalars of a number, a vector or a matrix.
    pub(super) fn kind_of(&self, frame: &Frame<'a>, handle: Handle<Expression>) -> ScalarKind {
        self.type_of(frame, handle).scalar_kind().unwrap_or(ScalarKind::Float)
    }

    /// Evaluates the expressions that constants are made of, both in functions and outside them.
    pub(super) fn construct(
        &mut self,
        expression: &Expression,
        mut part: impl FnMut(&mut Self, Handle<Expression>) -> DeviceResult<Vec<Value>>,
    ) -> DeviceResult<Vec<Value>> {
        Ok(match *expression {
            Expression::Literal(Literal::F32(number)) => vec![self.graph.float(number)],
            Expression::Literal(Literal::U32(number)) => vec![self.graph.constant(number)],
            Expression::Literal(Literal::I32(number)) => vec![self.graph.constant(number as u32)],
            Expression::Literal(Literal::Bool(truth)) => vec![if truth { Value::TRUE } else { Value::FALSE }],
            Expression::Constant(constant) => {
                self.constants[self.module.constants[constant].init.index()].clone()
            }
            Expression::ZeroValue(ty) => vec![Value::ZERO; self.sizes[ty.index()]],
            Expression::Splat { size, value } => part(self, value)?.repeat(size as usize),
            Expression::Compose { ref components, .. } => {
                let mut values = Vec::new();
                for &component in components {
                    values.extend(part(self, component)?);
                }
                values
            }
            ref other => return Err(unsupported(other)),
        })
    }

    fn evaluate(&mut self, frame: &mut Frame<'a>, handle: Handle<Expression>) -> DeviceResult<Item> {
        let (base, index) = match frame.function.expressions[handle] {
            Expression::FunctionArgument(index) => return Ok(frame.arguments[index as usize].clone()),
            Expression::GlobalVariable(global) => return Ok(self.globals[global.index()].clone()),
            Expression::LocalVariable(local) => return Ok(frame.locals[local.index()].clone()),
            Expression::Access { base, index } => (base, self.natural(frame, index)?),
            Expression::AccessIndex { base, index } => (base, self.graph.constant(index)),
            _ => {
                let values = self.compute(frame, handle)?;
                return self.spend(values.len()).map(|()| Item::Data(values));
            }
        };
        let ty = self.type_of(frame, base);
        let base = self.item(frame, base)?;
        self.access(base, ty, index)
    }

    fn compute(&mut self, frame: &mut Frame<'a>, handle: Handle<Expression>) -> DeviceResult<Vec<Value>> {
        let function = frame.function;
        let expression = &function.expressions[handle];
        Ok(match *expression {
            Expression::Load { pointer } => {
                let pointer = self.pointer(frame, pointer)?;
                self.load(&pointer, self.type_of(frame, handle))?
            }
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.data(frame, vector)?;
                pattern[..size as usize].iter().map(|&component| vector[component as usize]).collect()
            }
            Expression::Unary { op, expr } => {
                let kind = self.kind_of(frame, expr);
                self.data(frame, expr)?
                    .into_iter()
                    .map(|value| self.graph.unary_operator(op, kind, value))
                    .collect()
            }
            Expression::Binary { op, left, right } => {
                let types = [self.type_of(frame, left), self.type_of(frame, right)];
                let (left, right) = (self.data(frame, left)?, self.data(frame, right)?);
                self.graph.binary_operator(op, types, &left, &right)
            }
            Expression::Select { condition, accept, reject } => {
                let conditions = self.data(frame, condition)?;
                let pairs = self.data(frame, accept)?.into_iter().zip(self.data(frame, reject)?);
                let choices = pairs.zip(conditions.into_iter().cycle());
                choices
                    .map(|((accept, reject), condition)| self.graph.select(condition, accept, reject))
                    .collect()
            }
            Expression::Relational {
                fun: fun @ (RelationalFunction::All | RelationalFunction::Any),
                argument,
            } => {
                let alu = if fun == RelationalFunction::All { Alu::And } else { Alu::Or };
                self.data(frame, argument)?
                    .into_iter()
                    .reduce(|a, b| self.graph.binary(alu, a, b))
                    .into_iter()
                    .collect()
            }
            Expression::As { expr, target } => {
                let from = self.kind_of(frame, expr);
                self.data(frame, expr)?
                    .into_iter()
                    .map(|value| self.graph.convert(value, from, target.kind))
                    .collect()
            }
            Expression::Bitcast { expr, .. } => {
                let from = self.kind_of(frame, expr);
                self.data(frame, expr)?.into_iter().map(|value| self.graph.bits(value, from)).collect()
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let mut args = Vec::new();
                for arg in [Some(arg), arg1, arg2].into_iter().flatten() {
                    args.push(self.data(frame, arg)?);
                }
                self.graph.builtin(fun, self.type_of(frame, arg), &args).ok_or_else(|| unsupported(fun))?
            }
            Expression::Derivative { axis, ctrl, expr } => {
                let fine = ctrl == DerivativeControl::Fine;
                self.data(frame, expr)?.into_iter().map(|value| self.derivative(value, axis, fine)).collect()
            }
            Expression::ImageSample { .. } | Expression::ImageLoad { .. } | Expression::ImageQuery { .. } => {
                self.image(frame, expression)?
            }
            _ => self.construct(expression, |this, part| this.data(frame, part))?,
        })
    }

    fn derivative(&mut self, value: Value, axis: DerivativeAxis, fine: bool) -> Value {
        if axis == DerivativeAxis::Width {
            let [right, down] = [DerivativeAxis::X, DerivativeAxis::Y].map(|axis| {
                let difference = self.derivative(value, axis, fine);
                self.graph.abs(difference)
            });
            return self.graph.binary(Alu::Add, right, down);
        }
        let difference = self.graph.unary(Alu::Derivative { down: axis == DerivativeAxis::Y, fine }, value);
        self.graph.derivatives.push((difference, self.active));
        difference
    }
}
