//! Sums up what happened in a lane as [sights](Sight), by which the archive tells the new from the known.

use std::collections::BTreeSet;

use spinney::Value;
use spinney::internal::each;
use spinney::observe::{Cause, Happening, Writer};
use spinney_lang::catalogue::{Builtin, Category};
use spinney_lang::ir::NodeId;

use super::archive::Sight;
use super::marks::number;
use super::stage::Stage;
use super::subject::Subject;

/// The way of a count or a clock to its goal has this many stretches, each a sight.
const STRETCHES: f64 = 32.0;

/// What a search has covered.
pub struct Reach {
    /// By node.
    pub started: Vec<bool>,
    /// Each leaf that was aborted, with the node that won or decided.
    pub aborts: BTreeSet<(NodeId, NodeId)>,
}

fn mix(a: u64, b: u64) -> u64 {
    let mixed = (a ^ b.wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ mixed >> 29).wrapping_add(0x94d0_49bb_1331_11eb)
}

enum Kind {
    Start = 1,
    Success,
    Failure,
    Abort,
    Delay,
    Count,
    Value,
    Progress,
    Claim,
    Conjunction,
    Leaf,
}

fn key(kind: Kind, a: usize, b: u64) -> u64 {
    mix(mix(mix(kind as u64, 1), a as u64), b)
}

#[derive(Clone, Default)]
struct Lane {
    /// Hashes of the running leaves, and of the classes of the variables that nodes have written.
    leaves: u64,
    values: u64,
    /// The same at the last tick that changed them, with how the claims stood.
    told: [u64; 2],
}

pub struct Lookout<'a> {
    subject: &'a Subject,
    lanes: Vec<Lane>,
    /// By lane and variable.
    classes: Vec<u64>,
    /// By lane and counter.
    pub counts: Vec<u32>,
    /// What the latest tick showed, in which lane.
    pub sights: Vec<(usize, Sight)>,
}

/// Where a value lies among its variable's marks, and how far it is on the way to the next.
fn class(value: &Value, steps: &[f64]) -> (u64, u64) {
    let number = match value {
        Value::Bool(value) => return (u64::from(*value), 0),
        Value::Entity(entity) => return (entity.is_some().into(), 0),
        Value::Enum(variant) => return (variant.index() as u64, 0),
        Value::String(text) => return (text.bytes().take(32).fold(0, |a, b| mix(a, b.into())), 0),
        Value::List(items) => items.len() as f64,
        _ => number(value).unwrap_or(0.0),
    };
    let next = steps.partition_point(|&step| step < number);
    match (steps[..next].last(), steps.get(next)) {
        (_, Some(&step)) if step == number => (2 * next as u64 + 1, 0),
        (Some(low), Some(high)) => {
            (2 * next as u64, ((number - low) / (high - low) * STRETCHES) as u64)
        }
        _ => (2 * next as u64, 0),
    }
}

impl<'a> Lookout<'a> {
    /// `counts` are those of one run.
    pub fn new(subject: &'a Subject, lanes: usize, counts: &[u32]) -> Self {
        let counts = counts.iter().copied().cycle().chain(std::iter::repeat(0));
        Self {
            subject,
            lanes: vec![Lane::default(); lanes],
            classes: vec![0; lanes * subject.steps.len()],
            counts: counts.take(lanes * subject.counters.len()).collect(),
            sights: Vec::new(),
        }
    }

    fn see(&mut self, lane: usize, kind: Kind, a: usize, b: u64) {
        self.sights.push((lane, Sight { tier: 0, key: key(kind, a, b), focus: None }));
    }

    /// Likewise, for what a condition gave.
    fn see_answer(&mut self, lane: usize, key: u64, focus: Option<NodeId>) {
        self.sights.push((lane, Sight { tier: 0, key, focus }));
    }

    fn toggle(&mut self, lane: usize, node: NodeId) {
        if self.subject.tree().nature(node).is_leaf() {
            self.lanes[lane].leaves ^= key(Kind::Leaf, node, 0);
        }
    }

    fn store(&mut self, lane: usize, var: usize, value: &Value) -> (u64, u64) {
        let (class, progress) = class(value, &self.subject.steps[var]);
        let old =
            std::mem::replace(&mut self.classes[lane * self.subject.steps.len() + var], class);
        self.lanes[lane].values ^= key(Kind::Value, var, old) ^ key(Kind::Value, var, class);
        (class, progress)
    }

    fn counter(&self, lane: usize, node: NodeId) -> Option<(usize, f64)> {
        let counters = &self.subject.counters;
        let at = counters.binary_search_by_key(&node, |counter| counter.0).ok()?;
        Some((lane * counters.len() + at, counters[at].1))
    }

