//! The steps of a run: read every input, map every tree, then write the files.

use std::collections::HashSet;
use std::path::Path;

use crate::declarations::Declarations;
use crate::guess::Guesses;
use crate::links::Links;
use crate::map::{Context, map};
use crate::model::{Behavior, Task};
use crate::names::{Names, excerpt};
use crate::read::{FieldNames, read};
use crate::variables::Variables;
use crate::{Conversion, Overrides, outputs};

/// A Unity `.asset`, `.prefab` or `.unity` file.
#[derive(Clone, Debug)]
pub struct Input {
    /// Names the file in messages, and its tree if it has only one.
    pub path: String,
    /// Its contents.
    pub bytes: Vec<u8>,
    /// The GUID in its `.meta` file, which other trees refer to it by.
    pub guid: Option<String>,
}

/// A tree, and the file that it is in.
pub(crate) struct Source {
    pub path: String,
    pub guid: Option<String>,
    pub behavior: Behavior,
}

impl Source {
    /// Whether its path ends with `name`.
    pub fn is_file(&self, name: &str) -> bool {
        Path::new(&self.path).ends_with(name)
    }
}

/// Converts the contents of one file, with no overrides. This is the entry for a fuzzer.
pub fn convert_bytes(bytes: &[u8]) -> Conversion {
    let input = Input { path: "tree.asset".to_owned(), bytes: bytes.to_vec(), guid: None };
    convert([input], &Overrides::default())
}

/// Converts files together, so that they can refer to each other and agree on the game's tasks.
/// Each is dropped before the next is asked for.
pub fn convert(inputs: impl IntoIterator<Item = Input>, overrides: &Overrides) -> Conversion {
    let mut conversion = Conversion::default();
    let field_names = FieldNames::new(&overrides.fields);
    let (mut sources, mut saved_globals) = (Vec::new(), Vec::new());
    for Input { path, bytes, guid } in inputs {
        let stem = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        let contents = read(&bytes, &stem, &field_names);
        contents.errors.into_iter().for_each(|error| conversion.refuse(&path, error));
        if !contents.globals.is_empty() && contents.behaviors.is_empty() {
            let warning = format!("{path} has no tree, and gives the values of global variables");
            conversion.warnings.push(warning);
        }
        saved_globals.extend(contents.globals);
        let source = |behavior| Source { path: path.clone(), guid: guid.clone(), behavior };
        sources.extend(contents.behaviors.into_iter().map(source));
    }
    conversion.warnings.extend(unused(overrides, &sources));

    let behaviors = || sources.iter().map(|source| &source.behavior);
    let operands = behaviors().flat_map(Behavior::tasks).flat_map(Task::operands);
    let mut names = Names::of_definitions();
    let tree_names: Vec<String> = behaviors().map(|it| names.claim(&it.name, "tree")).collect();
    let links = Links::new(&sources, overrides);
    let mut cx = Context {
        overrides,
        guesses: Guesses::new(behaviors()),
        links: &links,
        globals: Variables::globals(&saved_globals, operands),
        declarations: Declarations::new(names),
        mapped: sources.iter().map(|_| None).collect(),
    };
    for &index in &links.order {
        cx.mapped[index] = Some(map(&sources[index].behavior, &tree_names[index], &mut cx));
    }
    cx.declarations.finish();
    outputs::write(&sources, cx, &mut conversion);
    conversion
}

/// A warning for each override that matches nothing, and so is likely misspelled.
fn unused(overrides: &Overrides, sources: &[Source]) -> Vec<String> {
    let tasks = sources.iter().flat_map(|source| source.behavior.tasks());
    let used: HashSet<&String> = tasks
        .flat_map(Task::with_inner)
        .filter_map(|task| Some(overrides.entry(task)?.0))
        .collect();
    let tasks = overrides.tasks.keys().filter(|key| !used.contains(key));
    let files =
        overrides.references.values().filter(|file| !sources.iter().any(|it| it.is_file(file)));
    let warn = |name: &String| format!("no input matches `{}` in the overrides", excerpt(name));
    tasks.chain(files).map(warn).collect()
}
