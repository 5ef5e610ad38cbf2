//! One round of a search: many runs go on from one earlier run, each in its own way.

use std::rc::Rc;

use spinney::internal::each;

use super::Progress;
use super::archive::{Place, Trail};
use super::dice::Dice;
use super::flapping::Interruptions;
use super::shrink::{Finding, Goal};
use super::sights::Lookout;
use super::stage::Stage;
use super::subject::Subject;
use super::world::{Choices, World};
use crate::session::DEFAULT_DT;

/// Unless one run has more agents.
const LANES: usize = 32;
/// The lengths of a game's frames.
const FRAMES: [f64; 6] =
    [DEFAULT_DT, DEFAULT_DT, DEFAULT_DT, 0.05, 0.033_f32 as f64, 0.016_f32 as f64];
/// Ticks in which a cause is held, which is enough for any `within`.
const LONGEST_HOLD: usize = 502;

struct Round<'a> {
    stage: Stage<'a>,
    world: World<'a>,
    lookout: Lookout<'a>,
    progress: &'a mut Progress,
    start: Trail,
    /// The entries that want a run's trail, up to this many of its steps, with its counts then.
    wanted: Vec<(Place, usize, usize, Rc<[u32]>)>,
    /// By run, if flapping is looked for.
    interruptions: Vec<Interruptions>,
    /// The work at which the round is cut short.
    limit: u64,
}

/// A test writes a tick's length as a `float`.
fn writable(seconds: f64) -> f64 {
    if (seconds - DEFAULT_DT).abs() < 1e-6 { DEFAULT_DT } else { f64::from(seconds as f32) }
}

/// Plays a round that does little more than `limit` work.
pub fn play(subject: &Subject, choices: &Choices, progress: &mut Progress, limit: u64) {
    let (start, focus) = progress.archive.choose(&mut progress.dice);
    let runs = if subject.needs_crowd { 1 } else { (LANES / subject.agents).max(1) };
    let mut stage = Stage::new(subject, runs, subject.agents);
    stage.replay(start.steps());
    stage.observe();
    let mut round = Round {
        world: World::new(choices, &mut stage, &mut progress.dice),
        lookout: Lookout::new(subject, stage.lanes(), &start.counts),
        interruptions: vec![
            Interruptions::default();
            if progress.seeks_flapping { runs } else { 0 }
        ],
        limit: stage.work + limit,
        wanted: Vec::new(),
        stage,
        progress,
        start,
    };
    round.listen();
    round.play(focus);
    round.finish();
}

