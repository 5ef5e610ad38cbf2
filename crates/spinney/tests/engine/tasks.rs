//! What the game's tasks can do, and what happens when they go wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};

use spinney::batch::{ActBatch, BatchAction, BatchLook, LookBatch, States};
use spinney::{Act, AgentStatus, Entity, Error, Look, Out, Status, Value};

use crate::scene::{Camp, Scene, tasks};

#[test]
fn a_condition_stores_its_out_values_only_when_it_succeeds() {
    let mut tasks = tasks();
    tasks.condition("sees", |cx: &Look<Camp>, range: f32| {
        cx.world.lit.then_some((Entity(7), range / 2.0))
    });
    let mut scene = Scene::with(
        &tasks,
        "condition sees(out who: entity, range: float, out far: float)
         var foe: entity; var far = 1.0
         tree t { until_success { sees(foe, 9, far) } }",
    );
    scene.tick(1);
    assert_eq!([scene.get("foe"), scene.get("far")], ["none", "1.0"]);
    scene.world.lit = true;
    scene.tick(1);
    assert_eq!([scene.get("foe"), scene.get("far")], ["entity(7)", "4.5"]);
}

#[test]
fn a_query_scores_a_priority_for_each_agent() {
    let mut tasks = tasks();
    tasks.query("hurt", |cx: &Look<Camp>| 100.0 - *cx.agent as f32);
    let mut scene = Scene::with(
        &tasks,
        r#"query hurt -> float
           tree t { priority_selector { priority(50) { say("fight") }; priority(hurt()) { say("flee") } } }"#,
    );
    assert_eq!(scene.tick(1), "flee");
    scene.crowd.spawn(80);
    assert_eq!(scene.tick(1), "fight");
}

#[test]
fn an_action_reads_and_writes_its_out_argument_on_every_call() {
    let mut tasks = tasks();
    tasks.action("count", |cx: &mut Act<Camp>, mut n: Out<i32>| {
        n.set(n.get() + 1);
        cx.world.diary.push(format!("{} {}", n.get(), cx.is_starting()));
        Status::Running
    });
    let mut scene = Scene::with(&tasks, "action count(out n: int); var n = 5; tree t { count(n) }");
    assert_eq!(scene.tick(2), "6 true, 7 false");
    assert_eq!(scene.get("n"), "7");

    // One that is left out is written to nowhere.
    let mut scene = Scene::with(&tasks, "action count(out n: int); tree t { count }");
    assert_eq!(scene.tick(2), "1 true, 1 false");
}

#[test]
fn a_stateful_action_hears_once_how_each_run_ended() {
    let mut scene = Scene::new(
        r#"tree t { sequence { act("a", 2); act("b", 1); timeout(0.1) { act("c") } } }"#,
    );
    assert_eq!(scene.tick(1), "start a");
    assert_eq!(scene.tick(1), "end a, start b, end b, start c");
    assert_eq!(scene.tick(5), "abort c");
}

#[test]
fn an_action_sends_broadcasts_and_despawns_once_the_tick_is_over() {
    let mut tasks = tasks();
    tasks.action("explode", |cx: &mut Act<Camp>| {
        cx.broadcast("bang", &[Value::Int(3)]);
        cx.send(cx.id(), "bang", &[Value::Int(4)]);
        cx.despawn(cx.id());
        cx.despawn(cx.id());
        Status::Success
    });
    let mut scene = Scene::with(
        &tasks,
        r#"action explode; event bang(size: float); var bomb = false; var heard = 0.0
           tree t { selector {
               sequence { if bomb; defer { say("dust") }; explode; act("linger") }
               until_success { received(bang, heard) }
           } }"#,
    );
    let bomb = scene.crowd.spawn(1);
    scene.crowd.set(bomb, "bomb", Value::Bool(true)).unwrap();
    assert_eq!(scene.tick(1), "start linger, abort linger, dust");
    assert_eq!(
        (scene.crowd.contains(bomb), scene.crowd.len(), scene.get("heard")),
        (false, 1, "0.0".into())
    );
    scene.tick(1);
    assert_eq!((scene.get("heard"), scene.crowd.take_faults()), ("3.0".into(), vec![]));
}

#[test]
fn a_variable_that_an_action_writes_by_name_stirs_its_watch() {
    let mut tasks = tasks();
    tasks.action("shout", |cx: &mut Act<Camp>| {
        cx.set("alert", Value::Bool(true));
        Status::Success
    });
    let mut scene = Scene::with(
        &tasks,
        r#"action shout; var alert = false
           tree t { selector { sequence(abort: lower) { if alert; say("up") }; sequence { wait(1); shout; idle } } }"#,
    );
    assert_eq!(scene.tick(11), "");
    assert_eq!(scene.tick(1), "up");
}

