//! Names, values and times as sentences give them. Users' text is made short and printable here.

use spinney::Value;
use spinney_lang::catalogue::Builtin;
use spinney_lang::ir::NodeKind;
use spinney_lang::printable;

use crate::Reason;
use crate::format::{Change, Who};
use crate::model::Model;

/// The most characters of a label, an expression or a string.
const MOST_CHARACTERS: usize = 100;
/// The most items of any list.
pub const MOST_LISTED: usize = 12;

pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", one_line(&text[..end])),
        None => one_line(text),
    }
}

/// `a`, `a and b`, `a, b and c`, `a, b and 3 more`.
pub fn listed<T>(items: impl ExactSizeIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let mut words: Vec<_> = items.take(MOST_LISTED).map(show).collect();
    words.extend((more > 0).then(|| format!("{more} more")));
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} and {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn value(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{:?}", shortened(text)),
        Value::List(items) => {
            let mut words: Vec<_> = items.iter().take(MOST_LISTED).map(self::value).collect();
            words.extend((items.len() > MOST_LISTED).then(|| format!("… {} in all", items.len())));
            format!("[{}]", words.join(", "))
        }
        // An enum's names come from the file too.
        _ => shortened(&value.to_string()),
    }
}

/// To a hundredth, except that a time which is not zero never reads as zero.
pub fn seconds(nanos: u64) -> String {
    let step = if nanos < 10_000_000 { 1e4 } else { 1e2 };
    format!("{} s", (nanos as f64 / 1e9 * step).round() / step)
}

pub fn who(agent: Who) -> String {
    match agent {
        Who::Agent(number) => format!("agent {number}"),
        Who::Slot(slot) => format!("the agent in slot {slot}"),
    }
}

/// `on tick 3`.
pub fn on(tick: u64) -> String {
    if tick == 0 { "before the recording began".to_owned() } else { format!("on tick {tick}") }
}

/// For what the game does between ticks.
pub fn before(tick: u64) -> String {
    if tick == 0 { on(0) } else { format!("before tick {tick}") }
}

pub fn since(tick: u64) -> String {
    if tick == 0 { format!("since {}", on(0)) } else { format!("since tick {tick}") }
}

/// Capitalizes a sentence that begins with "the". A name keeps its case.
pub fn sentence(text: String) -> String {
    text.strip_prefix("the ").map_or_else(|| text.clone(), |rest| format!("The {rest}"))
}

impl Model {
    /// A node's label in quotes, the name of a task or a tree, the text of a built-in leaf, or else
    /// its kind and line.
    pub fn title(&self, node: usize) -> String {
        let (source, Some(info)) = (&self.nodes[node], self.tree.node(node)) else {
            return String::new();
        };
        match (info.label(), source.kind) {
            (Some(label), _) => format!("\"{}\"", shortened(label)),
            (None, NodeKind::Builtin(builtin)) if builtin.category().has_children() => {
                format!("the {} on line {}", builtin.name(), info.place().1)
            }
            (None, NodeKind::Builtin(builtin)) if builtin != Builtin::Idle => {
                let text =
                    &self.module().files[source.span.file as usize].text[source.span.range()];
                let words: Vec<_> = text.split_whitespace().take(MOST_CHARACTERS).collect();
                format!("`{}`", shortened(&words.join(" ")))
            }
            (None, _) => shortened(info.name()),
        }
    }

    /// The node that best stands for a branch: the first with a name of its own under any
    /// decorators, or else the one that they decorate.
    pub fn face(&self, branch: usize) -> usize {
        let stands_for_it = |&node: &usize| {
            self.nodes[node].label.is_some()
                || matches!(self.nodes[node].kind, NodeKind::Task(_) | NodeKind::Subtree(_))
                || !self.is_decorator(node)
        };
        self.way_down(branch).find(stands_for_it).unwrap_or(branch)
    }

    pub fn branch_title(&self, branch: usize) -> String {
        self.title(self.face(branch))
    }

    /// The title of the node that did an abort: a branch that won, or an ancestor.
    pub fn aborter(&self, by: usize, reason: Reason) -> String {
        match reason {
            Reason::Displaced | Reason::Outscored => self.branch_title(by),
            _ => self.title(by),
        }
    }

    /// How a watch changed, to follow its node's title.
    pub fn change(&self, watch: usize, change: Change) -> &'static str {
        match (change, self.builtin(watch)) {
            (Change::Edited, _) => "was edited",
            (Change::PutBack, _) => "had its value put back by a quiet retry",
            (Change::OtherEntity, _) => "found another entity",
            (_, Some(Builtin::Cooldown)) => "ran out",
            (_, Some(Builtin::Claim)) => "can have a slot",
            (Change::ToSuccess, Some(Builtin::Best)) => "found an item",
            (Change::ToFailure, Some(Builtin::Best)) => "no longer finds an item",
            _ if self.nature(watch).refuses => "no longer refuses",
            _ if self.event(watch).is_some() => "has a new event",
            (Change::ToSuccess, Some(Builtin::If)) => "went from false to true",
            (Change::ToFailure, Some(Builtin::If)) => "went from true to false",
            (Change::ToSuccess, _) => "went from failure to success",
            (Change::ToFailure, _) => "went from success to failure",
        }
    }

    pub fn var_name(&self, var: usize) -> &str {
        &self.vars[var].name
    }
}
