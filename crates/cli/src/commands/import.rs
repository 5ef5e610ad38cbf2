//! `spinney import`.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use spinney_import::{Conversion, Note, Overrides, Progress, Tree};
use spinney_lang::printable;

use crate::output::{self, count};
use crate::{Exit, Fallible};

/// Convert Behavior Designer trees to .bt files
///
/// Prints each guess, loss and possible difference in behavior, which are also comments that begin
/// with `import:` in the files. Exits 0, or 2 if an input was not converted; the others still are.
#[derive(clap::Args)]
pub struct Args {
    /// A Unity project, folders in one, or .asset, .prefab, .unity and .cs files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write to, which is made if need be
    #[arg(long, value_name = "DIR", default_value = "trees")]
    out: PathBuf,
    /// A JSON file that corrects guesses, such as {"tasks": {"Hungry": {"kind": "condition"}}}
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Overwrite files that exist
    #[arg(long)]
    force: bool,
    /// Print the report as one line of JSON for each tree
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Fallible {
    let overrides = args.overrides.as_deref().map(Overrides::load).transpose()?.unwrap_or_default();
    let conversion = import(&args, &overrides);
    let mut said = HashSet::new();
    for tree in &conversion.trees {
        if args.json {
            output::line(serde_json::to_string(tree).expect("a report is plain data"));
        } else {
            print_tree(tree, &mut said);
        }
    }
    for warning in &conversion.warnings {
        output::note(format_args!("warning: {}", printable(warning)));
    }
    for problem in &conversion.problems {
        output::failure(format!("{}: {}", problem.input, problem.message));
    }
    if !args.json {
        for (name, _) in &conversion.declarations {
            let path = printable(&args.out.join(name).to_string_lossy());
            output::line(format_args!("shared declarations -> {path}"));
        }
        for folder in &conversion.skipped {
            output::line(printable(&format!("skipped {folder}, which is Opsive's")));
        }
        print_counts(&conversion);
        print_next_step(&conversion);
    }
    Ok(if conversion.problems.is_empty() { Exit::Success } else { Exit::Error })
}

fn import(args: &Args, overrides: &Overrides) -> Conversion {
    // This draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("Reading {wide_bar} {pos} of {len} files");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    let mut show = |Progress { read, total }| {
        bar.set_length(total as u64);
        bar.set_position(read as u64);
    };
    let conversion =
        spinney_import::import_files(&args.paths, &args.out, args.force, overrides, &mut show);
    bar.finish_and_clear();
    conversion
}

/// `said` has the notes of earlier trees, which are only counted.
fn print_tree<'a>(tree: &'a Tree, said: &mut HashSet<(Option<&'a str>, &'a str)>) {
    let tasks = match tree.tasks {
        0 => "runs an external tree".to_owned(),
        tasks => count(tasks, "task"),
    };
    output::line(printable(&format!("{} -> {} ({tasks})", tree.input, tree.output)));
    let declared = [&tree.actions, &tree.conditions];
    let mut repeats = 0;
    for Note { place, message, also_at } in &tree.notes {
        // Two tasks may get the same guess, and each is settled on its own.
        let task = place
            .as_deref()
            .filter(|place| declared.iter().any(|it| it.iter().any(|it| it == place)));
        if !said.insert((task, message)) {
            repeats += 1;
            continue;
        }
        let place = match (place, also_at.len()) {
            (None, _) => String::new(),
            (Some(place), 0) => format!("{place}: "),
            (Some(place), more) => format!("{place} and {more} more: "),
        };
        output::line(printable(&format!("  {place}{message}")));
    }
    if repeats > 0 {
        output::line(format_args!("  {} as above", count(repeats, "note")));
    }
}

fn print_next_step(conversion: &Conversion) {
    // The tree that imports most is one that agents run, and has most for the game to implement.
    let size = |tree: &&Tree| (tree.imports.len(), tree.actions.len() + tree.conditions.len());
    if let Some(tree) = conversion.trees.iter().max_by_key(size) {
        let path = printable(&tree.output);
        let path = if path.contains(' ') { format!("\"{path}\"") } else { path };
        output::line(format_args!(
            "Next, get the game's side of each tree, as in: spinney generate {path} --lang csharp"
        ));
    }
}

fn print_counts(Conversion { trees, problems, .. }: &Conversion) {
    let names = trees.iter().flat_map(|tree| [&tree.actions, &tree.conditions, &tree.queries]);
    output::line(format_args!(
        "{} imported: {}, {} for the game to implement, {}, {}",
        count(trees.len(), "tree"),
        count(trees.iter().map(|tree| tree.tasks).sum(), "task"),
        count(names.flatten().collect::<BTreeSet<_>>().len(), "declaration"),
        count(trees.iter().map(|tree| tree.notes.len()).sum(), "note"),
        count(problems.len(), "error"),
    ));
}
