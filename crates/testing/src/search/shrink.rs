//! Makes a counterexample as short and plain as it will go.

use spinney::internal::each;
use spinney_lang::ir::NodeId;

use super::flapping::Interruptions;
use super::stage::{Stage, Step};
use super::subject::Subject;
use super::values::Given;
use super::writing::literal;
use crate::session::DEFAULT_DT;

/// The most ticks of the usual length that stand in for a long one.
const SPELLED_OUT: f64 = 1200.0;
/// Other values that are tried for one change.
const OTHER_VALUES: usize = 24;

/// What a run shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// The claim at this index is broken.
    Claim(usize),
    /// This leaf is interrupted again and again.
    Flapping(NodeId),
}

/// A run that ends with the tick which shows its goal.
#[derive(Clone)]
pub struct Finding {
    pub goal: Goal,
    pub agents: usize,
    /// The one that shows it.
    pub agent: usize,
    pub steps: Vec<Step>,
}

fn is_tick(step: &Step) -> bool {
    matches!(step, Step::Tick(_))
}

fn wordiness(given: &Given) -> usize {
    let of = |value| {
        let text = literal(value);
        // A negative number or the agent's own entity makes a reader look for a reason.
        text.len() + 2 * text.matches('-').count() + text.matches("entity(0)").count()
    };
    match given {
        Given::Nothing | Given::Result(_) => 0,
        Given::Value(value) => of(value),
        Given::Fields(fields) => fields.iter().map(of).sum(),
        Given::Seed(seed) => seed.to_string().len(),
    }
}

impl Finding {
    /// Less is better: agents, steps as a test writes them, odd ticks, all ticks, and the values' text.
    pub fn size(&self) -> [usize; 5] {
        let lines = self.steps.chunk_by(|a, b| is_tick(a) && a == b).count();
        let ticks = self.steps.iter().filter(|it| is_tick(it));
        let odd = ticks.clone().filter(|it| **it != Step::Tick(DEFAULT_DT)).count();
        let text = self.steps.iter().map(|step| match step {
            Step::Change { given, .. } => wordiness(given),
            Step::Tick(_) => 0,
        });
        [self.agents, lines, odd, ticks.count(), text.sum()]
    }
}

pub struct Shrinker<'a> {
    subject: &'a Subject,
    /// Whether the rule names its number of agents.
    keeps_agents: bool,
    /// What it may still do.
    work: u64,
}

struct Attempt<'a, 's> {
    shrinker: &'s mut Shrinker<'a>,
    best: Finding,
    size: [usize; 5],
}

impl<'a> Shrinker<'a> {
    pub fn new(subject: &'a Subject, keeps_agents: bool, work: u64) -> Self {
        Self { subject, keeps_agents, work }
    }

    /// `None` if the run doesn't show its goal in a crowd of its own, as a test's is.
    pub fn shrink(&mut self, found: &Finding) -> Option<Finding> {
        let best = self.play(found.goal, found.agents, found.steps.clone())?;
        let mut attempt = Attempt { size: best.size(), best, shrinker: self };
        loop {
            let before = attempt.size;
            attempt.drop_stretches();
            attempt.drop_slots();
            attempt.drop_agents();
            attempt.even_ticks();
            attempt.move_changes();
            attempt.simplify_values();
            if attempt.size == before {
                return Some(attempt.best);
            }
        }
    }

