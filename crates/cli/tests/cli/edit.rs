//! `spinney edit`, as far as it goes without a browser.

use crate::Project;

#[test]
fn a_path_that_cannot_be_edited_is_named() {
    let project = Project::new(&[("notes.txt", "")]);
    for (path, cause) in [("notes.txt", "neither a folder nor a `.bt` file"), ("no/such.bt", "")] {
        let run = project.run(&["edit", path, "--no-open"]);
        assert_eq!((run.code, &*run.stdout), (2, ""));
        assert!(run.stderr.contains(&format!("cannot edit `{path}`")), "{}", run.stderr);
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}
