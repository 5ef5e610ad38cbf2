//! The editor's calls, on real files.

use std::fs;
use std::path::PathBuf;

use spinney_lang::edit::Edit;
use tempfile::TempDir;

use super::calls::{ChangeFile, Changed, FileChange, OpenFile};
use super::document::Document;
use super::page_text::Typed;
use super::workspace::Workspace;
use crate::debug::KindView::{Action, Composite, Decorator, Start, Unknown};

const NAME: &str = "größe 1.bt";

/// A folder `trees` with one open file, beside a file that is out of bounds.
struct Editing {
    top: TempDir,
    workspace: Workspace,
    document: Document,
}

fn open(workspace: &mut Workspace, file: &str) -> Result<Document, String> {
    workspace.open(OpenFile { file: file.into(), stamp: None }).map(Option::unwrap)
}

impl Editing {
    fn new(text: &str) -> Self {
        let top = TempDir::new().unwrap();
        let trees = top.path().join("trees");
        fs::create_dir(&trees).unwrap();
        fs::write(trees.join(NAME), text).unwrap();
        fs::write(top.path().join("outside.bt"), "action secret").unwrap();
        let mut workspace = Workspace::new(&trees).unwrap();
        Self { document: open(&mut workspace, NAME).unwrap(), top, workspace }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.top.path().join("trees").join(name)
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(self.path(NAME)).unwrap()
    }

    /// Gives the refusal.
    fn change(&mut self, change: FileChange) -> Option<String> {
        let call = ChangeFile { file: NAME.into(), revision: self.document.revision, change };
        let Changed { document, refusal, .. } = self.workspace.change(call).unwrap();
        self.document = document.unwrap();
        refusal
    }

    fn label(&mut self, label: &str) {
        assert_eq!(
            self.change(FileChange::Edit(Edit::Label { node: 1, label: label.into() })),
            None
        );
    }

    fn type_in(&mut self, from: u32, to: u32, insert: &str) -> Option<String> {
        self.change(FileChange::Type(vec![Typed { from, to, insert: insert.into() }]))
    }

    fn look(&mut self) -> bool {
        let call = OpenFile { file: NAME.into(), stamp: Some(self.document.stamp.clone()) };
        self.workspace.open(call).unwrap().map(|document| self.document = document).is_some()
    }
}

#[test]
fn typing_keeps_the_mark_and_the_line_ends() {
    let first = "\u{feff}// 🌲\r\ntree t {\r\n\tidle\n}";
    let mut editing = Editing::new(first);
    assert_eq!(editing.document.text, "// 🌲\ntree t {\n\tidle\n}");
    assert_eq!(editing.document.nodes[1].head, [16, 20]);
    editing.type_in(5, 5, "!\n//");
    editing.type_in(0, 0, " ");
    assert!(editing.type_in(5, 5, "half of a tree").is_some());
    assert!(editing.type_in(99, 99, "past the end").is_some());
    editing.change(FileChange::Save);
    assert_eq!(editing.on_disk(), "\u{feff} // 🌲!\r\n//\r\ntree t {\r\n\tidle\n}");
    while editing.document.can_undo {
        editing.change(FileChange::Undo);
    }
    editing.change(FileChange::Save);
    assert_eq!(editing.on_disk(), first);
}

#[test]
fn a_half_built_tree_has_its_nodes_and_their_problems() {
    let editing = Editing::new("tree t { sequence { invert; wiat(1); wait( } }");
    let kinds: Vec<_> = editing.document.nodes.iter().map(|node| node.kind).collect();
    assert_eq!(kinds, [Start, Composite, Decorator, Unknown, Action]);
    let marked: Vec<_> = editing.document.problems.iter().map(|problem| problem.node).collect();
    assert_eq!(marked[..2], [Some(2), Some(3)]);
}

