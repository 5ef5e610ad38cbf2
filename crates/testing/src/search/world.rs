//! Changes inputs between ticks, mostly those that an agent is looking at.

use spinney::internal::each;
use spinney::observe::Happening;
use spinney::{Status, Value};
use spinney_lang::ir::{ExprKind, NodeKind};

use super::dice::Dice;
use super::inputs::{SlotId, Target, received};
use super::stage::{Stage, Step};
use super::subject::Subject;
use super::values::Given;

/// How often a run's first inputs are drawn again to meet its assumptions.
const FIRST_TRIES: usize = 24;

/// Which slots there are to change.
pub struct Choices {
    /// Apart from the seed, which is drawn once in a round.
    free: Vec<SlotId>,
    /// By node, the free variables and the event that it looks at.
    of_node: Vec<Vec<SlotId>>,
}

impl Choices {
    pub fn of(subject: &Subject) -> Self {
        let (inputs, tree) = (&subject.inputs, subject.tree());
        let is_free =
            |&slot: &SlotId| inputs.slots[slot].domain.is_some() && inputs.seed != Some(slot);
        let of_node = |node| {
            let vars = tree.reads(node).filter_map(|var| inputs.of_var.get(&var));
            let event = received(tree, node).and_then(|event| inputs.of_event.get(&event));
            vars.chain(event).copied().filter(is_free).collect()
        };
        Self {
            free: (0..inputs.slots.len()).filter(is_free).collect(),
            of_node: (0..tree.nodes.len()).map(of_node).collect(),
        }
    }
}

/// The world's part in one round.
pub struct World<'a> {
    choices: &'a Choices,
    /// By run, its steps in this round.
    pub logs: Vec<Vec<Step>>,
    /// By lane, its changes in a hundred ticks.
    tempers: Vec<usize>,
    /// By slot, the lanes in which a node has looked at it in this round.
    noticed: Vec<u64>,
    /// Slots that go back to what they were before the next tick, each with its lane.
    pulses: Vec<(usize, SlotId, Given)>,
    /// The changes since the last tick, to be made if they meet the assumptions, with what they replace.
    drafts: Vec<Draft>,
}

struct Draft {
    lane: usize,
    slot: SlotId,
    old: Given,
    new: Given,
}

impl<'a> World<'a> {
    pub fn new(choices: &'a Choices, stage: &mut Stage, dice: &mut Dice) -> Self {
        let (lanes, inputs) = (stage.lanes(), &stage.subject.inputs);
        let mut world = Self {
            choices,
            logs: vec![Vec::new(); lanes / stage.agents],
            tempers: (0..lanes).map(|_| dice.one_of([15, 40, 70, 100, 100, 200, 400])).collect(),
            noticed: vec![0; inputs.slots.len()],
            pulses: Vec::new(),
            drafts: Vec::new(),
        };
        // An action that ends at once in each run hides all that could happen while it runs.
        for &slot in &choices.free {
            for lane in 0..lanes {
                let ends = matches!(stage.table.get(lane, slot), Given::Result(it) if *it != Status::Running);
                if ends && dice.percent(60) {
                    world.pulses.push((lane, slot, inputs.slots[slot].first.clone()));
                }
            }
        }
        for lane in 0..lanes {
            if let Some(seed) = inputs.seed.filter(|_| dice.percent(75)) {
                world.redraw(stage, dice, lane, seed);
            }
        }
        world
    }

    pub fn note(&mut self, lane: usize, what: &Happening) {
        let mut notice = |node: usize| {
            self.choices.of_node[node].iter().for_each(|&slot| self.noticed[slot] |= 1 << lane);
        };
        match what {
            Happening::Joined(state) => {
                state.watches.iter().map(|it| it.0).for_each(&mut notice);
                state.scores.iter().map(|it| it.0).for_each(&mut notice);
                state.running.iter().copied().for_each(notice);
            }
            Happening::Started(node) => notice(*node),
            _ => {}
        }
    }

    /// Gives many inputs a value before the first tick, until they meet the assumptions.
    pub fn open(&mut self, stage: &mut Stage, dice: &mut Dice) {
        let mut lanes = stage.alive;
        for _ in 0..FIRST_TRIES {
            for lane in each(lanes) {
                let share = dice.one_of([0, 15, 30, 60]);
                for &slot in &self.choices.free {
                    if dice.percent(share) {
                        self.redraw(stage, dice, lane, slot);
                    }
                }
            }
            lanes &= !stage.all_of(&stage.subject.preconditions, lanes);
        }
    }

