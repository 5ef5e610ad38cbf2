//! What an editor needs: edits that change only the text that they must, and a view of a file that
//! may still have errors. Shapes come from the syntax tree and meanings from the checker's index,
//! so a half-built tree is fine.

mod arguments;
mod change;
mod choices;
mod complete;
mod cursor;
mod curves;
mod declarations;
mod describe;
mod draft;
mod enums;
mod extract;
mod fields;
mod highlight;
mod history;
mod layout;
mod outline;
mod replace;
mod selection;
mod signature;
mod structure;
mod templates;
mod vocabulary;

use std::fmt;

pub use change::{Change, changed, changed_lines};
pub(crate) use change::{Shift, differences};
pub use choices::{choices, default_of, values_of};
pub use complete::{Completion, Completions, complete};
pub use curves::{Curve, curves};
pub use declarations::{Declaration, DeclarationKind, declarations};
pub use describe::{Description, SymbolKind, describe, type_of};
pub use fields::{Field, fields, shown_args};
pub use highlight::{Highlight, highlight};
pub use history::{History, Step};
pub use layout::{Layout, line_end};
pub use outline::{Entry, outline};
pub use signature::{Signature, signature};
pub use vocabulary::{Definition, Group, Slot, SlotKind, Variable, Vocabulary};

use crate::SourceFile;
use draft::Draft;

/// One change to a file. A `node` or a `parent` indexes its [`outline`], a `field` indexes the
/// node's [`fields`], and a `declaration` indexes its [`declarations`].
///
/// Only `Delete`, `Cut`, `Comment` and `Undeclare` remove comments. Nodes that come under a priority
/// or utility selector get a `priority`, and under a `switch` a `case`. They lose it where none is
/// allowed.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TreeEdit"))]
#[serde(tag = "kind", rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Edit {
    /// Puts the nodes in `text` before the child at `index`. A file without a tree gets one.
    Insert { parent: usize, index: usize, text: String },
    /// Takes nodes and their comments to before the child that is now at `index`.
    Move { nodes: Vec<usize>, parent: usize, index: usize },
    /// Puts nodes under one new composite, or each under a new decorator.
    Wrap { nodes: Vec<usize>, name: String },
    /// Puts a node's children in its place.
    Unwrap { node: usize },
    /// Makes a node another kind of node, keeping the arguments that fit.
    Replace { node: usize, name: String },
    /// Puts a copy after each node.
    Duplicate { nodes: Vec<usize> },
    /// Removes nodes and all beneath them. The comments around them stay.
    Delete { nodes: Vec<usize> },
    /// Removes what [`Layout::fragment`] gives for each node, or for the head of its branch.
    Cut { nodes: Vec<usize> },
    /// Adds or removes the word `disabled`.
    Disable { nodes: Vec<usize>, disabled: bool },
    /// Sets what [`Layout::note`] gives for a node or a tree.
    Comment { node: usize, text: String },
    /// Sets a label; an empty one removes it.
    Label { node: usize, label: String },
    /// Sets an argument; an empty value leaves it out.
    SetField { node: usize, field: usize, value: String },
    /// Gives one of a node's [`curves`] these points.
    SetCurve { node: usize, curve: usize, points: Vec<[f32; 2]> },
    /// Moves a node to a new tree, whose parameters are the local variables that it uses.
    Extract { node: usize, name: String },
    /// Adds an item, or a variable of the tree at `tree` in the outline.
    Declare { text: String, tree: Option<usize> },
    /// Rewrites a declaration. In a project, a name that changes there changes in all its uses.
    Redeclare { declaration: usize, text: String },
    /// Removes a declaration.
    Undeclare { declaration: usize },
    /// Gives an enum a value after its others.
    AddValue { declaration: usize, name: String },
    /// Removes the value at this index from an enum.
    RemoveValue { declaration: usize, value: usize },
}

