//! A tree as the page draws it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use spinney::{NodeInfo, Tree, internal};
use spinney_lang::catalogue::Category;
use spinney_lang::ir::{self, Abort, Arg, Module, NodeKind};
use spinney_lang::{edit, syntax};

/// Nodes and variables are at their indexes in [`Tree::nodes`] and [`Tree::vars`].
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TreeView {
    /// Differs when the text does.
    stamp: String,
    nodes: Vec<NodeView>,
    vars: Vec<VarView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct NodeView {
    parent: Option<usize>,
    kind: KindView,
    name: String,
    label: Option<String>,
    /// As written, without `abort:`.
    args: String,
    abort: Option<&'static str>,
    observed: bool,
    /// `FILE:LINE:COLUMN`
    place: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum KindView {
    Start,
    Composite,
    Decorator,
    Condition,
    Action,
    Subtree,
    Cleanup,
    Unknown,
}

impl From<Category> for KindView {
    fn from(category: Category) -> Self {
        match category {
            Category::Composite => Self::Composite,
            Category::Decorator => Self::Decorator,
            Category::Condition => Self::Condition,
            Category::Action => Self::Action,
            Category::Cleanup => Self::Cleanup,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct VarView {
    name: String,
    r#type: String,
    /// Who else has a say in it.
    #[cfg_attr(test, ts(type = r#""shared" | "group" | "setting" | null"#))]
    scope: Option<&'static str>,
    /// The use of a tree that it belongs to, unless it is a file-level variable.
    node: Option<usize>,
}

pub fn stamp(tree: &Tree) -> String {
    let mut hasher = DefaultHasher::new();
    (tree.name(), internal::test_of(tree)).hash(&mut hasher);
    internal::module(tree).files.iter().for_each(|file| file.text.hash(&mut hasher));
    format!("{:x}", hasher.finish())
}

impl TreeView {
    pub fn of(tree: &Tree) -> Self {
        let module = internal::module(tree);
        let expanded = internal::expanded(tree);
        let parsed =
            Vec::from_iter((0..).zip(&module.files).map(|(at, it)| syntax::parse(at, &it.text)));
        let written = parsed.iter().flat_map(edit::outline).filter_map(|entry| entry.node);
        let written: HashMap<_, _> = written.map(|node| (node.head, node)).collect();
        let nodes = tree.nodes().zip(&expanded.nodes).enumerate();
        let nodes = nodes.map(|(index, (info, node))| {
            let (text, builtin) =
                (&module.files[node.span.file as usize].text, expanded.builtin(index));
            let args = written.get(&node.span).map(|it| edit::shown_args(text, it, builtin));
            NodeView::of(
                module,
                info,
                node,
                args.unwrap_or_default(),
                expanded.is_ever_observed(index),
            )
        });
        let vars = tree.vars().map(|var| VarView {
            name: var.name().to_owned(),
            r#type: var.ty().to_string(),
            scope: [
                (var.is_group(), "group"),
                (var.is_shared(), "shared"),
                (var.is_setting(), "setting"),
            ]
            .into_iter()
            .find_map(|(is_it, word)| is_it.then_some(word)),
            node: var.node(),
        });
        Self { stamp: stamp(tree), nodes: nodes.collect(), vars: vars.collect() }
    }
}

impl NodeView {
    fn of(
        module: &Module,
        info: NodeInfo<'_>,
        node: &ir::Node,
        args: String,
        observed: bool,
    ) -> Self {
        Self {
            parent: info.parent(),
            kind: match node.kind {
                NodeKind::Subtree(_) if node.parent.is_none() => KindView::Start,
                NodeKind::Subtree(_) => KindView::Subtree,
                _ => node.facts.nature.category.into(),
            },
            name: info.name().to_owned(),
            label: info.label().map(str::to_owned),
            args,
            abort: node.args.iter().find_map(|arg| match arg {
                &Arg::Abort(abort) if abort != Abort::None => Some(abort.name()),
                _ => None,
            }),
            observed,
            place: module.place(node.span),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_shows_every_argument_but_the_abort() {
        let text = "var n = 0\ntree t { selector(self) { switch(n, abort: self) { case(1, 2) { if n > 0 } }
            random_selector(abort: lower, avoid_repeat: true) { wait(1,\n max: 2) } } }";
        let view = TreeView::of(&Tree::from_text(text).unwrap());
        let args = Vec::from_iter(view.nodes.iter().map(|node| &*node.args));
        assert_eq!(args, ["", "", "n", "1, 2", "n > 0", "avoid_repeat: true", "1, max: 2"]);
    }
}
