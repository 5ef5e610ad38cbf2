//! Matches arguments to parameters.

use super::Checker;
use crate::catalogue::{Builtin, ParamKind, Presence};
use crate::functions::OPTIONAL;
use crate::index::{Callee, Symbol, Usage};
use crate::ir::{Arg, EventId, Expr, Param, Type, VarId};
use crate::suggest::choices;
use crate::syntax::{self, ExprKind, Name};
use crate::{Diagnostic, Span, limits};

/// For each parameter, the index of its argument.
pub(super) type Pairing = Vec<Option<usize>>;

/// Like `collect`, but goes on after a `None`, so that every error is reported.
pub(super) fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let (mut found, mut is_whole) = (Vec::with_capacity(items.size_hint().0), true);
    items.for_each(|item| item.map_or_else(|| is_whole = false, |item| found.push(item)));
    is_whole.then_some(found)
}

/// Finds the argument for each of the parameters with these names.
pub(crate) fn pair(params: &[&str], args: &[syntax::Arg]) -> Pairing {
    let (mut found, mut named) = (vec![None; params.len()], false);
    for (index, arg) in args.iter().enumerate() {
        named |= arg.name.is_some();
        let param = match &arg.name {
            // From the end, as an event may have a field that is called `event`.
            Some(name) => params.iter().rposition(|&param| param == name.text),
            None => (!named && index < params.len()).then_some(index),
        };
        if let Some(param) = param {
            found[param].get_or_insert(index);
        }
    }
    found
}

/// The argument that names the event, in a node that takes or sends one.
pub(crate) fn event_of(builtin: Builtin, args: &[syntax::Arg]) -> Option<&syntax::Arg> {
    let place = builtin.params().iter().position(|param| param.kind == ParamKind::Event)?;
    let by_place = args.iter().take_while(|arg| arg.name.is_none()).nth(place);
    by_place.or(args.iter().find(|arg| {
        arg.name.as_ref().is_none_or(|name| name.text == "event")
            && (place == 0 || arg.name.is_some())
    }))
}

fn unpaired(found: &Pairing, args: &[syntax::Arg]) -> impl Iterator<Item = usize> {
    (0..args.len()).filter(|&index| !found.contains(&Some(index)))
}

/// A use of something, with its arguments as written.
#[derive(Clone, Copy)]
pub(super) struct Call<'c> {
    pub callee: Callee,
    pub name: &'c Name,
    pub args: &'c [syntax::Arg],
}

impl Call<'_> {
    /// What is wrong with `found`.
    fn errors(self, names: &[&str], missing: &[&str], found: &Pairing) -> Vec<Diagnostic> {
        let callee = &self.name.text;
        let usage = || format!("it is `{callee}({})`", names.join(", "));
        let mut errors = Vec::new();
        for index in unpaired(found, self.args) {
            let arg = &self.args[index];
            let error = |message: String| Diagnostic::error(arg.span(), message);
            errors.push(match &arg.name {
                _ if names.is_empty() => error(format!("`{callee}` takes no arguments")),
                None if self.args[..index].iter().any(|arg| arg.name.is_some()) => {
                    error("a positional argument cannot follow a named one".into())
                        .with_help(usage())
                }
                None => error(format!("too many arguments for `{callee}`")).with_help(usage()),
                Some(Name { text, .. }) if names.contains(&&**text) => {
                    error(format!("`{text}` is given twice"))
                }
                Some(Name { text, span }) => {
                    Diagnostic::error(*span, format!("`{callee}` has no parameter `{text}`"))
                        .with_help(choices(text, names))
                }
            });
            if index >= names.len() {
                break;
            }
        }
        if errors.is_empty() {
            let message = format!("`{callee}` needs a value for `{}`", missing.join("`, `"));
            errors.push(Diagnostic::error(self.name.span, message).with_help(usage()));
        }
        errors
    }
}

