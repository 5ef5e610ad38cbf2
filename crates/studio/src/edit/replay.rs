//! Plays a test from its start, and notes what the page shows of it.

use std::sync::Arc;
use std::sync::mpsc::channel;

use spinney::observe::{Cause, Happening, Observation};
use spinney::{Tree, internal};
use spinney_lang::catalogue::Builtin;
use spinney_lang::ir::{Module, NodeKind, Status, StepKind, TaskKind};
use spinney_lang::syntax::quote;
use spinney_record::{Moment, Recorder};
use spinney_testing::Failure;
use spinney_testing::internal::Playback;

/// The most ticks that are played for one look, so that the editor stays responsive.
const TICKS: u32 = 100_000;
/// Explanations need only the latest ticks.
const RECORDING_BYTES: usize = 1 << 20;

pub struct Replay {
    pub playback: Playback,
    pub ticks: u32,
    /// How many steps were played to their end.
    pub steps: usize,
    pub failure: Option<Failure>,
    /// For each node, how many starts of any node there had been at its own last one.
    pub started: Vec<u64>,
    /// For the last tick's aborts, the node that caused each and its victim.
    pub aborts: Vec<(usize, usize)>,
    /// For each step that moved the agent, what its last tick did.
    pub outcomes: Vec<Option<Outcome>>,
    /// The agent after its last tick, if it has had one.
    pub moment: Option<Moment>,
}

/// In the words of `expect`.
#[derive(Clone)]
pub struct Outcome {
    pub trace: Vec<String>,
    pub running: Vec<String>,
}

impl Replay {
    /// Plays the first test. Stops at a failure, or before the tick after `most_ticks`.
    pub fn of(module: &Arc<Module>, most_ticks: Option<u32>) -> Result<Self, String> {
        let mut playback = Playback::new(module, 0).map_err(|error| error.to_string())?;
        let (sender, inbox) = channel();
        playback.session.attach(move |seen: &[Observation]| _ = sender.send(seen.to_vec()));
        let recorder = Recorder::in_memory(RECORDING_BYTES);
        playback.session.attach(recorder.observer("play"));
        let tree = playback.session.tree().clone();
        let steps = &module.tests[0].steps;
        let (mut started, mut starts) = (vec![0; tree.nodes().len()], 0);
        let (mut ticks, mut played, mut failure) = (0, 0, None);
        let (mut aborts, mut outcomes) = (Vec::new(), vec![None; steps.len()]);
        while failure.is_none() {
            if playback.is_at_tick() && ticks == most_ticks.unwrap_or(TICKS).min(TICKS) {
                break;
            }
            ticks += u32::from(playback.is_at_tick());
            let Some(step) = playback.advance() else { break };
            let goes_on =
                playback.next_step().is_some_and(|next| next.span == steps[step.step].span);
            (played, failure) = (step.step + usize::from(!goes_on), step.failure);
            let seen: Vec<_> = inbox.try_iter().flatten().map(|seen| seen.what).collect();
            let kind = &steps[step.step].kind;
            if !matches!(kind, StepKind::Tick { .. } | StepKind::Stop | StepKind::Restart) {
                continue;
            }
            for happening in &seen {
                if let Happening::Started(node) = *happening {
                    starts += 1;
                    started[node] = starts;
                }
            }
            aborts = abort_lines(&tree, &seen);
            let statuses = playback.session.view().statuses.iter().enumerate();
            let running = statuses.filter(|(_, status)| **status == Status::Running);
            outcomes[step.step] = Some(Outcome {
                trace: seen.iter().filter_map(|happening| traced(&tree, happening)).collect(),
                running: running.filter_map(|(node, _)| leaf(&tree, node)).collect(),
            });
        }
        let recording = recorder.recording();
        let life = recording.lives().iter().last().filter(|_| ticks > 0);
        let moment = life.and_then(|life| life.at(*life.ticks().end()));
        Ok(Self { playback, ticks, steps: played, failure, started, aborts, outcomes, moment })
    }
}

/// How a test names a node, if it is a declared action, a `wait` or an `idle`.
fn leaf(tree: &Tree, index: usize) -> Option<String> {
    let is_leaf = match internal::expanded(tree).nodes[index].kind {
        NodeKind::Builtin(builtin) => matches!(builtin, Builtin::Wait | Builtin::Idle),
        NodeKind::Task(task) => internal::module(tree).tasks[task].kind == TaskKind::Action,
        NodeKind::Subtree(_) => false,
    };
    let node = tree.node(index).filter(|_| is_leaf)?;
    Some(node.label().map_or_else(|| node.name().to_owned(), quote))
}

fn traced(tree: &Tree, happening: &Happening) -> Option<String> {
    let (node, status) = match *happening {
        Happening::Started(node) => (node, Status::Running),
        Happening::Succeeded(node) => (node, Status::Success),
        Happening::Failed(node) => (node, Status::Failure),
        Happening::Aborted { node, .. } => (node, Status::Aborted),
        _ => return None,
    };
    Some(format!("{} {}", status.trace_name(), leaf(tree, node)?))
}

fn abort_lines(tree: &Tree, seen: &[Happening]) -> Vec<(usize, usize)> {
    let (mut lines, mut changed) = (Vec::new(), None);
    for happening in seen {
        match *happening {
            Happening::WatchChanged { child, node, .. } => changed = Some((child, node)),
            Happening::Aborted { node, cause, .. } if leaf(tree, node).is_some() => match cause {
                Cause::Displaced { winner, .. } => {
                    let watch = changed.filter(|&(child, _)| child == winner);
                    lines.push((watch.map_or(winner, |(_, watch)| watch), node));
                }
                Cause::Node(by) => lines.push((by, node)),
                _ => {}
            },
            _ => {}
        }
    }
    lines
}
