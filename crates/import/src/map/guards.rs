//! Task Guard: a counter of the branches that are inside.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Mapper;
use crate::literal::Literal;
use crate::model::{Behavior, Task};
use crate::node::Node;
use crate::variables::Saved;

/// For the ID of each linked guard, that of the guard whose counter it shares.
pub(super) struct Guards(BTreeMap<i32, i32>);

impl Guards {
    pub fn new(behavior: &Behavior) -> Self {
        let links = (behavior.tasks().filter(|task| task.is("TaskGuard")))
            .flat_map(|guard| guard.task_ids("linkedTaskGuards").map(|other| (guard.id, other)));
        Self(crate::links::groups(links))
    }
}

impl Mapper<'_, '_> {
    pub(super) fn guard(&mut self, task: &Task, child: Node) -> Node {
        let group = self.guards.0.get(&task.id).unwrap_or(&task.id);
        let key = format!("\0guard {group} of {}", self.name);
        let users = self.local(Rc::new(Saved::new(&key, "guard users", &Literal::Int(0).into())));
        let most = self.read_or(task, "maxTaskAccessCount", Literal::Int(1));
        let has_room = || Node::leaf(format!("if {users} < {most}"));
        let waits = || Node::parent("until_success", [has_room()]);
        let enter = match &*self.flag(task, "waitUntilTaskAvailable") {
            "true" => waits(),
            "false" => has_room(),
            flag => {
                let if_asked =
                    Node::parent("sequence", [Node::leaf(format!("if {flag}")), waits()]);
                Node::parent("selector", [has_room(), if_asked])
            }
        };
        self.note(format!("`{users}` counts the branches inside it and all guards linked to it."));
        let count = |sign| Node::leaf(format!("set {users} = {users} {sign} 1"));
        Node::parent("sequence", [enter, count('+'), Node::parent("defer", [count('-')]), child])
    }
}
