//! A module for the `spinney` crate.

use spinney_lang::Diagnostic;
use spinney_lang::ir::{EnumType, Event, Module, Param, Scalar, Task, TaskKind, Type};

use crate::Language;
use crate::code::{Code, commas, event_declaration, kind, task_declaration, var_declaration};
use crate::names::{Case, EnumNames, Names};

pub const RUST: Language =
    Language { name: "rust", suffix: ".rs", comment: "//", indent: "    ", write };

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return self Self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";
/// What the generated code itself names.
const OWN_TYPES: &str = "G Keys Fn From Option Result Send String Sync Vec";
const OWN_LOCALS: &str = "crowd cx receiver task";

/// What a typed task of the engine can take.
const MOST_PARAMS: usize = 12;

struct Writer {
    items: Names,
    locals: Names,
    enums: EnumNames,
}

fn write(code: &mut Code, module: &Module, _: &str) -> Result<(), Diagnostic> {
    if let Some(task) = module.tasks.iter().find(|task| task.params.len() > MOST_PARAMS) {
        let message = format!("a typed task in Rust takes at most {MOST_PARAMS} parameters");
        return Err(Diagnostic::error(task.span, message).with_help("pass some in a list"));
    }
    let mut items = Names::without(&format!("{KEYWORDS} {OWN_TYPES}"));
    let enums = items.of_enums(Case::Pascal, "", module);
    let mut writer =
        Writer { items, enums, locals: Names::without(&format!("{KEYWORDS} {OWN_LOCALS}")) };
    code.line("//! The game's side of a tree.\n\n#![allow(unused, clippy::all, clippy::pedantic)]");
    module.enums.iter().for_each(|it| writer.enumeration(code, it.ty));
    writer.keys(code, module);
    module.tasks.iter().for_each(|task| writer.task(code, task));
    module.events.iter().for_each(|event| writer.event(code, event));
    Ok(())
}

impl Writer {
    fn scalar(&self, ty: Scalar) -> &str {
        match ty {
            Scalar::Bool => "bool",
            Scalar::Int => "i32",
            Scalar::Float => "f32",
            Scalar::String => "String",
            Scalar::Vec2 => "[f32; 2]",
            Scalar::Vec3 => "[f32; 3]",
            Scalar::Entity => "Option<spinney::Entity>",
            Scalar::Enum(ty) => &self.enums[ty],
        }
    }

    fn owned(&self, ty: Type) -> String {
        match ty {
            Type::One(ty) => self.scalar(ty).to_owned(),
            Type::List(ty) => format!("Vec<{}>", self.scalar(ty)),
        }
    }

    fn lent(&self, param: &Param, lifetime: &str) -> String {
        match param.ty {
            ty if param.out => format!("spinney::Out<{lifetime}, {}>", self.owned(ty)),
            Type::One(Scalar::String) => format!("&{lifetime} str"),
            ty => self.owned(ty),
        }
    }

    fn enumeration(&self, code: &mut Code, ty: &EnumType) {
        let (name, mut scope) = (&self.enums[ty], Names::without("Self ALL NAME NAMES"));
        let values = Vec::from_iter(ty.values().iter().map(|it| scope.take(Case::Pascal, it)));
        code.line(format!("\n/// `{ty}`"));
        code.line("#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]");
        code.block(format!("pub enum {name} {{"), "}", |code| {
            for (value, written) in values.iter().zip(ty.values()) {
                code.line(format!("/// `{written}`\n{value},"));
            }
        });
        code.block(format!("\nimpl spinney::Enum for {name} {{"), "}", |code| {
            let names = commas(ty.values().iter().map(|it| format!("\"{it}\"")));
            let all = commas(values.iter().map(|it| format!("Self::{it}")));
            code.line(format!("const NAME: &'static str = \"{}\";", ty.name()));
            code.line(format!("const NAMES: &'static [&'static str] = &[{names}];"));
            code.line(format!("const ALL: &'static [Self] = &[{all}];"));
        });
    }

    fn keys(&self, code: &mut Code, module: &Module) {
        let mut scope = Names::without(KEYWORDS);
        let keys =
            Vec::from_iter(module.vars.iter().map(|it| (scope.take(Case::Snake, &it.name), it)));
        code.line("\n/// A key to each variable and setting.\n#[derive(Clone, Copy, Debug)]");
        code.block("pub struct Keys {", "}", |code| {
            for (name, var) in &keys {
                code.line(format!("/// `{}`", var_declaration(var)));
                code.line(format!("pub {name}: spinney::Var<{}>,", self.owned(var.ty)));
            }
        });
        code.block("\nimpl Keys {", "}", |code| {
            code.line("/// Make them before linking.");
            code.block(
                "pub fn new<G: spinney::Game>(tasks: &mut spinney::Tasks<G>) -> Self {",
                "}",
                |code| {
                    code.block("Self {", "}", |code| {
                        for (name, var) in &keys {
                            code.line(format!("{name}: tasks.var(\"{}\"),", var.name));
                        }
                    });
                },
            );
        });
    }

