//! Text to tokens.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::diagnostic::Report;
use crate::source::BOM;
use crate::{Span, limits};

pub(super) const RESERVED: [&str; 9] =
    ["if", "set", "reset", "disabled", "var", "out", "true", "false", "none"];

/// Whether `text` can be the name of a definition.
pub fn is_name(text: &str) -> bool {
    is_word(text) && !RESERVED.contains(&text)
}

/// Whether `text` is a name or a reserved word, either of which can be an enum's value.
pub fn is_word(text: &str) -> bool {
    text.starts_with(starts_word)
        && text.chars().all(is_xid_continue)
        && text.len() <= limits::NAME_BYTES
}

/// `text` as a string literal. The language cannot write a carriage return, so it is left out.
pub fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\t', "\\t").replace('\r', ""))
}

/// The value of a string literal that the lexer accepted.
pub(crate) fn unquote(literal: &str) -> String {
    let mut chars = literal[1..literal.len() - 1].chars();
    let mut value = String::with_capacity(literal.len());
    while let Some(c) = chars.next() {
        value.push(if c == '\\' { chars.next().and_then(escaped).unwrap_or(c) } else { c });
    }
    value
}

fn escaped(c: char) -> Option<char> {
    match c {
        '"' | '\\' => Some(c),
        'n' => Some('\n'),
        't' => Some('\t'),
        _ => None,
    }
}

fn starts_word(c: char) -> bool {
    c == '_' || is_xid_start(c)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A name or a reserved word.
    Word,
    Number,
    String,
    Symbol,
    /// Already reported.
    Bad,
    End,
}

/// What the parser found a token to be, where its text does not say. The formatter reads this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// The first of an item, a node or a step.
    Statement,
    /// A name in a type.
    Type,
    /// A unary operator.
    Prefix,
    /// A binary operator, and how tightly it binds, from 1.
    Infix(u8),
    /// The `(` of parameters or arguments, or an angle bracket of a type.
    Attached,
    /// The `=` of a `>=` whose `>` closes a type.
    AfterType,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    #[cfg_attr(not(feature = "tools"), allow(dead_code))]
    pub role: Role,
    pub span: Span,
    /// Whether a line end stands between it and the token before, outside of comments.
    pub starts_line: bool,
    /// The column of the first token of its line, in bytes from 0.
    pub indent: u16,
}

pub(crate) struct Lexed {
    /// The last is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    /// Whether an error kept the rest of the text from being read.
    pub truncated: bool,
}

pub(crate) fn lex(file: u32, text: &str, report: &mut Report) -> Lexed {
    let mut lexer = Lexer { file, text, start: 0, at: 0, report, truncated: false };
    let (mut tokens, mut comments) = (Vec::new(), Vec::new());
    let (mut starts_line, mut line_start, mut indent) = (true, 0, 0);
    if let Some(at) = text.find('\0') {
        (lexer.start, lexer.at) = (at, at + 1);
        lexer.give_up("this file has a NUL byte, so it is UTF-16 or not text", "save it as UTF-8");
    }
    while let Some(c) = lexer.rest().chars().next() {
        lexer.start = lexer.at;
        let rest = lexer.rest();
        if c == ' ' {
            lexer.at += 1;
        } else if lexer.report.is_full() {
            (lexer.at, lexer.truncated) = (text.len(), true);
        } else if c == '\n' {
            lexer.at += 1;
            (starts_line, line_start) = (true, lexer.at);
        } else if c == '\r' {
            lexer.carriage_return();
        } else if c.is_whitespace() || c == BOM {
            lexer.at += c.len_utf8();
        } else if rest.starts_with("//") {
            lexer.skip_line();
            comments.push(lexer.span());
        } else if rest.starts_with("/*") {
            lexer.block_comment();
            comments.push(lexer.span());
        } else {
            if starts_line {
                indent = u16::try_from(lexer.start - line_start).unwrap_or(u16::MAX);
            }
            let kind = lexer.token(c);
            tokens.push(Token { kind, role: Role::Plain, span: lexer.span(), starts_line, indent });
            starts_line = false;
        }
    }
    lexer.start = text.len();
    tokens.push(Token {
        kind: TokenKind::End,
        role: Role::Plain,
        span: lexer.span(),
        starts_line: true,
        indent: 0,
    });
    Lexed { tokens, comments, truncated: lexer.truncated }
}

