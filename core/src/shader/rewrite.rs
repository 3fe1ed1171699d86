//! Copies a module's functions expression by expression, which is the only way to insert new ones.
//!
//! Besides making room for a backend's [`Guard`], the copy avoids two faults of naga's GLSL writer. It
//! repeats the text of some operands, which grows exponentially when nested, so every value gets a variable.
//! And it puts a loop's `continuing` block ahead of the body, out of reach of the body's values.

use naga::proc::TypeResolution;
use naga::valid::FunctionInfo;
use naga::{Arena, Block, Expression, Function, Handle, LocalVariable, Module, Range, SampleLevel, Span};
use naga::{ImageQuery, MathFunction, ScalarKind, Statement, SwitchCase, Type, TypeInner, UniqueArena};

use super::Program;

/// An expression of a function.
pub type Value = Handle<Expression>;

/// Given an original and the same with its operands copied, [adds](Rewriter::add) what should stand for it.
pub type Guard = fn(&mut Rewriter, Value, Expression) -> Value;

/// A copy of a program's code, not yet validated, in which `guard` has seen every expression that is evaluated.
pub fn module(program: &Program, guard: Guard) -> Module {
    let (source, info) = (program.module(), program.info());
    let mut module = source.clone();
    let functions = module.functions.iter_mut().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter_mut().enumerate();
    let entries = entries.map(|(index, entry)| (&mut entry.function, info.get_entry_point(index)));
    for (function, info) in functions.chain(entries) {
        let (originals, body) = (function.expressions.take(), std::mem::take(&mut function.body));
        function.named_expressions.clear();
        let (copies, types) = (vec![None; originals.len()], &mut module.types);
        Rewriter { source, info, originals: &originals, copies, types, function, block: Block::new(), guard }
            .run(&body);
    }
    module
}

/// Copies one function. An original is an expression of the source; every other value belongs to the copy.
pub struct Rewriter<'a> {
    /// The module being copied.
    pub source: &'a Module,
    info: &'a FunctionInfo,
    /// The function's expressions in the source.
    pub originals: &'a Arena<Expression>,
    /// What stands for each original.
    copies: Vec<Option<Value>>,
    types: &'a mut UniqueArena<Type>,
    function: &'a mut Function,
    /// The block being written.
    block: Block,
    guard: Guard,
}

/// An original from a loop's body, and the variable that takes it to `continuing` unless it can be made anew.
type Carried = (Value, Option<Value>);

impl<'a> Rewriter<'a> {
    fn run(mut self, body: &Block) {
        self.function.body = self.nested(|this| this.statements(body));
        // The variables added on the way have no initial value.
        let mut locals = self.function.local_variables.take();
        locals.iter_mut().for_each(|(_, local)| local.init = local.init.map(|init| self.copy_of(init)));
        self.function.local_variables = locals;
    }

