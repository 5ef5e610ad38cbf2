//! Checking what a file says against its tree, once, so that nothing else has to.

use super::{ByIndex, Cause, Denial, Event, Ledger, NodeState, State, VarState, Writer};
use crate::model::{MOST_INPUTS, Model};

/// Tells whether every index is one of this tree.
pub struct Bounds<'a>(pub &'a Model);

impl Bounds<'_> {
    fn node(&self, node: usize) -> bool {
        node < self.0.nodes.len()
    }

    fn nodes(&self, nodes: impl IntoIterator<Item = usize>) -> bool {
        nodes.into_iter().all(|node| self.node(node))
    }

    fn keys<T>(&self, by_node: &ByIndex<T>) -> bool {
        self.nodes(by_node.keys().copied())
    }

    fn timer(&self, timer: usize) -> bool {
        timer < self.0.module().timers.len()
    }

    fn denial(&self, node: usize, denial: &Denial) -> bool {
        self.node(node) && denial.holders.len() <= Denial::MOST_HOLDERS
    }

    fn var(&self, var: usize) -> bool {
        var < self.0.tree.vars().len()
    }

    fn delivery(&self, event: usize) -> bool {
        event < self.0.module().events.len()
    }

    fn cause(&self, cause: Cause) -> bool {
        match cause {
            Cause::Displaced { composite, winner } => self.node(composite) && self.node(winner),
            Cause::Node(node) => self.node(node),
            _ => true,
        }
    }

    fn writer(&self, writer: Writer) -> bool {
        !matches!(writer, Writer::Node(node) | Writer::PutBack(node) | Writer::Aside(node) if !self.node(node))
    }

    pub fn event(&self, event: &Event) -> bool {
        match *event {
            Event::Started(node)
            | Event::Succeeded(node)
            | Event::Failed(node)
            | Event::Scored(node, _)
            | Event::Retrying(node)
            | Event::Refused(node, _)
            | Event::CleaningUp(node)
            | Event::Holds(node, _)
            | Event::Barred(node)
            | Event::Due(node)
            | Event::TimeUp(node)
            | Event::CleanedUp(node)
            | Event::WaitDropped(node)
            | Event::PutOut(node, _)
            | Event::CameBack(node)
            | Event::BackedOff(node, _)
            | Event::Chose(node, _)
            | Event::Took { node, .. }
            | Event::Claimed(node, _)
            | Event::Logged(node, _) => self.node(node),
            Event::Aborted(node, cause) => self.node(node) && self.cause(cause),
            Event::WatchChanged { child, node, .. } => self.node(child) && self.node(node),
            Event::Appended { var, ref item, node } => {
                self.var(var) && self.node(node) && !matches!(item.0, spinney::Value::List(_))
            }
            Event::Written(var, _, writer) => self.var(var) && self.writer(writer),
            Event::Delivered(event, _) | Event::Mailed(event, ..) | Event::Expired(event, _) => {
                self.delivery(event)
            }
            Event::PutOff { node, retried, commit } => {
                self.nodes([node, commit].into_iter().chain(retried))
            }
            Event::Waiting { node, defer: other } | Event::TurnedDown { node, sequence: other } => {
                self.nodes([node, other])
            }
            Event::Denied(node, ref denial) => self.denial(node, denial),
            Event::TimerSet(timer, _) => self.timer(timer),
            Event::Overridden(var, _) => self.var(var),
            Event::Tick { .. }
            | Event::Before { .. }
            | Event::Stopped
            | Event::Restarted
            | Event::Paused(_)
            | Event::Reloaded
            | Event::Identified { .. }
            | Event::Left => true,
        }
    }

    fn var_state(&self, var: &VarState) -> bool {
        var.write.is_none_or(|write| self.writer(write.writer))
    }

    fn node_state(&self, node: &NodeState) -> bool {
        let shifted = node.shift.as_ref().map_or(&[][..], |shift| &shift.inputs);
        node.cause.is_none_or(|cause| self.cause(cause))
            && node.trigger.is_none_or(|(watch, _)| self.node(watch))
            && node.inputs.len().max(shifted.len()) <= MOST_INPUTS
            && node.inputs.iter().all(|&(var, _)| self.var(var))
            && shifted.iter().all(|input| self.var(input.var) && self.var_state(&input.new))
    }

    fn ledger(&self, ledger: &Ledger) -> bool {
        let Ledger {
            turns: _,
            holding,
            put_off,
            barred,
            due,
            waits,
            out,
            choices,
            takes,
            turned_down,
            senders,
            expired,
            timers,
            overridden,
            entity: _,
            group: _,
            claims,
            denials,
            set_aside: _,
        } = ledger;
        self.nodes(holding.iter().copied())
            && put_off
                .iter()
                .all(|(&(by, child), it)| self.nodes([by, it.commit].into_iter().chain(child)))
            && self.keys(barred)
            && self.nodes(due.keys().copied())
            && self.keys(waits)
            && self.nodes(waits.values().filter_map(|wait| wait.defer))
            && self.keys(out)
            && self.keys(choices)
            && self.keys(takes)
            && turned_down.iter().all(|(&node, &(_, sequence))| self.nodes([node, sequence]))
            && senders.keys().chain(expired.keys()).all(|&event| self.delivery(event))
            && timers.keys().all(|&timer| self.timer(timer))
            && overridden.iter().all(|&var| self.var(var))
            && self.keys(claims)
            && denials.iter().all(|(&node, denial)| self.denial(node, denial))
    }

    pub fn state(&self, state: &State) -> bool {
        self.ledger(&state.ledger)
            && state.vars.len() == self.0.tree.vars().len()
            && state.vars.iter().all(|var| self.var_state(var))
            && state.nodes.iter().all(|(&node, it)| self.node(node) && self.node_state(it))
            && state.deliveries.keys().all(|&event| self.delivery(event))
    }
}
