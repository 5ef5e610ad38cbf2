//! Divides the output into files, and formats and checks each.
//!
//! A tree on its own is one file. Trees that refer to each other can't each declare what they
//! share, so they all import one file of declarations.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use spinney_lang::limits::FILE_BYTES;
use spinney_lang::{Diagnostics, Reader};

use crate::convert::Source;
use crate::declarations::Kind;
use crate::map::{Context, Mapped};
use crate::names::excerpt;
use crate::write::{Needs, Writer};
use crate::{Conversion, Tree, limits, links};

/// The files made so far, which the checker reads.
#[derive(Default)]
struct Files {
    texts: HashMap<String, String>,
    /// Counts toward [`limits::CHECKED_BYTES`].
    spent: usize,
}

impl Reader for Files {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let text = self.texts.get(path).ok_or_else(|| io::Error::other("it was not converted"))?;
        self.spent += text.len();
        Ok(text.clone().into_bytes())
    }
}

impl Files {
    fn check_budget(&self) -> Result<(), String> {
        if self.spent > limits::CHECKED_BYTES {
            let most = limits::CHECKED_BYTES >> 20;
            return Err(format!("the outputs are over {most} MiB; import fewer files at a time"));
        }
        Ok(())
    }

    /// Formats, checks and keeps a file. Gives the names of all that it imports.
    fn add(&mut self, name: &str, writer: &Writer) -> Result<Vec<String>, String> {
        let first = |errors: Diagnostics| {
            let cause = errors.iter().next().map_or("", |error| &error.message);
            format!("`{name}` would not load: {cause}")
        };
        if writer.is_full() {
            self.spent += writer.text.len();
            return Err(format!("`{name}` would be larger than {} MiB", FILE_BYTES >> 20));
        }
        self.texts
            .insert(name.to_owned(), spinney_lang::format(name, &writer.text).map_err(first)?);
        let module = spinney_lang::load(name, self).map_err(|errors| {
            self.texts.remove(name);
            first(errors)
        })?;
        Ok(module.files.into_iter().skip(1).map(|file| file.path).collect())
    }
}

fn file_name(mapped: &Mapped) -> String {
    format!("{}.bt", mapped.roots[0].name)
}

pub fn write(sources: &[Source], mut cx: Context, conversion: &mut Conversion) {
    let mapped: Vec<Mapped> = cx.mapped.drain(..).flatten().collect();
    let edges = mapped.iter().enumerate();
    let groups =
        links::groups(edges.flat_map(|(from, it)| it.imports.iter().map(move |&to| (from, to))));
    let mut common: BTreeMap<usize, (String, Needs)> = BTreeMap::new();
    for (&member, &first) in &groups {
        let (_, needs) = common.entry(first).or_insert_with(|| {
            let wanted = format!("{} declarations", mapped[first].roots[0].name);
            (cx.declarations.names.claim(&wanted, "file") + ".bt", Needs::default())
        });
        needs.add(&mapped[member]);
    }

    let mut files = Files::default();
    let mut faults = HashMap::new();
    for (first, (name, needs)) in &common {
        let written = files.check_budget().and_then(|()| {
            let mut writer = Writer::new(&cx);
            writer.comment("What a group of imported trees share. Each of them imports this file.");
            writer.line("");
            writer.declarations(needs);
            files.add(name, &writer)
        });
        faults.extend(written.err().map(|fault| (first, fault)));
    }
    let mut trees = BTreeMap::new();
    for &index in &cx.links.order {
        let group = groups.get(&index);
        let part = Part {
            source: &sources[index],
            mapped: &mapped[index],
            common: group.map(|first| &*common[first].0),
            imports: mapped[index].imports.iter().map(|&other| file_name(&mapped[other])).collect(),
            as_subtree: cx.links.referred_to[index],
        };
        let tree = match group.and_then(|first| faults.get(first)) {
            Some(fault) => Err(fault.clone()),
            None => files.check_budget().and_then(|()| part.write(&cx, &mut files)),
        };
        trees.insert(index, tree);
    }
    for (index, tree) in trees {
        match tree {
            Ok(tree) => conversion.trees.push(tree),
            Err(fault) => conversion.refuse(&sources[index].path, fault),
        }
    }
    conversion.declarations =
        common.values().filter_map(|(name, _)| files.texts.remove_entry(name)).collect();
}

/// What goes into one tree's file.
struct Part<'a> {
    source: &'a Source,
    mapped: &'a Mapped,
    /// The file that holds its declarations, if not its own.
    common: Option<&'a str>,
    imports: Vec<String>,
    as_subtree: bool,
}

impl Part<'_> {
    fn write(&self, cx: &Context, files: &mut Files) -> Result<Tree, String> {
        let Source { path, behavior, .. } = self.source;
        let mut needs = Needs::default();
        needs.add(self.mapped);

        let mut writer = Writer::new(cx);
        let origin = excerpt(&Path::new(path).file_name().unwrap_or_default().to_string_lossy());
        writer.comment(&format!("Imported from Behavior Designer: {origin}"));
        writer.comment(&behavior.description);
        self.mapped.notes.iter().for_each(|note| writer.note(None, note, 0));
        writer.line("");
        for import in self.common.into_iter().chain(self.imports.iter().map(String::as_str)) {
            writer.line(&format!("import \"{import}\""));
        }
        if self.common.is_some() {
            // The comments are in the other file, but each tree's report has its own notes.
            let mut elsewhere = Writer::new(cx);
            elsewhere.declarations(&needs);
            writer.notes.extend(elsewhere.notes);
            writer.line("");
        } else {
            writer.declarations(&needs);
        }
        writer.trees(self.mapped, self.as_subtree);

        let output = file_name(self.mapped);
        let imports = files.add(&output, &writer)?;
        let declared = |kind| {
            let items = needs.declarations.iter().map(|&id| &cx.declarations.items[id]);
            items.filter(|item| item.kind == kind).map(|item| item.name.clone()).collect()
        };
        let tasks = behavior.root.descendants().count();
        Ok(Tree {
            input: path.clone(),
            tree: self.mapped.roots[0].name.clone(),
            text: files.texts[&output].clone(),
            output,
            tasks,
            detached_tasks: behavior.tasks().count() - tasks,
            imports,
            actions: declared(Kind::Action),
            conditions: declared(Kind::Condition),
            queries: declared(Kind::Query),
            notes: writer.notes,
        })
    }
}
