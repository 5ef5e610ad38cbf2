//! Where each piece of an agent's state lives in its block.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use spinney_lang::ir::NodeId;

use super::action_state::ActionKind;
use crate::mask::LANES;
use crate::{Type, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MaskSlot(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct TimeSlot(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct ValueSlot {
    pub ty: Type,
    pub column: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum FieldSlot {
    Mask(MaskSlot),
    Time(TimeSlot),
    Value(ValueSlot),
}

/// One piece of a node's state. Snapshots and reloads carry over exactly these, by node and name,
/// so the names are part of the snapshot format.
#[derive(Debug)]
pub struct Field {
    pub node: NodeId,
    pub name: &'static str,
    /// What tells it from the node's other fields of that name, through an edit.
    pub key: Option<Arc<str>>,
    pub slot: FieldSlot,
    /// The lanes where the field means anything; `None` if it lasts.
    pub during: Option<MaskSlot>,
    /// Whether it follows its node to another parent, through an edit, and a `forget` clears it.
    pub is_memory: bool,
    /// Whether it is an `int` that counts the node's children from 1, which an edit must keep right.
    pub is_child: bool,
}

/// A node whose action keeps state of the game's own.
pub struct StateSite {
    pub node: NodeId,
    pub kind: Arc<dyn ActionKind>,
}

#[derive(Default)]
pub struct Layout {
    pub masks: usize,
    /// How many words follow those masks, whose bits stand for parts of the plan and not for lanes.
    /// A bit that is set in vain does no harm.
    pub notes: usize,
    pub words: usize,
    pub times: usize,
    /// The type of each column of strings or lists.
    pub counted: Vec<Type>,
    pub states: Vec<StateSite>,
    pub site_of: HashMap<NodeId, usize>,
    /// Sorted by node and name once the plan is built.
    pub fields: Vec<Field>,
    /// Whether any node waits for a deadline.
    pub has_timers: bool,
}

impl MaskSlot {
    /// A block's first masks say where each node is running.
    pub const ROOT_RUNS: Self = Self(0);
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Takes `count` of something, and gives the first.
fn take(used: &mut usize, count: usize) -> u32 {
    *used += count;
    (*used - count) as u32
}

impl Layout {
    pub fn mask(&mut self) -> MaskSlot {
        MaskSlot(take(&mut self.masks, 1))
    }

    /// A set of `count` bits. No mask can be added after this.
    pub fn note(&mut self, count: usize) -> Range<usize> {
        let first = self.masks + self.notes;
        self.notes += count.div_ceil(LANES);
        first..self.masks + self.notes
    }

    pub fn time(&mut self) -> TimeSlot {
        TimeSlot(take(&mut self.times, 1))
    }

    pub fn value(&mut self, ty: Type) -> ValueSlot {
        let column = match ty {
            Type::Bool | Type::Int | Type::Float | Type::Enum(_) => take(&mut self.words, 1),
            Type::Vec2 => take(&mut self.words, 2),
            Type::Vec3 | Type::Entity => take(&mut self.words, 3),
            Type::String | Type::List(_) => {
                self.counted.push(ty);
                self.counted.len() as u32 - 1
            }
        };
        ValueSlot { ty, column }
    }

    /// The fields of one node that have this name, in the order of their declarations.
    pub fn find(&self, node: NodeId, name: &str) -> &[Field] {
        let first = self.fields.partition_point(|field| (field.node, field.name) < (node, name));
        let rest = &self.fields[first..];
        &rest[..rest.iter().take_while(|field| (field.node, field.name) == (node, name)).count()]
    }

    pub fn of_nodes(&self, nodes: Range<NodeId>) -> &[Field] {
        let first = |node| self.fields.partition_point(|field| field.node < node);
        &self.fields[first(nodes.start)..first(nodes.end)]
    }

    /// All fields, in runs of one node and name.
    pub fn fields_by_name(&self) -> impl Iterator<Item = &[Field]> {
        self.fields.chunk_by(|a, b| (a.node, a.name) == (b.node, b.name))
    }

    /// Where a node is in `states`.
    pub fn state_site(&self, node: NodeId) -> Option<usize> {
        self.site_of.get(&node).copied()
    }

    pub fn add_state_site(&mut self, site: StateSite) -> usize {
        self.site_of.insert(site.node, self.states.len());
        self.states.push(site);
        self.states.len() - 1
    }

    /// The bytes of a block this wide, less the game's own state.
    pub fn block_bytes(&self, width: usize) -> u64 {
        let lane = self.words * 4 + self.times * 8 + self.counted.len() * size_of::<Value>();
        (self.masks + self.notes) as u64 * 8 + (lane + self.states.len()) as u64 * width as u64
    }
}
