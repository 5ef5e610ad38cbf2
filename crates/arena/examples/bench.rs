//! How fast matches play: `cargo run --release -p spinney-arena --example bench`.

use std::time::{Duration, Instant};

use spinney_arena::{Arena, Error, Settings};

const RUNS: usize = 3;

fn main() -> Result<(), Error> {
    println!("Soldiers  Tree  Game time  Best of {RUNS}  Against real time");
    for (soldiers, seconds) in [(8, 600.0), (200, 60.0), (1000, 10.0)] {
        for teams in [false, true] {
            let settings = Settings { soldiers, teams, seed: 1 };
            let tree = settings.built_in_tree();
            let mut best = Duration::MAX;
            for _ in 0..RUNS {
                let start = Instant::now();
                Arena::new(settings, &tree)?.play(seconds)?;
                best = best.min(start.elapsed());
            }
            let (name, best) = (tree.name(), best.as_secs_f32());
            let speed = seconds / best;
            println!("{soldiers:>8}  {name}  {seconds:>7} s  {best:>7.3} s  {speed:>16.1}×");
        }
    }
    Ok(())
}
