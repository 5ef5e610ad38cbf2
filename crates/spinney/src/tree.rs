//! A loaded tree, and what a game may know about it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::{fmt, io};

use spinney_lang::ir::{self, Expanded, Module, Scope};
use spinney_lang::{Diagnostic, Diagnostics, Reader, Span, nearest};

use crate::origin::Origin;
use crate::{Error, LoadError, Problem, Type};

/// A checked tree with its subtrees expanded, not yet linked to a game. It is cheap to clone.
#[derive(Clone)]
pub struct Tree(Arc<Inner>, Option<Arc<Origin>>);

struct Inner {
    module: Arc<Module>,
    id: ir::TreeId,
    /// The test that gave it its arguments.
    test: Option<usize>,
    expanded: Expanded,
    vars: HashMap<String, ir::VarId>,
    events: HashMap<String, ir::EventId>,
    source: OnceLock<TreeText>,
}

/// A tree as a snapshot stores it: its text, less tests and comments.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct TreeText {
    /// Each file's text, and the files that its imports name.
    pub files: Vec<(String, Vec<u32>)>,
    pub tree: String,
}

/// One node of a [`Tree`].
#[derive(Clone, Copy)]
pub struct NodeInfo<'a> {
    module: &'a Module,
    node: &'a ir::Node,
}

/// One variable of a [`Tree`].
#[derive(Clone, Copy)]
pub struct VarInfo<'a>(&'a ir::Var);

impl Tree {
    /// Loads the main tree of a file, with its imports.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::read_from(&path.as_ref().to_string_lossy(), Origin::Disk)
    }

    /// Like [`load`](Self::load), for a file that is not trusted, such as a mod's: it and its imports
    /// must be in `folder` or beneath it, once links are followed.
    pub fn load_within(
        folder: impl AsRef<Path>,
        path: impl AsRef<Path>,
    ) -> Result<Self, LoadError> {
        Self::read_from(&path.as_ref().to_string_lossy(), Origin::Folder(folder.as_ref().into()))
    }

    /// Loads the main tree of a text that imports nothing.
    pub fn from_text(text: &str) -> Result<Self, LoadError> {
        let why_not = "a tree given as text needs `Tree::load_with`";
        Self::main_of(spinney_lang::load_text("<text>", text, why_not).map_err(LoadError)?)
    }

    /// Loads the main tree of what `spinney pack` wrote: a file and its imports in one text.
    pub fn from_pack(pack: &str) -> Result<Self, LoadError> {
        Self::main_of(spinney_lang::load_pack(pack).map_err(LoadError)?)
    }

    /// Loads from the game's own assets. `read` is asked for `path`, then for each import, by a
    /// path that is joined with `/` to its importer's folder. The tree keeps `read`, and a live link
    /// that has an editor calls it a few times a second, to reload the tree when a file changes.
    pub fn load_with(
        path: &str,
        read: impl FnMut(&str) -> io::Result<Vec<u8>> + Send + 'static,
    ) -> Result<Self, LoadError> {
        Self::read_from(path, Origin::Game(Mutex::new(Box::new(read))))
    }

    /// Like [`load_with`](Self::load_with), for a `read` that borrows. It is not kept, so only the
    /// game can reload this tree.
    pub fn load_once(
        path: &str,
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, LoadError> {
        Self::read(path, &mut read)
    }

    fn read_from(path: &str, origin: Origin) -> Result<Self, LoadError> {
        Ok(Self::read(path, &mut &origin)?.with_origin(Some(Arc::new(origin))))
    }

    fn read(path: &str, reader: &mut dyn Reader) -> Result<Self, LoadError> {
        Self::main_of(spinney_lang::load(path, reader).map_err(LoadError)?)
    }

    fn main_of(module: Module) -> Result<Self, LoadError> {
        let module = Arc::new(module);
        match module.main_tree {
            Some(id) => Self::expand(module, id),
            None => Err(file_error(&module, "this file has no `tree`".to_owned(), None)),
        }
    }

    /// Another tree of the same file or its imports.
    pub fn select(&self, name: &str) -> Result<Self, LoadError> {
        let module = &self.0.module;
        let names = || module.trees.iter().map(|tree| tree.name.as_str());
        match names().position(|candidate| candidate == name) {
            Some(id) => Ok(Self::expand(module.clone(), id)?.with_origin(self.1.clone())),
            None => {
                let message = format!("this file has no tree `{name}`");
                Err(file_error(module, message, nearest(name, names())))
            }
        }
    }

    pub(crate) fn expand(module: Arc<Module>, id: ir::TreeId) -> Result<Self, LoadError> {
        let expanded = module.expand(id).map_err(LoadError)?;
        Ok(Self::of(module, id, None, expanded))
    }

    pub(crate) fn of(
        module: Arc<Module>,
        id: ir::TreeId,
        test: Option<usize>,
        mut expanded: Expanded,
    ) -> Self {
        expanded.nodes.shrink_to_fit();
        let inner = Inner {
            expanded,
            vars: module.vars.iter().map(|var| var.name.clone()).zip(0..).collect(),
            events: module.events.iter().map(|event| event.name.clone()).zip(0..).collect(),
            source: OnceLock::new(),
            module,
            id,
            test,
        };
        Self(Arc::new(inner), None)
    }

    pub(crate) fn test(&self) -> Option<usize> {
        self.0.test
    }

    pub(crate) fn with_origin(self, origin: Option<Arc<Origin>>) -> Self {
        Self(self.0, origin)
    }

    pub(crate) fn origin(&self) -> Option<&Arc<Origin>> {
        self.1.as_ref()
    }

    /// The tree's name.
    pub fn name(&self) -> &str {
        &self.0.module.trees[self.0.id].name
    }

    /// The paths of the file and all its imports: what a file watcher should watch.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.module.files.iter().map(|file| file.path.as_str())
    }

    /// What loading allowed, though it is likely a mistake.
    pub fn warnings(&self) -> Vec<Problem> {
        let module = &self.0.module;
        module.warnings.iter().map(|warning| Problem::new(warning, &module.files)).collect()
    }

    /// The nodes, parents before children and in written order. A node is known by its index here.
    /// Node 0 stands for the tree itself, and its only child is the root as written.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeInfo<'_>> {
        self.0.expanded.nodes.iter().map(|node| NodeInfo { module: &self.0.module, node })
    }

    /// The node at an index of [`nodes`](Self::nodes).
    pub fn node(&self, index: usize) -> Option<NodeInfo<'_>> {
        self.0.expanded.nodes.get(index).map(|node| NodeInfo { module: &self.0.module, node })
    }

    /// The file-level variables, then those of each use of a tree. A variable is known by its index
    /// here.
    pub fn vars(&self) -> impl ExactSizeIterator<Item = VarInfo<'_>> {
        self.0.expanded.vars.iter().map(VarInfo)
    }

    /// The declared enum of this name.
    pub fn enum_type(&self, name: &str) -> Option<&'static ir::EnumType> {
        self.0.module.enums.iter().map(|it| it.ty).find(|ty| ty.name() == name)
    }

    /// The names of the timers. A timer is known by its index here.
    pub fn timers(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.module.timers.iter().map(|timer| &*timer.name)
    }

    #[inline]
    pub(crate) fn module(&self) -> &Arc<Module> {
        &self.0.module
    }

    #[inline]
    pub(crate) fn expanded(&self) -> &Expanded {
        &self.0.expanded
    }

    /// What a snapshot stores of this tree.
    pub(crate) fn source(&self) -> &TreeText {
        self.0.source.get_or_init(|| {
            let files =
                self.module().bare_bundle().into_iter().map(|file| (file.text, file.imports));
            TreeText { files: files.collect(), tree: self.name().to_owned() }
        })
    }

    pub(crate) fn var(&self, name: &str) -> Option<ir::VarId> {
        self.0.vars.get(name).copied()
    }

    pub(crate) fn event(&self, name: &str) -> Option<ir::EventId> {
        self.0.events.get(name).copied()
    }

    pub(crate) fn find_var(&self, name: &str) -> Result<ir::VarId, Error> {
        self.var(name).ok_or_else(|| Error::UnknownVariable {
            name: name.to_owned(),
            nearest: nearest(name, self.0.module.vars.iter().map(|var| var.name.as_str()))
                .map(str::to_owned),
        })
    }

    pub(crate) fn find_event(&self, name: &str) -> Result<ir::EventId, Error> {
        self.event(name).ok_or_else(|| Error::UnknownEvent {
            name: name.to_owned(),
            nearest: nearest(name, self.0.module.events.iter().map(|event| event.name.as_str()))
                .map(str::to_owned),
        })
    }
}

