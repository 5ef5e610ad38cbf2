//! Running a file's tests, and what came of them.

use std::fmt;
use std::sync::Arc;

use anstream::adapter::strip_str;
use spinney::{LoadError, Tree, internal};
use spinney_lang::Span;
use spinney_lang::ir::{Module, Step, Test};
use spinney_lang::syntax::quote;
use spinney_record::internal::{News, news};

use crate::coverage::Coverage;
use crate::expect::{Mismatch, sought};
use crate::outline::{Extent, outline, when};
use crate::playback::Playback;
use crate::search::Search;
use crate::session::Session;
use crate::style::{BAD, BOLD, GOOD, excerpt, paint, shorten};

/// What came of a file's tests and rules. It prints each failure and each of its
/// [searches](Self::searches), then the line `N passed, N failed`.
#[derive(Clone, Debug)]
#[must_use = "a failed test is only in the report; call `assert_passed`"]
pub struct Report {
    passed: usize,
    failures: Vec<Failure>,
    searches: Vec<String>,
}

/// The first step of a test that did not hold. It prints the step, what was expected beside what
/// happened, and the state of the tree. For a rule, it prints a counterexample. The wording may change between releases.
#[derive(Clone)]
pub struct Failure {
    test: String,
    place: (String, u32, u32),
    /// The step and the mismatch, and the tree's state. Both have colors.
    pub(crate) mismatch: String,
    state: String,
    counterexample: Option<String>,
}

impl Report {
    /// How many tests and rules passed.
    pub fn passed(&self) -> usize {
        self.passed
    }

    /// The tests that failed, and then the rules, each in written order.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// For each rule that passed, a sentence that says how far the search looked.
    pub fn searches(&self) -> &[String] {
        &self.searches
    }

    /// Panics with every failure, unless at least one test ran and all passed.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.failures.is_empty(), "\n{self}");
        assert!(self.passed > 0, "this file has no tests");
    }
}

impl Failure {
    /// The name of the test or the rule.
    pub fn test(&self) -> &str {
        &self.test
    }

    /// The path of the file, and the step's line and column, counted from 1.
    pub fn place(&self) -> (&str, u32, u32) {
        (&self.place.0, self.place.1, self.place.2)
    }

    /// For a rule that was broken, a `test` block that fails when it is added to the rule's file.
    pub fn counterexample(&self) -> Option<&str> {
        self.counterexample.as_deref()
    }

    /// `shown` is a counterexample, and how that fails as a test.
    pub(crate) fn of_rule(
        name: &str,
        place: (String, u32, u32),
        mismatch: String,
        shown: Option<(String, Failure)>,
    ) -> Self {
        let (counterexample, state) = shown.map(|(test, played)| (test, played.state)).unzip();
        Self {
            test: name.to_owned(),
            place,
            mismatch,
            state: state.unwrap_or_default(),
            counterexample,
        }
    }

    pub(crate) fn place_of(module: &Module, span: Span) -> (String, u32, u32) {
        let (path, line, column) = module.locate(span);
        (path.to_owned(), line, column)
    }
}

/// Runs every test of a module, and adds what they exercise to `coverage`.
pub fn run_module(
    module: &Arc<Module>,
    mut coverage: Option<&mut Coverage>,
) -> Result<Report, LoadError> {
    let mut report = Report { passed: 0, failures: Vec::new(), searches: Vec::new() };
    let file_ids = coverage.as_mut().map(|coverage| coverage.add(module)).unwrap_or_default();
    let mut previous: Option<(usize, Tree)> = None;
    for (index, test) in module.tests.iter().enumerate() {
        let tree = match previous.take() {
            Some((id, tree)) if id == test.tree && test.args.is_empty() => tree,
            _ => internal::tested_tree(module, test)?,
        };
        let mut playback = Playback::on(&tree, index)?;
        let advance = || {
            let played = playback.advance();
            coverage.iter_mut().for_each(|coverage| coverage.note(&playback.session, &file_ids));
            played
        };
        match std::iter::from_fn(advance).find_map(|played| played.failure) {
            Some(failure) => report.failures.push(failure),
            None => report.passed += 1,
        }
        previous = test.args.is_empty().then_some((test.tree, tree));
    }
    Ok(report)
}

/// Searches each rule of a module with this `budget` of work, and adds that to the report of its tests.
pub fn run_rules(
    module: &Arc<Module>,
    budget: u64,
    mut report: Report,
) -> Result<Report, LoadError> {
    for rule in 0..module.rules.len() {
        let mut search = Search::of_rule(module, rule, 0)?;
        search.run_until(budget);
        let outcome = search.finish()?;
        match outcome.failure {
            Some(failure) => report.failures.push(failure),
            None => report.searches.push(outcome.summary()),
        }
    }
    report.passed += report.searches.len();
    Ok(report)
}

pub(crate) fn failure(session: &Session, test: &Test, step: &Step, found: &Mismatch) -> Failure {
    let module = internal::module(session.tree());
    let mismatch = format!(
        "  {}: {}\n    expected: {}\n      actual: {}",
        module.place(step.span),
        paint(BOLD, excerpt(module, step.span)),
        paint(GOOD, &found.expected),
        paint(BAD, &found.actual),
    );
    let time = match session.crowd().ticks() {
        0 => "before the first tick".to_owned(),
        _ => format!("after {}", when(session)),
    };
    // An agent that has ended has no news of the ticks since.
    let is_recent = session.moment().tick() >= session.crowd().ticks();
    let news = if is_recent { news(session.moment()) } else { Vec::new() };
    let whose = match session.agents().len() {
        1 => session.tree().name().to_owned(),
        _ => format!("{} of {}", session.tree().name(), session.agent()),
    };
    let has_news = |node| news.iter().any(|it| matches!(*it, News::Status(own) if own == node));
    let sought = sought(session, &step.kind, has_news);
    let answers = sought.iter().flat_map(|&node| session.moment().why_node(node).statements);
    let mut reasons = Vec::new();
    for statement in answers.filter(|_| is_recent && session.crowd().ticks() > 0) {
        let is_told = |it: &News| matches!(it, News::Abort(it) | News::Event(it) if it.text == statement.text);
        let line = format!("{}{}", if statement.detail { "  " } else { "" }, statement.text);
        if !reasons.contains(&line) && !news.iter().any(is_told) {
            reasons.push(line);
        }
    }
    let state =
        format!("  {whose} {time}:\n{}", outline(session, &news, &reasons, Extent::Brief(&sought)));
    let place = Failure::place_of(module, step.span);
    Failure { test: test.name.clone(), place, mismatch, state, counterexample: None }
}

/// What a failure prints, with colors.
pub fn colored(failure: &Failure) -> String {
    headed("FAILED", failure)
}

/// The same, beginning with another word.
pub fn headed(verdict: &str, failure: &Failure) -> String {
    let Failure { test, mismatch, state, .. } = failure;
    let (verdict, test) = (paint(BAD.bold(), verdict), paint(BOLD, shorten(&quote(test))));
    format!("{verdict} {test}\n{mismatch}\n\n{state}").trim_end().to_owned()
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        strip_str(&colored(self)).fmt(f)
    }
}

/// The same as `Display`, so that a failed `assert!` is readable.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}

impl std::error::Error for Failure {}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failures.iter().try_for_each(|failure| writeln!(f, "{failure}\n"))?;
        self.searches.iter().try_for_each(|search| writeln!(f, "{search}"))?;
        write!(f, "{} passed, {} failed", self.passed, self.failures.len())
    }
}
