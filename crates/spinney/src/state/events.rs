//! An event's way through a block: waiting in the inbox, then pending, then gone.

use std::sync::Arc;

use spinney_lang::ir;

use super::block::Block;
use super::frame::Frame;
use super::mask::{Mask, each, filter};
use crate::observe::Happening;
use crate::plan::layout::{Layout, MaskSlot, TimeSlot, ValueSlot};
use crate::time::{Nanos, nanos};
use crate::{Error, Type, Value};

/// Where each agent keeps one event. A newer one replaces an older, so there are no queues.
pub struct EventSlots {
    pub name: Arc<str>,
    /// Sent, and to be delivered at the agent's next tick.
    pub inbox: Tray,
    /// Delivered.
    pub pending: Tray,
    /// The lanes where a node took it in this tick.
    pub taken: MaskSlot,
    /// How long it stays pending, and each lane's deadline.
    pub keep: Option<(Nanos, TimeSlot)>,
    /// For each `received` node, the lanes where that node has taken it.
    pub receivers: Vec<MaskSlot>,
}

/// The lanes that hold an event, and its fields.
pub struct Tray {
    pub lanes: MaskSlot,
    pub fields: Box<[ValueSlot]>,
}

impl Tray {
    fn new(event: &ir::Event, layout: &mut Layout) -> Self {
        let fields = event.fields.iter().map(|field| layout.value(Type::of(field.ty))).collect();
        Self { lanes: layout.mask(), fields }
    }

    pub fn put(&self, block: &mut Block, lanes: Mask, fields: &[Value]) {
        block.masks[self.lanes.index()] |= lanes;
        block.lanes.awake |= lanes;
        for (slot, value) in self.fields.iter().zip(fields) {
            each(lanes).for_each(|lane| block.lanes.columns.store(*slot, lane, value.clone()));
        }
    }
}

impl EventSlots {
    pub fn new(event: &ir::Event, layout: &mut Layout) -> Self {
        Self {
            name: event.name.as_str().into(),
            inbox: Tray::new(event, layout),
            pending: Tray::new(event, layout),
            taken: layout.mask(),
            keep: event.keep.map(|seconds| (nanos(seconds.into()), layout.time())),
            receivers: Vec::new(),
        }
    }

    /// Checks fields that come from outside the tree, and appends them to `checked`.
    pub fn admit(&self, fields: &[Value], checked: &mut Vec<Value>) -> Result<(), Error> {
        let (expected, found) = (self.inbox.fields.len(), fields.len());
        if expected != found {
            return Err(Error::WrongFieldCount { event: self.name.to_string(), expected, found });
        }
        for (index, (slot, value)) in self.inbox.fields.iter().zip(fields).enumerate() {
            let place = || format!("field {} of event `{}`", index + 1, self.name);
            checked.push(slot.ty.admit(value.clone(), place)?);
        }
        Ok(())
    }

    /// Those of `lanes`, where it was delivered on an earlier tick, on which its time is not over.
    pub fn still_kept(&self, frame: &Frame, lanes: Mask) -> Mask {
        filter(lanes, |lane| self.keep.is_some_and(|(_, until)| frame.time_left(until, lane) > 0))
    }

    /// At the start of a tick: drops a kept event that has expired, and delivers the inbox.
    pub fn deliver(&self, masks: &mut [Mask], frame: &mut Frame, lanes: Mask) {
        let pending = self.pending.lanes.index();
        if masks[pending] & lanes != 0 {
            masks[pending] &= !lanes | self.still_kept(frame, masks[pending] & lanes);
        }
        let arrived = masks[self.inbox.lanes.index()] & lanes;
        if arrived == 0 {
            return;
        }
        masks[self.inbox.lanes.index()] &= !arrived;
        masks[pending] |= arrived;
        for taken in self.receivers.iter().chain([&self.taken]) {
            masks[taken.index()] &= !arrived;
        }
        for lane in each(arrived) {
            for (from, to) in self.inbox.fields.iter().zip(&self.pending.fields) {
                let value = frame.lanes.columns.load(*from, lane);
                frame.lanes.columns.store(*to, lane, value);
            }
            if let Some((keep, until)) = self.keep {
                frame.set_deadline(until, lane, keep);
            }
        }
        frame.report(arrived, |frame, lane| {
            let fields = self.pending.fields.iter();
            let fields = fields.map(|slot| frame.lanes.columns.load(*slot, lane)).collect();
            Happening::Delivered { event: self.name.clone(), fields }
        });
    }

    /// At the end of a tick: drops the event where its time is over. Gives the lanes that keep it.
    pub fn retire(&self, masks: &mut [Mask], lanes: Mask) -> Mask {
        let over = if self.keep.is_some() { masks[self.taken.index()] & lanes } else { lanes };
        masks[self.taken.index()] &= !lanes;
        masks[self.pending.lanes.index()] &= !over;
        masks[self.pending.lanes.index()] & lanes
    }

    /// Drops the event, delivered or not.
    pub fn discard(&self, masks: &mut [Mask], lanes: Mask) {
        for slot in [self.inbox.lanes, self.pending.lanes, self.taken] {
            masks[slot.index()] &= !lanes;
        }
    }
}
