//! A node of the output, before the declarations that it uses are final.

use crate::declarations::Call;
use crate::report::Note;

pub enum Head {
    /// A built-in node or a subtree, as it is written.
    Text(String),
    /// One of the game's tasks, or a built-in node around a query or an event.
    Call(Call),
}

pub struct Node {
    pub head: Head,
    pub label: Option<String>,
    /// The designer's comment.
    pub comment: String,
    pub notes: Vec<Note>,
    pub disabled: bool,
    pub children: Vec<Node>,
}

impl From<Head> for Node {
    fn from(head: Head) -> Self {
        let (label, comment, notes, children) = Default::default();
        Self { head, label, comment, notes, disabled: false, children }
    }
}

impl From<Call> for Node {
    fn from(call: Call) -> Self {
        Head::Call(call).into()
    }
}

impl Node {
    pub fn leaf(text: impl Into<String>) -> Self {
        Head::Text(text.into()).into()
    }

    pub fn parent(text: impl Into<String>, children: impl Into<Vec<Node>>) -> Self {
        Self { children: children.into(), ..Self::leaf(text) }
    }

    /// One node that runs `nodes` in turn.
    pub fn all(mut nodes: Vec<Node>) -> Self {
        match nodes.len() {
            0 => Self::leaf("succeed"),
            1 if !nodes[0].disabled => nodes.remove(0),
            _ => Self::parent("sequence", nodes),
        }
    }

    /// This node and all beneath it, in written order.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children.iter().rev());
            Some(node)
        })
    }
}
