//! Turns one entry point of a naga module into a graph, by running it on symbols rather than on numbers.
//!
//! Calls are inlined, every type is split into scalars, and a variable is a *cell* for each of its scalars,
//! holding the node that was last stored there.

mod arithmetic;
mod builtin;
mod control;
mod expression;
mod image;
mod interface;
mod loops;
mod memory;

pub(super) use interface::Port;
#[cfg(test)]
pub(super) use loops::MAX_ITERATIONS;

use naga::valid::FunctionInfo;
use naga::{AddressSpace, Expression, Function, Handle, Module, ShaderStage, TypeInner};
use tercet_core::render_system::DeviceResult;
use tercet_core::shader::{Program, Slot};

use super::graph::{Graph, Value};
use super::{too_large, unsupported};
use control::{Exit, Target};
use memory::Pointer;

/// The most nodes in a stage.
const MAX_NODES: usize = 1 << 17;
/// The most scalars in one type.
const MAX_SCALARS: usize = 1 << 14;
/// The most values that may be copied or compared, which bounds the time spent on what makes no nodes.
const MAX_WORK: usize = 1 << 25;
/// The deepest nesting of blocks, calls and constants, which bounds the compiler's own stack.
const MAX_DEPTH: usize = 400;

/// The cell that is false in discarded lanes. They go on running, since their quad may need their values.
const KEPT: usize = 0;
/// The cell that counts the iterations that loops have left.
const FUEL: usize = 1;

pub(super) struct Lowered {
    pub graph: Graph,
    pub outputs: Vec<(Port, Value)>,
    /// The lanes that are not discarded.
    pub kept: Value,
}

/// What an expression gives.
#[derive(Clone, Debug)]
enum Item {
    /// Its scalars; a matrix goes column by column.
    Data(Vec<Value>),
    Pointer(Pointer),
    /// A table, a texture or a sampler.
    Resource(Slot),
}

/// One inlined call.
struct Frame<'a> {
    function: &'a Function,
    info: &'a FunctionInfo,
    arguments: Vec<Item>,
    locals: Vec<Item>,
    /// By expression, those that have been evaluated.
    items: Vec<Option<Item>>,
    /// The first cell of the value that it returns.
    result: usize,
}

struct Lowering<'a> {
    program: &'a Program,
    module: &'a Module,
    graph: Graph,
    /// By type, its number of scalars.
    sizes: Vec<usize>,
    /// By global expression.
    constants: Vec<Vec<Value>>,
    /// By global variable.
    globals: Vec<Item>,
    cells: Vec<Value>,
    /// The lanes that reach the statement at hand.
    active: Value,
    /// The jumps whose targets lie ahead.
    exits: Vec<Exit>,
    /// The number of loops around the statement at hand.
    loops: usize,
    depth: usize,
    work: usize,
}

pub(super) fn lower(program: &Program, stage: ShaderStage) -> DeviceResult<Lowered> {
    let mut lowering = Lowering {
        program,
        module: program.module(),
        graph: Graph::new(),
        sizes: Vec::new(),
        constants: Vec::new(),
        globals: Vec::new(),
        cells: vec![Value::TRUE, Value::ZERO],
        active: Value::TRUE,
        exits: Vec::new(),
        loops: 0,
        depth: 0,
        work: 0,
    };
    lowering.declare_globals()?;
    let outputs = lowering.entry_point(program.entry_point(stage))?;
    Ok(Lowered { graph: lowering.graph, outputs, kept: lowering.cells[KEPT] })
}

impl<'a> Lowering<'a> {
    fn declare_globals(&mut self) -> DeviceResult<()> {
        let module = self.module;
        for (_, ty) in module.types.iter() {
            let size = self.size_of(&ty.inner);
            if size > MAX_SCALARS {
                return Err(too_large(&format!("a type holds more than {MAX_SCALARS} numbers")));
            }
            self.sizes.push(size);
        }
        for (_, expression) in module.global_expressions.iter() {
            let values = self.construct(expression, |this, part| Ok(this.constants[part.index()].clone()))?;
            self.spend(values.len())?;
            self.constants.push(values);
        }
        for (_, global) in module.global_variables.iter() {
            let item = match (global.space, Slot::of(global)) {
                (AddressSpace::Private, _) => {
                    let first = global.init.map(|init| self.constants[init.index()].clone());
                    self.allocate(global.ty, first)?
                }
                (_, Some(Slot::Uniforms(slot))) => Item::Pointer(Pointer::block(slot)),
                (_, Some(slot)) => Item::Resource(slot),
                (space, None) => return Err(unsupported(space)),
            };
            self.globals.push(item);
        }
        Ok(())
    }

    /// Inlines a function, and gives what it returns.
    fn call(
        &mut self,
        function: &'a Function,
        info: &'a FunctionInfo,
        arguments: Vec<Item>,
    ) -> DeviceResult<Vec<Value>> {
        self.spend(function.expressions.len())?;
        let (result, exits) = (self.cells.len(), self.exits.len());
        let end = result + function.result.as_ref().map_or(0, |result| self.sizes[result.ty.index()]);
        self.cells.resize(end, Value::ZERO);

        let items = vec![None; function.expressions.len()];
        let mut frame = Frame { function, info, arguments, locals: Vec::new(), items, result };
        for (_, local) in function.local_variables.iter() {
            let first = local.init.map(|init| self.data(&mut frame, init)).transpose()?;
            frame.locals.push(self.allocate(local.ty, first)?);
        }

        let stays = self.block(&mut frame, &function.body)?;
        self.cells.truncate(end);
        self.arrive(Target::Return, exits, stays)?;
        Ok(self.cells.split_off(result))
    }

    /// Counts work against the limits, so that a program that explodes when inlined is refused early.
    fn spend(&mut self, work: usize) -> DeviceResult<()> {
        // Even an empty step costs as much as copying a few dozen values.
        self.work += work + 32;
        if self.work > MAX_WORK || self.graph.requests > MAX_NODES {
            return Err(too_large("with its calls inlined, it has too many operations"));
        }
        Ok(())
    }

    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> DeviceResult<T>) -> DeviceResult<T> {
        if self.depth == MAX_DEPTH {
            return Err(too_large(&format!("its blocks and calls nest more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    fn type_of(&self, frame: &Frame<'a>, expression: Handle<Expression>) -> &'a TypeInner {
        frame.info[expression].ty.inner_with(&self.module.types)
    }
}
