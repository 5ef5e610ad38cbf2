//! The debugger's calls that need a running game.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use spinney::{Tree, Type, Value, internal};
use spinney_record::Recording;

use super::breakpoints::{BreakpointHit, BreakpointView, Trigger};
use super::hub::{GRACE, Hub, LiveNotice, PendingWrite, enqueue};
use super::{Click, Picture};
use crate::debug::{CrowdSlot, Subject};
use crate::server::{Call, Site};

/// How long a [`Stay`] is held, and how long a game may go without a frame before the page says so.
const BEAT: Duration = Duration::from_secs(1);
/// How long a page that has not hung up may be too busy to call, before it is taken to be closed.
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveView {
    paused: bool,
    /// The game has not called the link lately.
    silent: bool,
    stop: Option<BreakpointHit>,
    breakpoints: Vec<BreakpointView>,
    /// Why some crowds don't run what their files now say.
    refusals: BTreeSet<String>,
    /// How many agents the slot's crowd has, recorded or not.
    agents: usize,
    /// The slot's variables, if they may have changed since its last tick.
    values: Option<Vec<String>>,
    /// Likewise, its settings that are overridden.
    overridden: Option<Vec<usize>>,
    notice: Option<LiveNotice>,
    picture: Option<Picture>,
    /// In the past, the tick of that picture, which is the nearest that is kept.
    picture_tick: Option<u64>,
    /// Changes with the backdrop, and is 0 while there is none.
    backdrop: u64,
    hint: String,
}

impl Subject for Hub {
    fn recordings(&self) -> Vec<Recording> {
        let journals: Vec<_> =
            self.lock().crowds.values().map(|crowd| crowd.journal.clone()).collect();
        journals.iter().map(|journal| journal.read()).collect()
    }

    fn live(&self, slot: Option<&CrowdSlot>, tick: Option<u64>, stamp: &str) -> Option<LiveView> {
        let mut state = self.lock();
        state.expect_page(GRACE);
        if let Some(slot) = slot
            && let Ok(crowd) = state.crowd(&slot.crowd)
        {
            crowd.shown = Some(slot.index);
        }
        let crowd = slot.and_then(|slot| state.crowds.get(&slot.crowd));
        let past = crowd.zip(tick).and_then(|(crowd, tick)| crowd.album.nearest(tick));
        let shown = slot.map_or("", |slot| &slot.crowd);
        let agent = crowd.and_then(|crowd| crowd.paused_agent.as_ref());
        let agent =
            agent.filter(|(of, _)| tick.is_none() && slot.is_some_and(|it| it.index == *of));
        Some(LiveView {
            values: agent.map(|(_, agent)| agent.values.iter().map(Value::to_string).collect()),
            overridden: agent.map(|(_, agent)| agent.overridden.clone()),
            paused: state.paused,
            silent: state.frame_seen.is_none_or(|seen| seen.elapsed() > BEAT),
            stop: state.stop.clone(),
            breakpoints: state.breakpoints.views(&state.crowds, shown, stamp),
            refusals: state.crowds.values().filter_map(|crowd| crowd.refusal.clone()).collect(),
            agents: crowd.map_or(0, |crowd| crowd.agents),
            notice: state.notice.clone(),
            picture: match tick {
                Some(_) => past.map(|(_, picture)| picture.clone()),
                None => state.picture.clone(),
            },
            picture_tick: past.map(|(tick, _)| tick),
            backdrop: state.backdrop_number,
            hint: state.hint.clone(),
        })
    }

    fn backdrop(&self) -> Picture {
        self.lock().backdrop.clone()
    }
}

/// Says that the page is still open. The server holds it for a while, so the page needs no timer,
/// which a browser would slow down in a hidden tab, and the server learns when the page is closed.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stay {}

