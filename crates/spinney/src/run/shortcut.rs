//! Ticking the root, by the plan's shortcut for as long as nothing happens.
//!
//! The shortcut makes a block's looks and ticks its leaves, and decides nothing. Where a leaf has ended,
//! the lane *climbs*: the leaf's parent goes on from there, then that one's parent if it ends too. Where
//! a watch has changed, the composite that observes it is ticked in full, which is a *walk*. The walk is
//! handed what the shortcut found, and doesn't ask the game again. A lane that starts is walked from the root.
//!
//! For example, with four lanes, written with lane 0 on the right:
//!
//! ```text
//! selector { sequence(abort: lower) { alarm; flee }; sequence { walk; rest } }
//!
//! Lanes 0 to 2 are running `walk`, and lane 3 is new. On this tick the alarm sounds for lane 0,
//! and lane 1 arrives.
//!
//!                                                 lanes  result
//! shortcut  look at `alarm`                       0111   it has changed: looked = 0001
//!           tick `walk`, where nothing changed    0110   ended = 0010, and lane 2 is done
//! walk      tick the selector                     0001
//!           `alarm` is observed, with no call     0001   takes the change: looked = 0000
//!           retry `alarm; flee`                   0001   aborts `walk`, which lane 0 never ticked
//! climb     the sequence takes `walk`'s ending    0010   ended = 0000
//!           `rest` starts                         0010   the sequence runs on, and lane 1 is done
//! walk      tick the root, for what is left       1000   `alarm` fails, and `walk` starts
//! ```
//!
//! Two things hold throughout. A node that has ended still counts as running until its parent takes the
//! ending, which is how the climb knows whose ending it is. And the walk takes every change that the
//! shortcut found, so `looked` is empty when the tick is over.

use spinney_lang::ir::NodeId;

use super::watch::Held;
use super::{Changes, Node, Run};
use crate::host::{ActionCall, Args, Call};
use crate::mask::{LANES, Mask, Outcome, bit, each, filter, is_dense};
use crate::plan::PlainCall;
use crate::plan::questions::Question;
use crate::plan::shortcut::ForkLook;

impl<'a> Run<'a> {
    /// The lanes of `walking` keep off the shortcut, which knows nothing of holds and waiting.
    #[inline(always)]
    pub(super) fn tick_tree(&mut self, lanes: Mask, walking: Mask) -> Outcome {
        let plan = self.plan();
        let lost = walking | if lanes & self.afresh.lanes == 0 { 0 } else { self.without_a_way() };
        let mut calm = lanes & !lost;
        if !plan.shortcut.questions.is_empty() {
            if lanes & self.stale != 0 {
                self.find_questions(lanes & self.stale);
            }
            calm = self.ask_questions(calm);
        }
        let (mut ticked, mut outcome) = self.tick_leaves(calm);
        if calm != lanes & !lost {
            outcome |= self.walk_forks();
            ticked |= lanes & !lost & !calm;
        }
        if outcome.ended() != 0 {
            outcome = self.climb(outcome);
        }
        if lanes != ticked {
            self.frame.lanes.stirred |= lanes & !ticked;
            outcome |= self.tick(plan.root(), lanes & !ticked);
        }
        debug_assert_eq!(self.looked, 0, "the walk takes all that the shortcut found");
        outcome
    }

    /// Follows `lanes` down the forks, and notes what they are to be asked. That stands until a lane is
    /// stirred again, as only a climb or a walk can move it.
    #[inline(never)]
    fn find_questions(&mut self, lanes: Mask) {
        let (plan, shortcut) = (self.plan, &self.plan.shortcut);
        let (masks, rest) = self.masks.split_at_mut(shortcut.held);
        let (held, notes) = rest.split_at_mut(2 * shortcut.questions.len());
        let (held, asked) = (held.as_chunks_mut::<2>().0, &mut notes[..shortcut.asked.len()]);
        for (word, &asked) in asked.iter().enumerate() {
            for index in each(asked) {
                held[word * LANES + index].iter_mut().for_each(|held| *held &= !lanes);
            }
        }
        let (watches, mut next) = (plan.watch_masks(masks), 0);
        while let Some(fork) = shortcut.forks.get(next) {
            let mut here = lanes & masks[fork.running.index()];
            if here == 0 {
                next = fork.past as usize;
                continue;
            }
            next += 1;
            for ForkLook { passed, among, watch, question } in &fork.looks {
                passed.iter().for_each(|child| here &= !masks[child.index()]);
                let (looking, question) = (here & masks[among.index()], *question as usize);
                let [success, failure] = watches[*watch as usize];
                held[question][0] |= looking & success;
                held[question][1] |= looking & failure;
                asked[question / LANES] |= Mask::from(looking != 0) << (question % LANES);
            }
        }
    }

