//! Moves a branch to a tree of its own.

use super::draft::Draft;
use super::layout::reindent;
use super::outline::end_of;
use super::uses::{Space, Uses};
use super::{Refusal, refuse};
use crate::ir::Type;
use crate::syntax::{Var, is_name};
use crate::{BundledFile, load_bundle};

impl Draft {
    pub(super) fn extract(&mut self, index: usize, name: &str) -> Result<usize, Refusal> {
        if !is_name(name) {
            return refuse(format!("`{name}` is not a name: use letters, digits and `_`"));
        }
        if self.vocabulary.declares(name) || self.vocabulary.get(name).is_some() {
            return refuse(format!("the name `{name}` is taken"));
        }
        let index = self.beneath_branch_head(index)?;
        let now = self.now();
        let ((node, _), entries) = (now.node(index)?, now.outline());
        if self.vocabulary.builtin(&node.name.text).is_some_and(|found| !found.parents().is_empty())
        {
            return refuse(format!("`{}` must stay under its parent", node.name.text));
        }
        let mut uses = Uses::default();
        for inner in entries[index..end_of(&entries, index)].iter().filter_map(|entry| entry.node) {
            uses.node(inner, &self.vocabulary);
        }
        uses.0.retain(|used| used.space == Space::Variable);

        let tree = entries[index].tree;
        let params = tree.params.iter().flat_map(|params| &params.items);
        let locals = params
            .map(|param| (&param.name.text, Some(param.ty.ty)))
            .chain(tree.vars.iter().map(|var| (&var.name.text, type_of(&now.text, var))));
        let (mut params, mut args) = (Vec::new(), Vec::new());
        for (local, ty) in locals {
            let own = uses.0.iter().filter(|used| now.text[used.span.range()] == *local);
            let Some(written) = own.map(|used| used.written).max() else { continue };
            let Some(ty) = ty else { return refuse(format!("give `{local}` a type first")) };
            params.push(format!("{}{local}: {ty}", if written { "out " } else { "" }));
            args.push(local.clone());
        }
        let with = |list: Vec<String>| match list.is_empty() {
            true => name.to_owned(),
            false => format!("{name}({})", list.join(", ")),
        };

        // `disabled` stays on the use, as a tree's root cannot be disabled.
        let branch = node.name.span.to(node.span).range();
        let body = reindent(&now.text[branch.clone()], now.layout().indent(branch.start), "");
        let definition = self.block(&format!("tree {}", with(params)), &body);
        self.splice(vec![(branch, with(args))])?;
        self.add_item(&definition)?;
        Ok(index)
    }
}

/// The written type of a variable, or that of its value, which is constant and so checks alone.
pub(super) fn type_of(text: &str, var: &Var) -> Option<Type> {
    var.ty.map(|ty| ty.ty).or_else(|| {
        let text = text[var.span.range()].to_owned();
        let module = load_bundle(&[BundledFile { path: String::new(), text, imports: Vec::new() }]);
        module.ok()?.vars.first().map(|var| var.ty)
    })
}
