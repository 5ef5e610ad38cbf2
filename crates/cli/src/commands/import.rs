//! `spinney import`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use spinney_import::{Conversion, Overrides, Tree};
use spinney_lang::printable;

use crate::Exit;
use crate::output::{self, count};

/// Convert Behavior Designer trees to .bt files
///
/// Prints each guess, loss and possible difference in behavior, which are also comments that begin
/// with `import:` in the files. Exits 0, or 2 if an input was not converted; the others still are.
#[derive(clap::Args)]
pub struct Args {
    /// Unity .asset, .prefab and .unity files; give trees that refer to each other together
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write to, which is made if need be
    #[arg(long, value_name = "DIR")]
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

pub fn run(args: Args) -> Exit {
    let overrides = match args.overrides.as_deref().map(Overrides::load).transpose() {
        Ok(overrides) => overrides.unwrap_or_default(),
        Err(message) => {
            output::error(message);
            return Exit::Error;
        }
    };
    let conversion = spinney_import::import_files(&args.files, &args.out, args.force, &overrides);
    for tree in &conversion.trees {
        if args.json {
            output::line(serde_json::to_string(tree).expect("a report is plain data"));
        } else {
            print_tree(tree);
        }
    }
    for warning in &conversion.warnings {
        output::note(format_args!("warning: {}", printable(warning)));
    }
    for problem in &conversion.problems {
        output::error(format!("{}: {}", problem.input, problem.message));
    }
    if !args.json {
        for (name, _) in &conversion.declarations {
            let path = printable(&args.out.join(name).to_string_lossy());
            output::line(format_args!("shared declarations -> {path}"));
        }
        print_counts(&conversion);
    }
    if conversion.problems.is_empty() { Exit::Success } else { Exit::Error }
}

fn print_tree(tree: &Tree) {
    let tasks = count(tree.tasks, "task");
    output::line(printable(&format!("{} -> {} ({tasks})", tree.input, tree.output)));
    for note in &tree.notes {
        let place = note.place.as_ref().map_or(String::new(), |place| format!("{place}: "));
        output::line(printable(&format!("  {place}{}", note.message)));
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
