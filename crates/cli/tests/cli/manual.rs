//! The terminal session in `docs/why.md`, played again.

use crate::Project;

/// Stands for any number of lines that the page leaves out.
const GAP: &str = "…";

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [GAP, rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn the_puzzle_prints_what_the_page_shows() {
    let page = include_str!("../../../../docs/why.md").replace("\r\n", "\n");
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let steps = Vec::from_iter(blocks.flat_map(|block| block.split("$ spinney ").skip(1)));
    assert!(steps.len() >= 3);
    let project = Project::new(&[]);
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap();
        let run = project.run(&Vec::from_iter(command.split(' ')));
        let [shown, printed] = [shown, &run.stdout].map(|text| Vec::from_iter(text.lines()));
        assert!(
            run.code == 0 && matches(&shown, &printed),
            "`spinney {command}` no longer prints what docs/why.md shows, but:\n{}{}",
            run.stdout,
            run.stderr
        );
    }
}
