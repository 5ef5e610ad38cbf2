//! Which nodes the tests never started, and which aborts they never fired.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use spinney::observe::{Cause, Happening, Observation, Observer};
use spinney::{Tree, internal};
use spinney_lang::catalogue::{Builtin, Category};
use spinney_lang::ir::{Abort, Arg, Module, Node, NodeKind};
use spinney_lang::{FileReader, Reader};

use crate::style::{BOLD, NOTABLE, heading, paint, place};

/// Something that a test can make a node do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Deed {
    Start,
    /// `abort: self`, or a node that aborts its children by its nature.
    AbortOwn,
    AbortLower,
}

/// A file's number, the offset of a node in it, and a deed. Thus a node counts once, in however
/// many trees and importing files it is used.
type Goal = (usize, u32, Deed);

/// What the tests of any number of files have exercised of the trees written in those files.
#[derive(Default)]
pub struct Coverage {
    /// Numbers by the files' identities.
    files: HashMap<String, usize>,
    /// The place and the text of each goal's node.
    goals: BTreeMap<Goal, (String, String)>,
    reached: Arc<Mutex<HashSet<Goal>>>,
}

impl Coverage {
    /// Takes on the trees of a module's first file, and gives the numbers of all its files.
    pub(crate) fn add(&mut self, module: &Module) -> Vec<usize> {
        let numbers = Vec::from_iter(module.files.iter().map(|file| {
            let next = self.files.len();
            *self.files.entry(FileReader.identity(&file.path)).or_insert(next)
        }));
        let trees = module.trees.iter().filter(|tree| tree.span.file == 0);
        for node in trees.flat_map(|tree| tree.written_nodes()) {
            let text = heading(module, node.span, node.label.as_deref());
            for &deed in deeds(node.kind, &node.args) {
                let goal = (numbers[0], node.span.start, deed);
                self.goals.insert(goal, (place(module, node.span), text.clone()));
            }
        }
        numbers
    }

    /// `files` is what [`Self::add`] gave for the tree's module.
    pub(crate) fn observer(&self, tree: &Tree, files: &[usize]) -> impl Observer {
        let (tree, files, reached) = (tree.clone(), files.to_vec(), self.reached.clone());
        move |observations: &[Observation]| {
            let nodes = &internal::expanded(&tree).nodes;
            let mut reached = reached.lock().unwrap_or_else(PoisonError::into_inner);
            note_deeds(nodes, observations, |node, deed| {
                let span = nodes[node].span;
                reached.insert((files[span.file as usize], span.start, deed));
            });
        }
    }

    /// A line for each goal that was missed, in the order of the text, then the totals.
    pub fn lines(&self) -> Vec<String> {
        let reached = self.reached.lock().unwrap_or_else(PoisonError::into_inner);
        let missed = self.goals.iter().filter(|(goal, _)| !reached.contains(goal));
        let mut lines = Vec::from_iter(missed.map(|((.., deed), (place, text))| {
            let what = match deed {
                Deed::Start => "never started",
                Deed::AbortOwn => "never aborted a child",
                Deed::AbortLower => "never aborted a lower branch",
            };
            format!("{place}: {}: {text}", paint(NOTABLE, what))
        }));
        let share = |starts: bool| {
            let goals = || self.goals.keys().filter(|(.., deed)| (*deed == Deed::Start) == starts);
            format!(
                "{} of {}",
                goals().filter(|goal| reached.contains(goal)).count(),
                goals().count()
            )
        };
        let title = paint(BOLD, "coverage");
        lines.push(format!(
            "{title}: {} nodes started, {} aborts fired",
            share(true),
            share(false)
        ));
        lines
    }
}

fn deeds(kind: NodeKind, args: &[Arg]) -> &'static [Deed] {
    use Builtin::{ReactiveSelector, ReactiveSequence, Timeout, UtilitySelector};
    match (kind, args.first()) {
        (_, Some(Arg::Abort(Abort::Both))) => &[Deed::Start, Deed::AbortOwn, Deed::AbortLower],
        (_, Some(Arg::Abort(Abort::Lower))) => &[Deed::Start, Deed::AbortLower],
        (_, Some(Arg::Abort(Abort::Own)))
        | (NodeKind::Builtin(ReactiveSelector | ReactiveSequence | UtilitySelector | Timeout), _) => {
            &[Deed::Start, Deed::AbortOwn]
        }
        _ => &[Deed::Start],
    }
}

/// Finds the deeds in the observations of one call.
fn note_deeds(nodes: &[Node], observations: &[Observation], mut note: impl FnMut(usize, Deed)) {
    let is_composite = |&node: &usize| matches!(nodes[node].kind, NodeKind::Builtin(kind) if kind.category() == Category::Composite);
    // The changed watches that have led to a retry, each with the child that it is in.
    let mut watches = Vec::new();
    for observation in observations {
        match observation.what {
            Happening::Started(node) => note(node, Deed::Start),
            Happening::WatchChanged { child, node, .. } => watches.push((child, node)),
            Happening::Aborted { cause: Cause::Node(by), .. } => note(by, Deed::AbortOwn),
            Happening::Aborted {
                node, cause: Cause::Displaced { composite, winner, .. }, ..
            } if nodes[node].parent == Some(composite) => {
                if !matches!(nodes[composite].args.first(), Some(Arg::Abort(_))) {
                    note(composite, Deed::AbortOwn);
                }
                for &(_, watch) in watches.iter().filter(|(child, _)| *child == winner) {
                    let above = std::iter::successors(nodes[watch].parent, |&it| nodes[it].parent);
                    let exporters = Vec::from_iter(
                        above.take_while(|&it| it != composite).filter(is_composite),
                    );
                    exporters.iter().for_each(|&exporter| note(exporter, Deed::AbortLower));
                    if exporters.is_empty() {
                        note(composite, Deed::AbortOwn);
                        // A cooldown is exported by the composite beneath it.
                        let mut below = std::iter::successors(Some(watch), |&it| {
                            nodes[it].children.first().copied()
                        });
                        below
                            .find(is_composite)
                            .into_iter()
                            .for_each(|it| note(it, Deed::AbortLower));
                    }
                }
            }
            _ => {}
        }
    }
}
