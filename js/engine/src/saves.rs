//! Saving, loading and reloading.

use std::cell::RefCell;

use spinney::{Entity, Load, ReloadReport, Snapshot};
use wasm_bindgen::prelude::*;

use crate::Fallible;
use crate::crowd::{Crowd, id};
use crate::host::Host;
use crate::tree::{Tree, in_lines};
use crate::wire::Writer;

thread_local! {
    /// An action's `save` and `load` are not given the world, so they find the host here.
    static CURRENT: RefCell<Option<Host>> = const { RefCell::new(None) };
}

pub fn current_host() -> Host {
    CURRENT.with_borrow(Clone::clone).expect("a save or a load is going on")
}

fn with_host<R>(host: &Host, call: impl FnOnce() -> R) -> R {
    let outer = CURRENT.replace(Some(host.clone()));
    let result = call();
    CURRENT.set(outer);
    result
}

fn remapped<'a>(snapshot: &'a Snapshot, host: &'a Host) -> Load<'a> {
    snapshot.remap(|Entity(saved)| host.remap(saved).map(Entity))
}

/// Its parts, in the order in which `src/crowd.ts` reads them.
fn write_report(mut out: Writer, report: &ReloadReport) -> Vec<u8> {
    out.text(&report.to_string());
    for names in [&report.reset_vars, &report.dropped_vars, &report.started_again, &report.lost] {
        out.list(names, |out, name| _ = out.text(name));
    }
    out.0
}

#[wasm_bindgen]
impl Crowd {
    /// Without an agent, it saves all.
    pub fn save(&self, host: &Host, agent: Option<u64>) -> Fallible<Vec<u8>> {
        let saved = with_host(host, || match agent {
            Some(agent) => self.engine.save_agent(id(agent)),
            None => self.engine.save(),
        });
        Ok(saved?.to_bytes())
    }

    pub fn extract(&mut self, mut host: &Host, agent: u64) -> Fallible<Vec<u8>> {
        let (saved, ()) = with_host(host, || self.engine.extract(id(agent), &mut host))?;
        Ok(saved.to_bytes())
    }

    /// Gives a report.
    pub fn restore(&mut self, host: &Host, snapshot: &[u8]) -> Fallible<Vec<u8>> {
        let snapshot = Snapshot::from_bytes(snapshot)?;
        let report = with_host(host, || {
            let arrive = |id: spinney::AgentId| host.arrive(id.to_bits()).then_some(());
            self.engine.restore(remapped(&snapshot, host), &mut &*host, arrive)
        })?;
        Ok(write_report(Writer::default(), &report))
    }

    /// Gives the agent's id, and then a report.
    #[wasm_bindgen(js_name = spawnSaved)]
    pub fn spawn_saved(&mut self, host: &Host, snapshot: &[u8]) -> Fallible<Vec<u8>> {
        let snapshot = Snapshot::from_bytes(snapshot)?;
        let (id, report) = with_host(host, || {
            self.engine.spawn_saved(remapped(&snapshot, host), &mut &*host, ())
        })?;
        Ok(write_report(Writer(id.to_bits().to_le_bytes().into()), &report))
    }

    /// Gives a report.
    pub fn reload(&mut self, mut host: &Host, tree: &Tree) -> Fallible<Vec<u8>> {
        let program = self.engine.program().tasks().link(&tree.0).map_err(in_lines)?;
        Ok(write_report(Writer::default(), &self.engine.reload(&program, &mut host)?))
    }
}