impl Edit {
    /// An entry of the outline in the tree where it takes effect, unless it is about declarations.
    fn place(&self) -> Option<usize> {
        match *self {
            Self::Insert { parent, .. } | Self::Move { parent, .. } => Some(parent),
            Self::Wrap { ref nodes, .. }
            | Self::Duplicate { ref nodes }
            | Self::Delete { ref nodes }
            | Self::Cut { ref nodes }
            | Self::Disable { ref nodes, .. } => nodes.first().copied(),
            Self::Unwrap { node }
            | Self::Replace { node, .. }
            | Self::Comment { node, .. }
            | Self::Label { node, .. }
            | Self::SetField { node, .. }
            | Self::SetCurve { node, .. }
            | Self::Extract { node, .. } => Some(node),
            Self::Declare { .. }
            | Self::Redeclare { .. }
            | Self::Undeclare { .. }
            | Self::AddValue { .. }
            | Self::RemoveValue { .. } => None,
        }
    }
}

/// What an [`Edit`] gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edited {
    /// The whole new text, which has no syntax error.
    pub text: String,
    /// The entries of the new outline that the edit leaves in focus.
    pub focus: Vec<usize>,
    /// The arguments, scores and labels for which it left no place, which the user must be told.
    pub dropped: Vec<String>,
}

/// Why an [`Edit`] was not made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub(crate) String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

pub(crate) fn refuse<T>(reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal(reason.into()))
}

/// Makes an edit to `text`, whose file imports `imported`. Text with a syntax error is refused, as
/// its shape is in doubt; other errors are no obstacle. Tools come through
/// [`Project::edit`](crate::project::Project::edit), which also looks after names.
pub fn apply(text: &str, imported: &[SourceFile], edit: &Edit) -> Result<Edited, Refusal> {
    let mut draft = Draft::new(text, imported, edit.place())?;
    let focus = match *edit {
        Edit::Insert { parent, index, ref text } => draft.insert(parent, index, text)?,
        Edit::Move { ref nodes, parent, index } => draft.move_all(nodes, parent, index)?,
        Edit::Wrap { ref nodes, ref name } => draft.wrap_all(nodes, name)?,
        Edit::Unwrap { node } => vec![draft.unwrap(node)?],
        Edit::Replace { node, ref name } => vec![draft.replace(node, name)?],
        Edit::Duplicate { ref nodes } => {
            draft.each(&draft.branches(nodes, None)?, Draft::duplicate)?
        }
        Edit::Delete { ref nodes } => draft.delete_all(nodes, false)?,
        Edit::Cut { ref nodes } => draft.delete_all(&draft.branches(nodes, None)?, true)?,
        Edit::Disable { ref nodes, disabled } => {
            draft.each(nodes, |draft, node| draft.disable(node, disabled))?
        }
        Edit::Comment { node, ref text } => vec![draft.comment(node, text)?],
        Edit::Label { node, ref label } => vec![draft.label(node, label)?],
        Edit::SetField { node, field, ref value } => {
            draft.set_field(node, field, value)?;
            vec![draft.refit_cases(node)?]
        }
        Edit::SetCurve { node, curve, ref points } => vec![draft.set_curve(node, curve, points)?],
        Edit::Extract { node, ref name } => vec![draft.extract(node, name)?],
        Edit::Declare { ref text, tree } => Vec::from_iter(draft.declare(text, tree)?),
        Edit::Redeclare { declaration, ref text } => {
            draft.redeclare(declaration, text).map(|()| Vec::new())?
        }
        Edit::Undeclare { declaration } => draft.undeclare(declaration).map(|()| Vec::new())?,
        Edit::AddValue { declaration, ref name } => {
            draft.add_value(declaration, name).map(|()| Vec::new())?
        }
        Edit::RemoveValue { declaration, value } => {
            draft.remove_value(declaration, value).map(|()| Vec::new())?
        }
    };
    Ok(Edited { text: draft.now().text.clone(), focus, dropped: draft.dropped })
}