    /// Plays the steps as far as the goal. It ticks on for a while, as a shorter run may need that.
    fn play(&mut self, goal: Goal, agents: usize, mut steps: Vec<Step>) -> Option<Finding> {
        let (mut stage, mut interruptions) =
            (Stage::new(self.subject, 1, agents), Interruptions::default());
        let more = match goal {
            Goal::Claim(claim) => {
                (self.subject.claims[claim].within / DEFAULT_DT).min(SPELLED_OUT) as usize
            }
            Goal::Flapping(_) => {
                stage.observe();
                50
            }
        };
        steps.extend(vec![Step::Tick(DEFAULT_DT); more + 2]);
        let mut shown = None;
        for (at, step) in steps.iter().enumerate() {
            if !matches!(step, Step::Tick(dt) if *dt <= DEFAULT_DT) {
                interruptions.clear();
            }
            let agent = match (step, goal) {
                (Step::Change { agent, slot, given }, _) => {
                    stage.change(*agent, *slot, given.clone());
                    None
                }
                (Step::Tick(dt), Goal::Claim(claim)) => {
                    stage.tick(*dt);
                    each(stage.standings[claim].broken).next()
                }
                (Step::Tick(dt), Goal::Flapping(leaf)) => {
                    stage.tick(*dt);
                    let (tree, now) = (self.subject.tree(), stage.now);
                    let mut news = stage.news().into_iter();
                    let flaps = news
                        .find(|(lane, it)| interruptions.note(tree, *lane, it, now) == Some(leaf));
                    flaps.map(|(lane, _)| lane)
                }
            };
            shown = agent.filter(|_| stage.alive != 0).map(|agent| (at, agent));
            if shown.is_some() || stage.alive == 0 {
                break;
            }
        }
        self.work = self.work.saturating_sub(stage.work + 4 * steps.len() as u64);
        let (last, agent) = shown?;
        steps.truncate(last + 1);
        Some(Finding { goal, agents, agent, steps })
    }
}

