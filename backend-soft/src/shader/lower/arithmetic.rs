//! WGSL's operators and conversions.

use naga::{BinaryOperator, ScalarKind, TypeInner, UnaryOperator};

use crate::shader::code::Alu;
use crate::shader::graph::{Graph, Value};

const SIGN: u32 = 1 << 31;

/// The one of three operations that suits a kind of scalar.
pub(super) fn by_kind(kind: ScalarKind, [float, signed, unsigned]: [Alu; 3]) -> Alu {
    match kind {
        ScalarKind::Float => float,
        ScalarKind::Sint => signed,
        _ => unsigned,
    }
}

/// The scalars of two values side by side. A single scalar goes with each of the other's.
fn pairs<'a>(a: &'a [Value], b: &'a [Value]) -> impl Iterator<Item = (Value, Value)> + 'a {
    (0..a.len().max(b.len())).map(|at| (a[at % a.len()], b[at % b.len()]))
}

impl Graph {
    pub(super) fn each(&mut self, alu: Alu, a: &[Value], b: &[Value]) -> Vec<Value> {
        pairs(a, b).map(|(a, b)| self.binary(alu, a, b)).collect()
    }

    pub(super) fn dot(&mut self, a: &[Value], b: &[Value]) -> Value {
        self.sum_of_products([Alu::Mul, Alu::Add], a, b)
    }

    pub(super) fn sum_of_products(&mut self, [multiply, add]: [Alu; 2], a: &[Value], b: &[Value]) -> Value {
        pairs(a, b).fold(Value::ZERO, |sum, (a, b)| {
            let product = self.binary(multiply, a, b);
            self.binary(add, sum, product)
        })
    }

    pub(super) fn abs(&mut self, value: Value) -> Value {
        self.with_bits(Alu::And, value, !SIGN)
    }

    pub(super) fn negate(&mut self, value: Value) -> Value {
        self.with_bits(Alu::Xor, value, SIGN)
    }

    pub(super) fn clamp(&mut self, kind: ScalarKind, value: Value, least: Value, most: Value) -> Value {
        let raised = self.binary(by_kind(kind, [Alu::Max, Alu::SMax, Alu::UMax]), value, least);
        self.binary(by_kind(kind, [Alu::Min, Alu::SMin, Alu::UMin]), raised, most)
    }

    pub(super) fn unary_operator(&mut self, op: UnaryOperator, kind: ScalarKind, value: Value) -> Value {
        match (op, kind) {
            (UnaryOperator::Negate, ScalarKind::Float) => self.negate(value),
            (UnaryOperator::Negate, _) => self.binary(Alu::ISub, Value::ZERO, value),
            (UnaryOperator::LogicalNot | UnaryOperator::BitwiseNot, _) => self.not(value),
        }
    }

    pub(super) fn binary_operator(
        &mut self,
        op: BinaryOperator,
        types: [&TypeInner; 2],
        a: &[Value],
        b: &[Value],
    ) -> Vec<Value> {
        match (op, types) {
            (
                BinaryOperator::Multiply,
                [
                    &TypeInner::Matrix { columns, rows, .. },
                    TypeInner::Vector { .. } | TypeInner::Matrix { .. },
                ],
            ) => {
                let rows = transposed(a, rows as usize);
                let entries = b
                    .chunks(columns as usize)
                    .flat_map(|column| rows.chunks(column.len()).map(move |row| (row, column)));
                entries.map(|(row, column)| self.dot(row, column)).collect()
            }
            (BinaryOperator::Multiply, [TypeInner::Vector { .. }, TypeInner::Matrix { .. }]) => {
                b.chunks(a.len()).map(|column| self.dot(a, column)).collect()
            }
            _ => {
                let kind = types[0].scalar_kind().unwrap_or(ScalarKind::Float);
                pairs(a, b).map(|(a, b)| self.operate(op, kind, a, b)).collect()
            }
        }
    }

    pub(super) fn operate(&mut self, op: BinaryOperator, kind: ScalarKind, a: Value, b: Value) -> Value {
        use BinaryOperator::*;
        let choices = match op {
            Modulo => return self.remainder(kind, a, b),
            Greater => return self.operate(Less, kind, b, a),
            GreaterEqual => return self.operate(LessEqual, kind, b, a),
            NotEqual => return self.unless(Equal, kind, a, b),
            LessEqual if kind != ScalarKind::Float => return self.unless(Less, kind, b, a),
            LessEqual => [Alu::LessEqual; 3],
            Less => [Alu::Less, Alu::SLess, Alu::ULess],
            Equal => [Alu::Equal, Alu::IEqual, Alu::IEqual],
            Add => [Alu::Add, Alu::IAdd, Alu::IAdd],
            Subtract => [Alu::Sub, Alu::ISub, Alu::ISub],
            Multiply => [Alu::Mul, Alu::IMul, Alu::IMul],
            Divide => [Alu::Div, Alu::SDiv, Alu::UDiv],
            And | LogicalAnd => [Alu::And; 3],
            InclusiveOr | LogicalOr => [Alu::Or; 3],
            ExclusiveOr => [Alu::Xor; 3],
            ShiftLeft => [Alu::Shl; 3],
            ShiftRight => [Alu::SShr, Alu::SShr, Alu::UShr],
        };
        self.binary(by_kind(kind, choices), a, b)
    }

    fn unless(&mut self, comparison: BinaryOperator, kind: ScalarKind, a: Value, b: Value) -> Value {
        let truth = self.operate(comparison, kind, a, b);
        self.not(truth)
    }

    fn remainder(&mut self, kind: ScalarKind, a: Value, b: Value) -> Value {
        let quotient = self.operate(BinaryOperator::Divide, kind, a, b);
        if kind == ScalarKind::Float {
            let whole = self.unary(Alu::Trunc, quotient);
            let taken = self.binary(Alu::Mul, whole, b);
            return self.binary(Alu::Sub, a, taken);
        }
        let taken = self.binary(Alu::IMul, quotient, b);
        let (left, by_zero) = (self.binary(Alu::ISub, a, taken), self.binary(Alu::IEqual, b, Value::ZERO));
        self.select(by_zero, Value::ZERO, left)
    }

    pub(super) fn convert(&mut self, value: Value, from: ScalarKind, to: ScalarKind) -> Value {
        use ScalarKind::*;
        match (from, to) {
            _ if from == to => value,
            (_, Bool) => self.operate(BinaryOperator::NotEqual, from, value, Value::ZERO),
            (Bool, Float) => self.with_float(Alu::And, value, 1.0),
            (Bool, _) => self.with_bits(Alu::And, value, 1),
            (Float, Sint) => self.unary(Alu::ToSigned, value),
            (Float, _) => self.unary(Alu::ToUnsigned, value),
            (Sint, Float) => self.unary(Alu::FromSigned, value),
            (_, Float) => self.unary(Alu::FromUnsigned, value),
            _ => value,
        }
    }

    /// A value's bits. Processors make different NaNs, and only here could a shader tell, so all become one.
    pub(super) fn bits(&mut self, value: Value, kind: ScalarKind) -> Value {
        if kind != ScalarKind::Float {
            return value;
        }
        let (is_number, nan) = (self.binary(Alu::Equal, value, value), self.constant(0x7fc0_0000));
        self.select(is_number, value, nan)
    }
}

/// A matrix with its rows as columns.
pub(super) fn transposed(matrix: &[Value], rows: usize) -> Vec<Value> {
    (0..rows).flat_map(|row| matrix[row..].iter().step_by(rows).copied()).collect()
}
