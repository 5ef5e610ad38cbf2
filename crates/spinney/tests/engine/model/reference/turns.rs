//! Which tick is the turn of an agent with an interval is the engine's choice. A crowd that does
//! nothing but report its turns tells the reference; `pacing.rs` tests that choice itself.

use std::collections::{BTreeMap, BTreeSet};

use spinney::{Act, AgentId, Crowd, Game, Status, Tasks, Tree};

use super::Name;

pub struct Turns {
    crowd: Crowd<Self>,
    ids: BTreeMap<Name, AgentId>,
}

impl Game for Turns {
    type Agent = Name;
    type World<'w> = BTreeSet<Name>;
}

impl Turns {
    pub fn new() -> Self {
        let mut tasks = Tasks::new();
        tasks.action("report", |cx: &mut Act<Self>| {
            cx.world.insert(*cx.agent);
            Status::Running
        });
        let tree = Tree::from_text("action report; tree turns { report }").unwrap();
        Self { crowd: Crowd::new(&tasks.link(&tree).unwrap()), ids: BTreeMap::new() }
    }

    pub fn spawn(&mut self, name: Name) {
        self.ids.insert(name, self.crowd.spawn(name));
    }

    pub fn despawn(&mut self, name: Name) {
        self.crowd.despawn(self.ids[&name], &mut BTreeSet::new()).unwrap();
    }

    pub fn set_interval(&mut self, name: Name, ticks: u32) {
        self.crowd.set_interval(self.ids[&name], ticks).unwrap();
    }

    /// The agents whose turn the next tick is.
    pub fn next(&mut self) -> BTreeSet<Name> {
        let mut due = BTreeSet::new();
        self.crowd.tick(&mut due, 1.0);
        due
    }
}
