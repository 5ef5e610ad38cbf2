//! `spinney explore`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use spinney::LoadError;
use spinney_lang::syntax::quote;
use spinney_lang::{FileReader, printable};
use spinney_testing::Failure;
use spinney_testing::internal::{BUDGET, Outcome, Search, Spot, colored, headed};

use crate::{Exit, Fallible, files, output};

/// The work between two looks at the clock.
const SLICE: u64 = BUDGET / 64;

/// Search for runs that break a rule, for nodes that never start, and for flapping
///
/// Exits 0, 1 if a rule failed or there was nothing to explore, and 2 if a file could not be loaded.
#[derive(clap::Args)]
pub struct Args {
    /// How long to search for each rule, and through each file's main tree
    #[arg(long, value_name = "S", default_value = "5", value_parser = seconds)]
    seconds: Duration,
    /// Another number tries other runs; `spinney test` uses 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Files, or folders to search for .bt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0);
    seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()).ok_or("give a number above 0")
}

/// What was found in one file.
struct Findings {
    rules: Vec<Outcome>,
    /// `None` if it has no main tree that can run on its own.
    tree: Option<Outcome>,
}

pub fn run(args: Args) -> Fallible {
    let (paths, mut exit) = files::find(&args.paths);
    let (mut listed, mut searches) = (Vec::new(), 0);
    for path in &paths {
        match explore(path, &args) {
            Ok(findings) => {
                searches += findings.rules.len() + findings.tree.iter().len();
                if findings.rules.iter().any(|rule| rule.failure.is_some()) {
                    exit = exit.max(Exit::Failure);
                }
                if args.json {
                    listed.push(to_json(path, &findings))
                } else {
                    print(path, &findings)
                }
            }
            Err(errors) => exit = output::failure(errors),
        }
    }
    if args.json {
        output::line(format_args!("{:#}", json!({ "seed": args.seed, "files": listed })));
    }
    if searches == 0 && exit == Exit::Success {
        output::note("no rules were found, and no main tree that can run on its own");
        return Ok(Exit::Failure);
    }
    Ok(exit)
}

fn explore(path: &str, args: &Args) -> Fallible<Findings> {
    let module = &Arc::new(spinney_lang::load(path, &mut FileReader)?);
    let mut rules = Vec::new();
    for (index, rule) in module.rules.iter().enumerate() {
        let search = Search::of_rule(module, index, args.seed)?;
        rules.push(pursue(search, format!("rule {}", quote(&rule.name)), args.seconds)?);
    }
    let search = Search::of_main_tree(module, args.seed)?;
    let title = || printable(&module.files[0].path);
    let mut tree = search.map(|search| pursue(search, title(), args.seconds)).transpose()?;
    tree.iter_mut().for_each(|tree| rules.iter().for_each(|rule| tree.add_reach(rule)));
    Ok(Findings { rules, tree })
}

fn pursue(mut search: Search, title: String, time: Duration) -> Result<Outcome, LoadError> {
    let style = ProgressStyle::with_template("{bar:20} {msg}  {prefix}").expect("a valid template");
    let bar = ProgressBar::new(100).with_style(style).with_prefix(printable(&title));
    let start = Instant::now();
    loop {
        search.run_until(search.work() + SLICE);
        bar.set_position((100.0 * start.elapsed().div_duration_f64(time)) as u64);
        bar.set_message(format!("{} ticks", indicatif::HumanCount(search.ticks())));
        if search.is_over() || start.elapsed() >= time {
            bar.finish_and_clear();
            return search.finish();
        }
    }
}

fn print(path: &str, Findings { rules, tree }: &Findings) {
    for rule in rules {
        output::line(rule.failure.as_ref().map_or_else(|| rule.summary(), |it| colored(it) + "\n"));
    }
    let Some(tree) = tree else { return };
    for flap in &tree.flapping {
        output::line(format_args!("{}\n", headed("FLAPPING in", flap)));
    }
    for Spot { place: (path, line, column), text } in tree.unreached() {
        output::line(format_args!("{}:{line}:{column}: never reached: {text}", printable(path)));
    }
    tree.remarks.iter().for_each(|remark| _ = output::line(remark));
    let flapping = if tree.flapping.is_empty() { "no flapping in " } else { "" };
    output::line(format_args!(
        "{}: tree {}: {flapping}{}",
        printable(path),
        tree.name,
        tree.effort()
    ));
}

fn to_json(path: &str, Findings { rules, tree }: &Findings) -> Value {
    let place = |(file, line, column): (&str, u32, u32)| json!({ "file": file, "line": line, "column": column });
    let failure = |it: &Failure| json!({ "place": place(it.place()), "test": it.counterexample(), "text": it.to_string() });
    let common = |it: &Outcome| {
        json!({
            "name": it.name,
            "ticks": it.ticks,
            "nodes": it.nodes(),
            "started": it.started(),
            "aborts": it.aborts,
            "remarks": it.remarks,
        })
    };
    let rules = rules.iter().map(|rule| {
        let mut json = common(rule);
        json["failure"] = rule.failure.as_ref().map(failure).into();
        json
    });
    let tree = tree.as_ref().map(|tree| {
        let spot = |Spot { place: (file, line, column), text }: &Spot| {
            json!({ "place": place((file, *line, *column)), "node": text })
        };
        let mut json = common(tree);
        json["unreached"] = tree.unreached().map(spot).collect();
        json["flapping"] = tree.flapping.iter().map(failure).collect();
        json
    });
    json!({ "path": path, "rules": Vec::from_iter(rules), "tree": tree })
}
