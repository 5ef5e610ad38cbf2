//! The leaves that the game implements.

use super::Mapper;
use super::declarations::{Access, ParamUse, Request};
use crate::csharp::{self, Class};
use crate::model::{Field, Operand, Task, Value};
use crate::names::{excerpt, snake_case};
use crate::output::{Call, Expr, Head, Kind, Node};
use crate::overrides;
use crate::value::{Literal, Type};

/// A use of one of the game's tasks.
#[derive(Clone, Copy)]
struct Use<'a> {
    task: &'a Task,
    class: Option<&'a Class>,
    kind: Kind,
}

impl<'a> Use<'a> {
    /// The field of the script that has this name, in which a dot leads into a class.
    fn declared(&self, name: &str) -> Option<&'a csharp::Field> {
        let (mut fields, mut found) = (&self.class?.fields, None);
        for part in name.split('.') {
            let field = fields.iter().find(|it| it.name == part)?;
            (fields, found) = (&field.members, Some(field));
        }
        found
    }
}

impl Mapper<'_, '_> {
    /// `known` is its kind, where its place leaves no doubt.
    pub(super) fn game_task(&mut self, task: &Task, known: Option<Kind>) -> Node {
        let class = self.cx.scripts.class(&task.type_name);
        let class = class.as_deref();
        let (kind, note) = self.kind(task, class, known);
        // Unity's tasks need their group: there is a Play for animators and one for sound.
        let group = task.builtin().map_or("", |(group, _)| group);
        let own_name = format!("{group} {}", task.short_type());
        let given = self.cx.overrides.of(task).and_then(|given| given.name.as_deref());
        let request = Request {
            comment: excerpt(&task.type_name),
            note,
            ..Request::new(kind, &task.type_name, given.unwrap_or(&own_name))
        };
        let (mut call, it) = (self.cx.declarations.call(request), Use { task, class, kind });
        if self.cx.declarations.is_first_use(&call) {
            self.declare_script(&call, it);
        }
        for field in &task.fields {
            self.pass_field(&mut call, it, field);
        }
        self.note_lost_names(task, class);
        Head::Task(call).into()
    }

    /// A leaf's kind, with a note if there is doubt.
    fn kind(
        &self,
        task: &Task,
        class: Option<&Class>,
        known: Option<Kind>,
    ) -> (Kind, Option<String>) {
        let base = class.map(|class| &*class.base);
        let may_run = class.is_some_and(|class| class.effects.may_run);
        match (self.cx.overrides.kind(task), base, known) {
            (Some(overrides::Kind::Condition), ..) => (Kind::Condition, None),
            (Some(overrides::Kind::Action), ..) | (_, Some("Action"), _) => (Kind::Action, None),
            (_, Some("Conditional"), _) => {
                let note = "Its script may return Running, which no condition can here. If it \
                            does, make it an action.";
                (Kind::Condition, may_run.then(|| note.to_owned()))
            }
            (.., Some(kind)) => (kind, None),
            _ if may_run => (Kind::Action, None),
            _ => match self.cx.survey.is_condition(task, base) {
                (true, from) => {
                    (Kind::Condition, Some(format!("Guessed to be a condition, from {from}.")))
                }
                (false, from) => {
                    (Kind::Action, Some(format!("Guessed to be an action, from {from}.")))
                }
            },
        }
    }

    /// Gives a new declaration its script's fields, in their order. A tree that was saved before
    /// a field was added lacks it, and the task then had the field's default.
    fn declare_script(&mut self, call: &Call, it: Use) {
        let fields = it.class.map_or(&[][..], |class| &class.fields);
        // Of the fields that `#if` gives one name, the trees tell which is meant.
        let is_sure = |field: &&csharp::Field| {
            field.is_saved && fields.iter().filter(|other| other.name == field.name).count() == 1
        };
        for field in fields.iter().filter(is_sure) {
            if let Some(ty) = field.ty {
                let slot = self.slot(it, &field.name, ty, field.is_shared);
                self.cx.declarations.declare(call, slot);
            }
        }
    }

