//! Arithmetic nodes, simplified as they are made.

use super::{Graph, Value};
use crate::shader::code::{Alu, Kernel};
use crate::shader::machine::fold;

const ONE: u32 = 1.0_f32.to_bits();

impl Graph {
    pub fn unary(&mut self, alu: Alu, a: Value) -> Value {
        self.alu(alu, &[a])
    }

    pub fn binary(&mut self, alu: Alu, a: Value, b: Value) -> Value {
        use Alu::*;
        // A constant goes second, where the identities look for it and where it wins over a NaN in `Min` and `Max`.
        let commutes = matches!(
            alu,
            Add | Mul | Min | Max | Equal | IAdd | IMul | IEqual | SMin | SMax | UMin | UMax | And | Or | Xor
        );
        // Other arguments of those two keep their order, so that what a NaN gives follows from the source alone.
        let rank = |value| (self.as_constant(value).is_some(), (!matches!(alu, Min | Max)).then_some(value));
        let (a, b) = if commutes && rank(a) > rank(b) { (b, a) } else { (a, b) };
        self.identity(alu, a, b).unwrap_or_else(|| self.alu(alu, &[a, b]))
    }

    /// An operation whose second argument is a float constant.
    pub fn with_float(&mut self, alu: Alu, a: Value, b: f32) -> Value {
        self.with_bits(alu, a, b.to_bits())
    }

    /// An operation whose second argument is a constant.
    pub fn with_bits(&mut self, alu: Alu, a: Value, b: u32) -> Value {
        let b = self.constant(b);
        self.binary(alu, a, b)
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.binary(Alu::Xor, a, Value::TRUE)
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        self.binary(Alu::And, a, b)
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        self.binary(Alu::Or, a, b)
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        if accept == reject {
            return accept;
        }
        match (condition, accept, reject) {
            (Value::TRUE, ..) => accept,
            (Value::FALSE, ..) => reject,
            (_, Value::FALSE, Value::TRUE) => self.not(condition),
            (_, _, Value::FALSE) => self.and(condition, accept),
            (_, Value::TRUE, _) => self.or(condition, reject),
            _ => match self.negated(condition) {
                Some(opposite) => self.select(opposite, reject, accept),
                None => self.alu(Alu::Select, &[condition, accept, reject]),
            },
        }
    }

    /// The choice that an index, already within bounds, counts to.
    pub fn pick(&mut self, index: Value, choices: &[Value]) -> Value {
        match self.as_constant(index) {
            Some(index) => choices[index as usize],
            None if choices.iter().all(|&choice| choice == choices[0]) => choices[0],
            None => self.kernel(Kernel::Pick, &[&[index], choices].concat()),
        }
    }

    fn alu(&mut self, alu: Alu, args: &[Value]) -> Value {
        match args.iter().map(|&arg| self.as_constant(arg)).collect::<Option<Vec<_>>>() {
            Some(constants) => self.constant(fold(alu, &constants)),
            None => self.kernel(Kernel::Alu(alu), args),
        }
    }

    /// What a value is the complement of.
    fn negated(&self, value: Value) -> Option<Value> {
        self.as_alu(value, Alu::Xor).filter(|args| args[1] == Value::TRUE).map(|args| args[0])
    }

    /// `x + 0` turns -0 into 0, a difference that WGSL lets go. `x * 0` stays, since `x` may be infinite.
    fn identity(&mut self, alu: Alu, a: Value, b: Value) -> Option<Value> {
        use Alu::*;
        let opposed = self.negated(a) == Some(b) || self.negated(b) == Some(a);
        Some(match (alu, self.as_constant(b)) {
            (Add | Sub | IAdd | ISub | Or | Xor | Shl | SShr | UShr | UMax, Some(0)) => a,
            (Mul | Div, Some(ONE)) | (IMul | SDiv | UDiv, Some(1)) | (And, Some(u32::MAX)) => a,
            (And | IMul | UMin, Some(0)) | (Or, Some(u32::MAX)) => b,
            (And | Or | Min | Max, _) if a == b => a,
            (And, _) if opposed => Value::FALSE,
            (Or, _) if opposed => Value::TRUE,
            (Xor, Some(u32::MAX)) => self.negated(a)?,
            (UDiv, Some(divisor)) if divisor.is_power_of_two() => self.with_bits(UShr, a, divisor.ilog2()),
            _ => return None,
        })
    }
}
