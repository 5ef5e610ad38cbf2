//! `load`: loading trees, and spawning, saving and restoring crowds, at two sizes each.
//!
//! A row's `agents` is the size, in nodes for a tree, and its time and bytes are for one of those.

use std::time::Instant;

use spinney::{Crowd, Snapshot};

use crate::guard::soldier::{Soldier, checksum};
use crate::guard::{self, DT};
use crate::race::{crowd_of, link, live_bytes, median};
use crate::report::Row;
use crate::wide;

pub fn rows(rounds: u32) -> Result<Vec<Row>, String> {
    let mut rows = Vec::new();
    let tasks = wide::tasks();
    for widths in [[6, 6, 8], [14, 14, 16]] {
        let text = wide::tree(&widths);
        let nodes = link(&tasks, &text).tree().nodes().len();
        rows.push(measure("spinney-tree", nodes, rounds, || link(&tasks, &text)).0);
    }

    let program = guard::program();
    for agents in [10_000, 100_000] {
        let spawn = || crowd_of(&program, (0..agents).map(Soldier::new));
        let (spawning, mut crowd) = measure("spinney-spawn", agents, rounds, spawn);
        crowd.tick(&mut (), DT);
        let save = || crowd.save().expect("nothing here can fail to save").to_bytes();
        let (saving, bytes) = measure("spinney-save", agents, rounds, save);
        let (restoring, mut restored) = measure("spinney-restore", agents, rounds, || {
            let (mut restored, snapshot) = (Crowd::new(&program), Snapshot::from_bytes(&bytes));
            let snapshot = snapshot.expect("the bytes are whole");
            let soldier = |id| crowd.agent(id).ok().copied();
            restored.restore(&snapshot, &mut (), soldier).expect("the tree is the same");
            restored
        });

        let [expected, found] = [&mut crowd, &mut restored].map(|crowd| {
            crowd.tick(&mut (), DT);
            format!("{:08x}", checksum(crowd.iter().map(|(_, soldier)| soldier)))
        });
        if expected != found {
            return Err(format!("a restored crowd of {agents} gives {found}, not {expected}"));
        }
        rows.extend(
            [spawning, saving, restoring].map(|row| Row { checksum: found.clone(), ..row }),
        );
    }
    Ok(rows)
}

/// The bytes are those that the result holds, the game's data included.
fn measure<T>(engine: &'static str, size: usize, rounds: u32, make: impl Fn() -> T) -> (Row, T) {
    let time = |_| {
        let start = Instant::now();
        let _made = make();
        start.elapsed()
    };
    let time = median((0..rounds * 3).map(time).collect());
    let before = live_bytes();
    let made = make();
    let row = Row {
        workload: "load",
        engine,
        agents: size,
        ticks: 0,
        threads: 1,
        ns_per_agent_tick: time.as_nanos() as f64 / size as f64,
        bytes_per_agent: live_bytes().saturating_sub(before) as f64 / size as f64,
        checksum: String::new(),
    };
    (row, made)
}
