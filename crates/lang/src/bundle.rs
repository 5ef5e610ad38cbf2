//! A module's text apart from any disk, for snapshots and recordings.

use crate::check::Sources;
use crate::diagnostic::Report;
use crate::ir::Module;
use crate::load::check_total;
use crate::syntax::{self, ItemKind};
use crate::{Diagnostics, SourceFile};

/// One file of a module, with its imports resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BundledFile {
    /// As messages show it.
    pub path: String,
    /// Its text.
    pub text: String,
    /// The index of the file that each `import` resolved to, in written order.
    pub imports: Vec<u32>,
}

impl Module {
    /// The files from which [`load_bundle`] makes this module again, with the same ids.
    pub fn bundle(&self) -> Vec<BundledFile> {
        let copy = |file: &SourceFile| BundledFile {
            path: file.path.clone(),
            text: file.text.clone(),
            imports: file.imports.clone(),
        };
        self.files.iter().map(copy).collect()
    }

    /// Like [`Module::bundle`], without tests, comments, indentation, blank lines and paths.
    pub fn bare_bundle(&self) -> Vec<BundledFile> {
        let strip = |(index, file): (usize, &SourceFile)| BundledFile {
            path: format!("{index}.bt"),
            text: bare_text(file),
            imports: file.imports.clone(),
        };
        self.files.iter().enumerate().map(strip).collect()
    }
}

fn bare_text(file: &SourceFile) -> String {
    let mut bare = String::new();
    let mut imports = file.imports.iter();
    for item in syntax::parse(0, &file.text).items {
        match item.kind {
            ItemKind::Test(_) => continue,
            ItemKind::Import(_) => {
                bare.extend(imports.next().map(|to| format!("import \"{to}.bt\"")))
            }
            _ => {
                let text = &file.text[item.span.range()];
                let mut end = 0;
                for token in syntax::lex(0, text, &mut Report::default()).tokens {
                    if token.span.start > end {
                        bare.push(if token.starts_line { '\n' } else { ' ' });
                    }
                    bare += &text[token.span.range()];
                    end = token.span.end;
                }
            }
        }
        bare.push('\n');
    }
    bare
}

/// Checks a bundle as [`load`](crate::load) checks files. Nothing in it is trusted.
pub fn load_bundle(files: &[BundledFile]) -> Result<Module, Diagnostics> {
    let refuse = Diagnostics::of;
    if files.is_empty() {
        return Err(refuse("the stored tree has no files".to_owned()));
    }
    check_total(files.len(), files.iter().map(|file| file.text.len()).sum()).map_err(refuse)?;
    let (mut sources, mut parsed) = (Vec::new(), Vec::new());
    for (index, file) in files.iter().enumerate() {
        let tree = syntax::parse(index as u32, &file.text);
        let resolved = tree.imports().count() == file.imports.len()
            && file.imports.iter().all(|&to| (to as usize) < files.len());
        if !resolved {
            return Err(refuse(format!("the stored imports of `{}` are damaged", file.path)));
        }
        let mut source = SourceFile::new(&file.path, &file.text);
        source.imports.clone_from(&file.imports);
        sources.push(source);
        parsed.push(tree);
    }
    Sources { files: sources, parsed, report: Report::default(), complete: true }.into_module()
}
