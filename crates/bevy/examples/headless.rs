//! A soldier walks to a post, and breaks off to run from a grenade. It needs no window:
//! `cargo run -p bevy_spinney --example headless`.
//!
//! A game would use `bevy::prelude::*` and `DefaultPlugins` in place of the sub-crates.

use std::time::Duration;

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_spinney::prelude::*;
use bevy_time::{TimePlugin, prelude::*};
use glam::Vec2;

#[derive(Component)]
struct Position(Vec2);

/// Holds its fuse.
#[derive(Component)]
struct Grenade(Timer);

/// On a soldier for as long as its `walk_to` runs.
#[derive(Component)]
struct WalkTo {
    place: Vec2,
    /// Meters a second.
    speed: f32,
}

fn main() -> AppExit {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("warn")).init();
    App::new()
        .add_plugins((
            TaskPoolPlugin::default(),
            ScheduleRunnerPlugin::run_loop(Duration::from_millis(10)),
            TimePlugin,
            AssetPlugin { file_path: "examples/assets".into(), ..AssetPlugin::default() },
            SpinneyPlugin::new(FixedUpdate),
        ))
        .add_condition("near_grenade", near_grenade)
        .add_query("away_from", away_from)
        .add_action("say", say)
        .add_component_action(
            "walk_to",
            |Act { args: (place, speed), .. }: Act<(), (Vec2, f32)>| WalkTo { place, speed },
        )
        .add_systems(Startup, spawn_soldier)
        .add_systems(FixedUpdate, (walk, burn_fuses, direct).after(SpinneySystems))
        .run()
}

fn spawn_soldier(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut time: ResMut<Time<Virtual>>,
) {
    commands
        .spawn((Position(Vec2::ZERO), Agent::new(assets.load("soldier.bt"))))
        .set_var("post", Vec2::new(6.0, 0.0));
    time.set_relative_speed(5.0);
}

/// A condition with an `out` parameter succeeds by giving its value.
fn near_grenade(
    look: Look<&Position, f32>,
    grenades: Query<&Position, With<Grenade>>,
) -> Option<Vec2> {
    grenades.iter().map(|grenade| grenade.0).find(|at| at.distance(look.agent.0) < look.args)
}

fn away_from(look: Look<&Position, (Vec2, f32)>) -> Vec2 {
    let (place, meters) = look.args;
    place + (look.agent.0 - place).normalize_or(Vec2::X) * meters
}

fn say(act: Act<&Position, String>, time: Res<Time>) -> Status {
    println!("{:4.1} s  at {:.1}: \"{}\"", time.elapsed_secs(), act.agent.0, act.args);
    Status::Success
}

/// An ordinary system carries out `walk_to`.
fn walk(
    mut walkers: Query<(&mut Position, &WalkTo, &Running<WalkTo>)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (mut position, walk, run) in &mut walkers {
        position.0 = position.0.move_towards(walk.place, walk.speed * time.delta_secs());
        if position.0 == walk.place {
            run.succeed(&mut commands);
        }
    }
}

fn burn_fuses(
    mut grenades: Query<(Entity, &mut Grenade)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut grenade) in &mut grenades {
        if grenade.0.tick(time.delta()).is_finished() {
            println!("{:4.1} s  The grenade goes off.", time.elapsed_secs());
            commands.entity(entity).despawn();
        }
    }
}

/// Plays the other side, and the sergeant.
fn direct(time: Res<Time>, mut agents: ResMut<Agents>, mut commands: Commands) -> Result {
    let is_now = |seconds| time.elapsed() == Duration::from_secs(seconds);
    if is_now(2) {
        println!(" 2.0 s  A grenade lands at [4.0, 0.0].");
        let fuse = Timer::from_seconds(1.5, TimerMode::Once);
        commands.spawn((Grenade(fuse), Position(Vec2::new(4.0, 0.0))));
    } else if is_now(11) {
        println!("11.0 s  The sergeant moves the post to [6.0, 3.0].");
        agents.broadcast("ordered_to", Vec2::new(6.0, 3.0))?;
    } else if is_now(14) {
        commands.write_message(AppExit::Success);
    }
    Ok(())
}
