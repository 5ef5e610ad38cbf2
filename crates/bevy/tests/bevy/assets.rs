//! Loading and reloading files. The tests stand in for Bevy's file watcher, and nothing else.

use std::fs;
use std::sync::mpsc;

use bevy_app::App;
use bevy_asset::io::file::FileAssetReader;
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetWatcher};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer, LoadState};
use bevy_ecs::prelude::*;
use bevy_spinney::prelude::*;
use tempfile::TempDir;

use crate::game::{Diary, Game, TASKS, app_with};
use crate::logs;

struct Watcher;

impl AssetWatcher for Watcher {}

/// An app whose asset source `game://` is a new folder.
struct Project {
    app: App,
    folder: TempDir,
    tell: Box<dyn Fn(AssetSourceEvent)>,
}

impl Project {
    fn new() -> Self {
        let (folder, (give, take)) = (TempDir::new().unwrap(), mpsc::channel());
        let root = folder.path().join("assets");
        let source = AssetSourceBuilder::new(move || Box::new(FileAssetReader::new(&root)))
            .with_watcher(move |events| {
                give.send(events).unwrap();
                Some(Box::new(Watcher))
            });
        let mut app = App::new();
        app.register_asset_source("game", source);
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };
        let app = app_with(app, assets, SpinneyPlugin::default());
        let events = take.recv().unwrap();
        let project = Self { app, folder, tell: Box::new(move |it| events.try_send(it).unwrap()) };
        project.write("tasks.bt", TASKS);
        project
    }

    fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let path = self.folder.path().join("assets").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn edit(&self, path: &str, text: &str) {
        self.write(path, text);
        (self.tell)(AssetSourceEvent::ModifiedAsset(path.into()));
    }

    fn agent(&mut self, path: &str) -> Entity {
        let file = self.app.world().resource::<AssetServer>().load(format!("game://{path}"));
        self.app.spawn(Agent::new(file))
    }

    /// Runs until the agent has written `line`, and takes its diary.
    #[track_caller]
    fn wait_for(&mut self, agent: Entity, line: &str) -> String {
        let has_line = |diary: &Diary| diary.0.iter().any(|it| it == line);
        self.app.update_until(|app| has_line(app.world().get(agent).unwrap()));
        self.app.diary(agent)
    }

    #[track_caller]
    fn wait_for_log(&mut self, words: &str) -> String {
        self.app.update_until(|_| !logs::with(words).is_empty());
        self.app.frames(20);
        let mut lines = logs::with(words);
        // Bevy tries a reload that fails a second time. More would be a loop.
        assert!(lines.len() <= 2, "{lines:#?}");
        lines.remove(0)
    }
}

fn job(name: &str) -> String {
    format!("import \"../tasks.bt\"\ntree job {{ {name} }}\n")
}

const WORKER: &str = "import \"jobs/job.bt\"\nvar level = 0\ntree worker { job }\n";

