//! The game's own leaves, their names, and overrides.

use serde_json::json;
use spinney_import::Overrides;

use crate::unity::*;
use crate::{assert_has, assert_noted, import, import_all, run_tests, scenario};

#[test]
fn kinds_are_guessed_from_names_and_places() {
    let branch = |first| sequence([game(first), game("Bark")]).abort("Both");
    let root = selector([
        branch("Hungry"),
        branch("MoveHome"),
        game("CanJump"),
        builtin("Inverter").over([game("Tired")]),
        game("Ai.Conditionals.Daylight"),
    ]);
    let tree = import(&asset(root, &[]));
    assert_eq!(tree.conditions, ["hungry", "can_jump", "tired", "daylight"]);
    assert_eq!(tree.actions, ["bark", "move_home"]);
    assert_noted(&tree, "Guessed to be a condition, from its place under an Inverter");
}

#[test]
fn fields_become_typed_parameters() {
    let task = (game("Aim").field("m_Speed", float(0.0).var("Speed")))
        .with("Booleanuse2DPhysics", true)
        .with("ForceModemode", json!("Impulse"))
        .with("String[]tags", json!(["a"]))
        .with("AnimationCurveease", json!({"Keys": []}))
        .with("GameObjectprefab", 0);
    let tree = import(&(HEADER.to_owned() + &document("", &tree_json(task, &[]), &["abc"])));
    let text = tree.text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(
        &text,
        r#"action aim(speed: float = 0, use_2d_physics: bool = false, mode: string = "", tags: list<string> = [], prefab: entity = none)"#,
    );
    assert_has(&text, r#"aim(speed, use_2d_physics: true, mode: "Impulse", tags: ["a"])"#);
    assert_noted(&tree, "`ease` is left out: a value of the type AnimationCurve");
    assert_noted(&tree, "`prefab` held a Unity object");
}

#[test]
fn a_field_for_a_result_is_written() {
    let task = game("CanSee").field("returnedObject", object().var("Seen"));
    let test =
        "mock can_see = true with returned_object: entity(4); tick; expect that seen == entity(4)";
    scenario(&asset(task, &[]), &[test]);
}

#[test]
fn a_task_has_one_signature_in_every_file() {
    let walk = |field, value| asset(game("Walk").field(field, value), &[]);
    let files =
        [("a.asset", "", &*walk("speed", float(2.0))), ("b.asset", "", &*walk("gait", int(1)))];
    for tree in import_all(&files, "{}").trees {
        assert_has(&tree.text, "action walk(speed: float = 0, gait: int = 0)");
    }
}

#[test]
fn names_are_made_valid_and_distinct() {
    let tasks = ["Wait", "A.Jump", "B.Jump", "Set", "Min", "攻击", "हमला", "Привет", "3Shots", "?"];
    let variables =
        ["Max Speed", "maxSpeed", "true", "体力", "2nd", "🙂"].map(|name| int(0).var(name));
    let tree = scenario(
        &asset(sequence(tasks.map(game)), &variables),
        &["tick; expect running wait_task
         expect that max_speed + max_speed_var + true_var + 体力 + var_2nd + var_var == 0"],
    );
    let names = [
        "wait_task",
        "jump",
        "jump_task",
        "set_task",
        "min_task",
        "攻击",
        "हमला",
        "привет",
        "task_3_shots",
        "task",
    ];
    assert_eq!(tree.actions, names);
    assert_noted(&tree, "Its name was \"maxSpeed\"");
}

#[test]
fn combining_marks_stay_with_their_letters() {
    let tree = import(&asset(sequence(["Zuru\u{308}ckAIGehen", "Goलक्ष्य"].map(game)), &[]));
    assert_eq!(tree.actions, ["zurück_ai_gehen", "goलक्ष्य"]);
}

#[test]
fn names_become_labels_and_comments_stay() {
    let walk =
        game("WalkHome").named("Go \"home\"").with("NodeData", json!({"Comment": "One\r\nTwo"}));
    let root = sequence([walk, game("WalkHome").named("Walk Home")]).named("Sequence");
    let tree = scenario(&asset(root, &[]), &[r#"tick; expect running "Go \"home\"""#]);
    assert_has(&tree.text, "// Guards a door\n");
    assert_has(
        &tree.text,
        "sequence {\n        // One\n        // Two\n        walk_home \"Go \\\"home\\\"\"\n        walk_home\n",
    );
}

#[test]
fn overrides_replace_the_guesses() {
    let own = game("Ai.Pick")
        .over([game("Ai.Prey").field("m_Victim", object().var("Food")), game("IsFine")]);
    let overrides = r#"{"tasks": {
        "Ai.Prey": {"kind": "condition", "name": "sees_prey", "out": ["m_Victim"]},
        "IsFine": {"kind": "action"}, "Pick": {"kind": "selector"}, "Typo": {}}}"#;
    let conversion = import_all(&[("a.asset", "", &asset(own, &[]))], overrides);
    run_tests(
        &conversion,
        0,
        &[
            "tick; expect running is_fine",
            "mock sees_prey = true with victim: entity(1); tick; expect that food == entity(1)",
        ],
    );
    assert!(!conversion.trees[0].text.contains("Guessed"));
    assert_eq!(conversion.warnings, ["no input matches `Typo` in the overrides"]);
}

#[test]
fn bad_overrides_name_the_cause_and_the_place() {
    let error =
        Overrides::parse("\u{feff}{\"tasks\":\r\n{\"A\": {\"kind\": \"conditon\"}}}").unwrap_err();
    assert_has(&error, "unknown variant `conditon`");
    assert_has(&error, "line 2");
}
