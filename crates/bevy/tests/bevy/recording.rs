//! The `record` feature.

use bevy_spinney::spinney_record::Recorder;
use bevy_spinney::{Agent, RecordPlugin, Recorded};

use crate::game::{Alarm, Game, app};

#[test]
fn a_marked_agent_is_recorded_while_it_is_marked() {
    let (mut app, recorder) = (app(), Recorder::in_memory(1 << 20));
    app.add_plugins(RecordPlugin::new(recorder.clone()));
    let file = app.tree(
        r#"tree guard { selector { sequence(abort: lower) "Alert" { alarm; work("run") }; idle } }"#,
    );
    let brain = Agent::new(file).in_crowd("gate");
    app.spawn(brain.clone());
    let marked = app.spawn((brain, Recorded));
    app.update();
    app.insert_resource(Alarm(true)).update();
    app.world_mut().entity_mut(marked).remove::<Recorded>();
    app.frames(3);

    let recording = recorder.recording();
    let [life] = recording.lives() else { panic!("one agent was marked") };
    assert_eq!(app.agents().identity(marked), Ok(("guard (gate)".into(), life.id())));
    // What happens between two ticks, such as its leaving, is dated with the later one.
    assert_eq!((life.crowd(), life.ticks()), ("guard (gate)", 1..=3));
    let why = life.at(2).unwrap().why().to_string();
    assert!(why.contains("Alert") && why.contains("alarm"), "{why}");
}
