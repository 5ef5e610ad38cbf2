//! Learning that a tree has ended.

use bevy_ecs::prelude::*;
use bevy_spinney::prelude::*;

use crate::game::{Diary, Game, app};

fn write_down(ended: On<TreeEnded>, mut diaries: Query<&mut Diary>) {
    diaries.get_mut(ended.entity).unwrap().0.push(format!("{:?}", ended.ending));
}

#[test]
fn each_end_is_told_once_on_its_tick() {
    let mut app = app();
    app.add_observer(write_down);
    let file = app.tree("var delay = 0.0\ntree t { sequence { wait(delay); if delay > 0 } }");
    let agents = [0.25, 0.0, 9.0].map(|delay| {
        let agent = app.spawn(Agent::new(file.clone()));
        app.agents().set(agent, "delay", delay).unwrap();
        agent
    });
    app.update();
    assert_eq!(agents.map(|agent| app.diary(agent)), ["", "Failure", ""]);
    app.update();
    assert_eq!(agents.map(|agent| app.diary(agent)), ["Success", "", ""]);

    // Neither an abort nor the restore of an agent that had ended is an end.
    app.world_mut().entity_mut(agents[2]).remove::<Agent>();
    app.agents().save().unwrap().restore(Some).apply(app.world_mut());
    app.frames(2);
    assert_eq!(agents.map(|agent| app.diary(agent)), [""; 3]);
}

#[test]
fn an_entitys_observer_may_restart_it() {
    let mut app = app();
    let agent = app.agent(r#"tree t { note("lap") }"#);
    app.world_mut().entity_mut(agent).observe(|ended: On<TreeEnded>, mut commands: Commands| {
        commands.entity(ended.entity).restart_tree();
    });
    app.frames(3);
    assert_eq!(app.diary(agent), "lap, lap, lap");
}

#[test]
fn an_entity_that_its_last_action_despawns_is_not_told_of() {
    let mut app = app();
    app.add_observer(write_down).add_action("vanish", |act: Act, mut commands: Commands| {
        commands.entity(act.entity).despawn();
        Status::Success
    });
    let (gone, kept) =
        (app.agent("action vanish\ntree t { vanish }"), app.agent("tree t { fail }"));
    app.update();
    assert!(app.world().get_entity(gone).is_err());
    assert_eq!(app.diary(kept), "Failure");
}
