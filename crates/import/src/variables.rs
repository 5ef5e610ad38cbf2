//! The variables of one tree, or the globals of all.

use std::collections::HashMap;
use std::rc::Rc;

use spinney_lang::ir::Type;

use crate::model::Operand;
use crate::names::{Names, excerpt, snake_case};

/// The part of a variable that every tree that inherits it shares.
pub struct Saved {
    /// The name that fields are bound by.
    pub key: String,
    /// What its name here is made from.
    pub wanted: String,
    pub ty: Type,
    pub value: String,
    pub tooltip: String,
    pub notes: Vec<String>,
}

impl Saved {
    pub fn new(key: &str, wanted: &str, operand: &Operand) -> Self {
        let mut notes = Vec::from_iter(operand.literal.loss().map(|loss| format!("It {loss}.")));
        if !operand.property.is_empty() {
            let property = excerpt(&operand.property);
            notes.push(format!("It mirrored the property {property}; the game has to copy that."));
        }
        Self {
            key: key.to_owned(),
            wanted: wanted.to_owned(),
            ty: operand.literal.ty(),
            value: operand.literal.text(),
            tooltip: operand.tooltip.clone(),
            notes,
        }
    }
}

pub struct Variable {
    pub name: String,
    pub saved: Rc<Saved>,
}

impl Variable {
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let Saved { wanted, notes, .. } = &*self.saved;
        let renamed = snake_case(wanted) != self.name;
        let renamed = renamed.then(|| format!("Its name was \"{}\".", excerpt(wanted)));
        renamed.into_iter().chain(notes.iter().cloned())
    }
}

/// A field of another type than the variable that it names gets a variable of its own, so that
/// the output always checks.
#[derive(Default)]
pub struct Variables {
    names: Names,
    indexes: HashMap<(String, Type), usize>,
    pub items: Vec<Variable>,
}

impl Variables {
    pub fn find(&self, key: &str, ty: Type) -> Option<usize> {
        self.indexes.get(&(key.to_owned(), ty)).copied()
    }

    /// Adds a variable unless it is there, under a name that none of `globals` has.
    pub fn add(&mut self, saved: Rc<Saved>, globals: Option<&Variables>) -> usize {
        *self.indexes.entry((saved.key.clone(), saved.ty)).or_insert_with(|| {
            let mut name = self.names.claim(&saved.wanted, "var");
            if globals.is_some_and(|globals| globals.names.has(&name)) {
                name.push('_');
            }
            self.items.push(Variable { name, saved });
            self.items.len() - 1
        })
    }

    /// The globals that `used` operands are bound to, with their values from `saved` if it has them.
    pub fn globals<'a>(saved: &[Operand], used: impl Iterator<Item = &'a Operand>) -> Self {
        let mut globals = Self::default();
        let mut add = |operand: &Operand, note: Option<&str>| {
            let Some(name) = &operand.variable else { return };
            let mut saved = Saved::new(name, name, operand);
            saved.notes.extend(note.map(str::to_owned));
            globals.add(Rc::new(saved), None);
        };
        saved.iter().for_each(|operand| add(operand, None));
        let note = "A global: its value is the copy saved with a task. It is shared within one \
                    crowd, and other agents see a write on their next tick.";
        used.filter(|operand| operand.global).for_each(|operand| add(operand, Some(note)));
        globals
    }
}
