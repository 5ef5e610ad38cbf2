//! What the engine asks of JavaScript. `src/host.ts` answers, and lets no exception through.

use spinney::{AgentId, Game};
use wasm_bindgen::prelude::*;

use crate::requests::Request;
use crate::wire::Standing;

#[wasm_bindgen]
extern "C" {
    /// One crowd's tasks and agents.
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "object")]
    pub type Host;

    /// Runs a task for a block of agents. `standing` is `Running` unless this is an end.
    /// `tasks.rs` has the layout of the rest.
    #[wasm_bindgen(method)]
    pub fn run(
        this: &Host,
        task: u32,
        standing: Standing,
        params: usize,
        words: &[u32],
        args: &[u8],
        ask: &mut dyn FnMut(Request, u32, u64, String, Vec<u8>) -> Result<Vec<u8>, JsError>,
    ) -> Vec<u8>;

    #[wasm_bindgen(method)]
    pub fn log(this: &Host, slot: usize, values: &[u8]);

    /// Tells of an error that has no caller to go back to.
    #[wasm_bindgen(method)]
    pub fn fault(this: &Host, message: &str);

    /// A task has despawned this agent.
    #[wasm_bindgen(method)]
    fn left(this: &Host, slot: usize);

    /// A restore has this agent. `false` fails it.
    #[wasm_bindgen(method)]
    pub fn arrive(this: &Host, id: u64) -> bool;

    /// Gives today's entity for a saved one.
    #[wasm_bindgen(method)]
    pub fn remap(this: &Host, entity: u64) -> Option<u64>;

    /// An exception is the reason, as a string.
    #[wasm_bindgen(method, catch, js_name = saveRun)]
    pub fn save_run(this: &Host, run: u32) -> Result<String, JsValue>;

    /// Gives the new run's key, or 0 if the action starts again. An exception is the reason.
    #[wasm_bindgen(method, catch, js_name = loadRun)]
    pub fn load_run(this: &Host, task: u32, version: u32, state: &str) -> Result<u32, JsValue>;
}

/// The text of an exception that the package's own code threw.
pub fn reason(thrown: JsValue) -> String {
    thrown.as_string().unwrap_or_default()
}

/// Any game that is written in JavaScript. The host keeps the agents' data, by slot.
pub struct Js;

impl Game for Js {
    type Agent = ();
    type World<'w> = &'w Host;

    fn despawned(id: AgentId, (): (), host: &mut &Host) {
        host.left(id.index());
    }
}
