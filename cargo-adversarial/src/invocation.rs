//! Commands that we print. Each carries the user's workspace options, so it works as printed.

use std::fmt::Display;
use std::path::Path;
use std::sync::OnceLock;

use adversarial_core::text::{Printable, shell_word};

const PROGRAM: &str = "cargo adversarial";

/// The options belong to the process, and every message may name a command.
static WITH_OPTIONS: OnceLock<String> = OnceLock::new();

/// Notes the options that chose the workspace and its packages.
pub fn remember(manifest: Option<&Path>, packages: &[String], excluded: &[String]) {
    let manifest = manifest.map(|path| ("--manifest-path", path.to_string_lossy()));
    let packages = packages.iter().map(|name| ("-p", name.into()));
    let excluded = excluded.iter().map(|name| ("--exclude", name.into()));
    let mut program = PROGRAM.to_owned();
    for (flag, value) in manifest.into_iter().chain(packages).chain(excluded) {
        program += &format!(" {flag} {}", Printable(shell_word(&value)));
    }
    WITH_OPTIONS.get_or_init(|| program);
}

/// What every command starts with: `cargo adversarial --manifest-path api/Cargo.toml`.
pub fn program() -> &'static str {
    WITH_OPTIONS.get().map_or(PROGRAM, String::as_str)
}

/// The command with these arguments, quoted for a shell.
pub fn command<'a>(arguments: impl IntoIterator<Item = &'a str>) -> String {
    let mut command = program().to_owned();
    for argument in arguments {
        command += &format!(" {}", Printable(shell_word(argument)));
    }
    command
}

/// Adds the options to each command that a text has in backticks. The libraries, which write most
/// messages, do not know how we were called.
pub fn complete(text: impl Display) -> String {
    let (bare, complete) = (format!("`{PROGRAM} "), format!("`{} ", program()));
    let text = text.to_string();
    let parts = text
        .split(&complete)
        .map(|part| part.replace(&bare, &complete));
    parts.collect::<Vec<_>>().join(&complete)
}
