//! Tells a run tick by tick, for `spinney run`.

use std::sync::Arc;

use spinney::observe::{Cause, Happening};
use spinney::{AgentStatus, LoadError, internal};
use spinney_lang::ir::{Module, StepKind};
use spinney_lang::syntax::quote;
use spinney_lang::{Diagnostic, Diagnostics, nearest};

use crate::expect::is_leaf;
use crate::outline::{changed, moment, name, outline};
use crate::playback::Playback;
use crate::session::{DEFAULT_DT, Session};
use crate::style::{BAD, BOLD, DIM, GOOD, NOTABLE, excerpt, paint, shorten};
use crate::view::{View, new_status};

/// Ticks of a file without tests, unless more or fewer are asked for.
const DEFAULT_TICKS: u64 = 30;

/// A run of a test, or of the main tree with the default mocks.
pub struct Story {
    source: Source,
    /// How many ticks to make, if not just those of the test.
    ticks: Option<u64>,
}

enum Source {
    Test(Playback),
    Bare(Session),
}

impl Story {
    /// Takes the test of that name, else the first, else none. With `ticks`, a longer test is cut
    /// short, and after a shorter one the agent ticks on.
    pub fn new(
        module: &Arc<Module>,
        test: Option<&str>,
        ticks: Option<u64>,
    ) -> Result<Self, LoadError> {
        let fail = |error| internal::load_error(Diagnostics::new(&[], vec![error]));
        let source = match (test, module.main_tree) {
            (Some(name), _) => {
                Source::Test(Playback::new(module, find_test(module, name).map_err(fail)?)?)
            }
            _ if !module.tests.is_empty() => Source::Test(Playback::new(module, 0)?),
            (None, Some(tree)) => Source::Bare(Session::new(&internal::tree(module, tree)?)?),
            (None, None) => {
                let message = format!("`{}` has no tree to run", module.files[0].path);
                return Err(fail(Diagnostic::error(None, message)));
            }
        };
        let ticks = ticks.or(matches!(source, Source::Bare(_)).then_some(DEFAULT_TICKS));
        Ok(Self { source, ticks })
    }

    /// The agent, to attach observers to.
    pub fn session(&mut self) -> &mut Session {
        match &mut self.source {
            Source::Test(playback) => &mut playback.session,
            Source::Bare(session) => session,
        }
    }

    /// Runs to the end, and hands `print` the text piece by piece, each without a final line end.
    /// Says whether all went as expected.
    pub fn tell(&mut self, print: &mut dyn FnMut(&str)) -> bool {
        let mut teller = Teller {
            print,
            told: self.session().view().clone(),
            quiet: None,
            after_outline: false,
        };
        let tree = paint(BOLD, self.session().tree().name());
        let (mut verdict, mut went_well) = (None, true);
        if let Source::Test(playback) = &mut self.source {
            let test = paint(BOLD, shorten(&quote(&playback.test().name)));
            teller.heading(&format!("Tree {tree}, test {test}"));
            (verdict, went_well) = match teller.play(playback, self.ticks) {
                Ending::Passed => (Some(paint(GOOD.bold(), "The test passed.")), true),
                Ending::Failed => (Some(paint(BAD.bold(), "The test failed.")), false),
                Ending::CutShort => (Some("Stopped before the end of the test.".to_owned()), true),
            };
        } else {
            teller.heading(&format!(
                "Tree {tree}, with the default mocks: actions keep running and conditions are false"
            ));
        }
        if let Some(ticks) = self.ticks.filter(|_| went_well) {
            went_well = teller.tick_on(self.session(), ticks);
        }
        teller.flush();
        let verdict = verdict.unwrap_or_else(|| standing(self.session()));
        (teller.print)(&format!("\n{verdict}"));
        went_well
    }
}

fn find_test(module: &Module, name: &str) -> Result<usize, Diagnostic> {
    let names = || module.tests.iter().map(|test| test.name.as_str());
    names().position(|candidate| candidate == name).ok_or_else(|| {
        let help = match nearest(name, names()) {
            Some(near) => format!("did you mean {}?", quote(near)),
            None if module.tests.is_empty() => "it has no tests".to_owned(),
            None => format!("its tests are:\n{}", Vec::from_iter(names().map(quote)).join("\n")),
        };
        let message = format!("`{}` has no test {}", module.files[0].path, quote(name));
        Diagnostic::error(None, message).with_help(help)
    })
}

fn status_of(session: &Session) -> Option<AgentStatus> {
    session.crowd().status(session.agent()).ok()
}

fn standing(session: &Session) -> String {
    match status_of(session) {
        Some(AgentStatus::Success) => format!("The tree succeeded on {}.", moment(session)),
        Some(AgentStatus::Failure) => format!("The tree failed on {}.", moment(session)),
        Some(AgentStatus::Running) => {
            format!("The tree is still running after {}.", moment(session))
        }
        _ => "The tree was not ticked.".to_owned(),
    }
}

enum Ending {
    Passed,
    Failed,
    CutShort,
}

struct Teller<'a> {
    print: &'a mut dyn FnMut(&str),
    /// What the reader knows.
    told: View,
    /// The first and last of the ticks without a change that are not yet mentioned.
    quiet: Option<(u64, u64)>,
    after_outline: bool,
}

