//! A recorded tree, and what can be told from its shape alone.

use std::collections::HashMap;
use std::sync::Arc;

use spinney::{Tree, internal};
use spinney_lang::catalogue::{Builtin, Category};
use spinney_lang::ir::{self, Arg, Expr, ExprKind, NodeKind, TaskKind};
use spinney_lang::{BundledFile, Diagnostics, load_bundle};

use crate::Error;
use crate::explain::words::shortened;
use crate::format::{Source, SourceFile, VarState};

/// The most variables of one `if` that are remembered, so that no event is slow to replay.
pub const MOST_INPUTS: usize = 16;
/// The most operands of an `if` that is evaluated again, so that no answer is slow.
const MOST_EVALUATED: usize = 64;

pub struct Model {
    pub tree: Tree,
    /// Its nodes, values and variables, and the items of its module: a measure of its memory.
    pub parts: usize,
    /// For each `if`, the variables that it reads.
    inputs: HashMap<usize, Vec<usize>>,
}

impl Model {
    pub fn new(tree: Tree) -> Self {
        let (expanded, mut inputs) = (internal::expanded(&tree), HashMap::new());
        let mut parts = expanded.vars.len() + internal::module(&tree).trees.len();
        for (index, node) in expanded.nodes.iter().enumerate() {
            let mut read = Vec::new();
            parts += 1 + node.args.len();
            for arg in &node.args {
                if let Arg::Value(expr) = arg {
                    parts += gather(expr, &mut read);
                }
            }
            if node.kind == NodeKind::Builtin(Builtin::If) {
                inputs.insert(index, read);
            }
        }
        Self { tree, parts, inputs }
    }

    pub fn load(source: Source) -> Result<Self, Error> {
        let refuse = |found: Diagnostics| {
            let why = found.iter().next().map_or("", |first| &first.message);
            Error::Invalid(format!("its tree does not load: {}", shortened(why)))
        };
        let bundled = |SourceFile { path, text, imports }| BundledFile { path, text, imports };
        let files: Vec<_> = source.files.into_iter().map(bundled).collect();
        let module = Arc::new(load_bundle(&files).map_err(refuse)?);
        let id = module.trees.iter().position(|tree| tree.name == source.tree);
        let id = id.ok_or_else(|| Error::Invalid("its source lacks its tree".to_owned()))?;
        let tree = internal::tree(&module, id).map_err(|it| refuse(internal::diagnostics(it)))?;
        Ok(Self::new(tree))
    }

    pub fn source(&self) -> Source {
        let stored = |BundledFile { path, text, imports }| SourceFile { path, text, imports };
        let files = self.module().bundle().into_iter().map(stored).collect();
        Source { tree: self.tree.name().to_owned(), files }
    }

    pub fn is_of(&self, tree: &Tree) -> bool {
        Arc::ptr_eq(self.module(), internal::module(tree)) && self.tree.name() == tree.name()
    }

    /// Roughly the memory that keeping it costs.
    pub fn bytes(&self) -> usize {
        let text: usize = self.module().files.iter().map(|file| file.text.len()).sum();
        text + self.parts * size_of::<ir::Node>()
    }

    pub fn module(&self) -> &Arc<ir::Module> {
        internal::module(&self.tree)
    }

    pub fn nodes(&self) -> &[ir::Node] {
        &internal::expanded(&self.tree).nodes
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.nodes()[node].parent
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.nodes()[node].children
    }

    /// The node, then its ancestors.
    pub fn upward(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// The node, then what is beneath it as far as the first that is not a decorator.
    pub fn through_decorators(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| {
            self.children(node)
                .first()
                .copied()
                .filter(|_| self.category(node) == Category::Decorator)
        })
    }

    pub fn builtin(&self, node: usize) -> Option<Builtin> {
        if let NodeKind::Builtin(builtin) = self.nodes()[node].kind { Some(builtin) } else { None }
    }