#[test]
fn editing_an_import_moves_running_agents_to_the_new_tree() {
    let mut project = Project::new();
    project.write("worker.bt", WORKER);
    project.write("jobs/job.bt", job(r#"work("dig")"#));
    let agent = project.agent("worker.bt");
    project.wait_for(agent, "start dig");
    project.app.agents().set(agent, "level", 5).unwrap();

    project.edit("jobs/job.bt", &job(r#"note("rest")"#));
    assert!(project.wait_for(agent, "rest").ends_with("Aborted dig, rest"));
    assert_eq!(project.app.agents().get(agent, "level"), Ok(5));
}

#[test]
fn a_broken_edit_leaves_the_old_tree_running() {
    let mut project = Project::new();
    project.write("worker.bt", WORKER);
    project.write("jobs/job.bt", job(r#"work("dig")"#));
    let agent = project.agent("worker.bt");
    project.wait_for(agent, "start dig");

    project.edit("jobs/job.bt", &job("wrok"));
    assert!(project.wait_for_log("`wrok`").contains("jobs/job.bt:2:12"));
    // A game may show the error itself, so Bevy's second try must give the diagnostics too.
    project.app.update_until(|app| {
        let file = app.world().get::<Agent>(agent).unwrap().file();
        let state = app.world().resource::<AssetServer>().load_state(file);
        logs::with("`wrok`").len() == 2
            && matches!(state, LoadState::Failed(error) if error.to_string().contains("`wrok`"))
    });
    project.edit("jobs/job.bt", "tree job { juggle }\naction juggle\n");
    let line = project.wait_for_log("no action `juggle`");
    assert!(line.contains("jobs/job.bt:2:") && line.contains("keep their old tree"), "{line}");
    assert!(project.app.diary(agent).split(", ").all(|line| line == "do dig"));
    let late = project.agent("worker.bt");
    project.wait_for(late, "start dig");

    project.edit("jobs/job.bt", &job(r#"note("mended")"#));
    project.wait_for(agent, "mended");
}

#[test]
fn mending_an_import_that_never_loaded_starts_the_agents() {
    let mut project = Project::new();
    project.write("waiting.bt", WORKER);
    let agent = project.agent("waiting.bt");
    assert!(project.wait_for_log("waiting.bt:1:8").contains("cannot read `jobs/job.bt`"));

    project.edit("jobs/job.bt", &job("sulk"));
    assert!(project.wait_for_log("`sulk`").contains("jobs/job.bt:2:12"));
    project.edit("jobs/job.bt", &job(r#"work("at last")"#));
    project.wait_for(agent, "start at last");
}

#[test]
fn files_from_windows_load_and_may_import_each_other() {
    let mut project = Project::new();
    project.write("ai/a #1.bt", "import \"..\\\\tasks.bt\"\r\ntree a { note(\"ça va\") }\r\n");
    project.write("ai/main.bt", "\u{feff}import \"a #1.bt\"\r\nimport \"b.bt\"\r\ntree m { b }");
    project.write("ai/b.bt", "import \"main.bt\"\nimport \"./a #1.bt\"\ntree b { a }");
    let agent = project.agent("ai/main.bt");
    project.wait_for(agent, "ça va");
    let other = project.agent("ai/b.bt");
    project.wait_for(other, "ça va");
    project.edit("ai/b.bt", "import \"main.bt\"\ntree b { note(\"again\") }");
    project.wait_for_log("reloaded `m`");
    project.wait_for_log("reloaded `b`");
}

#[test]
fn an_import_that_is_deleted_and_comes_back_is_picked_up() {
    let mut project = Project::new();
    project.write("bereft.bt", WORKER);
    project.write("jobs/job.bt", job(r#"work("dig")"#));
    let agent = project.agent("bereft.bt");
    project.wait_for(agent, "start dig");
    project.app.frames(20);

    fs::remove_file(project.folder.path().join("assets/jobs/job.bt")).unwrap();
    project.edit("bereft.bt", WORKER);
    project.wait_for_log("bereft.bt:1:8");
    project.edit("jobs/job.bt", &job(r#"note("back")"#));
    project.wait_for(agent, "back");
}

#[test]
fn bad_files_are_logged_with_their_place() {
    let mut project = Project::new();
    project.write("../outside.bt", "tree outside { idle }");
    let cases: [(&str, &[u8], &str); 3] = [
        ("escape.bt", b"import \"../outside.bt\"\ntree t { idle }", "outside the asset folder"),
        ("latin.bt", b"// caf\xe9\ntree t { idle }", "not UTF-8"),
        ("empty.bt", b"", "has no `tree`"),
    ];
    for (path, bytes, words) in cases {
        project.write(path, bytes);
        let agent = project.agent(path);
        let line = project.wait_for_log(&format!("{path}:1:"));
        assert!(line.starts_with("ERROR") && line.contains(words), "{line}");
        assert_eq!(project.app.agents().status(agent), Ok(AgentStatus::Idle));
    }
}
