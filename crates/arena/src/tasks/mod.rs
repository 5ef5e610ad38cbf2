//! All that a tree can ask and do. `trees/tasks.bt` declares the same, and says what each is for.
//!
//! A task makes no decisions: when to flee, how far and for how long are all in the trees. A tree
//! may pass any value, so every task must bear an entity that is nobody or a place that is nowhere.

mod combat;
mod knowledge;
mod movement;

use spinney::{Act, Game, Look, Tasks};

use crate::world::{Soldier, SoldierId, World};

/// Names the types that the arena's tasks work on.
pub struct Deathmatch;

impl Game for Deathmatch {
    // Soldiers look at each other, so they live in the world, and an agent holds only a key.
    type Agent = SoldierId;
    type World<'w> = World;
}

pub fn all() -> Tasks<Deathmatch> {
    let mut tasks = Tasks::new();
    knowledge::register(&mut tasks);
    movement::register(&mut tasks);
    combat::register(&mut tasks);
    tasks
}

/// The agent's own soldier.
fn me<'a>(cx: &Look<'a, '_, Deathmatch>) -> &'a Soldier {
    &cx.world[*cx.agent]
}

/// The agent's own soldier, to steer.
fn me_mut<'a>(cx: &'a mut Act<Deathmatch>) -> &'a mut Soldier {
    &mut cx.world[*cx.agent]
}
