//! Running nodes for the lanes of one block. Every start, end and abort passes through here.

mod arguments;
mod behavior;
mod block_tick;
mod due;
mod holds;
mod lookahead;
mod retry;
mod shortcut;
mod stakes;
mod takes;
mod watch;

use spinney_lang::limits::TICK_NODES;

pub use self::behavior::{Behavior, Node, Plan};
pub use self::block_tick::Step;
use self::holds::Holds;
use self::retry::{Retry, Undo};
use self::takes::Takes;
pub use self::watch::Changes;

use crate::Value;
use crate::host::{Answers, Host};
use crate::mask::{Mask, Outcome, assign, bit, each};
use crate::observe::{Cause, Happening};
use crate::state::action_state::StateColumn;
use crate::state::block::{Afresh, Block};
use crate::state::commons::Commons;
use crate::state::events::Queue;
use crate::state::frame::{Effects, Frame};
use crate::state::layout::MaskSlot;
use crate::time::Nanos;

/// What one thread needs to run blocks. It is kept between ticks, so that they don't allocate.
#[derive(Default)]
pub struct Worker {
    pub scratch: Scratch,
    pub effects: Effects,
}

#[derive(Default)]
pub struct Scratch {
    pub registers: Vec<Value>,
    pub answers: Answers,
    /// One lane's values, side by side.
    pub row: Vec<Value>,
    /// One lane's children, each beneath the key that it is sorted by.
    pub sorting: Vec<u64>,
    /// A stack of nodes, each with the lanes that are to tick it: forks of the shortcut by their places in
    /// the plan, then the children of ranked composites.
    pub groups: Vec<(usize, Mask)>,
    undo: Vec<Undo>,
    /// For each variable, the lanes where `undo` has it.
    undone: Vec<Mask>,
    /// For each watch, what the shortcut found and the walk has yet to act on.
    changes: Vec<Changes>,
    takes: Takes,
    /// The items that a `best` is scoring, by lane.
    pub items: Vec<Value>,
}

impl Worker {
    /// Makes room for running blocks of `plan` that are up to `width` wide.
    pub fn fit(&mut self, plan: &Plan, width: usize) {
        self.fit_registers(plan.registers, width);
        let answers = plan.tasks.iter().map(|task| task.answers.len()).max().unwrap_or(0);
        self.scratch.answers.fit(answers);
        self.scratch.changes.clear();
        self.scratch.changes.resize(plan.watch_count(), Changes::default());
        self.effects.fit(plan);
    }

    pub fn fit_registers(&mut self, count: usize, width: usize) {
        let cells = self.scratch.registers.len().max(count * width);
        self.scratch.registers.resize(cells, Value::Bool(false));
    }
}

/// The crowd around a block, as the block sees it.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub plan: &'a Plan,
    pub commons: &'a Commons,
    pub now: Nanos,
}

pub struct Run<'a> {
    plan: &'a Plan,
    pub frame: Frame<'a>,
    masks: &'a mut [Mask],
    pub states: &'a mut [Box<dyn StateColumn>],
    pub afresh: &'a mut Afresh,
    pub queues: &'a mut [Queue],
    pub scratch: &'a mut Scratch,
    pub host: &'a mut dyn Host,
    pub width: usize,
    /// The lanes that were stirred before this tick began.
    stale: Mask,
    retry: Retry<'a>,
    /// The lanes where the shortcut has found a change, until the walk comes to it. The watches on
    /// their way there have been looked at.
    looked: Mask,
    pub holds: Holds,
    /// The lanes that have a take which may yet be turned down.
    open_takes: Mask,
    /// Set while the game aborts, when each defer is plain and nothing waits.
    pub is_hurried: bool,
    /// How many more nodes loops may go straight on over.
    pub passes_left: usize,
}

