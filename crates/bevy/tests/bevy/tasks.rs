//! Systems as tasks.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_spinney::Error;
use bevy_spinney::prelude::*;
use glam::{Vec2, Vec3};

use crate::game::{Alarm, Diary, Game, app};
use crate::logs;

#[derive(Component, Debug, PartialEq)]
struct Count(i32);

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Bonus(i32);

#[derive(Component)]
struct Tall;

#[test]
fn arguments_and_outs_have_bevys_types() {
    type All = (bool, i32, f32, String, Vec2, Vec3, Option<Entity>, Vec<i32>, Out<i32>);
    let mut app = app();
    app.add_condition("find", |look: Look<(), f32>| Some((look.entity, Vec3::splat(look.args))))
        .add_action("take", |mut act: Act<&mut Diary, All>| {
            let (a, b, c, d, e, f, who, list, total) = act.args.clone();
            assert_eq!(who, Some(act.entity));
            act.agent.0.push(format!("{a} {b} {c} {d} {e} {f} {list:?}"));
            act.write(total, act.read(total) + 1);
            Status::Success
        });
    let agent = app.agent(
        r#"condition find(out who: entity, size: float, out at: vec3)
           action take(a: bool, b: int, c: float, d: string, e: vec2, f: vec3, who: entity,
                       list: list<int>, out total: int)
           var who: entity
           var at: vec3
           var total = 41
           tree t { sequence {
               find(who, 2, at)
               take(true, 1, 2.5, "x", vec2(1, 2), at, who, [3, 4], total)
           } }"#,
    );
    app.update();
    assert_eq!(app.diary(agent), "true 1 2.5 x [1, 2] [2, 2, 2] [3, 4]");
    assert_eq!(app.agents().get(agent, "total"), Ok(42));
}

#[test]
fn each_agent_gets_its_own_components_as_archetypes_change() {
    let mut app = app();
    app.add_condition("is_even", |look: Look<&Count>| look.agent.0 % 2 == 0).add_action(
        "grow",
        |mut act: Act<(&mut Count, Option<&Bonus>)>| {
            act.agent.0.0 += 2 + act.agent.1.map_or(0, |bonus| bonus.0);
            Status::Running
        },
    );
    let tree = app.tree("condition is_even\naction grow\ntree t { sequence { is_even; grow } }");
    let spawn = |count| (app.spawn((Agent::new(tree.clone()), Count(count))), count);
    let mut expected: Vec<_> = (0..200).map(spawn).collect();
    for round in 2..7 {
        app.world_mut().despawn(expected.remove(round * 11).0);
        for (index, (entity, count)) in expected.iter_mut().enumerate() {
            let mut entity = app.world_mut().entity_mut(*entity);
            entity.remove::<(Tall, Bonus)>();
            if index % round == 0 {
                entity.insert(Tall);
            }
            let bonus = if index % (round + 1) == 0 { 1000 } else { 0 };
            if bonus != 0 {
                entity.insert(Bonus(bonus));
            }
            *count += if *count % 2 == 0 { 2 + bonus } else { 0 };
        }
        app.update();
        for &(entity, count) in &expected {
            assert_eq!(app.world().get(entity), Some(&Count(count)));
        }
    }
}

#[test]
fn a_missing_component_or_resource_fails_the_task_and_is_logged_once() {
    #[derive(Resource)]
    struct Weather;
    let mut app = app();
    app.add_condition("is_tall", |_: Look<&Tall>| true)
        .add_action("forecast", |_: Act, _: Res<Weather>| Status::Running);
    let tree = app.tree(
        r#"condition is_tall
           action forecast
           tree t { selector { sequence { is_tall; work("high") }; forecast; work("low") } }"#,
    );
    let short = [(); 2].map(|()| app.spawn(Agent::new(tree.clone())));
    let tall = app.spawn((Agent::new(tree), Tall));
    app.update();
    assert_eq!(short.map(|agent| app.diary(agent)), ["start low"; 2]);
    assert_eq!(app.diary(tall), "start high");
    let line = logs::only("`is_tall`");
    assert!(line.contains(&short[0].to_string()) && line.contains("tasks::Tall"), "{line}");
    assert!(logs::only("`forecast`").contains("Resource does not exist"));
}

