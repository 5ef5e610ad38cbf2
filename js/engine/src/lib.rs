//! The engine as the package's TypeScript sees it. `docs/javascript.md` is the package's manual.
//!
//! Nothing here keeps a JavaScript object past the call that brought it. The garbage collector can't
//! see through such a reference, and would never free a crowd whose tasks refer to it.

mod crowd;
mod host;
mod names;
mod recorder;
mod requests;
mod saves;
mod tasks;
mod tree;
mod wire;

/// JavaScript gets the error as an `Error` with its text.
type Fallible<T = ()> = Result<T, wasm_bindgen::JsError>;
