//! Output that nobody reads, as after `| head`.

use std::io::{PipeWriter, pipe};

use crate::Project;
use crate::import::asset;

const GOOD: &str = "tree a{idle}\ntest \"idles\" { tick; expect running idle }";
const BAD: &str = "tree a { idle }\ntest \"ends\" { tick; expect status success }";

/// Each command that prints and ends, with its exit code. Later ones use earlier ones' files.
const COMMANDS: &[(&str, i32)] = &[
    ("--help", 0),
    ("--version", 0),
    ("new", 0),
    ("check good.bt", 0),
    ("check good.bt --json", 0),
    ("test good.bt --coverage", 0),
    ("test bad.bt", 1),
    ("run good.bt --record a.rec", 0),
    ("run bad.bt", 1),
    ("why a.rec --tick 1", 0),
    ("why a.rec --tick 1 --json", 0),
    ("why a.rec --summary", 0),
    ("fmt good.bt --check", 1),
    ("fmt good.bt", 0),
    ("fmt good.bt --check", 0),
    ("import Walker.asset --out trees", 0),
    ("import Walker.asset --out trees --force --json", 0),
    ("demo --headless --seconds 0.1", 0),
    ("demo --headless --seconds 0.1 --json", 0),
    ("completions bash", 0),
];

fn closed() -> PipeWriter {
    pipe().unwrap().1
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_work_done_and_the_true_exit_code() {
    let walker = asset(r#"{"Type":"Walk"}"#);
    let project = Project::new(&[("good.bt", GOOD), ("bad.bt", BAD), ("Walker.asset", &walker)]);
    for &(line, code) in COMMANDS {
        let args = Vec::from_iter(line.split(' '));
        let output = project.command(&args).stdout(closed()).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &*errors), (Some(code), ""), "{line}");
    }
}

#[test]
fn an_error_into_a_closed_pipe_still_exits_2() {
    let project = Project::new(&[("a.bt", "?")]);
    for line in
        ["check a.bt", "test a.bt", "run a.bt", "fmt a.bt", "why a.bt --summary", "nonsense"]
    {
        let mut command = project.command(&Vec::from_iter(line.split(' ')));
        let status = command.stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(2), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_is_lost_to_a_full_disk_is_an_error() {
    let project = Project::new(&[("good.bt", GOOD)]);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = project.command(&["test", "good.bt"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}