    /// A subtree is a decorator.
    pub fn category(&self, node: usize) -> Category {
        match self.nodes()[node].kind {
            NodeKind::Builtin(builtin) => builtin.category(),
            NodeKind::Subtree(_) => Category::Decorator,
            NodeKind::Task(task) => match self.module().tasks[task].kind {
                TaskKind::Action => Category::Action,
                TaskKind::Condition | TaskKind::Query(_) => Category::Condition,
            },
        }
    }

    /// Whether it is an action that can take time: the game's, a `wait` or an `idle`.
    pub fn is_leaf_action(&self, node: usize) -> bool {
        self.category(node) == Category::Action
            && matches!(self.builtin(node), None | Some(Builtin::Wait | Builtin::Idle))
    }

    /// Whether it chooses one of its children, and tries another if that fails.
    pub fn selects(&self, node: usize) -> bool {
        use Builtin::{RandomSelector, ReactiveSelector, Selector};
        self.is_scored(node)
            || matches!(self.builtin(node), Some(Selector | RandomSelector | ReactiveSelector))
    }

    pub fn is_scored(&self, node: usize) -> bool {
        matches!(self.builtin(node), Some(Builtin::PrioritySelector | Builtin::UtilitySelector))
    }

    pub fn is_shuffled(&self, node: usize) -> bool {
        matches!(self.builtin(node), Some(Builtin::RandomSelector | Builtin::RandomSequence))
    }

    /// Whether it runs its children one after another, for as long as they succeed.
    pub fn is_sequence(&self, node: usize) -> bool {
        use Builtin::{RandomSequence, ReactiveSequence, Sequence};
        matches!(self.builtin(node), Some(Sequence | RandomSequence | ReactiveSequence))
    }

    /// The setting of an ordered composite.
    pub fn abort(&self, node: usize) -> Option<ir::Abort> {
        if let Some(&Arg::Abort(abort)) = self.nodes()[node].args.first() {
            Some(abort)
        } else {
            None
        }
    }

    /// The event that a `received` takes.
    pub fn event(&self, node: usize) -> Option<usize> {
        match (self.builtin(node), self.nodes()[node].args.first()) {
            (Some(Builtin::Received), Some(&Arg::Event(event))) => Some(event),
            _ => None,
        }
    }

    /// The variables that a node writes.
    pub fn outs(&self, node: usize) -> impl Iterator<Item = usize> {
        let args = self.nodes()[node].args.iter();
        args.filter_map(|arg| if let Arg::Out(var) = arg { Some(*var) } else { None })
    }

    pub fn inputs(&self, node: usize) -> &[usize] {
        self.inputs.get(&node).map_or(&[], Vec::as_slice)
    }

    /// What an `if` gives with these variables, if they decide that.
    pub fn outcome(&self, node: usize, vars: &[VarState]) -> Option<bool> {
        let (Some(Builtin::If), Some(Arg::Value(expr))) =
            (self.builtin(node), self.nodes()[node].args.first())
        else {
            return None;
        };
        if gather(expr, &mut Vec::new()) > MOST_EVALUATED {
            return None;
        }
        internal::evaluate_offline(expr, |var| vars[var].value.0.clone())
            .map(|it| it == true.into())
    }

    /// Whether an `if` reads anything that is not recorded: a query, a condition or the time.
    pub fn asks_the_game(&self, node: usize) -> bool {
        self.nodes()[node].args.iter().any(|arg| matches!(arg, Arg::Value(expr) if asks(expr)))
    }
}

/// Notes the variables that `expr` reads, and gives the count of its operands.
fn gather(expr: &Expr, read: &mut Vec<usize>) -> usize {
    if let ExprKind::Var(var) = expr.kind
        && read.len() < MOST_INPUTS
        && !read.contains(&var)
    {
        read.push(var);
    }
    operands(expr).iter().map(|operand| 1 + gather(operand, read)).sum()
}

fn asks(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Call(..) | ExprKind::Op(ir::Op::Time, _))
        || operands(expr).iter().any(asks)
}

fn operands(expr: &Expr) -> &[Expr] {
    match &expr.kind {
        ExprKind::List(operands) | ExprKind::Call(_, operands) | ExprKind::Op(_, operands) => {
            operands
        }
        _ => &[],
    }
}
