//! Compiles a program's WGSL to flat code, and runs that over batches of vertices or fragments.
//!
//! ```text
//! naga module → lower → graph → optimize → emit → code → machine
//! ```
//!
//! Every level of SIMD gives the same bits, but for those of a NaN in an output: whoever reads the outputs
//! must treat all NaNs alike. A lane's outputs depend on its own inputs and, through derivatives, on its quad's.

mod code;
mod emit;
mod graph;
mod lower;
mod machine;
mod optimize;
mod reads;

pub(crate) use machine::{Machine, Resources};

use bytemuck::{Pod, Zeroable};
use naga::ShaderStage;
use tercet_core::render_system::{DeviceError, DeviceResult};
use tercet_core::shader::Program;

use code::Code;
use graph::{Graph, Value};
use lower::{Lowered, Port};
use reads::UniformReads;

/// The most vertices or fragments in a batch.
pub(crate) const LANES: usize = 512;

/// One number for each lane of a batch: a float as its bits, a boolean as 0 or `!0`.
#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Register(pub [u32; LANES]);

/// What the vertex stage can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VertexInput {
    VertexIndex,
    InstanceIndex,
    Attribute { location: u32, component: u32 },
}

/// What the fragment stage can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FragmentInput {
    /// x or y of `@builtin(position)`, which is all of it that the engine's programs read.
    Position(u32),
    FrontFacing,
    /// One of the scalars that the vertex stage writes after its position.
    Varying(u32),
}

/// The code of one stage, and the registers through which it meets the rasteriser.
#[derive(Debug)]
pub(crate) struct Stage<I> {
    /// The inputs that it really reads, each with a register of its own.
    pub inputs: Vec<(I, usize)>,
    /// The register of each output. Outputs may share a register with each other or with an input.
    pub outputs: Vec<usize>,
    pub uniforms: UniformReads,
    code: Code,
}

/// A compiled program.
#[derive(Debug)]
pub(crate) struct Shaders {
    /// Its outputs are x, y, z and w in clip space, then the smooth varyings, then the flat ones.
    pub vertex: Stage<VertexInput>,
    /// Its outputs are red, green, blue and alpha, then, if it discards, a mask of the lanes that are kept.
    ///
    /// Each four lanes are a quad: top left, top right, bottom left, bottom right.
    pub fragment: Stage<FragmentInput>,
    /// The number of scalar varyings that are interpolated. The others are equal all over a triangle.
    pub smooth: usize,
    /// Whether any fragment can be dropped.
    pub discards: bool,
}

/// Compiles both stages. It fails only for a program that is too large once its calls are inlined.
pub(crate) fn compile(program: &Program) -> DeviceResult<Shaders> {
    // The fragment stage comes first, so that the vertex stage computes only the varyings that are read.
    let Lowered { graph, outputs, kept } = lower::lower(program, ShaderStage::Fragment)?;
    let discards = kept != Value::TRUE;
    let outputs = outputs.into_iter().map(|(_, value)| value).chain(discards.then_some(kept));
    let fragment = finish(graph, outputs.collect())?;

    let mut varyings: Vec<_> = fragment.inputs.iter().filter_map(|(port, _)| port.location()).collect();
    varyings.sort_by_key(|location| location.flat);
    let smooth = varyings.partition_point(|location| !location.flat);
    let fragment = fragment.with_inputs(|port| match port {
        Port::Position(axis) => (axis < 2).then_some(FragmentInput::Position(axis)),
        Port::FrontFacing => Some(FragmentInput::FrontFacing),
        _ => Some(FragmentInput::Varying(varyings.iter().position(|&v| Some(v) == port.location())? as u32)),
    })?;

    let Lowered { graph, outputs, .. } = lower::lower(program, ShaderStage::Vertex)?;
    let wanted = (0..4).map(Port::Position).chain(varyings.iter().copied().map(Port::Location));
    let written =
        |port| outputs.iter().find(|output| output.0 == port).map_or(Value::ZERO, |output| output.1);
    let vertex = finish(graph, wanted.map(written).collect())?.with_inputs(|port| match port {
        Port::VertexIndex => Some(VertexInput::VertexIndex),
        Port::InstanceIndex => Some(VertexInput::InstanceIndex),
        _ => port.location().map(|at| VertexInput::Attribute { location: at.index, component: at.component }),
    })?;
    Ok(Shaders { vertex, fragment, smooth, discards })
}

fn finish(mut graph: Graph, mut outputs: Vec<Value>) -> DeviceResult<Stage<Port>> {
    optimize::optimize(&mut graph, &mut outputs);
    emit::emit(&graph, &outputs)
}

impl Stage<Port> {
    fn with_inputs<I>(self, name: impl Fn(Port) -> Option<I>) -> DeviceResult<Stage<I>> {
        let named = |(port, register)| Ok((name(port).ok_or_else(|| unsupported(port))?, register));
        let inputs = self.inputs.into_iter().map(named).collect::<DeviceResult<_>>()?;
        Ok(Stage { inputs, outputs: self.outputs, uniforms: self.uniforms, code: self.code })
    }
}

fn too_large(cause: &str) -> DeviceError {
    DeviceError::Driver(format!("the shader is too large for the software backend: {cause}"))
}

/// For what the core refuses when a shader is loaded.
fn unsupported(what: impl std::fmt::Debug) -> DeviceError {
    DeviceError::Driver(format!("the software backend cannot run `{what:?}`"))
}

#[cfg(test)]
mod tests;
