//! What the page asks of the files.

use serde::{Deserialize, Serialize};
use spinney_lang::edit::Edit;

use super::across::{SourcePlace, Use};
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
    pub can_add: bool,
    /// Those of which an earlier run left unsaved edits.
    pub recoverable: Vec<String>,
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
    Edit(Edit),
    /// Renames what is named at an offset, in the whole folder.
    Rename {
        at: u32,
        to: String,
    },
    Type(Vec<Typed>),
    Undo,
    Redo,
    /// Saves the file, and those that a step changed along with it.
    Save,
    SaveAll,
    /// Settles a conflict by saving over what is on disk.
    KeepMine,
    /// Goes back to what is on disk, which settles a conflict too. If nothing is, closes the file.
    Discard,
}

impl FileChange {
    /// Whether it could do harm if a file had changed unseen. The others come with every key.
    pub fn depends_on_disk(&self) -> bool {
        match self {
            Self::Edit(edit) => matches!(
                edit,
                Edit::Declare { .. }
                    | Edit::Redeclare { .. }
                    | Edit::Extract { .. }
                    | Edit::Label { .. }
            ),
            Self::Type(_) | Self::Undo | Self::Redo => false,
            _ => true,
        }
    }
}

/// What follows "Undid" for an edit.
pub fn step_name(edit: &Edit) -> &'static str {
    match edit {
        Edit::Insert { .. } | Edit::Duplicate { .. } => "adding nodes",
        Edit::Move { .. } => "a move",
        Edit::Wrap { .. } => "wrapping",
        Edit::Unwrap { .. } => "unwrapping",
        Edit::Replace { .. } => "replacing a node",
        Edit::Delete { .. } | Edit::Cut { .. } => "removing nodes",
        Edit::Disable { disabled: true, .. } => "disabling",
        Edit::Disable { disabled: false, .. } => "enabling",
        Edit::Comment { .. } => "a comment",
        Edit::Label { .. } => "a label",
        Edit::SetField { .. } => "an argument",
        Edit::SetCurve { .. } => "a change to a curve",
        Edit::Extract { .. } => "extracting a subtree",
        Edit::Declare { .. } => "a new declaration",
        Edit::Redeclare { .. } | Edit::AddValue { .. } | Edit::RemoveValue { .. } => {
            "a change to a declaration"
        }
        Edit::Undeclare { .. } => "removing a declaration",
    }
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Changed {
    /// Unless the file was closed.
    pub document: Option<Document>,
    /// The nodes to select.
    pub focus: Vec<usize>,
    /// What an undo or a redo changed in one file, which may be another.
    pub touched: Vec<SourcePlace>,
    /// What the user might not see otherwise.
    pub news: Option<String>,
    /// Whether that tells of something that the user wrote, and that is gone.
    pub has_dropped: bool,
    /// Why the change was not made.
    pub refusal: Option<String>,
}

impl Call for ChangeFile {
    const NAME: &'static str = "edit/change";
    type Reply = Changed;
}

/// Takes back all the edits that are [recoverable](FileList::recoverable), or drops them.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Recover {
    pub restore: bool,
}

impl Call for Recover {
    const NAME: &'static str = "edit/recover";
    type Reply = ();
}

/// Each place in the folder where what is named at an offset is written.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FindUses {
    pub file: String,
    pub at: u32,
}

impl Call for FindUses {
    const NAME: &'static str = "edit/uses";
    type Reply = Vec<Use>;
}

/// A picture of one of a file's trees, as SVG.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DrawTree {
    pub file: String,
    pub tree: String,
}

impl Call for DrawTree {
    const NAME: &'static str = "edit/picture";
    type Reply = String;
}