impl<'a> Run<'a> {
    /// A run between ticks.
    #[inline]
    pub fn new(
        Surroundings { plan, commons, now }: Surroundings<'a>,
        block: &'a mut Block,
        Worker { scratch, effects }: &'a mut Worker,
        host: &'a mut dyn Host,
    ) -> Self {
        let Block { lanes, masks, states, afresh, queues, .. } = block;
        let (width, stale, retry) = (lanes.columns.width(), lanes.stirred, Retry::none(plan));
        lanes.wary = Mask::MAX;
        let frame = Frame { schema: plan, lanes, effects, commons, now, dt: None, step: 0 };
        Self {
            plan,
            frame,
            masks,
            states,
            afresh,
            queues,
            scratch,
            host,
            width,
            stale,
            retry,
            looked: 0,
            holds: Holds::default(),
            open_takes: 0,
            is_hurried: false,
            passes_left: TICK_NODES,
        }
    }

    #[inline]
    pub fn plan(&self) -> &'a Plan {
        self.plan
    }

    #[inline]
    pub fn get(&self, slot: MaskSlot) -> Mask {
        self.masks[slot.index()]
    }

    /// Makes a mask equal to `value` on `lanes`.
    #[inline]
    pub fn assign(&mut self, slot: MaskSlot, lanes: Mask, value: Mask) {
        assign(&mut self.masks[slot.index()], lanes, value);
    }

    #[inline]
    pub fn set(&mut self, slot: MaskSlot, lanes: Mask) {
        self.masks[slot.index()] |= lanes;
    }

    #[inline]
    pub fn clear(&mut self, slot: MaskSlot, lanes: Mask) {
        self.masks[slot.index()] &= !lanes;
    }

    /// Has these lanes ticked at their next turn. A lane that no node asks for sleeps.
    #[inline]
    pub fn stay_awake(&mut self, lanes: Mask) {
        self.frame.lanes.awake |= lanes;
    }

    /// The lanes where a node is running, and doesn't merely wait.
    #[inline]
    pub fn started(&self, node: &Node) -> Mask {
        node.started(self.masks)
    }

    /// Ticks a node, which starts it on the lanes where it is not running.
    #[inline(always)]
    pub fn tick(&mut self, node: &'a Node, lanes: Mask) -> Outcome {
        match node.waiting {
            _ if lanes == 0 => Outcome::RUNNING,
            Some(waiting) => self.tick_or_wait(node, waiting, lanes),
            None => self.enter(node, lanes),
        }
    }

    #[inline(always)]
    #[cfg(not(target_family = "wasm"))]
    fn enter(&mut self, node: &'a Node, lanes: Mask) -> Outcome {
        match node.is_instant {
            true => node.behavior.enter_instant(self, node, lanes),
            false => node.behavior.enter(self, node, lanes),
        }
    }

    /// One copy for all kinds of node, which takes 7 KB off a browser's download.
    #[cfg(target_family = "wasm")]
    fn enter(&mut self, node: &'a Node, lanes: Mask) -> Outcome {
        self.tick_as(&*node.behavior, node, lanes, !node.is_instant)
    }

    /// What every node's tick has around it: the bookkeeping of its starts and ends.
    #[inline(always)]
    pub fn tick_as(
        &mut self,
        behavior: &(impl Behavior + ?Sized),
        node: &'a Node,
        mut lanes: Mask,
        lasts: bool,
    ) -> Outcome {
        // What ends at once is never running, and a condition writes over its own watch.
        let mut starting = if lasts { lanes & !self.get(node.running) } else { lanes };
        let unsure = (self.retry.lanes | self.open_takes) & Mask::from(node.acts).wrapping_neg();
        if lanes & self.frame.lanes.wary | starting & unsure != 0 {
            (lanes, starting) = self.begin_warily(node, lanes, starting);
            if lanes == 0 {
                return Outcome::RUNNING;
            }
        }
        if lasts {
            self.clear_watches(node, starting);
        }
        self.frame.lanes.stirred |= starting;
        let outcome = behavior.tick(self, node, lanes, starting);
        if lasts {
            self.assign(node.running, lanes, !outcome.ended());
            if !behavior.is_passive() {
                self.note_busy(node, lanes & !outcome.ended());
            }
        }
        debug_assert!(lasts || outcome.ended() == lanes, "its catalogue entry must say `lasts`");
        self.report_ends(node, outcome);
        outcome
    }

    /// What only some ticks of a node begin with. Gives the lanes that go ahead, and those that start.
    #[inline(never)]
    fn begin_warily(&mut self, node: &Node, mut lanes: Mask, starting: Mask) -> (Mask, Mask) {
        if node.acts {
            // These seem to run, so the walk ends here and the whole branch is aborted.
            lanes &= !self.frame.effects.budget.overspent;
            if lanes & starting & (self.retry.lanes | self.open_takes) != 0 {
                self.before_action(node, lanes & starting);
            }
        }
        self.frame.report(lanes & starting, |_, _| Happening::Started(node.id));
        (lanes, lanes & starting | if node.is_instant { 0 } else { self.begin_afresh(node, lanes) })
    }

    /// Gives those of `lanes` on which a running node begins again, after a load or a reload.
    #[inline(always)]
    fn begin_afresh(&mut self, node: &Node, lanes: Mask) -> Mask {
        if lanes & self.afresh.lanes == 0 { 0 } else { self.take_afresh(node, lanes) }
    }

    #[cold]
    fn take_afresh(&mut self, node: &Node, lanes: Mask) -> Mask {
        let beginning = self.afresh.take(node.id, lanes);
        self.clear_watches(node, beginning);
        self.frame.lanes.stirred |= beginning;
        beginning
    }

    #[inline(always)]
    fn report_ends(&mut self, node: &Node, outcome: Outcome) {
        if outcome.ended() & self.frame.lanes.observed != 0 {
            self.report_each_end(node, outcome);
        }
    }

    #[cold]
    fn report_each_end(&mut self, node: &Node, outcome: Outcome) {
        self.frame.report(outcome.succeeded, |_, _| Happening::Succeeded(node.id));
        self.frame.report(outcome.failed, |_, _| Happening::Failed(node.id));
    }

    /// Ticks a decorator's child.
    #[inline]
    pub fn tick_child(&mut self, node: &Node, lanes: Mask) -> Outcome {
        self.tick(self.plan().child(node), lanes)
    }

    /// Aborts a node on those of `lanes` where it is running.
    #[inline]
    pub fn abort(&mut self, node: &'a Node, lanes: Mask, cause: Cause) {
        if lanes & self.get(node.running) != 0 {
            self.abort_running(node, lanes & self.get(node.running), cause);
        }
    }

    fn abort_running(&mut self, node: &'a Node, mut lanes: Mask, cause: Cause) {
        if let Some(waiting) = node.waiting {
            lanes &= !self.drop_wait(node, waiting, lanes);
        }
        let mut begun = lanes;
        if lanes & self.afresh.lanes != 0 {
            begun &= !self.afresh.take(node.id, lanes);
        }
        if begun != 0 {
            node.behavior.abort(self, node, begun, cause);
        }
        self.clear(node.running, lanes);
        self.frame.report(lanes, |_, _| Happening::Aborted { node: node.id, cause });
    }

    /// Aborts the running children, left to right.
    #[inline]
    pub fn abort_children(&mut self, node: &Node, lanes: Mask, cause: Cause) {
        if lanes != 0 {
            self.plan().children(node).iter().for_each(|child| self.abort(child, lanes, cause));
        }
    }

    /// The lanes where any child is running.
    pub fn running_children(&self, node: &Node) -> Mask {
        self.plan().children(node).iter().fold(0, |lanes, child| lanes | self.get(child.running))
    }

    /// Lets each running node and each due defer rebuild what was not carried over by a load or a reload.
    pub fn resume(&mut self, lanes: Mask) {
        self.frame.lanes.unsettled |= if self.plan.roles.timed.is_empty() { 0 } else { lanes };
        self.seat_stakes(lanes);
        self.plan().nodes().iter().for_each(|node| self.note_busy(node, self.get(node.running)));
        self.is_hurried = true;
        for lane in each(lanes & self.frame.lanes.unsettled) {
            for defer in self.frame.lanes.aside(lane).due.clone() {
                self.plan.node(defer).behavior.resume(self, self.plan.node(defer), bit(lane));
            }
        }

        for node in self.plan().nodes() {
            let here = lanes & self.started(node);
            if here != 0 {
                node.behavior.resume(self, node, here);
            }
        }
        self.is_hurried = false;
        self.frame.lanes.rouse(lanes);
    }
}
