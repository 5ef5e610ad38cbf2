//! A whole recording, and finding an agent in it.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::explain::words::listed;
use crate::{Error, Life, Summary, format};

/// What a [`Recorder`](crate::Recorder) recorded. It never changes, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Recording {
    lives: Arc<[Life]>,
    damage: Option<Arc<str>>,
}

impl Recording {
    pub(crate) fn new(mut lives: Vec<Life>, damage: Option<String>) -> Self {
        // An agent that has ended or is paused has no ticks of its own, yet is there for its crowd's.
        let mut last_of_crowd = HashMap::new();
        for life in lives.iter().filter(|life| !life.left) {
            let last = last_of_crowd.entry(life.identity().crowd.clone()).or_insert(0);
            *last = life.last.max(*last);
        }
        for life in lives.iter_mut().filter(|life| !life.left) {
            life.last = last_of_crowd[life.crowd()];
        }
        Self { lives: lives.into(), damage: damage.map(Arc::from) }
    }

    /// Reads a file, as [`from_bytes`](Self::from_bytes) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        File::open(path)?.take(format::MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Reads a recording, trusting nothing in it. One that was cut short, or is over 1 GiB, opens up
    /// to its last whole tick before there, and has [`damage`](Self::damage).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        format::read(bytes).map(|(lives, damage)| Self::new(lives, damage))
    }

    /// The bytes of a file that holds this recording.
    pub fn to_bytes(&self) -> Vec<u8> {
        format::to_bytes(&self.lives)
    }

    /// Why the end of the file was not read, if it wasn't.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    /// The lives of all its agents, in the order in which they began.
    pub fn lives(&self) -> &[Life] {
        &self.lives
    }

    /// The latest life that holds `tick`, of the agent with this [number](Life::agent). `None`
    /// stands for the only agent that the recording has.
    pub fn find(&self, agent: Option<usize>, tick: u64) -> Result<&Life, Error> {
        let lives = self.lives_of(agent)?;
        if lives.iter().any(|life| life.agent() != lives[0].agent()) {
            let agents = self.agents();
            return Err(Error::NotFound(format!("choose an agent: the recording has {agents}")));
        }
        lives.iter().rfind(|life| life.ticks().contains(&tick)).copied().ok_or_else(|| {
            let span = |life: &&Life| format!("{} to {}", life.ticks().start(), life.ticks().end());
            let (agent, spans) = (lives[0].agent(), listed(lives.iter(), span));
            Error::NotFound(format!("agent {agent} has no tick {tick}: it has ticks {spans}"))
        })
    }

    /// Where the time of one agent went, or of all.
    pub fn summary(&self, agent: Option<usize>) -> Result<Summary, Error> {
        self.lives_of(agent).map(|lives| Summary::of(&lives))
    }

    /// At least one.
    fn lives_of(&self, agent: Option<usize>) -> Result<Vec<&Life>, Error> {
        let is_chosen = |life: &&Life| agent.is_none_or(|agent| life.agent() == agent);
        let lives: Vec<_> = self.lives.iter().filter(is_chosen).collect();
        match agent {
            _ if !lives.is_empty() => Ok(lives),
            Some(agent) if !self.lives.is_empty() => {
                let agents = self.agents();
                Err(Error::NotFound(format!(
                    "there is no agent {agent}: the recording has {agents}"
                )))
            }
            _ => Err(Error::NotFound("the recording has no agents".to_owned())),
        }
    }

    fn agents(&self) -> String {
        let mut lives: Vec<_> = self.lives.iter().collect();
        lives.sort_by_key(|life| life.agent());
        lives.dedup_by_key(|life| life.agent());
        listed(lives.iter(), ToString::to_string)
    }
}
