//! Embeds the files in `kinds/`, so that a new built-in kind needs no Rust.
//!
//! They are embedded as TOML, which the harness reads anyway. A YAML reader would be a tenth of all
//! that users compile.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use granit_parser::{Event, Parser, ScalarStyle};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=kinds");
    let mut names = Vec::new();
    for entry in fs::read_dir("kinds")? {
        let name = entry?.file_name().into_string().ok();
        names.extend(name.filter(|name| name.ends_with(".yaml")));
    }
    names.sort();

    let mut list = String::new();
    for name in names {
        let yaml = fs::read_to_string(Path::new("kinds").join(&name))?;
        let toml = to_toml(&yaml).map_err(|error| format!("kinds/{name}: {error}"))?;
        writeln!(list, "({name:?}, {toml:?}),")?;
    }
    let embedded = Path::new(&env::var("OUT_DIR")?).join("kinds.rs");
    Ok(fs::write(embedded, format!("&[{list}]"))?)
}

fn to_toml(yaml: &str) -> Result<String> {
    // The mappings and sequences that are open, each with the values read so far.
    let mut open: Vec<Vec<String>> = Vec::new();
    for step in Parser::new_from_str(yaml) {
        let value = match step?.0 {
            Event::MappingStart { .. } | Event::SequenceStart { .. } => {
                open.push(Vec::new());
                continue;
            }
            Event::Scalar { value, style, .. } => scalar(&value, style),
            Event::SequenceEnd { .. } => format!("[{}]", open.pop().unwrap_or_default().join(", ")),
            Event::MappingEnd { .. } => {
                let values = open.pop().unwrap_or_default();
                let pairs = Vec::from_iter(values.chunks(2).map(|pair| pair.join(" = ")));
                if open.is_empty() {
                    return Ok(pairs.join("\n"));
                }
                format!("{{ {} }}", pairs.join(", "))
            }
            Event::Alias { .. } => return Err("a built-in kind has no aliases".into()),
            _ => continue,
        };
        open.last_mut().ok_or("expected a mapping")?.push(value);
    }
    Err("expected a mapping".into())
}

fn scalar(text: &str, style: ScalarStyle) -> String {
    let is_typed = text.parse::<bool>().is_ok() || text.parse::<i64>().is_ok();
    if matches!(style, ScalarStyle::Plain { .. }) && is_typed {
        return text.to_owned();
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
