//! The types of a tree's variables and events, which JavaScript's values don't carry.

use spinney::internal::{module, type_of};
use spinney::{Tree, Value};

use crate::wire::{Misfit, Reader};

/// Stands in where the tree declares no type, so that the engine gives its own error.
const UNPLACED: Value = Value::Bool(false);

/// A value for a file-level variable.
pub fn variable(tree: &Tree, name: &str, value: &[u8]) -> Result<Value, Misfit> {
    match module(tree).vars.iter().find(|var| var.name == name) {
        Some(var) => Reader(value).given().to(type_of(var.ty), &|| format!("variable `{name}`")),
        None => Ok(UNPLACED),
    }
}

/// The fields of an event: all the values that `values` has left.
pub fn fields(tree: &Tree, event: &str, mut values: Reader) -> Result<Vec<Value>, Misfit> {
    let declared = module(tree).events.iter().find(|it| it.name == event);
    let mut fields = Vec::new();
    while !values.0.is_empty() {
        let given = values.given();
        fields.push(match declared.and_then(|it| it.fields.get(fields.len())) {
            Some(it) => {
                given.to(type_of(it.ty), &|| format!("`{}` of event `{event}`", it.name))?
            }
            None => UNPLACED,
        });
    }
    Ok(fields)
}
