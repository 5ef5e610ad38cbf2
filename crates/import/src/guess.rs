//! Guesses what a saved file doesn't say: which leaves are conditions, and which fields are written.

use std::collections::HashMap;

use crate::map::abort_of;
use crate::model::{Behavior, Task, Value};
use crate::names::snake_case;

/// First words of a question.
const QUESTIONS: &str = "is are was can cannot could has have should does did will needs within \
    in if not check compare";
/// Words that mark a question wherever they stand.
const MARKS: &str = "is has can within condition conditional conditionals conditions comparison";
/// First words of a command that gives a result.
const PRODUCERS: &str = "get find select choose pick random calculate compute search update set";
/// First words of other commands.
const COMMANDS: &str = "move go seek flee follow pursue patrol wander chase attack shoot fire play \
    stop start look turn rotate wait send reset do use spawn destroy add remove log walk run jump \
    hide evade retreat dodge aim reload heal say talk take open close enable disable";
/// Words in the name of a field that is written.
const OUTPUTS: &str = "store stored result returned return out output found";

/// The one place that outweighs a name.
const AS_CONDITIONAL: &str = "its use as another task's conditional";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

fn has_word(name: &str, list: &str) -> bool {
    snake_case(name).split('_').any(|word| among(list, word))
}

/// Whether a field's name says that it is written.
pub fn is_output(field: &str) -> bool {
    has_word(field, OUTPUTS)
}

/// Whether an action's name says that it writes the variables that it is given.
pub fn produces(task: &str) -> bool {
    has_word(task, PRODUCERS)
}

/// The leaves that stand where only a condition makes sense, by type.
pub struct Guesses<'a>(HashMap<&'a str, &'static str>);

impl<'a> Guesses<'a> {
    pub fn new(behaviors: impl Iterator<Item = &'a Behavior>) -> Self {
        let mut places = HashMap::new();
        for parent in behaviors.flat_map(Behavior::tasks) {
            for value in
                parent.values("conditionalTask").iter().chain(parent.values("conditionals"))
            {
                if let Value::Task(inner) = value {
                    places.insert(&*inner.type_name, AS_CONDITIONAL);
                }
            }
            let (place, leaf) = match &parent.children[..] {
                [only] if parent.is("Inverter") => ("its place under an Inverter", only),
                [first, _, ..] if abort_of(parent) != "none" => {
                    ("its place at the head of a branch with an abort type", first)
                }
                _ => continue,
            };
            places.entry(&*leaf.type_name).or_insert(place);
        }
        Self(places)
    }

    /// Whether a leaf is a condition, and what says so.
    pub fn is_condition(&self, task: &Task) -> (bool, &'static str) {
        let name = snake_case(task.short_type());
        let first = name.split('_').next().unwrap_or("");
        let place = self.0.get(&*task.type_name);
        if place == Some(&AS_CONDITIONAL) {
            (true, AS_CONDITIONAL)
        } else if among(COMMANDS, first) || among(PRODUCERS, first) {
            (false, "its name")
        } else if among(QUESTIONS, first) || has_word(&task.type_name, MARKS) {
            (true, "its name")
        } else {
            (place.is_some(), place.copied().unwrap_or("its name and place"))
        }
    }
}