    /// Gives the lanes where no watch has changed. The others are asked nothing more.
    #[inline(always)]
    fn ask_questions(&mut self, mut calm: Mask) -> Mask {
        let shortcut = &self.plan.shortcut;
        for (word, asked) in shortcut.asked.clone().enumerate() {
            for index in each(self.masks[asked]).map(|index| word * LANES + index) {
                let (question, held) = (&shortcut.questions[index], shortcut.held + 2 * index);
                let held = Held { failure: self.masks[held + 1], success: self.masks[held] };
                if (held.success | held.failure) & calm == 0 {
                    let is_unused = held.success | held.failure == 0;
                    self.masks[asked] &= !(Mask::from(is_unused) * bit(index));
                    continue;
                }
                let changes = self.look_at(&question.watch, held, calm);
                if changes.any() != 0 {
                    calm &= !changes.any();
                    self.hand_over(question, changes);
                }
            }
        }
        calm
    }

    /// Leaves what a question found for the walk.
    #[inline(always)]
    fn hand_over(&mut self, question: &Question, changes: Changes) {
        if question.is_in_turn {
            self.looked |= changes.any();
        }
        for &(running, watch) in &question.askers {
            let changes = changes.on(self.get(running));
            if changes.any() == 0 {
                continue;
            }
            if question.is_in_turn {
                self.scratch.changes[watch as usize] |= changes;
            }
            let forks = &mut self.scratch.groups;
            match forks.iter_mut().find(|fork| fork.0 == running.index()) {
                Some(fork) => fork.1 |= changes.any(),
                None => {
                    forks.reserve_exact(self.width - forks.len());
                    forks.push((running.index(), changes.any()));
                }
            }
        }
    }

    /// Ticks each composite that has had a change handed over, and gives how they did.
    #[inline(never)]
    fn walk_forks(&mut self) -> Outcome {
        let mut ended = Outcome::RUNNING;
        for at in 0..self.scratch.groups.len() {
            let (position, lanes) = self.scratch.groups[at];
            let node = &self.plan.nodes()[position];
            self.frame.lanes.stirred |= lanes;
            let outcome = node.behavior.tick(self, node, lanes, 0);
            self.note_ending(node, outcome);
            ended |= outcome;
        }
        self.scratch.groups.clear();
        ended
    }

    /// Gives those of `lanes` that were at a leaf, and how their leaves did.
    #[inline(always)]
    fn tick_leaves(&mut self, lanes: Mask) -> (Mask, Outcome) {
        let (shortcut, mut ticked, mut ended) = (&self.plan.shortcut, 0, Outcome::RUNNING);
        let all_go_on = lanes & self.afresh.lanes == 0;
        let many_sleep = is_dense(self.frame.lanes.live & !lanes);
        for (word, slot) in shortcut.busy.clone().enumerate() {
            let position = |leaf: usize| shortcut.leaves[word * LANES + leaf].position as usize;
            let mut busy = self.masks[slot];
            // Which leaves have a lane that is awake can't be predicted, so this takes no branch on it.
            if many_sleep {
                busy = filter(busy, |leaf| lanes & self.masks[position(leaf)] != 0);
            }
            for leaf in each(busy).map(|leaf| &shortcut.leaves[word * LANES + leaf]) {
                let here = lanes & self.masks[leaf.position as usize];
                debug_assert_eq!(here & ticked, 0, "a lane runs one leaf of the shortcut");
                ticked |= here;
                let outcome = match &leaf.call {
                    _ if here == 0 => Outcome::RUNNING,
                    Some(call) if all_go_on => self.update_action(leaf.node, call, here),
                    _ => {
                        let node = &self.plan.nodes()[leaf.position as usize];
                        let beginning = self.begin_afresh(node, here);
                        node.behavior.tick(self, node, here, beginning)
                    }
                };
                if outcome.ended() != 0 || here == 0 {
                    self.leave_leaf(&self.plan.nodes()[leaf.position as usize], outcome);
                    ended |= outcome;
                }
            }
        }
        (ticked, ended)
    }

