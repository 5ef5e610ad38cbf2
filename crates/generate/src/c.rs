//! A header for the C library. It declares a function for each task, which the game defines.

use spinney_lang::Diagnostic;
use spinney_lang::ir::{EnumType, Event, Module, Param, Scalar, Task, TaskKind, Type};

use crate::Language;
use crate::code::{Code, commas, event_declaration, task_declaration, var_declaration};
use crate::names::{Case, EnumNames, Names};

pub const C: Language = Language { name: "c", suffix: ".h", comment: "//", indent: "    ", write };

/// Those of C and C++, and the macros in lower case that compilers and systems define.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval \
    constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit \
    export extern false float for friend goto if inline int long mutable namespace new noexcept not \
    not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires \
    restrict return short signed sizeof static static_assert static_cast struct switch template this \
    thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using \
    virtual void volatile wchar_t while xor xor_eq \
    complex errno far i386 imaginary interface linux near noreturn small stderr stdin stdout unix";
/// What the generated code itself names.
const OWN: &str = "call crowd fields receiver result int32_t memcmp spinney_agent spinney_block_set_out \
    spinney_bool spinney_call spinney_crowd spinney_crowd_send spinney_enum spinney_float spinney_int \
    spinney_status spinney_string spinney_task spinney_value spinney_var spinney_vec2 spinney_vec3 \
    spinney_vector spinney_vector_of";

struct Writer {
    /// Ends in `_`.
    prefix: String,
    items: Names,
    enums: EnumNames,
}

fn write(code: &mut Code, module: &Module, name: &str) -> Result<(), Diagnostic> {
    let prefix = format!("{}_", Case::Snake.apply(name));
    let mut items = Names::without(&format!("{KEYWORDS} {OWN}"));
    let mut own = |case, word| items.take(case, &format!("{prefix}{word}"));
    let guard = own(Case::Shouty, "generated_h");
    let [keys, tasks, tasks_of, register] =
        ["keys", "tasks", "tasks_of", "register"].map(|it| own(Case::Snake, it));
    let enums = items.of_enums(Case::Snake, &prefix, module);
    let mut writer = Writer { prefix, items, enums };
    code.line(format!("\n#ifndef {guard}\n#define {guard}\n\n#include \"spinney.h\""));
    module.enums.iter().for_each(|it| writer.enumeration(code, it.ty));
    let thunks = Vec::from_iter(module.tasks.iter().map(|task| writer.task(code, task)));
    module.events.iter().for_each(|event| writer.event(code, event));

    let members = || Names::without(&format!("{KEYWORDS} {OWN} {keys} {tasks}"));
    let (mut key_scope, mut task_scope) = (members(), members());
    let vars =
        Vec::from_iter(module.vars.iter().map(|it| (key_scope.take(Case::Snake, &it.name), it)));
    let slots =
        Vec::from_iter(module.tasks.iter().map(|it| task_scope.take(Case::Snake, &it.name)));
    const NOT_EMPTY: &str = "char unused; // C has no empty struct.";
    code.line("\n// A key to each variable and setting.");
    code.block(format!("typedef struct {keys} {{"), format!("}} {keys};"), |code| {
        for (name, var) in &vars {
            code.line(format!("spinney_var {name}; // {}", var_declaration(var)));
        }
        code.line(if vars.is_empty() { NOT_EMPTY } else { "" });
    });
    code.line(
        "\n// Each task. Before you register them, give the actions their flags, ends and saves.",
    );
    code.block(format!("typedef struct {tasks} {{"), format!("}} {tasks};"), |code| {
        slots.iter().for_each(|slot| code.line(format!("spinney_task {slot};")));
        code.line(if slots.is_empty() { NOT_EMPTY } else { "" });
    });
    code.block(format!("\nstatic inline {tasks} {tasks_of}(void) {{"), "}", |code| {
        code.line(format!("{tasks} all;\nmemset(&all, 0, sizeof all);"));
        for ((task, slot), thunk) in module.tasks.iter().zip(&slots).zip(thunks) {
            let callback = match task.kind {
                TaskKind::Action => "update",
                TaskKind::Condition => "condition",
                TaskKind::Query(_) => "query",
            };
            code.line(format!("all.{slot} = spinney_task_of(\"{}\");", task_declaration(task)));
            code.line(format!("all.{slot}.{callback} = {thunk};"));
        }
        code.line("return all;");
    });
    code.line("\n// Adds the enums and the tasks, and makes the keys.");
    let params = format!("spinney_tasks *tasks, const {tasks} *all, {keys} *keys");
    code.block(format!("static inline spinney_result {register}({params}) {{"), "}", |code| {
        code.line("spinney_result result = SPINNEY_OK;\n(void)tasks, (void)all, (void)keys;");
        let mut call = |call: String| {
            code.line(format!("if (result == SPINNEY_OK) result = spinney_tasks_{call};"))
        };
        module.enums.iter().for_each(|it| call(format!("enum(tasks, \"{}\")", it.ty)));
        slots.iter().for_each(|slot| call(format!("add(tasks, &all->{slot})")));
        for (name, var) in &vars {
            call(format!("var(tasks, \"var {}: {}\", &keys->{name})", var.name, var.ty));
        }
        code.line("return result;");
    });
    code.line(format!("\n#endif // {guard}"));
    Ok(())
}