    /// Changes what a condition is about to look at, in most lanes.
    pub fn aim(&mut self, stage: &mut Stage, dice: &mut Dice, node: usize) {
        let (inputs, tree) = (&stage.subject.inputs, stage.subject.tree());
        let called = tree.expressions(node).filter_map(|part| match part.kind {
            ExprKind::Call(task, _) => Some(task),
            _ => None,
        });
        let own = if let NodeKind::Task(task) = tree.nodes[node].kind { Some(task) } else { None };
        let mocks = called.chain(own).flat_map(|task| &inputs.mocks[task]);
        let slots =
            Vec::from_iter(mocks.map(|it| it.result).chain(self.choices.of_node[node].clone()));
        // The run that is gone on from has set up this very tick.
        self.pulses.clear();
        for lane in each(stage.alive) {
            for _ in 0..dice.one_of([0, 1, 1, 1, 2]) {
                if let Some(&slot) = dice.pick(&slots) {
                    self.redraw(stage, dice, lane, slot);
                }
            }
        }
    }

    /// Changes some inputs of these lanes.
    pub fn stir(&mut self, stage: &mut Stage, dice: &mut Dice, lanes: u64) {
        for (lane, slot, given) in std::mem::take(&mut self.pulses) {
            self.draft(stage, lane, slot, given);
        }
        if lanes == 0 {
            return;
        }
        let looks = self
            .choices
            .free
            .iter()
            .map(|&it| (it, stage.table.asked[it].get() | self.noticed[it]));
        let looks = Vec::from_iter(looks.filter(|(_, lanes)| *lanes != 0));
        stage.work += self.choices.free.len() as u64 / 4 + u64::from(lanes.count_ones());
        for lane in each(lanes) {
            let temper = self.tempers[lane];
            for _ in 0..temper / 100 + usize::from(dice.percent(temper % 100)) {
                let tries = if dice.percent(70) { 8 } else { 0 };
                let mut looked_at = (0..tries).filter_map(|_| dice.pick(&looks));
                let slot = looked_at.find(|(_, lanes)| lanes >> lane & 1 == 1).map(|it| it.0);
                if let Some(slot) = slot.or_else(|| dice.pick(&self.choices.free).copied()) {
                    self.redraw(stage, dice, lane, slot);
                }
            }
        }
    }

    fn redraw(&mut self, stage: &mut Stage, dice: &mut Dice, lane: usize, id: SlotId) {
        let inputs = &stage.subject.inputs;
        let (slot, old) = (&inputs.slots[id], stage.table.get(lane, id).clone());
        let Some(domain) = &slot.domain else { return };
        // A narrow mock must often give way, or the one for all arguments would seldom count.
        let is_narrow = matches!(slot.target, Target::Task(_)) && slot.first == Given::Nothing;
        let new = match is_narrow && old != Given::Nothing && dice.percent(50) {
            true => Given::Nothing,
            false => {
                (0..4).map(|_| domain.draw(dice)).find(|new| *new != old).unwrap_or(old.clone())
            }
        };
        let (holds, passes) = match new {
            Given::Result(Status::Running) => (false, 0),
            Given::Result(status) => (status == Status::Success, 70),
            Given::Value(Value::Bool(holds)) => (holds, 10),
            _ => (false, 0),
        };
        if dice.percent(passes) {
            self.pulses.push((lane, id, old));
        }
        if let Target::Task(task) = slot.target
            && holds
        {
            for &(_, out) in &inputs.mocks[task][0].outs {
                if dice.percent(70) {
                    self.redraw(stage, dice, lane, out);
                }
            }
        }
        self.draft(stage, lane, id, new);
    }

    fn draft(&mut self, stage: &mut Stage, lane: usize, slot: SlotId, new: Given) {
        let old = stage.current(lane, slot);
        if old != new {
            if !new.is_sent() {
                stage.change(lane, slot, new.clone());
            }
            stage.work += 8;
            self.drafts.push(Draft { lane, slot, old, new });
        }
    }

    /// Takes back the changes that would break an assumption, makes the others, and ticks. Gives the
    /// lanes whose inputs changed.
    pub fn tick(&mut self, stage: &mut Stage, dt: f64) -> u64 {
        let drafted = self.drafts.iter().fold(0, |lanes, it| lanes | stage.run_of(it.lane));
        let unmet = drafted & !stage.all_of(&stage.subject.preconditions, drafted);
        let refused = each(unmet).fold(0, |lanes, lane| lanes | stage.run_of(lane));
        let is_refused = |draft: &Draft| refused >> draft.lane & 1 == 1;
        for draft in self.drafts.iter().rev().filter(|it| is_refused(it) && !it.new.is_sent()) {
            stage.change(draft.lane, draft.slot, draft.old.clone());
        }
        for Draft { lane, slot, new, .. } in self.drafts.drain(..).filter(|it| !is_refused(it)) {
            if new.is_sent() {
                stage.change(lane, slot, new.clone());
            }
            let agent = lane % stage.agents;
            self.logs[lane / stage.agents].push(Step::Change { agent, slot, given: new });
        }
        self.logs.iter_mut().for_each(|log| log.push(Step::Tick(dt)));
        stage.tick(dt);
        drafted & !refused
    }
}
