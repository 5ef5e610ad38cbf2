//! The C header and the C# declarations match the source. `UPDATE_BINDINGS=1` writes them.

use std::path::Path;
use std::{env, fs};

fn assert_fresh(path: &str, fresh: &str) {
    if env::var_os("UPDATE_BINDINGS").is_some() {
        fs::write(path, fresh).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap().lines().eq(fresh.lines()),
        "{path} is stale: run `UPDATE_BINDINGS=1 cargo test -p spinney-c --test generated`"
    );
}

#[test]
fn the_header_is_fresh() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs");
    builder.generate().unwrap().write(&mut header);
    assert_fresh("include/spinney.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_csharp_declarations_are_fresh() {
    let mut sources: Vec<_> = fs::read_dir("src").unwrap().map(|it| it.unwrap().path()).collect();
    sources.sort();
    let fresh = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Native.g.cs");
    sources
        .iter()
        .fold(csbindgen::Builder::new(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Spinney")
        .csharp_class_name("Native")
        .csharp_dll_name("spinney")
        // iOS links plug-ins statically.
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("SPINNEY_"))
        .generate_csharp_file(&fresh)
        .unwrap();
    // csbindgen passes Rust's escape for keywords through.
    let fresh = fs::read_to_string(fresh).unwrap().replace(" r#", " @");
    assert_fresh("../../csharp/Spinney/Native.g.cs", &fresh);
}
