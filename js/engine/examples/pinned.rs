//! Plays the engine's pinned runs on WebAssembly, for `.ci/platforms`.

#![allow(dead_code)]

#[path = "../../../crates/spinney/tests/engine/model"]
mod model {
    pub mod game;
    pub mod trace;
}
#[path = "../../../crates/spinney/tests/engine/pinned.rs"]
mod pinned;

/// How many of them end with another snapshot than is pinned.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn differences() -> usize {
    let pins = [pinned::town(), pinned::town_without_claims(), pinned::edges()];
    let found = |pin: &pinned::Pin| pin.play(1, |crowd, it, dt| crowd.tick(&mut it[0], dt)).0;
    pins.iter().filter(|pin| found(pin) != pin.hash).count()
}
