//! The lines of the tree language with which a game says what its tasks and variables are. C can't
//! check a value's type, so linking must.

use std::io;

use spinney::Type;
use spinney::batch::{Declaration, TaskKind};
use spinney::internal::type_of;
use spinney_lang::{Reader, ir};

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
    pub fn parse(line: &str) -> Fallible<Self> {
        let module = parse(line)?;
        let ([task], []) = (&module.tasks[..], &module.vars[..]) else {
            return Err(not_one(line, "`condition`, `query` or `action`"));
        };
        let (kind, result) = match task.kind {
            ir::TaskKind::Action => (TaskKind::Action, None),
            ir::TaskKind::Condition => (TaskKind::Condition, None),
            ir::TaskKind::Query(ty) => (TaskKind::Query, Some(type_of(ty))),
        };
        let params = task.params.iter().map(|param| (type_of(param.ty), param.out)).collect();
        Ok(Self { name: task.name.clone(), kind, params, result, written: line.trim().to_owned() })
    }

    /// Parameters may have other names and defaults.
    pub fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        let params = declared.params.iter().map(|param| (param.ty, param.out));
        if params.eq(self.params.iter().copied()) && declared.result == self.result {
            return Ok(());
        }
        Err(format!("the game's is `{}`", self.written))
    }
}

/// The name and type in `var health: float`.
pub fn variable(line: &str) -> Fallible<(String, Type)> {
    let module = parse(line)?;
    match (&module.tasks[..], &module.vars[..]) {
        ([], [var]) => Ok((var.name.clone(), type_of(var.ty))),
        _ => Err(not_one(line, "`var`")),
    }
}

fn not_one(line: &str, what: &str) -> Failure {
    Failure::argument(format_args!("`{line}` must declare one {what}"))
}

fn parse(line: &str) -> Fallible<ir::Module> {
    struct Line<'a>(Option<&'a str>);

    impl Reader for Line<'_> {
        fn read(&mut self, _: &str) -> io::Result<Vec<u8>> {
            self.0.take().map(Vec::from).ok_or_else(|| io::Error::other("this is not a file"))
        }
    }
    spinney_lang::load("<declaration>", &mut Line(Some(line))).map_err(Failure::argument)
}
