//! What a tree's agents hold, and the names that the game knows it by.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use spinney_lang::ir::{EventId, NodeId, TaskId, VarId};

use super::action_state::{ActionKind, OnLoad};
use super::events::EventKind;
use super::layout::{Layout, MaskSlot, TimeSlot, ValueSlot};
use crate::declaration::Declaration;
use crate::mask::Mask;
use crate::{Error, Tree, Type, Value};

/// All of a plan but its nodes' logic. It is as much as the game's tasks can reach.
pub struct Schema {
    pub tree: Tree,
    pub layout: Layout,
    pub vars: Vec<Variable>,
    /// The variables of the crowd and of groups, in the order of their values.
    pub shared: Vec<VarId>,
    pub events: Vec<EventKind>,
    pub tasks: Vec<Declaration>,
    /// The nodes that run one of the game's actions, in written order.
    pub actions: Vec<GameActionNode>,
    /// The game's keys, by their indexes.
    pub keys: Vec<LinkedKey>,
    pub timers: Vec<TimeSlot>,
    pub roles: Roles,
}

/// The nodes that others have to find. Each list is in written order.
#[derive(Default)]
pub struct Roles {
    /// Each commit that can hold, and where it does.
    pub commits: Vec<(NodeId, MaskSlot)>,
    /// Each timed defer, and where it is armed. Without one no defer is ever due, and no node waits.
    pub timed: Vec<(NodeId, MaskSlot)>,
    /// Each node that can wait, and where it does.
    pub waiters: Vec<(NodeId, MaskSlot)>,
    pub receivers: Vec<(NodeId, Receiver)>,
    /// Each node that can resume, and an `int` that is 0 unless it has a place to.
    pub places: Vec<(NodeId, ValueSlot)>,
    /// For each defer, the parameters that it keeps.
    pub kept: BTreeMap<NodeId, Box<[ValueSlot]>>,
    /// Where the root has ended in success and in failure, while a defer is due.
    pub closing: Option<[MaskSlot; 2]>,
    pub has_claims: bool,
    pub has_groups: bool,
    /// Whether a tick has events, claims, commits or due defers to see to before and after the root.
    pub has_preliminaries: bool,
    /// Whether any node looks again when a variable is written.
    pub is_stirrable: bool,
}

impl Roles {
    pub fn sort(&mut self) {
        for list in [&mut self.commits, &mut self.timed, &mut self.waiters] {
            list.sort_by_key(|entry| entry.0);
        }
        self.receivers.sort_by_key(|entry| entry.0);
        self.places.sort_by_key(|entry| entry.0);
    }

    /// Whether a lane can be held, or have a due defer.
    #[inline]
    pub fn can_delay(&self) -> bool {
        self.commits.len() | self.timed.len() != 0
    }
}

#[derive(Clone, Copy)]
pub struct Receiver {
    pub event: EventId,
    /// Counts the tree's `received` nodes, in no special order.
    pub number: usize,
    /// Where its latest run took an event, and it still has its watch. Only waiting makes that matter.
    pub took: Option<MaskSlot>,
}

/// The entries of one of the [`Roles`] that are for these nodes.
pub fn among<T>(list: &[(NodeId, T)], nodes: Range<NodeId>) -> &[(NodeId, T)] {
    let first = |node| list.partition_point(|entry| entry.0 < node);
    &list[first(nodes.start)..first(nodes.end)]
}

pub struct GameActionNode {
    pub node: NodeId,
    pub task: TaskId,
    /// `None` if the game lacks the action.
    pub kind: Option<Arc<dyn ActionKind>>,
}

impl GameActionNode {
    /// Whether a run of it goes on after a load.
    pub fn outlasts_a_load(&self) -> bool {
        self.kind
            .as_ref()
            .is_none_or(|it| it.saved_as().is_some() || it.on_load() == OnLoad::GoesOn)
    }
}

pub struct LinkedKey {
    pub stamp: u32,
    pub name: Arc<str>,
    /// `None` if this tree lacks the variable.
    pub var: Option<VarId>,
    /// That of its variable, once the plan is built.
    pub direct: Option<DirectWrite>,
}

/// How to write a variable that is an agent's own, and no setting.
#[derive(Clone, Copy)]
pub struct DirectWrite {
    pub slot: ValueSlot,
    pub stirs: Mask,
}

pub struct Variable {
    pub ty: Type,
    pub initial: Value,
    pub place: Place,
    /// All lanes if a watch reads the variable, else none.
    pub stirs: Mask,
    /// For a setting, a `bool` that says whether it is overridden.
    pub overridden: Option<ValueSlot>,
    /// The nodes that read or write it, in written order.
    pub named_by: Vec<NodeId>,
}

impl Variable {
    #[inline]
    pub fn direct(&self) -> Option<DirectWrite> {
        let Place::Column(slot) = self.place else { return None };
        self.overridden.is_none().then_some(DirectWrite { slot, stirs: self.stirs })
    }
}

#[derive(Clone, Copy)]
pub enum Place {
    Column(ValueSlot),
    /// An index of [`Schema::shared`].
    Shared(usize),
    /// Likewise, with a value for each group.
    Group(usize),
}

impl Schema {
    pub fn game_action(&self, node: NodeId) -> Option<&GameActionNode> {
        let found = self.actions.binary_search_by_key(&node, |action| action.node);
        found.ok().map(|at| &self.actions[at])
    }

    pub fn initial_shared(&self) -> Vec<Value> {
        self.shared.iter().map(|&var| self.vars[var].initial.clone()).collect()
    }

    /// Checks a value that the game gives for a variable.
    #[inline]
    pub fn admit(&self, var: VarId, value: Value) -> Result<Value, Error> {
        self.vars[var].ty.admit(value, || format!("variable `{}`", self.var_name(var)))
    }

    pub fn var_name(&self, var: VarId) -> &str {
        &self.tree.expanded().vars[var].name
    }
}