#[test]
fn a_condition_is_marked_if_any_use_of_its_tree_observes_it() {
    let editing = Editing::new(
        "condition a\ncondition b\ntree t { selector { sequence { b; u }; idle } }
         tree u { sequence(abort: self) { a; idle } }",
    );
    let observed = editing.document.nodes.iter().filter(|node| node.observed);
    assert_eq!(Vec::from_iter(observed.map(|node| &node.name)), ["a"]);
}

#[test]
fn a_change_on_disk_is_loaded_if_nothing_is_unsaved() {
    let mut editing = Editing::new("import \"b.bt\"\ntree t { go }");
    assert!(!editing.look());
    fs::write(editing.path("b.bt"), "action go").unwrap();
    assert!(editing.look());
    assert_eq!(editing.document.nodes[1].kind, Action);
    fs::write(editing.path(NAME), "tree u { idle }").unwrap();
    assert!(editing.look());
    assert_eq!((&*editing.document.text, editing.document.unsaved), ("tree u { idle }", false));
}

#[test]
fn what_another_file_imports_is_not_unused() {
    let mut editing = Editing::new("action go\ntree main { idle }");
    assert!(editing.document.problems[0].message.contains("never used"));
    open(&mut editing.workspace, "user.bt").unwrap();
    let typed = Typed { from: 0, to: 0, insert: format!("import \"{NAME}\"") };
    let change = FileChange::Type(vec![typed]);
    let revision = editing.workspace.buffer("user.bt").unwrap().revision();
    editing.workspace.change(ChangeFile { file: "user.bt".into(), revision, change }).unwrap();
    assert!(editing.look());
    assert!(editing.document.problems.is_empty());
}

#[test]
fn a_lone_file_is_judged_with_its_neighbors_and_changes_none_of_them() {
    let mut editing = Editing::new("action go\ntree main { idle }");
    fs::write(editing.path("user.bt"), format!("import \"{NAME}\"\ntree u {{ go; oops }}"))
        .unwrap();
    editing.workspace = Workspace::new(&editing.path(NAME)).unwrap();
    editing.document = open(&mut editing.workspace, NAME).unwrap();
    assert!(editing.document.problems.is_empty());
    let refusal = editing.change(FileChange::Rename { at: 7, to: "run".into() }).unwrap();
    assert!(refusal.contains("would change `user.bt` too"), "{refusal}");
}

#[test]
fn edits_are_offered_only_once_their_server_is_gone_and_never_hide_the_disks() {
    let mut editing = Editing::new("tree t { idle }");
    let store = editing.top.path().join("store");
    editing.workspace.keep_edits_in(store.clone());
    editing.label("mine");
    let mut next = Workspace::new(&editing.path(NAME)).unwrap();
    next.keep_edits_in(store.clone());
    assert!(next.list().recoverable.is_empty());
    editing.workspace = next;
    assert_eq!(editing.workspace.list().recoverable, [NAME]);

    fs::write(editing.path(NAME), "// theirs").unwrap();
    editing.workspace.recover(super::calls::Recover { restore: true }).unwrap();
    editing.look();
    assert_eq!(editing.document.text, "tree t { idle \"mine\" }");
    assert_eq!(editing.document.conflict.as_ref().unwrap().theirs.as_deref(), Some("// theirs"));
    assert!(editing.workspace.list().recoverable.is_empty());
    editing.change(FileChange::KeepMine);
    assert_eq!(fs::read_dir(&store).unwrap().count(), 0);

    editing.workspace.keep_edits_in(editing.path(NAME));
    editing.label("unkept");
    assert!(editing.document.warning.unwrap().contains("will not outlast the server"));
}

