//! The built-in decorators.

use spinney_lang::ir::Type;

use super::{Mapper, choose};
use crate::declarations::{Kind, Request, applied};
use crate::literal::Literal;
use crate::model::{Task, Value};
use crate::node::Node;

type Mapping = fn(&mut Mapper, &Task, Node) -> Node;

fn mapping(task: &Task) -> Option<Mapping> {
    let ("", name) = task.builtin()? else { return None };
    Some(match name {
        "Inverter" => |_, _, child| Node::parent("invert", [child]),
        "ReturnSuccess" => |_, _, child| Node::parent("return_success", [child]),
        "ReturnFailure" => |_, _, child| Node::parent("return_failure", [child]),
        "UntilSuccess" => |_, _, child| Node::parent("until_success", [child]),
        "UntilFailure" => {
            |mapper, _, child| {
                mapper.note("Here it succeeds when its child fails; Behavior Designer may pass the failure on.");
                Node::parent("until_failure", [child])
            }
        }
        "Repeater" => |mapper, task, child| mapper.repeater(task, child),
        "Cooldown" => |mapper, task, child| mapper.cooldown(task, child),
        "ConditionalEvaluator" => |mapper, task, child| mapper.evaluator(task, child),
        "Interrupt" => |mapper, task, child| mapper.interrupt(task, child),
        "TaskGuard" => |mapper, task, child| mapper.guard(task, child),
        _ => return None,
    })
}

pub(super) fn is_native(task: &Task) -> bool {
    mapping(task).is_some()
}

impl Mapper<'_, '_> {
    pub(super) fn decorator(&mut self, task: &Task, children: Vec<Node>) -> Node {
        match children.len() {
            0 => self.note("It had no child, so `succeed` stands for one."),
            1 => {}
            _ => self.note("It had several children, which a `sequence` now holds."),
        }
        let child = Node::all(children);
        match mapping(task) {
            Some(mapping) => mapping(self, task, child),
            None => child,
        }
    }

    fn repeater(&mut self, task: &Task, child: Node) -> Node {
        let (forever, stops) = (self.flag(task, "repeatForever"), self.flag(task, "endOnFailure"));
        let mut args = Vec::new();
        if forever != "true" {
            let count = self.read_or(task, "count", Literal::Int(1));
            args.push(choose(&forever, &i32::MAX.to_string(), &count));
            if stops != "true" {
                self.note("Here it succeeds after its last pass, even if that pass failed.");
            }
        }
        if task.flag("repeatForever").is_none() {
            self.note("Here `repeatForever` is read once, when the loop starts.");
        }
        if stops != "false" {
            args.push(format!("stop_on_failure: {stops}"));
        }
        Node::parent(applied("repeat", args), [child])
    }

    /// Not `cooldown`, which is a gate: this one waits after its child, then gives its result.
    fn cooldown(&mut self, task: &Task, child: Node) -> Node {
        let wait = format!("wait({})", self.read_or(task, "duration", Literal::Float(2.0)));
        self.note("Cooldown waits after its child, as this does. For a gate, use `cooldown`.");
        let succeeded = Node::parent("sequence", [child, Node::leaf(&wait)]);
        Node::parent("selector", [succeeded, Node::parent("return_failure", [Node::leaf(wait)])])
    }

    fn evaluator(&mut self, task: &Task, child: Node) -> Node {
        let condition = match task.field("conditionalTask") {
            Some(Value::Task(inner)) => self.inner_leaf(inner, Kind::Condition),
            Some(Value::Operand(it)) if matches!(it.literal, Literal::Object(None)) => {
                self.note("It had no conditional task, so `succeed` stands for one.");
                Node::leaf("succeed")
            }
            _ => {
                self.note("Its conditional task could not be read. A condition stands in for it.");
                let key = format!("{} {}", self.name, task.id);
                self.cx
                    .declarations
                    .call("", Request::new(Kind::Condition, &key, task.title()))
                    .into()
            }
        };
        if task.flag("reevaluate").is_none() {
            let variable = self.read(task, "reevaluate", Type::BOOL).unwrap_or_default();
            self.note(format!("It re-evaluated only while `{variable}` was true; here, always."));
        }
        let once = task.flag("reevaluate") == Some(false);
        Node::parent(if once { "sequence" } else { "sequence(abort: self)" }, [condition, child])
    }
}
