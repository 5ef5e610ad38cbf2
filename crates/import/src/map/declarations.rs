//! The game's tasks and the events of all inputs. A game implements each task once, so a task has
//! one signature in every output, which is known only when all its uses have been seen.

use std::collections::HashMap;

use spinney_lang::limits::PARAMS;

use super::guess;
use crate::names::Names;
use crate::output::{self, Call, Expr, Kind};
use crate::value::{Literal, Scalar, Type};

/// What the first use of a task or an event says about it.
pub struct Request<'a> {
    pub kind: Kind,
    /// Equal for all uses.
    pub key: &'a str,
    /// What its name is made from.
    pub wanted: &'a str,
    pub comment: String,
    pub note: Option<String>,
}

impl<'a> Request<'a> {
    pub fn new(kind: Kind, key: &'a str, wanted: &'a str) -> Self {
        Self { kind, key, wanted, comment: String::new(), note: None }
    }
}

/// Whether a task writes a field.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Reads,
    Writes,
    GuessedToWrite,
}

/// What a use says about one parameter.
pub struct ParamUse<'a> {
    pub field: &'a str,
    /// What its name is made from.
    pub wanted: &'a str,
    pub ty: Type,
    pub access: Access,
    /// From the task's script.
    pub default: Option<Literal>,
}

impl<'a> ParamUse<'a> {
    pub fn new(field: &'a str, ty: Type) -> Self {
        Self { field, wanted: field, ty, access: Access::Reads, default: None }
    }
}

struct Param {
    field: String,
    name: String,
    ty: Type,
    access: Access,
    default: Option<Literal>,
    /// The first argument, the number of uses that give that one, and of those that give any.
    first: Option<Expr>,
    alike: usize,
    given: usize,
}

struct Declaration {
    kind: Kind,
    name: String,
    comment: String,
    note: Option<String>,
    params: Vec<Param>,
    param_names: Names,
    uses: usize,
}

pub struct Declarations {
    /// Of tasks and trees.
    pub names: Names,
    event_names: Names,
    ids: HashMap<(Kind, String), usize>,
    items: Vec<Declaration>,
}

impl Declarations {
    pub fn new(names: Names) -> Self {
        Self { names, event_names: Names::default(), ids: HashMap::new(), items: Vec::new() }
    }

    pub fn kind(&self, id: usize) -> Kind {
        self.items[id].kind
    }

    pub fn is_out(&self, id: usize, param: usize) -> bool {
        self.items[id].params[param].access != Access::Reads
    }

    pub fn is_first_use(&self, call: &Call) -> bool {
        self.items[call.id].uses == 1
    }

    /// Begins a use.
    pub fn call(&mut self, request: Request) -> Call {
        let Request { kind, key, wanted, comment, note } = request;
        let id = *self.ids.entry((kind, key.to_owned())).or_insert_with(|| {
            let mut param_names = Names::default();
            // The word after `abort:` is not an expression.
            param_names.claim("abort", "value");
            let name = match kind {
                Kind::Event => self.event_names.claim(wanted, "event"),
                _ => self.names.claim(wanted, "task"),
            };
            let params = Vec::new();
            self.items.push(Declaration {
                kind,
                name,
                comment,
                note,
                params,
                param_names,
                uses: 0,
            });
            self.items.len() - 1
        });
        self.items[id].uses += 1;
        Call { id, args: Vec::new() }
    }

    /// The index of a parameter that the use has yet to give. It is added if it is new, unless
    /// there is no room.
    pub fn declare(&mut self, call: &Call, slot: ParamUse) -> Option<usize> {
        let Declaration { params, param_names, .. } = &mut self.items[call.id];
        let ParamUse { field, wanted, ty, access, default } = slot;
        let is_free = |index| call.args.iter().all(|arg| arg.0 != index);
        let fits = |it: &Param| it.field == field && it.ty == ty && it.access == access;
        let index = (0..params.len()).find(|&it| fits(&params[it]) && is_free(it));
        // One is kept back, as an event takes up an argument of the node that sends it.
        if index.is_some() || params.len() == PARAMS - 1 {
            return index;
        }
        let (field, name) = (field.to_owned(), param_names.claim(wanted, "value"));
        let default = default.filter(|it| it.ty() == ty);
        params.push(Param { field, name, ty, access, default, first: None, alike: 0, given: 0 });
        Some(params.len() - 1)
    }

    /// Adds an argument to a use.
    pub fn pass(&mut self, call: &mut Call, index: usize, value: Expr) {
        let param = &mut self.items[call.id].params[index];
        param.given += 1;
        param.alike += usize::from(*param.first.get_or_insert_with(|| value.clone()) == value);
        call.args.push((index, value));
    }

    pub fn finish(self) -> Vec<output::Declaration> {
        self.items.into_iter().map(Declaration::finish).collect()
    }
}

impl Declaration {
    fn finish(self) -> output::Declaration {
        let Self { kind, name, comment, note, params, uses, .. } = self;
        let guessed = params.iter().filter(|param| param.access == Access::GuessedToWrite);
        let guessed: Vec<String> = guessed.map(|param| format!("`{}`", param.name)).collect();
        let guessed =
            (!guessed.is_empty()).then(|| format!("Guessed to write {}.", guessed.join(", ")));
        let is_plain = |param: &Param| {
            matches!(param.ty, Type::BOOL | Type::INT | Type::FLOAT | Type::One(Scalar::Enum(_)))
        };
        // Left out, the `false` of `set_active(false)` would leave a reader guessing.
        let values_say_all = guess::is_about_its_values(&name) || params.len() == 1;
        let params = params.into_iter().map(|param| {
            let usual = match &param.first {
                // A string says what a use does, so it stays there.
                Some(Expr::Literal(it)) if it.ty() != Type::STRING && kind != Kind::Event => {
                    (uses > 1 && param.alike == uses).then(|| it.clone())
                }
                _ => None,
            };
            output::Param {
                is_shown: is_plain(&param) && (values_say_all || param.alike < param.given),
                default: param.default.or(usual).unwrap_or(Literal::zero(param.ty)),
                is_out: param.access != Access::Reads,
                name: param.name,
            }
        });
        let note = note.into_iter().chain(guessed).reduce(|a, b| format!("{a} {b}"));
        output::Declaration { kind, name, comment, note, params: params.collect() }
    }
}
