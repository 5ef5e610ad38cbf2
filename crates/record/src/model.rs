//! A recorded tree. Questions about its shape go to its analysis.

use std::collections::{HashMap, HashSet};
use std::ops::Deref;
use std::sync::Arc;

use spinney::{Tree, internal};
use spinney_lang::catalogue::{Builtin, Category, Order, Retries};
use spinney_lang::ir::{self, Arg, Expanded, ExprKind};
use spinney_lang::{BundledFile, Diagnostics, load_bundle};

use crate::Error;
use crate::explain::words::shortened;
use crate::format::{StoredFile, StoredTree, VarState};

/// The most variables of one `if` that are remembered, so that no event is slow to replay.
pub const MOST_INPUTS: usize = 16;
/// The most operands of an `if` that is evaluated again, so that no answer is slow.
const MOST_EVALUATED: usize = 64;

pub struct Model {
    pub tree: Tree,
    /// Its nodes, values and variables, and the items of its module: a measure of its memory.
    pub parts: usize,
    /// For each `if`, `best` and `switch`, the variables that it reads.
    inputs: HashMap<usize, Vec<usize>>,
}

impl Deref for Model {
    type Target = Expanded;

    fn deref(&self) -> &Expanded {
        internal::expanded(&self.tree)
    }
}

impl Model {
    pub fn new(tree: Tree) -> Self {
        let (expanded, mut inputs) = (internal::expanded(&tree), HashMap::new());
        let mut parts = expanded.vars.len() + internal::module(&tree).trees.len();
        for (index, node) in expanded.nodes.iter().enumerate() {
            let operands = expanded.expressions(index).map(|expr| expr.operands().len());
            parts += 1 + node.args.len() + operands.sum::<usize>();
            if matches!(
                expanded.builtin(index),
                Some(Builtin::If | Builtin::Best | Builtin::Switch)
            ) {
                // In a `best`, the variable that it writes stands for each item.
                let mut seen = HashSet::<_>::from_iter(expanded.writes(index));
                let read = expanded.reads(index).filter(|&var| seen.insert(var));
                inputs.insert(index, read.take(MOST_INPUTS).collect());
            }
        }
        Self { tree, parts, inputs }
    }

    pub fn load(source: StoredTree) -> Result<Self, Error> {
        let refuse = |found: &Diagnostics| {
            Error::Invalid(format!("its tree does not load: {}", shortened(found.first_error())))
        };
        let bundled = |StoredFile { path, text, imports }| BundledFile { path, text, imports };
        let files: Vec<_> = source.files.into_iter().map(bundled).collect();
        let module = Arc::new(load_bundle(&files).map_err(|it| refuse(&it))?);
        let id = module.trees.iter().position(|tree| tree.name == source.tree);
        let id = id.ok_or_else(|| Error::Invalid("its source lacks its tree".to_owned()))?;
        let tree = match source.test {
            None => internal::tree(&module, id),
            Some(test) if test < module.tests.len() => {
                internal::tested_tree(&module, &module.tests[test])
            }
            Some(_) => return Err(Error::Invalid("its source lacks its test".to_owned())),
        };
        let tree = tree.map_err(|it| refuse(internal::diagnostics(&it)))?;
        Ok(Self::new(tree))
    }

    pub fn source(&self) -> StoredTree {
        let stored = |BundledFile { path, text, imports }| StoredFile { path, text, imports };
        let files = self.module().bundle().into_iter().map(stored).collect();
        StoredTree { tree: self.tree.name().to_owned(), files, test: internal::test_of(&self.tree) }
    }

    pub fn is_of(&self, tree: &Tree) -> bool {
        Arc::ptr_eq(self.module(), internal::module(tree))
            && self.tree.name() == tree.name()
            && internal::test_of(&self.tree) == internal::test_of(tree)
    }

    /// Roughly the memory that keeping it costs.
    pub fn bytes(&self) -> usize {
        let text: usize = self.module().files.iter().map(|file| file.text.len()).sum();
        text + self.parts * size_of::<ir::Node>()
    }

    pub fn module(&self) -> &Arc<ir::Module> {
        internal::module(&self.tree)
    }

    pub fn is_shuffled(&self, node: usize) -> bool {
        self.nature(node).order == Order::Random
    }

    pub fn is_switch(&self, node: usize) -> bool {
        self.nature(node).order == Order::Matched
    }

    /// Whether a child that fails is out.
    pub fn puts_out(&self, node: usize) -> bool {
        self.nature(node).retries == Retries::OnScore
    }

    /// The pools that a `claim` takes from.
    pub fn pool(&self, node: usize) -> Option<usize> {
        self.nodes[node]
            .args
            .iter()
            .find_map(|arg| if let Arg::Pool(pool) = *arg { Some(pool) } else { None })
    }

    /// The timer that a `cooldown` keeps its time in.
    pub fn timer(&self, node: usize) -> Option<usize> {
        if let Some(&Arg::Timer(timer)) = self.arg(node, "timer") { Some(timer) } else { None }
    }

    /// The timers that a node's expressions read.
    pub fn timers_read(&self, node: usize) -> impl Iterator<Item = usize> {
        self.expressions(node).filter_map(|expr| match expr.kind {
            ExprKind::Op(ir::Op::Remaining(timer), _) => Some(timer),
            _ => None,
        })
    }

    /// Whether a node's expressions ask for a free slot.
    pub fn reads_pools(&self, node: usize) -> bool {
        self.expressions(node).any(|expr| matches!(expr.kind, ExprKind::Op(ir::Op::CanClaim(_), _)))
    }

    /// The event that a condition takes.
    pub fn event(&self, node: usize) -> Option<usize> {
        Expanded::event(self, node).filter(|_| self.category(node) == Category::Condition)
    }

    pub fn inputs(&self, node: usize) -> &[usize] {
        self.inputs.get(&node).map_or(&[], Vec::as_slice)
    }

    /// What an `if` gives with these variables, if they decide that.
    pub fn outcome(&self, node: usize, vars: &[VarState]) -> Option<bool> {
        let (Some(Builtin::If), Some(Arg::Value(expr))) =
            (self.builtin(node), self.nodes[node].args.first())
        else {
            return None;
        };
        if expr.walk().skip(1).nth(MOST_EVALUATED).is_some() {
            return None;
        }
        internal::evaluate_offline(expr, |var| vars[var].value.0.clone())
            .map(|it| it == true.into())
    }

    /// Whether an `if` reads anything that is not recorded: a query, a condition or the time.
    pub fn asks_the_game(&self, node: usize) -> bool {
        let asks = |kind| matches!(kind, &ExprKind::Call(..) | ExprKind::Op(ir::Op::Time, _));
        self.expressions(node).any(|expr| asks(&expr.kind))
    }
}
