//! Composites, built in or a game's own.

use spinney_lang::catalogue::{Builtin, ParamKind};

use super::Mapper;
use crate::declarations::{Kind, Request};
use crate::model::{Task, Value};
use crate::names::excerpt;
use crate::node::Node;
use crate::overrides;

/// The fields of a stand-in that its note shows.
const SHOWN_FIELDS: usize = 16;

/// The node that a built-in composite becomes.
pub(super) fn native(task: &Task) -> Option<Builtin> {
    let ("", name) = task.builtin()? else { return None };
    Some(match name {
        "Sequence" => Builtin::Sequence,
        "Selector" => Builtin::Selector,
        "RandomSequence" => Builtin::RandomSequence,
        "RandomSelector" => Builtin::RandomSelector,
        "PrioritySelector" => Builtin::PrioritySelector,
        "Parallel" => Builtin::Parallel,
        "ParallelSelector" => Builtin::ParallelSelector,
        "ParallelComplete" => Builtin::Race,
        "SelectorEvaluator" => Builtin::ReactiveSelector,
        "UtilitySelector" => Builtin::UtilitySelector,
        _ => return None,
    })
}

impl Mapper<'_, '_> {
    pub(super) fn composite(
        &mut self,
        task: &Task,
        node: Builtin,
        mut children: Vec<Node>,
    ) -> Node {
        let name = node.name();
        if children.is_empty() {
            let result = if name.ends_with("selector") { "fail" } else { "succeed" };
            self.note(format!("This `{name}` had no children, so `{result}` stands for it."));
            return Node::leaf(result);
        }
        self.note_seed(task);
        let head = if node.params().iter().any(|param| param.kind == ParamKind::Abort) {
            self.ordered(task, name, &children)
        } else {
            self.note_lost_abort(task, name);
            name.to_owned()
        };
        if node == Builtin::ReactiveSelector {
            self.note(
                "Here the running child is aborted as soon as an earlier one starts an action.",
            );
        }
        if node.required_child().is_some() {
            let score = if node == Builtin::UtilitySelector { "utility" } else { "priority" };
            self.note(format!(
                "Each child's {score} came from its C# class. Here it is a query, which the game \
                 implements or an expression replaces."
            ));
            children = self.scored(task, score, children);
        }
        Node::parent(head, children)
    }

    fn scored(&mut self, task: &Task, score: &str, children: Vec<Node>) -> Vec<Node> {
        // A reference to several trees adds children, and then only labels can name them.
        let sources = if task.children.len() == children.len() { &task.children[..] } else { &[] };
        let wrap = |(index, child): (usize, Node)| {
            let title = sources.get(index).map(Task::title).or(child.label.as_deref());
            let wanted = format!("{} {score}", title.unwrap_or("branch"));
            let key = format!("{} {} {index}", self.name, task.id);
            let call =
                self.cx.declarations.call("priority", Request::new(Kind::Query, &key, &wanted));
            Node { children: vec![child], ..call.into() }
        };
        children.into_iter().enumerate().map(wrap).collect()
    }

    /// A stand-in for a game's own composite or decorator.
    pub(super) fn game_parent(&mut self, task: &Task, children: Vec<Node>) -> Node {
        let class = task.short_type();
        let node = match self.cx.overrides.kind(task) {
            Some(overrides::Kind::Sequence) => Builtin::Sequence,
            Some(overrides::Kind::Selector) => Builtin::Selector,
            Some(overrides::Kind::Parallel) => Builtin::Parallel,
            _ if class.contains("Parallel") => Builtin::Parallel,
            _ if class.contains("Selector") => Builtin::Selector,
            _ => Builtin::Sequence,
        };
        let fields = task.fields.iter().filter(|field| field.name != "abortType");
        let mut shown: Vec<String> = (fields.take(SHOWN_FIELDS + 1))
            .map(|field| {
                let value = match &field.value {
                    Value::Operand(it) => it.variable.clone().unwrap_or_else(|| it.literal.text()),
                    _ => "…".to_owned(),
                };
                excerpt(&format!("{}: {value}", field.name))
            })
            .collect();
        if let Some(last) = shown.get_mut(SHOWN_FIELDS) {
            *last = "…".to_owned();
        }
        let source = crate::declarations::applied(&excerpt(&task.type_name), shown);
        let name = node.name();
        self.note(format!(
            "{source} has no equivalent. A `{name}` stands in for it: rewrite this."
        ));
        self.composite(task, node, children)
    }
}