#[test]
fn a_conflict_loses_neither_side() {
    let (mine, theirs) = ("tree t { idle \"mine\" }", "tree t { fail }");
    let mut editing = Editing::new("tree t { idle }");
    editing.label("mine");
    fs::write(editing.path(NAME), theirs).unwrap();
    for _ in 0..2 {
        assert!(editing.change(FileChange::Save).is_some());
    }
    assert_eq!(editing.document.conflict.as_ref().unwrap().theirs.as_deref(), Some(theirs));
    assert_eq!(editing.on_disk(), theirs);

    editing.change(FileChange::Discard);
    assert_eq!(editing.document.text, theirs);
    editing.change(FileChange::Undo);
    assert_eq!(editing.document.text, mine);

    fs::write(editing.path(NAME), "// second").unwrap();
    editing.look();
    fs::write(editing.path(NAME), "// third").unwrap();
    assert!(editing.change(FileChange::KeepMine).is_some(), "the user has not seen the third");
    assert_eq!(editing.change(FileChange::KeepMine), None);
    assert_eq!(editing.on_disk(), mine);
    editing.change(FileChange::Undo);
    assert_eq!(editing.document.text, "// third");
}

#[test]
fn a_deleted_file_stays_open_and_can_be_saved_again() {
    let mut editing = Editing::new("tree t { idle }");
    fs::remove_file(editing.path(NAME)).unwrap();
    editing.look();
    assert!(editing.document.conflict.as_ref().unwrap().message.contains("deleted"));
    assert_eq!(editing.change(FileChange::KeepMine), None);
    assert_eq!(editing.on_disk(), "tree t { idle }");
}

#[test]
fn a_conflict_warns_of_a_version_that_undo_cannot_bring_back() {
    let mut editing = Editing::new("tree t { idle }");
    fs::write(editing.path(NAME), b"// \xe9").unwrap();
    assert!(editing.change(FileChange::Save).is_some());
    assert!(editing.document.conflict.unwrap().message.ends_with("replaces it for good."));
}

#[test]
fn an_edit_to_a_stale_view_is_refused() {
    let mut editing = Editing::new("tree t { idle }");
    editing.label("first");
    editing.document.revision -= 1;
    assert!(editing.change(FileChange::Edit(Edit::Delete { nodes: vec![1] })).is_some());
    assert_eq!(editing.document.nodes.len(), 2);
}

#[test]
fn only_tree_files_in_the_folder_are_touched() {
    let mut editing = Editing::new("import \"../outside.bt\"");
    assert!(editing.document.problems[0].message.contains("outside the folder"));
    assert!(editing.document.palette.iter().all(|item| item.name != "secret"));
    fs::write(editing.path("notes.txt"), "").unwrap();
    fs::write(editing.path("latin.bt"), b"// \xe9").unwrap();
    let outside = editing.top.path().join("outside.bt");
    for (name, reason) in [
        ("../outside.bt", "outside the folder"),
        (outside.to_str().unwrap(), "outside the folder"),
        ("notes.txt", "only `.bt` files"),
        ("latin.bt", "not UTF-8"),
    ] {
        assert!(open(&mut editing.workspace, name).err().unwrap().contains(reason), "{name}");
    }
    assert_eq!(editing.workspace.list().files, [NAME, "latin.bt"]);

    let mut single = Workspace::new(&editing.path(NAME)).unwrap();
    assert!(open(&mut single, "latin.bt").err().unwrap().contains("given only"));
}

#[cfg(unix)]
#[test]
fn links_do_not_lead_out_of_the_folder() {
    use std::os::unix::fs::symlink;
    let mut editing = Editing::new("tree t { idle }");
    let outside = editing.top.path().join("outside.bt");
    symlink(editing.top.path(), editing.path("up")).unwrap();
    for name in ["up/outside.bt", "up/new.bt"] {
        assert!(open(&mut editing.workspace, name).err().unwrap().contains("outside the folder"));
    }
    fs::remove_file(editing.path(NAME)).unwrap();
    symlink(&outside, editing.path(NAME)).unwrap();
    editing.look();
    assert!(editing.change(FileChange::KeepMine).unwrap().contains("outside the folder"));
    assert_eq!(fs::read_to_string(outside).unwrap(), "action secret");
}
