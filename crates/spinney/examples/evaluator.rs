//! A priority evaluator that the game writes. Run it from the repository's root:
//! `cargo run -p spinney --example evaluator`.

use spinney::{Act, Crowd, Game, Look, Status, Tasks, Tree};

struct Creature {
    name: &'static str,
    position: f32,
}

struct Forest {
    wolves: Vec<f32>,
}

struct Wildlife;

impl Game for Wildlife {
    type Agent = Creature;
    type World<'w> = Forest;
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut tasks = Tasks::<Wildlife>::new();
    // The evaluator is a query: each wolf adds to the threat, and a near one adds more.
    tasks.query("threat", |cx: &Look<Wildlife>| {
        let distances = cx.world.wolves.iter().map(|wolf| (wolf - cx.agent.position).abs());
        distances.map(|distance| 100.0 / (1.0 + distance)).sum::<f32>()
    });
    for (action, verb) in [("rest", "rests"), ("fight", "fights"), ("flee", "flees")] {
        tasks.action(action, move |cx: &mut Act<Wildlife>| {
            println!("{} {verb}", cx.agent.name);
            Status::Success
        });
    }
    let health = tasks.var::<f32>("health");

    let tree = Tree::load("examples/03_priority_selector.bt")?;
    let mut crowd = Crowd::new(&tasks.link(&tree)?);
    crowd.spawn(Creature { name: "the distant boar", position: 50.0 });
    crowd.spawn(Creature { name: "the cornered boar", position: 1.0 });
    let wounded = crowd.spawn(Creature { name: "the wounded boar", position: 1.0 });
    crowd.set(wounded, health, 15.0)?;

    crowd.tick(&mut Forest { wolves: vec![0.0, 5.0] }, 0.1);
    Ok(())
}
