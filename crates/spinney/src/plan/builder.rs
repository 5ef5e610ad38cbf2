//! Building a plan. Each node reads its arguments and declares its state through [`Builder`].

use std::sync::Arc;

use spinney_lang::ir::{self, Arg, EventId, NodeId, Scope, TaskId, TimerId, VarId};

use super::shortcut::Shortcut;
use super::watches::Watches;
use super::{Hints, NodeOf, PlanOf, Watch, WatchSlots, shortcut};
use crate::declaration::Declaration;
use crate::expr::{Arguments, Expr};
use crate::mask::Mask;
use crate::state::action_state::ActionKind;
use crate::state::events::EventKind;
use crate::state::layout::{Field, FieldSlot, Layout, MaskSlot, StateSite, TimeSlot, ValueSlot};
use crate::state::schema::Schema;
use crate::state::schema::{GameActionNode, LinkedKey, Place, Roles, Variable, among};
use crate::{Tree, Type, Value};

/// How long a field means something.
#[derive(Clone, Copy)]
pub enum Life {
    /// While its node is running.
    Run,
    /// While its node's parent is running: a composite's note on one child. It belongs to the
    /// child, so that it follows the child through an edit.
    Parent,
    /// On the lanes of this mask.
    While(MaskSlot),
    /// For as long as the agent, but it says something about where the node stands in its tree.
    Lasting,
    /// For as long as the agent, and wherever an edit moves the node: what it remembers between runs.
    Memory,
}

pub struct Builder<'a> {
    pub tree: &'a Tree,
    /// The node that is being built.
    pub id: NodeId,
    kinds: &'a [Option<Arc<dyn ActionKind>>],
    watches: &'a Watches,
    /// The variables of each use of a tree.
    locals: Vec<Vec<VarId>>,
    layout: Layout,
    vars: Vec<Variable>,
    events: Vec<EventKind>,
    registers: usize,
    actions: Vec<GameActionNode>,
    /// Where each node is among the plan's, and its mask among those of the running nodes.
    positions: Vec<u32>,
    timers: Vec<TimeSlot>,
    /// Whether the tree has a timed defer.
    pub is_timed: bool,
    pub roles: Roles,
}

/// The field of node 0 that each timer is.
pub const TIMER: &str = "timer";

