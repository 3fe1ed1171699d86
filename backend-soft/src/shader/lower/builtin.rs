//! WGSL's built-in functions, made of the machine's few.

use std::f32::consts::{LN_2, LOG2_E, PI};

use naga::{BinaryOperator, MathFunction, ScalarKind, TypeInner};

use super::arithmetic::{by_kind, transposed};
use crate::shader::code::Alu::{self, Add, Div, Less, Mul, Sub};
use crate::shader::graph::{Graph, Value};

impl Graph {
    /// A call whose first argument has type `ty`; `None` for a function that no shader may use.
    pub(super) fn builtin(
        &mut self,
        function: MathFunction,
        ty: &TypeInner,
        args: &[Vec<Value>],
    ) -> Option<Vec<Value>> {
        use MathFunction::*;
        let kind = ty.scalar_kind()?;
        Some(match (function, args, ty) {
            (Dot, [a, b], _) if kind == ScalarKind::Float => vec![self.dot(a, b)],
            (Dot, [a, b], _) => vec![self.sum_of_products([Alu::IMul, Alu::IAdd], a, b)],
            (Cross, [a, b], _) => {
                [(1, 2), (2, 0), (0, 1)].map(|(i, j)| self.determinant(&[a[i], a[j], b[i], b[j]], 2)).into()
            }
            (Length, [a], _) => vec![self.length(a)],
            (Distance, [a, b], _) => {
                let offset = self.each(Sub, a, b);
                vec![self.length(&offset)]
            }
            (Normalize, [a], _) => {
                let squared = self.dot(a, a);
                let scale = self.unary(Alu::InverseSqrt, squared);
                self.each(Mul, a, &[scale])
            }
            (FaceForward, [normal, incident, reference], _) => {
                let along = self.dot(incident, reference);
                let ahead = self.binary(Less, along, Value::ZERO);
                let behind = self.not(ahead);
                normal.iter().map(|&value| self.negate_if(behind, value)).collect()
            }
            (Reflect, [incident, normal], _) => {
                let along = self.dot(normal, incident);
                let twice = self.with_float(Mul, along, 2.0);
                let turn = self.each(Mul, normal, &[twice]);
                self.each(Sub, incident, &turn)
            }
            (Refract, [incident, normal, ratio], _) => self.refract(incident, normal, ratio[0]),
            (Modf, [a], _) => {
                let whole: Vec<_> = a.iter().map(|&value| self.unary(Alu::Trunc, value)).collect();
                [self.each(Sub, a, &whole), whole].concat()
            }
            (Transpose, [a], &TypeInner::Matrix { rows, .. }) => transposed(a, rows as usize),
            (Determinant, [a], &TypeInner::Matrix { rows, .. }) => vec![self.determinant(a, rows as usize)],
            _ => {
                let scalars =
                    |at: usize| [0, 1, 2].map(|n| args.get(n).map_or(Value::ZERO, |arg| arg[at % arg.len()]));
                return (0..args[0].len())
                    .map(|at| self.componentwise(function, kind, scalars(at)))
                    .collect();
            }
        })
    }

