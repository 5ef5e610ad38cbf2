//! The types that one script declares, as they are written.

use std::rc::Rc;

use tree_sitter::{Node, Parser};

use super::constants::Constant;
use super::methods::Method;
use super::nodes::{ScriptText, TypeName, children};
use crate::limits;

/// A class, a struct or an enum, or one part of a `partial` one.
#[derive(Debug, Default)]
pub struct Declared {
    /// With its namespace and its enclosing classes, all parted by dots.
    pub name: String,
    pub type_params: Vec<String>,
    pub usings: Rc<Usings>,
    pub attributes: Vec<String>,
    pub bases: Vec<TypeName>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// Whether it may have more fields: past syntax that can't be parsed, or under an `#elif`.
    pub has_gaps: bool,
    /// The names and written values of an enum, and `None` for any other type.
    pub members: Option<Vec<(String, Option<Constant>)>>,
}

/// The `using` directives that stand before a type in its file.
#[derive(Clone, Debug, Default)]
pub struct Usings {
    pub namespaces: Vec<String>,
    pub aliases: Vec<(String, TypeName)>,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    /// Other names that it may have been saved under.
    pub also_saved_as: Vec<String>,
    pub ty: TypeName,
    pub is_static: bool,
    /// Whether Unity's rules have it saved with its task.
    pub is_saved: bool,
    pub initial: Option<Constant>,
}

/// Which branches of `#if` were compiled is not in the script, so the first and the last of each
/// are read, and give two parts of each type.
pub fn parse(text: &str) -> Vec<Declared> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_c_sharp::LANGUAGE.into()).expect("the grammar fits");
    let mut types = Vec::new();
    for text in std::iter::once(text).chain(last_branches(text).as_deref()) {
        if let Some(tree) = parser.parse(text, None) {
            let mut file =
                File { source: ScriptText(text), usings: Rc::default(), types: &mut types };
            file.items(tree.root_node(), "", 0);
        }
    }
    types
}

/// The text with only the last branch of each `#if`, if any has several. The grammar itself
/// takes the first.
fn last_branches(text: &str) -> Option<String> {
    let (mut kept, mut starts, mut differs) = (String::new(), Vec::new(), false);
    for line in text.split_inclusive('\n') {
        match line.trim_start().strip_prefix('#').map(str::trim_start) {
            Some(it) if it.starts_with("if") => starts.push(kept.len()),
            Some(it) if it.starts_with("endif") => drop(starts.pop()),
            Some(it) if it.starts_with("el") => {
                kept.truncate(starts.last().copied().unwrap_or(kept.len()));
                differs = true;
            }
            _ => kept.push_str(line),
        }
    }
    differs.then_some(kept)
}

struct File<'a> {
    source: ScriptText<'a>,
    usings: Rc<Usings>,
    types: &'a mut Vec<Declared>,
}

impl File<'_> {
    /// `outer` is the name of the namespace or class that `parent` is the body of.
    fn items(&mut self, parent: Node, outer: &str, depth: usize) {
        if depth > limits::SCRIPT_DEPTH {
            return;
        }
        for node in children(parent) {
            let name = || {
                let own = node.child_by_field_name("name").map(|it| self.source.type_name(it).path);
                let name = format!("{outer}.{}", own.unwrap_or_default());
                name.trim_start_matches('.').chars().take(limits::TYPE_NAME).collect::<String>()
            };
            let body = node.child_by_field_name("body");
            match node.kind() {
                "using_directive" => self.using(node),
                "namespace_declaration" | "file_scoped_namespace_declaration" => {
                    self.items(body.unwrap_or(node), &name(), depth + 1);
                }
                "class_declaration" | "struct_declaration" | "enum_declaration" => {
                    let name = name();
                    self.types.push(self.declared(node, name.clone()));
                    body.into_iter().for_each(|body| self.items(body, &name, depth + 1));
                }
                "ERROR" => self.items(node, outer, depth + 1),
                _ => {}
            }
        }
    }

    fn using(&mut self, node: Node) {
        let Some(target) = children(node).pop() else { return };
        if self.usings.namespaces.len() + self.usings.aliases.len() == limits::USINGS {
            return;
        }
        let (target, usings) = (self.source.type_name(target), Rc::make_mut(&mut self.usings));
        match self.source.field(node, "name") {
            "" => usings.namespaces.push(target.path),
            alias => usings.aliases.push((alias.to_owned(), target)),
        }
    }

    fn declared(&self, node: Node, name: String) -> Declared {
        let source = self.source;
        let inside = |kind| {
            children(node).into_iter().filter(move |it| it.kind() == kind).flat_map(children)
        };
        let mut declared = Declared {
            name,
            type_params: (inside("type_parameter_list"))
                .map(|it| source.field(it, "name").to_owned())
                .collect(),
            usings: self.usings.clone(),
            attributes: source.attributes(node).into_iter().map(|it| it.0).collect(),
            bases: inside("base_list").map(|it| source.type_name(it)).collect(),
            has_gaps: node.has_error() || source.text(node).contains("#elif"),
            members: (node.kind() == "enum_declaration").then(Vec::new),
            ..Declared::default()
        };
        for member in node.child_by_field_name("body").into_iter().flat_map(children) {
            match member.kind() {
                "field_declaration" => declared.fields.extend(self.fields(member)),
                "method_declaration" => declared.methods.push(Method::new(source, member)),
                "property_declaration" => {
                    declared.fields.extend(self.backing_field(member));
                    declared.methods.extend(Method::accessors(source, member));
                }
                "enum_member_declaration" => {
                    let value = member.child_by_field_name("value");
                    let value = value.map(|it| Constant::new(source, it));
                    let name = source.field(member, "name").to_owned();
                    declared.members.get_or_insert_default().push((name, value));
                }
                _ => {}
            }
        }
        declared
    }

    fn fields(&self, node: Node) -> Vec<Field> {
        let source = self.source;
        let attributes = source.attributes(node);
        let marked = |name| attributes.iter().any(|it| it.0 == name);
        let is_static = source.has_modifier(node, "static") || source.has_modifier(node, "const");
        let is_saved = (source.has_modifier(node, "public") || marked("SerializeField"))
            && !(is_static || marked("NonSerialized") || source.has_modifier(node, "readonly"));
        let former = attributes.iter().find(|it| it.0 == "FormerlySerializedAs");
        let declaration = children(node).into_iter().find(|it| it.kind() == "variable_declaration");
        let Some(ty) = declaration.and_then(|it| it.child_by_field_name("type")) else {
            return Vec::new();
        };
        let declarators = declaration.into_iter().flat_map(children);
        (declarators.filter(|it| it.kind() == "variable_declarator").take(limits::FIELDS))
            .map(|declarator| Field {
                name: source.field(declarator, "name").to_owned(),
                also_saved_as: former.iter().map(|it| it.1.clone()).collect(),
                ty: source.type_name(ty),
                is_static,
                is_saved,
                initial: children(declarator).get(1).map(|&it| Constant::new(source, it)),
            })
            .collect()
    }

    /// The field of a property that is marked `[field: SerializeField]`.
    fn backing_field(&self, node: Node) -> Option<Field> {
        let source = self.source;
        source.attributes(node).iter().find(|it| it.0 == "SerializeField")?;
        let name = source.field(node, "name");
        Some(Field {
            name: name.to_owned(),
            also_saved_as: vec![format!("<{name}>k__BackingField")],
            ty: source.type_name(node.child_by_field_name("type")?),
            is_static: false,
            is_saved: true,
            initial: node.child_by_field_name("value").map(|it| Constant::new(source, it)),
        })
    }
}
