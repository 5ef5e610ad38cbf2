//! The reference covers the catalogue.

use spinney_lang::catalogue::Builtin;
use spinney_lang::functions::Function;

fn reference() -> String {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/language.md")).unwrap()
}

#[test]
fn every_node_has_a_row_with_its_parameters() {
    let reference = reference();
    for node in Builtin::ALL {
        let starts = ['`', '(', ' '].map(|next| format!("| `{}{next}", node.name()));
        let row = reference.lines().find(|row| starts.iter().any(|start| row.starts_with(start)));
        let row = row.unwrap_or_else(|| panic!("no row for `{}`", node.name()));
        let signature = row.split('|').nth(1).unwrap();
        for param in node.params() {
            assert!(signature.contains(param.name), "`{}` is not in {signature}", param.name);
        }
    }
}

#[test]
fn every_function_has_a_row_with_its_parameters() {
    let reference = reference();
    for function in Function::ALL {
        let row = format!("| `{}({})` |", function.name, function.params.join(", "));
        assert!(reference.contains(&row), "no {row}");
    }
}

#[test]
fn every_example_loads_and_is_formatted() {
    let reference = reference().replace('\r', "");
    let examples: Vec<_> = reference.split("```bt\n").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples.iter().map(|rest| rest.split_once("```").unwrap().0) {
        assert_eq!(crate::load(example).unwrap().warnings, []);
        assert_eq!(spinney_lang::format("example.bt", example).unwrap(), example);
    }
}