impl Writer {
    fn item(&mut self, case: Case, text: &str) -> String {
        self.items.take(case, &format!("{}{text}", self.prefix))
    }

    /// Declares `name` as a `ty`.
    fn declare(&self, ty: Type, name: &str) -> String {
        let ty = match ty {
            Type::One(Scalar::Bool) => "bool",
            Type::One(Scalar::Int) => "int32_t",
            Type::One(Scalar::Float) => "float",
            Type::One(Scalar::String) => return format!("const char *{name}"),
            Type::One(Scalar::Vec2 | Scalar::Vec3) => "spinney_vector",
            Type::One(Scalar::Enum(ty)) => &self.enums[ty],
            Type::One(Scalar::Entity) | Type::List(_) => "spinney_value",
        };
        format!("{ty} {name}")
    }

    fn unpack(&self, ty: Type, value: &str) -> String {
        match ty {
            Type::One(Scalar::Bool) => format!("{value}.as.boolean != 0"),
            Type::One(Scalar::Int) => format!("{value}.as.integer"),
            Type::One(Scalar::Float) => format!("{value}.as.number"),
            Type::One(Scalar::String) => format!("{value}.as.text"),
            Type::One(Scalar::Vec2 | Scalar::Vec3) => format!("spinney_vector_of({value})"),
            Type::One(Scalar::Enum(ty)) => format!("({}){value}.as.variant.number", self.enums[ty]),
            Type::One(Scalar::Entity) | Type::List(_) => value.to_owned(),
        }
    }

    fn pack(ty: Type, name: &str) -> String {
        match ty {
            Type::One(Scalar::Bool) => format!("spinney_bool({name})"),
            Type::One(Scalar::Int) => format!("spinney_int({name})"),
            Type::One(Scalar::Float) => format!("spinney_float({name})"),
            Type::One(Scalar::String) => format!("spinney_string({name})"),
            Type::One(Scalar::Vec2) => format!("spinney_vec2({name}.x, {name}.y)"),
            Type::One(Scalar::Vec3) => format!("spinney_vec3({name}.x, {name}.y, {name}.z)"),
            Type::One(Scalar::Enum(ty)) => {
                format!("spinney_enum(\"{}\", (int32_t){name})", ty.name())
            }
            Type::One(Scalar::Entity) | Type::List(_) => name.to_owned(),
        }
    }

    fn enumeration(&mut self, code: &mut Code, ty: &EnumType) {
        let name = self.enums[ty].clone();
        code.line(format!("\n// {ty}"));
        code.block(format!("typedef enum {name} {{"), format!("}} {name};"), |code| {
            for value in ty.values() {
                code.line(format!(
                    "{},",
                    self.item(Case::Shouty, &format!("{}_{value}", ty.name()))
                ));
            }
        });
    }