impl<B: Hints> PlanOf<B> {
    /// `kinds` has an entry for each declared task: `Some` for an action that the game provides.
    pub fn build(
        tree: &Tree,
        kinds: &[Option<Arc<dyn ActionKind>>],
        mut keys: Vec<LinkedKey>,
        build: fn(&mut Builder) -> B,
    ) -> Self {
        let (module, expanded) = (tree.module(), tree.expanded());
        let (source, watches) = (&expanded.nodes, Watches::of(expanded));
        let (mut order, mut positions) = (vec![0], vec![0; source.len()]);
        for position in 0..source.len() {
            positions[order[position]] = position as u32;
            order.extend(&source[order[position]].children);
        }
        let mut builder = Builder::new(tree, kinds, &watches, positions);
        let (mut nodes, mut next_child) = (Vec::with_capacity(source.len()), 1);
        for (position, id) in (0..).zip(order) {
            let first_child = next_child;
            next_child += source[id].children.len() as u32;
            builder.id = id;
            builder.declare("running", FieldSlot::Mask(MaskSlot(position)), Life::Lasting);
            let waiting = (builder.is_timed && expanded.can_wait(id))
                .then(|| builder.mask("waiting", Life::Run));
            builder.roles.waiters.extend(waiting.map(|waiting| (id, waiting)));
            let behavior = build(&mut builder);
            nodes.push(NodeOf {
                id,
                running: MaskSlot(position),
                children: first_child..next_child,
                parent: source[id].parent.map_or(0, |parent| builder.positions[parent]),
                leaf: None,
                size: expanded.branch(id).len() as u32,
                has_commit: false,
                has_took: false,
                waiting,
                watches: watches.exposed[id].clone(),
                observed: builder.is_observed(),
                acts: expanded.nature(id).acts,
                is_instant: expanded.nature(id).is_instant(),
                is_passive: behavior.is_passive(),
                behavior,
            });
        }

        let Builder {
            mut layout,
            vars,
            events,
            registers,
            mut actions,
            positions,
            timers,
            mut roles,
            is_timed,
            ..
        } = builder;
        roles.sort();
        roles.has_preliminaries = !events.is_empty() || roles.has_claims || roles.can_delay();
        roles.is_stirrable |= !watches.nodes.is_empty();
        for node in &mut nodes {
            node.has_commit = !among(&roles.commits, node.branch()).is_empty();
            node.has_took = is_timed && !among(&roles.receivers, node.branch()).is_empty();
        }
        keys.iter_mut().for_each(|key| key.direct = key.var.and_then(|var| vars[var].direct()));
        actions.sort_by_key(|action| action.node);
        // Fields are large and names are slow to compare, so these are two steps.
        layout.fields.sort_by_cached_key(|field| field.node as u32);
        for fields in layout.fields.chunk_by_mut(|a, b| a.node == b.node) {
            fields.sort_by_key(|field| field.name);
        }
        layout.fields.shrink_to_fit();
        let guards_itself = |node: &NodeOf<B>| watches.guards_itself(expanded, node.id);
        let watches = (0..).zip(&watches.nodes).map(|(watch, &id)| Watch {
            slots: WatchSlots::of(nodes.len(), watch),
            position: positions[id],
            probe: nodes[positions[id] as usize].behavior.probe(),
        });
        let watches = watches.collect();
        let is_shared = |&var: &VarId| !matches!(vars[var].place, Place::Column(_));
        let shared = (0..vars.len()).filter(is_shared).collect();
        let tasks = module.tasks.iter().map(Declaration::of).collect();
        let mut plan = Self {
            schema: Schema {
                tree: tree.clone(),
                layout,
                vars,
                shared,
                events,
                tasks,
                actions,
                keys,
                timers,
                roles,
            },
            shortcut: Shortcut::default(),
            nodes: nodes.into(),
            watches,
            positions: positions.into(),
            registers,
        };
        shortcut::lay_out(&mut plan, &guards_itself);
        plan
    }
}

impl<'a> Builder<'a> {
    fn new(
        tree: &'a Tree,
        kinds: &'a [Option<Arc<dyn ActionKind>>],
        watches: &'a Watches,
        positions: Vec<u32>,
    ) -> Self {
        let expanded = tree.expanded();
        let masks = expanded.nodes.len() + 2 * watches.nodes.len();
        let mut layout = Layout { masks, ..Layout::default() };
        let mut locals = vec![Vec::new(); expanded.nodes.len()];
        let mut shared = 0..;
        let mut vars = Vec::with_capacity(expanded.vars.len());
        for (id, var) in expanded.vars.iter().enumerate() {
            let ty = Type::of(var.ty);
            let place = match var.scope {
                Scope::Shared => Place::Shared(shared.next().unwrap_or_default()),
                Scope::Group => Place::Group(shared.next().unwrap_or_default()),
                Scope::Agent | Scope::Setting | Scope::Local(_) => Place::Column(layout.value(ty)),
            };
            if let Scope::Local(node) = var.scope {
                locals[node].push(id);
            }
            let initial = crate::expr::initial(var);
            let overridden = (var.scope == Scope::Setting).then(|| layout.value(Type::Bool));
            vars.push(Variable { ty, initial, place, stirs: 0, overridden, named_by: Vec::new() });
        }
        for node in 0..expanded.nodes.len() {
            for var in expanded.reads(node).chain(expanded.writes(node)) {
                let named_by = &mut vars[var].named_by;
                named_by.extend((named_by.last() != Some(&node)).then_some(node));
            }
        }
        let has_groups = vars.iter().any(|var| matches!(var.place, Place::Group(_)));
        let events = tree.module().events.iter();
        let events = events.map(EventKind::new).collect();
        let mut builder = Self {
            tree,
            id: 0,
            kinds,
            watches,
            locals,
            layout,
            vars,
            events,
            registers: 0,
            actions: Vec::new(),
            positions,
            timers: Vec::new(),
            is_timed: (0..expanded.nodes.len()).any(|node| expanded.is_timed(node)),
            roles: Roles { has_groups, ..Roles::default() },
        };
        for timer in &tree.module().timers {
            let slot = builder.time(TIMER, Life::Lasting);
            builder.key(&timer.name);
            builder.timers.push(slot);
        }
        builder
    }

