//! What is at a limit works on a 1 MB stack, and what is past it is refused.

use spinney_lang::limits::*;
use spinney_lang::load_bundle;

use crate::{assert_error, load, load_files};

fn on_small_stack(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(1_000_000).spawn_scoped(scope, work).unwrap();
    });
}

/// Loads, expands, formats, bundles and drops `text`, whose main tree has this many nodes.
fn works(text: &str, nodes: usize) {
    on_small_stack(|| {
        let module = load(text).unwrap();
        assert_eq!(module.expand(0).unwrap().nodes.len() - 1, nodes);
        let formatted = spinney_lang::format("main.bt", text).unwrap();
        assert!(spinney_lang::syntax::parse(0, &formatted).errors.is_empty());
        load_bundle(&module.bare_bundle()).unwrap();
    });
}

fn refused(text: &str, why: &str) {
    on_small_stack(|| assert_error(load(text), &[why]));
}

fn nested(open: &str, inner: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + inner + &close.repeat(levels)
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_hundred_thousand_nodes() {
    works(&format!("tree t {{ sequence {{\n{} }} }}", "wait(1)\n".repeat(99_999)), 100_000);
}

#[test]
fn deep_nodes() {
    let tree =
        |depth: usize| format!("tree t {{ {} }}", nested("invert {", "idle", "}", depth - 1));
    works(&tree(DEPTH), DEPTH);
    refused(&tree(DEPTH + 1), "more than 256 deep");
    refused(&tree(100_000), "more than 256 deep");
}

#[test]
fn deep_expressions_beneath_deep_nodes() {
    for (open, close) in [
        ("(", ")"),
        ("-", ""),
        ("n + ", ""),
        ("(n + ", ")"),
        ("abs(", ")"),
        ("q(", ")"),
        ("choose(true, 1, ", ")"),
    ] {
        let tree = |depth| {
            let set = format!("set x = {}", nested(open, "n", close, depth));
            let root = nested("invert {", &set, "}", DEPTH - 1);
            format!("var n = 1; var x = 0.0; query q(a: float) -> int; tree t {{ {root} }}")
        };
        works(&tree(DEPTH), DEPTH);
        refused(&tree(DEPTH + 1), "more than 256 levels deep");
        refused(&tree(20_000), "more than 256 levels deep");
    }
}

#[test]
fn chains_of_trees() {
    let chain = |count: usize, argument: &str| {
        let uses = |n| format!("tree t{n}(x: int = 0) {{ t{}({argument}) }}", n + 1);
        lines(count - 1, uses) + &format!("tree t{}(x: int) {{ log(x) }}", count - 1)
    };
    works(&chain(DEPTH, "x + 1"), DEPTH);
    refused(&chain(DEPTH + 1, "x"), "more than 256 nodes deep");
    refused(&chain(20_000, "x"), "more than 256 nodes deep");
    refused(&chain(200, "x + 1 + 1"), "more than 256 levels deep");
    refused(&chain(100, "x + x"), "more than 1000000 nodes and operators");
    // An argument that is never read is never copied.
    works(&chain(100, "x + x").replace("log(x)", "idle"), 100);
}

#[test]
fn trees_that_double_are_refused_without_being_expanded() {
    let doubling = |count: usize, last: &str| {
        lines(count, |n| format!("tree t{n} {{ race {{ t{0}; t{0} }} }}", n + 1))
            + &format!("tree t{count} {{ {last} }}")
    };
    refused(&doubling(20, "idle"), "more than 1000000 nodes");
    refused(&doubling(100, "idle"), "more than 1000000 nodes");
    refused(&doubling(12, &format!("log([{}])", "1,".repeat(5000))), "values and variables");
    refused(&doubling(12, &(lines(1000, |n| format!("var v{n} = 0")) + "idle")), "values and");
}

#[test]
fn many_trees_tests_and_variables() {
    let each = |n| {
        format!(
            "var v{n} = 0; tree t{n} {{ race \"r{n}\" {{ big; if v{n} > 0 }} }}
             test \"{n}\" on t{n} {{ expect node \"r{n}\" idle; expect node \"big\" idle }}"
        )
    };
    let big = format!("tree big {{ race \"big\" {{ {} }} }}", "idle;".repeat(20_000));
    assert_eq!(load(lines(5_000, each) + &big).unwrap().tests.len(), 5_000);
}

#[test]
fn errors_are_capped() {
    for line in ["nope", "?", "wait("] {
        let text = format!("tree t {{ race {{\n{} }} }}", format!("{line}\n").repeat(20_000));
        let errors = load(text).unwrap_err();
        assert!(errors.iter().count() <= DIAGNOSTICS + 1);
    }
    let errors = load("?\n".repeat(20_000)).unwrap_err();
    assert!(errors.to_string().ends_with("only 100 are shown"));
}

#[test]
fn sizes_of_single_things() {
    let list = |items| format!("var v = [{}]", "1,".repeat(items));
    let string = |bytes| format!("var v = \"{}\"", "a".repeat(bytes));
    let name = |bytes| format!("action {}", "a".repeat(bytes));
    let params = |count| format!("action a({})", lines(count, |n| format!("p{n}: int,")));
    let values = |count| format!("tree t {{ log({}) }}", "1,".repeat(count));
    let ticks =
        |n| format!("tree t {{ idle }}; test \"t\" {{ tick; tick {}; expect that true }}", n - 1);
    let check = |text: &dyn Fn(usize) -> String, limit, why| {
        load(text(limit)).unwrap();
        refused(&text(limit + 1), why);
    };
    check(&list, LIST_ITEMS, "more than 65536 items");
    check(&string, STRING_BYTES, "longer than 1 MiB");
    check(&name, NAME_BYTES, "longer than 256 bytes");
    check(&params, PARAMS, "more than 64 parameters");
    check(&values, PARAMS, "at most 64 arguments");
    check(&ticks, TEST_TICKS as usize, "more than 1000000 ticks");
    refused(&" ".repeat(FILE_BYTES + 1), "larger than 16 MiB");
}

#[test]
fn imports() {
    let project = |count: usize, text: &dyn Fn(usize) -> String| {
        let names: Vec<_> = (0..count).map(|n| n.to_string()).collect();
        load_files(&names.iter().zip(0..).map(|(name, n)| (&**name, text(n))).collect::<Vec<_>>())
    };
    let chain = |count| project(count, &|n| format!("import \"{}\"", (n + 1) % count));
    let fan = |count| {
        project(count, &|n| lines(if n == 0 { count } else { 0 }, |to| format!("import \"{to}\"")))
    };
    chain(IMPORT_DEPTH + 1).unwrap();
    assert_error(chain(IMPORT_DEPTH + 2), &["nested more than 256 deep"]);
    fan(FILES).unwrap();
    assert_error(fan(FILES + 1), &["more than 4096 files"]);
}
