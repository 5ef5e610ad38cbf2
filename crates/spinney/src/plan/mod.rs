//! A tree made ready to run: flat, immutable, and shared by all its agents.

pub mod builder;
pub mod questions;
pub mod shortcut;
pub mod watches;

use std::ops::{Deref, Range};
use std::sync::Arc;

use spinney_lang::ir::{NodeId, TaskId};

use self::shortcut::Shortcut;
use crate::Value;
use crate::expr::Comparison;
use crate::mask::Mask;
use crate::state::layout::MaskSlot;
use crate::state::schema::Schema;

/// The part of a program that doesn't depend on the game's types. Keeping it so has the engine
/// compiled once, and not again in each game. `B` is a node's logic, which comes from above.
pub struct PlanOf<B> {
    pub schema: Schema,
    /// Breadth first, so that siblings are neighbors, here and in a block's masks.
    nodes: Box<[NodeOf<B>]>,
    /// Where each [`NodeId`] is in `nodes`.
    positions: Box<[u32]>,
    watches: Box<[Watch]>,
    pub shortcut: Shortcut,
    /// How many columns of values an expression or a call needs at most.
    pub registers: usize,
}

/// What a plan needs to know of a node's logic.
pub trait Hints {
    fn is_passive(&self) -> bool;
    fn passed(&self) -> Option<&[MaskSlot]>;
    fn probe(&self) -> Option<Probe>;
}

pub struct NodeOf<B> {
    pub behavior: B,
    pub id: NodeId,
    pub running: MaskSlot,
    children: Range<u32>,
    /// Its parent's place among the plan's nodes. The root has its own.
    pub parent: u32,
    /// If it is a leaf of the shortcut, its word and bit among those that are [busy](Shortcut::busy).
    pub leaf: Option<(MaskSlot, Mask)>,
    /// How many nodes it is, with those beneath it.
    pub size: u32,
    /// The watches at and beneath it that an ancestor observes. Its own, if any, comes first.
    pub watches: Range<u32>,
    /// Whether its parent observes those.
    pub observed: bool,
    /// These two are from the catalogue.
    pub acts: bool,
    pub is_instant: bool,
    /// Whether the shortcut leads through it, rather than to it.
    pub is_passive: bool,
    /// Whether a commit that can hold is at or beneath it.
    pub has_commit: bool,
    /// Whether a start of it must clear a [`Receiver::took`](crate::state::schema::Receiver).
    pub has_took: bool,
    /// Where it waits for due defers. It then counts as running, too.
    pub waiting: Option<MaskSlot>,
}

impl<B> NodeOf<B> {
    /// The lanes of a block where it is running, and doesn't merely wait.
    #[inline]
    pub fn started(&self, masks: &[Mask]) -> Mask {
        masks[self.running.index()] & !self.waiting.map_or(0, |waiting| masks[waiting.index()])
    }

    /// Which of its children this is.
    #[inline]
    pub fn place_of(&self, child: &Self) -> usize {
        (child.running.0 - self.children.start) as usize
    }

    /// It, and all beneath it.
    #[inline]
    pub fn branch(&self) -> Range<NodeId> {
        self.id..self.id + self.size as usize
    }
}

#[derive(Clone)]
pub struct Watch {
    pub slots: WatchSlots,
    /// Where the node that leaves it is in the plan's nodes.
    position: u32,
    pub probe: Option<Probe>,
}

/// All there is to most looks, and to most ticks of a running action. They outnumber everything else in a
/// tick, so these are made without going through their nodes.
#[derive(Clone)]
pub enum Probe {
    Call(PlainCall),
    Compare(Comparison),
}

impl Probe {
    pub fn call(&self) -> Option<&PlainCall> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }
}

/// A call of one of the game's tasks, with constant arguments.
#[derive(Clone)]
pub struct PlainCall {
    pub task: TaskId,
    pub args: Arc<[Value]>,
}

impl PlainCall {
    /// Whether the game can't tell the two calls apart.
    pub fn same(&self, other: &Self) -> bool {
        self.task == other.task && self.args.iter().zip(&*other.args).all(|(a, b)| a.identical(b))
    }
}

/// The lanes where a watch holds each result. Both at once make it count as changed.
#[derive(Clone, Copy)]
pub struct WatchSlots {
    pub success: MaskSlot,
    pub failure: MaskSlot,
}

impl WatchSlots {
    /// The watches' masks come right after those that say which nodes are running.
    #[inline]
    fn of(node_count: usize, watch: u32) -> Self {
        let first = node_count as u32 + 2 * watch;
        Self { success: MaskSlot(first), failure: MaskSlot(first + 1) }
    }
}

impl<B> Deref for PlanOf<B> {
    type Target = Schema;

    #[inline]
    fn deref(&self) -> &Schema {
        &self.schema
    }
}

impl<B> PlanOf<B> {
    #[inline]
    pub fn root(&self) -> &NodeOf<B> {
        &self.nodes[0]
    }

    /// Parents come before their children.
    pub fn nodes(&self) -> &[NodeOf<B>] {
        &self.nodes
    }

    pub fn node(&self, id: NodeId) -> &NodeOf<B> {
        &self.nodes[self.positions[id] as usize]
    }

    #[inline]
    pub fn children(&self, node: &NodeOf<B>) -> &[NodeOf<B>] {
        &self.nodes[node.children.start as usize..node.children.end as usize]
    }

    #[inline]
    pub fn children_after(&self, node: &NodeOf<B>, child: &NodeOf<B>) -> &[NodeOf<B>] {
        &self.nodes[child.running.index() + 1..node.children.end as usize]
    }

    /// A decorator's child.
    #[inline]
    pub fn child(&self, node: &NodeOf<B>) -> &NodeOf<B> {
        &self.nodes[node.children.start as usize]
    }

    #[inline]
    pub fn watch_count(&self) -> usize {
        self.watches.len()
    }

    #[inline]
    pub fn watch(&self, index: u32) -> &Watch {
        &self.watches[index as usize]
    }

    /// Of a block's masks, the two [`WatchSlots`] of each watch.
    #[inline]
    pub fn watch_masks<'m>(&self, masks: &'m [Mask]) -> &'m [[Mask; 2]] {
        masks[self.nodes.len()..].as_chunks().0
    }

    /// Where the slots of some watches are among a block's masks.
    #[inline]
    pub fn masks_of(&self, watches: &Range<u32>) -> Range<usize> {
        let first = |watch| WatchSlots::of(self.nodes.len(), watch).success.index();
        first(watches.start)..first(watches.end)
    }

    /// The node that leaves a watch.
    #[inline]
    pub fn watcher(&self, watch: &Watch) -> &NodeOf<B> {
        &self.nodes[watch.position as usize]
    }

    pub fn watches(&self) -> impl Iterator<Item = (&NodeOf<B>, WatchSlots)> {
        self.watches.iter().map(|watch| (self.watcher(watch), watch.slots))
    }
}