impl Teller<'_> {
    fn play(&mut self, playback: &mut Playback, ticks: Option<u64>) -> Ending {
        let module = internal::module(playback.session.tree()).clone();
        loop {
            let is_tick = playback.is_at_tick();
            if is_tick && ticks == Some(playback.session.crowd().ticks()) {
                return Ending::CutShort;
            }
            let Some(played) = playback.advance() else { return Ending::Passed };
            let (step, session) = (&playback.test().steps[played.step], &playback.session);
            let text = excerpt(&module, step.span);
            match step.kind {
                StepKind::Tick { .. } if is_tick => self.tick(session),
                _ if played.failure.is_some() => {}
                StepKind::Stop | StepKind::Restart => self.scene(&text, session),
                StepKind::Set(..) => {
                    self.line(&format!("  {text}"));
                    self.told.values.clone_from(&session.view().values);
                }
                _ if text.starts_with("expect") => {
                    self.line(&format!("  {} {text}", paint(GOOD, '✓')))
                }
                _ => self.line(&format!("  {text}")),
            }
            if let Some(failure) = played.failure {
                self.line(&failure.mismatch);
                return Ending::Failed;
            }
        }
    }

    /// Ticks until there have been `ticks` or the root has ended. Says whether that had no fault.
    fn tick_on(&mut self, session: &mut Session, ticks: u64) -> bool {
        while session.crowd().ticks() < ticks
            && matches!(status_of(session), Some(AgentStatus::Idle | AgentStatus::Running))
        {
            let result = session.tick(DEFAULT_DT);
            self.tick(session);
            if let Err(fault) = result {
                self.line(&paint(BAD, format!("  fault: {fault}")));
                return false;
            }
        }
        true
    }

    fn tick(&mut self, session: &Session) {
        let (view, number) = (session.view(), session.crowd().ticks());
        let bits = |score: &Option<f32>| score.map(f32::to_bits);
        let mut events = session.latest().iter().filter_map(|seen| new_status(&seen.what));
        if view.statuses != self.told.statuses
            || !view.scores.iter().map(bits).eq(self.told.scores.iter().map(bits))
            || events.any(|(node, _)| is_leaf(session.tree(), node))
            || !self.remarks(session).is_empty()
        {
            self.scene(&moment(session), session);
        } else {
            self.quiet = Some((self.quiet.map_or(number, |(first, _)| first), number));
        }
    }

    fn scene(&mut self, title: &str, session: &Session) {
        let mut text = format!("{}\n{}", paint(BOLD, title), outline(session));
        for (index, remark) in self.remarks(session).iter().enumerate() {
            text += &format!("{}\n  {remark}", if index == 0 { "\n" } else { "" });
        }
        self.flush();
        (self.print)(&format!("\n{text}"));
        self.told.clone_from(session.view());
        self.after_outline = true;
    }

    /// What the outline doesn't show: what aborted what and why, events, logs and variables.
    fn remarks(&self, session: &Session) -> Vec<String> {
        let tree = session.tree();
        let list = |values: &[spinney::Value]| {
            shorten(&Vec::from_iter(values.iter().map(ToString::to_string)).join(", "))
        };
        let (mut remarks, mut watches) = (Vec::new(), Vec::new());
        for observation in session.latest() {
            match &observation.what {
                &Happening::WatchChanged { child, node, change, .. } => {
                    watches.push((child, node, change))
                }
                &Happening::Aborted { node, cause, .. } if is_leaf(tree, node) => {
                    let (Cause::Displaced { winner: by, .. } | Cause::Node(by)) = cause else {
                        continue;
                    };
                    let (loser, winner) = (name(tree, node), name(tree, by));
                    let why = match watches.iter().rfind(|(child, ..)| *child == by) {
                        Some(&(_, watch, change)) if watch == by => {
                            format!(", which {}", changed(tree, watch, change))
                        }
                        Some(&(_, watch, change)) => {
                            format!(
                                ", because {} {}",
                                name(tree, watch),
                                changed(tree, watch, change)
                            )
                        }
                        None => String::new(),
                    };
                    remarks.push(paint(NOTABLE, format!("{loser} was aborted by {winner}{why}.")));
                }
                Happening::Delivered { event, fields, .. } if fields.is_empty() => {
                    remarks.push(format!("event {event}"));
                }
                Happening::Delivered { event, fields, .. } => {
                    remarks.push(format!("event {event}({})", list(fields)));
                }
                Happening::Logged { values, .. } => remarks.push(format!("log {}", list(values))),
                _ => {}
            }
        }
        let values = self.told.values.iter().zip(&session.view().values);
        for (var, (old, new)) in tree.vars().zip(values).filter(|(_, (old, new))| old != new) {
            // A NaN differs from itself, but its text does not.
            let (old, new) = (old.to_string(), new.to_string());
            if old != new {
                remarks.push(format!("{}: {} → {}", var.name(), shorten(&old), shorten(&new)));
            }
        }
        remarks
    }

    fn heading(&mut self, text: &str) {
        (self.print)(text);
        (self.print)(&paint(DIM, "Each node shows its latest status; » marks what is new."));
        self.after_outline = true;
    }

    fn line(&mut self, text: &str) {
        self.flush();
        let gap = if std::mem::take(&mut self.after_outline) { "\n" } else { "" };
        (self.print)(&format!("{gap}{text}"));
    }

    fn flush(&mut self) {
        let ticks = match self.quiet.take() {
            Some((first, last)) if first == last => format!("tick {first}"),
            Some((first, last)) => format!("ticks {first} to {last}"),
            None => return,
        };
        (self.print)(&paint(DIM, format!("\n{ticks}: no change")));
        self.after_outline = true;
    }
}
