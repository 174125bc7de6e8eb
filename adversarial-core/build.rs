//! Embeds the files in `kinds/`, so that a new built-in kind needs no Rust.
//!
//! They are TOML, which the harness reads anyway. A YAML reader would be a tenth of all that users
//! compile.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=kinds");
    let mut list = String::new();
    for entry in fs::read_dir("kinds")? {
        let entry = entry?;
        if entry.path().extension() == Some("toml".as_ref()) {
            let (name, text) = (entry.file_name(), fs::read_to_string(entry.path())?);
            list += &format!("({name:?}, {text:?}),\n");
        }
    }
    let embedded = Path::new(&env::var("OUT_DIR")?).join("kinds.rs");
    Ok(fs::write(embedded, format!("&[{list}]"))?)
}
