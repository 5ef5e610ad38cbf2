//! A file's trees and nodes as one flat list.

use crate::Span;
use crate::syntax::{File, ItemKind, Node, Tree};

/// A tree or a node of an [`outline`].
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The tree that it is, or is in.
    pub tree: &'a Tree,
    /// `None` for the tree itself.
    pub node: Option<&'a Node>,
    /// `None` for the tree itself.
    pub parent: Option<usize>,
    /// As written. A half-built tree may have any number of roots.
    pub children: Vec<usize>,
    /// All of it.
    pub span: Span,
}

impl<'a> Entry<'a> {
    /// The tree's name, or the node's first word.
    pub fn name(&self) -> &'a str {
        &self.node.map_or(&self.tree.name, |node| &node.name).text
    }

    /// From `{` to `}`.
    pub(super) fn braces(&self) -> Option<Span> {
        match self.node {
            Some(node) => node.block.as_ref().map(|block| block.span),
            None => Some(self.tree.body.span),
        }
    }
}

/// Each tree followed by its nodes, parents before children, in written order.
pub fn outline(file: &File) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry<'_>> = Vec::new();
    for item in &file.items {
        let ItemKind::Tree(tree) = &item.kind else { continue };
        let top = entries.len();
        let mut pending: Vec<_> = tree.body.items.iter().rev().map(|root| (root, top)).collect();
        let (children, span) = (Vec::new(), item.span);
        entries.push(Entry { tree, node: None, parent: None, children, span });
        while let Some((node, parent)) = pending.pop() {
            let index = entries.len();
            entries[parent].children.push(index);
            let (children, span) = (Vec::new(), node.span);
            entries.push(Entry { tree, node: Some(node), parent: Some(parent), children, span });
            pending.extend(node.children().iter().rev().map(|child| (child, index)));
        }
    }
    entries
}

/// The index after the last entry at or beneath `index`.
pub(super) fn end_of(entries: &[Entry<'_>], mut index: usize) -> usize {
    while let Some(&last) = entries[index].children.last() {
        index = last;
    }
    index + 1
}