impl Attempt<'_, '_> {
    /// Keeps an edit of the steps if it still shows the goal, and is smaller.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<Step>)) -> bool {
        self.attempt_with(self.best.agents, edit)
    }

    fn attempt_with(&mut self, agents: usize, edit: impl FnOnce(&mut Vec<Step>)) -> bool {
        if self.shrinker.work == 0 {
            return false;
        }
        let mut steps = self.best.steps.clone();
        edit(&mut steps);
        if agents == self.best.agents && steps == self.best.steps {
            return false;
        }
        let found = self.shrinker.play(self.best.goal, agents, steps);
        let smaller = found.map(|it| (it.size(), it)).filter(|(size, _)| *size < self.size);
        smaller.map(|smaller| (self.size, self.best) = smaller).is_some()
    }

    /// Calls `visit` with each index of the steps, which may change meanwhile.
    fn each_step(&mut self, mut visit: impl FnMut(&mut Self, usize, Step)) {
        let mut at = 0;
        while let Some(step) = self.best.steps.get(at).cloned() {
            visit(self, at, step);
            at += 1;
        }
    }

    fn drop_stretches(&mut self) {
        let mut length = self.best.steps.len().next_power_of_two();
        while length > 1 {
            length /= 2;
            let mut at = 0;
            while at < self.best.steps.len() {
                let steps = &self.best.steps;
                let stretch = at..(at + length).min(steps.len());
                let is_tried = at >= length && steps[at - length..at] == steps[stretch.clone()];
                // Often the time is needed, and what happens in it is not.
                let ticks =
                    Vec::from_iter(steps[stretch.clone()].iter().filter(|it| is_tick(it)).cloned());
                let dropped = !is_tried
                    && (self.attempt(|steps| _ = steps.drain(stretch.clone()))
                        || !ticks.is_empty()
                            && self.attempt(|steps| _ = steps.splice(stretch, ticks)));
                at += if dropped { 0 } else { length };
            }
        }
    }

    /// Drops all changes of one input, or all but one, which then comes first.
    fn drop_slots(&mut self) {
        self.each_step(|this, _, step| {
            let Step::Change { agent: own, slot: same, .. } = step else { return };
            let is_other = |it: &Step| !matches!(*it, Step::Change { agent, slot, .. } if (agent, slot) == (own, same));
            _ = this.attempt(|steps| steps.retain(is_other))
                || this.attempt(|steps| {
                    steps.retain(is_other);
                    steps.insert(0, step);
                });
        });
    }

    fn drop_agents(&mut self) {
        for gone in (0..self.best.agents).rev() {
            if self.shrinker.keeps_agents || self.best.agents == 1 {
                return;
            }
            self.attempt_with(self.best.agents - 1, |steps| {
                steps.retain(|step| !matches!(step, Step::Change { agent, .. } if *agent == gone));
                for step in steps {
                    if let Step::Change { agent, .. } = step {
                        *agent -= usize::from(*agent > gone);
                    }
                }
            });
        }
    }

    /// Puts ticks of the usual length in place of the others.
    fn even_ticks(&mut self) {
        let usual = |seconds: f64| {
            let count = (seconds / DEFAULT_DT - 0.01).ceil().clamp(1.0, SPELLED_OUT);
            vec![Step::Tick(DEFAULT_DT); count as usize]
        };
        self.each_step(|this, at, step| {
            let Step::Tick(dt) = step else { return };
            let steps = &this.best.steps;
            if at > 0 && is_tick(&steps[at - 1]) && steps[at - 1] == step {
                return;
            }
            let alike = steps[at..].iter().take_while(|it| **it == step).count();
            let all = Vec::from_iter(steps[at..].iter().map_while(|it| match it {
                Step::Tick(dt) => Some(*dt),
                Step::Change { .. } => None,
            }));
            let (total, count) = (all.iter().sum::<f64>(), all.len());
            let long = vec![Step::Tick(f64::from(total.ceil() as f32))];
            let options = [
                (count, usual(total)),
                (alike, vec![Step::Tick(DEFAULT_DT); alike]),
                (alike, usual(dt * alike as f64)),
                (count, usual(total + 1.0)),
                (count, long),
            ];
            _ = options.into_iter().any(|(count, ticks)| {
                this.attempt(|steps| _ = steps.splice(at..at + count, ticks))
            });
        });
    }

    /// Moves a change across the ticks before it or after it, which may then join others.
    fn move_changes(&mut self) {
        self.each_step(|this, at, step| {
            if is_tick(&step) {
                return;
            }
            let (before, after) = this.best.steps.split_at(at);
            let last_tick = before.iter().rposition(is_tick).unwrap_or(0);
            let earlier =
                before[..last_tick].iter().rposition(|it| !is_tick(it)).map_or(0, |it| it + 1);
            let next_tick = after.iter().position(is_tick).unwrap_or(0);
            let later = after[next_tick..].iter().position(|it| !is_tick(it));
            let places = [0, earlier].into_iter().chain(later.map(|it| at + next_tick + it - 1));
            _ = places.into_iter().any(|to| {
                this.attempt(|steps| {
                    let step = steps.remove(at);
                    steps.insert(to, step);
                })
            });
        });
    }

    fn simplify_values(&mut self) {
        let inputs = &self.shrinker.subject.inputs;
        self.each_step(|this, at, step| {
            let Step::Change { agent, slot, given } = step else { return };
            let Some(domain) = &inputs.slots[slot].domain else { return };
            // A mock for all arguments is plainer than one for some.
            let wide =
                inputs.mocks.iter().find(|mocks| mocks.iter().skip(1).any(|it| it.result == slot));
            if let Some(mocks) = wide {
                let wide = Step::Change { agent, slot: mocks[0].result, given: given.clone() };
                if given != Given::Nothing && this.widen(at, wide) {
                    return;
                }
            }
            let mut others = domain.plainer(&given);
            others.retain(|other| wordiness(other) < wordiness(&given));
            others.sort_by_cached_key(wordiness);
            others.dedup();
            _ = others
                .into_iter()
                .take(OTHER_VALUES)
                .any(|given| this.attempt(|steps| steps[at] = Step::Change { agent, slot, given }));
        });
    }

    fn widen(&mut self, at: usize, wide: Step) -> bool {
        // It counts as smaller, though its size is the same.
        self.size[4] += 1;
        let is_kept = self.attempt(|steps| steps[at] = wide);
        self.size = self.best.size();
        is_kept
    }
}
