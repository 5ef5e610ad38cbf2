//! Composites.

use spinney::Status::{self, Failure, Running, Success};
use spinney::Value;
use spinney_lang::catalogue::Builtin;
use spinney_lang::ir::{Abort, NodeId};

use super::super::trace::{Exact, Seen, Why};
use super::agent::Agent;

fn beats(a: f32, b: f32) -> bool {
    a > b || (b.is_nan() && !a.is_nan())
}

/// Highest first, with ties as they stand and NaN last.
fn ranked(mut scored: Vec<(NodeId, f32)>) -> Vec<(NodeId, f32)> {
    scored.sort_by(|a, b| beats(b.1, a.1).cmp(&beats(a.1, b.1)));
    scored
}

impl Agent<'_> {
    pub fn tick_composite(&mut self, node: NodeId, starts: bool) -> Status {
        if starts {
            self.children(node).iter().for_each(|&child| self.states[child].done = false);
        }
        match self.builtin(node).unwrap() {
            Builtin::Sequence | Builtin::RandomSequence => self.tick_ordered(node, starts, Success),
            Builtin::Parallel => self.tick_parallel(node, Some(Success)),
            Builtin::ParallelSelector => self.tick_parallel(node, Some(Failure)),
            Builtin::Race => self.tick_parallel(node, None),
            Builtin::ReactiveSequence => self.tick_reactive_sequence(node),
            Builtin::UtilitySelector => self.tick_utility(node, starts),
            _ => self.tick_ordered(node, starts, Failure),
        }
    }

    fn scores(&mut self, node: NodeId) -> Vec<(NodeId, f32)> {
        let scored = self.children(node).iter().map(|&child| {
            let score = self.number(child, 0);
            self.seen.push(Seen::Scored(child, Exact(vec![Value::Float(score)])));
            (child, score)
        });
        ranked(scored.collect())
    }

    fn shuffle(&mut self, node: NodeId) -> Vec<(NodeId, f32)> {
        let keyed = self.children(node).iter().filter_map(|&child| {
            let is_weighted = self.builtin(child) == Some(Builtin::Weight);
            let weight = if is_weighted { self.number(child, 0) } else { 1.0 };
            (weight > 0.0).then(|| (child, libm::logf(1.0 - self.random.unit()) / weight))
        });
        ranked(keyed.collect())
    }

    fn tick_ordered(&mut self, node: NodeId, starts: bool, go_on: Status) -> Status {
        let builtin = self.builtin(node).unwrap();
        if starts {
            let order = match builtin {
                Builtin::PrioritySelector => self.scores(node),
                Builtin::RandomSequence | Builtin::RandomSelector => self.shuffle(node),
                _ => self.children(node).iter().map(|&child| (child, 0.0)).collect(),
            };
            self.states[node].order = order.into_iter().map(|(child, _)| child).collect();
        }
        let order = self.states[node].order.clone();
        let mut next = order.iter().position(|&child| self.states[child].running).unwrap_or(0);
        let guards_itself = matches!(self.abort_mode(node), Abort::Own | Abort::Both);
        for (place, &child) in order[..next].iter().enumerate() {
            if builtin != Builtin::ReactiveSelector
                && !self.notices_change(node, child, guards_itself)
            {
                continue;
            }
            match self.retry(node, child, go_on, &order[place + 1..]) {
                None => continue,
                Some(status) if status != go_on => return status,
                Some(_) => {
                    self.reached.push("went on after displacing");
                    next = place + 1;
                    break;
                }
            }
        }
        order[next..]
            .iter()
            .map(|&child| self.tick(child))
            .find(|status| *status != go_on)
            .unwrap_or(go_on)
    }

    /// `all` is the result that takes every child to give.
    fn tick_parallel(&mut self, node: NodeId, all: Option<Status>) -> Status {
        for &child in self.children(node) {
            if self.states[child].done {
                continue;
            }
            match self.tick(child) {
                Running => {}
                status if Some(status) == all => self.states[child].done = true,
                status => {
                    self.abort_children(node, Why::Node(node));
                    return status;
                }
            }
        }
        all.filter(|_| self.children(node).iter().all(|&child| self.states[child].done))
            .unwrap_or(Running)
    }

    fn tick_reactive_sequence(&mut self, node: NodeId) -> Status {
        let children = self.children(node);
        for (place, &child) in children.iter().enumerate() {
            let status = self.tick(child);
            if status != Success {
                children[place + 1..].iter().for_each(|&later| self.abort(later, Why::Node(node)));
                return status;
            }
        }
        Success
    }

    fn tick_utility(&mut self, node: NodeId, starts: bool) -> Status {
        if starts {
            self.states[node].number = self.number(node, 0);
        }
        for &child in self.children(node) {
            if self.states[child].done && self.notices_change(node, child, true) {
                self.reached.push("came back from being out");
                self.states[child].done = false;
            }
        }
        let ranking = self.scores(node);
        if let Some(&(running, score)) =
            ranking.iter().find(|(child, _)| self.states[*child].running)
        {
            let (child, status) = self
                .challenge(node, &ranking, running, score)
                .unwrap_or_else(|| (running, self.tick(running)));
            if status != Failure {
                return status;
            }
            self.states[child].done = true;
        }
        for (child, _) in ranking {
            if !self.states[child].done {
                match self.tick(child) {
                    Failure => self.states[child].done = true,
                    status => return status,
                }
            }
        }
        Failure
    }

    /// Retries the children that beat the running one's score, `bar`, and gives the one that displaced, if any.
    fn challenge(
        &mut self,
        node: NodeId,
        ranking: &[(NodeId, f32)],
        running: NodeId,
        bar: f32,
    ) -> Option<(NodeId, Status)> {
        for &(child, score) in ranking {
            let is_better =
                score > bar + self.states[node].number || (bar.is_nan() && !score.is_nan());
            if child == running || self.states[child].done || !is_better {
                continue;
            }
            if self.states[running].flag {
                self.reached.push("held against a better score");
                return None;
            }
            if let Some(status) = self.retry(node, child, Failure, &[]) {
                self.reached.push("displaced by a better score");
                return Some((child, status));
            }
            self.states[child].done = true;
        }
        None
    }
}