fn file_error(module: &Module, message: String, nearest: Option<&str>) -> LoadError {
    let mut error = Diagnostic::error(Span { file: 0, start: 0, end: 0 }, message);
    error.help = nearest.map(|name| format!("did you mean `{name}`?"));
    LoadError(Diagnostics::new(&module.files, vec![error]))
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tree").field(&self.name()).finish()
    }
}

impl<'a> NodeInfo<'a> {
    /// The name of the built-in node, task, tree or `node` parameter.
    pub fn name(self) -> &'a str {
        self.module.node_name(self.node.kind)
    }

    /// Its label.
    pub fn label(self) -> Option<&'a str> {
        self.node.label.as_deref()
    }

    /// Its label if it has one, else its name.
    pub fn title(self) -> &'a str {
        self.label().unwrap_or(self.name())
    }

    /// Its parent; node 0 has none.
    pub fn parent(self) -> Option<usize> {
        self.node.parent
    }

    /// Its children, as written.
    pub fn children(self) -> impl ExactSizeIterator<Item = usize> + 'a {
        self.node.children.iter().copied()
    }

    /// The path of the file that it is written in, and its line and column, counted from 1.
    pub fn place(self) -> (&'a str, u32, u32) {
        self.module.locate(self.node.span)
    }
}

impl<'a> VarInfo<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// Its type.
    pub fn ty(self) -> Type {
        Type::of(self.0.ty)
    }

    /// Whether the crowd has one value of it.
    pub fn is_shared(self) -> bool {
        self.0.scope == Scope::Shared
    }

    /// Whether each group has one value of it.
    pub fn is_group(self) -> bool {
        self.0.scope == Scope::Group
    }

    /// Whether it is a `setting`.
    pub fn is_setting(self) -> bool {
        self.0.scope == Scope::Setting
    }

    /// The use of a tree that it belongs to, unless it is a file-level variable.
    pub fn node(self) -> Option<usize> {
        if let Scope::Local(node) = self.0.scope { Some(node) } else { None }
    }
}