impl Round<'_> {
    fn dice(&mut self) -> &mut Dice {
        &mut self.progress.dice
    }

    fn play(&mut self, focus: Option<usize>) {
        let frame = writable(self.dice().one_of(FRAMES));
        if let Some(node) = focus {
            self.world.aim(&mut self.stage, &mut self.progress.dice, node);
            let stirred = self.some_lanes();
            self.tick(frame, stirred);
        } else if self.start.length == 0 {
            self.world.open(&mut self.stage, &mut self.progress.dice);
            self.tick(frame, 0);
        }
        for _ in 0..2 + self.dice().below(4) {
            match self.dice().below(20) {
                0..11 => {
                    let count = 1 + self.dice().below(8);
                    self.ticks(count, frame, u64::MAX);
                }
                11..15 => self.skip(),
                15..18 => self.hold(),
                _ => self.rest(frame),
            }
        }
        self.ticks(2, frame, u64::MAX);
    }

    /// Lets one of the tree's times pass in one tick, or nearly.
    fn skip(&mut self) {
        let (stage, dice) = (&self.stage, &mut self.progress.dice);
        let durations = &stage.subject.durations;
        let is_under_way = |node: Option<usize>| node.is_some_and(|node| stage.running(node) != 0);
        let tries = dice.one_of([1, 16, 16]);
        let drawn = Vec::from_iter((0..tries).filter_map(|_| dice.pick(durations)));
        let chosen = drawn.iter().find(|it| is_under_way(it.0)).or(drawn.first());
        let seconds = match (chosen, dice.below(10)) {
            (Some((_, seconds)), 0..6) => *seconds,
            (Some((_, seconds)), 6 | 7) => (seconds - 0.25).max(seconds / 2.0),
            (Some((_, seconds)), 8) => seconds / 2.0,
            _ => dice.one_of([0.25, 1.0, 10.0, 100.0, 3600.0]),
        };
        let stirred = self.some_lanes();
        self.tick(writable(seconds), stirred);
    }

    /// Leaves most runs alone for as long as one of them awaits an effect.
    fn hold(&mut self) {
        let stirred = self.some_lanes();
        for _ in 0..LONGEST_HOLD {
            let claims = self.stage.subject.claims.iter().zip(&self.stage.standings);
            let open = claims.filter(|(_, standing)| standing.open & !stirred != 0);
            let dt = open.map(|(claim, _)| claim.longest_tick).min_by(f64::total_cmp);
            // Rounded down, so that the tick counts.
            let dt = dt.map(|dt| if dt > 0.11 { writable(dt * 0.999) } else { DEFAULT_DT });
            if !dt.is_some_and(|dt| self.tick(dt, stirred)) {
                return;
            }
        }
    }

    /// Leaves most runs alone for a while, which loops and counts need.
    fn rest(&mut self, frame: f64) {
        let longest = self.dice().one_of([8, 8, 8, 16, 16, 16, 50, 50, 50, 300]);
        let (count, stirred) = (2 + self.dice().below(longest), self.some_lanes());
        self.ticks(count, frame, stirred);
    }

    /// Those of about one run in five.
    fn some_lanes(&mut self) -> u64 {
        let firsts = (0..self.stage.lanes()).step_by(self.stage.agents);
        let chosen = firsts.filter(|_| self.progress.dice.percent(20));
        chosen.fold(0, |lanes, lane| lanes | self.stage.run_of(lane))
    }

    fn ticks(&mut self, count: usize, dt: f64, stirred: u64) {
        _ = (0..count).all(|_| self.tick(dt, stirred));
    }

    /// Says whether the round goes on.
    fn tick(&mut self, dt: f64, stirred: u64) -> bool {
        if self.stage.alive == 0 || self.stage.work > self.limit {
            return false;
        }
        let stirred = stirred & self.stage.alive;
        self.world.stir(&mut self.stage, &mut self.progress.dice, stirred);
        let changed = self.world.tick(&mut self.stage, dt);
        for (run, interruptions) in self.interruptions.iter_mut().enumerate() {
            if dt > DEFAULT_DT || changed >> (run * self.stage.agents) & 1 == 1 {
                interruptions.clear();
            }
        }
        self.listen();
        self.progress.ticks += u64::from(self.stage.alive.count_ones());
        for claim in 0..self.stage.standings.len() {
            self.progress.caused[claim] |= self.stage.standings[claim].caused != 0;
            for lane in each(self.stage.standings[claim].broken) {
                self.found(Goal::Claim(claim), lane);
                self.stage.alive &= !self.stage.run_of(lane);
            }
        }
        self.lookout.sum_up(&mut self.stage, changed);
        self.archive();
        true
    }

    fn listen(&mut self) {
        let (tree, alive, now) = (self.stage.subject.tree(), self.stage.alive, self.stage.now);
        for (lane, what) in self.stage.news().into_iter().filter(|it| alive >> it.0 & 1 == 1) {
            self.world.note(lane, &what);
            self.lookout.note(lane, &what, &mut self.progress.reach);
            if let Some(interruptions) = self.interruptions.get_mut(lane / self.stage.agents)
                && let Some(leaf) = interruptions.note(tree, lane, &what, now)
            {
                self.found(Goal::Flapping(leaf), lane);
            }
        }
    }

    fn found(&mut self, goal: Goal, lane: usize) {
        let (log, agents) = (&self.world.logs[lane / self.stage.agents], self.stage.agents);
        let steps = || self.start.steps().chain(log).cloned().collect();
        self.progress.add(goal, || Finding { goal, agents, agent: lane % agents, steps: steps() });
    }

    fn archive(&mut self) {
        let (agents, counters) = (self.stage.agents, self.stage.subject.counters.len());
        self.stage.work += 2 * self.lookout.sights.len() as u64;
        for (lane, sight) in self.lookout.sights.drain(..) {
            let run = lane / agents;
            let own = self.world.logs[run].len();
            if self.stage.alive >> lane & 1 == 1
                && let Some(place) = self.progress.archive.see(sight, self.start.length + own)
            {
                let counts = &self.lookout.counts[run * agents * counters..][..agents * counters];
                self.wanted.push((place, run, own, counts.into()));
            }
        }
    }

    fn finish(mut self) {
        // A stable sort, so that of two runs of one length the same is kept on every machine.
        self.wanted.sort_by_key(|&(_, run, ..)| run);
        for of_run in self.wanted.chunk_by(|a, b| a.1 == b.1) {
            let longest = of_run.iter().map(|it| it.2).max().unwrap_or(0);
            let link =
                Rc::new((self.start.clone(), self.world.logs[of_run[0].1][..longest].to_vec()));
            for (place, _, own, counts) in of_run {
                self.progress.archive.keep(*place, Trail::then(&link, *own, counts.clone()));
            }
        }
        self.progress.work += self.stage.work;
        self.progress.fault = self.progress.fault.take().or(self.stage.fault);
    }
}