    fn task(&mut self, code: &mut Code, task: &Task) {
        let (kind, is_action) = (kind(task), task.kind == TaskKind::Action);
        let name = self.items.take(Case::Pascal, &format!("{}_{kind}", task.name));
        let (given, outs): (Vec<_>, Vec<_>) = (self.locals.of_params(Case::Snake, &task.params))
            .into_iter()
            .partition(|(_, param)| is_action || !param.out);
        let borrows = given.iter().any(|(_, it)| it.out || it.ty == Type::One(Scalar::String));
        let (named, any) = if borrows { ("<'a>", "<'_>") } else { ("", "") };
        let fields = commas(given.iter().map(|(name, _)| name));
        let out_types = commas(outs.iter().map(|(_, param)| self.owned(param.ty)));
        let (context, result) = match task.kind {
            TaskKind::Action => ("&mut spinney::Act<G>", "spinney::Status".to_owned()),
            TaskKind::Query(ty) => ("&spinney::Look<G>", self.owned(ty)),
            TaskKind::Condition => (
                "&spinney::Look<G>",
                match outs.len() {
                    0 => "bool".to_owned(),
                    1 => format!("Option<{out_types}>"),
                    _ => format!("Option<({out_types})>"),
                },
            ),
        };

        code.line(format!("\n/// The arguments of `{}`.", task_declaration(task)));
        code.block(format!("pub struct {name}{named} {{"), "}", |code| {
            for (field, param) in &given {
                code.line(format!(
                    "/// `{}`\npub {field}: {},",
                    param.name,
                    self.lent(param, "'a")
                ));
            }
        });
        code.block(format!("\nimpl {name}{any} {{"), "}", |code| {
            code.line(format!(
                "/// What trees call it.\npub const NAME: &'static str = \"{}\";",
                task.name
            ));
            code.line(format!("\n/// Registers a function as this {kind}."));
            code.block("pub fn register<G: spinney::Game>(", "", |code| {
                code.line("tasks: &mut spinney::Tasks<G>,");
                code.line(format!(
                    "task: impl Fn({context}, {name}{any}) -> {result} + Send + Sync + 'static,"
                ));
            });
            code.block(") {", "}", |code| {
                let params =
                    given.iter().map(|(name, it)| format!(", {name}: {}", self.lent(it, "'_")));
                let params = params.collect::<String>();
                code.block(
                    format!("tasks.{kind}(Self::NAME, move |cx: {context}{params}| {{"),
                    "});",
                    |code| {
                        code.line(format!("task(cx, {name} {{ {fields} }})"));
                    },
                );
            });
        });
        if is_action && !given.is_empty() {
            let args = self.items.take(Case::Pascal, &format!("{}_args", task.name));
            let types = commas(given.iter().map(|(_, param)| self.lent(param, "'a")));
            code.line(format!(
                "\n/// For a `spinney::Action`, which has state. `into` gives a [`{name}`]."
            ));
            code.line(format!("pub type {args}<'a> = ({types},);"));
            code.block(format!("\nimpl<'a> From<{args}<'a>> for {name}{named} {{"), "}", |code| {
                code.block(format!("fn from(({fields},): {args}<'a>) -> Self {{"), "}", |code| {
                    code.line(format!("Self {{ {fields} }}"));
                });
            });
        }
    }

    fn event(&mut self, code: &mut Code, event: &Event) {
        let name = self.items.take(Case::Snake, &format!("send_{}", event.name));
        let fields = self.locals.of_params(Case::Snake, &event.fields);
        code.line(format!("\n/// Sends `{}`.", event_declaration(event)));
        code.block(format!("pub fn {name}<G: spinney::Game>("), "", |code| {
            code.line("crowd: &mut spinney::Crowd<G>,\nreceiver: spinney::AgentId,");
            for (name, field) in &fields {
                code.line(format!("{name}: {},", self.lent(field, "'_")));
            }
        });
        code.block(") -> Result<(), spinney::Error> {", "}", |code| {
            let values = commas(fields.iter().map(|(name, _)| format!("{name}.into()")));
            code.line(format!("crowd.send(receiver, \"{}\", &[{values}])", event.name));
        });
    }
}
