//! Decorators and subtrees.

use std::time::Duration;

use spinney::Status::{self, Failure, Running, Success};
use spinney_lang::catalogue::Builtin;
use spinney_lang::ir::{NodeId, Scope};

use super::super::trace::{Seen, Why};
use super::agent::Agent;
use super::eval::{int, items};
use super::watches::Watch;

impl Agent<'_> {
    pub fn tick_decorator(&mut self, node: NodeId, starts: bool) -> Status {
        let child = self.children(node)[0];
        let Some(builtin) = self.builtin(node) else {
            for (var, declared) in self.vars.iter().enumerate() {
                if starts && declared.scope == Scope::Local(node) {
                    self.write(var, self.initial(var));
                }
            }
            return self.tick(child);
        };
        match builtin {
            Builtin::Repeat | Builtin::UntilSuccess | Builtin::UntilFailure | Builtin::ForEach => {
                return self.tick_loop(node, builtin, starts);
            }
            Builtin::Priority if starts => self.states[node].flag = self.flag(node, 1),
            Builtin::Timeout if starts => {
                self.states[node].deadline = self.after(self.number(node, 0))
            }
            Builtin::Timeout if self.has_reached(self.states[node].deadline) => {
                self.reached.push("timed out");
                self.abort(child, Why::Node(node));
                return Failure;
            }
            Builtin::Cooldown if starts => {
                let deadline = self.states[node].deadline;
                if !self.has_reached(deadline) {
                    self.reached.push("a cooldown refused");
                    self.states[node].watch = Some(Watch::Failure);
                    self.seen.push(Seen::Refused(
                        node,
                        Some(Duration::from_nanos(deadline - self.clock)),
                    ));
                    return Failure;
                }
                self.states[node].number = self.number(node, 0);
                self.states[node].flag = self.flag(node, 1);
            }
            Builtin::Limit
                if starts && self.states[node].successes >= int(&self.arg(node, 0).unwrap()) =>
            {
                self.reached.push("a limit refused");
                self.seen.push(Seen::Refused(node, None));
                return Failure;
            }
            _ => {}
        }
        let status = self.tick(child);
        match (builtin, status) {
            (_, Running) => {}
            (Builtin::Invert, _) => return (status == Failure).into(),
            (Builtin::ReturnSuccess, _) => return Success,
            (Builtin::ReturnFailure, _) => return Failure,
            (Builtin::Cooldown, _) if status == Success || self.states[node].flag => {
                self.begin_cooldown(node)
            }
            (Builtin::Limit, Success) => self.states[node].successes += 1,
            _ => {}
        }
        status
    }

    pub fn begin_cooldown(&mut self, node: NodeId) {
        self.states[node].deadline = self.after(self.states[node].number);
    }

    fn tick_loop(&mut self, node: NodeId, builtin: Builtin, starts: bool) -> Status {
        let child = self.children(node)[0];
        if starts && builtin == Builtin::ForEach {
            self.states[node].items = items(&self.arg(node, 0).unwrap()).iter().cloned().collect();
            self.states[node].passes_left = Some(self.states[node].items.len() as i32);
        } else if starts {
            self.states[node].passes_left = self.arg(node, 0).as_ref().map(int);
            self.states[node].flag = builtin == Builtin::Repeat && self.flag(node, 1);
        }
        let mut may_begin = true;
        loop {
            if !self.states[child].running {
                match &mut self.states[node].passes_left {
                    Some(..=0) => {
                        return matches!(builtin, Builtin::Repeat | Builtin::ForEach).into();
                    }
                    _ if !may_begin => return Running,
                    Some(left) => *left -= 1,
                    None => {}
                }
                may_begin = false;
                if let Some(item) = self.states[node].items.pop_front() {
                    self.store(node, 1, item);
                }
            }
            match (builtin, self.tick(child)) {
                (_, Running) => return Running,
                (Builtin::UntilSuccess, Success) | (Builtin::UntilFailure, Failure) => {
                    return Success;
                }
                (Builtin::ForEach, Failure) => return Failure,
                (Builtin::Repeat, Failure) if self.states[node].flag => return Failure,
                _ => {}
            }
        }
    }
}
