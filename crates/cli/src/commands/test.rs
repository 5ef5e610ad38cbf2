//! `spinney test`.

use std::path::PathBuf;
use std::sync::Arc;

use spinney_lang::{FileReader, printable};
use spinney_testing::Report;
use spinney_testing::internal::{BUDGET, Coverage, colored, run_module, run_rules};

use crate::{Exit, Fallible, files, output};

/// Run the tests and rules in .bt files
///
/// Exits 0 if all passed, 1 if one failed or there were none, and 2 if a file could not be loaded.
#[derive(clap::Args)]
pub struct Args {
    /// Also list the nodes that no test started, and the aborts that none fired
    #[arg(long)]
    coverage: bool,
    /// Leave out the rules, which take up to a second each
    #[arg(long)]
    no_rules: bool,
    /// Run only the tests and rules with just this name
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Files, or folders to search for .bt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args) -> Fallible {
    let (paths, mut exit) = files::find(&args.paths);
    let mut coverage = args.coverage.then(Coverage::default);
    let (mut passed, mut failed) = (0, 0);
    for path in &paths {
        match test_file(path, &args, coverage.as_mut()) {
            Ok(report) => {
                print(path, &report);
                passed += report.passed();
                failed += report.failures().len();
            }
            Err(errors) => exit = output::failure(errors),
        }
    }
    for line in coverage.iter().flat_map(Coverage::lines) {
        output::line(line);
    }
    if passed + failed == 0 && exit == Exit::Success {
        output::note("no tests were found");
    }
    output::line(format_args!("{passed} passed, {failed} failed"));
    Ok(exit.max(if passed > 0 && failed == 0 { Exit::Success } else { Exit::Failure }))
}

fn test_file(path: &str, args: &Args, coverage: Option<&mut Coverage>) -> Fallible<Report> {
    let mut module = spinney_lang::load(path, &mut FileReader)?;
    let only = args.only.as_deref();
    module.tests.retain(|test| only.is_none_or(|name| test.name == name));
    module.rules.retain(|rule| !args.no_rules && only.is_none_or(|name| rule.name == name));
    let module = Arc::new(module);
    Ok(run_rules(&module, BUDGET, run_module(&module, coverage)?)?)
}

fn print(path: &str, report: &Report) {
    let (passed, failures) = (report.passed(), report.failures());
    for failure in failures {
        output::line(format_args!("{}\n", colored(failure)));
    }
    report.searches().iter().for_each(|search| _ = output::line(search));
    let all = passed + failures.len();
    if all > 0 {
        let (sign, tests) = (if passed == all { '✓' } else { '✗' }, output::count(all, "test"));
        output::line(format_args!("{sign} {}: {passed} of {tests}", printable(path)));
    }
}
