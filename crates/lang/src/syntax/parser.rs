//! The parser's cursor, its errors, and recovery from them.

use super::lexer::{RESERVED, Role, Token, TokenKind, lex, unquote};
use super::{File, List, Name, Text};
use crate::diagnostic::Report;
use crate::suggest::{choices, one_of};
use crate::{Diagnostic, Span, limits};

/// An error that has been reported.
pub(super) struct Failed;

pub(super) type Parsed<T> = Result<T, Failed>;

pub(super) struct Parser<'a> {
    text: &'a str,
    pub tokens: Vec<Token>,
    comments: Vec<Span>,
    /// Indexes `tokens`.
    pub at: usize,
    pub report: Report,
    pub truncated: bool,
    /// Open `(` and `[`, inside which a line end is white space.
    pub brackets: usize,
    /// Operators whose right side is being read.
    pub operators: usize,
    pub nodes: usize,
    /// Whether the file has more `{` than `}`, so that what looks like an item ends a block.
    pub lacks_brace: bool,
}

impl<'a> Parser<'a> {
    pub fn new(file: u32, text: &'a str) -> Self {
        let mut report = Report::default();
        let lexed = lex(file, text, &mut report);
        let firsts = || lexed.tokens.iter().map(|it| text.as_bytes().get(it.span.start as usize));
        let count = |brace| firsts().filter(|&first| first == Some(&brace)).count();
        Self {
            text,
            lacks_brace: count(b'{') > count(b'}'),
            tokens: lexed.tokens,
            comments: lexed.comments,
            at: 0,
            report,
            truncated: lexed.truncated,
            brackets: 0,
            operators: 0,
            nodes: 0,
        }
    }

    pub fn file(mut self) -> (File, Vec<Token>) {
        let items = self.items();
        let errors = self.report.finish();
        (File { items, comments: self.comments, errors, truncated: self.truncated }, self.tokens)
    }

