//! For Spinney's own tools, which pin this crate's exact version. Nothing here is promised.

#![allow(missing_docs)]

use std::sync::Arc;

use spinney_lang::{Diagnostics, ir};

use crate::declaration::Declaration;
use crate::expr::Expr;
use crate::host::Args;
pub use crate::mask::each;
use crate::mask::{LANES, filter_full};
pub use crate::origin::Origin;
pub use crate::stored::Stored;
pub use crate::task::closures::check_answers;
pub use crate::task::params::{check_params, sealed::Shape};
use crate::{AgentId, Crowd, Entity, EnumType, Error, Game, LoadError, Tree, Type, Value, Variant};

/// Makes a tree of a module that is already loaded.
pub fn tree(module: &Arc<ir::Module>, tree: ir::TreeId) -> Result<Tree, LoadError> {
    Tree::expand(module.clone(), tree)
}

/// Makes a test's tree, with the test's arguments.
pub fn tested_tree(module: &Arc<ir::Module>, test: &ir::Test) -> Result<Tree, LoadError> {
    let expanded = module.expand_with(test.tree, &test.args).map_err(LoadError)?;
    let number = module.tests.element_offset(test).filter(|_| !test.args.is_empty());
    Ok(Tree::of(module.clone(), test.tree, number, expanded))
}

/// The test that gave a tree its arguments, as an index of its module's.
pub fn test_of(tree: &Tree) -> Option<usize> {
    tree.test()
}

/// Makes a tree of one that the caller has expanded. It must not be saved.
pub fn expanded_tree(module: &Arc<ir::Module>, tree: ir::TreeId, expanded: ir::Expanded) -> Tree {
    Tree::of(module.clone(), tree, None, expanded)
}

/// Where a tree's files can be read again.
pub fn origin(tree: &Tree) -> Option<&Arc<Origin>> {
    tree.origin()
}

/// A tree that was loaded again from where `earlier` came.
pub fn with_origin_of(tree: Tree, earlier: &Tree) -> Tree {
    tree.with_origin(earlier.origin().cloned())
}

/// The indexes of the flags that are 1. It takes no branch on the others, which can't be predicted.
#[inline]
pub fn set_flags(flags: &[u8; LANES]) -> impl Iterator<Item = usize> {
    each(filter_full(|index| flags[index] & 1 != 0))
}

/// The file and imports that a tree came from.
pub fn module(tree: &Tree) -> &Arc<ir::Module> {
    tree.module()
}

/// The tree that a task is called from. During a reload or a load, that may be an older one.
pub fn tree_of<'a, G: Game>(cx: &crate::Look<'a, '_, G>) -> &'a Tree {
    &cx.frame.schema.tree
}

/// A tree's nodes and variables, at the indexes that observations use.
pub fn expanded(tree: &Tree) -> &ir::Expanded {
    tree.expanded()
}

/// The names of the tasks that a tree calls.
pub fn used_tasks(tree: &Tree) -> impl Iterator<Item = &str> {
    let tasks = tree.module().tasks.iter().zip(crate::task::link::used_tasks(tree));
    tasks.filter_map(|(task, is_used)| is_used.then_some(&*task.name))
}

/// For a snapshot that is kept for its shared variables alone, and may be saved again before it is loaded.
pub fn remap_shared(snapshot: &mut crate::Snapshot, remap: impl Fn(Entity) -> Option<Entity>) {
    snapshot.remap_shared(remap);
}

/// The diagnostics behind an error.
pub fn diagnostics(error: &LoadError) -> &Diagnostics {
    &error.0
}

/// The public form of diagnostics.
pub fn load_error(diagnostics: Diagnostics) -> LoadError {
    LoadError(diagnostics)
}

