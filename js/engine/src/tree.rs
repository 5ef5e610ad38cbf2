//! Loading trees.

use std::io;

use wasm_bindgen::prelude::*;

use crate::Fallible;
use crate::host::reason;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ read(path: string): Uint8Array }")]
    pub type Files;

    /// An exception is the reason, as a string.
    #[wasm_bindgen(method, catch)]
    fn read(this: &Files, path: &str) -> Result<Vec<u8>, JsValue>;
}

/// A line for each problem. Quoting the source, as a `LoadError` does, would add a tenth to the download.
pub fn in_lines(error: spinney::LoadError) -> JsError {
    JsError::new(&Vec::from_iter(error.problems().iter().map(ToString::to_string)).join("\n"))
}

#[wasm_bindgen]
pub struct Tree(pub(crate) spinney::Tree);

#[wasm_bindgen]
impl Tree {
    pub fn load(path: &str, files: &Files) -> Fallible<Tree> {
        let read = |path: &str| files.read(path).map_err(|it| io::Error::other(reason(it)));
        Ok(Self(spinney::Tree::load_once(path, read).map_err(in_lines)?))
    }

    pub fn select(&self, name: &str) -> Fallible<Tree> {
        Ok(Self(self.0.select(name).map_err(in_lines)?))
    }

    pub fn name(&self) -> String {
        self.0.name().to_owned()
    }

    pub fn files(&self) -> Vec<String> {
        self.0.files().map(str::to_owned).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }
}
