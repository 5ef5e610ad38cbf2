//! The open files of one folder.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::sync::Arc;

use spinney_lang::ir::Module;
use spinney_lang::limits::FILE_BYTES;
use spinney_lang::{Diagnostics, Reader, SourceFile, edit, syntax};

use super::buffer::{Buffer, OnDisk};
use super::calls::{ChangeFile, Changed, FileChange, FileList, OpenFile};
use super::document::Document;
use super::folder::Folder;
use super::page_text::PageText;

pub type Loaded = Result<Arc<Module>, Diagnostics>;

pub struct Workspace {
    folder: Folder,
    buffers: BTreeMap<String, Buffer>,
    /// For each open file, what its last check read or tried to.
    imports: BTreeMap<String, Vec<String>>,
}

impl Workspace {
    pub fn new(path: &Path) -> io::Result<Self> {
        let (buffers, imports) = Default::default();
        Ok(Self { folder: Folder::new(path)?, buffers, imports })
    }

    pub fn list(&self) -> FileList {
        let unsaved = self.buffers.iter().filter(|(_, buffer)| buffer.is_unsaved());
        let unsaved: Vec<_> = unsaved.map(|(name, _)| name.clone()).collect();
        let files = BTreeSet::from_iter(self.folder.list().into_iter().chain(unsaved.clone()));
        FileList { files: files.into_iter().collect(), unsaved, can_add: self.folder.is_whole() }
    }

    pub fn open(&mut self, call: OpenFile) -> Result<Option<Document>, String> {
        let refuse = |cause: String| format!("cannot open `{}`: {cause}", call.file);
        let name = match self.buffers.contains_key(&call.file) {
            true => call.file.clone(),
            false => self.folder.editable(&call.file).map_err(|cause| refuse(cause.to_string()))?,
        };
        if !self.buffers.contains_key(&name) {
            match OnDisk::read(&self.folder, &name) {
                OnDisk::Unreadable(cause) => return Err(refuse(cause)),
                found => self.buffers.insert(name.clone(), Buffer::new(found)),
            };
        }
        for open in Vec::from_iter(self.buffers.keys().cloned()) {
            self.look_at_disk(&open);
        }
        Ok((call.stamp != Some(self.stamp(&name))).then(|| self.document(&name)))
    }

    fn look_at_disk(&mut self, name: &str) {
        if let Some(buffer) = self.buffers.get_mut(name) {
            buffer.notice(OnDisk::read(&self.folder, name));
        }
    }

    pub fn buffer(&self, name: &str) -> Result<&Buffer, String> {
        self.buffers.get(name).ok_or_else(|| format!("`{name}` is not open"))
    }

    pub fn change(&mut self, call: ChangeFile) -> Result<Changed, String> {
        let ChangeFile { file, revision, change } = call;
        if matches!(change, FileChange::Save | FileChange::KeepMine | FileChange::LoadTheirs) {
            self.look_at_disk(&file);
        }
        let outcome = match self.buffer(&file)? {
            buffer if buffer.revision() == revision => self.apply(&file, change),
            _ => Err(format!("`{file}` has just changed elsewhere, so that was not done")),
        };
        let (focus, refusal) = (outcome.clone().ok().flatten(), outcome.err());
        Ok(Changed { document: self.document(&file), focus, refusal })
    }

    /// Gives the node to select.
    fn apply(&mut self, name: &str, change: FileChange) -> Result<Option<usize>, String> {
        let imported = match change {
            FileChange::Edit(_) => self.imported(name),
            _ => Vec::new(),
        };
        let buffer = self.buffers.get_mut(name).expect("the caller found it");
        match change {
            FileChange::Edit(edit) => {
                let edited = edit::apply(buffer.text(), &imported, &edit);
                let edited = edited.map_err(|refusal| refusal.to_string())?;
                buffer.revise().push(edited.text);
                return Ok(edited.focus);
            }
            FileChange::Type(changes) => match PageText::new(buffer.text()).after(&changes) {
                Some(text) if text.len() <= FILE_BYTES => buffer.type_in(text),
                Some(_) => return Err(format!("a file holds at most {} MiB", FILE_BYTES >> 20)),
                None => return Err("that typing does not fit the text".to_owned()),
            },
            FileChange::Undo => buffer.revise().undo(),
            FileChange::Redo => buffer.revise().redo(),
            FileChange::LoadTheirs => buffer.load_theirs(),
            FileChange::Save if buffer.conflict().is_some() => {
                return Err(format!("`{name}` has changed on disk; choose which version to keep"));
            }
            FileChange::Save | FileChange::KeepMine => {
                buffer.keep_mine();
                let written = self.folder.write(name, buffer.text());
                written.map_err(|cause| format!("cannot save `{name}`: {cause}"))?;
                buffer.mark_saved();
            }
        }
        Ok(None)
    }

    /// Checks `text` as the file `name`, with the unsaved text of the imports that are open.
    pub fn load(&self, name: &str, text: &str) -> (Loaded, Vec<String>) {
        let mut reader = Sources { workspace: self, first: Some(text), asked: Vec::new() };
        (spinney_lang::load(name, &mut reader).map(Arc::new), reader.asked)
    }

    fn imported(&self, name: &str) -> Vec<SourceFile> {
        let text = self.buffers[name].text();
        if syntax::parse(0, text).imports().next().is_none() {
            return Vec::new();
        }
        let (loaded, _) = self.load(name, text);
        files_of(&loaded).iter().skip(1).cloned().collect()
    }

    fn document(&mut self, name: &str) -> Document {
        let (loaded, asked) = self.load(name, self.buffers[name].text());
        self.imports.insert(name.to_owned(), asked);
        Document::new(name, &self.buffers[name], self.stamp(name), &loaded)
    }

    /// Changes whenever the document would.
    fn stamp(&self, name: &str) -> String {
        let mut hasher = DefaultHasher::new();
        (name, self.buffers[name].revision()).hash(&mut hasher);
        for import in self.imports.get(name).into_iter().flatten() {
            self.read(import).ok().hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.buffers.get(&self.folder.readable(path)?) {
            Some(buffer) => Ok(buffer.text().into()),
            None => self.folder.read(path),
        }
    }
}

/// The file that was checked, then its imports.
pub fn files_of(loaded: &Loaded) -> &[SourceFile] {
    loaded.as_ref().map_or_else(Diagnostics::files, |module| &module.files)
}

struct Sources<'a> {
    workspace: &'a Workspace,
    first: Option<&'a str>,
    asked: Vec<String>,
}

impl Reader for Sources<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        if let Some(text) = self.first.take() {
            return Ok(text.into());
        }
        self.asked.push(path.to_owned());
        self.workspace.read(path)
    }

    fn identity(&mut self, path: &str) -> String {
        self.workspace.folder.readable(path).unwrap_or_else(|_| path.to_owned())
    }
}
