//! The comments `// allow(lint, …)` and `// allow_file(lint, …)`.

use std::collections::HashSet;

use super::LINTS;
use crate::{Diagnostic, SourceFile, Span, limits, nearest};

/// Drops the warnings that comments allow, and adds one for each name that is no lint's.
pub fn filter(file: &SourceFile, comments: &[Span], mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let line_of = |offset: u32| file.line_column(offset).0;
    // A lint with the line that it is allowed on, or `None` for all.
    let mut allowed = HashSet::new();
    let mut unknown = 0;
    // The start of the comment after this one, and where the code after that begins.
    let mut following = None;
    for &comment in comments.iter().rev() {
        let rest = file.text[comment.end as usize..].trim_start();
        let next = (file.text.len() - rest.len()) as u32;
        let code = following.filter(|&(start, _)| start == next).map_or(next, |(_, code)| code);
        following = Some((comment.start, code));

        let Some((is_for_file, names)) = parse(&file.text[comment.range()]) else { continue };
        let own_line = line_of(comment.start);
        let before = &file.text[file.line_range(own_line).start..comment.start as usize];
        let line = if before.trim_end().is_empty() { line_of(code) } else { own_line };
        for name in names.split(',').map(str::trim) {
            if LINTS.contains(&name) {
                allowed.insert((name, (!is_for_file).then_some(line)));
            } else if unknown < limits::DIAGNOSTICS {
                unknown += 1;
                let help = nearest(name, LINTS.iter().copied())
                    .map(|near| format!("did you mean `{near}`?"));
                found.push(Diagnostic {
                    help,
                    ..Diagnostic::warning(comment, format!("there is no lint `{name}`"))
                });
            }
        }
    }
    found.retain(|warning| {
        let (Some(lint), Some(span)) = (warning.code, warning.span) else { return true };
        !allowed.contains(&(lint, None)) && !allowed.contains(&(lint, Some(line_of(span.start))))
    });
    found
}

/// Whether a comment is for the whole file, and what is between its brackets.
fn parse(comment: &str) -> Option<(bool, &str)> {
    let (word, rest) = comment[2..].trim_start().split_once('(')?;
    matches!(word, "allow" | "allow_file")
        .then_some((word == "allow_file", rest.split_once(')')?.0))
}
