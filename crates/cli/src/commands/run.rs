//! `spinney run`.

use std::sync::Arc;

use spinney_lang::FileReader;
use spinney_lang::limits::TEST_TICKS;
use spinney_testing::internal::Story;

use crate::{Exit, Fallible, output, record};

/// Step through a test, and print the tree on each tick where something changed
///
/// A file without tests runs its main tree with the default mocks. Exits 0, 1 if the test fails,
/// and 2 if the file could not be loaded or has no such test.
#[derive(clap::Args)]
pub struct Args {
    /// A .bt file
    file: String,
    /// The test to run [default: the file's first]
    #[arg(long, value_name = "NAME")]
    test: Option<String>,
    /// Cut the test short after N ticks, or tick on after it [default: the test's own, or 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=u64::from(TEST_TICKS)))]
    ticks: Option<u64>,
    /// Of a test with several agents, show only this one
    #[arg(long, value_name = "K")]
    agent: Option<usize>,
    #[command(flatten)]
    record: record::Args,
}

pub fn run(args: Args) -> Fallible {
    let module = Arc::new(spinney_lang::load(&args.file, &mut FileReader)?);
    let story = Story::new(&module, args.test.as_deref(), args.ticks)?;
    let mut story = args.agent.into_iter().try_fold(story, Story::only)?;
    args.record.around(|recorder| {
        if let Some(recorder) = recorder {
            let session = story.session();
            session.attach(recorder.observer(session.tree().name()));
        }
        let went_well = story.tell(&mut |text| _ = output::line(text));
        Ok(if went_well { Exit::Success } else { Exit::Failure })
    })
}
