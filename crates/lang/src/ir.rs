//! What the checker hands on: names resolved, types known, defaults filled in.

use std::sync::Arc;

use crate::analysis::Facts;
use crate::body::Body;
use crate::catalogue::Builtin;
pub use crate::enums::EnumType;
pub use crate::rules::{Claim, Input, Rule, Sought};
pub use crate::steps::{Leaf, Mocked, Status, Step, StepKind, Test};
use crate::{Diagnostic, SourceFile, Span};

/// Indexes [`Module::tasks`].
pub type TaskId = usize;
/// Indexes [`Module::events`].
pub type EventId = usize;
/// Indexes [`Module::timers`].
pub type TimerId = usize;
/// Indexes [`Module::pools`].
pub type PoolId = usize;
/// Indexes [`Module::trees`].
pub type TreeId = usize;
/// Indexes [`Expanded::vars`], which begins with [`Module::vars`].
pub type VarId = usize;
/// Indexes [`Expanded::nodes`].
pub type NodeId = usize;

/// A file and all that it imports. Only that of a [`Checked`](crate::Checked) may have errors.
#[derive(Debug, Default)]
pub struct Module {
    /// The file that was asked for, then its imports. A [`Span`] names one by its index.
    pub files: Vec<SourceFile>,
    /// The game's actions, conditions and queries.
    pub tasks: Vec<Task>,
    /// The declared events.
    pub events: Vec<Event>,
    /// The file-level variables and settings.
    pub vars: Vec<Var>,
    /// The declared enums.
    pub enums: Vec<Enum>,
    /// The declared timers.
    pub timers: Vec<Named>,
    /// What `slots` declares.
    pub pools: Vec<Pool>,
    /// Every tree, imported ones included.
    pub trees: Vec<TreeDef>,
    /// The first tree written in the first file.
    pub main_tree: Option<TreeId>,
    /// The first file's tests.
    pub tests: Vec<Test>,
    /// The first file's rules.
    pub rules: Vec<Rule>,
    /// What is allowed but likely a mistake.
    pub warnings: Vec<Diagnostic>,
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// One value.
    One(Scalar),
    /// `list<T>`.
    List(Scalar),
}

/// A type that a list can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Scalar {
    Bool,
    Int,
    Float,
    String,
    Vec2,
    Vec3,
    Entity,
    Enum(&'static EnumType),
}

/// A declared enum.
#[derive(Clone, Debug)]
pub struct Enum {
    /// Its name and values.
    pub ty: &'static EnumType,
    /// Its name in its declaration.
    pub span: Span,
    /// Likewise for each value.
    pub value_spans: Vec<Span>,
}

/// A timer, or a tree's `node` parameter.
#[derive(Clone, Debug)]
pub struct Named {
    /// Its name.
    pub name: String,
    /// Its name in its declaration.
    pub span: Span,
}

/// `slots name = size`: a pool for each group, and for each entity.
#[derive(Clone, Debug)]
pub struct Pool {
    /// Its name.
    pub name: String,
    /// How many slots each has.
    pub size: u32,
    /// Its name in its declaration.
    pub span: Span,
}

/// A declared action, condition or query.
#[derive(Clone, Debug)]
pub struct Task {
    /// Its name.
    pub name: String,
    /// Which of the three it is.
    pub kind: TaskKind,
    /// Its parameters, as written.
    pub params: Vec<Param>,
    /// Its name in its declaration.
    pub span: Span,
}

/// What a [`Task`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    /// May act, and may keep running.
    Action,
    /// Only looks, and succeeds or fails.
    Condition,
    /// Only looks, and gives a value of this type.
    Query(Type),
}

/// A parameter of a task or a tree, or a field of an event.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Whether it is an `out` parameter.
    pub out: bool,
    /// A constant expression.
    pub default: Option<Expr>,
    /// Its name in its declaration.
    pub span: Span,
}

/// A declared event.
#[derive(Clone, Debug)]
pub struct Event {
    /// Its name.
    pub name: String,
    /// Its fields, as written.
    pub fields: Vec<Param>,
    /// Seconds that it stays pending, from `keep`.
    pub keep: Option<f32>,
    /// Whether an arrival replaces the earlier events of its name.
    pub latest: bool,
    /// Its name in its declaration.
    pub span: Span,
}

/// A variable.
#[derive(Clone, Debug)]
pub struct Var {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// A constant expression; without one, the type's default.
    pub initial: Option<Expr>,
    /// Who has a value of it.
    pub scope: Scope,
    /// Its name in its declaration.
    pub span: Span,
}

/// Who has a value of a [`Var`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Each agent.
    Agent,
    /// The crowd.
    Shared,
    /// Each group of the crowd.
    Group,
    /// Each agent for which the game overrides it. Trees only read it.
    Setting,
    /// Each agent, for this [`NodeKind::Subtree`] node.
    Local(NodeId),
}

