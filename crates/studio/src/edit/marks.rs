//! Takes what a played tree did back to the nodes as they are written.

use std::collections::BTreeMap;

use serde::Serialize;
use spinney::internal;
use spinney_lang::ir::{NodeKind, Status};
use spinney_lang::{edit, syntax};

use super::replay::Replay;
use crate::debug::{Sentence, sentences};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayMark {
    pub node: usize,
    #[cfg_attr(test, ts(type = r#""idle" | "running" | "success" | "failure" | "aborted""#))]
    pub status: &'static str,
    /// Whether its status is from an earlier run of a node above it.
    pub faded: bool,
    pub score: Option<String>,
}

/// Where a node of the running tree is in the document.
#[derive(Clone, Copy)]
pub struct Place {
    /// Its own entry; for a node of an imported tree, that of the use.
    pub own: usize,
    is_imported: bool,
    /// For a use of one of this file's trees, that tree's entry.
    tree: Option<usize>,
}

pub fn places(text: &str, replay: &Replay) -> Vec<Place> {
    let file = syntax::parse(0, text);
    let heads = edit::outline(&file)
        .into_iter()
        .map(|entry| entry.node.map_or(entry.tree.name.span, |node| node.head));
    let entries: BTreeMap<_, _> = heads.zip(0..).collect();
    let tree = replay.playback.session.tree();
    let mut places: Vec<Place> = Vec::new();
    for node in &internal::expanded(tree).nodes {
        let own = entries.get(&node.span).copied();
        let used = match node.kind {
            NodeKind::Subtree(used) => entries.get(&internal::module(tree).trees[used].span),
            _ => None,
        };
        let above = node.parent.map_or(0, |parent| places[parent].own);
        places.push(Place {
            own: own.unwrap_or(above),
            is_imported: own.is_none(),
            tree: used.copied(),
        });
    }
    places
}

/// For each entry of the document that is played, its node in the running tree. Of several uses of
/// a tree, that is the one that runs, or else ran last.
pub fn shown(replay: &Replay, places: &[Place]) -> BTreeMap<usize, usize> {
    let statuses = &replay.playback.session.view().statuses;
    let mut order: Vec<_> = (0..places.len()).collect();
    order.sort_by_key(|&index| (statuses[index] == Status::Running, replay.started[index]));
    let mut shown = BTreeMap::new();
    for index in order {
        let Place { own, is_imported, tree } = places[index];
        shown.extend((!is_imported).then_some(own).into_iter().chain(tree).map(|at| (at, index)));
    }
    shown
}

pub fn marks(replay: &Replay, shown: &BTreeMap<usize, usize>) -> Vec<PlayMark> {
    let session = &replay.playback.session;
    let (view, nodes) = (session.view(), &internal::expanded(session.tree()).nodes);
    let mut faded = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let is_stale =
            |parent: usize| faded[parent] || replay.started[index] < replay.started[parent];
        faded[index] = node.parent.is_some_and(is_stale);
    }
    let mark = |(&node, &index): (&usize, &usize)| PlayMark {
        node,
        status: view.statuses[index].name(),
        faded: faded[index],
        score: view.scores[index].map(|score| ((score * 100.0).round() / 100.0).to_string()),
    };
    shown.iter().map(mark).collect()
}

/// The reasons for a node of the running tree, or for the whole agent.
pub fn why(replay: &Replay, places: &[Place], node: Option<usize>) -> Vec<Sentence> {
    let Some(moment) = &replay.moment else { return Vec::new() };
    let mut why = sentences(node.map_or_else(|| moment.why(), |node| moment.why_node(node)));
    for sentence in &mut why {
        sentence.node = sentence.node.and_then(|node| Some(places.get(node)?.own));
    }
    why
}
