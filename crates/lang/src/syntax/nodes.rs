//! Parses the body of a tree, with a stack of its own in place of recursion.

use super::lexer::Token;
use super::parser::{Failed, Parsed, Parser};
use super::{Form, List, Node, TokenKind, Tree, VarKind};
use crate::limits;

/// A node whose `}` is still to come.
struct Open {
    node: Node,
    brace: Token,
    children: Vec<Node>,
}

impl Parser<'_> {
    /// Reads from after `brace` to its `}`.
    pub(super) fn tree_body(&mut self, tree: &mut Tree, brace: Token) {
        let mut stack: Vec<Open> = Vec::new();
        // The first `{` whose `}` is indented less: if one is missing, it is likely this one's.
        let mut suspect = None;
        let mut cut = false;
        loop {
            self.begin_statement();
            let innermost = stack.last().map_or(brace, |open| open.brace);
            if !cut && self.block_is_cut() {
                (cut, tree.broken_shape) = (true, true);
                self.unclosed_block(suspect.unwrap_or(innermost.span));
            }
            let node = if cut || self.peek() == "}" {
                if !cut {
                    if self.token().indent < innermost.indent {
                        suspect = suspect.or(Some(innermost.span));
                    }
                    self.bump();
                }
                let span = innermost.span.to(self.previous());
                let Some(Open { mut node, children, .. }) = stack.pop() else {
                    tree.body.span = span;
                    return;
                };
                node.block = Some(List { items: children, span });
                node.span.end = span.end;
                node
            } else {
                let Some(node) = self.statement(tree, stack.is_empty()) else { continue };
                if self.peek() == "{" && stack.len() + 1 < limits::DEPTH {
                    stack.push(Open { node, brace: self.token(), children: Vec::with_capacity(2) });
                    self.bump();
                    continue;
                }
                self.skip_deepest_block(tree);
                node
            };
            stack.last_mut().map_or(&mut tree.body.items, |open| &mut open.children).push(node);
            if self.end_statement().is_err() {
                tree.broken_shape = true;
                if !self.eat(",") {
                    self.skip_statement();
                }
            }
        }
    }

    /// Refuses children beneath a node at the greatest depth.
    fn skip_deepest_block(&mut self, tree: &mut Tree) {
        if self.peek() == "{" && self.text_of(self.ahead(1)) != "}" {
            let message = format!("nodes are nested more than {} deep", limits::DEPTH);
            self.report.error(self.ahead(1).span, message);
            tree.broken_shape = true;
        }
        self.skip_block();
    }

    /// Reads a variable into `tree`, or gives a node without its children.
    fn statement(&mut self, tree: &mut Tree, top_level: bool) -> Option<Node> {
        let first = self.at;
        self.join_line();
        let is_var = self.is("var")
            || !self.ahead(1).starts_line
                && match self.peek() {
                    "shared" | "group" => self.text_of(self.ahead(1)) == "var",
                    "setting" => self.ahead(1).kind == TokenKind::Word,
                    _ => false,
                };
        let parsed = if is_var {
            self.tree_var(tree, top_level).map(|()| None)
        } else {
            self.node().map(Some)
        };
        parsed.unwrap_or_else(|Failed| {
            tree.broken_shape = true;
            if self.at == first && self.peek() != "{" {
                self.bump();
            }
            self.skip_statement();
            None
        })
    }

    fn tree_var(&mut self, tree: &mut Tree, top_level: bool) -> Parsed<()> {
        let var = self.var()?;
        if var.kind != VarKind::Own {
            let message = format!("a `{}` cannot be inside a tree", var.kind.words());
            self.report.error_with_help(var.span, message, "move it out to the file's top level");
        } else if !top_level || !tree.body.items.is_empty() {
            let message = "a tree's variables come before its root";
            self.report.error_with_help(var.span, message, "move it to the top of the tree");
        }
        tree.vars.push(var);
        Ok(())
    }

    fn node(&mut self) -> Parsed<Node> {
        let start = self.token().span;
        self.nodes += 1;
        if self.nodes > limits::NODES {
            self.report.error(start, format!("this file has more than {} nodes", limits::NODES));
            self.give_up();
            return Err(Failed);
        }
        let disabled = self.eat("disabled").then_some(start);
        let name = match self.peek() {
            "if" | "set" | "reset" if self.continues() => self.word(),
            _ => self.name("a node")?,
        };
        let mut form = self.form(&name.text);
        let mut head = name.span.to(self.previous());
        let mut label = None;
        if form.is_ok() && self.is_kind(TokenKind::String) {
            label = Some(self.string("a label")?);
        }
        if form.is_ok() && self.peek() != "{" && !self.is(",") && self.end_statement().is_err() {
            form = Err(Failed);
        }
        let form = form.unwrap_or_else(|Failed| {
            self.recover();
            head.end = label.as_ref().map_or(self.previous().end, |_| head.end);
            Form::Broken
        });
        Ok(Node { disabled, name, form, head, label, block: None, span: start.to(self.previous()) })
    }

    fn form(&mut self, word: &str) -> Parsed<Form> {
        Ok(match word {
            "if" => Form::If(self.expr()?),
            "set" => {
                let (name, value) = self.assignment("a variable's name")?;
                Form::Set(name, value)
            }
            "reset" => Form::Reset(self.separated(|parser| parser.name("a variable's name"))?),
            _ if self.is("=") => {
                let help = format!("to assign, write `set {word} = …`");
                return self.expected_with_help("a line end or `;`", Some(help));
            }
            _ if self.is_kind(TokenKind::Number) => {
                let help = format!("arguments go in parentheses: `{word}(…)`");
                return self.expected_with_help("a line end or `;`", Some(help));
            }
            _ => Form::Call(self.parenthesized(Self::arg)?),
        })
    }
}
