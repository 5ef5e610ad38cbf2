//! Turns one tree's tasks into nodes.

mod aborts;
mod composites;
mod decorators;
mod events;
mod formulas;
mod game_tasks;
mod guards;
mod leaves;
mod references;

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

pub use aborts::abort_of;
pub use formulas::formula_fields;
use spinney_lang::ir::Type;

use crate::declarations::Declarations;
use crate::guess::Guesses;
use crate::links::Links;
use crate::literal::Literal;
use crate::model::{Behavior, Operand, Task};
use crate::names::excerpt;
use crate::node::Node;
use crate::overrides::Overrides;
use crate::report::Note;
use crate::variables::{Saved, Variables};

/// What all trees of a run share.
pub struct Context<'a> {
    pub overrides: &'a Overrides,
    pub guesses: Guesses<'a>,
    pub links: &'a Links,
    pub globals: Variables,
    pub declarations: Declarations,
    /// By source; `None` until it is mapped.
    pub mapped: Vec<Option<Mapped>>,
}

/// A `tree` of the output.
pub struct Root {
    pub name: String,
    pub node: Node,
    /// The indexes of the variables that it uses.
    pub uses: BTreeSet<usize>,
}

/// A source's part of the output.
#[derive(Default)]
pub struct Mapped {
    /// The main tree, then the detached branches.
    pub roots: Vec<Root>,
    pub variables: Variables,
    /// The indexes of the globals that it uses.
    pub globals: BTreeSet<usize>,
    /// The sources that it refers to.
    pub imports: BTreeSet<usize>,
    pub notes: Vec<String>,
}

struct Mapper<'a, 'b> {
    cx: &'b mut Context<'a>,
    /// The name of the main tree.
    name: &'b str,
    out: Mapped,
    /// The variables used by the tree at hand.
    uses: BTreeSet<usize>,
    /// The notes on the task at hand.
    notes: Vec<String>,
    /// The notes that hold for every task of a kind, and have been made.
    said: HashSet<&'static str>,
    interrupts: events::Interrupts,
    guards: guards::Guards,
}

pub fn map(behavior: &Behavior, name: &str, cx: &mut Context) -> Mapped {
    let mut mapper = Mapper {
        cx,
        name,
        out: Mapped { notes: behavior.notes.clone(), ..Mapped::default() },
        uses: BTreeSet::new(),
        notes: Vec::new(),
        said: HashSet::new(),
        interrupts: events::Interrupts::new(behavior),
        guards: guards::Guards::new(behavior),
    };
    mapper.declare(&behavior.variables);
    let mut main = mapper.root(name.to_owned(), &behavior.root);
    if behavior.restarts {
        let comment = "Restart When Complete".to_owned();
        main.node = Node { comment, ..Node::parent("repeat", [main.node]) };
    }
    mapper.out.roots.push(main);
    for task in &behavior.detached {
        let wanted = format!("{name} {}", task.label().unwrap_or("detached"));
        let name = mapper.cx.declarations.names.claim(&wanted, "tree");
        let mut root = mapper.root(name, task);
        root.node.notes.insert(0, note(task, "A detached branch, which nothing runs.".into()));
        mapper.out.roots.push(root);
    }
    mapper.out
}

fn note(task: &Task, message: String) -> Note {
    Note { place: Some(format!("{} (task {})", excerpt(task.title()), task.id)), message }
}

impl Mapper<'_, '_> {
    fn declare(&mut self, variables: &[Operand]) {
        for (index, operand) in variables.iter().enumerate() {
            let fault = match &operand.variable {
                None => "has no name",
                Some(name) if self.out.variables.find(name, operand.literal.ty()).is_some() => {
                    "repeats an earlier one"
                }
                Some(name) => {
                    let saved = Rc::new(Saved::new(name, name, operand));
                    self.out.variables.add(saved, Some(&self.cx.globals));
                    continue;
                }
            };
            self.out.notes.push(format!("Variable {} {fault}, and is left out.", index + 1));
        }
    }

    fn root(&mut self, name: String, task: &Task) -> Root {
        let mut nodes = Vec::new();
        self.branch(task, false, &mut nodes);
        Root { name, node: Node::all(nodes), uses: std::mem::take(&mut self.uses) }
    }

    /// Adds the nodes of a task to `siblings`. `may_vanish` is whether leaving it out is the same
    /// to its parent as a success. This alone recurses, so it keeps little on the stack.
    fn branch(&mut self, task: &Task, may_vanish: bool, siblings: &mut Vec<Node>) {
        let skips_successes =
            ["Sequence", "RandomSequence", "Parallel"].iter().any(|it| task.is(it))
                && task.children.iter().any(|child| !child.disabled);
        let mut children = Vec::new();
        for child in &task.children {
            self.branch(child, skips_successes, &mut children);
        }
        self.task(task, children, may_vanish, siblings);
    }

