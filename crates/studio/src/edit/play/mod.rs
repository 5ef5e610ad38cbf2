//! Play with no game. Playing by hand is a test that grows, and each look replays it on the text as
//! it is now, so the server keeps no state, and stepping back is free.

mod agents;
mod by_hand;
mod inputs;
mod places;
mod replay;
mod script;
mod search;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use spinney::NodeInfo;
use spinney_lang::{Diagnostics, syntax};

use self::agents::PlayAgent;
use self::by_hand::SkippedStep;
use self::inputs::PlayInput;
use self::replay::Replay;
use self::script::{DeclaredNames, PlayScript};
pub use self::search::{SearchRule, search};
use super::workspace::Workspace;
use crate::debug::{AccountView, PoolView, TimerView};
use crate::server::Call;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Play {
    script: PlayScript,
    /// The file on the canvas: the script's own, or one that it imports.
    shown: String,
    /// The node of that file to explain. Without one that is played, the whole agent.
    node: Option<usize>,
    /// A name, to have what was played by hand written as a test.
    save_as: Option<String>,
}

impl Call for Play {
    const NAME: &'static str = "edit/play";
    type Reply = PlayState;
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PlayState {
    script: PlayScript,
    /// Its file, and all that this imports.
    files: Vec<String>,
    /// That of the document whose nodes `account` numbers.
    revision: u32,
    tree: String,
    /// Where that is written, as `FILE:LINE:COLUMN`.
    tree_place: String,
    ticks: u32,
    status: &'static str,
    /// The number of the agent that `status`, `account` and `timers` are about.
    agent: usize,
    agents: Vec<PlayAgent>,
    pools: Vec<PoolView<usize>>,
    timers: Vec<TimerView>,
    account: AccountView,
    inputs: Vec<PlayInput>,
    /// A test's steps. By hand, those of a test that expects what happened.
    steps: Vec<String>,
    /// How many of a test's steps were played; with a failure, the last of them failed.
    played: usize,
    failure: Option<String>,
    /// Whether it stopped at the most ticks that are played here.
    is_at_limit: bool,
    skipped: Vec<SkippedStep>,
    /// The test that `save_as` asked for.
    saved: Option<String>,
}

pub fn play(workspace: &Workspace, call: Play) -> Result<PlayState, String> {
    let Play { mut script, shown, node, save_as } = call;
    let (file, whole) = (script.file.clone(), workspace.buffer(&script.file)?.text());
    let load = |text: &str| workspace.load(&file, text);
    let (mut text, tests, _) = without_tests(whole);
    let bare = load(&text).map_err(obstacle)?;
    script.fit(DeclaredNames::of(&bare, tests.iter().map(|(name, _)| name.clone()).collect()));

    let chosen = script.test.as_ref();
    let (module, skipped) =
        match tests.iter().find(|it| chosen.is_some_and(|test| test.name == it.0)) {
            _ if let Some(unsaved) = chosen.and_then(|test| test.text.as_ref()) => {
                (load(&format!("{text}\n{unsaved}")).map_err(obstacle)?, Vec::new())
            }
            Some((_, range)) => {
                text.replace_range(range.clone(), &whole[range.clone()]);
                (load(&text).map_err(obstacle)?, Vec::new())
            }
            None => {
                let steps = script.steps.iter().map(|step| step.text(&bare)).collect();
                by_hand::load(&text, &script.tree, steps, load).map_err(obstacle)?
            }
        };
    let mut replay = Replay::of(&module, chosen.and_then(|test| test.ticks))?;
    chosen
        .and_then(|test| test.agent)
        .into_iter()
        .for_each(|agent| replay.playback.session.show(agent));
    let agents = agents::of(&mut replay.playback.session);
    let session = &replay.playback.session;
    let written =
        module.tests[0].steps.iter().map(|it| module.files[0].text[it.span.range()].to_owned());
    let steps = match chosen {
        Some(_) => written.collect(),
        None => by_hand::with_expectations(&Vec::from_iter(written), &replay),
    };
    let files = Vec::from_iter(module.files.iter().map(|file| workspace.name_of(&file.path)));
    let (path, line, column) = session.tree().node(0).map(NodeInfo::place).unwrap_or_default();
    Ok(PlayState {
        revision: workspace.buffer(&shown)?.revision(),
        tree: session.tree().name().to_owned(),
        tree_place: format!("{path}:{line}:{column}"),
        ticks: replay.ticks,
        status: session.agent_status().name(),
        account: places::account(session.moment(), files.iter().position(|it| *it == shown), node),
        inputs: inputs::of(session),
        agent: session.agent().index(),
        agents,
        pools: agents::pools(session),
        timers: TimerView::all(session.moment()),
        saved: save_as.map(|name| by_hand::as_test(&module, &name, &steps)).transpose()?,
        played: replay.steps,
        failure: replay.failure.as_ref().map(ToString::to_string),
        is_at_limit: replay.is_at_limit(),
        script,
        files,
        steps,
        skipped,
    })
}

fn obstacle(found: Diagnostics) -> String {
    format!("cannot play: {}", found.first_error())
}

/// The name and the place of each of some items.
type Places = Vec<(String, Range<usize>)>;

/// The file without its tests and rules, as an edit may have broken some, and where those are. They
/// become spaces, so that all else keeps its place.
fn without_tests(file: &str) -> (String, Places, Places) {
    let (mut text, mut tests, mut rules) = (file.to_owned(), Vec::new(), Vec::new());
    for item in syntax::parse(0, file).items {
        if let syntax::ItemKind::Test(test) = item.kind {
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let spaces: String = file[item.span.range()].bytes().map(blank).collect();
            text.replace_range(item.span.range(), &spaces);
            let places = if test.is_rule { &mut rules } else { &mut tests };
            places.push((test.name.value, item.span.range()));
        }
    }
    (text, tests, rules)
}
