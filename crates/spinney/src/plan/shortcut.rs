//! The way from the root to the running leaves, laid out flat.
//!
//! On most ticks no watch changes and no leaf ends. Sequences, selectors and most decorators then do
//! nothing but look at watches and hand their lanes down. A shortcut lists those looks and the
//! nodes that do more, in the order in which a walk from the root would meet them.

use std::ops::Range;

use super::layout::MaskSlot;
use super::{Node, Plan};
use crate::nodes::Course;

pub struct Stop {
    /// The stop is for the lanes where this node is running, less those that have had their tick.
    pub running: MaskSlot,
    /// Where to go on if there are none.
    pub past: u32,
    pub errand: Errand,
}

pub enum Errand {
    /// Look at these watches.
    Look(Range<u32>),
    /// Tick the node at this position.
    Tick(u32),
    /// Walk from the root. These lanes run a decorator but not its child: between two passes of a
    /// loop, or after an edit.
    Leave,
}

/// `guards_itself` says whether a node's first watch is one that it observes too, whenever it is
/// running. One look then serves it and its parent.
pub fn lay_out(plan: &Plan, guards_itself: &dyn Fn(&Node) -> bool) -> Box<[Stop]> {
    let mut layer = Layer { plan, guards_itself, stops: Vec::new() };
    layer.add(plan.root(), false);
    // Lanes that get to the end leave anyway.
    while layer.stops.pop_if(|stop| matches!(stop.errand, Errand::Leave)).is_some() {}
    layer.stops.into()
}

struct Layer<'a> {
    plan: &'a Plan,
    guards_itself: &'a dyn Fn(&Node) -> bool,
    stops: Vec<Stop>,
}

impl Layer<'_> {
    fn add(&mut self, node: &Node, is_guarded: bool) {
        match node.behavior.course() {
            Course::Instant => {}
            // A node has the same place among the masks as among the nodes.
            Course::Busy => self.push(node, Errand::Tick(node.running.0)),
            Course::Passive if node.behavior.follows_one_child() => {
                self.add_children(node, is_guarded)
            }
            Course::Passive => {
                self.add_children(node, is_guarded);
                self.push(node, Errand::Leave);
            }
        }
    }

    /// `is_guarded` says that the parent has seen to the watch of the first child.
    fn add_children(&mut self, node: &Node, is_guarded: bool) {
        let children = self.plan.children(node);
        let can_run = |child: &Node| child.behavior.course() != Course::Instant;
        let Some(last) = children.iter().rposition(can_run) else { return };
        let guards_itself = self.guards_itself;
        let is_shared = |child: &Node| child.observed && guards_itself(child);

        let mut own = Vec::new();
        // An empty look lets a block with no lanes here skip all the children at once.
        if children.iter().filter(|child| can_run(child)).count() > 1 && !is_shared(&children[0]) {
            own.push(self.stops.len());
            self.push(node, Errand::Look(0..0));
        }
        for (index, child) in children[..=last].iter().enumerate() {
            let Range { start, end } = if child.observed { child.watches.clone() } else { 0..0 };
            let shared = is_shared(child);
            if shared {
                own.push(self.stops.len());
                self.push(node, Errand::Look(start..start + 1));
            }
            self.add(child, shared);
            let start = start + u32::from(shared || is_guarded && index == 0);
            if index < last && start < end {
                own.push(self.stops.len());
                self.push(node, Errand::Look(start..end));
            }
        }
        let past = self.stops.len() as u32;
        own.into_iter().for_each(|stop| self.stops[stop].past = past);
    }

    fn push(&mut self, node: &Node, errand: Errand) {
        self.stops.push(Stop { running: node.running, past: self.stops.len() as u32 + 1, errand });
    }
}
