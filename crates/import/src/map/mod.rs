//! Turns Behavior Designer's tasks into nodes, declarations and files.

mod aborts;
mod composites;
mod declarations;
mod decorators;
mod enums;
mod events;
mod files;
mod formulas;
mod game_tasks;
mod guards;
mod guess;
mod leaves;
mod links;
mod references;
mod variables;

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

pub use files::{Plan, Planned};
pub use links::settle_externals;
use spinney_lang::catalogue::Builtin;
use spinney_lang::limits::PARAMS;

use self::declarations::Declarations;
use self::guess::Survey;
use self::links::Links;
use self::variables::{Saved, Variables};
use crate::csharp::Scripts;
use crate::model::{Behavior, Operand, Task, TreeFile, Value};
use crate::names::{Names, excerpt, snake_case};
use crate::output::{Expr, Node};
use crate::overrides::Overrides;
use crate::report::Note;
use crate::value::{Literal, Type};

/// What all trees of a run share.
struct Context<'a> {
    sources: &'a [TreeFile],
    scripts: &'a Scripts,
    overrides: &'a Overrides,
    survey: Survey<'a>,
    links: Links,
    globals: Variables,
    declarations: Declarations,
    /// By source; `None` until it is mapped.
    mapped: Vec<Option<Mapped>>,
}

/// A `tree` of the output.
struct Root {
    name: String,
    node: Node,
    /// The indexes of the variables that it uses.
    uses: BTreeSet<usize>,
    /// The names of those that it may write.
    writes: HashSet<String>,
}

/// A source's part of the output.
#[derive(Default)]
struct Mapped {
    /// The main tree, then the detached branches.
    roots: Vec<Root>,
    variables: Variables,
    /// The indexes of the globals that it uses.
    globals: BTreeSet<usize>,
    /// The sources that it refers to.
    imports: BTreeSet<usize>,
    notes: Vec<String>,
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
    interrupts: events::Interrupts,
    guards: guards::Guards,
}

/// `globals` are the saved global variables. Call [`settle_externals`] first.
pub fn map(
    sources: &[TreeFile],
    globals: &[Operand],
    scripts: &Scripts,
    overrides: &Overrides,
) -> Plan {
    let behaviors = || sources.iter().map(|source| &source.behavior);
    let mut names = Names::of_definitions();
    let mut tree_names = vec![String::new(); sources.len()];
    // A prefab is often named like the external tree that it runs, which keeps the plain name.
    for (is_user, noun) in [(false, "tree"), (true, "agent")] {
        let chosen = behaviors().enumerate().filter(|it| it.1.external.is_some() == is_user);
        chosen.for_each(|(index, it)| tree_names[index] = names.claim(&it.name, noun));
    }
    let operands = behaviors().flat_map(Behavior::tasks).flat_map(Task::operands);
    let mut cx = Context {
        sources,
        scripts,
        overrides,
        survey: Survey::new(behaviors()),
        links: Links::new(sources, overrides),
        globals: Variables::globals(globals, operands),
        declarations: Declarations::new(names),
        mapped: sources.iter().map(|_| None).collect(),
    };
    for index in cx.links.order.clone() {
        cx.mapped[index] = Some(map_one(&sources[index].behavior, &tree_names[index], &mut cx));
    }
    files::plan(cx)
}

