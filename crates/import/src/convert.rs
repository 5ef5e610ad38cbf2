//! The steps of a run: read every input, map every tree, then write the files.

use std::collections::{BTreeMap, HashSet};

use crate::csharp::Scripts;
use crate::map::{Plan, Planned, map, settle_externals};
use crate::model::{Operand, Task, TreeFile};
use crate::names::excerpt;
use crate::output::{Kind, Program};
use crate::overrides::Overrides;
use crate::read::{Finder, Input, Reader};
use crate::report::{Conversion, Note, Tree};
use crate::write::{Files, Written};

/// Converts the contents of one Unity file, and after a form feed, those of a script. This is the
/// entry for a fuzzer.
pub fn convert_bytes(bytes: &[u8]) -> Conversion {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\x0c');
    let bytes = parts.next().unwrap_or_default().to_vec();
    let mut scripts = Scripts::default();
    parts.for_each(|script| scripts.add(script));
    let input = Input { path: "tree.asset".to_owned(), bytes, guid: None, is_named: true };
    convert([input], &scripts, &mut |_| None, &Overrides::default())
}

/// Converts files together, so that they can refer to each other and agree on the game's tasks.
/// Each is dropped before the next is asked for. `find` gives the file that has a GUID, be it an
/// input or not: the base of a prefab, or a tree that is referred to, which is then converted too.
pub fn convert(
    inputs: impl IntoIterator<Item = Input>,
    scripts: &Scripts,
    find: Finder,
    overrides: &Overrides,
) -> Conversion {
    let mut reader = Reader::new(scripts, &overrides.fields, find);
    let mut run = Run::default();
    inputs.into_iter().for_each(|input| run.read(&mut reader, input));
    let mut next = 0;
    while let Some(source) = run.sources.get(next) {
        let guids: Vec<String> = source.behavior.guids().map(str::to_owned).collect();
        for guid in guids {
            if run.guids.insert(guid.clone())
                && let Some(input) = reader.find(&guid)
            {
                run.read(&mut reader, input);
            }
        }
        next += 1;
    }
    for (path, guid) in settle_externals(&mut run.sources, overrides) {
        run.conversion.warnings.push(format!(
            "{path}: a component runs the external tree with the GUID {guid}, which was not found \
             or has no tasks; import that asset too, with its .meta file beside it"
        ));
    }
    run.conversion.warnings.dedup();
    let Run { sources, globals, mut conversion, .. } = run;
    conversion.warnings.extend(unused(overrides, &sources));
    write(map(&sources, &globals, scripts, overrides), &sources, &mut conversion);
    conversion
}

/// What has been read.
#[derive(Default)]
struct Run {
    sources: Vec<TreeFile>,
    globals: Vec<Operand>,
    /// Those of the files that have been read or looked for.
    guids: HashSet<String>,
    /// The paths of the inputs that the user named.
    named: HashSet<String>,
    conversion: Conversion,
}

impl Run {
    fn read(&mut self, reader: &mut Reader, input: Input) {
        let mut contents = reader.read(&input);
        let Input { path, guid, is_named, .. } = input;
        self.guids.extend(guid.clone());
        self.named.extend(is_named.then(|| path.clone()));
        if let Some(first) = contents.behaviors.first_mut() {
            first.notes.extend(contents.skipped.iter().map(|why| format!("Not imported: {why}.")));
        } else if !contents.globals.is_empty() {
            let warning = format!("{path} has no tree, and gives the values of global variables");
            self.conversion.warnings.extend(is_named.then_some(warning));
        } else if contents.errors.is_empty() && !contents.skipped.is_empty() {
            contents.skipped.truncate(3);
            self.pass_over(&path, format!("no tree: {}", contents.skipped.join("; ")));
        } else if contents.errors.is_empty() && is_named {
            self.pass_over(&path, "no tree: no object in it has an `mBehaviorSource`".to_owned());
        }
        contents.errors.into_iter().for_each(|error| self.conversion.refuse(&path, error));
        self.globals.extend(contents.globals);
        let source = |behavior| TreeFile { path: path.clone(), guid: guid.clone(), behavior };
        self.sources.extend(contents.behaviors.into_iter().map(source));
    }

    /// Most projects have behaviors with nothing to run, so one is an error only if it was asked for.
    fn pass_over(&mut self, path: &str, why: String) {
        if self.named.contains(path) {
            self.conversion.refuse(path, why);
        } else {
            self.conversion.warnings.push(format!("{path}: {why}"));
        }
    }
}

/// A warning for each override that matches nothing, and so is likely misspelled.
fn unused(overrides: &Overrides, sources: &[TreeFile]) -> Vec<String> {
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

fn write(Plan { program, common, trees }: Plan, sources: &[TreeFile], conversion: &mut Conversion) {
    let mut files = Files::default();
    let written: Vec<_> = common.iter().map(|file| files.add(&program, file)).collect();
    let mut results = BTreeMap::new();
    for planned in &trees {
        let result = match planned.common.map(|index| &written[index]) {
            Some(Err(fault)) => Err(fault.clone()),
            _ => files.add(&program, &planned.file),
        };
        let source = &sources[planned.source];
        results.insert(planned.source, result.map(|it| report(&program, planned, source, it)));
    }
    for (index, result) in results {
        match result {
            Ok(tree) => conversion.trees.push(tree),
            Err(fault) => conversion.refuse(&sources[index].path, fault),
        }
    }
    let texts = common.into_iter().zip(written);
    conversion.declarations =
        texts.filter_map(|(file, it)| Some((file.name, it.ok()?.text))).collect();
}

fn report(program: &Program, planned: &Planned, source: &TreeFile, written: Written) -> Tree {
    let Written { text, imports, mut notes } = written;
    let used = || planned.uses.iter().map(|&id| &program.declarations[id]);
    if planned.common.is_some() {
        // The comments are in the other file, but each tree's report has its own notes.
        notes.splice(
            ..0,
            used().filter_map(|it| Some(Note::new(Some(it.name.clone()), it.note.clone()?))),
        );
    }
    let declared = |kind| used().filter(|it| it.kind == kind).map(|it| it.name.clone()).collect();
    let tasks = source.behavior.root.iter().flat_map(Task::descendants).count();
    Tree {
        input: source.path.clone(),
        tree: planned.file.trees[0].name.clone(),
        output: planned.file.name.clone(),
        tasks,
        detached_tasks: source.behavior.tasks().count() - tasks,
        imports,
        actions: declared(Kind::Action),
        conditions: declared(Kind::Condition),
        queries: declared(Kind::Query),
        notes,
        text,
    }
}
