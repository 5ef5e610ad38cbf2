//! `spinney new` and `spinney completions`.

use crate::Project;

#[test]
fn the_starter_is_clean_whatever_its_file_is_called() {
    let project = Project::new(&[]);
    for (given, path, tree) in [
        ("ai/night guard", "ai/night guard.bt", "night_guard"),
        ("wächter.bt", "wächter.bt", "wächter"),
        ("trees/", "trees/agent.bt", "agent"),
        ("patrol", "patrol.bt", "agent"),
        ("wait", "wait.bt", "agent"),
        ("2", "2.bt", "agent"),
    ] {
        assert_eq!(project.run(&["new", given]).code, 0);
        assert!(project.read(path).contains(&format!("tree {tree} {{")), "{path}");
    }
    assert_eq!(project.run(&["check", "--deny-warnings", "."]).code, 0);
    assert_eq!(project.run(&["fmt", "--check", "."]).code, 0);
    assert!(project.run(&["test", "."]).stdout.ends_with("6 passed, 0 failed\n"));
}

#[test]
fn a_file_is_never_overwritten() {
    let project = Project::new(&[("agent.bt", "mine")]);
    let run = project.run(&["new"]);
    assert!(run.code == 2 && run.stderr.contains("already exists"), "{}", run.stderr);
    assert_eq!(project.read("agent.bt"), "mine");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Project::new(&[]).run(&["completions", shell]);
        assert!(run.code == 0 && run.stdout.contains("deny-warnings"), "{shell}");
    }
}