    /// The type of an original.
    pub fn type_of(&self, original: Value) -> &'a TypeInner {
        self.info[original].ty.inner_with(&self.source.types)
    }

    /// The type of an original, as the copy names it.
    pub fn type_handle(&mut self, original: Value) -> Handle<Type> {
        match &self.info[original].ty {
            TypeResolution::Handle(handle) => *handle,
            TypeResolution::Value(inner) => {
                self.types.insert(Type { name: None, inner: inner.clone() }, Span::UNDEFINED)
            }
        }
    }

    /// Adds an expression, evaluated at this point of the block if it is of a kind that is evaluated.
    pub fn add(&mut self, expression: Expression) -> Value {
        let evaluated = !expression.needs_pre_emit();
        let value = self.function.expressions.append(expression, Span::UNDEFINED);
        if evaluated {
            self.function.named_expressions.insert(value, "value".into());
            self.push(Statement::Emit(Range::new_from_bounds(value, value)));
        }
        value
    }

    /// What stands for an original. What no statement evaluates,
    /// such as a literal or a variable, is copied when it is first used.
    pub fn copy_of(&mut self, original: Value) -> Value {
        self.copies[original.index()].unwrap_or_else(|| {
            let expression = self.with_copied_operands(original);
            let value = self.function.expressions.append(expression, Span::UNDEFINED);
            *self.copies[original.index()].insert(value)
        })
    }

    /// What stands for an integer original, or a vector of them, with whatever is negative raised to 0.
    pub fn not_negative(&mut self, original: Value) -> Value {
        let arg = self.copy_of(original);
        if self.type_of(original).scalar_kind() != Some(ScalarKind::Sint) {
            return arg;
        }
        let zero = Expression::ZeroValue(self.type_handle(original));
        let arg1 = Some(self.add(zero));
        self.add(Expression::Math { fun: MathFunction::Max, arg, arg1, arg2: None, arg3: None })
    }

    fn push(&mut self, statement: Statement) {
        self.block.push(statement, Span::UNDEFINED);
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.block);
        write(self);
        std::mem::replace(&mut self.block, outer)
    }

    fn statements(&mut self, block: &Block) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn copy_block(&mut self, block: &Block) -> Block {
        self.nested(|this| this.statements(block))
    }

    fn evaluate(&mut self, original: Value) {
        let expression = self.with_copied_operands(original);
        self.copies[original.index()] = Some((self.guard)(self, original, expression));
    }

    fn statement(&mut self, statement: &Statement) {
        let copy = match *statement {
            Statement::Emit(ref range) => return range.clone().for_each(|original| self.evaluate(original)),
            Statement::Block(ref block) => Statement::Block(self.copy_block(block)),
            Statement::If { condition, ref accept, ref reject } => Statement::If {
                condition: self.copy_of(condition),
                accept: self.copy_block(accept),
                reject: self.copy_block(reject),
            },
            Statement::Switch { selector, ref cases } => Statement::Switch {
                selector: self.copy_of(selector),
                cases: cases
                    .iter()
                    .map(|case| SwitchCase { body: self.copy_block(&case.body), ..*case })
                    .collect(),
            },
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.copy_loop(body, continuing, break_if)
            }
            Statement::Return { value } => {
                Statement::Return { value: value.map(|value| self.copy_of(value)) }
            }
            Statement::Store { pointer, value } => {
                Statement::Store { pointer: self.copy_of(pointer), value: self.copy_of(value) }
            }
            Statement::Call { function, ref arguments, result } => Statement::Call {
                function,
                arguments: arguments.iter().map(|&argument| self.copy_of(argument)).collect(),
                result: result.map(|result| self.copy_of(result)),
            },
            // The others have no operands, or need what a program cannot declare.
            ref other => other.clone(),
        };
        self.push(copy);
    }

    fn copy_loop(&mut self, body: &Block, continuing: &Block, break_if: Option<Value>) -> Statement {
        let mut carried = Vec::new();
        let body = self.nested(|this| {
            for statement in body {
                this.statement(statement);
                match *statement {
                    _ if continuing.is_empty() && break_if.is_none() => {}
                    Statement::Emit(ref range) => {
                        carried.extend(range.clone().map(|value| this.carry(value)))
                    }
                    Statement::Call { result: Some(result), .. } => carried.push(this.carry(result)),
                    _ => {}
                }
            }
        });
        let continuing = self.nested(|this| {
            for (original, variable) in carried {
                match variable {
                    Some(pointer) => {
                        this.copies[original.index()] = Some(this.add(Expression::Load { pointer }))
                    }
                    None => this.evaluate(original),
                }
            }
            this.statements(continuing);
        });
        Statement::Loop { body, continuing, break_if: break_if.map(|condition| self.copy_of(condition)) }
    }

    /// The driver drops the variables that `continuing` turns out not to need.
    fn carry(&mut self, original: Value) -> Carried {
        // A pointer cannot be stored, and a vector may have to stay a constant.
        let composed =
            matches!(self.originals[original], Expression::Compose { .. } | Expression::Splat { .. });
        if composed || self.type_of(original).pointer_space().is_some() {
            return (original, None);
        }
        let local = LocalVariable { name: None, ty: self.type_handle(original), init: None };
        let local = self.function.local_variables.append(local, Span::UNDEFINED);
        let (pointer, value) = (self.add(Expression::LocalVariable(local)), self.copy_of(original));
        self.push(Statement::Store { pointer, value });
        (original, Some(pointer))
    }

    fn with_copied_operands(&mut self, original: Value) -> Expression {
        let mut expression = self.originals[original].clone();
        for operand in operands(&mut expression) {
            *operand = self.copy_of(*operand);
        }
        expression
    }
}

fn operands(expression: &mut Expression) -> Vec<&mut Value> {
    use Expression::*;
    match expression {
        Compose { components, .. } => components.iter_mut().collect(),
        AccessIndex { base: only, .. }
        | Splat { value: only, .. }
        | Swizzle { vector: only, .. }
        | Load { pointer: only }
        | Unary { expr: only, .. }
        | Derivative { expr: only, .. }
        | Relational { argument: only, .. }
        | As { expr: only, .. }
        | Bitcast { expr: only, .. } => vec![only],
        Access { base: left, index: right } | Binary { left, right, .. } => vec![left, right],
        Select { condition, accept, reject } => vec![condition, accept, reject],
        Math { arg, arg1, arg2, arg3, .. } => [arg].into_iter().chain(arg1).chain(arg2).chain(arg3).collect(),
        ImageSample { image, sampler, coordinate, offset, level, .. } => {
            let level = match level {
                SampleLevel::Auto | SampleLevel::Zero => vec![],
                SampleLevel::Exact(only) | SampleLevel::Bias(only) => vec![only],
                SampleLevel::Gradient { x, y } => vec![x, y],
            };
            [image, sampler, coordinate].into_iter().chain(offset).chain(level).collect()
        }
        ImageLoad { image, coordinate, level, .. } => [image, coordinate].into_iter().chain(level).collect(),
        Expression::ImageQuery { image, query: self::ImageQuery::Size { level } } => {
            [image].into_iter().chain(level).collect()
        }
        // The others have no operands, or need what a program cannot declare.
        _ => vec![],
    }
}