    pub fn ahead(&self, count: usize) -> Token {
        self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn token(&self) -> Token {
        self.tokens[self.at]
    }

    pub fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.span.range()]
    }

    /// The next token's text, on whatever line it is.
    pub fn peek(&self) -> &'a str {
        self.text_of(self.token())
    }

    pub fn previous(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    /// Says what the next token is.
    pub fn mark(&mut self, role: Role) {
        self.tokens[self.at].role = role;
    }

    pub fn at_end(&self) -> bool {
        self.token().kind == TokenKind::End
    }

    pub fn bump(&mut self) -> Span {
        let span = self.token().span;
        self.at += usize::from(!self.at_end());
        span
    }

    /// Whether the next token belongs to the current line, or a line end before it is white space.
    pub fn continues(&self) -> bool {
        !self.token().starts_line || (self.brackets > 0 && !self.at_end())
    }

    /// Makes a line end before the next token white space, as after a comma or an operator.
    pub fn join_line(&mut self) {
        if !self.at_end() && self.peek() != "}" {
            self.tokens[self.at].starts_line = false;
        }
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text.as_bytes()[self.token().span.range()] == *text.as_bytes() && self.continues()
    }

    pub fn is_kind(&self, kind: TokenKind) -> bool {
        self.continues() && self.token().kind == kind
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        self.expected_with_help(what, None)
    }

    pub fn expected_with_help<T>(&mut self, what: &str, help: Option<String>) -> Parsed<T> {
        let token = self.token();
        let after = Span { start: self.previous().end, ..self.previous() };
        let (span, found) = match token.kind {
            TokenKind::Bad => return Err(Failed),
            TokenKind::End if self.truncated => return Err(Failed),
            TokenKind::End => (after, "the end of the file".to_owned()),
            _ if !self.continues() => (after, "the end of the line".to_owned()),
            TokenKind::String => (token.span, "a string".to_owned()),
            TokenKind::Number => (token.span, "a number".to_owned()),
            TokenKind::Word | TokenKind::Symbol => (token.span, format!("`{}`", self.peek())),
        };
        let error = Diagnostic::error(span, format!("expected {what}, found {found}"));
        self.report.push(Diagnostic { help, ..error });
        Err(Failed)
    }

    pub fn fail<T>(&mut self, span: Span, message: &str, help: &str) -> Parsed<T> {
        self.report.error_with_help(span, message, help);
        Err(Failed)
    }

    /// Takes the next token as a name, whatever it is.
    pub fn word(&mut self) -> Name {
        Name { text: self.peek().to_owned(), span: self.bump() }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        if !self.is_kind(TokenKind::Word) {
            return self.expected(what);
        }
        if RESERVED.contains(&self.peek()) {
            let help = format!("`{}` is a reserved word, so it cannot be a name", self.peek());
            return self.expected_with_help(what, Some(help));
        }
        Ok(self.word())
    }

    /// Like [`name`](Self::name), where a reserved word can mean nothing else.
    pub fn any_word(&mut self, what: &str) -> Parsed<Name> {
        if self.is_kind(TokenKind::Word) { Ok(self.word()) } else { self.expected(what) }
    }

    pub fn string(&mut self, what: &str) -> Parsed<Text> {
        if !self.is_kind(TokenKind::String) {
            return self.expected(&format!("{what} in double quotes"));
        }
        Ok(Text { value: unquote(self.peek()), span: self.bump() })
    }

    /// Takes one of `words`, and gives its index.
    pub fn keyword(&mut self, what: &str, words: &[&str]) -> Parsed<usize> {
        match words.iter().position(|word| self.eat(word)) {
            Some(index) => Ok(index),
            None if self.report.is_full() => Err(Failed),
            None if self.is_kind(TokenKind::Word) => {
                self.expected_with_help(what, Some(choices(self.peek(), words)))
            }
            None => self.expected_with_help(what, Some(format!("use {}", one_of(words)))),
        }
    }

    /// Takes the opening bracket that is next.
    pub fn open(&mut self) -> Parsed<Span> {
        if self.brackets == limits::DEPTH {
            return self.too_deep();
        }
        self.brackets += 1;
        Ok(self.bump())
    }

    pub fn too_deep<T>(&mut self) -> Parsed<T> {
        let message = format!("this expression is more than {} levels deep", limits::DEPTH);
        let help = "each operator of a chain is a level; group them, or `set` a part first";
        self.fail(self.previous(), &message, help)
    }

    /// Takes `close` if it is next.
    pub fn closes(&mut self, close: &str) -> bool {
        let found = self.eat(close);
        self.brackets -= usize::from(found);
        found
    }

    /// Takes the comma after an item of a bracketed list, unless the list ends here.
    pub fn comma(&mut self, open: Span, close: &str) -> Parsed<()> {
        if self.eat(",") || self.is(close) {
            return Ok(());
        }
        self.unclosed(open, close, &format!("`,` or `{close}`"))
    }

    pub fn unclosed<T>(&mut self, open: Span, close: &str, what: &str) -> Parsed<T> {
        if self.token().starts_line && !self.truncated {
            let message = format!("this `{}` is not closed", &self.text[open.range()]);
            return self.fail(open, &message, &format!("a {what} is missing"));
        }
        let help = match self.peek() {
            "=" if close == ")" => Some("name an argument with `:`, and compare with `==`".into()),
            _ => self.operator_help(),
        };
        self.expected_with_help(what, help)
    }

    /// What to write for an operator of another language.
    fn operator_help(&self) -> Option<String> {
        let operator = match self.peek() {
            "=" => "==",
            "and" => "&&",
            "or" => "||",
            _ => return None,
        };
        Some(format!("did you mean `{operator}`?"))
    }

    /// The list in the `( )` that is next, if one is.
    pub fn parenthesized<T>(
        &mut self,
        item: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<List<T>>> {
        if !self.is("(") {
            return Ok(None);
        }
        self.mark(Role::Attached);
        let open = self.open()?;
        let mut items = Vec::with_capacity(2);
        while !self.closes(")") {
            items.push(item(self)?);
            self.comma(open, ")")?;
        }
        Ok(Some(List { items, span: open.to(self.previous()) }))
    }

    /// One item or more with commas between them, and no brackets around.
    pub fn separated<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            self.join_line();
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips separators up to an item, a node or a step.
    pub fn begin_statement(&mut self) {
        if self.report.is_full() {
            self.give_up();
        }
        while self.peek() == ";" {
            self.bump();
        }
        if self.peek() != "}" {
            self.mark(Role::Statement);
        }
    }

    /// Leaves the rest of the text unread.
    pub fn give_up(&mut self) {
        (self.at, self.truncated) = (self.tokens.len() - 1, true);
    }

    fn at_separator(&self) -> bool {
        self.token().starts_line || matches!(self.peek(), ";" | "}")
    }

    /// Checks that a separator is next.
    pub fn end_statement(&mut self) -> Parsed<()> {
        if self.at_separator() {
            return Ok(());
        }
        let help = match self.peek() {
            "," => Some("a line end or `;` separates nodes and steps".to_owned()),
            "else" => Some("a `selector` tries its next child when one fails".to_owned()),
            _ => self.operator_help(),
        };
        self.expected_with_help("a line end or `;`", help)
    }

    /// After an error, skips to the end of the statement or to a `{`.
    pub fn recover(&mut self) {
        let mut open = std::mem::take(&mut self.brackets);
        self.operators = 0;
        if !self.closes_soon(open) {
            open = 0;
        }
        while !self.at_end() && !matches!(self.peek(), "{" | "}" | ";") {
            let after_comma = &self.text[self.previous().range()] == ",";
            if self.token().starts_line && open == 0 && !after_comma {
                break;
            }
            match self.peek() {
                ")" | "]" => open = open.saturating_sub(1),
                "(" | "[" if open > 0 => open += 1,
                _ => {}
            }
            self.bump();
        }
    }

    /// Whether `open` brackets are closed within a few lines, so that those belong to them.
    fn closes_soon(&self, mut open: usize) -> bool {
        for &token in self.tokens[self.at..].iter().take(200) {
            match self.text_of(token) {
                _ if open == 0 => break,
                "{" | "}" | ";" => break,
                "(" | "[" => open += 1,
                ")" | "]" => open -= 1,
                _ => {}
            }
        }
        open == 0
    }

    /// Skips the `{ }` that is next, if one is.
    pub fn skip_block(&mut self) {
        let mut depth = 0_usize;
        while !self.at_end() && (depth > 0 || self.peek() == "{") && !self.block_is_cut() {
            match self.peek() {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            self.bump();
        }
    }

    /// Whether an open block must end here, for lack of its `}`.
    pub fn block_is_cut(&self) -> bool {
        let (token, next) = (self.token(), self.ahead(1));
        let begins_item = || match self.peek() {
            "import" | "test" => next.kind == TokenKind::String,
            // Without either, it may be an action of that name with a label.
            "rule" => {
                next.kind == TokenKind::String && matches!(self.text_of(self.ahead(2)), "on" | "{")
            }
            "tree" | "action" | "condition" | "query" | "event" | "shared" | "group" | "enum"
            | "setting" | "timer" | "slots" => next.kind == TokenKind::Word,
            _ => false,
        };
        self.at_end() || self.lacks_brace && token.starts_line && !next.starts_line && begins_item()
    }

    pub fn unclosed_block(&mut self, open: Span) {
        if !self.truncated {
            self.report.error_with_help(open, "this `{` is not closed", "a `}` is missing");
        }
    }

    /// Takes a `{`, which may stand on the next line.
    pub fn open_block(&mut self) -> Parsed<Token> {
        if self.peek() != "{" {
            return self.expected("`{`");
        }
        let open = self.token();
        self.bump();
        Ok(open)
    }
}
