//! Saves a miner in mid-swing, and loads the save into a patched game:
//! `cargo run -p spinney --example saves`.

use serde::{Deserialize, Serialize};
use spinney::{Act, Action, Crowd, Game, Saved, Snapshot, Status, Tasks, Tree};

const TREE: &str = "
    action dig(swings: int)
    tree miner { repeat { sequence { dig(4); wait(2) } } }";

struct Mine;

impl Game for Mine {
    /// The miner's name.
    type Agent = String;
    type World<'w> = ();
}

#[derive(Serialize, Deserialize)]
struct Dig {
    swung: i32,
}

impl Action<Mine> for Dig {
    type Args<'a> = (i32,);

    fn start(_: &mut Act<Mine>, _: (i32,)) -> Self {
        Self { swung: 0 }
    }

    fn update(&mut self, cx: &mut Act<Mine>, (swings,): (i32,)) -> Status {
        self.swung += 1;
        println!("  {} swings, {} of {swings}", cx.agent, self.swung);
        if self.swung < swings { Status::Running } else { Status::Success }
    }
}

// Without this, a loaded miner would begin again at the first swing.
impl Saved for Dig {
    const NAME: &'static str = "dig";
    const VERSION: u32 = 1;
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut tasks = Tasks::<Mine>::new();
    tasks.saved::<Dig>("dig");

    let mut crowd = Crowd::new(&tasks.link(&Tree::from_text(TREE)?)?);
    crowd.spawn("Ida".to_owned());
    (0..2).for_each(|_| crowd.tick(&mut (), 1.0));

    // The game saves its own data for each agent beside the snapshot, under the agent's id.
    let bytes = crowd.save()?.to_bytes();
    let names: Vec<_> = crowd.iter().map(|(id, name)| (id, name.clone())).collect();
    println!("Saved, in {} bytes.", bytes.len());

    let patched = Tree::from_text(&TREE.replace("dig(4)", "dig(5)"))?;
    let mut crowd = Crowd::new(&tasks.link(&patched)?);
    let name_of = |id| names.iter().find(|saved| saved.0 == id).map(|saved| saved.1.clone());
    let report = crowd.restore(&Snapshot::from_bytes(&bytes)?, &mut (), name_of)?;
    println!("Loaded after a patch that asks for five swings ({report}).");
    (0..3).for_each(|_| crowd.tick(&mut (), 1.0));

    if let Err(error) = Snapshot::from_bytes(&bytes[..bytes.len() / 2]) {
        println!("Half of the file is refused: {error}.");
    }
    Ok(())
}
