//! The TextMate grammar keeps up with the language.

use serde_json::Value;
use spinney_lang::catalogue::Builtin;
use spinney_lang::functions::Function;
use spinney_lang::ir::{Abort, Scalar, Status};

#[test]
fn the_grammar_knows_every_built_in_name() {
    let text = include_str!("../../../../editors/vscode/syntaxes/spinney.tmLanguage.json");
    let grammar: Value = serde_json::from_str(text).unwrap();
    let assert_knows = |rule: &str, names: Vec<&str>| {
        let patterns = grammar["repository"][rule]["patterns"].as_array().unwrap();
        let regexes = patterns.iter().filter_map(|pattern| pattern["match"].as_str());
        let words = Vec::from_iter(regexes.flat_map(|regex| regex.split(['(', '|', ')'])));
        for name in names {
            assert!(words.contains(&name), "the rule `{rule}` lacks `{name}`");
        }
    };
    assert_knows("nodes", Builtin::ALL.iter().map(|node| node.name()).collect());
    assert_knows("nodes", Abort::ALL.map(Abort::name).into());
    assert_knows("expressions", Function::ALL.iter().map(|function| function.name).collect());
    assert_knows("expressions", Scalar::ALL.map(Scalar::name).into());
    assert_knows(
        "tests",
        [Status::ALL.map(Status::name), Status::ALL.map(Status::trace_name)].concat(),
    );
}
