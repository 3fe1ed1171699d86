//! Refuses what one backend cannot run, so that a shader that loads works on all of them.
//!
//! The floor is GLSL 3.30 and GLSL ES 3.00.

use std::ops::RangeInclusive;

use naga::{AddressSpace, Arena, Expression, Function, Handle, ImageClass, ImageDimension, ImageQuery};
use naga::{Literal, MathFunction, Module, ScalarKind, Span, Type, TypeInner};

use super::program::{is_users, samplings};
use super::{ENGINE_PREFIX, Program, ShaderError};
use crate::render_system::MAX_UNIFORM_BLOCK;

/// The texel offsets that WGSL allows, and every device has.
const TEXEL_OFFSETS: RangeInclusive<i64> = -8..=7;

/// Checks the declarations, before validation has a chance to refuse them less clearly.
pub(super) fn check_declarations(module: &Module, source: &str) -> Result<(), ShaderError> {
    let refuse = |span: Span, what: &str| Err(unsupported(span, source, what));
    if let Some((handle, _)) = module.overrides.iter().next() {
        return refuse(module.overrides.get_span(handle), "`override`");
    }
    for (handle, global) in module.global_variables.iter() {
        let span = module.global_variables.get_span(handle);
        match (is_in(source, span), is_users(global)) {
            (false, _) => continue,
            (true, false) => return Err(reserved(span, source)),
            (true, true) => {}
        }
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
    for (ty, _) in module.types.iter() {
        check_type(module, ty).map_err(|what| unsupported(first_use(module, ty), source, &what))?;
    }
    for (_, function) in module.functions.iter() {
        for (handle, expression) in function.expressions.iter() {
            let span = function.expressions.get_span(handle);
            if let Some(what) = beyond_the_floor(module, function, expression) {
                return Err(unsupported(span, source, what));
            }
            if is_in(source, span) && is_internal(module, expression) {
                return Err(reserved(span, source));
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

/// Where a type is first needed, since only a struct has a place of its own.
fn first_use(module: &Module, ty: Handle<Type>) -> Span {
    fn find<T>(arena: &Arena<T>, uses: impl Fn(&T) -> bool) -> Option<Span> {
        arena.fetch_if(uses).map(|handle| arena.get_span(handle))
    }
    let holds = |outer: &Type| match &outer.inner {
        TypeInner::Struct { members, .. } => members.iter().any(|member| member.ty == ty),
        _ => false,
    };
    let builds = |expression: &Expression| match *expression {
        Expression::Compose { ty: built, .. } | Expression::ZeroValue(built) => built == ty,
        _ => false,
    };
    let in_function = |(_, function): (_, &Function)| {
        find(&function.local_variables, |local| local.ty == ty)
            .or_else(|| find(&function.expressions, builds))
    };
    let in_struct = module.types.iter().find(|(_, outer)| holds(outer));
    (in_struct.map(|(outer, _)| module.types.get_span(outer)))
        .or_else(|| find(&module.global_variables, |global| global.ty == ty))
        .or_else(|| find(&module.constants, |constant| constant.ty == ty))
        .or_else(|| module.functions.iter().find_map(in_function))
        .or_else(|| {
            find(&module.functions, |function| function.arguments.iter().any(|argument| argument.ty == ty))
        })
        .unwrap_or(module.types.get_span(ty))
}

fn check_type(module: &Module, ty: Handle<Type>) -> Result<(), String> {
    let inner = &module.types[ty].inner;
    // GLSL spells out every element of a value, and devices have little room for variables.
    if inner.size(module.to_ctx()) as usize > MAX_UNIFORM_BLOCK {
        return Err(format!("a value of more than {MAX_UNIFORM_BLOCK} bytes"));
    }
    match *inner {
        TypeInner::Array { base, .. } if matches!(module.types[base].inner, TypeInner::Array { .. }) => {
            Err("an array of arrays, unlike an array of vectors or of structs,".into())
        }
        _ => Ok(()),
    }
}

/// Whether it reaches for the engine's own resources, which backends read with no bounds check.
fn is_internal(module: &Module, expression: &Expression) -> bool {
    let name = match *expression {
        Expression::GlobalVariable(global) => &module.global_variables[global].name,
        Expression::CallResult(function) => &module.functions[function].name,
        _ => return false,
    };
    name.as_ref().is_some_and(|name| name.starts_with(ENGINE_PREFIX))
}

fn beyond_the_floor(module: &Module, function: &Function, expression: &Expression) -> Option<&'static str> {
    use MathFunction::*;
    let within = |value, range| is_constant_within(module, &function.expressions, value, &range);
    match *expression {
        Expression::ImageSample { offset: Some(offset), .. } if !within(offset, TEXEL_OFFSETS) => {
            Some("a texel offset outside -8 to 7")
        }
        // The floor cannot ask how many levels a texture has, so it could not keep a level in bounds.
        Expression::ImageLoad { level: Some(level), .. } if !within(level, 0..=0) => {
            Some("`textureLoad` from a level other than 0")
        }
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

/// Whether a value is a constant integer, or a vector of them, inside a range that holds 0.
fn is_constant_within(
    module: &Module,
    arena: &Arena<Expression>,
    value: Handle<Expression>,
    range: &RangeInclusive<i64>,
) -> bool {
    let within = |arena, value| is_constant_within(module, arena, value, range);
    match arena[value] {
        Expression::ZeroValue(_) => true,
        Expression::Literal(Literal::I32(number)) => range.contains(&number.into()),
        Expression::Literal(Literal::U32(number)) => range.contains(&number.into()),
        Expression::Constant(constant) => within(&module.global_expressions, module.constants[constant].init),
        Expression::Splat { value, .. } => within(arena, value),
        Expression::Compose { ref components, .. } => components.iter().all(|&value| within(arena, value)),
        _ => false,
    }
}

/// Whether a span lies in the user's source, which the engine's follows.
fn is_in(source: &str, span: Span) -> bool {
    span.to_range().is_some_and(|range| range.start < source.len())
}

fn reserved(span: Span, source: &str) -> ShaderError {
    ShaderError::at([span], source, format!("names that start with `{ENGINE_PREFIX}` are the engine's own"))
}

fn unsupported(span: Span, source: &str, what: &str) -> ShaderError {
    ShaderError::at([span], source, format!("{what} is not available on every backend"))
}

#[cfg(test)]
mod tests {
    use crate::Shader;

    /// A shader with `declaration` on line 2 and `statement` on line 4.
    fn check(declaration: &str, statement: &str) -> Result<(), String> {
        let source = format!(
            "var t: texture_2d<f32>; var s: sampler;\n{declaration}\nfn fragment(input: Fragment) -> vec4f {{
            {statement}\nreturn input.color;\n}}"
        );
        Shader::new(&source).map(drop).map_err(|error| format!("{}: {}", error.line, error.message))
    }

    #[test]
    fn what_is_beyond_the_floor_is_refused_at_its_line() {
        for (declaration, statement, expected) in [
            ("", "var grid: array<array<f32, 2>, 2>;", "4: an array of arrays"),
            ("struct Grid { cells: array<array<f32, 2>, 2> }", "", "2: an array of arrays"),
            ("const GRID = array(array(1f), array(2f));", "", "2: an array of arrays"),
            ("fn first(grid: array<array<f32, 2>, 2>) {}", "", "2: an array of arrays"),
            ("var<private> big: array<f32, 100000000>;", "", "2: a value of more than 16384 bytes"),
            ("", "let big = array<vec4f, 1025>();", "4: a value of more than 16384 bytes"),
            ("", "_ = textureSample(t, s, input.uv, vec2i(0, 8));", "4: a texel offset"),
            ("const FAR = vec2i(-9);", "_ = textureSample(t, s, input.uv, FAR);", "4: a texel offset"),
            ("", "_ = textureLoad(t, vec2i(), 1);", "4: `textureLoad`"),
            ("", "_ = textureLoad(t, vec2i(), u32(input.time));", "4: `textureLoad`"),
            ("var<workgroup> tercet_shared: f32;", "", "2: names that start with `tercet_`"),
            ("", "_ = textureLoad(tercet_places, vec2i(-1), 0);", "4: names that start with `tercet_`"),
            ("", "_ = tercet_instance(1u << 30u);", "4: names that start with `tercet_`"),
        ] {
            let refusal = check(declaration, statement).unwrap_err();
            assert!(refusal.starts_with(expected), "{declaration}{statement}: {refusal}");
        }
    }

    #[test]
    fn what_is_just_inside_the_floor_is_accepted() {
        for (declaration, statement) in [
            ("struct Line { cells: array<f32, 2> }", "var grid: array<Line, 2>;"),
            ("", "var big: array<vec4f, 1024>;"),
            ("", "_ = textureSample(t, s, input.uv, vec2i(-8, 7));"),
            ("const BASE = 0u;", "_ = textureLoad(t, vec2i(), BASE);"),
        ] {
            assert_eq!(check(declaration, statement), Ok(()), "{declaration}{statement}");
        }
    }
}
