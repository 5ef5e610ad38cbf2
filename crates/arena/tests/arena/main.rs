//! Whole matches, played through the public API.

mod conduct;
mod determinism;
mod soak;
mod trees;

use spinney::Tree;
use spinney_arena::{Arena, Report, Settings};

fn eight(teams: bool, seed: u64) -> Settings {
    Settings { soldiers: 8, teams, seed }
}

fn play(settings: Settings, tree: &Tree, seconds: f32) -> Report {
    let mut arena = Arena::new(settings, tree).unwrap();
    arena.play(seconds).unwrap();
    arena.report()
}

fn disable_near_grenade(text: &str) -> String {
    let head = r#"sequence(abort: both) "Near Grenade""#;
    text.replace(head, &format!("disabled {head}"))
}
