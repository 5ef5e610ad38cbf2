//! The one message that tells the page of a run, in the debugger and in Play alike.

use std::collections::HashMap;

use serde::Serialize;
use spinney::AgentStatus;
use spinney_record::internal::{Account, Phase, phases};
use spinney_record::{Answer, Moment};

use super::scores;

/// An agent at the end of a tick. Nodes have the numbers of the graph that the page shows.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AccountView {
    tick: u64,
    /// The agent's clock.
    seconds: f64,
    /// Those of the nodes that have a status or a score, parents first.
    marks: Vec<MarkView>,
    /// Oldest first.
    aborts: Vec<AbortView>,
    /// Whether `why` is of a node that was asked about, and not of the whole agent.
    of_node: bool,
    why: Vec<Sentence>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct MarkView {
    node: usize,
    status: StatusView,
    /// Whether the status is from a run that no longer counts.
    stale: bool,
    score: Option<ScoreView>,
    #[cfg_attr(test, ts(type = r#""holds" | "put off" | "due" | "waits" | null"#))]
    phase: Option<&'static str>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ScoreView {
    text: String,
    /// Whether it comes first in its selector's order.
    best: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(type = r#""idle" | "running" | "success" | "failure" | "aborted""#))]
pub struct StatusView(pub &'static str);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AbortView {
    tick: u64,
    /// The condition that changed, or else the node that won.
    cause: Option<usize>,
    /// The innermost node that was aborted.
    victim: Option<usize>,
    why: Vec<Sentence>,
}

/// One statement of an explanation.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Sentence {
    text: String,
    /// It backs the one before.
    detail: bool,
    tick: Option<u64>,
    node: Option<usize>,
    place: Option<String>,
}

impl AccountView {
    /// `cards` pairs each number on the page with the node of the moment that it shows, and
    /// `card_of` gives the number that stands for any node, if one does. `asked` is a node of the moment.
    pub fn of(
        moment: &Moment,
        asked: Option<usize>,
        cards: impl Iterator<Item = (usize, usize)>,
        card_of: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let Account { stale, rankings, aborts } = Account::of(moment);
        let mut scores = HashMap::new();
        for ranking in rankings {
            let read = ranking.iter().filter_map(|&node| Some((node, moment.score(node)?)));
            let (nodes, values): (Vec<_>, Vec<_>) = read.unzip();
            for (&node, text) in nodes.iter().zip(scores::texts(&values)) {
                scores.insert(node, ScoreView { text, best: node == nodes[0] });
            }
        }
        let phases = phases(moment);
        let marks = cards.filter_map(|(card, node)| {
            let (score, phase) = (scores.get(&node).cloned(), phases.get(&node).copied());
            let is_waiting = phase == Some(Phase::Waits);
            let status = if is_waiting { AgentStatus::Idle } else { moment.status(node) };
            (status != AgentStatus::Idle || score.is_some() || phase.is_some()).then(|| MarkView {
                node: card,
                status: StatusView(status.name()),
                stale: stale[node] && !is_waiting,
                score,
                phase: phase.map(Phase::name),
            })
        });
        let sentences = |answer: Answer| {
            Vec::from_iter(answer.statements.into_iter().map(|statement| Sentence {
                text: statement.text,
                detail: statement.detail,
                tick: statement.tick,
                node: statement.node.and_then(&card_of),
                place: statement.place.map(|at| format!("{}:{}:{}", at.file, at.line, at.column)),
            }))
        };
        let aborts = aborts.into_iter().map(|abort| AbortView {
            tick: abort.tick,
            cause: card_of(abort.cause),
            victim: card_of(abort.victim),
            why: sentences(abort.why),
        });
        Self {
            tick: moment.tick(),
            seconds: moment.time().as_secs_f64(),
            marks: marks.collect(),
            aborts: aborts.collect(),
            of_node: asked.is_some(),
            why: sentences(asked.map_or_else(|| moment.why(), |node| moment.why_node(node))),
        }
    }
}
