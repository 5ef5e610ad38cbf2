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
