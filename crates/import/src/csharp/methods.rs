//! Which shared fields a task's code writes.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::nodes::{ScriptText, children};

/// The methods of a list that change it.
const CHANGES: &str =
    "Add AddRange Insert InsertRange Remove RemoveAt RemoveAll RemoveRange Clear Sort Reverse";
/// How the names begin of other classes' methods that only look at their arguments.
const LOOKS: &str = "Log Format Concat Equals ReferenceEquals IsNull IsNotNull Assert nameof print";

/// A method, or an accessor of a property.
#[derive(Debug, Default)]
pub struct Method {
    /// That of a setter is `set NAME`.
    name: String,
    /// Whether Behavior Designer calls it while the tree runs.
    is_entry: bool,
    is_override: bool,
    /// Every name in it, some of which are methods that it calls.
    mentions: HashSet<String>,
    /// The fields whose `Value` it changes. One within another is `outer.inner`.
    writes: HashSet<String>,
    writes_a_parameter: bool,
    /// The name of a method, and a field that it is handed whole.
    hands: Vec<(String, String)>,
}

impl Method {
    pub fn new(source: ScriptText, node: Node) -> Self {
        let name = source.field(node, "name");
        // The editor's Reset button calls `OnReset`, which sets every field.
        let runs = name != "OnReset";
        Self {
            is_entry: runs && name.starts_with("On"),
            is_override: runs && source.has_modifier(node, "override"),
            ..Self::read(source, node, name.to_owned())
        }
    }

    /// Whether it is the method that every task has.
    pub fn is_update(&self) -> bool {
        self.name == "OnUpdate"
    }

    pub fn accessors(source: ScriptText, property: Node) -> Vec<Self> {
        let name = source.field(property, "name");
        let accessors = property.child_by_field_name("accessors").into_iter().flat_map(children);
        (accessors.chain(property.child_by_field_name("value")).take(3))
            .map(|node| match source.field(node, "name") {
                "set" => Self::read(source, node, format!("set {name}")),
                _ => Self::read(source, node, name.to_owned()),
            })
            .collect()
    }

    fn read(source: ScriptText, node: Node, name: String) -> Self {
        let mut method = Self { name, ..Self::default() };
        let (mut parameters, mut locals) = (HashSet::new(), HashSet::new());
        // Expressions whose `Value` changes, and those that are arguments, with the callee.
        let (mut changed, mut handed) = (Vec::new(), Vec::new());
        let mut stack = vec![node];
        while let Some(node) = stack.pop() {
            let parts = children(node);
            match node.kind() {
                // A coroutine may be started by its name in a string.
                "identifier" | "string_literal_content" => {
                    method.mentions.insert(source.name(node).to_owned());
                }
                "parameter" => _ = parameters.insert(source.field(node, "name")),
                "variable_declarator" => _ = locals.insert(source.field(node, "name")),
                "assignment_expression"
                | "prefix_unary_expression"
                | "postfix_unary_expression" => {
                    for target in assigned(source, node) {
                        method.mentions.insert(format!("set {}", last_name(source, target)));
                        changed.extend(holder(source, target));
                    }
                }
                "invocation_expression" => {
                    let [function, args] = parts[..] else { continue };
                    let callee = last_name(source, function);
                    let receiver = function.child_by_field_name("expression");
                    if callee == "SetValue" {
                        changed.extend(receiver);
                    } else if CHANGES.split(' ').any(|it| it == callee) {
                        changed.extend(receiver.and_then(|it| holder(source, it)));
                    }
                    let args = children(args).into_iter().filter_map(|it| children(it).pop());
                    handed.extend(args.map(|arg| (callee, arg)));
                }
                _ => {}
            }
            stack.extend(parts);
        }
        let field = |node| {
            let path = source.type_name(node).path;
            let first = path.split('.').next()?;
            let is_hidden = parameters.contains(first) || locals.contains(first);
            let own = ["this.", "base."].iter().find_map(|it| path.strip_prefix(it));
            (!is_hidden).then(|| own.unwrap_or(&path).to_owned())
        };
        method.writes_a_parameter = changed.iter().any(|&it| parameters.contains(source.name(it)));
        method.writes = changed.into_iter().filter_map(field).collect();
        let hand = |(callee, arg): (&str, _)| Some((callee.to_owned(), field(arg)?));
        method.hands = handed.into_iter().filter_map(hand).collect();
        method
    }
}

/// What an assignment, a `++` or a `--` changes.
fn assigned<'a>(source: ScriptText, node: Node<'a>) -> Vec<Node<'a>> {
    let steps = || node.children(&mut node.walk()).any(|it| matches!(source.text(it), "++" | "--"));
    match children(node).first() {
        Some(&tuple) if tuple.kind() == "tuple_expression" => {
            children(tuple).into_iter().filter_map(|it| children(it).pop()).collect()
        }
        Some(&target) if node.kind() == "assignment_expression" || steps() => vec![target],
        _ => Vec::new(),
    }
}

/// The `x` of `x.Value` or `x.Value[i]`.
fn holder<'a>(source: ScriptText, mut node: Node<'a>) -> Option<Node<'a>> {
    if node.kind() == "element_access_expression" {
        node = node.child_by_field_name("expression")?;
    }
    (node.kind() == "member_access_expression" && source.field(node, "name") == "Value")
        .then(|| node.child_by_field_name("expression"))?
}

/// The `x` of `x`, `this.x` or `x<T>`, or else `""`.
fn last_name<'a>(source: ScriptText<'a>, node: Node) -> &'a str {
    let name = match node.kind() {
        "identifier" | "generic_name" => source.name(node),
        "member_access_expression" => source.field(node, "name"),
        _ => "",
    };
    name.split('<').next().unwrap_or(name)
}

/// What a task's code does while the tree runs.
#[derive(Debug, Default)]
pub struct Effects {
    /// The names of the fields that it may write.
    pub writes: HashSet<String>,
    /// Whether it may return `TaskStatus.Running`.
    pub may_run: bool,
}

impl Effects {
    /// `methods` are those of a class and its bases. A base's helper counts only if it is called.
    pub fn new<'a>(methods: impl Iterator<Item = &'a Method>) -> Self {
        let mut by_name: HashMap<&str, Vec<&Method>> = HashMap::new();
        methods.for_each(|method| by_name.entry(&method.name).or_default().push(method));
        let writes_parameter: HashMap<&str, bool> = (by_name.iter())
            .map(|(&name, methods)| (name, methods.iter().any(|it| it.writes_a_parameter)))
            .collect();
        // Code that isn't here may write what it is handed.
        let may_write = |callee: &str| {
            let unknown = || !LOOKS.split(' ').any(|it| callee.starts_with(it));
            writes_parameter.get(callee).copied().unwrap_or_else(unknown)
        };
        let mut effects = Self::default();
        // What is only ever overridden here is declared, and called, by a base that has no script.
        let entries = (by_name.iter())
            .filter(|(_, methods)| methods.iter().all(|it| it.is_entry || it.is_override));
        let mut reached: Vec<&str> = entries.map(|(&name, _)| name).collect();
        while let Some(name) = reached.pop() {
            for method in by_name.remove(name).unwrap_or_default() {
                let handed = method.hands.iter().filter(|it| may_write(&it.0)).map(|it| &it.1);
                effects.writes.extend(method.writes.iter().chain(handed).cloned());
                effects.may_run |= method.is_update() && method.mentions.contains("Running");
                reached.extend(method.mentions.iter().map(String::as_str));
            }
        }
        effects
    }
}