    fn slot<'f>(&self, it: Use, field: &'f str, ty: Type, is_shared: bool) -> ParamUse<'f> {
        let (declared, survey) = (it.declared(field), &self.cx.survey);
        let listed = self.cx.overrides.of(it.task).and_then(|given| given.out.as_ref());
        let is_written = it.class.is_some_and(|class| class.effects.writes.contains(field));
        let access = match listed {
            Some(listed) if listed.iter().any(|it| snake_case(it) == snake_case(field)) => {
                Access::Writes
            }
            Some(_) => Access::Reads,
            None if !is_shared => Access::Reads,
            None if is_written && survey.usage(it.task, field).can_be_written() => Access::Writes,
            // Only a base that has no script can have a field that the script lacks.
            None if declared.is_some() || it.class.is_some_and(|class| class.is_whole) => {
                Access::Reads
            }
            None if survey.writes(it.task, field, it.kind == Kind::Action) => {
                Access::GuessedToWrite
            }
            None => Access::Reads,
        };
        ParamUse {
            access,
            default: declared.and_then(|it| it.default.clone()),
            ..ParamUse::new(field, ty)
        }
    }

    fn pass_field(
        &mut self,
        call: &mut Call,
        it: Use,
        Field { name, name_is_lost, value }: &Field,
    ) {
        let is_stale = it.class.is_some_and(|class| class.is_whole) && it.declared(name).is_none();
        match value {
            // Behavior Designer passes over it too, when it loads the tree.
            _ if is_stale && !name_is_lost => {
                let (name, value) = (excerpt(name), self.show(value));
                self.note(format!(
                    "`{name}` is left out, as the script no longer has it. It held {value}."
                ));
            }
            Value::Operand(operand) | Value::Named(_, operand) => match operand.constant() {
                Some(Literal::Foreign(_)) if *name_is_lost => {}
                Some(Literal::Foreign(what)) => {
                    self.note(format!(
                        "`{}` is left out: {what} has no equivalent.",
                        excerpt(name)
                    ));
                }
                _ => {
                    let wanted =
                        operand.variable.as_ref().filter(|_| *name_is_lost).unwrap_or(name);
                    let slot = self.slot(it, name, operand.literal.ty(), operand.is_shared);
                    let value = match slot.access {
                        Access::Reads => Some(self.expression(name, operand)),
                        _ => self.out_argument(it.task, name, operand),
                    };
                    self.pass(call, ParamUse { wanted, ..slot }, value);
                }
            },
            Value::Array(items) if let Some((ty, value)) = self.array(name, items) => {
                let slot = ParamUse { access: Access::Reads, ..self.slot(it, name, ty, false) };
                self.pass(call, slot, Some(value));
            }
            Value::Array(_) | Value::Task(_) => {
                self.note(format!("`{}` is left out: no type here can hold it.", excerpt(name)));
            }
        }
    }

    /// A literal in a field that is written is what the task starts with, so it gets a variable.
    fn out_argument(&mut self, task: &Task, field: &str, operand: &Operand) -> Option<Expr> {
        let has_value = operand.literal != Literal::zero(operand.literal.ty());
        let name = self
            .variable(operand)
            .or_else(|| has_value.then(|| self.made_up(task, field, operand)));
        name.map(Expr::Variable)
    }

    pub(super) fn pass(&mut self, call: &mut Call, slot: ParamUse, value: Option<Expr>) {
        let field = slot.field;
        match (self.cx.declarations.declare(call, slot), value) {
            (Some(index), Some(value)) => self.cx.declarations.pass(call, index, value),
            (Some(_), None) => {}
            (None, _) => {
                self.note(format!(
                    "`{}` is left out: there are too many parameters.",
                    excerpt(field)
                ));
            }
        }
    }

    fn note_lost_names(&mut self, task: &Task, class: Option<&Class>) {
        let lost = || task.fields.iter().filter(|field| field.name_is_lost);
        if lost().next().is_none() {
            return;
        }
        self.note(if class.is_some_and(|class| class.is_whole) {
            "It was saved with fields that its script no longer has, whose names are lost."
        } else {
            "The names of its fields were not saved, so some parameters have made-up ones. Import \
             the task's script too, list the names under `fields` in the overrides, or save the \
             tree again as JSON."
        });
        let left_out = lost().filter_map(|field| match &field.value {
            Value::Operand(it) => match it.constant()? {
                Literal::Foreign(what) if what != "nothing" => {
                    Some(what.trim_start_matches("what may be "))
                }
                _ => None,
            },
            _ => None,
        });
        let left_out: Vec<&str> = left_out.collect();
        if !left_out.is_empty() {
            let values = left_out.join("; ");
            self.note(format!(
                "Fields of unknown name and type are left out; they look like {values}."
            ));
        }
    }

    /// A task that the game has to implement in place of something that can't be imported.
    pub(super) fn stand_in(&mut self, kind: Kind, key: &str, wanted: &str) -> Node {
        Head::Task(self.cx.declarations.call(Request::new(kind, key, wanted))).into()
    }
}
