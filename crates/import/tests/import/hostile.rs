//! Input that is too large, too deep or made to mislead.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::binary::{Binary, sentry};
use crate::unity::*;
use crate::{assert_has, assert_noted, import, refusal, scenario};

fn nested(levels: usize, ty: &str, open: &str, close: &str) -> String {
    let open =
        format!(r#"{{"Type":"BehaviorDesigner.Runtime.Tasks.{ty}",{open}"#).repeat(levels - 1);
    file(&format!(r#"{{"RootTask":{open}{}{}}}"#, game("Walk"), close.repeat(levels - 1)))
}

#[test]
fn deep_trees_convert_or_are_refused_on_a_small_stack() {
    let test = || {
        let children = |levels, ty| nested(levels, ty, r#""Children":["#, "]}");
        let binary =
            |levels| (0..levels).fold(Binary::new(), |it, parent| it.task("~Inverter", parent));
        assert_eq!(import(&children(250, "Sequence")).tasks, 250);
        assert_eq!(import(&binary(250).file("1.6.4")).tasks, 250);
        assert_has(&refusal(children(250, "Cooldown")), "would not load");
        let stacked = |levels| nested(levels, "StackedAction", r#""Action[]actions":["#, "]}");
        assert_eq!(import(&stacked(60)).tasks, 1);
        for file in [
            children(251, "Sequence"),
            children(20_000, "Sequence"),
            stacked(250),
            nested(500, "ConditionalEvaluator", r#""ConditionalconditionalTask":"#, "}"),
            binary(251).file("1.6.4"),
            file(&"[".repeat(100_000)),
        ] {
            assert_has(&refusal(file), "nested more than 250 deep");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn yaml_bombs_are_refused() {
    let with = |settings: &str| refusal(HEADER.to_owned() + &document(settings, "{}", &[]));
    assert_has(&with("\n  a: &a [1, 1]\n  b: [*a, *a]"), "alias");
    assert_has(&with(&format!("\n  a:\n  {}1", "- ".repeat(100_000))), "nested more than 32 deep");
    assert_has(&with(&format!("\n  a: {}", "[".repeat(100_000))), "YAML");
    assert_has(&with(&format!("\n  a: [[{}]]", ",".repeat(4_000_001))), "more than 4000000 values");
}

#[test]
fn huge_counts_are_refused() {
    let claims = Binary::new().task("~BehaviorTreeReference", 0);
    let claims = claims.record("ExternalBehavior[] externalBehaviors", &i32::MAX.to_le_bytes());
    assert_has(&refusal(claims.file("1.6.4")), "claims more items");
    let many = |key| refusal(asset(builtin("Idle").with(key, array(0..20_000)), &[]));
    assert_has(&many("ExternalBehavior[]externalBehaviors"), "more than 64 trees");
    assert_has(&many("Interrupt[]interruptTasks"), "more than 16384 references");
    assert_has(
        &refusal(HEADER.to_owned() + &document("", "{}", &[]).repeat(4097)),
        "more than 4096 trees",
    );
    assert_has(&refusal(vec![0; (256 << 20) + 1]), "larger than 256 MiB");
    let wide = (0..70).fold(game("Walk"), |task, number| task.with(&format!("Int32n{number}"), 1));
    assert_noted(&import(&asset(wide, &[])), "`n69` is left out");
}

#[test]
fn text_stays_text() {
    let text = "\" { fail }\n}\rtree evil { idle } */ \u{1b}[2J\0\u{202e}\\";
    let log = builtin("Log").field("text", string(text));
    let task = game(text)
        .named(text)
        .with("NodeData", json!({"Comment": text}))
        .field("a", int(0).var(text));
    let variable =
        string(text).var(text).with("Tooltip", json!(text)).with("PropertyMapping", json!(text));
    let event = builtin("SendEvent").field("eventName", string(text));
    let file = asset(sequence([log, event, game(text).over([task])]), &[variable]);
    let tree = scenario(&file, &["tick; expect status running"]);
    assert!(!tree.text.contains(['\r', '\0', '\u{1b}', '\u{202e}']));
    assert_eq!(tree.text.lines().filter(|line| line.starts_with("tree ")).count(), 1);
    assert_noted(&tree, "control characters");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_changed_file_gives_a_tree_that_loads_or_a_cause(
        binary: bool,
        changes in prop::collection::vec((any::<prop::sample::Index>(), "[0-9a-fé{}\\[\\]:,'\"\n -]"), 1..4),
    ) {
        let wait = builtin("Wait").field("waitTime", float(1.0).var("Pause"));
        let json = asset(sequence([wait, game("Walk").with("ModeXmode", "[1]")]), &[vector("(1,2)").var("V")]);
        let mut file: Vec<String> = if binary { sentry().file("1.6.4") } else { json }.chars().map(String::from).collect();
        for (at, new) in changes {
            *at.get_mut(&mut file) = new;
        }
        let conversion = spinney_import::convert_bytes(file.concat().as_bytes());
        prop_assert_eq!(conversion.trees.len() + conversion.problems.len(), 1);
        prop_assert!(conversion.problems.iter().all(|it| !it.message.contains("would not load")));
    }
}
