//! Whether anything would notice a condition's change, and the `abort` that would see to it.

use spinney_lang::catalogue::{Builtin, Category};
use spinney_lang::ir::Abort;

use super::Telling;
use super::words::{abort_setting, listed, on};
use crate::Reason;
use crate::format::{Input, Refusal, Status, Write, Writer};

/// How a watch stands toward the nearest running composite above it.
enum View {
    /// That composite observes it.
    Observed(usize),
    /// That composite runs it again on every tick.
    Rerun(usize),
    /// It would be observed if these composites had these settings.
    Unobserved(Vec<(usize, Abort)>),
    /// This composite can neither export nor observe it.
    Blocked(usize),
}

impl Telling<'_> {
    /// Says who observes a condition or a cooldown that has run, if a running composite has gone on
    /// past it.
    pub(super) fn observation(&mut self, watch: usize) {
        let (model, title) = (self.model, self.model.title(watch));
        let Some(view) = self.view(watch) else { return };
        let (reason, node, text) = match view {
            View::Rerun(by) => {
                (Reason::Observed, by, format!("{} tries it again on every tick.", model.title(by)))
            }
            _ if model.builtin(watch) == Some(Builtin::Chance) => {
                let text = format!(
                    "{title} leaves no watch: it is drawn again only when its branch starts again."
                );
                (Reason::Unobserved, watch, text)
            }
            View::Observed(by) => (
                Reason::Observed,
                by,
                format!("{} observes it, and has seen no change since.", model.title(by)),
            ),
            View::Unobserved(mends) => {
                let mend = |&(node, abort): &(usize, Abort)| {
                    format!("`{}` on {}", abort_setting(abort), model.title(node))
                };
                let text = format!(
                    "Nothing observes {title}, so a change goes unnoticed. Set {}.",
                    listed(mends.iter(), mend)
                );
                (Reason::Unobserved, mends[0].0, text)
            }
            View::Blocked(by) => {
                let text = format!(
                    "Nothing observes {title}, as {} passes no watch on. Put the condition before it, in a sequence with an `abort`.",
                    model.title(by)
                );
                (Reason::Unobserved, by, text)
            }
        };
        self.detail(reason, node, 0, text);
        if reason == Reason::Unobserved {
            self.missed(watch);
        }
    }

    /// Speaks up only if `watch` may well have changed, and nothing observes it.
    pub(super) fn stale(&mut self, watch: usize) {
        let is_unobserved =
            matches!(self.view(watch), Some(View::Unobserved(_) | View::Blocked(_)));
        // A branch that is still answering one event is seldom meant to begin again for the next.
        let has_missed =
            self.state.node(watch).status == Status::Failure && self.missed_event(watch).is_some();
        if is_unobserved && (has_missed || self.is_outdated(watch)) {
            self.observation(watch);
        }
    }

    /// Whether a write may have turned an `if`. Those of its own sequence don't count: to observe
    /// them would have the branch abort itself.
    fn is_outdated(&self, watch: usize) -> bool {
        let (model, state) = (self.model, self.state);
        let composite = model.upward(watch).find(|&it| model.category(it) == Category::Composite);
        let sequence = composite.filter(|&it| model.is_sequence(it));
        let is_own = |write: Write| matches!(write.writer, Writer::Node(node) if model.upward(node).any(|it| Some(it) == sequence));
        let is_news = |input: &Input| {
            !input.old.is(&input.new.value.0) && !input.new.write.is_some_and(is_own)
        };
        state.inputs(watch).iter().any(is_news)
            && model.outcome(watch, &state.vars) != state.node(watch).held
    }

    /// What has changed since the watch was left.
    fn missed(&mut self, watch: usize) {
        let (model, state) = (self.model, self.state);
        if self.changes(&state.inputs(watch))
            && let Some(now) = model.outcome(watch, &state.vars)
        {
            let still = if state.node(watch).held == Some(now) { "still " } else { "" };
            let text = format!("{} would {still}be {now} now.", model.title(watch));
            self.detail(Reason::Condition, watch, state.tick, text);
        }
        if let Some((event, tick)) = self.missed_event(watch) {
            let text = format!("The event {} was delivered {}.", self.delivery(event), on(tick));
            self.detail(Reason::Event, watch, tick, text);
        }
    }

    fn missed_event(&self, watch: usize) -> Option<(usize, u64)> {
        let event = self.model.event(watch)?;
        let &(tick, _) = self.state.deliveries.get(&event)?;
        (tick > self.state.node(watch).ended).then_some((event, tick))
    }

    /// `None` for a node that could leave no watch, or that no running composite has gone past.
    fn view(&self, watch: usize) -> Option<View> {
        use Builtin::{Fail, ReactiveSelector, ReactiveSequence, Succeed, UtilitySelector};
        let (model, state) = (self.model, self.state);
        let is_condition = model.category(watch) == Category::Condition
            && !matches!(model.builtin(watch), Some(Succeed | Fail));
        if !is_condition && !matches!(state.node(watch).refusal, Some(Refusal::Cooldown(_))) {
            return None;
        }
        let observer = model.upward(watch).find(|&node| state.is_running(node))?;
        if model.category(observer) != Category::Composite {
            return None;
        }
        let between = model.upward(watch).take_while(|&node| node != observer);
        let between: Vec<_> =
            between.filter(|&node| model.category(node) == Category::Composite).collect();

        let mut mends = Vec::new();
        match (model.builtin(observer), model.abort(observer)) {
            (Some(ReactiveSelector | ReactiveSequence), _) => return Some(View::Rerun(observer)),
            (Some(UtilitySelector), _) | (_, Some(Abort::Own | Abort::Both)) => {}
            (_, None) => return None,
            // What a child exports is observed whatever the setting.
            (_, Some(_)) if !between.is_empty() => {}
            (_, Some(Abort::None)) => mends.push((observer, Abort::Own)),
            (_, Some(Abort::Lower)) => mends.push((observer, Abort::Both)),
        }
        for composite in between {
            match model.abort(composite) {
                None => return Some(View::Blocked(composite)),
                Some(Abort::None) => mends.push((composite, Abort::Lower)),
                Some(Abort::Own) => mends.push((composite, Abort::Both)),
                Some(Abort::Lower | Abort::Both) => {}
            }
        }
        Some(if mends.is_empty() { View::Observed(observer) } else { View::Unobserved(mends) })
    }
}
