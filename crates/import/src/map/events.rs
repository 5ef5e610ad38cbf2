//! Events, and interruptions, which become events.

use std::collections::HashSet;

use super::{Mapper, if_else};
use crate::declarations::{Argument, Call, Kind, Request};
use crate::literal::Literal;
use crate::model::{Behavior, Task};
use crate::node::Node;

const TIMING: &str = "Here an event arrives on the next tick, and is gone after it. To have events \
                      wait for their receivers, declare them with `keep SECONDS`.";

/// The ID of each Interrupt, with each result that a Perform Interruption can give it.
pub(super) struct Interrupts(HashSet<(i32, bool)>);

impl Interrupts {
    pub fn new(behavior: &Behavior) -> Self {
        let mut results = HashSet::new();
        for task in behavior.tasks().filter(|task| task.is("PerformInterruption")) {
            let given = task.flag("interruptSuccess");
            for success in [false, true].into_iter().filter(|&it| given != Some(!it)) {
                results.extend(task.task_ids("interruptTasks").map(|id| (id, success)));
            }
        }
        Self(results)
    }
}

impl Mapper<'_, '_> {
    pub(super) fn send_event(&mut self, task: &Task) -> Option<Node> {
        let target = task.operand("targetGameObject").map(|operand| operand.constant());
        if !matches!(target, None | Some(Some(Literal::Object(None)))) {
            self.note("`send` reaches only this agent, and this event is for another object.");
            return None;
        }
        let call = self.event(task, "send", "argument")?;
        let group = task.operand("group").map(|operand| operand.constant());
        if !matches!(group, None | Some(Some(Literal::Int(0)))) {
            self.note("Its group is left out: the event goes to this agent.");
        }
        Some(call.into())
    }

    pub(super) fn has_received_event(&mut self, task: &Task) -> Option<Node> {
        Some(self.event(task, "received", "storedValue")?.into())
    }

    /// `fields` is the name of the task's three fields for values, less their numbers.
    fn event(&mut self, task: &Task, node: &'static str, fields: &str) -> Option<Call> {
        let Some(Literal::Text(name)) = task.operand("eventName")?.constant() else {
            self.note("An event's name can't come from a variable here.");
            return None;
        };
        self.note_once(TIMING);
        let request = Request { origin: Some(name), ..Request::new(Kind::Event, name, name) };
        let mut call = self.cx.declarations.call(node, request);
        for number in 1..=3 {
            let source = format!("{fields}{number}");
            let Some(operand) = task.operand(&source) else { continue };
            let is_variable = operand.variable.is_some();
            let is_empty = operand.unset || matches!(operand.literal, Literal::Object(None));
            if is_variable || (node == "send" && !is_empty) {
                let field = &format!("value{number}");
                let (ty, text) = (operand.literal.ty(), self.expression(&source, operand));
                self.pass(&mut call, Argument { field, wanted: field, ty, text, is_variable });
            }
        }
        Some(call)
    }

    fn interruption(&mut self, node: &'static str, id: i32, success: bool) -> Node {
        let wanted = format!("interrupt {id} {}", if success { "success" } else { "failure" });
        let key = format!("\0{wanted} of {}", self.name);
        self.cx.declarations.call(node, Request::new(Kind::Event, &key, &wanted)).into()
    }

    pub(super) fn interrupt(&mut self, task: &Task, child: Node) -> Node {
        let mut racers = Vec::new();
        for success in [true, false] {
            if self.interrupts.0.contains(&(task.id, success)) {
                let received = self.interruption("received", task.id, success);
                let waits = Node::parent("until_success", [received]);
                racers.push(if success { waits } else { Node::parent("return_failure", [waits]) });
            }
        }
        self.note(if racers.is_empty() {
            "No Perform Interruption names this Interrupt."
        } else {
            "An interruption is an event here, so it takes effect on the next tick. Conditions \
             inside the `race` can't abort branches outside it."
        });
        racers.push(child);
        Node::parent("race", racers)
    }

    pub(super) fn perform_interruption(&mut self, task: &Task) -> Node {
        let test = self.flag(task, "interruptSuccess");
        if task.task_ids("interruptTasks").next().is_none() {
            self.note("It named no Interrupt.");
        }
        let mut sends = |success| {
            let ids = task.task_ids("interruptTasks");
            Node::all(ids.map(|id| self.interruption("send", id, success)).collect())
        };
        match task.flag("interruptSuccess") {
            Some(success) => sends(success),
            None => if_else(&test, sends(true), sends(false)),
        }
    }
}
