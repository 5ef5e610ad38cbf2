//! Recording agents, for `spinney why` and `spinney view`.

use wasm_bindgen::prelude::*;

use crate::Fallible;
use crate::crowd::{Crowd, id};

#[wasm_bindgen]
pub struct Recorder(spinney_record::Recorder);

#[wasm_bindgen]
impl Recorder {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: usize) -> Self {
        Self(spinney_record::Recorder::in_memory(bytes))
    }

    pub fn export(&self) -> Vec<u8> {
        self.0.recording().to_bytes()
    }
}

#[wasm_bindgen]
impl Crowd {
    /// Replaces any recorder that it has. Without `agents`, it records all, and those to come.
    pub fn record(
        &mut self,
        recorder: &Recorder,
        name: &str,
        agents: Option<Vec<u64>>,
    ) -> Fallible {
        self.stop_recording()?;
        let observer = *self.recorder.insert(self.engine.attach(recorder.0.observer(name)));
        Ok(match agents {
            Some(agents) => agents.iter().try_for_each(|&it| self.engine.observe(observer, id(it))),
            None => self.engine.observe_all(observer),
        }?)
    }

    #[wasm_bindgen(js_name = setRecorded)]
    pub fn set_recorded(&mut self, agent: u64, is_recorded: bool) -> Fallible {
        let missing = || JsError::new("the crowd has no recorder: call its `record` first");
        let observer = self.recorder.ok_or_else(missing)?;
        Ok(match is_recorded {
            true => self.engine.observe(observer, id(agent)),
            false => self.engine.unobserve(observer, id(agent)),
        }?)
    }

    #[wasm_bindgen(js_name = stopRecording)]
    pub fn stop_recording(&mut self) -> Fallible {
        Ok(self.recorder.take().map_or(Ok(()), |observer| self.engine.detach(observer))?)
    }
}