#[test]
fn untyped_tasks_serve_a_batch_of_agents() {
    struct IsOdd;
    impl BatchLook<Camp> for IsOdd {
        fn look(&self, batch: &mut LookBatch<Camp>) {
            for member in batch.members() {
                let number = *batch.context(member).agent;
                if number % 2 == 1 {
                    batch.succeed(member);
                    batch.answer(member, 0, Value::Int(number / 2));
                }
            }
        }
    }
    struct Sum;
    impl BatchAction<Camp> for Sum {
        type State = i32;

        fn update(&self, batch: &mut ActBatch<Camp>, sums: &mut States<i32>) {
            for member in batch.members() {
                let Value::Int(step) = batch.arg(member, 0) else { panic!("declared as an int") };
                sums[member] += step;
                batch.set_out(member, 1, Value::Int(sums[member]));
            }
        }
    }
    let mut tasks = tasks();
    tasks.batch_condition("is_odd", IsOdd).batch_action("sum", Sum);
    let mut scene = Scene::with(
        &tasks,
        "condition is_odd(out half: int); action sum(step: int, out total: int); var half = 0; var total = -1
         tree t { sequence { is_odd(half); sum(half, total) } }",
    );
    (1..100).for_each(|number| _ = scene.crowd.spawn(number));
    scene.tick(3);
    for (id, number) in scene.crowd.iter() {
        let total = if number % 2 == 1 { number / 2 * 3 } else { -1 };
        assert_eq!(scene.crowd.get(id, "total"), Ok(Value::Int(total)));
    }
}

#[test]
fn wrong_requests_of_a_task_are_dropped_and_listed() {
    let mut tasks = tasks();
    tasks.action("blunder", |cx: &mut Act<Camp>| {
        cx.set("ammo", Value::Bool(true));
        cx.get("amo");
        cx.broadcast("hit", &[]);
        cx.send(cx.id(), "hits", &[]);
        Status::Running
    });
    let mut scene = Scene::with(
        &tasks,
        "action blunder; event hit(by: entity); var ammo = 2; tree t { blunder }",
    );
    scene.tick(1);
    assert_eq!(
        scene.crowd.take_faults().iter().map(Error::to_string).collect::<Vec<_>>(),
        [
            "variable `ammo` has type int, but was given true",
            "the tree has no variable `amo`; did you mean `ammo`?",
            "event `hit` has 1 field(s), but was given 0",
            "the tree has no event `hits`; did you mean `hit`?",
        ]
    );
    assert_eq!(scene.get("ammo"), "2");
    scene.tick(100);
    assert_eq!(scene.crowd.take_faults().len(), 64);
    assert_eq!(scene.crowd.take_faults(), []);
}

#[test]
fn a_full_list_stops_growing() {
    let list = |length| Value::List(vec![Value::Int(0); length].into());
    let mut scene =
        Scene::new("var seen: list<int>; tree t { repeat { set seen = with(seen, 0) } }");
    let too_long = scene.crowd.set(scene.id, "seen", list(65_537)).unwrap_err();
    assert_eq!(too_long.to_string(), "variable `seen` is longer than the limit of 65536");
    scene.set("seen", list(65_535));
    scene.tick(1);
    assert_eq!(scene.crowd.take_faults(), []);
    scene.tick(1);
    assert!(matches!(scene.crowd.take_faults()[..], [Error::TooLong { limit: 65_536, .. }]));
    assert!(scene.crowd.get(scene.id, "seen") == Ok(list(65_536)));
}

#[test]
fn a_panicking_task_poisons_the_crowd_until_it_is_restored() {
    let mut tasks = tasks();
    tasks.action("crash", |cx: &mut Act<Camp>| {
        assert!(!cx.world.lit, "a bug in the game");
        Status::Running
    });
    let mut scene = Scene::with(
        &tasks,
        r#"action crash; var hp = 3; tree t { parallel { act("a", 3); crash } }"#,
    );
    scene.tick(1);
    let bytes = scene.bytes();
    scene.world.lit = true;
    assert!(catch_unwind(AssertUnwindSafe(|| scene.tick(1))).is_err());

    assert!(scene.crowd.is_poisoned());
    assert_eq!(
        (scene.get("hp"), scene.crowd.status(scene.id)),
        ("3".into(), Ok(AgentStatus::Running))
    );
    assert_eq!(scene.tick(5), "");
    let Scene { crowd, world, id } = &mut scene;
    assert_eq!(crowd.stop(*id, world), Err(Error::Poisoned));
    assert_eq!(crowd.despawn(*id, world), Err(Error::Poisoned));
    assert_eq!(crowd.reload(&crowd.program().clone(), world), Err(Error::Poisoned));
    assert_eq!(crowd.save().unwrap_err(), Error::Poisoned);

    scene.world.lit = false;
    scene.restore(&bytes).unwrap();
    assert!(!scene.crowd.is_poisoned());
    assert_eq!([scene.tick(1), scene.tick(1)], ["", "end a"]);
}

#[test]
fn a_crowd_that_panicked_while_displacing_is_safe_to_drop() {
    let mut tasks = tasks();
    tasks.action("crash", |_: &mut Act<Camp>| -> Status { panic!("a bug in the game") });
    let mut scene = Scene::with(
        &tasks,
        r#"action crash
           tree t { selector { sequence(abort: lower) { lit; idle }; sequence { defer { crash }; act("a") } } }"#,
    );
    scene.tick(1);
    scene.world.lit = true;
    assert!(catch_unwind(AssertUnwindSafe(|| scene.tick(1))).is_err());
    drop(scene.crowd);
    assert_eq!(scene.world.diary, ["abort a"]);
}
