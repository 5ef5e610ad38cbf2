//! The leaves that the game implements.

use super::Mapper;
use crate::declarations::{Argument, Call, Kind, Request};
use crate::literal::Literal;
use crate::model::{Field, Task, Value};
use crate::names::excerpt;
use crate::node::Node;
use crate::overrides;

impl Mapper<'_, '_> {
    /// `known` is its kind, where its place leaves no doubt.
    pub(super) fn game_task(&mut self, task: &Task, known: Option<Kind>) -> Node {
        let given = self.cx.overrides.of(task);
        let (kind, guessed_from) = match (given.and_then(|given| given.kind), known) {
            (Some(overrides::Kind::Action), _) => (Kind::Action, None),
            (Some(overrides::Kind::Condition), _) => (Kind::Condition, None),
            (_, Some(kind)) => (kind, None),
            _ => match self.cx.guesses.is_condition(task) {
                (true, from) => (Kind::Condition, Some(from)),
                (false, from) => (Kind::Action, Some(from)),
            },
        };
        // Unity's tasks need their group: there is a Play for animators and one for sound.
        let group = task.builtin().map_or("", |(group, _)| group);
        let own_name = format!("{group} {}", task.short_type());
        let wanted = given.and_then(|given| given.name.as_deref()).unwrap_or(&own_name);
        let request = Request {
            origin: Some(&task.type_name),
            guessed_from,
            out: given.and_then(|given| given.out.as_deref()),
            ..Request::new(kind, &task.type_name, wanted)
        };
        let mut call = self.cx.declarations.call("", request);
        let mut lost = Vec::new();
        for field in &task.fields {
            if let Value::Operand(operand) = &field.value
                && let (true, Some(Literal::Foreign(what))) =
                    (field.name_is_lost, operand.constant())
            {
                lost.push(what.trim_start_matches("what may be "));
            } else {
                self.pass_field(&mut call, field);
            }
        }
        if task.fields.iter().any(|field| field.name_is_lost) {
            self.note_once(
                "The binary form saves no names of fields, so some parameters have made-up ones. \
                 List the real names under `fields` in the overrides, or save the tree as JSON.",
            );
        }
        if !lost.is_empty() {
            let values = excerpt(&lost.join(", "));
            self.note(format!(
                "Fields of unknown name and type are left out; they look like {values}."
            ));
        }
        call.into()
    }

    fn pass_field(&mut self, call: &mut Call, Field { name, name_is_lost, value }: &Field) {
        let (mut wanted, mut is_variable) = (name, false);
        let found = match value {
            Value::Operand(operand) | Value::Named(_, operand) => {
                if let Some(Literal::Foreign(what)) = operand.constant() {
                    let name = excerpt(name);
                    return self.note(format!("`{name}` is left out: {what} has no equivalent."));
                }
                is_variable = operand.variable.is_some();
                wanted = operand.variable.as_ref().filter(|_| *name_is_lost).unwrap_or(name);
                Some((operand.literal.ty(), self.expression(name, operand)))
            }
            Value::Array(items) => self.array(name, items),
            Value::Task(_) => None,
        };
        match found {
            Some((ty, text)) => {
                self.pass(call, Argument { field: name, wanted, ty, text, is_variable })
            }
            None => {
                self.note(format!("`{}` is left out: no type here can hold it.", excerpt(name)))
            }
        }
    }

    pub(super) fn pass(&mut self, call: &mut Call, argument: Argument) {
        let field = argument.field;
        if !self.cx.declarations.pass(call, argument) {
            self.note(format!("`{}` is left out: there are too many parameters.", excerpt(field)));
        }
    }
}
