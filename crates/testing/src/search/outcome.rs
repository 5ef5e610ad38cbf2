//! Says what a search found, and how far it looked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use spinney::{LoadError, internal};
use spinney_lang::ir::{Module, Rule};
use spinney_lang::syntax::quote;
use spinney_lang::{Diagnostic, Diagnostics, Span, load_bundle, printable};

use super::flapping::INTERRUPTIONS;
use super::shrink::{Finding, Goal, Shrinker};
use super::{BUDGET, Search, writing};
use crate::Failure;
use crate::playback::Playback;
use crate::running::sought_in;
use crate::style::{BAD, BOLD, excerpt, heading, paint, shorten};

/// What came of a search.
pub struct Outcome {
    /// The rule's name, or the tree's.
    pub name: String,
    /// The ticks that were judged, counted for each agent.
    pub ticks: u64,
    /// The tree's nodes, with the uses of a subtree taken together.
    written: BTreeMap<Span, Written>,
    /// How many different aborts there were: pairs of a leaf and the node that aborted it.
    pub aborts: usize,
    /// What came of a rule, in a line without its name.
    pub verdict: String,
    /// Why the rule failed.
    pub failure: Option<Failure>,
    /// A run for each leaf that flaps.
    pub flapping: Vec<Failure>,
    /// What else limits the meaning of a rule that passed.
    pub remarks: Vec<String>,
}

struct Written {
    spot: Spot,
    parents: BTreeSet<Span>,
    has_started: bool,
}

/// A node as it is written.
pub struct Spot {
    /// Its file's path, its line and its column.
    pub place: (String, u32, u32),
    /// Its head and its label.
    pub text: String,
}

/// `1,234,567`.
fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

impl Outcome {
    /// How many nodes the tree has, as they are written.
    pub fn nodes(&self) -> usize {
        self.written.len()
    }

    /// How many of those started.
    pub fn started(&self) -> usize {
        self.written.values().filter(|node| node.has_started).count()
    }

    /// The tops of the branches that never started.
    pub fn unreached(&self) -> impl Iterator<Item = &Spot> {
        let has_started = |span: &Span| self.written.get(span).is_none_or(|node| node.has_started);
        let missed = self.written.values().filter(|node| !node.has_started);
        missed.filter(move |node| node.parents.iter().any(has_started)).map(|node| &node.spot)
    }

    /// Counts the nodes that another search of the same module started.
    pub fn add_reach(&mut self, other: &Self) {
        for (span, node) in &mut self.written {
            node.has_started |= other.written.get(span).is_some_and(|it| it.has_started);
        }
    }

    /// How far the search looked, as in `12,000 ticks, which started …`.
    pub fn effort(&self) -> String {
        let (nodes, reached, aborts) = (self.nodes(), self.started(), self.aborts);
        let (ticks, noun) =
            (grouped(self.ticks), if aborts == 1 { "abort" } else { "different aborts" });
        format!("{ticks} ticks, with {reached} of {nodes} nodes started and {aborts} {noun}")
    }

    /// What is printed for a rule that passed.
    pub fn summary(&self) -> String {
        let remarks = String::from_iter(self.remarks.iter().map(|it| format!("\n  {it}")));
        format!("rule {}: {}{remarks}", shorten(&quote(&self.name)), self.verdict)
    }
}

impl Search {
    /// Shrinks what was found, and plays it as a test.
    pub fn finish(&self) -> Result<Outcome, LoadError> {
        let (module, tree) = (&self.subject.module, self.subject.tree());
        let mut written = BTreeMap::<Span, Written>::new();
        for (id, node) in tree.nodes.iter().enumerate().skip(1) {
            let entry = written.entry(node.span).or_insert_with(|| Written {
                spot: Spot {
                    place: Failure::place_of(module, node.span),
                    text: heading(module, node.span, node.label.as_deref()),
                },
                parents: BTreeSet::new(),
                has_started: false,
            });
            entry.parents.extend(node.parent.map(|parent| tree.nodes[parent].span));
            entry.has_started |= self.progress.reach.started[id];
        }
        let mut outcome = Outcome {
            name: self.rule().name.clone(),
            ticks: self.progress.ticks,
            written,
            aborts: self.progress.reach.aborts.len(),
            verdict: String::new(),
            failure: None,
            flapping: Vec::new(),
            remarks: self.remarks(),
        };
        let mut flapping = BTreeSet::new();
        for (&goal, (_, findings)) in &self.progress.findings {
            match goal {
                Goal::Claim(_) if outcome.failure.is_none() => {
                    outcome.failure = self.tell(findings)?
                }
                Goal::Flapping(leaf) if flapping.insert(tree.nodes[leaf].span) => {
                    outcome.flapping.extend(self.tell(findings)?);
                }
                _ => {}
            }
        }
        outcome.verdict = match (&outcome.failure, self.never_tried(&outcome)) {
            (Some(_), _) => self.found_within(),
            (None, Some((span, why))) => {
                let remarks =
                    String::from_iter(outcome.remarks.iter().map(|it| format!("\n    {it}")));
                let text = format!("{}\n    {}{remarks}", quoted(module, span), paint(BAD, &why));
                let place = Failure::place_of(module, span);
                outcome.failure = Some(Failure::of_rule(&outcome.name, place, text, None));
                why
            }
            (None, None) => format!("no counterexample in {}", outcome.effort()),
        };
        Ok(outcome)
    }

