//! Events, and interruptions, which become events.

use std::collections::HashSet;

use spinney_lang::catalogue::Builtin;

use super::Mapper;
use super::declarations::{ParamUse, Request};
use crate::model::{Behavior, Task};
use crate::names::{excerpt, snake_case};
use crate::output::{Call, Expr, Head, Kind, Node, Op};
use crate::value::{Literal, Type};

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
        let call = self.event(task, Builtin::Send, "argument")?;
        let group = task.operand("group").map(|operand| operand.constant());
        if !matches!(group, None | Some(Some(Literal::Int(0)))) {
            self.note("Its group is left out: an object has one agent here, which gets the event.");
        }
        let send = |call| Node::from(Head::Event(Builtin::Send, None, call));
        let target = task.operand("targetGameObject").filter(|it| it.literal.ty() == Type::ENTITY);
        let Some(target) = target.filter(|it| it.constant() != Some(&Literal::Null)) else {
            return Some(send(call));
        };
        self.note(
            "`send_to` finds an agent by its entity, so the game has to give each agent one.",
        );
        let send_to =
            |who: &Expr, call| Node::from(Head::Event(Builtin::SendTo, Some(who.clone()), call));
        let Some(who) = self.variable(target).map(Expr::Variable) else {
            let who = self.made_up(task, "receiver", target);
            return Some(send_to(&Expr::Variable(who), call));
        };
        // Given no object, the task sent to its own.
        let has_target = who.clone().op(Op::NotEqual, Literal::Null.into());
        Some(Node::if_else(has_target, send_to(&who, call.clone()), send(call)))
    }

    pub(super) fn has_received_event(&mut self, task: &Task) -> Option<Node> {
        let call = self.event(task, Builtin::Received, "storedValue")?;
        Some(Head::Event(Builtin::Received, None, call).into())
    }

    /// `fields` is the name of the task's three fields for values, less their numbers.
    fn event(&mut self, task: &Task, node: Builtin, fields: &str) -> Option<Call> {
        let Some(Literal::Text(name)) = task.operand("eventName")?.constant() else {
            self.note("An event's name can't come from a variable here.");
            return None;
        };
        self.note(TIMING);
        let comment = if snake_case(name) == *name { String::new() } else { excerpt(name) };
        let request = Request { comment, ..Request::new(Kind::Event, name, name) };
        let mut call = self.cx.declarations.call(request);
        for number in 1..=3 {
            let source = format!("{fields}{number}");
            let Some(operand) = task.operand(&source) else { continue };
            let is_variable = operand.variable.is_some();
            let is_empty = operand.unset || matches!(operand.literal, Literal::Null);
            if is_variable || (node == Builtin::Send && !is_empty) {
                let field = &format!("value{number}");
                let value = self.expression(&source, operand);
                self.pass(&mut call, ParamUse::new(field, operand.literal.ty()), Some(value));
            }
        }
        Some(call)
    }

    fn interruption(&mut self, node: Builtin, id: i32, success: bool) -> Node {
        let wanted = format!("interrupt {id} {}", if success { "success" } else { "failure" });
        let key = format!("\0{wanted} of {}", self.name);
        Head::Event(node, None, self.cx.declarations.call(Request::new(Kind::Event, &key, &wanted)))
            .into()
    }

    pub(super) fn interrupt(&mut self, task: &Task, child: Node) -> Node {
        let mut racers = Vec::new();
        for success in [true, false] {
            if self.interrupts.0.contains(&(task.id, success)) {
                let received = self.interruption(Builtin::Received, task.id, success);
                let waits = Node::parent(Builtin::UntilSuccess, [received]);
                racers.push(if success {
                    waits
                } else {
                    Node::parent(Builtin::ReturnFailure, [waits])
                });
            }
        }
        self.note(if racers.is_empty() {
            "No Perform Interruption names this Interrupt."
        } else {
            "An interruption is an event here, so it takes effect on the next tick. Conditions \
             inside the `race` can't abort branches outside it."
        });
        racers.push(child);
        Node::parent(Builtin::Race, racers)
    }

    pub(super) fn perform_interruption(&mut self, task: &Task) -> Node {
        let test = self.flag(task, "interruptSuccess");
        if task.task_ids("interruptTasks").next().is_none() {
            self.note("It named no Interrupt.");
        }
        let mut sends = |success| {
            let ids = task.task_ids("interruptTasks");
            Node::all(ids.map(|id| self.interruption(Builtin::Send, id, success)).collect())
        };
        match task.flag("interruptSuccess") {
            Some(success) => sends(success),
            None => Node::if_else(test, sends(true), sends(false)),
        }
    }
}
