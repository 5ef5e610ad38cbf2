//! Divides the output into files.
//!
//! A tree on its own is one file. Trees that refer to each other can't each declare what they
//! share, so they all import one file of declarations.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::variables::Variable;
use super::{Context, Mapped, enums, links};
use crate::csharp::Scripts;
use crate::model::TreeFile;
use crate::names::excerpt;
use crate::output::{File, Node, Program, Storage, Tree};

/// All that a run writes.
pub struct Plan {
    pub program: Program,
    /// The files of declarations.
    pub common: Vec<File>,
    /// Each after those that it imports.
    pub trees: Vec<Planned>,
}

/// The file of one source.
pub struct Planned {
    pub source: usize,
    pub file: File,
    /// The index of the file that has its declarations, if that is not its own.
    pub common: Option<usize>,
    /// The declarations that its trees use.
    pub uses: BTreeSet<usize>,
}

pub(super) fn plan(mut cx: Context) -> Plan {
    let mapped: Vec<Mapped> = cx.mapped.drain(..).flatten().collect();
    let edges = mapped.iter().enumerate();
    let groups =
        links::groups(edges.flat_map(|(from, it)| it.imports.iter().map(move |&to| (from, to))));
    let imported: HashSet<usize> = mapped.iter().flat_map(|it| it.imports.clone()).collect();
    let names: Vec<String> = mapped.iter().map(|it| it.roots[0].name.clone()).collect();

    // By the first source of each group: the index of its file, and the globals in that.
    let mut shared: BTreeMap<usize, (usize, BTreeSet<usize>)> = BTreeMap::new();
    let (mut common, mut trees) = (Vec::new(), BTreeMap::new());
    for (source, mut mapped) in mapped.into_iter().enumerate() {
        let nodes = mapped.roots.iter().flat_map(|root| root.node.descendants());
        let uses: BTreeSet<usize> = nodes.filter_map(Node::declaration).collect();
        let mut file = File {
            name: format!("{}.bt", names[source]),
            comment: heading(&cx.sources[source]),
            notes: std::mem::take(&mut mapped.notes),
            imports: mapped.imports.iter().map(|&it| format!("{}.bt", names[it])).collect(),
            ..File::default()
        };
        let index = groups.get(&source).map(|&first| {
            let (index, globals) = shared.entry(first).or_insert_with(|| {
                let wanted = format!("{} declarations", names[first]);
                common.push(File {
                    name: cx.declarations.names.claim(&wanted, "file") + ".bt",
                    comment:
                        "What a group of imported trees share. Each of them imports this file."
                            .to_owned(),
                    ..File::default()
                });
                (common.len() - 1, BTreeSet::new())
            });
            globals.extend(&mapped.globals);
            *index
        });
        match index {
            Some(index) => {
                file.imports.insert(0, common[index].name.clone());
                common[index].declarations.extend(&uses);
            }
            None => {
                file.declarations = uses.clone();
                file.variables = cx.globals.output(&mapped.globals, |_, _| Storage::Crowd);
            }
        }
        add_trees(&mut file, mapped, imported.contains(&source), cx.scripts);
        trees.insert(source, Planned { source, file, common: index, uses });
    }
    for (index, globals) in shared.values() {
        common[*index].variables = cx.globals.output(globals, |_, _| Storage::Crowd);
    }
    let program =
        Program { enums: enums::named(cx.scripts), declarations: cx.declarations.finish() };
    common.iter_mut().for_each(|file| file.enums = enums::used(&program, file));
    for Planned { file, common: index, .. } in trees.values_mut() {
        let used = enums::used(&program, file);
        index.map_or(file, |index| &mut common[index]).enums.extend(used);
    }
    let trees = cx.links.order.iter().filter_map(|source| trees.remove(source)).collect();
    Plan { program, common, trees }
}

fn heading(TreeFile { path, behavior, .. }: &TreeFile) -> String {
    let origin = excerpt(&Path::new(path).file_name().unwrap_or_default().to_string_lossy());
    format!("Imported from Behavior Designer: {origin}\n{}", behavior.description)
}

/// `as_subtree` is whether other files use it, so that its variables can't be file-level ones.
fn add_trees(
    file: &mut File,
    Mapped { roots, variables, .. }: Mapped,
    as_subtree: bool,
    scripts: &Scripts,
) {
    let storage = |is_read_only| if is_read_only { Storage::ReadOnly } else { Storage::Agent };
    let used: HashSet<usize> = roots.iter().flat_map(|root| root.uses.clone()).collect();
    let written: HashSet<String> = roots.iter().flat_map(|root| root.writes.clone()).collect();
    let mut rest: BTreeSet<usize> = (0..variables.items.len()).collect();
    for root in roots {
        let params = if as_subtree { root.uses } else { BTreeSet::new() };
        params.iter().for_each(|index| _ = rest.remove(index));
        let params = variables.output(&params, |_, it| storage(!root.writes.contains(&it.name)));
        file.trees.push(Tree { name: root.name, params, variables: Vec::new(), root: root.node });
    }
    // What starts empty, or what a script asks for by name, is state that the game keeps up.
    let is_setting = |index, Variable { name, saved }: &Variable| {
        saved.is_tuned
            && used.contains(&index)
            && !written.contains(name)
            && !scripts.may_name_variable(&saved.key)
    };
    let home = if as_subtree { &mut file.trees[0].variables } else { &mut file.variables };
    home.extend(variables.output(&rest, |index, it| storage(is_setting(index, it))));
}
