//! Clocks, schedules, pauses and intervals.

use bevy_app::{App, FixedUpdate};
use bevy_asset::AssetPlugin;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_spinney::prelude::*;
use bevy_time::{Fixed, Time, Virtual};

use crate::game::{Diary, FRAME, Game, app, app_with};

/// An agent that writes down each tick's `dt` and its clock.
fn timekeeper(app: &mut App) -> Entity {
    app.add_action("keep_time", |mut act: Act<&mut Diary>| {
        let line = format!("{}/{}", act.dt, act.time().as_secs_f32());
        act.agent.0.push(line);
        Status::Running
    });
    app.agent("action keep_time\ntree t { keep_time }")
}

#[test]
fn time_follows_the_virtual_clock() {
    let mut app = app();
    let agent = timekeeper(&mut app);
    app.update();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.frames(3);
    let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
    time.unpause();
    time.set_relative_speed(0.5);
    app.update();
    assert_eq!(app.diary(agent), "0.25/0.25, 0.125/0.375");
}

#[test]
fn a_fixed_schedule_ticks_by_its_step() {
    let mut app = app_with(App::new(), AssetPlugin::default(), SpinneyPlugin::new(FixedUpdate));
    let agent = timekeeper(&mut app);
    app.insert_resource(Time::<Fixed>::from_duration(FRAME / 2)).update();
    assert_eq!(app.diary(agent), "0.125/0.125, 0.125/0.25");
}

#[test]
fn a_paused_or_disabled_agent_stands_still() {
    let mut app = app();
    let agent = timekeeper(&mut app);
    app.world_mut().entity_mut(agent).insert(AgentPaused);
    app.frames(2);
    app.world_mut().entity_mut(agent).insert(Disabled).remove::<AgentPaused>();
    app.frames(2);
    assert_eq!(app.diary(agent), "");
    app.world_mut().entity_mut(agent).remove::<Disabled>();
    app.update();
    assert_eq!(app.diary(agent), "0.25/0.25");
}

#[test]
fn an_interval_spans_its_ticks() {
    let mut app = app();
    let agent = timekeeper(&mut app);
    app.world_mut().entity_mut(agent).insert(TickInterval(4));
    app.frames(4);
    app.diary(agent);
    app.frames(8);
    let diary = app.diary(agent);
    assert_eq!(diary.split(", ").map(|tick| &tick[..2]).collect::<Vec<_>>(), ["1/"; 2], "{diary}");

    app.world_mut().entity_mut(agent).remove::<TickInterval>();
    app.frames(3);
    assert_eq!(app.diary(agent).split(", ").count(), 3);
}
