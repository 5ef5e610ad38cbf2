//! Tells a run tick by tick, for `spinney run`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use spinney::observe::Happening;
use spinney::{AgentStatus, LoadError, internal};
use spinney_lang::ir::{Module, Status, StepKind};
use spinney_lang::syntax::quote;
use spinney_lang::{Diagnostic, Diagnostics, nearest};

use crate::outline::{Extent, when};
use crate::playback::Playback;
use crate::session::{DEFAULT_DT, Session};
use crate::style::{BAD, BOLD, DIM, GOOD, excerpt, paint, shorten};
use crate::told::Told;

/// Ticks of a file without tests, unless more or fewer are asked for.
const DEFAULT_TICKS: u64 = 30;

/// A run of a test, or of the main tree with the default mocks.
pub struct Story {
    script: Script,
    /// How many ticks to make, if not just those of the test.
    ticks: Option<u64>,
    /// The numbers of the agents to tell of.
    agents: Range<usize>,
}

enum Script {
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
        let script = match (test, module.main_tree) {
            (Some(name), _) => {
                Script::Test(Playback::new(module, find_test(module, name).map_err(fail)?)?)
            }
            _ if !module.tests.is_empty() => Script::Test(Playback::new(module, 0)?),
            (None, Some(tree)) => Script::Bare(Session::new(&internal::tree(module, tree)?)?),
            (None, None) => {
                let message = format!("`{}` has no tree to run", module.files[0].path);
                return Err(fail(Diagnostic::error(None, message)));
            }
        };
        let ticks = ticks.or(matches!(script, Script::Bare(_)).then_some(DEFAULT_TICKS));
        let mut story = Self { script, ticks, agents: 0..0 };
        story.agents.end = story.session().agents().len();
        Ok(story)
    }

    /// Tells of one of the test's agents alone.
    pub fn only(mut self, agent: usize) -> Result<Self, LoadError> {
        if !self.agents.contains(&agent) {
            let message =
                format!("there is no agent {agent}: the last is agent {}", self.agents.end - 1);
            return Err(internal::load_error(Diagnostics::of(message)));
        }
        self.agents = agent..agent + 1;
        Ok(self)
    }

    /// The agent, to attach observers to.
    pub fn session(&mut self) -> &mut Session {
        match &mut self.script {
            Script::Test(playback) => &mut playback.session,
            Script::Bare(session) => session,
        }
    }

    /// Runs to the end, and hands `print` the text piece by piece, each without a final line end.
    /// Says whether all went as expected.
    pub fn tell(&mut self, print: &mut dyn FnMut(&str)) -> bool {
        let agents = self.agents.clone();
        let told = agents.map(|agent| (agent, self.session().showing(agent, Told::of))).collect();
        let mut teller = Teller { print, told, quiet: None, after_outline: false };
        let tree = paint(BOLD, self.session().tree().name());
        let (mut verdict, mut went_well) = (None, true);
        if let Script::Test(playback) = &mut self.script {
            let test = paint(BOLD, shorten(&quote(&playback.test().name)));
            teller.heading(&format!("Tree {tree}, test {test}"));
            (verdict, went_well) = match teller.play(playback, self.ticks) {
                TestOutcome::Passed => (Some(paint(GOOD.bold(), "The test passed.")), true),
                TestOutcome::Failed => (Some(paint(BAD.bold(), "The test failed.")), false),
                TestOutcome::CutShort => {
                    (Some("Stopped before the end of the test.".to_owned()), true)
                }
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

fn standing(session: &Session) -> String {
    match session.agent_status() {
        Status::Success => format!("The tree succeeded on {}.", when(session)),
        Status::Failure => format!("The tree failed on {}.", when(session)),
        Status::Running => {
            format!("The tree is still running after {}.", when(session))
        }
        _ => "The tree was not ticked.".to_owned(),
    }
}

/// `agent 2`, or `agents 0 to 3, 7`. The numbers rise.
fn named(agents: &[usize]) -> String {
    let stretches = agents.chunk_by(|a, b| a + 1 == *b).map(|stretch| match stretch {
        [first, _, .., last] => format!("{first} to {last}"),
        few => Vec::from_iter(few.iter().map(usize::to_string)).join(", "),
    });
    let noun = if agents.len() == 1 { "agent" } else { "agents" };
    format!("{noun} {}", Vec::from_iter(stretches).join(", "))
}

enum TestOutcome {
    Passed,
    Failed,
    CutShort,
}

struct Teller<'a> {
    print: &'a mut dyn FnMut(&str),
    /// By the agent's number.
    told: BTreeMap<usize, Told>,
    /// The first and last of the ticks without a change that are not yet mentioned.
    quiet: Option<(u64, u64)>,
    after_outline: bool,
}

impl Teller<'_> {
    fn play(&mut self, playback: &mut Playback, ticks: Option<u64>) -> TestOutcome {
        let module = internal::module(playback.session.tree()).clone();
        loop {
            let is_tick = playback.is_at_tick();
            if is_tick && ticks == Some(playback.session.crowd().ticks()) {
                return TestOutcome::CutShort;
            }
            let Some(played) = playback.advance() else { return TestOutcome::Passed };
            let (step, session) =
                (&module.tests[playback.number()].steps[played.step], &mut playback.session);
            let text = excerpt(&module, step.span);
            match step.kind {
                StepKind::Tick { .. } if is_tick => self.tick(session),
                _ if played.failure.is_some() => {}
                StepKind::Stop | StepKind::Restart => {
                    let must = session.agents().len() == 1;
                    if !self.scene(&text, session, |_| true, must) {
                        self.line(&format!("  {text}"));
                    }
                }
                StepKind::Set(..) | StepKind::Reset(_) => {
                    self.line(&format!("  {text}"));
                    for (&agent, told) in &mut self.told {
                        session.showing(agent, |session| told.note_values(session));
                    }
                }
                _ if text.starts_with("expect") => {
                    self.line(&format!("  {} {text}", paint(GOOD, '✓')))
                }
                _ => self.line(&format!("  {text}")),
            }
            if let Some(failure) = played.failure {
                self.line(&failure.mismatch);
                return TestOutcome::Failed;
            }
        }
    }

    /// Ticks until there have been `ticks` or every root has ended. Says whether that had no fault.
    fn tick_on(&mut self, session: &mut Session, ticks: u64) -> bool {
        let goes_on = |session: &Session| {
            let is_live = |&agent| {
                matches!(
                    session.crowd().status(agent),
                    Ok(AgentStatus::Idle | AgentStatus::Running)
                )
            };
            session.crowd().ticks() < ticks && session.agents().iter().any(is_live)
        };
        while goes_on(session) {
            let result = session.tick(DEFAULT_DT);
            self.tick(session);
            if let Err(fault) = result {
                self.line(&paint(BAD, format!("  fault: {fault}")));
                return false;
            }
        }
        true
    }

    fn tick(&mut self, session: &mut Session) {
        let number = session.crowd().ticks();
        // Asking the recorder takes a replay, which most ticks give no cause for.
        let eventful =
            session.latest().iter().filter(|it| !matches!(it.what, Happening::Tick { .. }));
        let eventful = BTreeSet::from_iter(eventful.map(|it| it.agent.index()));
        if !self.scene(&when(session), session, |agent| eventful.contains(&agent), false) {
            self.quiet = Some((self.quiet.map_or(number, |(first, _)| first), number));
        }
    }

    /// Prints the tree of each agent that may have news and does, or `must` be shown. Agents that look
    /// alike share one. Says whether it printed any.
    fn scene(
        &mut self,
        title: &str,
        session: &mut Session,
        may_have_news: impl Fn(usize) -> bool,
        must: bool,
    ) -> bool {
        let extent = if self.told.len() > 1 { Extent::Brief(&[]) } else { Extent::Full };
        let mut alike = HashMap::<String, Vec<usize>>::new();
        for (&agent, told) in self.told.iter_mut().filter(|(agent, _)| may_have_news(**agent)) {
            if let Some(text) = session.showing(agent, |session| told.scene(session, extent, must))
            {
                alike.entry(text).or_default().push(agent);
            }
        }
        let scenes = BTreeMap::from_iter(alike.into_iter().map(|(text, agents)| (agents, text)));
        for (agents, text) in &scenes {
            let whose = (session.agents().len() > 1).then(|| format!(", {}", named(agents)));
            let title = paint(BOLD, format!("{title}{}", whose.unwrap_or_default()));
            self.flush();
            (self.print)(&format!("\n{title}\n{text}"));
            self.after_outline = true;
        }
        !scenes.is_empty()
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