/// A tree as written. [`Module::expand`] makes it runnable.
#[derive(Debug)]
pub struct TreeDef {
    /// Its name.
    pub name: String,
    /// Its parameters, apart from `branches`.
    pub params: Vec<Param>,
    /// Its `node` parameters, which a use gives as its children.
    pub branches: Vec<Named>,
    /// Its name in its definition.
    pub span: Span,
    pub(crate) body: Body,
}

/// A tree with its subtrees expanded, their arguments filled in, and disabled nodes left out.
#[derive(Debug)]
pub struct Expanded {
    /// Parents before children, in written order. Node 0 is a [`NodeKind::Subtree`] for the tree
    /// itself. Snapshots store these indexes, so the order is part of their format.
    pub nodes: Vec<Node>,
    /// [`Module::vars`], then the variables of each use of a tree, in the order of the nodes.
    pub vars: Vec<Var>,
}

/// One node of an [`Expanded`] tree.
#[derive(Debug)]
pub struct Node {
    /// What it is.
    pub kind: NodeKind,
    /// Its label.
    pub label: Option<Arc<str>>,
    /// One for each parameter of the task or the catalogue entry, in their order, with defaults
    /// filled in. Then come those of its [`Rest`](crate::catalogue::Rest). A subtree has none.
    pub args: Vec<Arg>,
    /// The parameters that a `defer` reads when it is armed, for its nodes' [`ExprKind::Kept`].
    pub kept: Vec<(String, Expr)>,
    /// `None` for node 0.
    pub parent: Option<NodeId>,
    /// Its children, as written.
    pub children: Vec<NodeId>,
    /// From its first word to the end of its arguments: no label and no children.
    pub span: Span,
    /// What the [analysis](crate::analysis) has found.
    pub facts: Facts,
}

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// A node of the catalogue, `if`, `set` and `reset` included.
    Builtin(Builtin),
    /// A declared action or condition.
    Task(TaskId),
    /// One use of a tree. Its only child is that tree's root.
    Subtree(TreeId),
    /// A mention of one of a tree's `node` parameters. Its only child is a copy of the use's child.
    Branch(TreeId, usize),
}

/// An argument of a [`Node`].
#[derive(Clone, Debug)]
pub enum Arg {
    /// Left out, and without a default.
    Absent,
    /// Has exactly the parameter's type.
    Value(Expr),
    /// A variable to write. Has exactly the type that is stored.
    Out(VarId),
    /// An event to take or to send.
    Event(EventId),
    /// A timer.
    Timer(TimerId),
    /// The name of some `slots`.
    Pool(PoolId),
    /// A label, where that is written on a node, and once expanded each copy of that node.
    Label(Arc<str>, Span, Arc<[NodeId]>),
    /// The word after `abort:`, filled in when left out.
    Abort(Abort),
}

/// Which running nodes an ordered composite's conditions may interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Abort {
    /// None.
    None,
    /// Its own later children: `abort: self`.
    Own,
    /// The branches after it.
    Lower,
    /// Both of these.
    Both,
}

/// A checked expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// The type of its value.
    pub ty: Type,
    /// Where it is written.
    pub span: Span,
}

/// What an [`Expr`] computes.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum ExprKind {
    Bool(bool),
    Int(i32),
    Float(f32),
    String(Arc<str>),
    /// `none`, or `entity(7)` with a whole number.
    Entity(Option<u64>),
    /// A value of the expression's enum, by its position.
    Variant(u32),
    List(Vec<Expr>),
    Var(VarId),
    /// In the `if` of a `received`, a field of the event.
    EventField(usize),
    /// An entry of a defer's [`Node::kept`], as it was when that was armed.
    Kept(NodeId, usize),
    /// A query or a condition, with one argument for each parameter that is not `out`.
    Call(TaskId, Vec<Expr>),
    Op(Op, Vec<Expr>),
    /// Only in tests and rules, whose runner answers it.
    Running(Sought),
}

/// An operator or a built-in function. Numbers that meet have one type, as the checker puts in
/// [`Op::ToFloat`] wherever an `int` becomes a `float`. A number that scales a vector is a `float`,
/// and so are both sides of a `/` of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Op {
    /// An `int` to a `float`, or a `list<int>` to a `list<float>`.
    ToFloat,
    /// `entity(x)` of an `int` that is not a literal.
    ToEntity,
    Not,
    /// Of a number or a vector.
    Negate,
    /// Numbers, or a vector and a number in either order.
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    /// `.x`, `.y` or `.z`, as 0, 1 or 2.
    Field(u8),
    Vec2,
    Vec3,
    Abs,
    Min,
    Max,
    Clamp,
    /// Of a `float`; the checker drops it around an `int`.
    Floor,
    Sqrt,
    Length,
    Distance,
    Choose,
    Len,
    Contains,
    With,
    Without,
    Time,
    /// `list[index]`.
    Index,
    Pow,
    Exp,
    Lerp,
    Curve,
    Dot,
    Normalize,
    Me,
    /// Without operands.
    Remaining(TimerId),
    /// With the entity whose pool it is.
    CanClaim(PoolId),
}
