//! What one agent did, in a form that the engine and the reference can both give.

use std::time::Duration;

use spinney::observe::{Cause, Change, Happening};
use spinney::{AgentStatus, Ending, Value};

/// Values that are equal only if a tree can't tell them apart: NaN is NaN, and -0 is not 0.
#[derive(Clone, Debug)]
pub struct Exact(pub Vec<Value>);

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        alike(&self.0, &other.0, |a, b| a.to_bits() == b.to_bits())
    }
}

/// Compares values, taking NaN for NaN and leaving other floats to `equal`.
pub fn alike(a: &[Value], b: &[Value], equal: fn(f32, f32) -> bool) -> bool {
    let floats = |a: &[f32], b: &[f32]| {
        a.iter().zip(b).all(|(a, b)| equal(*a, *b) || (a.is_nan() && b.is_nan()))
    };
    a.len() == b.len()
        && a.iter().zip(b).all(|pair| match pair {
            (Value::Float(a), Value::Float(b)) => floats(&[*a], &[*b]),
            (Value::Vec2(a), Value::Vec2(b)) => floats(a, b),
            (Value::Vec3(a), Value::Vec3(b)) => floats(a, b),
            (Value::List(a), Value::List(b)) => alike(a, b, equal),
            (a, b) => a == b,
        })
}

/// What the game's own code sees. `run` counts one agent's starts of stateful actions.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    Start { run: u32, args: Exact },
    Update { run: u32, args: Exact, dt: f32, time: Duration },
    End { run: u32, args: Exact, ending: Ending },
    Step { args: Exact, is_starting: bool },
    Log(Exact),
}

/// What an observer sees of the nodes.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    Started(usize),
    Succeeded(usize),
    Failed(usize),
    Aborted(usize, Why),
    Scored(usize, Exact),
    WatchChanged { composite: usize, child: usize, node: usize, change: Change },
    Retrying { composite: usize, child: usize },
    Refused(usize, Option<Duration>),
    CleaningUp(usize),
    Logged(usize, Exact),
}

/// A [`Cause`] that a test can build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Why {
    Displaced { composite: usize, winner: usize },
    Node(usize),
    Game(Cause),
}

impl Seen {
    pub fn of(what: &Happening) -> Option<Self> {
        Some(match *what {
            Happening::Started(node) => Self::Started(node),
            Happening::Succeeded(node) => Self::Succeeded(node),
            Happening::Failed(node) => Self::Failed(node),
            Happening::Aborted { node, cause, .. } => Self::Aborted(node, Why::of(cause)),
            Happening::Scored { node, score, .. } => {
                Self::Scored(node, Exact(vec![Value::Float(score)]))
            }
            Happening::WatchChanged { composite, child, node, change, .. } => {
                Self::WatchChanged { composite, child, node, change }
            }
            Happening::Retrying { composite, child, .. } => Self::Retrying { composite, child },
            Happening::Refused { node, left, .. } => Self::Refused(node, left),
            Happening::CleaningUp(node) => Self::CleaningUp(node),
            Happening::Logged { node, ref values, .. } => Self::Logged(node, Exact(values.clone())),
            _ => return None,
        })
    }
}

impl Why {
    pub fn of(cause: Cause) -> Self {
        match cause {
            Cause::Displaced { composite, winner, .. } => Self::Displaced { composite, winner },
            Cause::Node(node) => Self::Node(node),
            other => Self::Game(other),
        }
    }
}

/// How an agent stands between ticks.
#[derive(Debug, PartialEq)]
pub struct Standing {
    pub status: AgentStatus,
    pub time: Duration,
    pub running: Vec<usize>,
    pub values: Exact,
}
