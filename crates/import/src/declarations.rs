//! The game's tasks and the events of all inputs. A game implements each task once, so a task has
//! one signature in every output, which is known only when all its uses have been seen.

use std::collections::HashMap;

use spinney_lang::ir::Type;
use spinney_lang::limits::PARAMS;

use crate::guess;
use crate::literal::Literal;
use crate::names::{Names, snake_case};

/// In the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Event,
    Query,
    Condition,
    Action,
}

/// What the first use of a task or an event says about it.
pub struct Request<'a> {
    pub kind: Kind,
    /// Equal for all uses.
    pub key: &'a str,
    /// What its name is made from.
    pub wanted: &'a str,
    /// Its name in the source, for a comment.
    pub origin: Option<&'a str>,
    /// What `kind` was guessed from.
    pub guessed_from: Option<&'static str>,
    /// The fields that it writes, if the user has said.
    pub out: Option<&'a [String]>,
}

impl<'a> Request<'a> {
    pub fn new(kind: Kind, key: &'a str, wanted: &'a str) -> Self {
        Self { kind, key, wanted, origin: None, guessed_from: None, out: None }
    }
}

pub struct Argument<'a> {
    pub field: &'a str,
    /// What the parameter's name is made from.
    pub wanted: &'a str,
    pub ty: Type,
    pub text: String,
    pub is_variable: bool,
}

/// One use of a declaration.
pub struct Call {
    pub id: usize,
    /// The built-in node that takes the event or the query.
    pub node: &'static str,
    /// The index of the parameter, the expression, and whether that is a variable.
    args: Vec<(usize, String, bool)>,
}

struct Param {
    field: String,
    name: String,
    ty: Type,
    zero: String,
    /// The first literal given, and the number of uses that give it.
    usual: Option<(String, usize)>,
    bound_uses: usize,
    /// Whether a use gives it a literal other than `zero`.
    is_read: bool,
    out: bool,
}

pub struct Declaration {
    pub kind: Kind,
    pub name: String,
    pub origin: Option<String>,
    guessed_from: Option<&'static str>,
    given_out: Option<Vec<String>>,
    params: Vec<Param>,
    param_names: Names,
    uses: usize,
}

pub struct Declarations {
    /// Of tasks and trees.
    pub names: Names,
    event_names: Names,
    ids: HashMap<(Kind, String), usize>,
    pub items: Vec<Declaration>,
}

impl Declarations {
    pub fn new(names: Names) -> Self {
        Self { names, event_names: Names::default(), ids: HashMap::new(), items: Vec::new() }
    }

    /// Begins a use. `node` is the built-in around an event or a query.
    pub fn call(&mut self, node: &'static str, request: Request) -> Call {
        let id = *self.ids.entry((request.kind, request.key.to_owned())).or_insert_with(|| {
            let mut param_names = Names::default();
            // The word after `abort:` is not an expression.
            param_names.claim("abort", "value");
            self.items.push(Declaration {
                kind: request.kind,
                name: match request.kind {
                    Kind::Event => self.event_names.claim(request.wanted, "event"),
                    _ => self.names.claim(request.wanted, "task"),
                },
                origin: request.origin.map(str::to_owned),
                guessed_from: request.guessed_from,
                given_out: request.out.map(<[String]>::to_vec),
                params: Vec::new(),
                param_names,
                uses: 0,
            });
            self.items.len() - 1
        });
        self.items[id].uses += 1;
        Call { id, node, args: Vec::new() }
    }

    /// Adds an argument to a use, unless there is no room for its parameter.
    pub fn pass(&mut self, call: &mut Call, argument: Argument) -> bool {
        let Declaration { params, param_names, .. } = &mut self.items[call.id];
        let Argument { field, wanted, ty, text, is_variable } = argument;
        let is_free = |index| call.args.iter().all(|arg| arg.0 != index);
        let fits = |index: &usize| params[*index].field == field && params[*index].ty == ty;
        let index = (0..params.len()).filter(fits).find(|&it| is_free(it)).unwrap_or(params.len());
        // One is kept back, as an event takes up an argument of the node that sends it.
        if index == PARAMS - 1 {
            return false;
        } else if index == params.len() {
            params.push(Param {
                field: field.to_owned(),
                name: param_names.claim(wanted, "value"),
                ty,
                zero: Literal::zero(ty).text(),
                usual: None,
                bound_uses: 0,
                is_read: false,
                out: false,
            });
        }
        let param = &mut params[index];
        if is_variable {
            param.bound_uses += 1;
        } else {
            let (usual, uses) = param.usual.get_or_insert_with(|| (text.clone(), 0));
            *uses += usize::from(*usual == text);
            param.is_read |= text != param.zero;
        }
        call.args.push((index, text, is_variable));
        true
    }

