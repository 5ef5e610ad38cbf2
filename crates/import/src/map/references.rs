//! References to other trees.
//!
//! Behavior Designer splices the other tree in, and joins variables of one name. Here that tree
//! takes its variables as `out` parameters, so each tree that uses it keeps its own values.

use std::rc::Rc;

use spinney_lang::limits::PARAMS;

use super::Mapper;
use crate::declarations::{Kind, Request, applied, arguments};
use crate::links::{Target, guids};
use crate::literal::Literal;
use crate::model::{Task, Value};
use crate::names::excerpt;
use crate::node::Node;
use crate::variables::Saved;

impl Mapper<'_, '_> {
    /// A node for each tree that the task refers to, and at least one.
    pub(super) fn reference(&mut self, task: &Task) -> Vec<Node> {
        if !matches!(task.builtin(), Some(("", "BehaviorTreeReference" | "BehaviorReference"))) {
            let class = excerpt(&task.type_name);
            self.note(format!("{class} may have chosen among its trees in C#. Here all are used."));
        }
        let is_read = |value: &Value| match value {
            Value::Operand(it) => {
                matches!(&it.literal, Literal::List(_, items) if items.is_empty())
            }
            _ => matches!(value, Value::Named(..)),
        };
        if !task.values("variables").iter().all(is_read) {
            self.note("The values that it gave to variables could not be read, and are left out.");
        }
        let mut nodes = Vec::new();
        for guid in guids(task) {
            match guid {
                Some(guid) => nodes.push(self.referred(task, guid)),
                None => self.note("An empty slot among its trees is left out."),
            }
        }
        if nodes.is_empty() {
            self.note("It referred to no tree, so `fail` stands for it.");
            nodes.push(Node::leaf("fail"));
        }
        nodes
    }

    fn referred(&mut self, task: &Task, guid: &str) -> Node {
        let target = self.cx.links.by_guid.get(guid).copied();
        if let Some(node) = target.and_then(|target| self.subtree(task, target)) {
            return node;
        }
        let why = match target {
            Some(_) => "refers back to this one, which no tree may do here",
            None => "is not among the inputs, or its .meta file is not beside it",
        };
        self.note(format!(
            "The tree with the GUID {} {why}. An action stands in for it.",
            excerpt(guid)
        ));
        let wanted = task.label().unwrap_or("external tree");
        self.cx.declarations.call("", Request::new(Kind::Action, guid, wanted)).into()
    }

    fn subtree(&mut self, task: &Task, target: Target) -> Option<Node> {
        let other = self.cx.mapped[target.source].as_ref()?;
        let root = other.roots.first()?;
        let name = root.name.clone();
        // With more than this the other tree is refused, and so is this one.
        let params = root.uses.iter().take(PARAMS);
        let params: Vec<(String, Rc<Saved>)> = params
            .map(|&index| &other.variables.items[index])
            .map(|variable| (variable.name.clone(), variable.saved.clone()))
            .collect();
        self.out.imports.insert(target.source);
        if target.guessed {
            self.note(format!("Guessed by name to refer to `{name}`, which has no .meta file."));
        }
        let given: Vec<_> = (task.values("variables").iter().take(PARAMS))
            .filter_map(|value| match value {
                Value::Named(name, operand) => Some((name, operand)),
                _ => None,
            })
            .collect();
        let mut unused = task.values("variables").len().saturating_sub(PARAMS) + given.len();
        let mut args = Vec::new();
        for (param, saved) in params {
            let given = given.iter().find(|it| *it.0 == saved.key && it.1.literal.ty() == saved.ty);
            unused -= usize::from(given.is_some());
            let variable = match given {
                None => self.local(saved),
                Some((_, operand)) => self.variable(operand).unwrap_or_else(|| {
                    let key = format!("\0{param} of {} {}", self.name, task.id);
                    self.local(Rc::new(Saved::new(&key, &format!("{name} {param}"), operand)))
                }),
            };
            args.push((param, variable));
        }
        if unused > 0 {
            self.note(format!(
                "Left out: {unused} of its values, for variables that `{name}` lacks."
            ));
        }
        let args = args.iter().enumerate().map(|(index, arg)| (index, &*arg.0, &*arg.1));
        Some(Node::leaf(applied(&name, arguments(args))))
    }
}
