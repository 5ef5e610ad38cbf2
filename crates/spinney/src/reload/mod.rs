//! Moving live agents to an edited tree.
//!
//! It takes three steps. [`cut`](Core::cut) aborts, in the old tree, whatever is running and has no
//! counterpart. [`carry`](Core::carry) copies the state that does have one into the new layout.
//! Then each running node [resumes](Core::resume) in the new tree.

mod carry;
mod convert;
mod cut;
mod fingerprint;
mod kinship;
mod losses;
mod matching;
mod migration;
mod moves;
mod slots;

use std::collections::BTreeSet;
use std::fmt;

pub(crate) use self::kinship::are_related;
pub(crate) use self::migration::Migration;
use crate::AgentId;
use crate::core::Core;
use crate::host::Host;
use crate::mask::Mask;
use crate::state::block::Block;

/// What a load or a reload kept, restarted and lost. It prints as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReloadReport {
    /// How many agents go on with all that they were running.
    pub kept: usize,
    /// Each place where an agent's running path was gone: the agent, and the nearest surviving
    /// ancestor, which decides again. That is an index of the new [`Tree::nodes`](crate::Tree::nodes).
    pub restarted: Vec<(AgentId, usize)>,
    /// The file-level variables that kept their values.
    pub kept_vars: Vec<String>,
    /// Those that are new, or have a new scope or a type that the old doesn't convert to, and so have their initial values.
    pub reset_vars: Vec<String>,
    /// Those that the new tree lacks.
    pub dropped_vars: Vec<String>,
    /// The names of the running actions that start again on their next tick, as a snapshot had no
    /// state that they could go on with.
    pub started_again: Vec<String>,
    /// Whatever else some agent had that could not be carried over, each as a phrase.
    pub lost: Vec<String>,
}

impl fmt::Display for ReloadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let restarted = self.restarted.chunk_by(|a, b| a.0 == b.0).count();
        write!(f, "agents: {} kept running, {restarted} restarted a branch", self.kept)?;
        write!(f, "; variables: {} kept", self.kept_vars.len())?;
        for (verb, names) in [("reset", &self.reset_vars), ("dropped", &self.dropped_vars)] {
            if !names.is_empty() {
                write!(f, ", {verb} `{}`", names.join("` `"))?;
            }
        }
        if !self.started_again.is_empty() {
            write!(f, "; starting again: `{}`", self.started_again.join("` `"))?;
        }
        self.lost.iter().try_for_each(|what| write!(f, "; lost {what}"))
    }
}

impl Core {
    /// The names of the actions that start again, on these lanes of these blocks.
    pub fn starting_again(&self, blocks: &[Block], lanes: Mask) -> Vec<String> {
        let marked = blocks.iter().flat_map(|block| block.afresh.iter());
        let actions = marked
            .filter(|(_, marked)| marked & lanes != 0)
            .filter_map(|(node, _)| self.plan.game_action(node));
        let names = actions.map(|action| self.plan.tasks[action.task].name.clone());
        BTreeSet::from_iter(names).into_iter().collect()
    }
    /// Lets every running node rebuild what a load or a reload doesn't carry over.
    pub fn resume(&mut self, host: &mut dyn Host) {
        for block in 0..self.blocks.len() {
            let lanes = self.blocks[block].lanes.occupied;
            if lanes != 0 {
                self.between_ticks(block, host, |run| run.resume(lanes));
            }
        }
    }
}