    /// Settles the defaults and the `out` parameters, once all uses are known.
    pub fn finish(&mut self) {
        for item in self.items.iter_mut().filter(|item| item.kind != Kind::Event) {
            let produces = item.kind == Kind::Action && guess::produces(&item.name);
            for param in &mut item.params {
                let is_listed =
                    |name: &String| snake_case(name) == param.name || *name == param.field;
                let is_target = param.name == "target_game_object";
                param.out = match &item.given_out {
                    Some(listed) => listed.iter().any(is_listed),
                    None if guess::is_output(&param.field) => !param.is_read,
                    None => produces && !is_target && param.bound_uses == item.uses,
                };
                // A string says what a use does, so it stays there.
                let everywhere = item.uses > 1 && param.ty != Type::STRING;
                param.usual.take_if(|usual| !everywhere || usual.1 != item.uses);
            }
        }
    }

    /// A use as it is written.
    pub fn text(&self, call: &Call) -> String {
        let Declaration { name, params, kind, .. } = &self.items[call.id];
        let given = |index| call.args.iter().find(|arg| arg.0 == index);
        let args = params.iter().enumerate().filter_map(|(index, param)| {
            let text = match (given(index), call.node) {
                (arg, "send") => arg.map_or(&param.zero, |arg| &arg.1),
                (Some((_, text, true)), _) => text,
                (Some((_, text, _)), _) if !param.out && text != param.default() => text,
                _ => return None,
            };
            Some((index, &*param.name, &**text))
        });
        let args = arguments(args);
        match kind {
            Kind::Event => applied(call.node, std::iter::once(name.clone()).chain(args)),
            Kind::Query => format!("{}({name}())", call.node),
            Kind::Condition | Kind::Action => applied(name, args),
        }
    }
}

impl Param {
    fn default(&self) -> &String {
        self.usual.as_ref().map_or(&self.zero, |usual| &usual.0)
    }
}

impl Declaration {
    pub fn text(&self) -> String {
        let params = self.params.iter().map(|param| match (self.kind, param.out) {
            (Kind::Event, _) => format!("{}: {}", param.name, param.ty),
            (_, true) => format!("out {}: {}", param.name, param.ty),
            (_, false) => format!("{}: {} = {}", param.name, param.ty, param.default()),
        });
        let signature = applied(&self.name, params);
        match self.kind {
            Kind::Event => format!("event {signature}"),
            Kind::Query => format!("query {signature} -> float"),
            Kind::Condition => format!("condition {signature}"),
            Kind::Action => format!("action {signature}"),
        }
    }

    /// What was guessed about it, as a note.
    pub fn guess(&self) -> Option<String> {
        let noun = if self.kind == Kind::Condition { "a condition" } else { "an action" };
        let kind = self.guessed_from.map(|from| format!("Guessed to be {noun}, from {from}."));
        let written: Vec<String> = (self.params.iter())
            .filter(|param| param.out && self.given_out.is_none())
            .map(|param| format!("`{}`", param.name))
            .collect();
        let out =
            (!written.is_empty()).then(|| format!("Guessed to write {}.", written.join(", ")));
        kind.into_iter().chain(out).reduce(|kind, out| format!("{kind} {out}"))
    }
}

/// Arguments, from the index and name of each one's parameter and its expression. They are named,
/// except for those at the start that would only say the name twice.
pub fn arguments<'a>(args: impl Iterator<Item = (usize, &'a str, &'a str)>) -> Vec<String> {
    let mut positional = true;
    let write = |(position, (index, name, text)): (usize, (usize, &str, &str))| {
        positional &= position == index && name == text;
        if positional { text.to_owned() } else { format!("{name}: {text}") }
    };
    args.enumerate().map(write).collect()
}

/// `name`, with parentheses if there is something to put in them.
pub fn applied(name: &str, args: impl IntoIterator<Item = String>) -> String {
    let args: Vec<String> = args.into_iter().collect();
    if args.is_empty() { name.to_owned() } else { format!("{name}({})", args.join(", ")) }
}
