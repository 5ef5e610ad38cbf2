//! Pairs a node's arguments with its parameters, for an inspector.

use super::{Slot, SlotKind, Vocabulary};
use crate::Span;
use crate::catalogue::{Builtin, Rest};
use crate::check::{event_of, pair};
use crate::syntax::{Arg, ExprKind, Form, Node};

/// A parameter of a node, and what is written for it.
#[derive(Clone, Debug)]
pub struct Field {
    /// The parameter.
    pub slot: Slot,
    /// Its value, unless it is left out.
    pub value: Option<Span>,
    /// Its index among the arguments in brackets.
    pub(super) arg: Option<usize>,
    /// Whether it is written with a name that no parameter has.
    pub(super) is_misnamed: bool,
}

impl Field {
    fn new(slot: Slot) -> Self {
        Self { slot, value: None, arg: None, is_misnamed: false }
    }

    fn untyped(name: &str, kind: SlotKind) -> Self {
        Self::new(Slot::untyped(name, kind))
    }
}

/// One field for each parameter, then one for each argument that fits none, so it can be removed.
pub fn fields(node: &Node, vocabulary: &Vocabulary) -> Vec<Field> {
    let definition = vocabulary.get(&node.name.text);
    let slots = definition.map_or(&[][..], |definition| &definition.slots);
    let mut fields: Vec<_> = slots.iter().cloned().map(Field::new).collect();
    let rest = definition.and_then(|found| found.builtin).map_or(Rest::None, Builtin::rest);
    let several = |name, first: Option<Span>, last: Option<Span>| {
        let value = first.zip(last).map(|(first, last)| first.to(last));
        vec![Field { value, ..Field::untyped(name, SlotKind::Several) }]
    };
    let args = node.args();
    match &node.form {
        Form::Broken => return Vec::new(),
        Form::If(test) => fields[0].value = Some(test.span),
        Form::Set(variable, value) => {
            (fields[0].value, fields[1].value) = (Some(variable.span), Some(value.span));
        }
        Form::Reset(names) => {
            return several(
                "variables",
                names.first().map(|n| n.span),
                names.last().map(|n| n.span),
            );
        }
        Form::Call(_) if matches!(rest, Rest::Values | Rest::Constants) => {
            return several("values", args.first().map(Arg::span), args.last().map(Arg::span));
        }
        Form::Call(_) => {}
    }
    if matches!(rest, Rest::Fields | Rest::OutFields)
        && let Some(ExprKind::Name(event)) = Builtin::from_name(&node.name.text)
            .and_then(|it| event_of(it, args))
            .map(|arg| &arg.value.kind)
    {
        let (kind, required) =
            if rest == Rest::Fields { (SlotKind::Value, true) } else { (SlotKind::Out, false) };
        let slots = vocabulary.event_fields(event).iter().cloned();
        fields.extend(slots.map(|slot| Field::new(Slot { kind, required, ..slot })));
    }
    fields.extend((rest == Rest::OutFields).then(|| Field::new(Slot::filter())));
    let paired = pair(&Vec::from_iter(fields.iter().map(|field| &*field.slot.name)), args);
    for (index, arg) in args.iter().enumerate() {
        let at = paired.iter().position(|&found| found == Some(index)).unwrap_or_else(|| {
            let name =
                arg.name.as_ref().map_or_else(|| format!("arg{}", index + 1), |n| n.text.clone());
            let is_misnamed = arg.name.is_some();
            fields.push(Field { is_misnamed, ..Field::untyped(&name, SlotKind::Value) });
            fields.len() - 1
        });
        (fields[at].value, fields[at].arg) = (Some(arg.value.span), Some(index));
    }
    fields
}

/// A node's arguments on one line, as a card shows them. Its `abort` has a badge, and is left out.
pub fn shown_args(text: &str, node: &Node, builtin: Option<Builtin>) -> String {
    let names = Vec::from_iter(builtin.map_or(&[][..], Builtin::params).iter().map(|it| it.name));
    let abort =
        names.iter().position(|&it| it == "abort").and_then(|at| pair(&names, node.args())[at]);
    let shown = node.args().iter().enumerate().filter(|it| Some(it.0) != abort);
    let written = match node.form {
        Form::Call(_) => Vec::from_iter(shown.map(|(_, arg)| &text[arg.span().range()])).join(", "),
        _ => text[node.name.span.end as usize..node.head.end as usize].to_owned(),
    };
    Vec::from_iter(written.lines().map(str::trim)).join(" ")
}
