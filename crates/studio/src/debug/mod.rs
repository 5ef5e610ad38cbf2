//! The debugger's calls that only read. A file and a running game answer them alike.

mod account;
mod overview;
mod scores;
mod squads;
mod tree;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use spinney_record::{Abort, Life, Recording};

use crate::link::{LiveView, Picture};
use crate::server::{Call, Site};
pub use account::AccountView;
pub use overview::{NextAbort, Survey, branch};
pub use squads::{PoolView, TimerView};
pub use tree::{KindView, TreeView, stamp};

/// A slot of a crowd. Unlike an id, it goes on to the agent that is spawned there next.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CrowdSlot {
    pub crowd: String,
    pub index: usize,
}

/// What is being debugged.
pub trait Subject: Send + Sync + 'static {
    /// All that is known of the agents.
    fn recordings(&self) -> Vec<Recording>;

    /// How the game stands, for a page that shows a slot, a tick of the past, and the tree with a
    /// [`stamp`]. Nothing for a file.
    fn live(&self, _: Option<&CrowdSlot>, _tick: Option<u64>, _stamp: &str) -> Option<LiveView> {
        None
    }

    /// What doesn't move on the map.
    fn backdrop(&self) -> Picture {
        Picture::default()
    }
}

impl Subject for Recording {
    fn recordings(&self) -> Vec<Recording> {
        vec![self.clone()]
    }
}

/// Asks for all that changes from one tick to the next.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShowAgent {
    /// Without one, the first.
    slot: Option<CrowdSlot>,
    /// Without one, the latest.
    tick: Option<u64>,
    /// The node to explain. Without one, the whole agent.
    node: Option<usize>,
    /// The stamp of the tree that the page has.
    tree: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    live: Option<LiveView>,
    /// Nothing until the slot has had an agent.
    sight: Option<Sight>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Sight {
    slot: CrowdSlot,
    /// The slot's first known tick, and its crowd's last.
    first: u64,
    last: u64,
    tick: u64,
    /// Whether the slot was empty on that tick. The rest then shows how its last agent left.
    gone: bool,
    /// That of the tree in force.
    #[serde(skip)]
    stamp: String,
    /// Left out if the page has it.
    tree: Option<TreeView>,
    account: AccountView,
    /// By variable, as a tree would write them.
    values: Vec<String>,
    /// The settings that the game has overridden.
    overridden: Vec<usize>,
    timers: Vec<TimerView>,
}

impl Call for ShowAgent {
    const NAME: &'static str = "debug/look";
    type Reply = View;
}

/// Asks for what doesn't move on the map.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Backdrop {}

impl Call for Backdrop {
    const NAME: &'static str = "debug/backdrop";
    type Reply = Picture;
}

/// The debugger on a recording.
pub fn viewer(title: &str, recording: Recording) -> Site {
    mount(Site::new(title), Arc::new(recording))
}

pub fn mount(site: Site, subject: Arc<dyn Subject>) -> Site {
    let (surveyed, searched, drawn) = (subject.clone(), subject.clone(), subject.clone());
    site.mode("debug")
        .on(move |look: ShowAgent| Ok(look.answer(&*subject)))
        .on(move |survey: Survey| Ok(survey.answer(&surveyed.recordings())))
        .on(move |next: NextAbort| Ok(next.answer(&searched.recordings())))
        .on(move |Backdrop {}| Ok(drawn.backdrop()))
}

impl ShowAgent {
    fn answer(self, subject: &dyn Subject) -> View {
        let sight = self.sight(&subject.recordings());
        let slot = self.slot.as_ref().or(sight.as_ref().map(|sight| &sight.slot));
        // The slot may lack the tick that was asked for, and the map must go with the tree.
        let tick = self.tick.map(|asked| sight.as_ref().map_or(asked, |sight| sight.tick));
        let stamp = sight.as_ref().map_or("", |sight| &sight.stamp);
        View { live: subject.live(slot, tick, stamp), sight }
    }

    fn sight(&self, recordings: &[Recording]) -> Option<Sight> {
        let lives = || recordings.iter().flat_map(Recording::lives);
        let slot = self.slot.clone().or_else(|| lives().map(slot_of).min())?;
        let tenants = Tenants::of(recordings, &slot);
        let first = tenants.0.iter().map(|life| *life.ticks().start()).min()?;
        let last = last_tick(recordings, &slot.crowd);
        let tick = self.tick.unwrap_or(last).clamp(first, last);
        let life = tenants.at(tick)?;
        let moment = life.at(tick.min(*life.ticks().end()))?;

        let stamp = stamp(moment.tree());
        let is_known = self.tree.as_ref() == Some(&stamp);
        // The page's index is one of the tree that it has.
        let nodes = moment.tree().nodes().len();
        let node = self.node.filter(|&node| is_known && node < nodes);
        Some(Sight {
            slot,
            first,
            last,
            tick,
            gone: !life.ticks().contains(&tick),
            stamp,
            tree: (!is_known).then(|| TreeView::of(moment.tree())),
            account: AccountView::of(&moment, node, (0..nodes).zip(0..), Some),
            values: (0..).map_while(|var| moment.value(var)).map(ToString::to_string).collect(),
            overridden: (0..moment.tree().vars().len())
                .filter(|&var| moment.is_overridden(var))
                .collect(),
            timers: TimerView::all(&moment),
        })
    }
}

fn last_tick(recordings: &[Recording], crowd: &str) -> u64 {
    let lives = recordings.iter().flat_map(Recording::lives).filter(|life| life.crowd() == crowd);
    lives.map(|life| *life.ticks().end()).max().unwrap_or(0)
}

fn slot_of(life: &Life) -> CrowdSlot {
    CrowdSlot { crowd: life.crowd().to_owned(), index: life.id().index() }
}

/// The lives of one slot, in the order in which they began.
#[derive(Default)]
struct Tenants<'a>(Vec<&'a Life>);

impl<'a> Tenants<'a> {
    fn of(recordings: &'a [Recording], slot: &CrowdSlot) -> Self {
        let lives = recordings.iter().flat_map(Recording::lives);
        let is_here = |life: &&Life| life.id().index() == slot.index && life.crowd() == slot.crowd;
        Self(lives.filter(is_here).collect())
    }

    fn aborts(&self) -> impl Iterator<Item = &'a Abort> {
        self.0.iter().flat_map(|life| life.aborts())
    }

    /// The latest life that holds a tick, or else the last to have begun before it.
    fn at(&self, tick: u64) -> Option<&'a Life> {
        let latest_first = || self.0.iter().rev().copied();
        latest_first()
            .find(|life| life.ticks().contains(&tick))
            .or_else(|| latest_first().find(|life| *life.ticks().start() <= tick))
    }
}
