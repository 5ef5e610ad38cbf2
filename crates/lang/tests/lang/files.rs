//! Imports, bundles, and files as people save them.

use spinney_lang::catalogue::Builtin;
use spinney_lang::ir::NodeKind;
use spinney_lang::{FileReader, load_bundle};

use crate::{SAMPLE, assert_error, expand, load, load_files, without_spans};

const PROJECT: [(&str, &str); 3] = [
    ("ai/main.bt", "import \"lib/a.bt\"\nimport \"./lib/../../b.bt\"\naction race\ntree t { a }"),
    ("ai/lib/a.bt", "import \"..\\\\..\\\\b.bt\"\ntree a { race { b } }\ntest \"x\" { tick }"),
    ("b.bt", "import \"ai/lib/a.bt\" // a cycle\n\n  action b"),
];

#[test]
fn a_file_counts_once_and_its_tests_stay_behind() {
    let module = load_files(&PROJECT).unwrap();
    assert_eq!((module.files.len(), module.tasks.len(), module.tests.len()), (3, 2, 0));
    assert_eq!(module.trees[module.main_tree.unwrap()].name, "t");
}

#[test]
fn a_built_in_is_hidden_only_where_the_definition_is_imported() {
    let tree = load_files(&PROJECT).unwrap().expand(0).unwrap();
    assert_eq!(tree.nodes[2].kind, NodeKind::Builtin(Builtin::Race));
    let files =
        [("a", "import \"b\"; tree t { race }"), ("b", "import \"c\""), ("c", "action race")];
    assert_eq!(load_files(&files).unwrap().expand(0).unwrap().nodes[1].kind, NodeKind::Task(0));
}

#[test]
fn a_missing_import_is_the_only_error() {
    assert_error(load("import \"gone.bt\"\ntree t { from_there }"), &["main.bt:1:8", "`gone.bt`"]);
    assert_error(load("import \"/lib.bt\""), &["must be relative"]);
}

#[test]
fn bundles_give_the_same_tree() {
    for module in [load_files(&PROJECT).unwrap(), load(SAMPLE).unwrap()] {
        let tree = module.expand(0).unwrap();
        let same = load_bundle(&module.bundle()).unwrap();
        assert_eq!(format!("{:?}", same.expand(0).unwrap()), format!("{tree:?}"));
        let bare = load_bundle(&module.bare_bundle()).unwrap();
        assert_eq!(without_spans(&bare.expand(0).unwrap()), without_spans(&tree));
        assert!(bare.tests.is_empty());
    }
    let bare = load_files(&PROJECT).unwrap().bare_bundle();
    assert_eq!((&*bare[2].path, &*bare[2].text), ("2.bt", "import \"1.bt\"\naction b\n"));
}

#[test]
fn a_damaged_bundle_is_refused() {
    assert_error(load_bundle(&[]), &["no files"]);
    for imports in [vec![1], vec![1, 3]] {
        let mut bundle = load_files(&PROJECT).unwrap().bundle();
        bundle[0].imports = imports;
        assert_error(load_bundle(&bundle), &["damaged"]);
    }
}

#[test]
fn saved_forms_mean_the_same() {
    let clean = without_spans(&expand(SAMPLE));
    for text in [
        format!("\u{feff}{SAMPLE}"),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace("    ", "\t"),
        SAMPLE.replace(' ', "\u{a0}"),
        SAMPLE.trim_end().to_owned(),
    ] {
        assert_eq!(without_spans(&expand(&text)), clean);
    }
    assert_error(load("\u{feff}tree é { x }\r\n"), &["main.bt:1:10"]);
}

#[test]
fn other_encodings_are_named() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_error(load(utf16("\u{feff}tree t { idle }")), &["main.bt:1:1", "UTF-16"]);
    assert_error(load(utf16("tree t { idle }")), &["UTF-16"]);
    assert_error(load(b"tree t { idle }\n// caf\xe9"), &["main.bt:2:7", "not UTF-8", "0xE9"]);
    assert_error(load("// a\rtree t { idle }\r"), &["carriage return"]);
}

#[cfg(unix)]
#[test]
fn two_paths_of_one_file_on_disk_count_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("my trée.bt"), "import \"a.bt\"; import \"link.bt\"").unwrap();
    std::fs::write(path("a.bt"), "action a; import \"my trée.bt\"").unwrap();
    std::os::unix::fs::symlink(path("a.bt"), path("link.bt")).unwrap();
    let module = spinney_lang::load(path("my trée.bt").to_str().unwrap(), &mut FileReader);
    assert_eq!(module.unwrap().files.len(), 2);
}
