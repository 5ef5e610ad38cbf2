//! Tests of the test runner, and of the project's own `.bt` text through it.

mod coverage;
mod failures;
mod project;
mod session;
mod story;

use std::sync::Arc;

use spinney::Tree;
use spinney_lang::ir::Module;

fn module(text: &str) -> Arc<Module> {
    spinney::internal::module(&Tree::from_text(text).unwrap()).clone()
}

fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
