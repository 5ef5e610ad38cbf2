//! `spinney fmt`.

use crate::Project;

const MESSY: &str = "tree a{idle}// rest";
const TIDY: &str = "tree a { idle } // rest\n";

#[test]
fn check_reports_and_changes_nothing() {
    let project = Project::new(&[("a.bt", MESSY), ("b.bt", TIDY)]);
    let run = project.run(&["fmt", "--check", "a.bt", "b.bt"]);
    assert_eq!((run.code, &*run.stdout), (1, "not formatted: a.bt\n"));
    assert_eq!(project.read("a.bt"), MESSY);
    assert_eq!(project.run(&["fmt", "--check", "b.bt"]).code, 0);
}

#[test]
fn a_file_with_a_syntax_error_is_left_alone_and_the_rest_are_formatted() {
    let project = Project::new(&[("a.bt", "tree a{"), ("b.bt", MESSY)]);
    let run = project.run(&["fmt", "."]);
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("a.bt:1:7"), "{}", run.stderr);
    assert_eq!([project.read("a.bt"), project.read("b.bt")], ["tree a{", TIDY]);
}

#[test]
fn a_file_that_another_program_has_open_is_formatted() {
    let project = Project::new(&[("a.bt", &format!("{MESSY}\n\n\n\n\n\n\n\n"))]);
    let _reader = std::fs::File::open(project.0.path().join("a.bt")).unwrap();
    let run = project.run(&["fmt", "a.bt"]);
    assert_eq!((run.code, &*run.stderr), (0, ""));
    assert_eq!(project.read("a.bt"), TIDY);
    assert_eq!(project.0.path().read_dir().unwrap().count(), 1);
}

#[cfg(windows)]
#[test]
fn a_reader_that_forbids_writing_is_waited_for_and_else_nothing_is_lost() {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ: u32 = 1;
    let project = Project::new(&[("a.bt", MESSY)]);
    let path = project.0.path().join("a.bt");
    let reader = std::fs::File::options().read(true).share_mode(SHARE_READ).open(path).unwrap();
    let run = project.run(&["fmt", "a.bt"]);
    assert!(run.code == 2 && run.stderr.contains("cannot write `a.bt`"), "{}", run.stderr);
    assert_eq!(project.read("a.bt"), MESSY);
    let files = || project.0.path().read_dir().unwrap().count();
    assert_eq!(files(), 1);

    // The reader lets go once the new contents are waiting beside the file.
    let mut child = project.command(&["fmt", "a.bt"]).spawn().unwrap();
    while files() == 1 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    drop(reader);
    assert!(child.wait().unwrap().success());
    assert_eq!(project.read("a.bt"), TIDY);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new(&[("a.bt", MESSY)]);
    let (file, link) = (project.0.path().join("a.bt"), project.0.path().join("link.bt"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    symlink(&file, &link).unwrap();
    assert_eq!(project.run(&["fmt", "link.bt"]).code, 0);
    assert!(link.is_symlink());
    assert_eq!(project.read("a.bt"), TIDY);
    assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o664);
}
