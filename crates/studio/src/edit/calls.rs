//! What the page asks of the files.

use serde::{Deserialize, Serialize};
use spinney_lang::edit::Edit;

use super::document::Document;
use super::page_text::Typed;
use crate::server::Call;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListFiles {}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FileList {
    pub files: Vec<String>,
    pub unsaved: Vec<String>,
    pub can_add: bool,
}

impl Call for ListFiles {
    const NAME: &'static str = "edit/files";
    type Reply = FileList;
}

/// Opens a file, or a new one, and looks for changes on disk. There is no reply if the document
/// still has the given `stamp`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenFile {
    pub file: String,
    pub stamp: Option<String>,
}

impl Call for OpenFile {
    const NAME: &'static str = "edit/open";
    type Reply = Option<Document>;
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangeFile {
    pub file: String,
    /// That of the document which the user saw.
    pub revision: u32,
    pub change: FileChange,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum FileChange {
    Edit(
        #[serde(with = "TreeEdit")]
        #[cfg_attr(test, ts(as = "TreeEdit"))]
        Edit,
    ),
    Type(Vec<Typed>),
    Undo,
    Redo,
    Save,
    /// Settles a conflict by saving over what is on disk.
    KeepMine,
    /// Settles a conflict by loading what is on disk.
    LoadTheirs,
}

/// `spinney_lang::edit::Edit`, which says what each does.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(remote = "Edit", tag = "kind", rename_all = "camelCase")]
#[cfg_attr(test, ts(tag = "kind", rename_all = "camelCase"))]
#[allow(dead_code, reason = "serde builds an `Edit` in its place")]
enum TreeEdit {
    Insert { parent: usize, index: usize, text: String },
    Move { node: usize, parent: usize, index: usize },
    Wrap { node: usize, name: String },
    Unwrap { node: usize },
    Replace { node: usize, name: String },
    Duplicate { node: usize },
    Delete { node: usize },
    Cut { node: usize },
    Disable { node: usize, disabled: bool },
    Label { node: usize, label: String },
    SetField { node: usize, field: usize, value: String },
    Extract { node: usize, name: String },
    Declare { text: String, tree: Option<usize> },
    Redeclare { declaration: usize, text: String },
    Undeclare { declaration: usize },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Changed {
    pub document: Document,
    /// The node to select.
    pub focus: Option<usize>,
    /// Why the change was not made.
    pub refusal: Option<String>,
}

impl Call for ChangeFile {
    const NAME: &'static str = "edit/change";
    type Reply = Changed;
}