struct Lexer<'a> {
    file: u32,
    text: &'a str,
    /// Where the current token begins.
    start: usize,
    at: usize,
    report: &'a mut Report,
    truncated: bool,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self) -> Span {
        Span { file: self.file, start: self.start as u32, end: self.at as u32 }
    }

    fn skip_while(&mut self, wanted: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(wanted).len();
    }

    fn skip_line(&mut self) {
        self.skip_while(|c| c != '\n' && c != '\r');
    }

    fn bad(&mut self, message: impl Into<String>, help: impl Into<String>) -> TokenKind {
        self.report.error_with_help(self.span(), message, help);
        TokenKind::Bad
    }

    fn give_up(&mut self, message: &str, help: &str) {
        self.bad(message, help);
        (self.at, self.truncated) = (self.text.len(), true);
    }

    fn carriage_return(&mut self) {
        self.skip_while(|c| c == '\r');
        if !self.rest().is_empty() && !self.rest().starts_with('\n') {
            let message = "this line ends with a carriage return alone";
            self.give_up(message, "save the file with LF or CRLF line ends");
        }
    }

    fn block_comment(&mut self) {
        self.at += 2;
        match self.rest().find("*/") {
            Some(length) => self.at += length + 2,
            None => self.give_up("this comment is never closed", "end it with `*/`"),
        }
    }

    fn token(&mut self, c: char) -> TokenKind {
        let rest = self.rest();
        if starts_word(c) {
            self.word()
        } else if c == '"' {
            self.string()
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            self.number()
        } else {
            self.at += match rest.as_bytes() {
                [b'<' | b'>' | b'=' | b'!', b'=', ..] => 2,
                [b'-', b'>', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => 2,
                [b'{' | b'}' | b'(' | b')' | b'[' | b']' | b',' | b';' | b':' | b'.', ..] => 1,
                [b'=' | b'<' | b'>' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%', ..] => 1,
                _ => return self.stray(c),
            };
            TokenKind::Symbol
        }
    }

    fn word(&mut self) -> TokenKind {
        self.skip_while(is_xid_continue);
        if self.at - self.start > limits::NAME_BYTES {
            let message = format!("this name is longer than {} bytes", limits::NAME_BYTES);
            return self.bad(message, "choose a shorter one");
        }
        TokenKind::Word
    }

    /// Takes letters and points too, so that `1.5f` is one error and not two tokens.
    fn number(&mut self) -> TokenKind {
        let part = |c| c == '.' || is_xid_continue(c);
        self.skip_while(part);
        if self.text[..self.at].ends_with(['e', 'E']) && self.rest().starts_with(['+', '-']) {
            self.at += 1;
            self.skip_while(part);
        }
        let text = &self.text[self.start..self.at];
        let digits_around_point = text.split('.').all(|side| side.starts_with(char::is_numeric));
        let is_whole = text.bytes().all(|byte| byte.is_ascii_digit());
        if is_whole || digits_around_point && float(text).is_some() {
            return TokenKind::Number;
        }
        let help = "write `3`, `0.5` or `2e3`: digits on both sides of a point, and no suffix";
        self.bad("this is not a number", help)
    }

    fn string(&mut self) -> TokenKind {
        self.at += 1;
        let mut escapes = 0;
        loop {
            self.skip_while(|c| !matches!(c, '"' | '\\' | '\n' | '\r'));
            let mut chars = self.rest().chars();
            match (chars.next(), chars.next()) {
                (Some('"'), _) => break,
                (Some('\\'), Some(c)) if c != '\n' && c != '\r' => {
                    let start = self.at as u32;
                    self.at += 1 + c.len_utf8();
                    escapes += 1;
                    if escaped(c).is_none() {
                        self.report.error_with_help(
                            Span { start, ..self.span() },
                            format!("unknown escape `\\{c}`"),
                            r#"the escapes are `\"`, `\\`, `\n` and `\t`; a path takes `/`"#,
                        );
                    }
                }
                _ => return self.unclosed_string(),
            }
        }
        self.at += 1;
        if self.at - self.start - escapes - 2 > limits::STRING_BYTES {
            let message = format!("this string is longer than {} MiB", limits::STRING_BYTES >> 20);
            return self.bad(message, "keep long text in the game, and name it here");
        }
        TokenKind::String
    }

    fn unclosed_string(&mut self) -> TokenKind {
        self.skip_line();
        let line = &self.text[self.start..self.at];
        if let Some(curly) = line.find('”') {
            self.at = self.start + curly + '”'.len_utf8();
            return self.bad("this string ends with a curly quote", "use a straight quote: \"");
        }
        // A brace that opens a block is left for the parser, which would miss it later.
        self.at = self.start + line.trim_end().trim_end_matches('{').len();
        self.bad("this string is not closed", "end it with `\"` on the same line")
    }

    fn stray(&mut self, c: char) -> TokenKind {
        const QUOTES: [char; 10] = ['“', '”', '„', '‘', '’', '«', '»', '\'', '`', '"'];
        self.at += c.len_utf8();
        if QUOTES.contains(&c) {
            let rest = self.rest();
            if let Some(end) = rest.find(|c| c == '\n' || QUOTES.contains(&c)) {
                self.at += end
                    + rest[end..].chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8);
            }
            let kind = if c.is_ascii() { "single" } else { "curly" };
            let message = format!("a string cannot be in {kind} quotes");
            return self.bad(message, "use straight double quotes: \"");
        }
        let help = match c {
            '#' => {
                self.skip_line();
                "a comment begins with `//`"
            }
            '&' => "write `&&`",
            '|' => "write `||`",
            '?' => "write `choose(test, a, b)`",
            '–' | '—' | '−' => "a minus is `-`",
            _ => "remove it, or put it in a string or a comment",
        };
        let shown =
            if c.is_ascii_graphic() { String::new() } else { format!(" (U+{:04X})", c as u32) };
        self.bad(format!("unexpected character `{c}`{shown}"), help)
    }
}

/// The nearest `float` to a number. On the web, the standard parser's table would be 10 KB of the download.
pub(super) fn float(text: &str) -> Option<f32> {
    #[cfg(target_family = "wasm")]
    return lexical_parse_float::FromLexical::from_lexical(text.as_bytes()).ok();
    #[cfg(not(target_family = "wasm"))]
    text.parse().ok()
}
