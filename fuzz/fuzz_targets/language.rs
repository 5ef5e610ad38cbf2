//! The parser, the checker, the lints and the formatter. A form feed parts the main file from the
//! one that any import gives.

#![no_main]

use std::io;

use libfuzzer_sys::fuzz_target;
use spinney_lang::ir::Module;
use spinney_lang::{Diagnostics, Reader, format, lint, load, load_bundle, syntax};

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
    match load(MAIN, &mut files) {
        Ok(module) => check(&module),
        Err(errors) => show(&errors),
    }
    if let Ok(text) = str::from_utf8(files.main) {
        check_formatting(text);
    }
});

fn check(module: &Module) {
    show(&Diagnostics::new(&module.files, [lint(module), module.warnings.clone()].concat()));
    for tree in 0..module.trees.len().min(4) {
        module.expand(tree).err().iter().for_each(show);
    }
    // Snapshots hold this form of the text.
    load_bundle(&module.bare_bundle()).expect("a module loads without its comments and tests");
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
