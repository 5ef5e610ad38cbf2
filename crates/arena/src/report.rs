//! How a match stands: as data, and as a scoreboard.

use std::cmp::Reverse;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::save::hash;
use crate::{Arena, TICK};

/// A match's figures. It prints as a scoreboard.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The match's seed.
    pub seed: u64,
    /// Ticks played.
    pub ticks: u64,
    /// Game time played.
    pub seconds: f64,
    /// Deaths at an enemy's hand.
    pub kills: u64,
    /// Grenades that soldiers threw.
    pub grenades_thrown: u64,
    /// Deaths in a blast, the thrower's own included.
    pub grenade_deaths: u64,
    /// Actions that "Near Grenade" displaced.
    pub grenade_aborts: u64,
    /// Times that a soldier got under 0.5 m in 5 s while a move action ran.
    pub stuck: u64,
    /// Switches of branch that were a soldier's seventh or later in 2 s.
    pub flaps: u64,
    /// The ticks that soldiers spent under each label.
    #[serde(serialize_with = "as_map")]
    pub branches: Vec<(String, u64)>,
    /// Every soldier, best first.
    pub scores: Vec<Score>,
    /// A hash of the whole world, as 16 hexadecimal digits.
    pub state_hash: String,
}

/// One line of the scoreboard.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The name of its side.
    pub crowd: &'static str,
    /// Its index in that crowd, by which recordings know it.
    pub agent: usize,
    /// Enemies that it killed.
    pub kills: u64,
    /// Times that it died.
    pub deaths: u64,
}

impl Report {
    pub(crate) fn of(arena: &Arena) -> Self {
        let (world, tally) = (&arena.world, &arena.referee.tally);
        let scores = arena.sides.iter().flat_map(|side| {
            side.crowd.iter().map(|(agent, &id)| Score {
                crowd: side.name,
                agent: agent.index(),
                kills: world[id].kills,
                deaths: world[id].deaths,
            })
        });
        let mut scores = Vec::from_iter(scores);
        scores.sort_by_key(|score| (Reverse(score.kills), score.deaths));
        let state = postcard::to_stdvec(world).expect("the world is plain data");
        Self {
            seed: arena.settings.seed,
            ticks: world.tick,
            seconds: world.tick as f64 / TICK.as_secs_f64().recip(),
            kills: scores.iter().map(|score| score.kills).sum(),
            grenades_thrown: world.grenades_thrown,
            grenade_deaths: world.grenade_deaths,
            grenade_aborts: tally.grenade_aborts,
            stuck: tally.stuck,
            flaps: tally.flaps,
            branches: tally.branches.clone(),
            scores,
            state_hash: format!("{:016x}", hash(&state)),
        }
    }

    fn team_totals(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kills = |team| {
            let members = self.scores.iter().filter(|score| score.crowd == team);
            members.map(|score| score.kills).reduce(|sum, kills| sum + kills)
        };
        match (kills("red"), kills("blue")) {
            (Some(red), Some(blue)) => writeln!(f, "Red {red}, blue {blue}\n"),
            _ => Ok(()),
        }
    }
}

fn as_map<S: Serializer>(rows: &[(String, u64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(rows.iter().map(|(label, ticks)| (label, ticks)))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.team_totals(f)?;
        writeln!(f, "Soldier   Kills  Deaths")?;
        for Score { crowd, agent, kills, deaths } in &self.scores {
            let name =
                if *crowd == "soldiers" { format!("{agent}") } else { format!("{crowd} {agent}") };
            writeln!(f, "{name:<8} {kills:>6} {deaths:>7}")?;
        }

        if !self.branches.is_empty() {
            writeln!(f, "\n  Time  Branch")?;
        }
        let all = (self.ticks * self.scores.len() as u64).max(1) as f64;
        for (label, ticks) in &self.branches {
            // A label is the user's text, and must not steer the terminal.
            let label = label.replace(char::is_control, " ");
            writeln!(f, "{:>5.1}%  {label}", *ticks as f64 / all * 100.0)?;
        }

        let Self { grenades_thrown, grenade_deaths, grenade_aborts, stuck, flaps, .. } = self;
        writeln!(f, "\nPlayed    {} s, seed {}", self.seconds, self.seed)?;
        writeln!(f, "Kills     {}", self.kills)?;
        write!(f, "Grenades  thrown {grenades_thrown}, deaths {grenade_deaths}, ")?;
        writeln!(f, "actions aborted {grenade_aborts}")?;
        writeln!(f, "Faults    stuck {stuck}, flaps {flaps}")?;
        write!(f, "State     {}", self.state_hash)
    }
}