impl Call for Stay {
    const NAME: &'static str = "debug/stay";
    type Reply = ();
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Control {
    Pause,
    Resume,
    /// Runs one frame, and pauses.
    Step,
    /// For one agent. `node` is of the tree with the stamp `tree`.
    AddBreakpoint {
        slot: CrowdSlot,
        tree: String,
        node: usize,
        on: Trigger,
    },
    /// Without a slot, for any agent.
    BreakFor {
        id: u64,
        only: Option<CrowdSlot>,
    },
    BreakIf {
        id: u64,
        condition: String,
    },
    RemoveBreakpoints {
        ids: Vec<u64>,
    },
    /// `value` is a constant expression.
    Set {
        slot: CrowdSlot,
        name: String,
        value: String,
    },
    ClearOverride {
        slot: CrowdSlot,
        name: String,
    },
    Click {
        at: [f32; 2],
    },
}

impl Call for Control {
    const NAME: &'static str = "debug/control";
    type Reply = ();
}

pub fn mount(site: Site, hub: &Hub) -> Site {
    let (stayed, controlled) = (hub.clone(), hub.clone());
    site.on(move |control: Control| control.apply(&controlled)).hold::<Stay, _>(BEAT, move || {
        let hub = stayed.clone();
        hub.lock().expect_page(PATIENCE);
        // Any other page renews its own stay within a beat.
        move || hub.lock().page_until = Some(Instant::now() + GRACE)
    })
}

impl Control {
    fn apply(self, hub: &Hub) -> Result<(), String> {
        hub.lock().expect_page(GRACE);
        match self {
            Self::Pause => hub.lock().set_paused(true),
            Self::Resume => hub.lock().set_paused(false),
            Self::Step => {
                let mut state = hub.lock();
                (state.paused, state.stop) = (true, None);
                state.steps = state.steps.saturating_add(1);
            }
            Self::AddBreakpoint { slot, tree, node, on } => {
                let state = &mut *hub.lock();
                state.breakpoints.add(&state.crowds, slot, (&tree, node), on)?;
            }
            Self::BreakFor { id, only } => hub.lock().breakpoints.set_agent(id, only)?,
            Self::BreakIf { id, condition } => {
                let state = &mut *hub.lock();
                state.breakpoints.set_condition(&state.crowds, id, &condition)?;
            }
            Self::RemoveBreakpoints { ids } => hub.lock().breakpoints.remove(&ids),
            Self::Set { slot, name, value } => {
                let tree = hub.lock().crowd(&slot.crowd)?.versions.tree.clone();
                let var = tree.vars().find(|var| var.node().is_none() && var.name() == name);
                let var = var.ok_or_else(|| format!("the tree has no variable `{name}`"))?;
                let value = constant(&tree, var.ty(), &value)
                    .map_err(|problem| format!("cannot set `{name}` to `{value}`: {problem}"))?;
                let order = PendingWrite { slot: slot.index, name, value: Some(value) };
                enqueue(&mut hub.lock().crowd(&slot.crowd)?.orders, order);
            }
            Self::ClearOverride { slot, name } => {
                let order = PendingWrite { slot: slot.index, name, value: None };
                enqueue(&mut hub.lock().crowd(&slot.crowd)?.orders, order);
            }
            Self::Click { at } if at.iter().all(|x| x.is_finite()) => {
                enqueue(&mut hub.lock().clicks, Click { at });
            }
            Self::Click { .. } => return Err("this click is off the map".to_owned()),
        }
        Ok(())
    }
}

/// Evaluates text as the initial value of a variable, so that it means what it would in a file.
fn constant(tree: &Tree, ty: Type, text: &str) -> Result<Value, String> {
    let enums = internal::module(tree).enums.iter().map(|it| format!("{}\n", it.ty));
    let file = format!("{}var value: {ty} = {text}", String::from_iter(enums));
    let probe = spinney_lang::load_text("<value>", &file, "a value imports nothing")
        .map_err(|it| it.first_error().to_owned())?;
    Ok(internal::initial(&probe.vars[0]))
}
