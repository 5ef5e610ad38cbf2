//! The lines of the tree language with which a game says what its tasks and variables are. C can't
//! check a value's type, so linking must.

use spinney::batch::{Declaration, TaskKind};
use spinney::internal::type_of;
use spinney::{EnumType, Type};
use spinney_lang::ir;

use crate::enums::Enums;
use crate::error::{Failure, Fallible};

/// What the game expects a tree to declare.
pub struct Signature {
    pub name: String,
    pub kind: TaskKind,
    /// Each one's type, and whether it is `out`.
    pub params: Vec<(Type, bool)>,
    pub result: Option<Type>,
    written: String,
}

impl Signature {
    pub fn parse(line: &str, enums: &Enums) -> Fallible<Self> {
        let module = parse(line, enums)?;
        let ([task], []) = (&module.tasks[..], &module.vars[..]) else {
            return Err(not_one(line, "`condition`, `query` or `action`"));
        };
        let Declaration { name, kind, params, result, .. } = spinney::internal::declaration(task);
        let params = params.iter().map(|param| (param.ty, param.out)).collect();
        Ok(Self { name, kind, params, result, written: line.trim().to_owned() })
    }

    /// Parameters may have other names and defaults.
    pub fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        let mut params = self.params.iter().zip(&declared.params);
        if self.params.len() == declared.params.len()
            && params.all(|(&(ty, out), param)| out == param.out && fits(ty, param.ty, out))
            && self.result.zip(declared.result).is_none_or(|(own, ty)| fits(own, ty, true))
        {
            return Ok(());
        }
        let types = self.params.iter().map(|param| param.0).chain(self.result);
        let mut enums = Vec::from_iter(types.filter_map(enum_of).map(EnumType::to_string));
        enums.dedup();
        let enums = enums.iter().map(|it| format!(", with `{it}`")).collect::<String>();
        Err(format!("the game's is `{}`{enums}", self.written))
    }
}

/// The name and type in `var health: float`.
pub fn variable(line: &str, enums: &Enums) -> Fallible<(String, Type)> {
    let module = parse(line, enums)?;
    match (&module.tasks[..], &module.vars[..]) {
        ([], [var]) => Ok((var.name.clone(), type_of(var.ty))),
        _ => Err(not_one(line, "`var`")),
    }
}

/// The type in `enum Alert { calm, combat }`.
pub fn enumeration(line: &str) -> Fallible<&'static EnumType> {
    let module = parse(line, &Enums::default())?;
    match (&module.tasks[..], &module.vars[..], &module.enums[..]) {
        ([], [], [declared]) => Ok(declared.ty),
        _ => Err(not_one(line, "`enum`")),
    }
}

fn enum_of(ty: Type) -> Option<&'static EnumType> {
    match ty {
        Type::Enum(ty) | Type::List(&Type::Enum(ty)) => Some(ty),
        _ => None,
    }
}

/// The game's enum may have more values than it is given, but must give none that the tree lacks.
fn fits(own: Type, declared: Type, is_given_back: bool) -> bool {
    enum_of(own).map(EnumType::name) == enum_of(declared).map(EnumType::name)
        && declared.is_within(own)
        && (!is_given_back || own.is_within(declared))
}

fn not_one(line: &str, what: &str) -> Failure {
    Failure::argument(format_args!("`{line}` must declare one {what}"))
}

fn parse(line: &str, enums: &Enums) -> Fallible<ir::Module> {
    let text = format!("{line}{}", enums.declarations());
    spinney_lang::load_text("<declaration>", &text, "this is not a file").map_err(Failure::argument)
}
