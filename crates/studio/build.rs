//! The bundle is embedded by a macro, which can't tell Cargo about files that come or go.

fn main() {
    println!("cargo::rerun-if-changed=bundle");
}
