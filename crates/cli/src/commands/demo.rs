//! `spinney demo`.

use std::collections::HashSet;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use spinney::Tree;
use spinney_arena::live::Live;
use spinney_arena::{Arena, Error, Settings, ticks_in};
use spinney_record::Recorder;
use spinney_studio::{Link, LinkOptions};

use crate::{Exit, Fallible, output, record, serve};

const MOST_SOLDIERS: usize = 1000;
/// A week.
const MOST_SECONDS: f32 = 604_800.0;
const HEADLESS_SECONDS: f32 = 600.0;

/// Watch a deathmatch whose soldiers are driven by trees
///
/// It plays in the browser, beside the tree of the soldier that you click. With --headless it plays
/// as fast as it can, and prints a scoreboard.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// Play with no browser, as fast as possible
    #[arg(long, conflicts_with_all = ["port", "no_open"])]
    headless: bool,
    /// Run this tree instead of the built-in one; in the browser, saving it reloads the soldiers
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Let the page edit every .bt file under FOLDER, and not only the tree's own file
    #[arg(long, value_name = "FOLDER", requires = "tree", conflicts_with = "headless")]
    edit: Option<PathBuf>,
    /// Play red against blue
    #[arg(long)]
    teams: bool,
    /// How many soldiers fight, up to 1000
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = soldiers)]
    soldiers: usize,
    /// End after this much game time [default: 600 with --headless, else never]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f32>,
    /// The same seed plays the same match
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print the result as one JSON object
    #[arg(long, requires = "headless")]
    json: bool,
    #[command(flatten)]
    record: record::Args,
    #[command(flatten)]
    serve: serve::Args,
}

fn soldiers(text: &str) -> Result<usize, String> {
    let soldiers = text.parse().ok().filter(|it| (1..=MOST_SOLDIERS).contains(it));
    soldiers.ok_or_else(|| format!("give a whole number from 1 to {MOST_SOLDIERS}"))
}

fn seconds(text: &str) -> Result<f32, String> {
    let seconds = text.parse().ok().filter(|&it| ticks_in(it) > 0 && it <= MOST_SECONDS);
    seconds.ok_or_else(|| format!("give a number from 0.02, one tick, to {MOST_SECONDS}, a week"))
}

pub fn run(args: Args) -> Fallible {
    // All that can be refused comes before `--record` replaces its file.
    let (mut arena, link) = set_up(&args)?;
    args.record.around(|recorder| {
        recorder.map_or(Ok(()), |recorder| record_all(&mut arena, recorder))?;
        match link.map(|link| play_live(&args, link, &mut arena)) {
            Some(Exit::Success) => {}
            Some(exit) => return Ok(exit),
            None => play_headless(&args, &mut arena).map_err(of_tree)?,
        }
        let report = arena.report();
        match args.json {
            true => output::line(serde_json::to_string(&report).expect("a report is plain data")),
            false => output::line(report),
        };
        Ok(Exit::Success)
    })
}

fn set_up(args: &Args) -> Fallible<(Arena, Option<Link>)> {
    let settings = Settings { soldiers: args.soldiers, teams: args.teams, seed: args.seed };
    let tree = args.tree.as_ref().map_or_else(|| Ok(settings.built_in_tree()), Tree::load)?;
    let arena = Arena::new(settings, &tree).map_err(of_tree)?;
    if args.headless {
        return Ok((arena, None));
    }
    let mut options = LinkOptions::new().port(args.serve.port).title("Arena");
    if let Some(path) = args.edit.as_ref().or(args.tree.as_ref()) {
        options = options.edit(path);
    }
    Ok((arena, Some(Link::open_with(options)?)))
}

fn record_all(arena: &mut Arena, recorder: &Recorder) -> Result<(), Error> {
    for side in &mut arena.sides {
        let observer = side.crowd.attach(recorder.observer(side.name));
        side.crowd.observe_all(observer)?;
    }
    Ok(())
}

fn play_headless(args: &Args, arena: &mut Arena) -> Result<(), Error> {
    let ticks = ticks_in(args.seconds.unwrap_or(HEADLESS_SECONDS));
    // This draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("Playing {wide_bar} {percent:>3}%, {eta} left");
    let progress = ProgressBar::new(ticks).with_style(style.expect("the template is valid"));
    let played = (0..ticks).try_for_each(|_| {
        progress.inc(1);
        arena.step()
    });
    progress.finish_and_clear();
    played
}

fn play_live(args: &Args, link: Link, arena: &mut Arena) -> Exit {
    args.serve.announce(link.url());
    let mut live = Live::new(link, arena);
    // The match goes on after an error, so that the tree can be mended. Each is told once.
    let mut told = HashSet::new();
    while args.seconds.is_none_or(|seconds| arena.ticks() < ticks_in(seconds)) {
        if let Err(error) = live.frame(arena)
            && told.insert(error.to_string())
        {
            output::failure(of_tree(error));
        }
    }
    if told.is_empty() { Exit::Success } else { Exit::Error }
}

/// Unwraps a tree's errors, so that they are printed with their excerpts.
fn of_tree(error: Error) -> Box<dyn std::error::Error> {
    if let Error::Tree(errors) = error { errors.into() } else { error.into() }
}
