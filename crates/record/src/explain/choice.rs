//! Why a node was chosen: the decisions of the composites on the way down to it.

use spinney_lang::catalogue::{Builtin, Category};

use super::Telling;
use super::words::{MOST_LISTED, listed, on};
use crate::Reason;
use crate::format::Status;

/// A deep path tells only of this many composites, the nearest to the node.
const MOST_COMPOSITES: usize = 16;

impl Telling<'_> {
    pub(super) fn choice(&mut self, node: usize) {
        let model = self.model;
        // Clean-up runs because its sequence is over, whatever chose that.
        let defer =
            model.upward(node).skip(1).find(|&it| model.builtin(it) == Some(Builtin::Defer));
        if let Some(sequence) = defer.and_then(|defer| model.parent(defer)) {
            let text = format!("It is clean-up for {}.", model.title(sequence));
            self.detail(Reason::CleanUp, defer, self.state.node(node).started, text);
        }
        let steps = model.upward(node).take_while(|&it| Some(it) != defer);
        let steps = steps.filter_map(|child| Some((model.parent(child)?, child)));
        let steps = steps.filter(|&(parent, _)| model.selects(parent) || model.is_sequence(parent));
        let steps: Vec<_> = steps.take(MOST_COMPOSITES).collect();
        for &(composite, child) in steps.iter().rev() {
            if model.selects(composite) {
                self.selection(composite, child);
            } else {
                self.guards(composite, child);
            }
        }
    }

    fn selection(&mut self, selector: usize, chosen: usize) {
        let (model, state) = (self.model, self.state);
        let started = state.node(chosen).started;
        self.scores(selector);
        if model.is_shuffled(selector) {
            let text = format!(
                "{} drew {} {}.",
                model.title(selector),
                model.branch_title(chosen),
                on(started)
            );
            self.detail(Reason::Shuffled, selector, started, text);
        }
        let mut failed = self.children_run(selector);
        failed.retain(|&rival| {
            matches!(state.node(rival).status, Status::Failure | Status::Ended)
                && (model.is_shuffled(selector) || self.comes_before(selector, rival, chosen))
        });
        for &rival in failed.iter().take(MOST_LISTED) {
            self.passed_over(rival);
        }
        self.omitted(failed.len(), "Failed branches");
        self.takeover(chosen);
    }

    /// Says what a branch took over for, unless that is on this tick, and so told as an abort.
    pub(super) fn takeover(&mut self, branch: usize) {
        let (state, started) = (self.state, self.state.node(branch).started);
        let is_told =
            self.said.iter().any(|it| it.reason == Reason::Displaced && it.tick == Some(started));
        let is_known =
            |&watch: &usize| state.node(watch).shift.as_ref().is_some_and(|it| it.tick == started);
        if let Some(watch) = state.watch_behind(branch).filter(is_known).filter(|_| !is_told) {
            let (title, change) = (self.model.branch_title(branch), self.change(watch));
            self.detail(
                Reason::Displaced,
                watch,
                started,
                format!("{title} took over {}: {change}.", on(started)),
            );
            self.changed_inputs(watch);
        }
    }

    /// Whether a selector that is not shuffled prefers `first` to `second`.
    pub(super) fn comes_before(&self, selector: usize, first: usize, second: usize) -> bool {
        if !self.model.is_scored(selector) || self.is_tied(first, second) {
            return first < second;
        }
        self.score(first) > self.score(second) || self.score(second).is_nan()
    }

    pub(super) fn is_tied(&self, first: usize, second: usize) -> bool {
        let (a, b) = (self.score(first), self.score(second));
        a == b || a.is_nan() && b.is_nan()
    }

    fn score(&self, node: usize) -> f32 {
        self.state.node(node).score.map_or(f32::NAN, |(score, _)| score)
    }

    fn passed_over(&mut self, rival: usize) {
        let (model, culprits) = (self.model, self.find_culprits(rival));
        let Some(&first) = culprits.first() else { return };
        let (reason, clause) = self.result(first);
        let clauses = listed(culprits.iter(), |&culprit| self.result(culprit).1);
        let text = match culprits == [model.face(rival)] {
            true => clause + ".",
            false => format!("{} failed: {clauses}.", model.branch_title(rival)),
        };
        self.detail(reason, first, self.state.node(first).ended, text);
        culprits.into_iter().for_each(|culprit| self.stale(culprit));
    }

    /// The conditions that a sequence passed before it came to `step`.
    fn guards(&mut self, sequence: usize, step: usize) {
        let (model, state) = (self.model, self.state);
        // Later steps have run too, if a retry has turned the sequence back.
        let is_earlier = |child| child < step || child != step && model.is_shuffled(sequence);
        let passed = self.children_run(sequence).into_iter().filter(|&child| {
            is_earlier(child) && matches!(state.node(child).status, Status::Success | Status::Ended)
        });
        let conditions = passed.filter_map(|child| model.through_decorators(child).last());
        let conditions =
            conditions.filter(|&it| model.category(it) == Category::Condition && self.has_run(it));
        for condition in conditions.take(MOST_LISTED).collect::<Vec<_>>() {
            let (reason, clause) = self.result(condition);
            self.detail(reason, condition, state.node(condition).ended, clause + ".");
            self.stale(condition);
        }
        self.takeover(step);
    }

    /// Lists the scores of a priority or utility selector, best first.
    pub(super) fn scores(&mut self, selector: usize) {
        let (model, state) = (self.model, self.state);
        let scored =
            model.children(selector).iter().filter_map(|&it| Some((it, state.node(it).score?)));
        let mut scored: Vec<_> = scored.collect();
        // Adding zero makes -0.0 tie with 0.0.
        scored.sort_by(|(_, (a, _)), (_, (b, _))| match a.is_nan() || b.is_nan() {
            true => a.is_nan().cmp(&b.is_nan()),
            false => (b + 0.0).total_cmp(&(a + 0.0)),
        });
        let Some(tick) = scored.iter().map(|(_, (_, tick))| *tick).max() else { return };
        let list = listed(scored.iter(), |&(child, (score, _))| {
            format!("{} {score}", model.branch_title(child))
        });
        self.detail(
            Reason::Scores,
            selector,
            tick,
            format!("The scores {} were {list}.", on(tick)),
        );
    }
}
