//! The rules of watches: who exports them, and who observes them.
//!
//! A watch is seen from above for as long as each node on the way up [passes it
//! on](Expanded::passes_watches_on). Each composite on that way, and the first that doesn't pass it
//! on, may [observe](Expanded::is_observed_by_parent) it:
//!
//! ```text
//! parallel                            sees nothing: the selector passes nothing on
//!   selector                          observes `ready` and `sees`, as its first child exports
//!     cooldown "ready"                passes on, and adds a watch of its own
//!       sequence(abort: lower)        passes on; doesn't observe `sees`, which takes `self`
//!         sees
//!         shoot
//!     patrol
//! ```

use crate::catalogue::{Order, Retries};
use crate::ir::{Abort, Arg, Expanded, NodeId};

impl Expanded {
    /// The setting of an ordered composite, which is `none` for one that has no such parameter.
    pub fn abort(&self, node: NodeId) -> Option<Abort> {
        (self.nature(node).retries == Retries::OnChange).then(|| match self.nodes[node].args[..] {
            [Arg::Abort(abort), ..] => abort,
            _ => Abort::None,
        })
    }

    /// Whether it is an ordered composite with `abort: lower` or `both`.
    pub fn aborts_lower(&self, node: NodeId) -> bool {
        matches!(self.abort(node), Some(Abort::Lower | Abort::Both))
    }

    /// Whether it is an ordered composite with `abort: self` or `both`.
    pub fn aborts_self(&self, node: NodeId) -> bool {
        matches!(self.abort(node), Some(Abort::Own | Abort::Both))
    }

    /// Whether it is a `switch` that reads its value again on each tick.
    pub fn follows_its_value(&self, node: NodeId) -> bool {
        self.nature(node).order == Order::Matched
            && matches!(self.arg(node, "abort"), Some(Arg::Abort(Abort::Own)))
    }

    /// Whether the watches that are seen at its children are seen at the node too.
    pub fn passes_watches_on(&self, node: NodeId) -> bool {
        self.is_decorator(node) || self.aborts_lower(node)
    }

    /// Whether its parent looks at the watches that are seen at `child`, once it has gone past it.
    pub fn is_observed_by_parent(&self, child: NodeId) -> bool {
        self.parent(child).is_some_and(|parent| self.looks(parent, self.is_exporting(child)))
    }

    /// Whether `composite` looks at the watch of `node`, once it has gone past the child with it.
    pub fn observes(&self, composite: NodeId, node: NodeId) -> bool {
        let mut way = self.ancestors(node);
        let stop = way.find(|&(above, _)| above == composite || !self.passes_watches_on(above));
        self.nature(node).watch
            && stop.is_some_and(|(at, child)| at == composite && self.is_observed_by_parent(child))
    }

    /// Whether it leaves a watch that some composite can come to look at.
    pub fn is_ever_observed(&self, node: NodeId) -> bool {
        self.nature(node).watch && self.nodes[node].facts.watch_is_observed
    }

    /// The settings with which `composite` would [observe](Self::observes) the watch of `node`, or
    /// else the node in between that has no such setting.
    pub fn settings_to_observe(
        &self,
        composite: NodeId,
        node: NodeId,
    ) -> Result<Vec<(NodeId, Abort)>, NodeId> {
        let setting =
            |node, wanted| match self.arg(node, "abort").and(self.abort(node)).ok_or(node)? {
                Abort::None => Ok((node, wanted)),
                _ => Ok((node, Abort::Both)),
            };
        let exporters = Vec::from_iter(self.exporters(composite, node));
        if self.looks(composite, !exporters.is_empty()) {
            let closed = exporters.into_iter().filter(|&it| !self.aborts_lower(it));
            closed.map(|it| setting(it, Abort::Lower)).collect()
        } else {
            Ok(vec![setting(composite, Abort::Own)?])
        }
    }

    /// The nodes that must export the watch of `node` for it to reach `composite`, nearest first.
    /// There are none for an own watch, unless a composite beneath it exports it.
    pub fn exporters(&self, composite: NodeId, node: NodeId) -> impl Iterator<Item = NodeId> {
        let between = self.way_up(node).skip(1).take_while(move |&it| it != composite);
        let beneath = self.is_exporting(node).then_some(self.nodes[node].facts.core);
        beneath.into_iter().chain(between.filter(|&it| !self.is_decorator(it)))
    }

    /// Whether the way down from it ends at a composite that exports.
    fn is_exporting(&self, node: NodeId) -> bool {
        self.aborts_lower(self.nodes[node].facts.core)
    }

    /// Whether a node looks at what a child exports, or else at its own watches for a child.
    fn looks(&self, node: NodeId, is_export: bool) -> bool {
        match self.nature(node).retries {
            Retries::OnChange => is_export || self.aborts_self(node),
            Retries::OnScore => true,
            Retries::Never | Retries::EveryTick => false,
        }
    }

    /// Needs the facts of the node's children.
    pub(super) fn find_exports(&mut self, id: NodeId) {
        let mut children = self.children(id).iter().map(|&child| &self.nodes[child].facts);
        let has_own_watch = self.nature(id).watch
            || self.is_decorator(id) && children.clone().any(|it| it.has_own_watch);
        let exports = self.is_exporting(id)
            && (has_own_watch || children.any(|it| it.has_own_watch || it.exports));
        (self.nodes[id].facts.has_own_watch, self.nodes[id].facts.exports) =
            (has_own_watch, exports);
    }

    /// Needs the facts of the node's parent.
    pub(super) fn find_observed(&mut self, id: NodeId) {
        let Some(parent) = self.parent(id) else { return };
        let above = self.nodes[parent].facts;
        let is_observed = |is_export| match self.is_decorator(parent) {
            // Only a branch that has ended is observed.
            true if !above.outcomes.ends() => false,
            true if is_export => above.export_is_observed,
            true => above.watch_is_observed,
            false => {
                self.looks(parent, is_export) && self.may_come_early(id)
                    || self.aborts_lower(parent) && above.export_is_observed
            }
        };
        (self.nodes[id].facts.export_is_observed, self.nodes[id].facts.watch_is_observed) =
            (is_observed(true), is_observed(self.is_exporting(id)));
    }
}
