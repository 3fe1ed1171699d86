//! What a user's shader declares: its functions, uniforms and textures.

use naga::{AddressSpace, ArraySize, Handle, Module, ScalarKind, Span, Type, TypeInner, VectorSize};

use super::ShaderError;
use super::program::{is_users, user_textures};
use crate::render_system::{MAX_UNIFORM_BLOCK, TEXTURE_SLOTS};
use crate::{Error, Result};

#[derive(Debug, Default)]
pub(crate) struct Interface {
    pub uniforms: Vec<Uniform>,
    /// The size of the uniform block in 32-bit words.
    pub uniform_words: usize,
    pub textures: Vec<String>,
    /// Whether it has a `vertex` function.
    pub displaces: bool,
    /// Whether it uses the scene's lights.
    pub lit: bool,
}

/// A member of the uniform struct: `columns` vectors of `rows` numbers, 16 bytes apart.
#[derive(Debug)]
pub(crate) struct Uniform {
    pub name: String,
    first_word: usize,
    kind: ScalarKind,
    rows: usize,
    columns: usize,
}

impl Interface {
    pub(super) fn of(module: &Module, source: &str) -> Result<Self, ShaderError> {
        let refuse = |span: Span, message: String| ShaderError::at([span], source, message);
        let globals = &module.global_variables;
        let mut interface = Self { displaces: has_function(module, "vertex"), ..Self::default() };

        let mut blocks = globals.iter().filter(|(_, g)| is_users(g) && g.space == AddressSpace::Uniform);
        if let Some((handle, block)) = blocks.next() {
            interface
                .read_block(module, block.ty)
                .map_err(|message| refuse(globals.get_span(handle), message))?;
        }
        if let Some((second, _)) = blocks.next() {
            let message = "a shader has one `var<uniform>`: make these members of one struct";
            return Err(refuse(globals.get_span(second), message.into()));
        }

        for texture in user_textures(module) {
            if interface.textures.len() == TEXTURE_SLOTS - 1 {
                let message = format!("a shader can declare at most {} textures", TEXTURE_SLOTS - 1);
                return Err(refuse(globals.get_span(texture), message));
            }
            interface.textures.push(globals[texture].name.clone().unwrap_or_default());
        }
        Ok(interface)
    }

    /// Admits only the layouts on which WGSL and OpenGL's `std140` agree.
    fn read_block(&mut self, module: &Module, block: Handle<Type>) -> Result<(), String> {
        let TypeInner::Struct { members, span } = &module.types[block].inner else {
            return Err("the type of a `var<uniform>` must be a struct".into());
        };
        if *span as usize > MAX_UNIFORM_BLOCK {
            return Err(format!(
                "the uniforms take {span} bytes, more than the limit of {MAX_UNIFORM_BLOCK}"
            ));
        }
        let mut end = 0_usize;
        for member in members {
            let name = member.name.clone().unwrap_or_default();
            let Some((kind, rows, columns)) = shape(module, member.ty) else {
                return Err(format!(
                    "uniform `{name}` must be a number, a vector, a matrix of 3 or 4 rows, or an array of `vec3`, \
                     `vec4` or such matrices"
                ));
            };
            let first_word = end.next_multiple_of(rows.next_power_of_two());
            if member.offset as usize != 4 * first_word {
                return Err(format!(
                    "uniform `{name}` is moved by `@align` or `@size`, which OpenGL cannot follow"
                ));
            }
            end = first_word + module.types[member.ty].inner.size(module.to_ctx()) as usize / 4;
            self.uniforms.push(Uniform { name, first_word, kind, rows, columns });
        }
        self.uniform_words = (*span as usize / 4).next_multiple_of(4);
        Ok(())
    }
}

fn shape(module: &Module, ty: Handle<Type>) -> Option<(ScalarKind, usize, usize)> {
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) => Some((scalar.kind, 1, 1)),
        TypeInner::Vector { size, scalar } => Some((scalar.kind, size as usize, 1)),
        TypeInner::Matrix { columns, rows, scalar } if rows != VectorSize::Bi => {
            Some((scalar.kind, rows as usize, columns as usize))
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            let (kind, rows, columns) = shape(module, base).filter(|&(_, rows, _)| rows >= 3)?;
            Some((kind, rows, columns * length.get() as usize))
        }
        _ => None,
    }
}

fn has_function(module: &Module, name: &str) -> bool {
    module.functions.iter().any(|(_, function)| function.name.as_deref() == Some(name))
}

/// Checks the functions that the engine calls, whose faults would otherwise be found in the engine's own lines.
pub(super) fn check_signatures(module: &Module, source: &str) -> Result<(), ShaderError> {
    let is_named = |ty: Handle<Type>, name: &str| match &module.types[ty] {
        Type { inner: TypeInner::Vector { size: VectorSize::Quad, scalar }, .. } => {
            name == "vec4f" && *scalar == naga::Scalar::F32
        }
        other => other.name.as_deref() == Some(name),
    };
    for (name, takes, returns) in [("fragment", "Fragment", "vec4f"), ("vertex", "Vertex", "Vertex")] {
        let expected = format!("`fn {name}(input: {takes}) -> {returns}`");
        match module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name)) {
            Some((handle, function)) => {
                let fits = matches!(&function.arguments[..], [argument] if is_named(argument.ty, takes))
                    && function.result.as_ref().is_some_and(|result| is_named(result.ty, returns));
                if !fits {
                    let span = module.functions.get_span(handle);
                    return Err(ShaderError::at([span], source, format!("this must be {expected}")));
                }
            }
            None if name == "fragment" => {
                return Err(ShaderError::at(
                    [],
                    source,
                    format!("the shader needs {expected}, with no attribute"),
                ));
            }
            None => {}
        }
    }
    Ok(())
}

impl Uniform {
    pub fn write(&self, values: &[f64], block: &mut [u32]) -> Result<()> {
        let word = |&value: &f64| match self.kind {
            ScalarKind::Sint => (f64::from(value as i32) == value).then_some(value as i32 as u32),
            ScalarKind::Uint => (f64::from(value as u32) == value).then_some(value as u32),
            _ => Some((value as f32).to_bits()),
        };
        let expected = self.rows * self.columns;
        let words =
            values.iter().map(word).collect::<Option<Vec<_>>>().filter(|words| words.len() == expected);
        let Some(words) = words else {
            let kind = match self.kind {
                ScalarKind::Sint => "i32",
                ScalarKind::Uint => "u32",
                _ => "f32",
            };
            return Err(Error::UniformValue {
                name: self.name.clone(),
                expected,
                kind,
                found: values.to_vec(),
            });
        };
        for (column, words) in words.chunks(self.rows).enumerate() {
            block[self.first_word + 4 * column..][..self.rows].copy_from_slice(words);
        }
        Ok(())
    }
}
