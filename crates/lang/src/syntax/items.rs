//! Parses top-level items.

use super::lexer::Role;
use super::parser::{Failed, Parsed, Parser};
use super::{
    Enum, Event, Item, ItemKind, List, Name, Param, Task, TaskKind, TokenKind, Tree, Type, Var,
    VarKind,
};

const ITEMS: [&str; 15] = [
    "tree",
    "action",
    "condition",
    "query",
    "var",
    "shared",
    "group",
    "setting",
    "enum",
    "timer",
    "slots",
    "event",
    "import",
    "test",
    "rule",
];

impl Parser<'_> {
    pub(super) fn items(&mut self) -> Vec<Item> {
        let mut items = Vec::new();
        loop {
            self.begin_statement();
            if self.at_end() {
                return items;
            }
            let (first, start) = (self.at, self.token().span);
            self.join_line();
            let kind = self.item().unwrap_or_else(|Failed| {
                self.at = self.at.max(first + 1);
                self.skip_statement();
                ItemKind::Broken(self.first_names(first))
            });
            items.push(Item { kind, span: start.to(self.previous()) });
            if self.end_statement().is_err() && !ITEMS.contains(&self.peek()) {
                self.skip_statement();
            }
        }
    }

    pub(super) fn skip_statement(&mut self) {
        self.recover();
        self.skip_block();
    }

    /// The names among the first tokens of a broken item, one of which it may have defined.
    fn first_names(&self, first: usize) -> Vec<Name> {
        let tokens = self.tokens[first..self.at].iter().take(3);
        tokens
            .filter(|token| token.kind == TokenKind::Word)
            .map(|&token| Name { text: self.text_of(token).to_owned(), span: token.span })
            .collect()
    }

    fn item(&mut self) -> Parsed<ItemKind> {
        match self.peek() {
            "var" | "shared" | "group" | "setting" => return self.var().map(ItemKind::Var),
            "}" => return self.fail(self.token().span, "this `}` closes nothing", "remove it"),
            _ => {}
        }
        Ok(match ITEMS[self.keyword("a definition", &ITEMS)?] {
            "import" => ItemKind::Import(self.string("a path")?),
            "event" => ItemKind::Event(self.event()?),
            "enum" => ItemKind::Enum(self.enumeration()?),
            "timer" => ItemKind::Timer(self.name("the timer's name")?),
            "slots" => {
                let name = self.name("a name for the slots")?;
                self.expect("=")?;
                ItemKind::Slots(name, self.whole("a whole number of slots")?, self.previous())
            }
            "tree" => ItemKind::Tree(self.tree()?),
            word @ ("test" | "rule") => ItemKind::Test(self.test(word)?),
            word => ItemKind::Task(self.task(word)?),
        })
    }

    pub(super) fn var(&mut self) -> Parsed<Var> {
        let span = self.token().span;
        let kind = match () {
            () if self.eat("shared") => VarKind::Shared,
            () if self.eat("group") => VarKind::Group,
            () if self.eat("setting") => VarKind::Setting,
            () => VarKind::Own,
        };
        if kind != VarKind::Setting {
            self.expect("var")?;
        }
        let name = self.name("the variable's name")?;
        let mut var = Var { kind, name, ty: None, value: None, broken: false, span };
        if self.type_and_value(&mut var).is_err() {
            var.broken = true;
            self.skip_statement();
        }
        var.span = span.to(self.previous());
        Ok(var)
    }

    fn type_and_value(&mut self, var: &mut Var) -> Parsed<()> {
        if self.eat(":") {
            var.ty = Some(self.ty()?);
        }
        if self.eat("=") {
            var.value = Some(self.expr()?);
        } else if var.kind == VarKind::Setting {
            return self.expected("`=` and the setting's value");
        }
        self.end_statement()
    }

    fn event(&mut self) -> Parsed<Event> {
        let name = self.name("the event's name")?;
        let fields = self.parenthesized(Self::param)?;
        let mut keep = None;
        if self.eat("keep") {
            match super::lexer::float(self.peek()) {
                Some(seconds) if self.is_kind(TokenKind::Number) => {
                    keep = Some((seconds, self.bump()))
                }
                _ => return self.expected("a number of seconds"),
            }
        }
        let latest = self.eat("latest").then(|| self.previous());
        Ok(Event { name, fields, keep, latest })
    }

    fn enumeration(&mut self) -> Parsed<Enum> {
        let name = self.name("the enum's name")?;
        let (brace, open) = (self.at, self.open_block()?.span);
        // An error skips the whole block, so that its `}` causes no further one.
        let items = self.enum_values().inspect_err(|Failed| self.at = brace)?;
        Ok(Enum { name, values: List { items, span: open.to(self.bump()) } })
    }

    /// Reads up to the `}`.
    fn enum_values(&mut self) -> Parsed<Vec<Name>> {
        let mut values = Vec::new();
        while values.is_empty() || self.peek() != "}" {
            self.mark(Role::Statement);
            self.join_line();
            values.push(self.any_word("the name of a value")?);
            if !self.eat(",") && self.continues() && self.peek() != "}" {
                return self.expected("`,`, a line end or `}`");
            }
        }
        Ok(values)
    }

    fn task(&mut self, word: &str) -> Parsed<Task> {
        let name = self.name(&format!("the {word}'s name"))?;
        let params = self.parenthesized(Self::param)?;
        let kind = match word {
            "action" => TaskKind::Action,
            "condition" => TaskKind::Condition,
            _ if self.eat("->") => TaskKind::Query(self.ty()?),
            _ => return self.expected("`->` and the type that the query gives"),
        };
        Ok(Task { kind, name, params })
    }

    fn tree(&mut self) -> Parsed<Tree> {
        let name = self.name("the tree's name")?;
        let params = self.parenthesized(Self::param);
        if params.is_err() {
            self.recover();
            if self.peek() != "{" {
                return Err(Failed);
            }
        }
        let open = self.open_block()?;
        let mut tree = Tree {
            name,
            broken_params: params.is_err(),
            params: params.unwrap_or(None),
            vars: Vec::new(),
            body: List { items: Vec::new(), span: open.span },
            broken_shape: false,
        };
        self.tree_body(&mut tree, open);
        Ok(tree)
    }

    fn param(&mut self) -> Parsed<Param> {
        let start = self.token().span;
        let out = self.eat("out");
        let name = self.name("a parameter's name")?;
        if !self.eat(":") {
            let help = "a parameter is written as in `speed: float`".to_owned();
            return self.expected_with_help("`:` and a type", Some(help));
        }
        let ty = self.ty()?;
        let default = if self.eat("=") { Some(self.expr()?) } else { None };
        Ok(Param { out, name, ty, default, span: start.to(self.previous()) })
    }

    fn ty(&mut self) -> Parsed<Type> {
        let mut names = vec![self.type_name()?];
        while self.is("<") {
            self.mark(Role::Attached);
            self.bump();
            names.push(self.type_name()?);
        }
        let mut end = self.previous();
        for _ in 1..names.len() {
            end = self.token().span;
            if self.is(">=") {
                // Its `=` begins the value.
                end.end -= 1;
                self.tokens[self.at].span.start += 1;
                self.mark(Role::AfterType);
            } else {
                self.mark(Role::Attached);
                self.expect(">")?;
            }
        }
        Ok(Type { span: names[0].span.to(end), names })
    }

    fn type_name(&mut self) -> Parsed<Name> {
        let name = self.name("a type")?;
        self.tokens[self.at - 1].role = Role::Type;
        Ok(name)
    }
}

/// The words that begin an item.
#[cfg(feature = "tools")]
pub(crate) const ITEM_WORDS: &[&str] = &ITEMS;
