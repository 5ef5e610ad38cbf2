//! A crowd's history, which the game writes without ever waiting for a reader.

use std::mem;
use std::sync::{Mutex, TryLockError};

use spinney::observe::{Observation, Observer};
use spinney_record::{Recorder, Recording};

use crate::lock;

const BYTES: usize = 32 << 20;

pub struct Journal {
    recorder: Recorder,
    /// Is held for as long as the recorder is read: many frames, once many agents have come and gone.
    writer: Mutex<Box<dyn Observer>>,
    /// What the game did meanwhile. Whoever next holds `writer` records that first.
    backlog: Mutex<Vec<Vec<Observation>>>,
}

impl Journal {
    pub fn new(crowd: &str) -> Self {
        let recorder = Recorder::in_memory(BYTES);
        let writer = Box::new(recorder.observer(crowd));
        Self { recorder, writer: Mutex::new(writer), backlog: Mutex::default() }
    }

    pub fn write(&self, observations: &[Observation]) {
        let mut writer = match self.writer.try_lock() {
            Ok(writer) => writer,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                return lock(&self.backlog).push(observations.to_vec());
            }
        };
        self.catch_up(&mut **writer);
        writer.notice(observations);
    }

    pub fn read(&self) -> Recording {
        let mut writer = lock(&self.writer);
        self.catch_up(&mut **writer);
        self.recorder.recording()
    }

    fn catch_up(&self, writer: &mut dyn Observer) {
        let backlog = mem::take(&mut *lock(&self.backlog));
        backlog.iter().for_each(|observations| writer.notice(observations));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use spinney::{Crowd, Game, Tasks, Tree};

    use super::*;

    struct Farm;
    impl Game for Farm {
        type Agent = ();
        type World<'w> = ();
    }

    #[test]
    fn ticks_go_on_during_a_read_and_none_is_lost() {
        let tree = Tree::from_text("tree t { repeat { wait(1) } }").unwrap();
        let mut crowd = Crowd::new(&Tasks::<Farm>::new().link(&tree).unwrap());
        let journal = Arc::new(Journal::new("hens"));
        let written = journal.clone();
        let observer = crowd.attach(move |seen: &[Observation]| written.write(seen));
        let hen = crowd.spawn(());
        crowd.observe(observer, hen).unwrap();
        for is_read in [true, false, true, true] {
            let _reader = is_read.then(|| lock(&journal.writer));
            crowd.tick(&mut (), 1.0);
        }
        let recording = journal.read();
        let life = &recording.lives()[0];
        assert_eq!(*life.ticks().end(), 4);
        assert!((1..=4).all(|tick| life.at(tick).unwrap().time().as_secs() == tick));
    }
}
