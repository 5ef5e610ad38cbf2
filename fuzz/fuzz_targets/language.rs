//! The parser, the checker, the lints and the formatter. A form feed parts the main file from the
//! one that any import gives.

#![no_main]

use std::io;

use libfuzzer_sys::fuzz_target;
use spinney_lang::edit::{Vocabulary, fields, outline};
use spinney_lang::ir::Module;
use spinney_lang::{
    Checked, Diagnostics, Reader, Span, format, lint, load, load_bundle, load_pack, syntax,
};

const MAIN: &str = "main.bt";

struct Files<'a> {
    main: &'a [u8],
    other: Option<&'a [u8]>,
}

impl Reader for Files<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let file = if path == MAIN { Some(self.main) } else { self.other };
        file.map(Vec::from).ok_or(io::ErrorKind::NotFound.into())
    }
}

fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == 0x0c);
    let mut files = Files { main: parts.next().unwrap(), other: parts.next() };
    let checked = spinney_lang::check(MAIN, &mut files);
    check_tools(&checked);
    match load(MAIN, &mut files) {
        Ok(module) => {
            assert_eq!(module.warnings, checked.diagnostics);
            check(&module);
        }
        Err(errors) => {
            assert!(errors.iter().eq(&checked.diagnostics), "tools see the errors that games do");
            show(&errors);
        }
    }
    if let Ok(text) = str::from_utf8(files.main) {
        check_formatting(text);
        load_pack(text).err().iter().for_each(show);
    }
});

/// What tools do with a file, which may have errors.
fn check_tools(checked: &Checked) {
    let module = &checked.module;
    show(&Diagnostics::new(&module.files, lint(checked, false)));
    for tree in 0..module.trees.len().min(4) {
        module.expand(tree).err().iter().for_each(show);
    }
    let text = |span: Span| &module.files[span.file as usize].text[span.range()];
    for mention in checked.index.mentions() {
        assert!(checked.index.at(mention.span.file, mention.span.start).contains(mention));
        // A label may be written with other escapes.
        if let Some(defined) =
            module.definition(mention.symbol).filter(|&it| !text(it).starts_with('"'))
        {
            assert_eq!(text(defined), text(mention.span));
        }
    }
    let vocabulary = Vocabulary::new(checked);
    for node in outline(&checked.parsed[0]).iter().filter_map(|entry| entry.node) {
        fields(node, &vocabulary);
    }
}

fn check(module: &Module) {
    show(&Diagnostics::new(&module.files, module.warnings.clone()));
    // Snapshots hold this form of the text.
    load_bundle(&module.bare_bundle()).expect("a module loads without its comments and tests");
    load_pack(&module.pack()).expect("a module loads from its pack");
}

fn show(diagnostics: &Diagnostics) {
    let text = diagnostics.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

fn check_formatting(text: &str) {
    let Ok(formatted) = format(MAIN, text) else { return };
    assert_eq!(format(MAIN, &formatted).expect("formatted text parses"), formatted);
    assert_eq!(substance(&formatted), substance(text));
}

/// The syntax tree without its positions, and the comments.
fn substance(text: &str) -> (String, Vec<Vec<&str>>) {
    let file = syntax::parse(0, text);
    let items = format!("{:?}", file.items);
    let parts = items.split("Span {").map(|part| part.split_once('}').map_or(part, |it| it.1));
    let comments = file.comments.iter().map(|span| text[span.range()].split_whitespace().collect());
    (parts.collect(), comments.collect())
}
