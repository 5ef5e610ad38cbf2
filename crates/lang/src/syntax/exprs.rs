//! Parses expressions by precedence climbing. The functions that recurse do little else, to keep
//! their frames small: the deepest expression must fit a 1 MB stack in a debug build.

use super::lexer::{RESERVED, Role, unquote};
use super::parser::{Parsed, Parser};
use super::{Arg, Expr, ExprKind, Name, TokenKind};
use crate::ir::Op;
use crate::{Span, limits};

/// The binary operators, and how tightly each binds.
const BINARY: [(&str, Op, u8); 13] = [
    ("||", Op::Or, 1),
    ("&&", Op::And, 2),
    ("==", Op::Equal, 3),
    ("!=", Op::NotEqual, 3),
    ("<", Op::Less, 4),
    ("<=", Op::LessOrEqual, 4),
    (">", Op::Greater, 4),
    (">=", Op::GreaterOrEqual, 4),
    ("+", Op::Add, 5),
    ("-", Op::Subtract, 5),
    ("*", Op::Multiply, 6),
    ("/", Op::Divide, 6),
    ("%", Op::Remainder, 6),
];
const UNARY: u8 = 7;

impl Op {
    /// How an operator is written; `None` for a function.
    pub fn symbol(self) -> Option<&'static str> {
        match self {
            Op::Not => Some("!"),
            Op::Negate => Some("-"),
            _ => BINARY.iter().find(|entry| entry.1 == self).map(|entry| entry.0),
        }
    }
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<Box<Expr>> {
        self.climb(0)
    }

    /// `name = expr`.
    pub(super) fn assignment(&mut self, what: &str) -> Parsed<(Name, Box<Expr>)> {
        let name = self.name(what)?;
        self.expect("=")?;
        Ok((name, self.expr()?))
    }

    pub(super) fn arg(&mut self) -> Parsed<Arg> {
        let name = self.arg_name()?;
        Ok(Arg { name, value: self.climb(0)? })
    }

    fn arg_name(&mut self) -> Parsed<Option<Name>> {
        if self.text_of(self.ahead(1)) != ":" {
            return Ok(None);
        }
        let name = if self.is("if") { self.word() } else { self.name("an argument's name")? };
        self.bump();
        Ok(Some(name))
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn climb(&mut self, floor: u8) -> Parsed<Box<Expr>> {
        let mut left = match self.peek() {
            _ if !self.continues() => self.expected("a value"),
            "!" | "-" => self.unary(),
            "(" => self.parens(),
            "[" => self.list(),
            _ if self.at_call() => self.call(),
            _ => self.atom(),
        }?;
        loop {
            left = match self.binary_operator() {
                Some((op, binding)) if binding > floor => self.binary(left, op, binding),
                None if self.is(".") => self.field(left),
                None if self.is("[") => self.index(left),
                _ => return Ok(left),
            }?;
        }
    }

    fn binary_operator(&self) -> Option<(Op, u8)> {
        if !self.is_kind(TokenKind::Symbol) {
            return None;
        }
        let text = self.peek();
        BINARY.iter().find(|entry| entry.0 == text).map(|&(_, op, binding)| (op, binding))
    }

    fn at_call(&self) -> bool {
        let next = self.ahead(1);
        self.token().kind == TokenKind::Word
            && self.text_of(next) == "("
            && (self.brackets > 0 || !next.starts_line)
            && !RESERVED.contains(&self.peek())
    }

    fn right_side(&mut self, binding: u8) -> Parsed<Box<Expr>> {
        if self.operators == limits::DEPTH {
            return self.too_deep();
        }
        self.operators += 1;
        let operand = self.climb(binding)?;
        self.operators -= 1;
        Ok(operand)
    }

    fn unary(&mut self) -> Parsed<Box<Expr>> {
        let op = if self.peek() == "!" { Op::Not } else { Op::Negate };
        self.mark(Role::Prefix);
        let start = self.bump();
        let operand = self.right_side(UNARY)?;
        self.finish(start, ExprKind::Unary(op, operand))
    }

    fn binary(&mut self, left: Box<Expr>, op: Op, binding: u8) -> Parsed<Box<Expr>> {
        self.mark(Role::Infix(binding));
        self.bump();
        self.join_line();
        let right = self.right_side(binding)?;
        self.finish(left.span, ExprKind::Binary(op, left, right))
    }

    fn field(&mut self, vector: Box<Expr>) -> Parsed<Box<Expr>> {
        self.bump();
        let name = self.any_word("`x`, `y`, `z` or an enum's value")?;
        self.finish(vector.span, ExprKind::Field(vector, name))
    }

    fn index(&mut self, list: Box<Expr>) -> Parsed<Box<Expr>> {
        self.mark(Role::Attached);
        let open = self.open()?;
        let index = self.climb(0)?;
        self.eat(",");
        if !self.closes("]") {
            return self.unclosed(open, "]", "`]`");
        }
        self.finish(list.span, ExprKind::Index(list, index))
    }

    fn parens(&mut self) -> Parsed<Box<Expr>> {
        let open = self.open()?;
        let inner = self.climb(0)?;
        // Every `( )` may have a trailing comma.
        self.eat(",");
        if !self.closes(")") {
            return self.unclosed(open, ")", "`)`");
        }
        self.finish(open, ExprKind::Parens(inner))
    }

    fn list(&mut self) -> Parsed<Box<Expr>> {
        let open = self.open()?;
        let mut items = Vec::new();
        while !self.closes("]") {
            if items.len() == limits::LIST_ITEMS {
                return self.too_long(open);
            }
            items.push(*self.climb(0)?);
            self.comma(open, "]")?;
        }
        self.finish(open, ExprKind::List(items))
    }

    fn too_long(&mut self, open: Span) -> Parsed<Box<Expr>> {
        let message = format!("this list has more than {} items", limits::LIST_ITEMS);
        self.fail(open, &message, "keep the data in the game, and ask for it with a query")
    }

    fn call(&mut self) -> Parsed<Box<Expr>> {
        let name = self.word();
        self.mark(Role::Attached);
        let open = self.open()?;
        let mut args = Vec::new();
        while !self.closes(")") {
            args.push(self.arg()?);
            self.comma(open, ")")?;
        }
        self.finish(name.span, ExprKind::Call(name, args))
    }

    fn atom(&mut self) -> Parsed<Box<Expr>> {
        let text = self.peek();
        let kind = match (self.token().kind, text) {
            (TokenKind::Number, _) if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                ExprKind::Whole(text.parse().ok())
            }
            (TokenKind::Number, _) => {
                ExprKind::Float(super::lexer::float(text).unwrap_or(f32::INFINITY))
            }
            (TokenKind::String, _) => ExprKind::String(unquote(text)),
            (_, "true" | "false") => ExprKind::Bool(text == "true"),
            (_, "none") => ExprKind::None,
            (_, "out") => {
                let help = "an `out` argument is just the variable's name".to_owned();
                return self.expected_with_help("a value", Some(help));
            }
            (TokenKind::Word, _) if !RESERVED.contains(&text) => ExprKind::Name(text.to_owned()),
            _ => return self.expected("a value"),
        };
        let span = self.bump();
        self.finish(span, kind)
    }

    /// Makes the expression that runs from `start` to here, unless it is too deep.
    fn finish(&mut self, start: Span, kind: ExprKind) -> Parsed<Box<Expr>> {
        let height = match &kind {
            ExprKind::Parens(inner) => inner.height,
            ExprKind::Unary(_, operand) | ExprKind::Field(operand, _) => operand.height + 1,
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                left.height.max(right.height) + 1
            }
            ExprKind::List(items) => items.iter().map(|item| item.height + 1).max().unwrap_or(0),
            ExprKind::Call(_, args) => {
                args.iter().map(|arg| arg.value.height + 1).max().unwrap_or(0)
            }
            _ => 0,
        };
        if height as usize > limits::DEPTH {
            return self.too_deep();
        }
        Ok(Box::new(Expr { kind, span: start.to(self.previous()), height }))
    }
}
