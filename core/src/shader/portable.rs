//! Refuses what one backend cannot run, so that a shader that loads works on all of them.
//!
//! The floor is GLSL 3.30 and GLSL ES 3.00.

use naga::{AddressSpace, Expression, ImageClass, ImageDimension, ImageQuery, MathFunction, Module};
use naga::{ScalarKind, Span, TypeInner};

use super::program::{is_users, samplings};
use super::{Program, ShaderError};

/// Checks the declarations, before validation has a chance to refuse them less clearly.
pub(super) fn check_declarations(module: &Module, source: &str) -> Result<(), ShaderError> {
    let refuse = |span: Span, what: &str| Err(unsupported(span, source, what));
    if let Some((handle, _)) = module.overrides.iter().next() {
        return refuse(module.overrides.get_span(handle), "`override`");
    }
    for (handle, global) in module.global_variables.iter().filter(|(_, global)| is_users(global)) {
        let span = module.global_variables.get_span(handle);
        match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Private | AddressSpace::Uniform, _)
            | (_, TypeInner::Sampler { comparison: false })
            | (
                _,
                TypeInner::Image {
                    dim: ImageDimension::D2,
                    arrayed: false,
                    class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
                },
            ) => {}
            (AddressSpace::Handle, _) => {
                return refuse(span, "a type other than `texture_2d<f32>` or `sampler`");
            }
            _ => return refuse(span, "storage or workgroup memory"),
        }
    }
    match module
        .entry_points
        .iter()
        .find(|entry| ![Program::VERTEX, Program::FRAGMENT].contains(&&*entry.name))
    {
        Some(entry) => {
            let start = source.find(&format!("fn {}", entry.name)).unwrap_or(0) as u32;
            let message =
                format!("`{}` must be a plain function: the engine supplies the entry points", entry.name);
            Err(ShaderError::at([Span::new(start, start + 1)], source, message))
        }
        None => Ok(()),
    }
}

/// Checks the code of a validated program.
pub(super) fn check_code(program: &Program, source: &str) -> Result<(), ShaderError> {
    let module = program.module();
    for (_, function) in module.functions.iter() {
        for (handle, expression) in function.expressions.iter() {
            if let Some(what) = beyond_the_floor(expression) {
                return Err(unsupported(function.expressions.get_span(handle), source, what));
            }
        }
    }
    for (texture, sampler) in samplings(program.info()) {
        if samplings(program.info()).any(|other| other.0 == texture && other.1 != sampler) {
            let span = module.global_variables.get_span(texture);
            return Err(unsupported(span, source, "reading one texture with two samplers"));
        }
    }
    Ok(())
}

fn beyond_the_floor(expression: &Expression) -> Option<&'static str> {
    use MathFunction::*;
    match expression {
        Expression::ImageSample { gather: Some(_), .. } => Some("`textureGather`"),
        Expression::ImageQuery { query: ImageQuery::NumLevels, .. } => Some("`textureNumLevels`"),
        Expression::Math { fun, .. } => match fun {
            CountOneBits | ReverseBits | ExtractBits | InsertBits | FirstTrailingBit | FirstLeadingBit
            | CountTrailingZeros | CountLeadingZeros => Some("a function that counts or moves bit fields"),
            Frexp | Ldexp | QuantizeToF16 => Some("a function on the parts of a float"),
            Pack4x8snorm | Pack4x8unorm | Pack2x16snorm | Pack2x16unorm | Pack2x16float | Pack4xI8
            | Pack4xU8 | Pack4xI8Clamp | Pack4xU8Clamp | Unpack4x8snorm | Unpack4x8unorm
            | Unpack2x16snorm | Unpack2x16unorm | Unpack2x16float | Unpack4xI8 | Unpack4xU8
            | Dot4I8Packed | Dot4U8Packed => Some("a function on packed numbers"),
            _ => None,
        },
        _ => None,
    }
}

fn unsupported(span: Span, source: &str, what: &str) -> ShaderError {
    ShaderError::at([span], source, format!("{what} is not available on every backend"))
}
