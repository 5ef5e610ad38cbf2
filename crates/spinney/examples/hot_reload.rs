//! Runs a tree, and swaps in each edit that is saved to it, until Ctrl-C:
//! `cargo run -p spinney --example hot_reload`.

use std::error::Error;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use notify::{Event, RecursiveMode, Watcher};
use spinney::{Act, Crowd, Game, ReloadReport, Status, Tasks, Tree};

const FRAME: Duration = Duration::from_millis(100);

const FIRST_TREE: &str = r#"action say(line: string)

tree crier {
    repeat {
        sequence {
            say("All is well!")
            wait(1)
        }
    }
}
"#;

struct Town;

impl Game for Town {
    type Agent = ();
    type World<'w> = ();
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("crier.bt");
    fs::write(&path, FIRST_TREE)?;
    println!("Edit and save {}", path.display());

    let mut tasks = Tasks::<Town>::new();
    tasks.action("say", |_: &mut Act<Town>, line: &str| {
        println!("{line}");
        Status::Success
    });
    let mut crowd = Crowd::new(&tasks.link(&Tree::load(&path)?)?);
    crowd.spawn(());

    // Watching the folder catches imports, and editors that save by renaming a new file.
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender)?;
    watcher.watch(folder.path(), RecursiveMode::Recursive)?;

    loop {
        if events.try_iter().flatten().filter(changes_a_tree).count() > 0 {
            match reload(&mut crowd, &path) {
                Ok(report) => println!("Reloaded ({report})."),
                Err(error) => eprintln!("{error}\nThe old tree runs on."),
            }
        }
        crowd.tick(&mut (), FRAME);
        thread::sleep(FRAME);
    }
}

fn changes_a_tree(event: &Event) -> bool {
    !event.kind.is_access()
        && event.paths.iter().any(|path| path.extension() == Some("bt".as_ref()))
}

fn reload(crowd: &mut Crowd<Town>, path: &Path) -> Result<ReloadReport, Box<dyn Error>> {
    let program = crowd.program().tasks().link(&Tree::load(path)?)?;
    Ok(crowd.reload(&program, &mut ())?)
}
