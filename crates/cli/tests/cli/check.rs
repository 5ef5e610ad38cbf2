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
fn a_lint_fails_only_when_warnings_are_denied() {
    let project = Project::new(&[("a.bt", "tree a { log \"hi\" }")]);
    let run = project.run(&["check", "a.bt"]);
    assert!(run.code == 0 && run.stderr.contains("warning[log_label]"), "{}", run.stderr);
    assert!(run.stderr.contains("a.bt:1:10"), "{}", run.stderr);
    assert_eq!(project.run(&["check", "--deny-warnings", "a.bt"]).code, 1);
}

#[test]
fn json_has_each_diagnostic_with_its_place() {
    let project = Project::new(&[("a.bt", "tree a { log \"hi\" }"), ("b.bt", "tree b { idel }")]);
    let run = project.run(&["check", "--json", "a.bt", "b.bt"]);
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.code, &*run.stderr), (2, ""));
    assert_eq!([&json["files"], &json["errors"], &json["warnings"]], [2, 1, 1]);
    let (lint, error) = (&json["diagnostics"][0], &json["diagnostics"][1]);
    assert_eq!([&lint["severity"], &lint["lint"], &lint["file"]], ["warning", "log_label", "a.bt"]);
    assert_eq!([&error["line"], &error["column"], &error["end_column"]], [1, 10, 14]);
    assert_eq!(error["help"], "did you mean `idle`?");
}

#[test]
fn what_an_imported_file_defines_is_not_unused() {
    let library = "action a\ntree forever { idle }\ntree other { idle }";
    let user = "import \"lib.bt\"\ntree t { sequence { a; other } }";
    let project = Project::new(&[("lib.bt", library), ("user.bt", user)]);
    assert_eq!(project.run(&["check", "--deny-warnings", "lib.bt"]).code, 1);
    assert_eq!(project.run(&["check", "--deny-warnings", "."]).code, 0);
}

#[test]
fn the_examples_and_the_arena_have_no_warnings() {
    for folder in ["../../examples", "../arena/trees"] {
        let folder = format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"));
        let run = Project::new(&[]).run(&["check", "--deny-warnings", &folder]);
        assert!(run.code == 0 && !run.stdout.starts_with("0 files"), "{}", run.stderr);
    }
}
