//! Checks the arguments of built-in nodes against the catalogue.

use super::Checker;
use super::args::{Slot, all, match_args, written};
use super::operators::is_untyped;
use crate::catalogue::{Builtin, Param, ParamKind, Presence, Rest};
use crate::ir::{Abort, Arg, EventId, Expr, ExprKind, Type};
use crate::suggest::choices;
use crate::syntax::{self, Form, Name};
use crate::{Span, limits};

impl Checker<'_> {
    pub(super) fn builtin_args(
        &mut self,
        builtin: Builtin,
        node: &syntax::Node,
    ) -> Option<Vec<Arg>> {
        match &node.form {
            Form::Broken => None,
            Form::If(test) => Some(vec![Arg::Value(self.typed(test, Type::BOOL)?)]),
            Form::Set(name, value) => {
                let (var, value) = (self.writable(&name.text, name.span), self.expr(value));
                let (var, ty) = var?;
                Some(vec![Arg::Out(var), Arg::Value(self.convert(value?, ty)?)])
            }
            Form::Reset(names) => {
                self.limit_args(&node.name, names.len())?;
                all(names
                    .iter()
                    .map(|name| Some(Arg::Out(self.writable(&name.text, name.span)?.0))))
            }
            Form::Call(args) => match builtin.rest() {
                Rest::Values => self.values(&node.name, written(args)),
                Rest::Fields => self.event_args(&node.name, written(args), false),
                Rest::OutFields => self.event_args(&node.name, written(args), true),
                Rest::None | Rest::Variables => self.listed(builtin, &node.name, written(args)),
            },
        }
    }

    fn limit_args(&mut self, name: &Name, count: usize) -> Option<()> {
        if count > limits::PARAMS {
            let message = format!("`{}` takes at most {} arguments", name.text, limits::PARAMS);
            return self.fail(name.span, message, "split it into several nodes");
        }
        Some(())
    }

    fn values(&mut self, name: &Name, args: &[syntax::Arg]) -> Option<Vec<Arg>> {
        self.limit_args(name, args.len())?;
        all(args.iter().map(|arg| match &arg.name {
            Some(given) => {
                let message = format!("the values of `{}` have no names", name.text);
                self.fail(given.span, message, "put a string before the value")
            }
            None => self.expr(&arg.value).map(Arg::Value),
        }))
    }

    fn event_args(&mut self, name: &Name, args: &[syntax::Arg], out: bool) -> Option<Vec<Arg>> {
        let names_event = |arg: &&syntax::Arg| arg.name.as_ref().is_none_or(|n| n.text == "event");
        let Some(first) = args.iter().find(names_event) else {
            let help = format!("write `{}(name_of_event)`", name.text);
            return self.fail(name.span, format!("`{}` needs an event", name.text), help);
        };
        let event = self.event_arg(&first.value)?;
        let fields = &self.module.events[event].fields;
        let mut slots: Vec<Slot<'_>> = vec![("event", true)];
        slots.extend(fields.iter().map(|field| (&*field.name, !out)));
        let found = self.reported(match_args(name, &slots, args))?;
        self.fill(found.len() - args.len(), name.span)?;
        all(found.into_iter().enumerate().map(|(index, arg)| match (index, arg) {
            (0, _) => Some(Arg::Event(event)),
            (_, None) => Some(Arg::Absent),
            (_, Some(arg)) => {
                let ty = self.module.events[event].fields[index - 1].ty;
                self.typed_arg(&args[arg].value, ty, out)
            }
        }))
    }

    fn event_arg(&mut self, value: &syntax::Expr) -> Option<EventId> {
        match &value.kind {
            syntax::ExprKind::Name(name) => self.event(name, value.span),
            _ => {
                let help = "write it without quotes, and its fields after it: `send(noise, 5)`";
                self.fail(value.span, "expected the name of an event", help)
            }
        }
    }

    /// The arguments of a node that has just the parameters of its entry.
    fn listed(&mut self, builtin: Builtin, name: &Name, args: &[syntax::Arg]) -> Option<Vec<Arg>> {
        let params = builtin.params();
        let slots: Vec<Slot<'_>> =
            params.iter().map(|param| (param.name, param.presence == Presence::Required)).collect();
        let found = self.reported(match_args(name, &slots, args))?;
        let mut stored = None;
        let checked = all(params.iter().zip(found).map(|(param, arg)| {
            let Some(value) = arg.map(|arg| &*args[arg].value) else {
                return Some(left_out(param, name.span));
            };
            match param.kind {
                ParamKind::Value(ty) => self.typed(value, ty).map(Arg::Value),
                ParamKind::Abort => self.abort(value).map(Arg::Abort),
                ParamKind::Event => self.event_arg(value).map(Arg::Event),
                ParamKind::Out => {
                    let (var, ty) = self.out_arg(value)?;
                    stored = Some((ty, value.span));
                    Some(Arg::Out(var))
                }
                ParamKind::Stored | ParamKind::Bound | ParamKind::Items => {
                    self.expr(value).map(Arg::Value)
                }
            }
        }))?;
        let bounds = params.iter().any(|param| param.kind == ParamKind::Bound);
        if let Some((ty, span)) = stored.filter(|(ty, _)| bounds && !ty.is_number()) {
            let message = format!("expected a variable of type `int` or `float`, found `{ty}`");
            return self.fail(span, message, format!("`{}` stores a number", name.text));
        }
        all(params.iter().zip(checked).map(|(param, arg)| match arg {
            Arg::Value(value) => self.fit_to_stored(param.kind, value, stored).map(Arg::Value),
            other => Some(other),
        }))
    }

    /// Converts an argument whose type follows from that of the `out` variable, if there is one.
    fn fit_to_stored(
        &mut self,
        kind: ParamKind,
        value: Expr,
        stored: Option<(Type, Span)>,
    ) -> Option<Expr> {
        match (kind, stored, value.ty) {
            (ParamKind::Stored | ParamKind::Bound, Some((ty, _)), _) => self.convert(value, ty),
            (ParamKind::Bound, None, _) => self.convert(value, Type::FLOAT),
            (ParamKind::Items, _, Type::One(found)) => {
                self.report.error(value.span, format!("expected a list, found `{found}`"));
                None
            }
            (ParamKind::Items, Some((ty, span)), Type::List(item)) => match ty {
                Type::One(scalar)
                    if scalar == item
                        || is_untyped(&value)
                        || (ty, Type::One(item)) == (Type::FLOAT, Type::INT) =>
                {
                    self.convert(value, Type::List(scalar))
                }
                _ => {
                    let message = format!("expected a variable of type `{item}`, found `{ty}`");
                    self.fail(span, message, "each item of the list is stored in it")
                }
            },
            _ => Some(value),
        }
    }

    fn abort(&mut self, value: &syntax::Expr) -> Option<Abort> {
        let word = match &value.kind {
            syntax::ExprKind::None => "none",
            syntax::ExprKind::Name(word) | syntax::ExprKind::String(word) => word,
            _ => "",
        };
        let is_word = !matches!(value.kind, syntax::ExprKind::String(_));
        Abort::ALL.into_iter().find(|mode| is_word && mode.name() == word).or_else(|| {
            let message = "`abort` is one of the words `none`, `self`, `lower` and `both`";
            self.fail(value.span, message, choices(word, &Abort::ALL.map(Abort::name)))
        })
    }
}

fn left_out(param: &Param, span: Span) -> Arg {
    match (param.kind, param.presence) {
        (ParamKind::Abort, _) => Arg::Abort(Abort::None),
        (_, Presence::Bool(value)) => {
            Arg::Value(Expr { kind: ExprKind::Bool(value), ty: Type::BOOL, span })
        }
        (_, Presence::Float(value)) => {
            Arg::Value(Expr { kind: ExprKind::Float(value), ty: Type::FLOAT, span })
        }
        _ => Arg::Absent,
    }
}
