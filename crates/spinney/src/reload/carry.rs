//! Copying the state that survives an edit into the new tree's layout.

use super::Migration;
use crate::core::Core;
use crate::plan::layout::{MaskSlot, Slot};
use crate::plan::{Place, WatchSlots};
use crate::state::block::Block;
use crate::state::columns::Columns;
use crate::state::events::Tray;
use crate::state::mask::{Mask, each};

impl Core {
    pub fn carry(&mut self, migration: &Migration) {
        let (slots, doubts) = (migration.slot_pairs(), migration.doubts());
        for block in &mut self.blocks {
            let old = std::mem::replace(block, Block::new(block.lanes.index));
            if old.lanes.occupied != 0 {
                *block = migration.carry_block(old, &slots, &doubts);
            }
        }

        let mut shared = migration.new.initial_shared();
        for (old, new) in migration.shared_pairs() {
            shared[new] = self.shared[old].clone();
        }
        self.shared = shared;
        self.worker.effects.outbox.letters.retain_mut(|letter| {
            migration.events[letter.event].map(|event| letter.event = event).is_some()
        });
        self.plan = migration.new.clone();
        self.fit_worker();
    }
}

impl Migration {
    /// Each pair of shared variables that correspond, by their places among a crowd's values.
    pub fn shared_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.place_pairs().filter_map(|places| match places {
            (Place::Shared(old), Place::Shared(new)) => Some((old, new)),
            _ => None,
        })
    }

    fn place_pairs(&self) -> impl Iterator<Item = (Place, Place)> {
        self.var_pairs().map(|(old, new)| (self.old.vars[old].place, self.new.vars[new].place))
    }

    /// Each old slot that has a counterpart, and that counterpart.
    fn slot_pairs(&self) -> Vec<(Slot, Slot)> {
        let mut pairs = Vec::new();
        for fields in self.old.layout.fields_by_name() {
            let Some(node) = self.nodes[fields[0].node] else { continue };
            let counterparts = self.new.layout.find(node, fields[0].name);
            pairs.extend(fields.iter().zip(counterparts).map(|(old, new)| (old.slot, new.slot)));
        }
        pairs.extend(self.place_pairs().filter_map(|places| match places {
            (Place::Column(old), Place::Column(new)) => Some((Slot::Value(old), Slot::Value(new))),
            _ => None,
        }));
        for (old, new) in self.old.events.iter().zip(&self.events) {
            let Some(new) = new.map(|new| &self.new.events[new]) else { continue };
            pairs.extend(tray_slots(&old.inbox).zip(tray_slots(&new.inbox)));
            if let (Some((_, old_until)), Some((_, new_until))) = (old.keep, new.keep) {
                pairs.extend(tray_slots(&old.pending).zip(tray_slots(&new.pending)));
                pairs.push((Slot::Time(old_until), Slot::Time(new_until)));
            }
        }
        pairs
    }

    /// The new watches that must count as changed once, each with the old mask that says where.
    ///
    /// A condition that is newly watched has never left a watch, so its branch could not take
    /// effect without this. And where a watched condition is removed, its branch may now get further.
    fn doubts(&self) -> Vec<(MaskSlot, WatchSlots)> {
        let mut was_watched = vec![false; self.new.nodes().len()];
        let mut doubts = Vec::new();
        let old_nodes = &self.old.tree.expanded().nodes;
        for (node, slots) in self.old.watches() {
            if let Some(counterpart) = self.nodes[node.id] {
                was_watched[counterpart] = true;
                continue;
            }
            let mut ancestors = std::iter::successors(Some(node.id), |&id| old_nodes[id].parent);
            let survivor = ancestors.find_map(|id| self.nodes[id]).unwrap_or_default();
            if let Some(watch) = self.new.node(survivor).watches.clone().next() {
                let watch = self.new.watch(watch);
                doubts.extend([slots.success, slots.failure].map(|held| (held, watch.slots)));
            }
        }
        let new_watches = self.new.watches().filter(|(node, _)| !was_watched[node.id]);
        doubts.extend(new_watches.map(|(_, slots)| (self.old.root().running, slots)));
        doubts
    }

    fn carry_block(
        &self,
        mut old: Block,
        slots: &[(Slot, Slot)],
        doubts: &[(MaskSlot, WatchSlots)],
    ) -> Block {
        let (lanes, columns) = (old.lanes.occupied, std::mem::take(&mut old.lanes.columns));
        let mut new = Block::around(old.lanes);
        new.make_room(&self.new, columns.width() - 1);
        each(lanes).for_each(|lane| new.initialize_vars(&self.new, lane));
        for &(from, to) in slots {
            copy(&old.masks, &columns, from, &mut new, to, lanes);
        }
        for &(held, watch) in doubts {
            new.masks[watch.success.index()] |= old.masks[held.index()];
            new.masks[watch.failure.index()] |= old.masks[held.index()];
        }
        for (site, column) in self.old.layout.states.iter().zip(&mut old.states) {
            if let Some(site) =
                self.nodes[site.node].and_then(|node| self.new.layout.state_site(node))
            {
                std::mem::swap(&mut new.states[site], column);
            }
        }
        for (node, marked) in old.afresh.iter() {
            self.nodes[node].into_iter().for_each(|node| new.afresh.mark(node, marked));
        }
        new
    }
}

fn tray_slots(tray: &Tray) -> impl Iterator<Item = Slot> {
    tray.fields.iter().copied().map(Slot::Value).chain([Slot::Mask(tray.lanes)])
}

fn copy(masks: &[Mask], columns: &Columns, from: Slot, block: &mut Block, to: Slot, lanes: Mask) {
    let target = &mut block.lanes.columns;
    match (from, to) {
        (Slot::Mask(from), Slot::Mask(to)) => block.masks[to.index()] = masks[from.index()],
        (Slot::Time(from), Slot::Time(to)) => {
            each(lanes).for_each(|lane| target.set_time(to, lane, columns.time(from, lane)));
        }
        (Slot::Value(from), Slot::Value(to)) if from.ty == to.ty => {
            each(lanes).for_each(|lane| target.store(to, lane, columns.load(from, lane)));
        }
        // The list of a `for_each` whose type changed. It is left empty, which ends the loop.
        _ => {}
    }
}
