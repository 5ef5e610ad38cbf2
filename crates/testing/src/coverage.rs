//! Which nodes the tests never started, and which aborts they never fired.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use spinney::internal;
use spinney::observe::Happening;
use spinney_lang::catalogue::{Nature, Retries};
use spinney_lang::ir::{Abort, Arg, Module};
use spinney_lang::{FileReader, Reader};

use crate::session::Session;
use crate::style::{BOLD, NOTABLE, heading, paint};

/// Something that a test can make a node do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Feat {
    Start,
    /// `abort: self`, or a node that aborts its children by its nature.
    AbortOwn,
    AbortLower,
    /// A `commit` puts an interruption off.
    PutOff,
    /// A `claim` gets no slot.
    Refuse,
}

impl Feat {
    /// The total that it counts toward.
    fn total(self) -> &'static str {
        match self {
            Self::Start => TOTALS[0],
            Self::AbortOwn | Self::AbortLower => TOTALS[1],
            Self::PutOff => TOTALS[2],
            Self::Refuse => TOTALS[3],
        }
    }
}

/// The first two are given even if there is nothing to count.
const TOTALS: [&str; 4] =
    ["nodes started", "aborts fired", "commits held an abort off", "claims refused"];

/// A file's number, the offset of a node in it, and a feat. Thus a node counts once, in however
/// many trees and importing files it is used.
type Goal = (usize, u32, Feat);

/// What the tests of any number of files have exercised of the trees written in those files.
#[derive(Default)]
pub struct Coverage {
    /// Numbers by the files' identities.
    files: HashMap<String, usize>,
    /// The place and the text of each goal's node.
    goals: BTreeMap<Goal, (String, String)>,
    reached: HashSet<Goal>,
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
            for &feat in feats(node.kind.nature(module), &node.args) {
                let goal = (numbers[0], node.span.start, feat);
                self.goals.insert(goal, (module.place(node.span), text.clone()));
            }
        }
        numbers
    }

    /// Takes in a session's latest call. `files` is what [`Self::add`] gave for its module.
    pub(crate) fn note(&mut self, session: &Session, files: &[usize]) {
        let tree = internal::expanded(session.tree());
        let mut note = |node: usize, feat| {
            let span = tree.nodes[node].span;
            self.reached.insert((files[span.file as usize], span.start, feat));
        };
        let mut with_aborts = BTreeSet::new();
        for seen in session.latest() {
            match seen.what {
                Happening::Started(node) => note(node, Feat::Start),
                Happening::PutOff { commit, .. } => note(commit, Feat::PutOff),
                Happening::Denied { node, .. } => note(node, Feat::Refuse),
                Happening::Aborted { .. } => _ = with_aborts.insert(seen.agent),
                _ => {}
            }
        }
        for abort in
            with_aborts.into_iter().flat_map(|agent| session.moment_of(agent).aborts().to_vec())
        {
            // The node above the aborted branch did it, by itself or for a watch.
            let Some(by) = tree.parent(abort.branch).filter(|_| abort.by.is_some()) else {
                continue;
            };
            let exporters = abort.watch.into_iter().flat_map(|watch| tree.exporters(by, watch));
            exporters.for_each(|exporter| note(exporter, Feat::AbortLower));
            let is_own = |watch| tree.owner(watch).is_some_and(|(owner, _)| owner == by);
            if tree.abort(by).is_none() || abort.watch.is_some_and(is_own) {
                note(by, Feat::AbortOwn);
            }
        }
    }

    /// A line for each goal that was missed, in the order of the text, then the totals.
    pub fn lines(&self) -> Vec<String> {
        let reached = &self.reached;
        let missed = self.goals.iter().filter(|(goal, _)| !reached.contains(goal));
        let mut lines = Vec::from_iter(missed.map(|((.., feat), (place, text))| {
            let what = match feat {
                Feat::Start => "never started",
                Feat::AbortOwn => "never aborted a child",
                Feat::AbortLower => "never aborted a lower branch",
                Feat::PutOff => "never put an abort off",
                Feat::Refuse => "never refused",
            };
            format!("{place}: {}: {text}", paint(NOTABLE, what))
        }));
        let totals = TOTALS.iter().enumerate().filter_map(|(index, &total)| {
            let goals = || self.goals.keys().filter(|(.., feat)| feat.total() == total);
            let (met, all) =
                (goals().filter(|goal| reached.contains(goal)).count(), goals().count());
            (index < 2 || all > 0).then(|| format!("{met} of {all} {total}"))
        });
        lines.push(format!("{}: {}", paint(BOLD, "coverage"), Vec::from_iter(totals).join(", ")));
        lines
    }
}

fn feats(nature: &Nature, args: &[Arg]) -> &'static [Feat] {
    let aborts =
        nature.times_out || matches!(nature.retries, Retries::EveryTick | Retries::OnScore);
    match args.iter().find(|arg| matches!(arg, Arg::Abort(_))) {
        Some(Arg::Abort(Abort::Both)) => &[Feat::Start, Feat::AbortOwn, Feat::AbortLower],
        Some(Arg::Abort(Abort::Lower)) => &[Feat::Start, Feat::AbortLower],
        Some(Arg::Abort(Abort::Own)) => &[Feat::Start, Feat::AbortOwn],
        _ if aborts => &[Feat::Start, Feat::AbortOwn],
        _ if nature.holds => &[Feat::Start, Feat::PutOff],
        _ if args.iter().any(|arg| matches!(arg, Arg::Pool(_))) => &[Feat::Start, Feat::Refuse],
        _ => &[Feat::Start],
    }
}