fn map_one(behavior: &Behavior, name: &str, cx: &mut Context) -> Mapped {
    let mut mapper = Mapper {
        cx,
        name,
        out: Mapped { notes: behavior.notes.clone(), ..Mapped::default() },
        uses: BTreeSet::new(),
        notes: Vec::new(),
        interrupts: events::Interrupts::new(behavior),
        guards: guards::Guards::new(behavior),
    };
    mapper.declare(&behavior.variables);
    let mut main = match &behavior.root {
        Some(root) => mapper.root(name.to_owned(), root),
        None => mapper.external(behavior.external.as_deref().unwrap_or_default()),
    };
    if behavior.restarts {
        let comment = "Restart When Complete".to_owned();
        main.node = Node { comment, ..Node::parent(Builtin::Repeat, [main.node]) };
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
    Note::new(Some(format!("{} (task {})", excerpt(task.title()), task.id)), message)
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
        self.finish(name, Node::all(nodes))
    }

    fn finish(&mut self, name: String, node: Node) -> Root {
        let is_out = |id, param| self.cx.declarations.is_out(id, param);
        let writes =
            node.descendants().flat_map(|it| it.writes(is_out)).map(str::to_owned).collect();
        Root { name, node, uses: std::mem::take(&mut self.uses), writes }
    }

    /// The main tree of a component that runs an external one, whose variables it has too.
    fn external(&mut self, guid: &str) -> Root {
        let source = self.cx.links.by_guid.get(guid).map(|target| target.source);
        let name = self.name.to_owned();
        if let Some(source) = source
            && let Some(other) = &self.cx.mapped[source]
        {
            for variable in other.variables.items.iter().filter(|it| !it.saved.is_made_up()) {
                self.out.variables.add(variable.saved.clone(), Some(&self.cx.globals));
            }
            let behavior = &self.cx.sources[source].behavior;
            if let Some(root) =
                behavior.root.as_ref().filter(|_| other.roots[0].uses.len() > PARAMS)
            {
                self.out.notes.push(format!(
                    "This is a copy of `{}`, which has too many variables to take as parameters.",
                    other.roots[0].name
                ));
                self.interrupts = events::Interrupts::new(behavior);
                self.guards = guards::Guards::new(behavior);
                return self.root(name, root);
            }
        }
        let node = self.referred(&Task::default(), guid);
        self.out.notes.append(&mut self.notes);
        self.finish(name, node)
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
            nodes.push(Builtin::Succeed.into());
            nodes = vec![Node::parent(Builtin::Sequence, nodes)];
        }
        siblings.extend(nodes);
    }

    fn node(&mut self, task: &Task, children: Vec<Node>) -> Node {
        if let Some(name) = composites::native(task) {
            self.composite(task, name, children)
        } else if decorators::is_native(task) {
            self.decorator(task, children)
        } else if children.is_empty() && !self.is_game_parent(task) {
            self.leaf(task)
        } else {
            self.game_parent(task, children)
        }
    }

    fn note(&mut self, message: impl Into<String>) {
        self.notes.push(message.into());
    }

    /// The name of a variable of this tree, which is added if it is new.
    fn local(&mut self, saved: Rc<Saved>) -> String {
        let index = self.out.variables.add(saved, Some(&self.cx.globals));
        self.uses.insert(index);
        self.out.variables.items[index].name.clone()
    }

    /// The name of a new variable that starts with the literal in a task's field.
    fn made_up(&mut self, task: &Task, field: &str, operand: &Operand) -> String {
        let key = format!("\0{field} of {} {}", self.name, task.id);
        let wanted = format!("{} {}", task.title(), snake_case(field));
        self.local(Rc::new(Saved::new(&key, &wanted, operand)))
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

    /// The variable that a field of the type `ty` is bound to.
    fn target(&mut self, task: &Task, field: &str, ty: Type) -> Option<String> {
        self.variable(task.operand(field).filter(|operand| operand.literal.ty() == ty)?)
    }

    fn expression(&mut self, field: &str, operand: &Operand) -> Expr {
        self.variable(operand).map(Expr::Variable).unwrap_or_else(|| {
            let loss = operand.literal.loss();
            self.notes.extend(loss.map(|loss| format!("`{}` {loss}.", excerpt(field))));
            operand.literal.kept().into()
        })
    }

    /// The expression of a field, if it has the type `ty`.
    fn read(&mut self, task: &Task, field: &str, ty: Type) -> Option<Expr> {
        let operand = task.operand(field).filter(|operand| operand.literal.ty() == ty)?;
        Some(self.expression(field, operand))
    }

    /// The expression of a field, or else `default`, with a note.
    fn read_or(&mut self, task: &Task, field: &str, default: Literal) -> Expr {
        self.read(task, field, default.ty()).unwrap_or_else(|| {
            let shown = self.describe(&default);
            self.note(format!("`{field}` could not be read, and is taken as {shown}."));
            default.into()
        })
    }

    /// The expression of a `bool` field, which is false if absent.
    fn flag(&mut self, task: &Task, field: &str) -> Expr {
        self.read(task, field, Type::BOOL).unwrap_or(false.into())
    }

    /// What a field holds, for a note.
    fn show(&self, value: &Value) -> String {
        match value {
            Value::Operand(it) => {
                excerpt(&it.variable.clone().unwrap_or_else(|| self.describe(&it.literal)))
            }
            _ => "…".to_owned(),
        }
    }

    /// A value, for a note.
    fn describe(&self, literal: &Literal) -> String {
        match literal {
            Literal::Bool(value) => value.to_string(),
            Literal::Int(value) => value.to_string(),
            Literal::Float(value) => value.to_string(),
            Literal::Text(text) => format!("\"{}\"", excerpt(text)),
            Literal::Vec2(parts) => format!("{parts:?}"),
            Literal::Vec3(parts) => format!("{parts:?}"),
            Literal::Null => "none".to_owned(),
            Literal::Object(_) => "a Unity object".to_owned(),
            Literal::Member(id, index) => self.cx.scripts.enums()[*id].members[*index].0.clone(),
            Literal::Stray(_, text) | Literal::Foreign(text) => text.clone(),
            Literal::List(_, items) => {
                let items: Vec<String> = items.iter().map(|it| self.describe(it)).collect();
                format!("[{}]", items.join(", "))
            }
        }
    }

    fn note_seed(&mut self, task: &Task) {
        if task.flag("useSeed") != Some(false) {
            self.note("Its own seed is left out. Here the game seeds each agent.");
        }
    }
}
