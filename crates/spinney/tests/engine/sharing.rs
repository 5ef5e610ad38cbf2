//! Branches that observe the same call of a condition.

use std::sync::atomic::Ordering;

use spinney::batch::{BatchLook, LookBatch};
use spinney::{Look, Value};

use crate::scene::{Camp, Scene, tasks};

/// Counts its calls, and holds for the odd agents while the world is lit.
struct Near;

impl BatchLook<Camp> for Near {
    fn look(&self, batch: &mut LookBatch<Camp>) {
        let world = batch.world();
        world.looks.fetch_add(1, Ordering::Relaxed);
        let near =
            batch.members().select(|member| world.lit && batch.context(member).agent % 2 == 1);
        batch.succeed(near);
    }
}

/// Two agents in each of two branches, which observe `near` with these arguments.
fn two_branches(tasks: &spinney::Tasks<Camp>, left: &str, right: &str) -> Scene {
    let branch = |name, range| {
        format!(r#"selector {{ sequence(abort: lower) {{ near({range}); act("{name}") }}; idle }}"#)
    };
    let (left, right) = (branch("left", left), branch("right", right));
    let text = format!(
        "condition near(range: float); var side = 0
         tree t {{ selector {{ sequence {{ if side == 0; {left} }}; sequence {{ {right} }} }} }}"
    );
    let mut scene = Scene::with(tasks, &text);
    for number in 1..4 {
        let id = scene.crowd.spawn(number);
        scene.crowd.set(id, "side", Value::Int(number / 2)).unwrap();
    }
    assert_eq!(scene.tick(2), "");
    scene.world.looks.store(0, Ordering::Relaxed);
    scene
}

#[test]
fn one_call_serves_both_and_each_agent_aborts_in_its_own_branch() {
    let mut tasks = tasks();
    tasks.batch_condition("near", Near);
    for (right, calls) in [("5", 1), ("6", 2)] {
        let mut scene = two_branches(&tasks, "5", right);
        scene.tick(1);
        assert_eq!(*scene.world.looks.get_mut(), calls);
        scene.world.lit = true;
        assert_eq!([scene.tick(1), scene.tick(3)], ["start left, start right", ""]);
    }
}

#[test]
fn zero_and_minus_zero_are_different_arguments() {
    let mut tasks = tasks();
    tasks.condition("near", |cx: &Look<Camp>, range: f32| cx.world.lit && range.is_sign_negative());
    let mut scene = two_branches(&tasks, "0.0", "-0.0");
    scene.world.lit = true;
    assert_eq!(scene.tick(1), "start right, start right");
}
