//! Driving an agent by hand, and a test step by step.

use std::sync::mpsc::channel;

use spinney::observe::{Happening, Observation};
use spinney::{Tree, Value};
use spinney_lang::ir::Status;
use spinney_testing::internal::{Mock, Playback, Session};

use crate::module;

#[test]
fn a_test_is_played_a_tick_or_a_step_at_a_time() {
    let module = module("tree t { idle }\ntest \"t\" { tick 3; expect status idle; tick }");
    let mut playback = Playback::new(&module, 0).unwrap();
    assert_eq!(playback.advance().unwrap().step, 0);
    assert_eq!(playback.session.crowd().ticks(), 1);
    assert_eq!(playback.finish_step().unwrap().step, 0);
    assert_eq!(playback.session.crowd().ticks(), 3);
    assert!(playback.advance().unwrap().failure.is_some());
    assert!(playback.advance().unwrap().failure.is_none());
    assert!(playback.advance().is_none());
}

#[test]
fn an_observer_outlives_a_save_and_load() {
    let mut session = Session::new(&Tree::from_text("tree t { idle }").unwrap()).unwrap();
    let (sender, seen) = channel();
    session.attach(move |all: &[Observation]| {
        for observation in all {
            if let Happening::Tick { number, .. } = observation.what {
                sender.send(number).unwrap();
            }
        }
    });
    session.tick(0.1).unwrap();
    session.save_and_load().unwrap();
    session.tick(0.1).unwrap();
    assert_eq!(Vec::from_iter(seen.try_iter()), [1, 2]);
}

#[test]
fn a_reload_keeps_statuses_and_the_mocks_that_still_fit() {
    let tree = |query, more| {
        let text =
            format!("condition ok\nquery q -> {query}\ntree t {{ sequence {{ ok; idle{more} }} }}");
        Tree::from_text(&text).unwrap()
    };
    let mut session = Session::new(&tree("int", "")).unwrap();
    session.mocks.insert("ok".into(), Mock::Condition(true, Vec::new()));
    session.mocks.insert("q".into(), Mock::Query(Value::Int(1)));
    session.tick(0.1).unwrap();
    session.reload(&tree("bool", "; fail")).unwrap();
    assert_eq!(Vec::from_iter(session.mocks.keys()), ["ok"]);
    assert_eq!(session.view().statuses[2..], [Status::Success, Status::Running, Status::Idle]);
}