    pub fn node(&self) -> &'a ir::Node {
        &self.tree.expanded().nodes[self.id]
    }

    /// Calls `build` for each child in turn, as the node that is being built.
    pub fn for_children<T>(&mut self, mut build: impl FnMut(&mut Self) -> T) -> Box<[T]> {
        let parent = self.id;
        let built = self.node().children.iter().map(|&child| {
            self.id = child;
            build(self)
        });
        let built = built.collect();
        self.id = parent;
        built
    }

    /// The argument at `index`, unless it was left out.
    pub fn optional(&self, index: usize) -> Option<Expr> {
        match self.node().args.get(index) {
            Some(Arg::Value(expr)) => Some(Expr::of(expr)),
            _ => None,
        }
    }

    /// An argument that is required, or has a default.
    pub fn argument(&mut self, index: usize) -> Arguments {
        self.arguments(self.optional(index))
    }

    /// Expressions that are read together.
    pub fn arguments(&mut self, exprs: impl IntoIterator<Item = Expr>) -> Arguments {
        let arguments = Arguments::new(exprs.into_iter().collect());
        self.reserve_registers(arguments.registers());
        arguments
    }

    /// All the arguments from `first` on that are values.
    pub fn values_from(&mut self, first: usize) -> Arguments {
        let places = first..self.node().args.len();
        let mut exprs = Vec::with_capacity(places.len());
        exprs.extend(places.filter_map(|index| self.optional(index)));
        self.arguments(exprs)
    }

    /// A `bool` argument that is required, or has a default.
    pub fn flag(&mut self, index: usize) -> Expr {
        let expr = self.optional(index).unwrap_or(Expr::Constant(Value::Bool(false)));
        self.reserve_registers(expr.registers());
        expr
    }

    pub fn reserve_registers(&mut self, count: usize) {
        self.registers = self.registers.max(count);
    }

    /// The variable of an `out` argument, unless it was left out.
    pub fn out(&self, index: usize) -> Option<VarId> {
        if let Some(&Arg::Out(var)) = self.node().args.get(index) { Some(var) } else { None }
    }

    /// The event that the node takes or sends.
    pub fn event(&self) -> EventId {
        self.tree.expanded().event(self.id).unwrap_or_default()
    }

    /// The timer that an argument names, unless it was left out.
    pub fn timer(&self, index: usize) -> Option<(TimerId, TimeSlot)> {
        if let Some(&Arg::Timer(timer)) = self.node().args.get(index) {
            Some((timer, self.timers[timer]))
        } else {
            None
        }
    }

    /// Like [`flag`](Self::flag), unless the argument is a plain `false`.
    pub fn flag_if_given(&mut self, index: usize) -> Option<Expr> {
        Some(self.flag(index)).filter(|flag| flag.constant() != Some(&Value::Bool(false)))
    }

    pub fn vars(&self) -> &[Variable] {
        &self.vars
    }

    pub fn take_locals(&mut self) -> Box<[VarId]> {
        std::mem::take(&mut self.locals[self.id]).into()
    }

    fn declare(&mut self, name: &'static str, slot: FieldSlot, life: Life) {
        let running = |node: NodeId| MaskSlot(self.positions[node]);
        let during = match life {
            Life::Run => Some(running(self.id)),
            Life::Parent => self.node().parent.map(running),
            Life::While(mask) => Some(mask),
            Life::Lasting | Life::Memory => None,
        };
        let is_memory = matches!(life, Life::Memory);
        self.layout.fields.push(Field {
            node: self.id,
            name,
            key: None,
            slot,
            during,
            is_memory,
            is_child: false,
        });
    }

    /// Says which of several with one name the latest field is.
    pub fn key(&mut self, key: &str) {
        self.layout.fields.last_mut().into_iter().for_each(|field| field.key = Some(key.into()));
    }

    /// An `int` that remembers one of the node's children, counted from 1, or is 0.
    pub fn child_memory(&mut self, name: &'static str) -> ValueSlot {
        let slot = self.value(name, Type::Int, Life::Memory);
        self.layout.fields.last_mut().into_iter().for_each(|field| field.is_child = true);
        slot
    }

    /// A deadline that no lane sleeps until.
    pub fn polled_time(&mut self, name: &'static str, life: Life) -> TimeSlot {
        let slot = self.layout.time();
        self.declare(name, FieldSlot::Time(slot), life);
        slot
    }

    pub fn mask(&mut self, name: &'static str, life: Life) -> MaskSlot {
        let slot = self.layout.mask();
        self.declare(name, FieldSlot::Mask(slot), life);
        slot
    }

    pub fn time(&mut self, name: &'static str, life: Life) -> TimeSlot {
        self.layout.has_timers = true;
        self.polled_time(name, life)
    }

    pub fn value(&mut self, name: &'static str, ty: Type, life: Life) -> ValueSlot {
        let slot = self.layout.value(ty);
        self.declare(name, FieldSlot::Value(slot), life);
        slot
    }

    /// A column that is not saved, as the node works it out again in `resume`.
    pub fn derived(&mut self, ty: Type) -> ValueSlot {
        self.layout.value(ty)
    }

    /// Likewise, a mask.
    pub fn derived_mask(&mut self) -> MaskSlot {
        self.layout.mask()
    }

    /// Whether the node's parent has watches to look at for it.
    pub fn is_observed(&self) -> bool {
        self.tree.expanded().is_observed_by_parent(self.id)
            && !self.watches.exposed[self.id].is_empty()
    }

    /// The node's watch, if any composite could observe it. `reads` is what a look evaluates.
    pub fn watch(&mut self, reads: &[Expr]) -> Option<WatchSlots> {
        let watch = self.watches.exposed[self.id].clone().next()?;
        let slots = WatchSlots::of(self.tree.expanded().nodes.len(), watch);
        self.declare("watch_success", FieldSlot::Mask(slots.success), Life::Lasting);
        self.declare("watch_failure", FieldSlot::Mask(slots.failure), Life::Lasting);
        reads.iter().for_each(|expr| self.wake_for(expr));
        Some(slots)
    }

    /// Has a lane ticked again, and [stirred](crate::state::lanes::Lanes::stirred), once a variable of
    /// the expression is written.
    pub fn wake_for(&mut self, expr: &Expr) {
        self.roles.is_stirrable = true;
        expr.visit(&mut |part| {
            if let Expr::Var(var) = part {
                self.vars[*var].stirs = Mask::MAX;
            }
        });
    }

    /// Whether the game's action is told of its end, and its column of state if it has any.
    pub fn action_state(&mut self, task: TaskId) -> (bool, Option<usize>) {
        self.actions.push(GameActionNode { node: self.id, task, kind: self.kinds[task].clone() });
        let Some(kind) = &self.kinds[task] else { return (false, None) };
        let site = kind.has_state().then(|| StateSite { node: self.id, kind: kind.clone() });
        let site = site.map(|site| self.layout.add_state_site(site));
        (kind.wants_end() || site.is_some(), site)
    }
}
