//! The way from the root to the running leaves, laid out flat.
//!
//! On most ticks no watch changes and no leaf ends. Sequences, selectors and most decorators then do
//! nothing but look at watches and hand their lanes down. A shortcut lists those looks, and the
//! nodes that do more, which are its leaves.

use std::ops::Range;

use spinney_lang::ir::NodeId;

use super::questions::{self, Question};
use super::{Hints, NodeOf, PlainCall, PlanOf, Probe};
use crate::mask::{LANES, bit};
use crate::state::layout::MaskSlot;

#[derive(Default)]
pub struct Shortcut {
    /// Each comes before those beneath it.
    pub forks: Box<[Fork]>,
    /// In an order that suits every lane.
    pub questions: Box<[Question]>,
    pub leaves: Box<[Leaf]>,
    /// Among a block's masks, the first of two for each question: the lanes that are asked it and whose
    /// watch holds success, then failure.
    pub held: usize,
    /// Among a block's notes, a bit for each question that has lanes, or had until it was last asked,
    pub asked: Range<usize>,
    /// one for each leaf that has,
    pub busy: Range<usize>,
    /// and, during a tick, one for each node whose ending its parent has yet to take.
    pub ended: Range<usize>,
}

pub struct Leaf {
    /// Where it is among the plan's nodes, and so among a block's masks.
    pub position: u32,
    pub node: NodeId,
    /// If that is all there is to a tick of it.
    pub call: Option<PlainCall>,
}

/// A node on the way, with the looks that it makes for the lanes where it is running.
pub struct Fork {
    pub running: MaskSlot,
    /// How many nodes are above it. No lane makes the looks of two forks of one depth.
    pub depth: u32,
    /// The first fork that is not beneath it.
    pub past: u32,
    pub looks: Box<[ForkLook]>,
    /// Whether its looks are in the order of its children on every lane.
    pub is_in_turn: bool,
}

pub struct ForkLook {
    /// The children since the fork's previous look. A lane that runs one is done with its looks.
    pub passed: Box<[MaskSlot]>,
    /// The only lanes that can make it.
    pub among: MaskSlot,
    pub watch: u32,
    /// Its place among the shortcut's questions.
    pub question: u32,
}

/// `guards_itself` says whether a node's first watch is one that it observes too, whenever it is
/// running. One look then serves it and its parent.
pub fn lay_out<B: Hints>(plan: &mut PlanOf<B>, guards_itself: &dyn Fn(&NodeOf<B>) -> bool) {
    let mut layer = Layer { plan, guards_itself, forks: Vec::new(), leaves: Vec::new() };
    layer.add(plan.root(), 0, false);
    let Layer { mut forks, leaves, .. } = layer;
    let questions = questions::assign(plan, &mut forks);
    let layout = &mut plan.schema.layout;
    let held = layout.masks;
    layout.masks += 2 * questions.len();
    plan.shortcut = Shortcut {
        held,
        asked: layout.note(questions.len()),
        busy: layout.note(leaves.len()),
        ended: layout.note(plan.nodes.len()),
        forks: forks.into(),
        questions,
        leaves: leaves.into(),
    };
    for (leaf, &Leaf { position, .. }) in plan.shortcut.leaves.iter().enumerate() {
        let word = MaskSlot((plan.shortcut.busy.start + leaf / LANES) as u32);
        plan.nodes[position as usize].leaf = Some((word, bit(leaf)));
    }
}

struct Layer<'a, B> {
    plan: &'a PlanOf<B>,
    guards_itself: &'a dyn Fn(&NodeOf<B>) -> bool,
    forks: Vec<Fork>,
    leaves: Vec<Leaf>,
}

impl<B: Hints> Layer<'_, B> {
    /// `is_guarded` says that the parent sees to the watch of the first child.
    fn add(&mut self, node: &NodeOf<B>, depth: u32, is_guarded: bool) {
        if !node.is_passive {
            let leaf = || Leaf {
                position: node.running.0,
                node: node.id,
                call: node.behavior.probe().as_ref().and_then(Probe::call).cloned(),
            };
            return self.leaves.extend(can_run(node).then(leaf));
        }
        let (children, passed) = (self.plan.children(node), node.behavior.passed());
        let looks = match passed {
            None => self.looks_in_turn(node, is_guarded),
            Some(passed) => looks_by_lane(children, passed),
        };
        let (fork, is_in_turn) = (self.forks.len(), passed.is_none());
        self.forks.push(Fork { running: node.running, depth, past: 0, looks, is_in_turn });
        for child in children {
            self.add(child, depth + 1, is_in_turn && self.shares_a_look(child));
        }
        // One without looks is worth a stop if that can skip several others.
        let beneath = self.forks.len() - fork - 1;
        if self.forks[fork].looks.is_empty() && (beneath < 2 || children.len() < 2) {
            self.forks.remove(fork);
            self.forks[fork..].iter_mut().for_each(|fork| fork.past -= 1);
        } else {
            self.forks[fork].past = self.forks.len() as u32;
        }
    }

    fn looks_in_turn(&self, node: &NodeOf<B>, is_guarded: bool) -> Box<[ForkLook]> {
        let (children, mut looks) = (self.plan.children(node), Vec::new());
        let Some(last) = children.iter().rposition(can_run) else { return [].into() };
        let mut passed = Vec::new();
        let mut add = |passed: &mut Vec<MaskSlot>, watch| {
            let passed = std::mem::take(passed).into();
            looks.push(ForkLook { passed, among: node.running, watch, question: 0 });
        };
        for (index, child) in children[..=last].iter().enumerate() {
            let Range { start, end } = observed(child);
            let is_shared = self.shares_a_look(child);
            if is_shared {
                add(&mut passed, start);
            }
            if can_run(child) {
                passed.push(child.running);
            }
            if index < last {
                let start = start + u32::from(is_shared || is_guarded && index == 0);
                (start..end).for_each(|watch| add(&mut passed, watch));
            }
        }
        looks.into()
    }

    fn shares_a_look(&self, child: &NodeOf<B>) -> bool {
        child.observed && (self.guards_itself)(child)
    }
}

fn looks_by_lane<B>(children: &[NodeOf<B>], passed: &[MaskSlot]) -> Box<[ForkLook]> {
    let looks = children.iter().zip(passed).flat_map(|(child, &among)| {
        observed(child).map(move |watch| ForkLook { passed: [].into(), among, watch, question: 0 })
    });
    looks.collect()
}

fn observed<B>(child: &NodeOf<B>) -> Range<u32> {
    if child.observed { child.watches.clone() } else { 0..0 }
}

fn can_run<B>(node: &NodeOf<B>) -> bool {
    !node.is_instant
}
