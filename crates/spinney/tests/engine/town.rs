//! A tree with every node and function, whose results are pinned: across threads, and across platforms.

use spinney::{Crowd, Entity, Snapshot, Tree, Value};
use spinney_lang::catalogue::Builtin;
use spinney_lang::functions::Function;

use crate::agreement::agrees;
use crate::model::dice::Dice;
use crate::model::game::tasks;
use crate::model::player::Player;
use crate::model::script::{self, Command};
use crate::pinned::{self, Pin};

pub const TEXT: &str = pinned::TOWN;

/// `None` for the plain `tick`. Also gives how many of the threads had work.
fn hash_on(pin: &Pin, threads: Option<usize>) -> (u64, usize) {
    let views = threads.unwrap_or(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(views).build().unwrap();
    let (hash, worlds) = pin.play(views, |crowd, worlds, dt| match threads {
        Some(_) => pool.install(|| crowd.tick_parallel(worlds, dt)),
        None => crowd.tick(&mut worlds[0], dt),
    });
    (hash, worlds.iter().filter(|world| !world.calls.borrow().is_empty()).count())
}

#[test]
fn ten_thousand_agents_reach_the_same_state_on_any_number_of_threads() {
    let pin = pinned::town_without_claims();
    let found = [None, Some(1), Some(2), Some(8)].map(|threads| hash_on(&pin, threads));
    assert_eq!(found, [1, 1, 2, 8].map(|busy| (pin.hash, busy)));
}

#[test]
fn agents_that_vie_for_slots_do_too() {
    let pin = pinned::town();
    let found = [None, Some(1), Some(2), Some(8)].map(|threads| hash_on(&pin, threads).0);
    assert_eq!(found, [pin.hash; 4]);
}

#[test]
fn so_does_arithmetic_at_its_edges() {
    let pin = pinned::edges();
    assert_eq!([None, Some(2)].map(|threads| hash_on(&pin, threads).0), [pin.hash; 2]);
}

#[test]
fn it_has_every_node_and_function() {
    let tree = Tree::from_text(TEXT).unwrap();
    for node in Builtin::ALL {
        assert!(tree.nodes().any(|it| it.name() == node.name()), "{}", node.name());
    }
    for function in Function::ALL {
        assert!(TEXT.contains(&format!("{}(", function.name)), "{}", function.name);
    }
}

#[test]
fn what_is_pinned_is_what_the_reference_does() {
    let tree = Tree::from_text(&pinned::town_without_claims().text).unwrap();
    let mut script = script::random(&mut Dice::new(0), 40);
    script.retain(|command| match command {
        Command::Set(_, name, _) => tree.vars().any(|var| var.name() == *name),
        _ => true,
    });
    agrees(&tree, &script).unwrap();
}

/// `town-v2.snapshot` was made from this. Never make it anew: players have saves like it.
fn in_mid_run() -> Player {
    let text = include_str!("files/town-v2.bt");
    let mut player = Player::new(&tasks(false).link(&Tree::from_text(text).unwrap()).unwrap());
    let script = (0..70).flat_map(|name| {
        let entity = Some(Entity(name as u64));
        [
            Command::Spawn(name),
            Command::Join(name, name as u32 % 9),
            Command::Identify(name, entity),
        ]
    });
    let script = script
        .chain([Command::Set(1, "pace", Value::Int(3)), Command::Interval(2, 3)])
        .chain(vec![Command::Tick(0.1); 11])
        .chain([Command::Pause(3, true), Command::Send(4, "order", vec![Value::Int(2)])]);
    script.for_each(|command| player.play(&command));
    player.take_calls();
    player
}

#[test]
fn a_version_2_snapshot_goes_on_like_the_crowd_that_it_was_taken_of() {
    let (mut original, mut loaded) = (in_mid_run(), in_mid_run());
    let states: Vec<_> =
        original.ids.values().map(|&id| original.crowd.inspect(id).unwrap()).collect();
    assert!(states.iter().any(|state| !state.due.is_empty()));
    assert!(states.iter().any(|state| !state.holding.is_empty()));
    assert!(original.crowd.pools().iter().any(|pool| !pool.waiting.is_empty()));

    loaded.crowd = Crowd::new(original.crowd.program());
    let snapshot = Snapshot::from_bytes(include_bytes!("files/town-v2.snapshot")).unwrap();
    let agent = |id| original.crowd.agent(id).ok().copied();
    loaded.crowd.restore(&snapshot, &mut loaded.world, agent).unwrap();
    for _ in 0..30 {
        let [found, expected] = [&mut loaded, &mut original].map(|player| {
            player.play(&Command::Tick(0.1));
            (player.take_calls(), player.standings(), player.crowd.pools())
        });
        assert_eq!(found, expected);
    }
}