    fn task(
        &mut self,
        task: &Task,
        children: Vec<Node>,
        may_vanish: bool,
        siblings: &mut Vec<Node>,
    ) {
        let mut nodes = if children.is_empty() && task.field("externalBehaviors").is_some() {
            self.reference(task)
        } else {
            vec![self.node(task, children)]
        };
        if task.takes_a_tick {
            self.note("Instant was off. Here the next node starts in the same tick.");
        }
        if task.disabled && !may_vanish {
            self.note("A disabled task counted as a success, which `succeed` keeps.");
        }
        nodes.iter_mut().for_each(|node| node.disabled = task.disabled);
        if let Some(first) = nodes.first_mut() {
            first.label = task.label().map(str::to_owned).or(first.label.take());
            first.comment.insert_str(0, &task.comment);
            first.notes.extend(self.notes.drain(..).map(|message| note(task, message)));
        }
        if task.disabled && !may_vanish {
            nodes.push(Node::leaf("succeed"));
            nodes = vec![Node::parent("sequence", nodes)];
        }
        siblings.extend(nodes);
    }

    fn node(&mut self, task: &Task, children: Vec<Node>) -> Node {
        if let Some(name) = composites::native(task) {
            self.composite(task, name, children)
        } else if decorators::is_native(task) {
            self.decorator(task, children)
        } else if children.is_empty() {
            self.leaf(task)
        } else {
            self.game_parent(task, children)
        }
    }

    fn note(&mut self, message: impl Into<String>) {
        self.notes.push(message.into());
    }

    /// Makes a note at the first task that it holds for.
    fn note_once(&mut self, message: &'static str) {
        if self.said.insert(message) {
            self.note(message);
        }
    }

    /// The name of a variable of this tree, which is added if it is new.
    fn local(&mut self, saved: Rc<Saved>) -> String {
        let index = self.out.variables.add(saved, Some(&self.cx.globals));
        self.uses.insert(index);
        self.out.variables.items[index].name.clone()
    }

    /// The name of the variable that an operand is bound to.
    fn variable(&mut self, operand: &Operand) -> Option<String> {
        let name = operand.variable.as_ref()?;
        if operand.global {
            let index = self.cx.globals.find(name, operand.literal.ty())?;
            self.out.globals.insert(index);
            return Some(self.cx.globals.items[index].name.clone());
        }
        let known = self.out.variables.find(name, operand.literal.ty());
        let known = known.map(|index| self.out.variables.items[index].saved.clone());
        Some(self.local(known.unwrap_or_else(|| Rc::new(Saved::new(name, name, operand)))))
    }

    fn expression(&mut self, field: &str, operand: &Operand) -> String {
        self.variable(operand).unwrap_or_else(|| {
            let loss = operand.literal.loss();
            self.notes.extend(loss.map(|loss| format!("`{}` {loss}.", excerpt(field))));
            operand.literal.text()
        })
    }

    /// The expression of a field, if it has the type `ty`.
    fn read(&mut self, task: &Task, field: &str, ty: Type) -> Option<String> {
        let operand = task.operand(field).filter(|operand| operand.literal.ty() == ty)?;
        Some(self.expression(field, operand))
    }

    /// The expression of a field, or else `default`, with a note.
    fn read_or(&mut self, task: &Task, field: &str, default: Literal) -> String {
        self.read(task, field, default.ty()).unwrap_or_else(|| {
            self.note(format!("`{field}` could not be read, and is taken as {}.", default.text()));
            default.text()
        })
    }

    /// The expression of a `bool` field, which is false if absent.
    fn flag(&mut self, task: &Task, field: &str) -> String {
        self.read(task, field, Type::BOOL).unwrap_or_else(|| "false".to_owned())
    }

    fn note_seed(&mut self, task: &Task) {
        if task.flag("useSeed") != Some(false) {
            self.note("Its own seed is left out. Here the game seeds each agent.");
        }
    }
}

/// `choose(test, a, b)`, worked out if `test` is a literal.
fn choose(test: &str, a: &str, b: &str) -> String {
    match test {
        "true" => a.to_owned(),
        "false" => b.to_owned(),
        _ => format!("choose({test}, {a}, {b})"),
    }
}

/// A node that runs `yes` if `test` is true, and else `no`. Neither may fail.
fn if_else(test: &str, yes: Node, no: Node) -> Node {
    Node::parent(
        "selector",
        [Node::parent("sequence", [Node::leaf(format!("if {test}")), yes]), no],
    )
}
