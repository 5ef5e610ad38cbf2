//! Letting composites share a call of the game's condition.
//!
//! The deeper a tree branches, the fewer lanes each composite has, and the less a call is worth.
//! But branches tend to guard themselves alike, and a lane is in only one of them.

use super::shortcut::Fork;
use super::{PlanOf, Watch};
use crate::state::layout::MaskSlot;

/// Looks that come to the same call, by forks of the same depth, which have no lane in common.
pub struct Question {
    /// That of the first look.
    pub watch: Watch,
    /// For each look, the lanes where its fork is running, and its watch. There is at least one.
    pub askers: Box<[(MaskSlot, u32)]>,
    /// Whether each lane is asked it where its composite would. If not, a change says only that the
    /// lane must be walked.
    pub is_in_turn: bool,
}

/// Gives each look its question. They are in the order of any one lane's looks: by depth, then by
/// place in the fork.
pub fn assign<B>(plan: &PlanOf<B>, forks: &mut [Fork]) -> Box<[Question]> {
    let mut looks = Vec::new();
    for fork in forks {
        let places = fork.looks.iter_mut().enumerate();
        looks.extend(
            places.map(|(place, look)| ((fork.depth, place, fork.is_in_turn), fork.running, look)),
        );
    }
    let probe = |watch| plan.watch(watch).probe.as_ref()?.call();
    looks.sort_by_key(|(turn, _, look)| (*turn, probe(look.watch).map(|probe| probe.task)));
    let shares = looks.chunk_by_mut(|(turn, _, look), (next_turn, _, next)| {
        turn == next_turn
            && probe(look.watch).zip(probe(next.watch)).is_some_and(|(a, b)| a.same(b))
    });
    let questions = (0..).zip(shares).map(|(question, looks)| {
        looks.iter_mut().for_each(|(_, _, look)| look.question = question);
        let askers = looks.iter().map(|(_, running, look)| (*running, look.watch)).collect();
        Question { watch: plan.watch(looks[0].2.watch).clone(), askers, is_in_turn: looks[0].0.2 }
    });
    questions.collect()
}
