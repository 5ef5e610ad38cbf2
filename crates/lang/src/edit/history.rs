//! A text with undo and redo.

use std::collections::VecDeque;

/// The most steps that can be undone.
const STEPS: usize = 1000;

/// A text and the steps that led to it. Each step stores only the stretch that it changed.
#[derive(Clone, Debug, Default)]
pub struct History {
    text: String,
    done: VecDeque<Step>,
    undone: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    at: usize,
    removed: String,
    inserted: String,
}

impl Step {
    fn between(old: &str, new: &str) -> Self {
        let same = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
        let at: usize = old.chars().zip(new.chars()).map_while(same).sum();
        let (old, new) = (&old[at..], &new[at..]);
        let tail: usize = old.chars().rev().zip(new.chars().rev()).map_while(same).sum();
        let middle = |text: &str| text[..text.len() - tail].to_owned();
        Self { at, removed: middle(old), inserted: middle(new) }
    }

    /// Takes the step back, and gives the step that makes it again.
    fn revert(self, text: &mut String) -> Self {
        text.replace_range(self.at..self.at + self.inserted.len(), &self.removed);
        Self { at: self.at, removed: self.inserted, inserted: self.removed }
    }
}

impl History {
    /// Begins with nothing to undo.
    pub fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// The text as it is now.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Changes the text in one step, unless it is the same. Gives whether it made a step.
    pub fn push(&mut self, text: String) -> bool {
        if text == self.text {
            return false;
        }
        if self.done.len() == STEPS {
            self.done.pop_front();
        }
        self.done.push_back(Step::between(&self.text, &text));
        self.undone.clear();
        self.text = text;
        true
    }

    /// Changes the text as part of the last step, as when typing goes on. Gives whether anything
    /// is left of that step.
    pub fn amend(&mut self, text: String) -> bool {
        self.undo();
        self.undone.clear();
        self.push(text)
    }

    /// Takes back the last step, if there is one.
    pub fn undo(&mut self) {
        self.undone.extend(self.done.pop_back().map(|step| step.revert(&mut self.text)));
    }

    /// Makes again the step that was last undone, if there is one.
    pub fn redo(&mut self) {
        self.done.extend(self.undone.pop().map(|step| step.revert(&mut self.text)));
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }
}
