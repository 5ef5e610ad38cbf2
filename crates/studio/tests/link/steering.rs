//! What the page can do to the game.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use spinney::{Crowd, Tree, Value};

use crate::{ALERT, GUARD, REST, Session, program};

#[test]
fn pause_step_and_resume() {
    let mut game = Session::new(1);
    assert_eq!(game.frames(3), 3);
    game.page.control(json!({ "do": "pause" }));
    assert_eq!(game.frames(3), 0);
    game.page.control(json!({ "do": "step" }));
    game.page.control(json!({ "do": "step" }));
    assert_eq!(game.frames(5), 2);
    game.page.control(json!({ "do": "resume" }));
    assert_eq!(game.frames(3), 3);
}

#[test]
fn all_crowds_of_a_frame_get_one_answer() {
    let Session { mut link, page, mut crowd, .. } = Session::new(1);
    let mut other = Crowd::new(crowd.program());
    assert!(link.frame("guards", &mut crowd, &mut false));
    page.control(json!({ "do": "pause" }));
    assert!(link.frame("others", &mut other, &mut false));

    let mut frame = || {
        [link.frame("guards", &mut crowd, &mut false), link.frame("others", &mut other, &mut false)]
    };
    assert_eq!(frame(), [false, false]);
    page.control(json!({ "do": "step" }));
    assert_eq!([frame(), frame()], [[true, true], [false, false]]);
}

#[test]
fn a_breakpoint_stops_the_game_after_its_tick() {
    for (on, node) in [("start", ALERT), ("abort", REST)] {
        let mut game = Session::new(3);
        game.frames(4);
        game.page.break_on(on, node, Some(2));
        assert_eq!(game.frames(2), 2);
        game.alarm = true;
        assert_eq!(game.frames(5), 1);
        assert_eq!(
            game.page.look(0, None)["live"]["stop"],
            json!({ "slot": { "crowd": "guards", "index": 2 }, "node": node, "on": on, "tick": 7 })
        );
        game.page.control(json!({ "do": "resume" }));
        assert_eq!(game.frames(5), 5);
    }
}

#[test]
fn a_breakpoint_follows_its_node_through_a_reload() {
    let mut game = Session::new(2);
    game.frames(1);
    game.page.break_on("abort", REST, None);
    let edited = Tree::from_text(&GUARD.replace("alarm; ", "alarm; log(1); ")).unwrap();
    game.crowd.reload(&program(&edited), &mut false).unwrap();
    assert_eq!(game.frames(2), 2);
    game.alarm = true;
    assert_eq!(game.frames(5), 1);
    assert_eq!(game.page.look(0, None)["live"]["stop"]["node"], REST + 1);
}

#[test]
fn a_page_that_has_gone_holds_the_game_no_more() {
    let mut game = Session::new(1);
    game.frames(1);
    game.page.break_on("abort", REST, None);
    game.page.control(json!({ "do": "pause" }));
    assert_eq!(game.frames(1), 0);
    sleep(Duration::from_millis(3100));
    game.alarm = true;
    assert_eq!(game.frames(5), 5);
}

#[test]
fn a_busy_page_keeps_the_game_paused() {
    let mut game = Session::new(1);
    game.page.call("debug/stay", json!({})).unwrap();
    game.page.control(json!({ "do": "pause" }));
    sleep(Duration::from_millis(3100));
    assert_eq!(game.frames(1), 0);
}

#[test]
fn a_page_that_reads_nothing_stalls_nothing() {
    let mut game = Session::new(1);
    game.frames(1);
    game.link.draw((0..100_000).map(|x| spinney_studio::Shape::circle([x as f32, 0.0], 1.0)));
    let _unread = game.page.send("debug/look", json!({}));
    assert_eq!(game.frames(1000), 1000);
    drop(game.link);
}

#[test]
fn variables_are_set_from_text_even_while_paused() {
    let mut game = Session::new(2);
    game.frames(1);
    game.page.control(json!({ "do": "pause" }));
    game.page.look(1, None);
    let set = |name: &str, value: &str| {
        let slot = json!({ "crowd": "guards", "index": 1 });
        game.page.call(
            "debug/control",
            json!({ "do": "set", "slot": slot, "name": name, "value": value }),
        )
    };
    set("speed", "2 * 3").unwrap();
    set("route", "[vec2(1, 2)]").unwrap();
    assert!(set("speed", "true").unwrap_err().starts_with("cannot set `speed` to `true`: "));
    assert_eq!(set("sped", "1").unwrap_err(), "the tree has no variable `sped`");

    game.frames(1);
    assert_eq!(game.crowd.get(game.ids[1], "speed"), Ok(Value::Float(6.0)));
    assert_eq!(game.crowd.get(game.ids[0], "speed"), Ok(Value::Float(1.5)));
    assert_eq!(game.page.look(1, None)["live"]["values"], json!(["6.0", "[vec2(1, 2)]"]));
}

#[test]
fn clicks_come_back_once() {
    let mut game = Session::new(1);
    game.page.control(json!({ "do": "click", "at": [1.5, -2] }));
    assert_eq!(Vec::from_iter(game.link.clicks().iter().map(|click| click.at)), [[1.5, -2.0]]);
    assert_eq!(game.link.clicks(), []);
}
