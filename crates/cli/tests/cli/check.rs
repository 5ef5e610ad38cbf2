//! `spinney check`.

use crate::Project;

#[test]
fn folders_are_searched_and_warnings_do_not_fail() {
    let project = Project::new(&[
        ("my trées/a.bt", "tree a { idle }"),
        ("my trées/deep/b.bt", "action race"),
        ("my trées/notes.txt", "?"),
        ("my trées/.cache/c.bt", "?"),
    ]);
    let run = project.run(&["check", "my trées", "my trées/a.bt"]);
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert!(run.stdout.starts_with("2 files checked: 0 errors"), "{}", run.stdout);
    assert!(run.stderr.contains("b.bt:1:8"), "{}", run.stderr);
}

#[test]
fn an_error_exits_2_and_is_shown_once() {
    let project = Project::new(&[("a.bt", "import \"b.bt\""), ("b.bt", "tree b {\n  idel\n}")]);
    let run = project.run(&["check", "."]);
    assert_eq!(run.code, 2);
    assert_eq!(run.stderr.matches("b.bt:2:3").count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("did you mean `idle`?") && !run.stderr.contains('\x1b'));
}

#[test]
fn a_missing_path_exits_2() {
    let run = Project::new(&[]).run(&["check", "gone.bt"]);
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("cannot read `gone.bt`"), "{}", run.stderr);
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_true_exit_code() {
    for (text, code) in [("tree a { idle }", 0), ("?", 2)] {
        let project = Project::new(&[("a.bt", text)]);
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_spinney"));
        let output = command.arg("check").arg(project.0.path()).stdout(closed).output().unwrap();
        assert_eq!(output.status.code(), Some(code));
        assert_eq!(output.stderr.is_empty(), code == 0);
    }
}