    pub fn note(&mut self, lane: usize, what: &Happening, reach: &mut Reach) {
        let tree = self.subject.tree();
        match *what {
            Happening::Joined(ref state) => {
                state.running.iter().for_each(|&node| self.toggle(lane, node));
                for (var, value) in state.values.iter().enumerate() {
                    if !self.subject.inputs.of_var.contains_key(&var) {
                        self.store(lane, var, value);
                    }
                }
            }
            Happening::Started(node) => {
                reach.started[node] = true;
                self.toggle(lane, node);
                // A `limit` counts across its runs, and a loop within one.
                if let Some((at, _)) = self.counter(lane, node).filter(|_| tree.nature(node).loops)
                {
                    self.counts[at] = 0;
                }
                if tree.nature(node).acts {
                    self.see(lane, Kind::Start, node, 0);
                }
            }
            Happening::Succeeded(node) | Happening::Failed(node) => {
                let succeeded = matches!(what, Happening::Succeeded(_));
                self.toggle(lane, node);
                if tree.children(node).is_empty() || tree.nature(node).refuses {
                    let kind = if succeeded { Kind::Success } else { Kind::Failure };
                    let focus = (tree.category(node) == Category::Condition).then_some(node);
                    self.see_answer(lane, key(kind, node, 0), focus);
                }
                let parent = tree.parent(node).filter(|&it| succeeded || tree.nature(it).loops);
                if let Some((at, goal)) = parent.and_then(|parent| self.counter(lane, parent)) {
                    self.counts[at] += 1;
                    let progress = (f64::from(self.counts[at]) / goal).min(1.0) * STRETCHES;
                    self.see(lane, Kind::Count, node, progress as u64);
                }
            }
            Happening::Aborted { node, cause, .. } if tree.nature(node).is_leaf() => {
                self.toggle(lane, node);
                if let Cause::Displaced { winner: by, .. } | Cause::Node(by) = cause {
                    reach.aborts.insert((node, by));
                    self.see(lane, Kind::Abort, node, by as u64);
                }
            }
            Happening::PutOff { commit, retried, .. } => {
                self.see(lane, Kind::Delay, commit, retried.unwrap_or(0) as u64);
            }
            Happening::Waiting { node, defer, .. } => {
                self.see(lane, Kind::Delay, node, defer as u64)
            }
            Happening::TimeUp(node) | Happening::Barred(node) | Happening::PutOut { node, .. } => {
                self.see(lane, Kind::Delay, node, u64::MAX);
            }
            Happening::Written { var, ref value, writer: Writer::Node(node), .. } => {
                let (class, progress) = self.store(lane, var, value);
                self.see(lane, Kind::Value, var, class);
                let counts = || tree.reads(node).any(|read| read == var);
                if progress > 0 && tree.builtin(node) == Some(Builtin::Set) && counts() {
                    self.see(lane, Kind::Progress, var, mix(class, progress));
                }
            }
            _ => {}
        }
    }

    /// Adds what is seen only once a tick is over. Inputs have changed in the lanes `changed`.
    pub fn sum_up(&mut self, stage: &mut Stage, changed: u64) {
        let subject = self.subject;
        for (index, (node, parts)) in
            subject.conjunctions.iter().enumerate().filter(|_| changed != 0)
        {
            let answers =
                Vec::from_iter(parts.iter().map(|it| stage.ask(it, changed & stage.alive)));
            for lane in each(changed & stage.alive) {
                let count = answers.iter().map(|lanes| lanes >> lane & 1).sum();
                self.see_answer(lane, key(Kind::Conjunction, index, count), *node);
            }
        }
        for lane in each(stage.alive) {
            let mut claims = 0;
            for (index, standing) in stage.standings.iter().enumerate() {
                if standing.open >> lane & 1 == 1 {
                    let waited = (stage.now - standing.since[lane]) / subject.claims[index].within;
                    claims = mix(claims, key(Kind::Claim, index, (waited * 4.0) as u64));
                } else if standing.caused >> lane & 1 == 1 {
                    claims = mix(claims, index as u64 + 1);
                }
            }
            let Lane { leaves, values, told } = &mut self.lanes[lane];
            let keys = [*leaves ^ claims, mix(*leaves, *values)];
            for tier in [1, 2] {
                if std::mem::replace(&mut told[tier - 1], keys[tier - 1]) != keys[tier - 1] {
                    self.sights.push((lane, Sight { tier, key: keys[tier - 1], focus: None }));
                }
            }
        }
    }
}
