//! The small parts of C#'s syntax: names, types, modifiers and attributes.

use tree_sitter::Node;

use super::known::short_type;
use crate::limits;

/// A type as it is written. An array has the path [`ARRAY`], and its item as the one argument.
#[derive(Clone, Debug, Default)]
pub struct TypeName {
    /// Its dotted name, less any `global::`.
    pub path: String,
    pub args: Vec<TypeName>,
}

pub const ARRAY: &str = "[]";

/// A node's named children, less comments and directives.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra() || it.is_error()).collect()
}

/// The text that nodes point into.
#[derive(Clone, Copy)]
pub struct ScriptText<'a>(pub &'a str);

impl<'a> ScriptText<'a> {
    pub fn text(self, node: Node) -> &'a str {
        self.0.get(node.byte_range()).unwrap_or("")
    }

    /// An identifier, less the `@` that lets a keyword be one.
    pub fn name(self, node: Node) -> &'a str {
        self.text(node).trim_start_matches('@')
    }

    /// The identifier in one of a node's fields, or `""`.
    pub fn field(self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |it| self.name(it))
    }

    pub fn has_modifier(self, node: Node, word: &str) -> bool {
        children(node).into_iter().any(|it| it.kind() == "modifier" && self.text(it) == word)
    }

    /// The short name of each attribute, and the text of its first argument without quotes.
    pub fn attributes(self, node: Node) -> Vec<(String, String)> {
        let lists = children(node).into_iter().filter(|it| it.kind() == "attribute_list");
        (lists.flat_map(children).filter(|it| it.kind() == "attribute"))
            .map(|attribute| {
                let name = short_type(self.field(attribute, "name")).trim_end_matches("Attribute");
                let argument = children(attribute).get(1).and_then(|list| list.named_child(0));
                let argument = argument.map_or("", |it| self.text(it)).trim_matches('"');
                (name.to_owned(), argument.chars().take(limits::TYPE_NAME).collect())
            })
            .collect()
    }

    /// Also takes a dotted name that is an expression, such as `Mood.Calm`.
    pub fn type_name(self, node: Node) -> TypeName {
        self.type_at(node, &mut { limits::SCRIPT_DEPTH })
    }

    fn type_at(self, node: Node, parts_left: &mut usize) -> TypeName {
        if *parts_left == 0 {
            return TypeName::default();
        }
        *parts_left -= 1;
        let mut part = |field| {
            node.child_by_field_name(field)
                .map(|it| self.type_at(it, parts_left))
                .unwrap_or_default()
        };
        match node.kind() {
            "identifier" | "predefined_type" | "this" | "base" => TypeName {
                path: self.name(node).chars().take(limits::TYPE_NAME).collect(),
                args: Vec::new(),
            },
            kind @ ("qualified_name" | "member_access_expression") => {
                let outer = part(if kind == "qualified_name" { "qualifier" } else { "expression" });
                let inner = part("name");
                TypeName { path: format!("{}.{}", outer.path, inner.path), args: inner.args }
            }
            "alias_qualified_name" => part("name"),
            "nullable_type" => part("type"),
            "array_type" => TypeName { path: ARRAY.to_owned(), args: vec![part("type")] },
            "generic_name" => {
                let [name, args] = children(node)[..] else { return TypeName::default() };
                let args = children(args).into_iter().take(*parts_left);
                let args = args.map(|it| self.type_at(it, parts_left)).collect();
                TypeName { args, ..self.type_at(name, parts_left) }
            }
            _ => TypeName::default(),
        }
    }
}