    fn remarks(&self) -> Vec<String> {
        let (module, tree) = (&self.subject.module, self.subject.tree());
        let tests = self.rule().claims.iter().flat_map(|it| it.cause.iter().chain([&it.effect]));
        let idle =
            tests.flat_map(sought_in).filter(|(_, sought)| sought.nodes(tree).next().is_none());
        let idle = BTreeSet::from_iter(idle.map(|(call, _)| excerpt(module, call.span)));
        let fault = self
            .progress
            .fault
            .iter()
            .map(|it| format!("some runs ended in a fault: {}", shorten(&it.to_string())));
        idle.into_iter()
            .map(|call| format!("`{call}` names no node of this tree"))
            .chain(fault)
            .collect()
    }

    /// Where and why no run put the rule to the test.
    fn never_tried(&self, outcome: &Outcome) -> Option<(Span, String)> {
        let rule = self.rule();
        Some(match (outcome.ticks, rule.assumptions.first()) {
            (0, Some(first)) => (first.span, "no run met the assumptions".to_owned()),
            (0, None) => (rule.span, "no run got through its first tick".to_owned()),
            _ => {
                let claim = self.progress.caused.iter().position(|&caused| !caused)?;
                (
                    rule.claims[claim].span,
                    format!("the cause never came about in {}", outcome.effort()),
                )
            }
        })
    }

    fn found_within(&self) -> String {
        format!("a counterexample was found within {} ticks", grouped(self.progress.ticks))
    }

    fn tell(&self, findings: &[Finding]) -> Result<Option<Failure>, LoadError> {
        let (rule, module) = (self.rule(), &self.subject.module);
        let mut shrinker = Shrinker::new(&self.subject, rule.agents.is_some(), BUDGET / 2);
        let mut shortest_first = Vec::from_iter(findings);
        shortest_first.sort_by_key(|finding| finding.steps.len());
        let shrunk = shortest_first.into_iter().filter_map(|finding| shrinker.shrink(finding));
        let Some(finding) = shrunk.min_by_key(Finding::size) else { return Ok(None) };
        let (name, span, lead) = match finding.goal {
            Goal::Claim(claim) => {
                let lead = self.found_within() + ":";
                (format!("counterexample: {}", rule.name), rule.claims[claim].span, lead)
            }
            Goal::Flapping(leaf) => {
                let node = &self.subject.tree().nodes[leaf];
                let title = node.label.as_deref().unwrap_or(module.node_name(node.kind));
                let lead = format!(
                    "aborted {INTERRUPTIONS} times in quick succession, while no input changed:"
                );
                (format!("{title} settles"), node.span, lead)
            }
        };
        let test = writing::test(&self.subject, rule, &name, &finding);
        let played = play(module, rule, &test)?;
        let block = String::from_iter(test.lines().map(|line| format!("\n{}", printable(line))));
        let text = format!("{}\n    {}\n{block}", quoted(module, span), paint(BAD, lead));
        let place = Failure::place_of(module, span);
        Ok(Some(Failure::of_rule(&rule.name, place, text, Some((test, played)))))
    }
}

fn quoted(module: &Module, span: Span) -> String {
    format!("  {}: {}", module.place(span), paint(BOLD, excerpt(module, span)))
}

/// Runs a test as if it were pasted at the end of the module's first file, and gives its failure.
fn play(module: &Module, rule: &Rule, test: &str) -> Result<Failure, LoadError> {
    let mut files = module.bundle();
    files[0].text += &format!("\n{test}\n");
    let pasted = Arc::new(load_bundle(&files).map_err(internal::load_error)?);
    let mut playback = Playback::new(&pasted, pasted.tests.len() - 1)?;
    std::iter::from_fn(|| playback.advance()).find_map(|played| played.failure).ok_or_else(|| {
        let error = Diagnostic::error(rule.span, "a counterexample to this passes as a test");
        let error =
            error.with_help(format!("this is a fault in Spinney; please report it with:\n{test}"));
        internal::load_error(Diagnostics::new(&module.files, vec![error]))
    })
}
