//! Commands that we print. Each carries the user's workspace options, so it works as printed.

use std::fmt::Display;
use std::path::Path;
use std::sync::OnceLock;

use adversarial_core::text::{Printable, shell_word};

const PROGRAM: &str = "cargo adversarial";

/// The options belong to the process, and every message may name a command.
static OPTIONS: OnceLock<Options> = OnceLock::new();

/// Each is quoted, and starts with a space unless it is empty.
struct Options {
    manifest: String,
    packages: String,
}

/// Notes the options that chose the workspace and its packages.
pub fn remember(manifest: Option<&Path>, packages: &[String], excluded: &[String]) {
    let manifest = manifest.map(Path::to_string_lossy);
    let packages = packages.iter().flat_map(|name| ["-p", name]);
    let excluded = excluded.iter().flat_map(|name| ["--exclude", name]);
    OPTIONS.get_or_init(|| Options {
        manifest: quoted(manifest.iter().flat_map(|path| ["--manifest-path", path])),
        packages: quoted(packages.chain(excluded)),
    });
}

/// Our command with these arguments, quoted for a shell.
pub fn command<'a>(arguments: impl IntoIterator<Item = &'a str>) -> String {
    match OPTIONS.get() {
        Some(Options { manifest, packages }) => {
            format!("{PROGRAM}{manifest}{packages}{}", quoted(arguments))
        }
        None => format!("{PROGRAM}{}", quoted(arguments)),
    }
}

/// A command of cargo's own, such as `cargo test -p api`, in the same workspace.
pub fn cargo<'a>(subcommand: &str, arguments: impl IntoIterator<Item = &'a str>) -> String {
    let manifest = OPTIONS.get().map_or("", |options| &options.manifest);
    format!("cargo {subcommand}{manifest}{}", quoted(arguments))
}

fn quoted<'a>(arguments: impl IntoIterator<Item = &'a str>) -> String {
    let words = arguments.into_iter().map(shell_word);
    words.map(|word| format!(" {}", Printable(word))).collect()
}

/// Adds the options to each command that a text has in backticks. The libraries, which write most
/// messages, do not know how we were called.
pub fn complete(text: impl Display) -> String {
    let (bare, complete) = (format!("`{PROGRAM} "), format!("`{} ", command([])));
    let text = text.to_string();
    let parts = text
        .split(&complete)
        .map(|part| part.replace(&bare, &complete));
    parts.collect::<Vec<_>>().join(&complete)
}
