//! `recorded`: what recording one agent of 10,000 adds to `guard`.

use spinney_record::Recorder;

use super::{OnSpinney, crowd, on_spinney};
use crate::race::{Entrant, Race, Simulation};

const RING_BYTES: usize = 1 << 20;

pub fn race() -> Race {
    let ring = Entrant::new("spinney-ring", |agents| {
        recording_one(agents, &Recorder::in_memory(RING_BYTES))
    });
    let file = Entrant::new("spinney-file", |agents| {
        let file = tempfile::tempfile().expect("a temporary file can be made");
        recording_one(agents, &Recorder::to_writer(file))
    });
    super::race("recorded", 10_000, vec![on_spinney(), ring, file])
}

fn recording_one(agents: usize, recorder: &Recorder) -> Box<dyn Simulation> {
    let mut crowd = crowd(agents);
    let observer = crowd.attach(recorder.observer("guards"));
    let (middle, _) = crowd.iter().nth(agents / 2).expect("the crowd has agents");
    crowd.observe(observer, middle).expect("both are the crowd's own");
    Box::new(OnSpinney::<1>(crowd))
}
