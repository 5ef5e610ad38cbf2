//! What each name in a module's text stands for. The checker notes this as it resolves them, so no
//! tool has to resolve a name again.

use std::collections::{HashMap, HashSet};

use crate::Span;
use crate::catalogue::Builtin;
use crate::functions::Function;
use crate::ir::{
    EventId, Module, NodeKind, Param, PoolId, Scalar, TaskId, TimerId, TreeId, Type, VarId,
};

/// Something that is given arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Callee {
    Task(TaskId),
    Tree(TreeId),
    Event(EventId),
    Builtin(Builtin),
    Function(&'static Function),
}

/// What a name or a label stands for, within one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// A task, a tree, an event, or a built-in node or function.
    Callee(Callee),
    /// A parameter or an event's field, by its index: as an argument's name, or inside its tree.
    Param(Callee, usize),
    /// A file-level variable.
    Var(VarId),
    /// A variable of a tree, by its index among those.
    Local(TreeId, usize),
    /// The label that is written on a node here.
    Label(Span),
    /// A type, which may be a declared enum.
    Type(Scalar),
    /// A value of one of the module's enums: the index of each.
    Variant(usize, usize),
    /// A timer.
    Timer(TimerId),
    /// The name of some `slots`.
    Pool(PoolId),
    /// A tree's `node` parameter, by its index among those.
    Branch(TreeId, usize),
}

/// What a [`Mention`] does with its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// It is the definition.
    Defines,
    /// Reads it, calls it, or just names it.
    Reads,
    /// Stores in a variable.
    Writes,
}

/// One place where a symbol is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Just the name, or a label with its quotes.
    pub span: Span,
    /// What it stands for.
    pub symbol: Symbol,
    /// What is done with that.
    pub usage: Usage,
    /// The tree whose body it is in.
    pub tree: Option<TreeId>,
}

/// Every name that could be resolved, in disabled nodes, faulty nodes and the first file's tests
/// too. Text that the parser had to skip has none.
#[derive(Debug)]
pub struct Index {
    pub(crate) mentions: Vec<Mention>,
    pub(crate) nodes: Vec<NodeKind>,
    /// The definitions whose type in the module is a stand-in.
    pub(crate) untyped: HashSet<Span>,
    pub(crate) switches: HashMap<Span, Type>,
}

impl Index {
    /// All of them, in the order of the files and their text.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// Those that begin in a stretch of text.
    pub fn within(&self, span: Span) -> &[Mention] {
        &self.mentions[self.before(span.file, span.start)..self.before(span.file, span.end)]
    }

    /// The name that an offset is in or just after. Only a label in a test can give several
    /// mentions: one for each node that it may mean.
    pub fn at(&self, file: u32, offset: u32) -> &[Mention] {
        let last = self.mentions[..self.before(file, offset.saturating_add(1))].last();
        let found = last.filter(|last| last.span.file == file && offset <= last.span.end);
        found.map_or(&[], |found| self.within(found.span))
    }

    fn before(&self, file: u32, offset: u32) -> usize {
        self.mentions.partition_point(|it| (it.span.file, it.span.start) < (file, offset))
    }

    /// The nodes that the first file can name: the declared ones as written, then the built-in
    /// ones that nothing hides.
    pub fn nodes(&self) -> &[NodeKind] {
        &self.nodes
    }

    /// The type that the `switch` with this head goes by, unless an error left that unknown.
    pub fn switched(&self, head: Span) -> Option<Type> {
        self.switches.get(&head).copied()
    }

    /// `ty`, which the module gives for the variable, parameter or query that is defined at `name`,
    /// unless an error left that unknown.
    pub fn known(&self, name: Span, ty: Type) -> Option<Type> {
        (!self.untyped.contains(&name)).then_some(ty)
    }
}

impl Module {
    /// The name in a symbol's definition. A built-in has none.
    pub fn definition(&self, symbol: Symbol) -> Option<Span> {
        match symbol {
            Symbol::Callee(Callee::Task(task)) => Some(self.tasks[task].span),
            Symbol::Callee(Callee::Tree(tree)) => Some(self.trees[tree].span),
            Symbol::Callee(Callee::Event(event)) => Some(self.events[event].span),
            Symbol::Callee(Callee::Builtin(_) | Callee::Function(_)) => None,
            Symbol::Type(scalar) => {
                Some(self.enums.iter().find(|it| Scalar::Enum(it.ty) == scalar)?.span)
            }
            Symbol::Variant(declared, value) => Some(self.enums[declared].value_spans[value]),
            Symbol::Timer(timer) => Some(self.timers[timer].span),
            Symbol::Pool(pool) => Some(self.pools[pool].span),
            Symbol::Branch(tree, index) => Some(self.trees[tree].branches[index].span),
            Symbol::Param(callee, index) => Some(self.params(callee).get(index)?.span),
            Symbol::Var(var) => Some(self.vars[var].span),
            Symbol::Local(tree, index) => Some(self.trees[tree].body.vars[index].span),
            Symbol::Label(span) => Some(span),
        }
    }

    /// The path of a span's file, and its line and column, counted from 1.
    pub fn locate(&self, span: Span) -> (&str, u32, u32) {
        let file = &self.files[span.file as usize];
        let (line, column) = file.line_column(span.start);
        (&file.path, line, column)
    }

    /// The same as `FILE:LINE:COLUMN`.
    pub fn place(&self, span: Span) -> String {
        let (path, line, column) = self.locate(span);
        format!("{}:{line}:{column}", crate::printable(path))
    }

    /// As a node of this kind is written.
    pub fn node_name(&self, kind: NodeKind) -> &str {
        match kind {
            NodeKind::Builtin(builtin) => builtin.name(),
            NodeKind::Task(task) => &self.tasks[task].name,
            NodeKind::Subtree(tree) => &self.trees[tree].name,
            NodeKind::Branch(tree, index) => &self.trees[tree].branches[index].name,
        }
    }

    /// The declared parameters or fields. A built-in's are in its own entry.
    pub fn params(&self, callee: Callee) -> &[Param] {
        match callee {
            Callee::Task(task) => &self.tasks[task].params,
            Callee::Tree(tree) => &self.trees[tree].params,
            Callee::Event(event) => &self.events[event].fields,
            Callee::Builtin(_) | Callee::Function(_) => &[],
        }
    }
}
