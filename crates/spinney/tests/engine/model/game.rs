//! The game that random trees play. Its answers are a hash of the agent, the frame and the task's
//! `kind`, so agents differ, and the reference can ask the same questions.

use serde::{Deserialize, Serialize};
use spinney::{Act, Action, Ending, Entity, Game, Look, Out, Saved, Status, Tasks, Value};

use super::trace::{Call, Exact};

pub const DECLARATIONS: &str = "\
condition holds(kind: int)
condition sees(kind: int, out who: entity, out range: float)
query rating(kind: int) -> float
action work(kind: int, effort: float = 1)
action fetch(kind: int, out count: int)
action step(kind: int)
event ping
event noise(loudness: int, from: entity) latest
event order(rank: int) keep 0.35
";

/// An agent's number in the order of spawning, which outlasts its slot and its crowd.
pub type Name = usize;

pub struct Toy;

impl Game for Toy {
    type Agent = Name;
    type World<'w> = World;
}

#[derive(Clone, Default)]
pub struct World {
    pub frame: u32,
    /// In a cell, as the logger may only look.
    pub calls: std::cell::RefCell<Vec<(Name, Call)>>,
    /// By name.
    pub runs: Vec<u32>,
}

/// One agent's view of the world.
#[derive(Clone, Copy)]
pub struct Senses {
    pub name: Name,
    pub frame: u32,
}

impl Senses {
    /// A number that stays the same for a few frames.
    fn noise(self, task: u64, kind: i32) -> u64 {
        let period = 2 + kind.unsigned_abs() % 5;
        let epoch = (self.frame + self.name as u32) / period;
        [self.name as u64, kind as u64, epoch.into()].iter().fold(task, |hash, part| {
            let mixed = (hash ^ part).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mixed ^ (mixed >> 29)
        }) >> 8
    }

    pub fn holds(self, kind: i32) -> bool {
        self.noise(1, kind).is_multiple_of(2)
    }

    pub fn sees(self, kind: i32) -> Option<(Option<Entity>, f32)> {
        let noise = self.noise(2, kind);
        let range = if kind % 2 == 0 { 1.0 } else { (self.frame % 3) as f32 };
        (noise % 5 < 3).then_some((Some(Entity(noise % 2)), range))
    }

    pub fn rating(self, kind: i32) -> f32 {
        [0.0, 0.5, 1.0, 1.0, 2.0, 3.0, 5.0, -1.0, f32::NAN][(self.noise(3, kind) % 9) as usize]
    }

    /// What an action returns on its `updates`th update.
    pub fn outcome(self, kind: i32, updates: u32) -> Status {
        let noise = self.noise(4, kind);
        if updates <= kind.unsigned_abs() % 4 * 2 || noise.is_multiple_of(7) {
            return Status::Running;
        }
        Status::from(!noise.is_multiple_of(3))
    }
}

fn senses(cx: &Look<Toy>) -> Senses {
    Senses { name: *cx.agent, frame: cx.world.frame }
}

fn note(cx: &Look<Toy>, call: Call) {
    cx.world.calls.borrow_mut().push((*cx.agent, call));
}

#[derive(Serialize, Deserialize)]
struct Run {
    run: u32,
    updates: u32,
}

impl Run {
    fn start(cx: &mut Act<Toy>, args: Vec<Value>) -> Self {
        cx.world.runs[*cx.agent] += 1;
        let run = cx.world.runs[*cx.agent];
        note(&cx.look(), Call::Start { run, args: Exact(args) });
        Self { run, updates: 0 }
    }

    fn update(&mut self, cx: &Look<Toy>, kind: i32, args: Vec<Value>) -> Status {
        note(cx, Call::Update { run: self.run, args: Exact(args), dt: cx.dt(), time: cx.time() });
        self.updates += 1;
        senses(cx).outcome(kind, self.updates)
    }

    fn end(self, cx: &Look<Toy>, args: Vec<Value>, ending: Ending) {
        note(cx, Call::End { run: self.run, args: Exact(args), ending });
    }
}

#[derive(Serialize, Deserialize)]
struct Work(Run);

impl Action<Toy> for Work {
    type Args<'a> = (i32, f32);

    fn start(cx: &mut Act<Toy>, (kind, effort): (i32, f32)) -> Self {
        Self(Run::start(cx, vec![Value::Int(kind), Value::Float(effort)]))
    }

    fn update(&mut self, cx: &mut Act<Toy>, (kind, effort): (i32, f32)) -> Status {
        self.0.update(&cx.look(), kind, vec![Value::Int(kind), Value::Float(effort)])
    }

    fn end(self, cx: &mut Act<Toy>, (kind, effort): (i32, f32), ending: Ending) {
        self.0.end(&cx.look(), vec![Value::Int(kind), Value::Float(effort)], ending);
    }
}

impl Saved for Work {
    const NAME: &'static str = "work";
    const VERSION: u32 = 1;
}

/// Counts its `out` argument round on each update, and zeroes it when aborted.
#[derive(Serialize, Deserialize)]
struct Fetch(Run);

pub fn fetched(count: i32) -> i32 {
    (count % 4 + 1) % 4
}

impl Action<Toy> for Fetch {
    type Args<'a> = (i32, Out<'a, i32>);

    fn start(cx: &mut Act<Toy>, (kind, count): Self::Args<'_>) -> Self {
        Self(Run::start(cx, vec![Value::Int(kind), Value::Int(count.get())]))
    }

    fn update(&mut self, cx: &mut Act<Toy>, (kind, mut count): Self::Args<'_>) -> Status {
        let args = vec![Value::Int(kind), Value::Int(count.get())];
        count.set(fetched(count.get()));
        self.0.update(&cx.look(), kind, args)
    }

    fn end(self, cx: &mut Act<Toy>, (kind, mut count): Self::Args<'_>, ending: Ending) {
        self.0.end(&cx.look(), vec![Value::Int(kind), Value::Int(count.get())], ending);
        if ending == Ending::Aborted {
            count.set(0);
        }
    }
}

impl Saved for Fetch {
    const NAME: &'static str = "fetch";
    const VERSION: u32 = 1;
}

/// `notes_starts` says whether `step` notes them. A version 1 snapshot starts it again.
pub fn tasks(notes_starts: bool) -> Tasks<Toy> {
    let mut tasks = Tasks::new();
    tasks.condition("holds", |cx: &Look<Toy>, kind: i32| senses(cx).holds(kind));
    tasks.condition("sees", |cx: &Look<Toy>, kind: i32| senses(cx).sees(kind));
    tasks.query("rating", |cx: &Look<Toy>, kind: i32| senses(cx).rating(kind));
    tasks.saved::<Work>("work").saved::<Fetch>("fetch");
    tasks.action("step", move |cx: &mut Act<Toy>, kind: i32| {
        let is_starting = notes_starts && cx.is_starting();
        note(&cx.look(), Call::Step { args: Exact(vec![Value::Int(kind)]), is_starting });
        senses(&cx.look()).outcome(kind, cx.world.frame % 8)
    });
    tasks.logger(|cx, values| note(cx, Call::Log(Exact(values.to_vec()))));
    tasks
}
