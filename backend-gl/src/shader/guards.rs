//! Gives WGSL's results where GLSL's are undefined: an index or a texel out of bounds, an integer divided by
//! zero, a shift by 32 or more, a float that fits no integer.
//!
//! Operands that are constants are guarded like any other, since drivers fold the guard away.

use naga::proc::IndexableLength;
use naga::{BinaryOperator, Expression, ImageClass, ImageQuery, Literal, MathFunction};
use naga::{Scalar, ScalarKind, TypeInner, VectorSize};
use tercet_core::shader::rewrite::{Rewriter, Value};

/// The range of floats that fit an `i32`, and the range that fit a `u32`.
const SIGNED: [f32; 2] = [i32::MIN as f32, (i32::MAX as f32).next_down()];
const UNSIGNED: [f32; 2] = [0.0, (u32::MAX as f32).next_down()];

/// Adds `copy`, which is `original` with its operands copied, and whatever it needs to be well defined.
pub fn guarded(rewriter: &mut Rewriter, original: Value, copy: Expression) -> Value {
    Guards(rewriter).guarded(original, copy)
}

struct Guards<'r, 'a>(&'r mut Rewriter<'a>);

impl Guards<'_, '_> {
    fn guarded(&mut self, original: Value, mut copy: Expression) -> Value {
        use BinaryOperator::{And, Divide, Modulo, ShiftLeft, ShiftRight};
        use Expression::*;
        let result = self.0.type_of(original);
        let size = result.vector_size_and_scalar().and_then(|(size, _)| size);
        let kind = result.scalar_kind();
        let is_integer = matches!(kind, Some(ScalarKind::Sint | ScalarKind::Uint));

        match (&self.0.originals[original], &mut copy) {
            (&Access { base, index: given }, Access { index, .. }) => *index = self.index_within(base, given),
            (_, Binary { op: Divide | Modulo, left, right }) if is_integer => {
                *right = self.divisor(*left, *right, size, kind == Some(ScalarKind::Sint));
            }
            (_, Binary { op: ShiftLeft | ShiftRight, right, .. }) => {
                let mask = self.constant(size, self::Literal::U32(31));
                *right = self.binary(And, *right, mask);
            }
            (&As { expr: from, .. }, As { expr, .. })
                if is_integer && self.0.type_of(from).scalar_kind() == Some(ScalarKind::Float) =>
            {
                let range = if kind == Some(ScalarKind::Sint) { SIGNED } else { UNSIGNED };
                let [low, high] = range.map(|bound| self.constant(size, self::Literal::F32(bound)));
                *expr = self.clamp(*expr, low, high);
            }
            // naga would take the number for a signed one.
            (_, Math { fun: MathFunction::Abs, arg, .. }) if kind == Some(ScalarKind::Uint) => return *arg,
            (&ImageLoad { image: texture, coordinate: texel, .. }, ImageLoad { image, coordinate, .. })
                if !is_table(self.0.type_of(texture)) =>
            {
                let signed = self.0.type_of(texel).scalar_kind() == Some(ScalarKind::Sint);
                *coordinate = self.texel_within(*image, *coordinate, signed);
            }
            (
                &ImageSample { offset: given, .. },
                ImageSample { image, coordinate, offset, clamp_to_edge, .. },
            ) => {
                *offset = given.map(|given| self.spelled_out(given));
                // naga ignores the flag.
                if std::mem::take(clamp_to_edge) {
                    *coordinate = self.inside_edges(*image, *coordinate);
                }
            }
            _ => {}
        }
        self.0.add(copy)
    }

    fn index_within(&mut self, original_base: Value, original_index: Value) -> Value {
        let index = self.0.not_negative(original_index);
        let Ok(IndexableLength::Known(length)) =
            self.0.type_of(original_base).indexable_length_resolved(self.0.source)
        else {
            return index;
        };
        let index = self.0.add(Expression::As { expr: index, target: Scalar::U32 });
        let last = self.constant(None, Literal::U32(length - 1));
        self.math(MathFunction::Min, index, last, None)
    }

    /// WGSL divides by 1 where the quotient does not exist or does not fit.
    fn divisor(&mut self, left: Value, right: Value, size: Option<VectorSize>, signed: bool) -> Value {
        let number = |n: i32| if signed { Literal::I32(n) } else { Literal::U32(n as u32) };
        let mut equals = |value, n| {
            let n = self.constant(size, number(n));
            self.binary(BinaryOperator::Equal, value, n)
        };
        let mut condition = equals(right, 0);
        if signed {
            let (lowest, minus_one) = (equals(left, i32::MIN), equals(right, -1));
            let overflows = self.binary(BinaryOperator::And, lowest, minus_one);
            condition = self.binary(BinaryOperator::InclusiveOr, condition, overflows);
        }
        let one = self.constant(size, number(1));
        self.0.add(Expression::Select { condition, accept: one, reject: right })
    }

    /// The core lets shaders load only from level 0.
    fn texel_within(&mut self, image: Value, texel: Value, signed: bool) -> Value {
        let (scalar, literals) = match signed {
            true => (Scalar::I32, [0, 1].map(Literal::I32)),
            false => (Scalar::U32, [0, 1].map(Literal::U32)),
        };
        let [zero, one] = literals.map(|literal| self.constant(Some(VectorSize::Bi), literal));
        let size = self.size_of(image, scalar);
        let last = self.binary(BinaryOperator::Subtract, size, one);
        self.clamp(texel, zero, last)
    }

    /// Keeps texture coordinates half a texel from the edges.
    fn inside_edges(&mut self, image: Value, uv: Value) -> Value {
        let [half, one] = [0.5, 1.0].map(|n| self.constant(Some(VectorSize::Bi), Literal::F32(n)));
        let size = self.size_of(image, Scalar::F32);
        let low = self.binary(BinaryOperator::Divide, half, size);
        let high = self.binary(BinaryOperator::Subtract, one, low);
        self.clamp(uv, low, high)
    }

    /// A texel offset with both components given: naga looks up the type of `vec2(n)` in the wrong arena.
    fn spelled_out(&mut self, original: Value) -> Value {
        let Expression::Splat { value, .. } = self.0.originals[original] else {
            return self.0.copy_of(original);
        };
        let compose = Expression::Compose {
            ty: self.0.type_handle(original),
            components: vec![self.0.copy_of(value); 2],
        };
        self.0.add(compose)
    }

    fn size_of(&mut self, image: Value, target: Scalar) -> Value {
        let expr = self.0.add(Expression::ImageQuery { image, query: ImageQuery::Size { level: None } });
        self.0.add(Expression::As { expr, target })
    }

    fn constant(&mut self, size: Option<VectorSize>, literal: Literal) -> Value {
        let value = self.0.add(Expression::Literal(literal));
        size.map_or(value, |size| self.0.add(Expression::Splat { size, value }))
    }

    fn binary(&mut self, op: BinaryOperator, left: Value, right: Value) -> Value {
        self.0.add(Expression::Binary { op, left, right })
    }

    fn clamp(&mut self, value: Value, low: Value, high: Value) -> Value {
        self.math(MathFunction::Clamp, value, low, Some(high))
    }

    fn math(&mut self, fun: MathFunction, arg: Value, second: Value, third: Option<Value>) -> Value {
        self.0.add(Expression::Math { fun, arg, arg1: Some(second), arg2: third, arg3: None })
    }
}

/// Only tables hold integers, and the engine reads them within bounds.
fn is_table(texture: &TypeInner) -> bool {
    matches!(texture, TypeInner::Image { class: ImageClass::Sampled { kind: ScalarKind::Uint, .. }, .. })
}