#[test]
fn commands_of_different_tasks_apply_in_the_order_of_their_calls() {
    let mut app = app();
    app.add_action("put", |act: Act<(), i32>, mut commands: Commands| {
        commands.entity(act.entity).insert(Count(act.args));
        Status::Success
    })
    .add_action("take", |act: Act, mut commands: Commands| {
        commands.entity(act.entity).remove::<Count>();
        Status::Success
    });
    let tasks = "action put(n: int)\naction take\n";
    let kept = app.agent(&format!("{tasks}tree t {{ sequence {{ put(1); take; put(2) }} }}"));
    let taken = app.agent(&format!("{tasks}tree t {{ sequence {{ take; put(1); take }} }}"));
    app.update();
    assert_eq!([kept, taken].map(|agent| app.world().get(agent)), [Some(&Count(2)), None]);
}

#[test]
fn change_detection_works_both_ways() {
    let mut app = app();
    app.add_condition("changed", |look: Look<Ref<Count>>| look.agent.is_changed())
        .add_action("bump", |mut act: Act<&mut Bonus>, alarm: Res<Alarm>| {
            if alarm.0 {
                act.agent.0 += 1;
            }
            Status::Running
        })
        .add_systems(
            Update,
            (|mut bumped: Query<&mut Diary, Changed<Bonus>>| {
                bumped.iter_mut().for_each(|mut diary| diary.0.push("bumped".into()));
            })
            .after(SpinneySystems),
        );
    let agent = app.agent(
        r#"condition changed
           action bump
           tree t { selector { sequence(abort: both) { changed; work("new") }; bump } }"#,
    );
    app.world_mut().entity_mut(agent).insert((Count(0), Bonus(0)));
    app.frames(3);
    assert_eq!(app.diary(agent), "start new, bumped, Aborted new");
    app.insert_resource(Alarm(true)).update();
    assert_eq!(app.diary(agent), "bumped");
    app.world_mut().get_mut::<Count>(agent).unwrap().0 = 1;
    app.update();
    assert_eq!(app.diary(agent), "start new");
}

#[test]
#[should_panic(expected = "B0001")]
fn a_query_that_could_alias_the_agent_is_refused() {
    app().add_action("steal", |_: Act<&mut Count>, _: Query<&Count>| Status::Success);
}

#[test]
fn a_query_without_agents_is_disjoint() {
    let mut app = app();
    app.add_action("loot", |mut act: Act<&mut Count>, chests: Query<&Count, Without<Agent>>| {
        act.agent.0 += chests.iter().map(|chest| chest.0).sum::<i32>();
        Status::Success
    });
    app.spawn(Count(5));
    let agent = app.agent("action loot\ntree t { loot }");
    app.world_mut().entity_mut(agent).insert(Count(1));
    app.update();
    assert_eq!(app.world().get(agent), Some(&Count(6)));
}

#[test]
fn a_task_that_uses_agents_gets_an_error() {
    let mut app = app();
    app.add_action("pry", |act: Act, mut agents: ResMut<Agents>| {
        Status::from(agents.set(act.entity, "x", 1) == Err(Error::InTask))
    });
    let agent = app.agent("action pry\ntree t { pry }");
    app.update();
    assert_eq!(app.agents().status(agent), Ok(AgentStatus::Success));
}

#[test]
fn a_mismatched_task_is_logged_until_a_fitting_one_is_added() {
    let mut app = app();
    app.add_query("mood", |_: Look| 1).add_action("hum", |_: Act<(), i32>| Status::Success);
    let agent = app.agent("query mood -> float\naction hum(pitch: float)\ntree t { hum(mood()) }");
    app.frames(3);
    let line = logs::only("query mood -> float");
    for words in ["<text>:4:", "the game's returns int", "<text>:5:", "the game's takes (int)"] {
        assert!(line.contains(words), "{line}");
    }
    assert_eq!(app.agents().status(agent), Ok(AgentStatus::Idle));

    app.add_query("mood", |_: Look| 1.0).add_action("hum", |_: Act<(), f32>| Status::Success);
    app.update();
    assert_eq!(app.agents().status(agent), Ok(AgentStatus::Success));
}

#[test]
fn the_log_node_goes_to_the_games_log() {
    let mut app = app();
    let agent = app.agent(r#"tree t { log("apples left:", 3) }"#);
    app.update();
    assert_eq!(logs::only("apples left"), format!("INFO {agent}: apples left: 3"));
}
