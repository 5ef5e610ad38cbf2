//! Files as people save them, through each command that reads a tree.

use crate::Project;

const PATH: &str = "Meine Bäume (2)/守衛 eins.bt";
const LIBRARY: (&str, &str) = ("Meine Bäume (2)/für alle.bt", "\u{feff}action 巡回\r\n");
const CLEAN: &str = r#"import "für alle.bt"
var müde = false

tree wächter {
    selector {
        sequence(abort: lower) "Ruhe ☾" {
            if müde // zzz
            idle
        }
        巡回
    }
}

test "schläft ein" {
    tick
    set müde = true
    tick
    expect trace abort 巡回, start idle
}
"#;

/// What the commands print for a file, each having gone well.
fn outputs(project: &Project) -> Vec<String> {
    let commands = [
        &["check", "--deny-warnings", PATH][..],
        &["test", "--coverage", "."],
        &["run", PATH, "--record", "Aufnahme № 1.rec"],
        &["why", "Aufnahme № 1.rec", "--tick", "2", "--node", "Ruhe ☾"],
    ];
    Vec::from_iter(commands.map(|args| {
        let run = project.run(args);
        assert_eq!((run.code, &*run.stderr), (0, ""), "{args:?}");
        run.stdout
    }))
}

#[test]
fn every_form_works_like_the_clean_file_and_formats_to_it() {
    let clean = outputs(&Project::new(&[(PATH, CLEAN), LIBRARY]));
    assert!(clean[3].starts_with(&format!("\"Ruhe ☾\" started on tick 2. [{PATH}:6:9]\n")));

    let (marked, windows) = (format!("\u{feff}{CLEAN}"), CLEAN.replace('\n', "\r\n"));
    // The formatter keeps a byte order mark, and the line end of the first line.
    for (text, formatted) in [
        (&*marked, &*marked),
        (&windows, &windows),
        (&CLEAN.replacen('\n', "\r\n", 5), &windows),
        (&CLEAN.replace("    ", "\t\t\t\t"), CLEAN),
        (&CLEAN.replace('\n', " \n"), CLEAN),
        (CLEAN.trim_end(), CLEAN),
    ] {
        let project = Project::new(&[(PATH, text), LIBRARY]);
        assert_eq!(outputs(&project), clean, "{text:?}");
        assert_eq!(project.run(&["fmt", PATH]).code, 0);
        assert_eq!(project.read(PATH), formatted);
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_place_and_left_alone() {
    let utf16 = "\u{feff}tree t { idle }".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(Vec<u8>, _, _); 4] = [
        ("tree t { idle “Rest” }".into(), "curly quotes", "1:15"),
        (b"tree t { idle }\n// caf\xe9".into(), "not UTF-8", "2:7"),
        (utf16, "UTF-16", "1:1"),
        ("// Old Mac\rtree t { idle }\r".into(), "carriage return", "1:11"),
    ];
    let project = Project::new(&[(PATH, "")]);
    let path = project.0.path().join(PATH);
    for (bytes, cause, place) in cases {
        std::fs::write(&path, &bytes).unwrap();
        for command in ["check", "fmt", "test", "run"] {
            let run = project.run(&[command, PATH]);
            let is_named =
                run.stderr.contains(cause) && run.stderr.contains(&format!("{PATH}:{place}\n"));
            assert!(run.code == 2 && is_named, "{command}: {}", run.stderr);
        }
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
}