/// A [`Value`] that can be matched in full, so that a new type is a compile error wherever one is
/// stored or handed to another language.
#[derive(Clone, Copy)]
pub enum AnyValue<'a> {
    Bool(bool),
    Int(i32),
    Float(f32),
    String(&'a Arc<str>),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Entity(Option<Entity>),
    Enum(Variant),
    List(&'a [Value]),
}

/// A [`Type`], likewise.
#[derive(Clone, Copy)]
pub enum AnyType {
    Bool,
    Int,
    Float,
    String,
    Vec2,
    Vec3,
    Entity,
    Enum(&'static EnumType),
    List(Type),
}

impl<'a> From<&'a Value> for AnyValue<'a> {
    #[inline]
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(value) => Self::Int(*value),
            Value::Float(value) => Self::Float(*value),
            Value::String(text) => Self::String(text),
            Value::Vec2(vector) => Self::Vec2(*vector),
            Value::Vec3(vector) => Self::Vec3(*vector),
            Value::Entity(entity) => Self::Entity(*entity),
            Value::Enum(variant) => Self::Enum(*variant),
            Value::List(items) => Self::List(items),
        }
    }
}

impl From<Type> for AnyType {
    #[inline]
    fn from(ty: Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Float => Self::Float,
            Type::String => Self::String,
            Type::Vec2 => Self::Vec2,
            Type::Vec3 => Self::Vec3,
            Type::Entity => Self::Entity,
            Type::Enum(declared) => Self::Enum(declared),
            Type::List(item) => Self::List(*item),
        }
    }
}

/// Whether nothing can tell two values apart: a NaN is itself, and `-0.0` is not `0.0`.
pub fn identical(a: &Value, b: &Value) -> bool {
    a.identical(b)
}

/// What a `log` node writes, with its strings bare.
pub fn log_line(values: &[Value]) -> String {
    let word =
        |it: &Value| if let Value::String(it) = it { it.to_string() } else { it.to_string() };
    Vec::from_iter(values.iter().map(word)).join(" ")
}

/// The public form of a checked type.
pub fn type_of(ty: ir::Type) -> Type {
    Type::of(ty)
}

/// The public form of a checked task.
pub fn declaration(task: &ir::Task) -> Declaration {
    Declaration::of(task)
}

/// What a variable holds at first.
pub fn initial(var: &ir::Var) -> Value {
    crate::expr::initial(var)
}

/// Each file-level variable as an agent sees it, without a search by name.
pub fn file_values<G: Game>(crowd: &Crowd<G>, agent: AgentId) -> impl Iterator<Item = Value> {
    crowd.file_values(agent)
}

/// Keeps a crowd's seed from ever being a default again. When a garbage collector frees a crowd must
/// not change the dice of later ones.
pub fn keep_seed_taken<G: Game>(crowd: &Crowd<G>) {
    crowd.keep_seed_taken();
}

/// Evaluates an expression of the crowd's own module for one agent.
pub fn evaluate<G: Game>(
    crowd: &mut Crowd<G>,
    agent: AgentId,
    expr: &ir::Expr,
    world: &mut G::World<'_>,
) -> Result<Value, Error> {
    crowd.with_host(world, |core, host| core.evaluate(agent, expr, host))?
}

/// Evaluates an expression of an expanded tree from its variables alone. `None` if it depends on the
/// game's answers or on the time.
pub fn evaluate_offline(expr: &ir::Expr, var: impl Fn(usize) -> Value) -> Option<Value> {
    Expr::of(expr).given(&var)
}

/// Of a crowd's first 64 slots, those where a node is running.
pub fn running_lanes<G: Game>(crowd: &Crowd<G>, node: usize) -> u64 {
    crowd.running_lanes(node)
}

/// A `bool` expression, ready to be evaluated for many agents at once.
pub struct Probe {
    expr: Expr,
    registers: usize,
}

impl Probe {
    pub fn new(test: &ir::Expr) -> Self {
        let expr = Expr::of(test);
        Self { registers: expr.registers(), expr }
    }

    /// Stands in an expression for a column of the values that [`Self::test`] is given.
    pub fn given(column: usize) -> ir::ExprKind {
        ir::ExprKind::EventField(column)
    }

    /// Of some agents in the first 64 slots, those for which it is true. `given` is columns, and their height.
    pub fn test<G: Game>(
        &self,
        crowd: &mut Crowd<G>,
        world: &mut G::World<'_>,
        lanes: u64,
        given: (&[Value], usize),
    ) -> u64 {
        let given = Args::columns(given.0, given.1);
        let holds = crowd.with_host(world, |core, host| {
            core.worker.fit_registers(self.registers, core.width());
            core.between_ticks(0, host, |run| run.evaluator_given(given).test(&self.expr, lanes, 0))
        });
        holds.unwrap_or(0)
    }
}