impl Checker<'_> {
    /// Each parameter's name and symbol, and whether it needs an argument. None does if `all_out`.
    fn places(&self, callee: Callee, all_out: bool) -> Vec<(&str, Symbol, bool)> {
        let place =
            |(at, (name, required))| (name, Symbol::Param(callee, at), required && !all_out);
        match callee {
            Callee::Builtin(builtin) => (builtin.params().iter())
                .map(|param| (param.name, param.presence == Presence::Required))
                .enumerate()
                .map(place)
                .collect(),
            Callee::Function(function) => function
                .params
                .iter()
                .map(|&name| (name, name != OPTIONAL))
                .enumerate()
                .map(place)
                .collect(),
            _ => (self.module.params(callee).iter())
                .map(|param| (&*param.name, !param.out && param.default.is_none()))
                .enumerate()
                .map(place)
                .collect(),
        }
    }

    /// Pairs arguments with parameters. An `Err` has those that could be paired. `event` is one
    /// whose fields follow the parameters, and whether they are `out`.
    pub(super) fn paired(
        &mut self,
        call: Call<'_>,
        event: Option<(EventId, bool)>,
    ) -> Result<Pairing, Pairing> {
        if let Callee::Task(task) = call.callee
            && call.args.len() == self.module.tasks[task].params.len()
            && call.args.iter().all(|arg| arg.name.is_none())
            && self.doubtful.is_empty()
        {
            // The usual call, which needs none of the lists below.
            return Ok((0..call.args.len()).map(Some).collect());
        }
        let mut places = self.places(call.callee, false);
        places
            .extend(event.iter().flat_map(|&(event, out)| self.places(Callee::Event(event), out)));
        let names = Vec::from_iter(places.iter().map(|place| place.0));
        let found = pair(&names, call.args);
        let (mut missing, mut named) = (Vec::new(), Vec::new());
        for (&(name, symbol, required), &arg) in places.iter().zip(&found) {
            match arg {
                Some(arg) => named.extend(call.args[arg].name.as_ref().map(|it| (it.span, symbol))),
                None => missing.extend(required.then_some(name)),
            }
        }
        let fits = missing.is_empty() && unpaired(&found, call.args).next().is_none();
        let in_doubt = !matches!(call.callee, Callee::Builtin(_) | Callee::Function(_))
            && self.doubtful.contains(&*call.name.text);
        if !fits && !in_doubt && !self.report.is_full() {
            call.errors(&names, &missing, &found).into_iter().for_each(|it| self.report.push(it));
        }
        named.into_iter().for_each(|(span, symbol)| self.note(span, symbol, Usage::Reads));
        if fits && !in_doubt { Ok(found) } else { Err(found) }
    }

    /// Pairs the arguments of a node or a step, and has `check` check them.
    pub(super) fn with_paired(
        &mut self,
        call: Call<'_>,
        event: Option<(EventId, bool)>,
        check: impl FnOnce(&mut Self, Pairing) -> Option<Vec<Arg>>,
    ) -> Option<Vec<Arg>> {
        match self.paired(call, event) {
            Ok(found) => check(self, found),
            Err(found) => {
                self.stray::<()>(unpaired(&found, call.args).map(|index| &call.args[index]));
                self.quietly(|checker| check(checker, found));
                None
            }
        }
    }

    /// Checks the arguments of a task, a tree or an event, and fills in the defaults.
    pub(super) fn declared_args(&mut self, call: Call<'_>) -> Option<Vec<Arg>> {
        self.with_paired(call, None, |checker, found| {
            all(found.into_iter().enumerate().map(|(index, arg)| {
                let out = checker.module.params(call.callee)[index].out;
                match arg {
                    Some(arg) => checker.param_arg(call.callee, index, &call.args[arg].value, out),
                    None if out => checker.fill(1, call.name.span).map(|()| Arg::Absent),
                    None => checker.default(call.callee, index, call.name.span).map(Arg::Value),
                }
            }))
        })
    }

    pub(super) fn param_type(&self, callee: Callee, index: usize) -> Option<Type> {
        let Param { span, ty, .. } = self.module.params(callee)[index];
        self.known(span, ty)
    }

    /// Checks the argument for a declared parameter or a field.
    pub(super) fn param_arg(
        &mut self,
        callee: Callee,
        index: usize,
        value: &syntax::Expr,
        out: bool,
    ) -> Option<Arg> {
        let ty = self.param_type(callee, index);
        if !out {
            return self.typed(value, ty).map(Arg::Value);
        }
        let ((var, actual), ty) = (self.out_arg(value)?, ty?);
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
                self.quietly(|checker| checker.expr(value));
                let help = "this is an `out` argument, which is written to";
                self.fail(value.span, "expected the name of a variable", help)
            }
        }
    }

    /// A copy of a parameter's default.
    pub(super) fn default(&mut self, callee: Callee, index: usize, span: Span) -> Option<Expr> {
        self.fill(0, span)?;
        let default = self.module.params(callee)[index].default.clone()?;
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
