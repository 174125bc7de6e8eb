//! Lists the files in `kinds/` for embedding, so that a new built-in kind needs no Rust.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=kinds");
    let mut names = Vec::new();
    for entry in fs::read_dir("kinds")? {
        names.extend(
            entry?
                .file_name()
                .into_string()
                .ok()
                .filter(|name| name.ends_with(".yaml")),
        );
    }
    names.sort();

    let mut list = String::new();
    for name in names {
        let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/kinds/\", {name:?})");
        writeln!(list, "({name:?}, include_str!({path})),")?;
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("kinds.rs"),
        format!("&[{list}]"),
    )?)
}