    #[inline(always)]
    fn update_action(
        &mut self,
        node: NodeId,
        PlainCall { task, args }: &PlainCall,
        lanes: Mask,
    ) -> Outcome {
        let call = Call { task: *task, lanes, args: Args::constant(args) };
        let call = ActionCall { call, node, outs: &[], starting: 0, ending: None };
        let outcome = self.host.act(&mut self.frame, &call, None);
        self.stay_awake(lanes & !outcome.ended());
        outcome
    }

    #[inline(always)]
    fn leave_leaf(&mut self, node: &Node, outcome: Outcome) {
        self.note_ending(node, outcome);
        self.frame.lanes.prefetch_timers(outcome.ended());
        if let Some((word, leaf)) = node.leaf {
            self.clear(word, if self.get(node.running) == outcome.ended() { leaf } else { 0 });
        }
    }

    /// Must follow where a node is left running.
    #[inline(always)]
    pub(super) fn note_busy(&mut self, node: &Node, running: Mask) {
        if let Some((word, leaf)) = node.leaf {
            self.set(word, if running == 0 { 0 } else { leaf });
        }
    }

    #[inline(always)]
    fn note_ending(&mut self, node: &Node, outcome: Outcome) {
        let position = node.running.index();
        self.masks[self.plan.shortcut.ended.start + position / LANES] |=
            if outcome.ended() == 0 { 0 } else { bit(position) };
    }

    /// Hands each ending to its node's parent, and gives that of the root. Children come after their
    /// parents in a plan, so going from the last node to the first meets each once, with all its lanes.
    #[inline(never)]
    fn climb(&mut self, mut ended: Outcome) -> Outcome {
        let (nodes, words) = (self.plan.nodes(), self.plan.shortcut.ended.clone());
        self.frame.lanes.stirred |= ended.ended();
        for word in words.clone().rev() {
            while let Some(last) = self.masks[word].checked_ilog2() {
                self.masks[word] ^= 1 << last;
                let position = (word - words.start) * LANES + last as usize;
                let (node, outcome) = (&nodes[position], ended.on(self.masks[position]));
                self.masks[position] &= !outcome.ended();
                self.report_ends(node, outcome);
                if position == 0 {
                    return outcome;
                }
                let parent = &nodes[node.parent as usize];
                ended = ended.on(!outcome.ended());
                let outcome = parent.behavior.after_child(self, parent, node, outcome);
                ended |= outcome;
                self.note_ending(parent, outcome);
            }
        }
        Outcome::RUNNING
    }

    /// The lanes where an edit has left a composite on the way without a running child. Other lanes
    /// that begin afresh stay on the shortcut, so that a load doesn't change the order between agents.
    #[cold]
    fn without_a_way(&self) -> Mask {
        let passive = self.afresh.iter().filter(|&(node, _)| self.plan().node(node).is_passive);
        passive.fold(0, |all, (_, lanes)| all | lanes)
    }

    /// Takes what the shortcut found at a watch. The walk has then caught up with those lanes.
    #[inline(always)]
    pub(super) fn changes_ahead(&mut self, watch: u32, lanes: Mask) -> Changes {
        let found = &mut self.scratch.changes[watch as usize];
        let changes = found.on(lanes);
        *found = found.on(!lanes);
        self.looked &= !changes.any();
        changes
    }
}
