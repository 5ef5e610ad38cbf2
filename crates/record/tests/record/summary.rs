//! Times, counts and flapping.

use spinney_record::Recorder;

use crate::{GUARD, assert_says, crowd, play, program, tick};

/// Sets the alarm on and off, for so many ticks each.
fn summary(stays: &[u64]) -> spinney_record::Summary {
    let recorder = Recorder::in_memory(1 << 20);
    let (mut crowd, ids) = crowd(GUARD, 1, &recorder, "guards");
    for (index, &ticks) in stays.iter().enumerate() {
        crowd.set(ids[0], "alarm", (index % 2 == 1).into()).unwrap();
        tick(&mut crowd, ticks);
    }
    recorder.recording().summary(None).unwrap()
}

#[test]
fn a_summary_has_times_aborts_and_flapping() {
    assert_says(
        summary(&[20, 2, 2, 2, 2, 73]),
        &[
            "Agent 0, ticks 1 to 101.",
            "",
            "Time under each branch, with its starts:",
            "  100.0%      10.0 s      1  guard [t.bt:2:6]",
            r#"   76.0%       7.6 s      4    "Alert" [t.bt:3:5]"#,
            r#"   24.0%       2.4 s      3    "rest" [t.bt:4:5]"#,
            "",
            "Most frequent aborts:",
            r#"       3  "rest" by "Alert" (`if alarm`), first for agent 0 on tick 21 [t.bt:3:37]"#,
            r#"       2  "fight" by `if alarm`, first for agent 0 on tick 23 [t.bt:3:37]"#,
            "",
            "Flapping:",
            r#"  Agent 0 switched between "Alert" and "rest" 5 times from tick 21 to 29 [t.bt:2:23]"#,
        ],
    );
}

#[test]
fn an_aborted_branch_counts_once_however_many_actions_it_has() {
    let tree = r#"tree t { repeat { selector {
        sequence(abort: both) "Dodge" { if alarm; evade }
        parallel "Fight" { attack; patrol; heal }
    } } }"#;
    let twice =
        "tick; set alarm = true; tick; set alarm = false; tick; set alarm = true; tick; stop";
    let aborts = play(tree, twice).summary(None).unwrap().aborts;
    assert_eq!(
        Vec::from_iter(aborts.iter().map(|it| (it.count, &*it.branch, &*it.by))),
        [
            (2, "\"Fight\"", "\"Dodge\" (`if alarm`)"),
            (1, "evade", "`if alarm`"),
            (1, "t", "the game")
        ]
    );
}

#[test]
fn slow_or_few_switches_are_not_flapping() {
    assert_eq!(summary(&[10; 12]).flapping, []);
    assert_eq!(summary(&[20, 1, 1, 20]).flapping, []);
    assert_eq!(summary(&[9; 2000]).flapping[0].switches, 1999);
}

#[test]
fn a_branch_keeps_its_row_across_a_reload() {
    let recorder = Recorder::in_memory(1 << 20);
    let (mut crowd, _) = crowd(GUARD, 2, &recorder, "guards");
    tick(&mut crowd, 11);
    crowd.reload(&program(&GUARD.replace("selector {", "selector {\nfail")), &mut ()).unwrap();
    tick(&mut crowd, 10);
    let branches = recorder.recording().summary(None).unwrap().branches;
    let [rest] = &Vec::from_iter(branches.iter().filter(|it| it.branch == "\"rest\""))[..] else {
        panic!()
    };
    assert_eq!((rest.seconds, rest.share, rest.starts, rest.place.line), (4.0, 1.0, 2, 5));
}
