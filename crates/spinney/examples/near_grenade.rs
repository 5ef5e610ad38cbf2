//! A soldier breaks off an attack to evade a grenade. Run it from the repository's root:
//! `cargo run -p spinney --example near_grenade`.

use spinney::{Act, Crowd, Entity, Game, Look, Status, Tasks, Tree};

/// Metres.
const BLAST_RADIUS: f32 = 5.0;
/// Metres a second.
const RUNNING_SPEED: f32 = 4.0;
/// Seconds.
const DT: f32 = 0.5;

struct Soldier {
    position: f32,
    doing: String,
}

#[derive(Default)]
struct Battlefield {
    enemy: Option<Entity>,
    grenade: Option<f32>,
}

struct Shooter;

impl Game for Shooter {
    type Agent = Soldier;
    type World<'w> = Battlefield;
}

fn tasks() -> Tasks<Shooter> {
    let mut tasks = Tasks::new();
    tasks.condition("near_grenade", |cx: &Look<Shooter>| {
        cx.world.grenade.is_some_and(|at| (at - cx.agent.position).abs() < BLAST_RADIUS)
    });
    // A condition with an `out` parameter succeeds by giving its value.
    tasks.condition("can_see_enemy", |cx: &Look<Shooter>| cx.world.enemy);
    tasks.action("evade_grenade", |cx: &mut Act<Shooter>| {
        let Some(grenade) = cx.world.grenade else { return Status::Success };
        cx.agent.position += (cx.agent.position - grenade).signum() * RUNNING_SPEED * cx.dt();
        cx.agent.doing = format!("runs to {} m", cx.agent.position);
        Status::Running
    });
    tasks.action("attack", |cx: &mut Act<Shooter>, enemy: Option<Entity>| {
        let Some(Entity(enemy)) = enemy else { return Status::Failure };
        cx.agent.doing = format!("fires at enemy {enemy}");
        Status::Running
    });
    tasks.action("patrol", |cx: &mut Act<Shooter>| {
        cx.agent.doing = "patrols".to_owned();
        Status::Running
    });
    tasks
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tree = Tree::load("examples/04_near_grenade.bt")?;
    let mut crowd = Crowd::new(&tasks().link(&tree)?);
    let soldier = crowd.spawn(Soldier { position: 0.0, doing: String::new() });
    let mut field = Battlefield::default();

    for tick in 1..=7 {
        if tick == 2 {
            println!("An enemy appears.");
            field.enemy = Some(Entity(7));
        } else if tick == 4 {
            println!("A grenade lands at -1 m.");
            field.grenade = Some(-1.0);
        }
        crowd.tick(&mut field, DT);
        println!("  tick {tick}: the soldier {}", crowd.agent(soldier)?.doing);
    }
    Ok(())
}
