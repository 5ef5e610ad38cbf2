//! A checked `test` block.

use crate::Span;
use crate::ir::{Arg, EventId, Expr, NodeId, TaskId, TreeId, VarId};

/// A `test` block. Its expressions name only file-level variables.
#[derive(Debug)]
pub struct Test {
    /// Its name.
    pub name: String,
    /// The tree that it runs.
    pub tree: TreeId,
    /// A constant or nothing for each of that tree's parameters.
    pub args: Vec<Arg>,
    /// How many agents it has.
    pub agents: usize,
    /// Its steps.
    pub steps: Vec<Step>,
    /// Its name in the source.
    pub span: Span,
}

/// One step of a [`Test`].
#[derive(Debug)]
pub struct Step {
    /// What it does.
    pub kind: StepKind,
    /// The whole step.
    pub span: Span,
}

/// What a [`Step`] does; `docs/language.md` has each one's meaning.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum StepKind {
    /// `args` and `outs` pair an index of the task's parameters with its value.
    Mock {
        task: TaskId,
        args: Vec<(usize, Expr)>,
        result: Mocked,
        outs: Vec<(usize, Expr)>,
    },
    Set(VarId, Expr),
    /// One expression for each field.
    Send(EventId, Vec<Expr>),
    /// Takes back a setting's override.
    Reset(VarId),
    /// Chooses one agent, or all. `agents` is this too.
    Agent(Option<usize>),
    Join(u32),
    Seed(u64),
    Tick {
        count: u32,
        seconds: Option<Expr>,
    },
    Stop,
    Restart,
    SaveAndLoad,
    ExpectTrace(Vec<(Status, Leaf)>),
    ExpectRunning(Vec<Leaf>),
    ExpectStatus(Status),
    /// The node is one of the test's expanded tree.
    ExpectNode(NodeId, Status),
    ExpectScore(NodeId, Expr),
    ExpectThat(Expr),
    /// With arguments as in a mock.
    ExpectCalled(TaskId, Vec<(usize, Expr)>),
    ExpectCount(Leaf, u64),
}

/// What a mock gives.
#[derive(Debug)]
pub enum Mocked {
    /// An action's result: running, success or failure.
    Status(Status),
    /// A condition's or a query's value.
    Value(Expr),
}

/// How an agent's root stands, or a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// Not ticked since it was spawned or restarted.
    Idle,
    /// It is running.
    Running,
    /// It succeeded.
    Success,
    /// It failed.
    Failure,
    /// It was stopped before it ended.
    Aborted,
}

/// How a test names an action, a `wait` or an `idle`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Leaf {
    /// A leaf without a label.
    Name(String),
    /// A leaf with this label.
    Label(String),
}