    fn componentwise(
        &mut self,
        function: MathFunction,
        kind: ScalarKind,
        [x, y, z]: [Value; 3],
    ) -> Option<Value> {
        use MathFunction::*;
        let one = self.float(1.0);
        Some(match function {
            Abs if kind == ScalarKind::Float => self.abs(x),
            Abs => {
                let negated = self.binary(Alu::ISub, Value::ZERO, x);
                if kind == ScalarKind::Sint { self.binary(Alu::SMax, x, negated) } else { x }
            }
            Sign => {
                let [above, below] = [BinaryOperator::Greater, BinaryOperator::Less].map(|comparison| {
                    let truth = self.operate(comparison, kind, x, Value::ZERO);
                    self.convert(truth, ScalarKind::Bool, kind)
                });
                self.operate(BinaryOperator::Subtract, kind, above, below)
            }
            Min => self.binary(by_kind(kind, [Alu::Min, Alu::SMin, Alu::UMin]), x, y),
            Max => self.binary(by_kind(kind, [Alu::Max, Alu::SMax, Alu::UMax]), x, y),
            Clamp => self.clamp(kind, x, y, z),
            Saturate => self.clamp(kind, x, Value::ZERO, one),
            Ceil => self.unary(Alu::Ceil, x),
            Floor => self.unary(Alu::Floor, x),
            Round => self.unary(Alu::Round, x),
            Trunc => self.unary(Alu::Trunc, x),
            Fract => self.unary(Alu::Fract, x),
            Sqrt => self.unary(Alu::Sqrt, x),
            InverseSqrt => self.unary(Alu::InverseSqrt, x),
            Exp2 => self.unary(Alu::Exp2, x),
            Log2 => self.unary(Alu::Log2, x),
            Exp => self.exp(x),
            Log => self.log(x),
            Pow => self.pow(x, y),
            Radians => self.with_float(Mul, x, PI / 180.0),
            Degrees => self.with_float(Mul, x, 180.0 / PI),
            Fma => self.dot(&[x, z], &[y, one]),
            Mix => {
                let rest = self.binary(Sub, one, z);
                self.dot(&[x, y], &[rest, z])
            }
            Step => {
                let reached = self.binary(Alu::LessEqual, x, y);
                self.and(reached, one)
            }
            SmoothStep => self.smoothstep(x, y, z),
            _ => self.trigonometric(function, x, y)?,
        })
    }

    fn trigonometric(&mut self, function: MathFunction, x: Value, y: Value) -> Option<Value> {
        use MathFunction::*;
        let one = self.float(1.0);
        let (above, below) = (self.binary(Add, one, x), self.binary(Sub, one, x));
        Some(match function {
            Sin => self.unary(Alu::Sin, x),
            Cos => self.unary(Alu::Cos, x),
            Tan => {
                let (sine, cosine) = (self.unary(Alu::Sin, x), self.unary(Alu::Cos, x));
                self.binary(Div, sine, cosine)
            }
            Atan => self.unary(Alu::Atan, x),
            Atan2 => self.atan2(x, y),
            // The cosine of two unit vectors often lies just beyond ±1, so these two take that for ±1.
            Asin => {
                let squared = self.binary(Mul, above, below);
                let cosine = self.root(squared);
                let slope = self.binary(Div, x, cosine);
                self.unary(Alu::Atan, slope)
            }
            Acos => {
                let (rise, run) = (self.root(below), self.root(above));
                let slope = self.binary(Div, rise, run);
                let half = self.unary(Alu::Atan, slope);
                self.with_float(Mul, half, 2.0)
            }
            Sinh | Cosh => {
                let growth = self.exp(x);
                let decay = self.binary(Div, one, growth);
                let twice = self.binary(if function == Sinh { Sub } else { Add }, growth, decay);
                self.with_float(Mul, twice, 0.5)
            }
            Tanh => {
                let (twice, two) = (self.binary(Add, x, x), self.float(2.0));
                let growth = self.exp(twice);
                let divisor = self.binary(Add, growth, one);
                let gap = self.binary(Div, two, divisor);
                self.binary(Sub, one, gap)
            }
            Asinh => {
                let (size, negative) = (self.abs(x), self.binary(Less, x, Value::ZERO));
                let area = self.hyperbolic_area(size, 1.0);
                self.negate_if(negative, area)
            }
            Acosh => self.hyperbolic_area(x, -1.0),
            Atanh => {
                let ratio = self.binary(Div, above, below);
                let twice = self.log(ratio);
                self.with_float(Mul, twice, 0.5)
            }
            _ => return None,
        })
    }

    fn negate_if(&mut self, condition: Value, value: Value) -> Value {
        let negated = self.negate(value);
        self.select(condition, negated, value)
    }

    /// The square root, or 0 of a negative number.
    fn root(&mut self, value: Value) -> Value {
        let positive = self.binary(Alu::Max, value, Value::ZERO);
        self.unary(Alu::Sqrt, positive)
    }

    fn exp(&mut self, x: Value) -> Value {
        let power = self.with_float(Mul, x, LOG2_E);
        self.unary(Alu::Exp2, power)
    }

