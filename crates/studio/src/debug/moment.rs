//! One agent at one tick, as the page draws it.

use serde::Serialize;
use spinney::{AgentStatus, Tree};
use spinney_record::{Abort, Answer, Life, Moment, Reason};

use super::tree::stamp;

/// An abort lasts a sixtieth of a second, so it is shown for this many ticks more.
const LINGER_TICKS: u64 = 90;
/// More lines than this would hide the tree.
const ABORTS_SHOWN: usize = 3;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MomentView {
    /// The agent's clock.
    seconds: f64,
    /// By node.
    statuses: Vec<StatusView>,
    /// By node: the tick on which it got its status.
    since: Vec<Option<u64>>,
    /// As text, since JSON has no NaN.
    scores: Vec<(usize, String)>,
    /// By variable, as a tree would write them.
    values: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum StatusView {
    Idle,
    Running,
    Success,
    Failure,
    Aborted,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AbortView {
    tick: u64,
    /// The condition that changed, or else the node that won.
    cause: usize,
    /// The innermost node that was aborted.
    victim: usize,
    why: Vec<Sentence>,
}

/// One statement of an explanation.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sentence {
    pub text: String,
    /// It backs the one before.
    detail: bool,
    tick: Option<u64>,
    pub node: Option<usize>,
    place: Option<String>,
}

impl From<AgentStatus> for StatusView {
    fn from(status: AgentStatus) -> Self {
        match status {
            AgentStatus::Idle => Self::Idle,
            AgentStatus::Running => Self::Running,
            AgentStatus::Success => Self::Success,
            AgentStatus::Failure => Self::Failure,
            AgentStatus::Aborted => Self::Aborted,
        }
    }
}

impl MomentView {
    pub fn of(moment: &Moment) -> Self {
        let nodes = || 0..moment.tree().nodes().len();
        let value = |var| moment.value(var).map(ToString::to_string).unwrap_or_default();
        Self {
            seconds: moment.time().as_secs_f64(),
            statuses: nodes().map(|node| moment.status(node).into()).collect(),
            since: nodes().map(|node| moment.since(node)).collect(),
            scores: nodes()
                .filter_map(|node| Some((node, moment.score(node)?.to_string())))
                .collect(),
            values: (0..moment.tree().vars().len()).map(value).collect(),
        }
    }
}

pub fn sentences(answer: Answer) -> Vec<Sentence> {
    let sentences = answer.statements.into_iter().map(|statement| Sentence {
        text: statement.text,
        detail: statement.detail,
        tick: statement.tick,
        node: statement.node,
        place: statement.place.map(|at| format!("{}:{}:{}", at.file, at.line, at.column)),
    });
    sentences.collect()
}

/// Whether a `race` or a `parallel` simply ended, as some do every second.
pub fn is_routine(abort: &Abort) -> bool {
    abort.reason == Reason::CutShort
}

/// The aborts that are recent, or whose winner is still running, oldest first.
pub fn aborts_in_force(life: &Life, moment: &Moment) -> Vec<AbortView> {
    let tree = stamp(moment.tree());
    let still_wins = |abort: &Abort| {
        abort.by.is_some_and(|by| {
            by < moment.tree().nodes().len()
                && moment.status(by) == AgentStatus::Running
                && moment.since(by) == Some(abort.tick)
        })
    };
    let mut aborts: Vec<_> = life
        .aborts()
        .take_while(|abort| abort.tick <= moment.tick())
        .filter(|abort| abort.by.is_some())
        .filter(|abort| abort.tick == moment.tick() || !is_routine(abort))
        .filter(|abort| abort.tick + LINGER_TICKS >= moment.tick() || still_wins(abort))
        .filter(|abort| stamp(&abort.tree) == tree)
        .collect();
    // A parallel that ends aborts many nodes at once; one line says it all.
    aborts.dedup_by_key(|abort| (abort.tick, abort.by));
    aborts.sort_by_key(|abort| (still_wins(abort), abort.tick));
    let mut shown = aborts.split_off(aborts.len().saturating_sub(ABORTS_SHOWN));
    shown.sort_by_key(|abort| abort.tick);
    let view = |abort: &Abort| {
        Some(AbortView {
            tick: abort.tick,
            cause: abort.watch.or(abort.by)?,
            victim: abort.node,
            why: sentences(why_aborted(&life.at(abort.tick)?, abort.node)),
        })
    };
    shown.into_iter().filter_map(view).collect()
}

/// Why a node was aborted on a moment's tick.
fn why_aborted(moment: &Moment, node: usize) -> Answer {
    if moment.status(node) == AgentStatus::Aborted {
        return moment.why_node(node);
    }
    // It has started again, and would tell of that. The agent's answer begins with its aborts.
    let mut answer = moment.why();
    let nth = moment.aborts().iter().position(|abort| abort.node == node).unwrap_or(0);
    let told = answer.statements.chunk_by(|_, next| next.detail).nth(nth);
    answer.statements = told.unwrap_or_default().to_vec();
    answer
}

/// The outermost running node with a label, or else the first running leaf.
pub fn branch(moment: &Moment) -> Option<&str> {
    let tree: &Tree = moment.tree();
    let running = || {
        let nodes = tree.nodes().enumerate();
        nodes
            .filter(|&(index, _)| moment.status(index) == AgentStatus::Running)
            .map(|(_, node)| node)
    };
    let leaf = || running().find(|node| node.children().len() == 0).map(|node| node.name());
    running().find_map(|node| node.label()).or_else(leaf)
}
