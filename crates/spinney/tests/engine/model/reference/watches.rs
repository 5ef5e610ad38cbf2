//! Watches, retrying and displacing.

use std::collections::BTreeMap;

use spinney::observe::Change;
use spinney::{Status, Value};
use spinney_lang::catalogue::{Builtin, Category};
use spinney_lang::ir::{Abort, Arg, NodeId, VarId};

use super::super::trace::{Seen, Why, alike};
use super::agent::Agent;

pub enum Watch {
    Failure,
    /// With the entities that the run stored.
    Success(Vec<Value>),
}

/// A retry that has not displaced anything yet.
pub struct Retry {
    composite: NodeId,
    child: NodeId,
    /// The children whose defers and watches go when it displaces.
    later: Vec<NodeId>,
    pub took_event: bool,
    /// What each variable held before the retry's first `out` value.
    earlier: BTreeMap<VarId, Value>,
}

impl Agent<'_> {
    pub fn clear_watches(&mut self, node: NodeId) {
        self.states[node].watch = None;
        self.children(node).iter().for_each(|&child| self.clear_watches(child));
    }

    pub fn abort_mode(&self, node: NodeId) -> Abort {
        if let Some(Arg::Abort(mode)) = self.nodes[node].args.first() { *mode } else { Abort::None }
    }

    /// The nodes whose watches `child` exports, and with `own` its parent's own for it.
    fn observed(&self, child: NodeId, own: bool) -> Vec<NodeId> {
        let (mut way, mut end) = (vec![child], child);
        while self.category(end) == Category::Decorator {
            end = self.children(end)[0];
            way.push(end);
        }
        if matches!(self.abort_mode(end), Abort::Lower | Abort::Both) {
            way.extend(self.children(end).iter().flat_map(|&inner| self.observed(inner, true)));
        } else if !own {
            way.clear();
        }
        way
    }

    /// Those of a condition's `out` values that are entities and have a variable.
    pub fn entities(&self, node: NodeId, outs: &[(usize, Value)]) -> Vec<Value> {
        let counts = |(index, value): &&(usize, Value)| {
            matches!((&self.nodes[node].args[*index], value), (Arg::Out(_), Value::Entity(_)))
        };
        outs.iter().filter(counts).map(|(_, value)| value.clone()).collect()
    }

    fn change(&self, node: NodeId) -> Option<Change> {
        let watch = self.states[node].watch.as_ref()?;
        if self.builtin(node) == Some(Builtin::Cooldown) {
            return self.has_reached(self.states[node].deadline).then_some(Change::ToSuccess);
        }
        match (watch, self.look(node)) {
            (Watch::Failure, now) => now.map(|_| Change::ToSuccess),
            (Watch::Success(_), None) => Some(Change::ToFailure),
            (Watch::Success(stored), Some(outs)) => {
                (*stored != self.entities(node, &outs)).then_some(Change::OtherEntity)
            }
        }
    }

    /// Whether one of the watches that `composite` observes for `child` has changed. An observer is
    /// told of the first, as written.
    pub fn notices_change(&mut self, composite: NodeId, child: NodeId, own: bool) -> bool {
        let mut watches = self.observed(child, own).into_iter();
        let Some((node, change)) = watches.find_map(|node| Some((node, self.change(node)?))) else {
            return false;
        };
        self.reached.push(match (self.builtin(node), change) {
            (Some(Builtin::Cooldown), _) => "a cooldown's watch changed",
            (Some(Builtin::Received), _) => "an event's watch changed",
            (Some(_), _) => "an expression's watch changed",
            (None, Change::OtherEntity) => "a condition gave another entity",
            (None, _) => "a condition's watch changed",
        });
        self.seen.push(Seen::WatchChanged { composite, child, node, change });
        true
    }

    /// Writes the variable of an `out` argument, if it has one.
    pub fn store(&mut self, node: NodeId, index: usize, value: Value) {
        let Arg::Out(var) = self.nodes[node].args[index] else { return };
        if let Some(retry) = &mut self.retry {
            retry.earlier.entry(var).or_insert_with(|| self.values[var].clone());
        }
        self.write(var, value);
    }

    /// Gives the child's result, or `None` if the retry was quiet.
    pub fn retry(
        &mut self,
        composite: NodeId,
        child: NodeId,
        go_on: Status,
        later: &[NodeId],
    ) -> Option<Status> {
        self.seen.push(Seen::Retrying { composite, child });
        let retry = Retry {
            composite,
            child,
            later: later.to_vec(),
            took_event: false,
            earlier: BTreeMap::new(),
        };
        assert!(self.retry.replace(retry).is_none(), "all that a retry enters is new");
        let status = self.tick(child);
        let Some(retry) = &self.retry else { return Some(status) };
        let differs = |(&var, earlier): (&VarId, &Value)| {
            !alike(&self.values[var..=var], std::slice::from_ref(earlier), |a, b| a == b)
        };
        let rule = match status {
            _ if status != go_on => "displaced by a result",
            Status::Success if retry.took_event => "displaced by taking an event",
            Status::Success if retry.earlier.iter().any(differs) => "displaced by an out value",
            _ => {
                self.retry = None;
                self.reached.push("a quiet retry");
                return None;
            }
        };
        self.displace(rule);
        Some(status)
    }

    /// Does nothing outside a retry.
    pub fn displace(&mut self, rule: &'static str) {
        let Some(Retry { composite, child: winner, later, earlier, .. }) = self.retry.take() else {
            return;
        };
        self.reached.push(rule);
        let stored: Vec<_> = earlier.keys().map(|&var| (var, self.values[var].clone())).collect();
        for (var, value) in earlier {
            self.reached.push("put an out value back");
            self.write(var, value);
        }
        for &loser in self.children(composite).iter().filter(|&&child| child != winner) {
            self.abort(loser, Why::Displaced { composite, winner });
        }
        if later.iter().any(|&child| self.states[child].armed) {
            self.reached.push("displacing ran a defer");
        }
        self.run_defers(&later);
        later.into_iter().for_each(|child| self.clear_watches(child));
        stored.into_iter().for_each(|(var, value)| self.write(var, value));
    }
}