    fn log(&mut self, x: Value) -> Value {
        let power = self.unary(Alu::Log2, x);
        self.with_float(Mul, power, LN_2)
    }

    fn pow(&mut self, base: Value, exponent: Value) -> Value {
        let constant = self.as_constant(exponent).map(f32::from_bits);
        if let Some(times) = (1..=5_u8).find(|&times| constant == Some(times.into())) {
            return (1..times).fold(base, |power, _| self.binary(Mul, power, base));
        }
        let logarithm = self.unary(Alu::Log2, base);
        let power = self.binary(Mul, logarithm, exponent);
        self.unary(Alu::Exp2, power)
    }

    /// `log(x + sqrt(x² + offset))`
    fn hyperbolic_area(&mut self, x: Value, offset: f32) -> Value {
        let squared = self.binary(Mul, x, x);
        let moved = self.with_float(Add, squared, offset);
        let other = self.unary(Alu::Sqrt, moved);
        let sum = self.binary(Add, x, other);
        self.log(sum)
    }

    fn atan2(&mut self, y: Value, x: Value) -> Value {
        let (ratio, level) = (self.binary(Div, y, x), self.binary(Alu::Equal, y, Value::ZERO));
        let slope = self.abs(ratio);
        let slope = self.select(level, Value::ZERO, slope);
        let (acute, half_turn) = (self.unary(Alu::Atan, slope), self.float(PI));
        let obtuse = self.binary(Sub, half_turn, acute);
        let (left, below) = (self.binary(Less, x, Value::ZERO), self.binary(Less, y, Value::ZERO));
        let angle = self.select(left, obtuse, acute);
        self.negate_if(below, angle)
    }

    fn smoothstep(&mut self, low: Value, high: Value, x: Value) -> Value {
        let (past, width) = (self.binary(Sub, x, low), self.binary(Sub, high, low));
        let (ratio, one) = (self.binary(Div, past, width), self.float(1.0));
        let t = self.clamp(ScalarKind::Float, ratio, Value::ZERO, one);
        let (squared, falling) = (self.binary(Mul, t, t), self.with_float(Mul, t, -2.0));
        let factor = self.with_float(Add, falling, 3.0);
        self.binary(Mul, squared, factor)
    }

    fn length(&mut self, vector: &[Value]) -> Value {
        if let [only] = *vector {
            return self.abs(only);
        }
        let squared = self.dot(vector, vector);
        self.unary(Alu::Sqrt, squared)
    }

    fn refract(&mut self, incident: &[Value], normal: &[Value], ratio: Value) -> Vec<Value> {
        let (along, one) = (self.dot(normal, incident), self.float(1.0));
        let (along_squared, ratio_squared) = (self.binary(Mul, along, along), self.binary(Mul, ratio, ratio));
        let across_squared = self.binary(Sub, one, along_squared);
        let bent_squared = self.binary(Mul, ratio_squared, across_squared);
        let depth_squared = self.binary(Sub, one, bent_squared);
        let (depth, reflected) =
            (self.unary(Alu::Sqrt, depth_squared), self.binary(Less, depth_squared, Value::ZERO));
        let scale = self.dot(&[ratio, depth], &[along, one]);
        let (ahead, back) = (self.each(Mul, incident, &[ratio]), self.each(Mul, normal, &[scale]));
        self.each(Sub, &ahead, &back)
            .into_iter()
            .map(|value| self.select(reflected, Value::ZERO, value))
            .collect()
    }

    /// Expands along the first column. Equal minors are shared like any other equal nodes.
    fn determinant(&mut self, matrix: &[Value], size: usize) -> Value {
        if size == 1 {
            return matrix[0];
        }
        (0..size).fold(Value::ZERO, |sum, row| {
            let others = (size..size * size).filter(|at| at % size != row);
            let minor = self.determinant(&others.map(|at| matrix[at]).collect::<Vec<_>>(), size - 1);
            let term = self.binary(Mul, matrix[row], minor);
            self.binary([Add, Sub][row % 2], sum, term)
        })
    }
}
