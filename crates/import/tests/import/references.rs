//! References between trees, and detached branches.

use serde_json::json;

use crate::unity::*;
use crate::{assert_has, assert_noted, import, import_all, run_tests};

fn reference(slots: &str) -> Task {
    builtin("BehaviorTreeReference").with("ExternalBehavior[]externalBehaviors", slots)
}

fn referring(root: Task, variables: &[Shared], guids: &[&str]) -> String {
    HEADER.to_owned() + &document("", &tree_json(root, variables), guids)
}

/// Adds `Step`, which is 1, to `Total`, then walks.
fn counter() -> String {
    let total = || int(0).var("Total");
    let add = (builtin("Unity.Math.IntOperator").with("Operationoperation", json!("Add")))
        .field("integer1", total())
        .field("integer2", int(0).var("Step"))
        .field("storeResult", total());
    asset(sequence([add, game("Walk")]), &[total(), int(1).var("Step")])
}

#[test]
fn a_tree_that_is_referred_to_shares_variables_by_name() {
    let user = |step| {
        referring(sequence([reference("[0]"), game("Walk")]), &[int(step).var("Step")], &["c0"])
    };
    let files = [
        ("A.asset", "", &*user(5)),
        ("B.asset", "", &*user(7)),
        ("Count.asset", "c0", &*counter()),
    ];
    let conversion = import_all(&files, "{}");
    run_tests(&conversion, 0, &["tick; expect running walk; expect that total == 5"]);
    run_tests(&conversion, 1, &["tick; expect that total == 7"]);
    run_tests(&conversion, 2, &["tick; expect running walk"]);
    assert_has(&conversion.trees[0].text, "import \"count.bt\"");
}

#[test]
fn a_reference_gives_values_to_variables() {
    let named = |name, value| {
        let inner = format!(r#"{{"Stringname":"{name}","SharedVariablevalue":{value}}}"#);
        shared("NamedVariable", "NamedVariable", inner)
    };
    let values =
        [named("Step", int(3)), named("Total", int(0).var("Score")), named("Gone", int(0))];
    let root = reference("[0, 0]").with("SharedNamedVariable[]variables", array(values));
    let files =
        [("A.asset", "", &*referring(root, &[], &["c0"])), ("Count.asset", "c0", &*counter())];
    let conversion = import_all(&files, "{}");
    run_tests(&conversion, 0, &["mock walk = success; tick; expect that score == 6"]);
    assert_noted(&conversion.trees[0], "Left out: 1 of its values");
}

#[test]
fn without_a_meta_file_a_name_or_an_override_finds_the_tree() {
    let user = |name| referring(reference("[0]").named(name), &[], &["c0"]);
    let convert = |name, overrides| {
        import_all(&[("A.asset", "", &user(name)), ("Ai/Count.asset", "", &counter())], overrides)
    };
    assert_noted(&convert("Count", "{}").trees[0], "Guessed by name");
    let given = convert("Tally", r#"{"references": {"c0": "Count.asset"}}"#);
    run_tests(&given, 0, &["tick; expect that total == 1"]);
    let missing = convert("Tally", "{}");
    assert_eq!(missing.trees[0].actions, ["tally"]);
    assert_noted(&missing.trees[0], "GUID c0 is not among the inputs");
}

#[test]
fn a_cycle_of_references_is_cut() {
    let user = |guid| referring(reference("[0]"), &[], &[guid]);
    let conversion =
        import_all(&[("A.asset", "a0", &user("b0")), ("B.asset", "b0", &user("a0"))], "{}");
    run_tests(&conversion, 0, &["tick; expect running external_tree"]);
    assert_noted(&conversion.trees[1], "refers back");
}

#[test]
fn a_detached_branch_is_a_tree_of_its_own() {
    let spare = sequence([game("Talk")]).named("Old Idea");
    let tree =
        import(&file(&format!(r#"{{"RootTask":{},"DetachedTasks":[{spare}]}}"#, game("Walk"))));
    assert_eq!((tree.tasks, tree.detached_tasks), (1, 2));
    assert_has(&tree.text, "tree tree {\n    walk\n}\n\ntree tree_old_idea {");
}
