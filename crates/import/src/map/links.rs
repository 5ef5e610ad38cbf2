//! Finds the input that each reference to another tree means.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::model::TreeFile;
use crate::names::snake_case;
use crate::overrides::Overrides;

#[derive(Clone, Copy)]
pub struct Target {
    /// Indexes the sources.
    pub source: usize,
    /// Whether it was matched by the reference's name and not by its GUID.
    pub guessed: bool,
}

pub struct Links {
    pub by_guid: HashMap<String, Target>,
    /// The sources, each after those that it refers to, unless they refer back to it.
    pub order: Vec<usize>,
}

/// Leaves each source with either tasks at its root or an external tree. Gives the path of each
/// whose external tree is not among the sources, with that tree's GUID.
pub fn settle_externals(sources: &mut [TreeFile], overrides: &Overrides) -> Vec<(String, String)> {
    let with_tasks = sources.iter().filter(|source| source.behavior.root.is_some());
    let found: HashSet<String> = with_tasks.flat_map(|it| guids(it, overrides)).cloned().collect();
    let mut lacking = Vec::new();
    for TreeFile { path, behavior, .. } in sources {
        let Some(guid) = behavior.external.clone() else { continue };
        let is_found = found.contains(&guid);
        if behavior.root.is_some() && is_found {
            behavior
                .notes
                .push("The component ran an external tree, so its own tasks are detached.".into());
            behavior.detached.splice(..0, behavior.root.take());
        } else if behavior.root.is_some() {
            behavior
                .notes
                .push(format!("The component ran the external tree {guid}, not these tasks."));
            behavior.external = None;
        }
        lacking.extend((!is_found).then(|| (path.clone(), guid)));
    }
    lacking
}

/// The GUIDs that mean a source.
fn guids<'a>(source: &'a TreeFile, overrides: &'a Overrides) -> impl Iterator<Item = &'a String> {
    let given = overrides.references.iter().filter(|(_, file)| source.is_file(file));
    given.map(|(guid, _)| guid).chain(&source.guid)
}

impl Links {
    pub fn new(sources: &[TreeFile], overrides: &Overrides) -> Self {
        let by_guid = targets(sources, overrides);
        let mut edges: Vec<Vec<usize>> = (sources.iter())
            .map(|source| {
                let guids = source.behavior.guids();
                guids.filter_map(|guid| Some(by_guid.get(guid)?.source)).collect()
            })
            .collect();

        let (mut order, mut seen) = (Vec::new(), vec![false; sources.len()]);
        for first in 0..sources.len() {
            let mut path = Vec::from_iter((!seen[first]).then_some(first));
            while let Some(&source) = path.last() {
                seen[source] = true;
                match edges[source].pop() {
                    Some(next) => path.extend((!seen[next]).then_some(next)),
                    None => order.extend(path.pop()),
                }
            }
        }
        Self { by_guid, order }
    }
}

fn targets(sources: &[TreeFile], overrides: &Overrides) -> HashMap<String, Target> {
    let mut targets = HashMap::new();
    let mut without_guid = HashMap::new();
    for (index, source) in sources.iter().enumerate() {
        let guids: Vec<&String> = guids(source, overrides).collect();
        for &guid in &guids {
            targets.entry(guid.clone()).or_insert(Target { source: index, guessed: false });
        }
        if guids.is_empty() {
            // A name that two inputs have matches neither.
            let entry = without_guid.entry(snake_case(&source.behavior.name));
            entry.and_modify(|found| *found = None).or_insert(Some(index));
        }
    }
    // Only a `.meta` file holds an asset's GUID. Without it, a reference's name is the best clue.
    for (index, source) in sources.iter().enumerate() {
        for task in source.behavior.tasks() {
            if let [Some(guid)] = task.guids().collect::<Vec<_>>()[..]
                && let Some(&Some(named)) = without_guid.get(&snake_case(task.title()))
                && named != index
            {
                targets.entry(guid.to_owned()).or_insert(Target { source: named, guessed: true });
            }
        }
    }
    targets
}

/// For each end of `edges`, the least that it is joined to, in either direction and by any route.
pub fn groups<T: Copy + Ord>(edges: impl Iterator<Item = (T, T)>) -> BTreeMap<T, T> {
    let mut neighbors: BTreeMap<T, Vec<T>> = BTreeMap::new();
    for (a, b) in edges {
        neighbors.entry(a).or_default().push(b);
        neighbors.entry(b).or_default().push(a);
    }
    let mut groups = BTreeMap::new();
    while let Some((least, mut reached)) = neighbors.pop_first() {
        groups.insert(least, least);
        while let Some(next) = reached.pop() {
            groups.insert(next, least);
            reached.extend(neighbors.remove(&next).unwrap_or_default());
        }
    }
    groups
}
