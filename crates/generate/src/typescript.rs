//! Types for the JavaScript package. Tasks, variables and events go by their names in the tree.

use spinney_lang::Diagnostic;
use spinney_lang::ir::{Module, Param, Scalar, Task, TaskKind, Type};

use crate::Language;
use crate::code::{Code, commas, event_declaration, kind, task_declaration, var_declaration};
use crate::names::{Case, EnumNames, Names};

pub const TYPESCRIPT: Language =
    Language { name: "typescript", suffix: ".g.ts", comment: "//", indent: "  ", write };

/// What can't label a tuple's item for every tool, and the context, which comes before those.
const KEYWORDS: &str = "await break case catch class const continue cx debugger default delete do \
    else enum export extends false finally for function if import in instanceof new null readonly \
    return super switch this throw true try typeof var void while with yield";
/// What the generated code itself names.
const OWN_TYPES: &str = "A Record Schema Tasks W";

struct Writer {
    enums: EnumNames,
    labels: Names,
}

fn write(code: &mut Code, module: &Module, _: &str) -> Result<(), Diagnostic> {
    let enums = Names::without(OWN_TYPES).of_enums(Case::Pascal, "", module);
    let writer = Writer { enums, labels: Names::without(KEYWORDS) };
    code.line("\nimport type * as spinney from \"spinney\";");
    for ty in module.enums.iter().map(|it| it.ty) {
        let name = &writer.enums[ty];
        let values = commas(ty.values().iter().map(|value| format!("\"{value}\"")));
        code.line(format!("\n/** `{ty}` */"));
        code.line(format!("export const {name} = [{values}] as const;"));
        code.line(format!("export type {name} = (typeof {name})[number];"));
    }

    code.line("\n/** The types of the variables and events. */");
    code.block("export interface Schema {", "}", |code| {
        let vars = module.vars.iter();
        let vars = vars.map(|it| (var_declaration(it), &*it.name, writer.ty(it.ty)));
        members(code, "variables", vars);
        let events = module.events.iter();
        let events = events.map(|it| (event_declaration(it), &*it.name, writer.tuple(&it.fields)));
        members(code, "events", events);
    });

    code.line("\n/** The game's tasks. `A` is an agent's data, and `W` the world. */");
    code.block("export interface Tasks<A, W = undefined> {", "}", |code| {
        let groups = [("conditions", "condition"), ("queries", "query"), ("actions", "action")];
        for (group, wanted) in groups {
            let tasks = Vec::from_iter(module.tasks.iter().filter(|task| kind(task) == wanted));
            if !tasks.is_empty() {
                let tasks =
                    tasks.iter().map(|it| (task_declaration(it), &*it.name, writer.task(it)));
                members(code, group, tasks);
            }
        }
        code.line("/** Never set. It lets a crowd infer its types. */");
        code.line("readonly types?: spinney.Types<A, W, Schema>;");
    });
    Ok(())
}

/// An object type, from each member's declaration, name and type.
fn members<'a>(
    code: &mut Code,
    field: &str,
    members: impl ExactSizeIterator<Item = (String, &'a str, String)>,
) {
    if members.len() == 0 {
        return code.line(format!("{field}: Record<never, never>;"));
    }
    code.block(format!("{field}: {{"), "};", |code| {
        for (declaration, name, ty) in members {
            code.line(format!("/** `{declaration}` */\n{name}: {ty};"));
        }
    });
}

impl Writer {
    fn scalar(&self, ty: Scalar) -> &str {
        match ty {
            Scalar::Bool => "boolean",
            Scalar::Int | Scalar::Float => "number",
            Scalar::String => "string",
            Scalar::Vec2 => "spinney.Vec2",
            Scalar::Vec3 => "spinney.Vec3",
            Scalar::Entity => "spinney.Entity | null",
            Scalar::Enum(ty) => &self.enums[ty],
        }
    }

    fn ty(&self, ty: Type) -> String {
        match ty {
            Type::One(ty) => self.scalar(ty).to_owned(),
            Type::List(Scalar::Entity) => format!("({})[]", self.scalar(Scalar::Entity)),
            Type::List(ty) => format!("{}[]", self.scalar(ty)),
        }
    }

    fn tuple(&self, params: &[Param]) -> String {
        let item = |(label, param): (String, &Param)| match self.ty(param.ty) {
            ty if param.out => format!("{label}: spinney.Out<{ty}>"),
            ty => format!("{label}: {ty}"),
        };
        format!("[{}]", commas(self.labels.of_params(Case::Camel, params).into_iter().map(item)))
    }

    fn task(&self, task: &Task) -> String {
        let args = self.tuple(&task.params);
        match task.kind {
            TaskKind::Condition => format!("spinney.Condition<A, W, {args}, Schema>"),
            TaskKind::Query(ty) => format!("spinney.Query<A, W, {args}, {}, Schema>", self.ty(ty)),
            TaskKind::Action => format!("spinney.Action<A, W, {args}, Schema>"),
        }
    }
}
