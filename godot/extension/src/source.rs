//! Reading a tree file and its imports through Godot, which also finds them in a pack.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::error_string;
use godot::obj::EngineEnum;
use spinney::{LoadError, Problem, Tree, internal};
use spinney_lang::ir::Module;
use spinney_lang::limits::FILE_BYTES;
use spinney_lang::{Reader, Span, nearest};

use crate::output::Complaint;

/// One load of a file, good or not.
pub struct Source {
    /// Such as `res://`. The language's paths leave it off.
    scheme: String,
    name: String,
    /// What was read of each file, if anything.
    files: Files,
    module: Result<Arc<Module>, Vec<Problem>>,
}

type Files = BTreeMap<String, Option<Vec<u8>>>;

struct SchemeReader<'a>(&'a str, Files);

impl Reader for SchemeReader<'_> {
    fn read(&mut self, name: &str) -> io::Result<Vec<u8>> {
        // It would work until the game is exported.
        if !self.0.is_empty() && name.starts_with("../") {
            return Err(io::Error::other(format!("it is outside {}", self.0)));
        }
        let path = format!("{}{name}", self.0);
        let bytes = read(&path);
        self.1.insert(path, bytes.as_ref().ok().cloned());
        bytes
    }
}

fn read(path: &str) -> io::Result<Vec<u8>> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| {
        io::Error::other(error_string(FileAccess::get_open_error().ord().into()).to_string())
    })?;
    let length = file.get_length().min(FILE_BYTES as u64 + 1);
    Ok(file.get_buffer(length as i64).to_vec())
}

impl Source {
    pub fn load(path: &str) -> Self {
        let (scheme, name) = path.split_at(path.find("://").map_or(0, |at| at + 3));
        let mut reader = SchemeReader(scheme, Files::new());
        let module = spinney_lang::load(name, &mut reader)
            .map(Arc::new)
            .map_err(|errors| internal::load_error(errors).problems());
        Self { scheme: scheme.into(), name: name.into(), files: reader.1, module }
    }

    pub fn path(&self) -> String {
        format!("{}{}", self.scheme, self.name)
    }

    /// Also those that are missing.
    pub fn imports(&self) -> impl Iterator<Item = &String> {
        let own = self.path();
        self.files.keys().filter(move |path| **path != own)
    }

    /// Compares the bytes, as Godot's file times are in whole seconds. A file that can't be read may be in
    /// the middle of a save.
    #[cfg(feature = "tools")]
    pub fn is_stale(&self) -> bool {
        self.files.iter().any(|(path, then)| read(path).is_ok_and(|now| Some(now) != *then))
    }

    pub fn module(&self) -> Option<&Arc<Module>> {
        self.module.as_ref().ok()
    }

    pub fn errors(&self) -> Vec<Complaint> {
        self.module.as_ref().err().map(|it| self.complaints(it)).unwrap_or_default()
    }

    /// The main tree, if `name` is empty.
    pub fn tree(&self, name: &str) -> Result<Tree, Vec<Complaint>> {
        let module = self.module().ok_or_else(|| self.errors())?;
        let names = || module.trees.iter().map(|tree| tree.name.as_str());
        let id = if name.is_empty() { module.main_tree } else { names().position(|it| it == name) };
        let id = id.ok_or_else(|| {
            let message = match nearest(name, names()) {
                _ if name.is_empty() => "this file has no `tree`".to_owned(),
                Some(near) => format!("this file has no tree `{name}` (did you mean `{near}`?)"),
                None => format!("this file has no tree `{name}`"),
            };
            vec![Complaint { file: self.path(), line: 1, message }]
        })?;
        internal::tree(module, id).map_err(|error: LoadError| self.complaints(&error.problems()))
    }

    pub fn complain(&self, module: &Module, span: Span, message: String) -> Complaint {
        let (path, line, _) = module.locate(span);
        Complaint { file: format!("{}{path}", self.scheme), line, message }
    }

    fn complaints(&self, problems: &[Problem]) -> Vec<Complaint> {
        let complaint = |Problem { message, help, place, .. }: &Problem| {
            let (name, line) = place.as_ref().map_or((&self.name, 1), |it| (&it.0, it.1));
            let help = help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
            Complaint {
                file: format!("{}{name}", self.scheme),
                line,
                message: format!("{message}{help}"),
            }
        };
        problems.iter().map(complaint).collect()
    }
}
