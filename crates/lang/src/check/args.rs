//! Matches arguments to parameters.

use super::Checker;
use crate::ir::{Arg, Expr, Module, Param, Type, VarId};
use crate::suggest::choices;
use crate::syntax::{self, ExprKind, List, Name};
use crate::{Diagnostic, Span, limits};

/// A parameter's name, and whether it needs an argument.
pub(super) type Slot<'p> = (&'p str, bool);

pub(super) fn slots(params: &[Param]) -> Vec<Slot<'_>> {
    params.iter().map(|param| (&*param.name, !param.out && param.default.is_none())).collect()
}

pub(super) fn written(args: &Option<List<syntax::Arg>>) -> &[syntax::Arg] {
    args.as_ref().map_or(&[], |list| &list.items)
}

/// Like `collect`, but goes on after a `None`, so that every error is reported.
pub(super) fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

/// For each slot, the index of its argument; or what is wrong.
pub(super) type Matched = Result<Vec<Option<usize>>, Vec<Diagnostic>>;

/// Finds the argument for each slot.
pub(super) fn match_args(callee: &Name, slots: &[Slot<'_>], args: &[syntax::Arg]) -> Matched {
    let names = || slots.iter().map(|slot| slot.0).collect::<Vec<_>>();
    let usage = || format!("it is `{}({})`", callee.text, names().join(", "));
    let mut found = vec![None; slots.len()];
    let mut errors = Vec::new();
    let mut named = false;
    for (index, arg) in args.iter().enumerate() {
        let error = |message: String| Diagnostic::error(arg.span(), message);
        named |= arg.name.is_some();
        let slot = match &arg.name {
            _ if slots.is_empty() => Err(error(format!("`{}` takes no arguments", callee.text))),
            None if named => {
                Err(error("a positional argument cannot follow a named one".into())
                    .with_help(usage()))
            }
            None if index < slots.len() => Ok(index),
            None => {
                Err(error(format!("too many arguments for `{}`", callee.text)).with_help(usage()))
            }
            // From the end, as an event may have a field that is called `event`.
            Some(Name { text, span }) => match slots.iter().rposition(|slot| slot.0 == text) {
                Some(slot) if found[slot].is_none() => Ok(slot),
                Some(_) => Err(error(format!("`{text}` is given twice"))),
                None => {
                    let message = format!("`{}` has no parameter `{text}`", callee.text);
                    Err(Diagnostic::error(*span, message).with_help(choices(text, &names())))
                }
            },
        };
        match slot {
            Ok(slot) => found[slot] = Some(index),
            Err(error) => errors.push(error),
        }
        if !errors.is_empty() && index >= slots.len() {
            break;
        }
    }
    let missing = slots.iter().zip(&found).filter(|(slot, arg)| slot.1 && arg.is_none());
    let missing: Vec<_> = missing.map(|(slot, _)| slot.0).collect();
    if errors.is_empty() && !missing.is_empty() {
        let message = format!("`{}` needs a value for `{}`", callee.text, missing.join("`, `"));
        errors.push(Diagnostic::error(callee.span, message).with_help(usage()));
    }
    if errors.is_empty() { Ok(found) } else { Err(errors) }
}

/// Where the parameters of a call are declared.
pub(super) type Params = for<'m> fn(&'m Module, usize) -> &'m [Param];

pub(super) const TASK: Params = |module, task| &module.tasks[task].params;
pub(super) const TREE: Params = |module, tree| &module.trees[tree].params;
pub(super) const EVENT: Params = |module, event| &module.events[event].fields;

impl Checker<'_> {
    pub(super) fn reported(&mut self, matched: Matched) -> Option<Vec<Option<usize>>> {
        matched.map_err(|errors| errors.into_iter().for_each(|error| self.report.push(error))).ok()
    }

    /// Matches the arguments of a task, a tree or an event.
    pub(super) fn match_declared(
        &mut self,
        callee: &Name,
        (params, id): (Params, usize),
        args: &[syntax::Arg],
    ) -> Option<Vec<Option<usize>>> {
        if self.report.is_full() || self.doubtful.contains(&*callee.text) {
            return None;
        }
        self.reported(match_args(callee, &slots(params(&self.module, id)), args))
    }

    /// Checks the arguments of a task, a tree or an event, and fills in the defaults.
    pub(super) fn declared_args(
        &mut self,
        callee: &Name,
        (params, id): (Params, usize),
        args: &[syntax::Arg],
    ) -> Option<Vec<Arg>> {
        let found = self.match_declared(callee, (params, id), args)?;
        all(found.into_iter().enumerate().map(|(index, arg)| {
            let Param { ty, out, .. } = params(&self.module, id)[index];
            match arg {
                Some(arg) => self.typed_arg(&args[arg].value, ty, out),
                None if out => self.fill(1, callee.span).map(|()| Arg::Absent),
                None => self.default((params, id), index, callee.span).map(Arg::Value),
            }
        }))
    }

    pub(super) fn typed_arg(&mut self, value: &syntax::Expr, ty: Type, out: bool) -> Option<Arg> {
        if !out {
            return self.typed(value, ty).map(Arg::Value);
        }
        let (var, actual) = self.out_arg(value)?;
        if actual != ty {
            let message = format!("expected a variable of type `{ty}`, found `{actual}`");
            return self.fail(value.span, message, "an `out` argument has exactly the stored type");
        }
        Some(Arg::Out(var))
    }

    pub(super) fn out_arg(&mut self, value: &syntax::Expr) -> Option<(VarId, Type)> {
        match &value.kind {
            ExprKind::Name(name) => self.writable(name, value.span),
            _ => {
                let help = "this is an `out` argument, which is written to";
                self.fail(value.span, "expected the name of a variable", help)
            }
        }
    }

    /// A copy of a parameter's default.
    pub(super) fn default(
        &mut self,
        (params, id): (Params, usize),
        index: usize,
        span: Span,
    ) -> Option<Expr> {
        self.fill(0, span)?;
        let default = params(&self.module, id)[index].default.clone()?;
        self.fill(default.walk().count(), span)?;
        Some(default)
    }

    /// Counts values that are not in the text, which could otherwise grow with its square.
    pub(super) fn fill(&mut self, values: usize, span: Span) -> Option<()> {
        if self.filled > limits::VALUES {
            return None;
        }
        self.filled += values;
        if self.filled > limits::VALUES {
            let message =
                format!("arguments that are left out add more than {} values", limits::VALUES);
            return self.fail(span, message, "keep a large default in a variable, and pass that");
        }
        Some(())
    }
}