    /// Gives the name of the callback that calls the game's function.
    fn task(&mut self, code: &mut Code, task: &Task) -> String {
        let [function, thunk] =
            ["", "_callback"].map(|it| self.item(Case::Snake, &format!("{}{it}", task.name)));
        let params = self.items.of_params(Case::Snake, &task.params);
        let marked = |mark: &str, (name, param): &(String, &Param)| {
            format!("{}{name}", if param.out { mark } else { "" })
        };
        let declared =
            params.iter().map(|it| format!(", {}", self.declare(it.1.ty, &marked("*", it))));
        let head = format!("{function}(const spinney_call *call{})", declared.collect::<String>());
        let returned = match task.kind {
            TaskKind::Action => "spinney_status",
            TaskKind::Condition => "bool",
            TaskKind::Query(_) => "spinney_value",
        };
        let declare = |name: &str| match task.kind {
            TaskKind::Query(ty) => self.declare(ty, name),
            TaskKind::Action | TaskKind::Condition => format!("{returned} {name}"),
        };
        code.line(format!("\n// Define this: {}\n{};", task_declaration(task), declare(&head)));
        code.block(
            format!("\nstatic inline {returned} {thunk}(const spinney_call *call) {{"),
            "}",
            |code| {
                let given = |place: usize, param: &Param| {
                    self.unpack(param.ty, &format!("call->args[{place}]"))
                };
                for (place, (name, param)) in params.iter().enumerate() {
                    code.line(format!(
                        "{} = {};",
                        self.declare(param.ty, name),
                        given(place, param)
                    ));
                }
                let outs = || params.iter().enumerate().filter(|(_, (_, param))| param.out);
                let is_action = task.kind == TaskKind::Action;
                // An action's variable is left alone unless it changes, as it may be one that others write.
                for (place, (name, param)) in outs().filter(|_| is_action) {
                    code.line(format!(
                        "{} = {name};",
                        self.declare(param.ty, &format!("was{place}_"))
                    ));
                }
                let passed =
                    params.iter().map(|it| format!(", {}", marked("&", it))).collect::<String>();
                code.line(format!("{} = {function}(call{passed});", declare("result")));
                for (place, (name, param)) in outs() {
                    let test = match is_action {
                        true => format!("memcmp(&{name}, &was{place}_, sizeof {name}) != 0"),
                        false => "result".to_owned(),
                    };
                    let value = Self::pack(param.ty, name);
                    code.block(format!("if ({test}) {{"), "}", |code| {
                        code.line(format!(
                            "spinney_block_set_out(call->block, call->index, {place}, {value});"
                        ));
                    });
                }
                code.line(match task.kind {
                    TaskKind::Query(ty) => format!("return {};", Self::pack(ty, "result")),
                    TaskKind::Action | TaskKind::Condition => "return result;".to_owned(),
                });
            },
        );
        thunk
    }

    fn event(&mut self, code: &mut Code, event: &Event) {
        let function = self.item(Case::Snake, &format!("send_{}", event.name));
        let fields = self.items.of_params(Case::Snake, &event.fields);
        let declared =
            fields.iter().map(|(name, field)| format!(", {}", self.declare(field.ty, name)));
        let params =
            format!("spinney_crowd *crowd, spinney_agent receiver{}", declared.collect::<String>());
        code.line(format!("\n// Sends {}", event_declaration(event)));
        code.block(format!("static inline spinney_result {function}({params}) {{"), "}", |code| {
            let values = commas(fields.iter().map(|(name, field)| Self::pack(field.ty, name)));
            if !fields.is_empty() {
                code.line(format!("const spinney_value fields[] = {{{values}}};"));
            }
            let (array, count) = (if fields.is_empty() { "NULL" } else { "fields" }, fields.len());
            code.line(format!(
                "return spinney_crowd_send(crowd, receiver, \"{}\", {array}, {count});",
                event.name
            ));
        });
    }
}
