//! Lays out new code with the project's own rustfmt settings.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// An item, since rustfmt would reorder declarations across a comment.
const SEPARATOR: &str = "struct AdversarialSeparator;\n";

/// The rustfmt of one package's files.
pub struct Rustfmt<'a> {
    /// Any file in the folder where the code is to go.
    pub beside: &'a Path,
    pub edition: &'a str,
}

impl Rustfmt<'_> {
    /// Formats each piece of code. Where rustfmt is not installed, they stay as they are.
    pub fn format(&self, pieces: Vec<String>) -> Vec<String> {
        // One process for all, since a large service has hundreds of files to write.
        let Some(formatted) = self.run(&pieces.join(SEPARATOR)) else {
            return pieces;
        };
        formatted
            .split(SEPARATOR)
            .map(|piece| format!("{}\n", piece.trim()))
            .collect()
    }

    fn run(&self, code: &str) -> Option<String> {
        let mut input = tempfile::tempfile().ok()?;
        input
            .write_all(code.as_bytes())
            .and_then(|()| input.rewind())
            .ok()?;
        let names = [".rustfmt.toml", "rustfmt.toml"];
        let mut settings = self
            .beside
            .ancestors()
            .flat_map(|folder| names.map(|name| folder.join(name)));
        let mut command = Command::new("rustfmt");
        if let Some(settings) = settings.find(|file| file.is_file()) {
            command.arg("--config-path").arg(settings);
        }
        let output = command
            .args(["--edition", self.edition, "--config", "newline_style=Unix"])
            // In the project's folder, rustup would run whatever its `rust-toolchain.toml` names.
            .current_dir(self.beside.ancestors().last()?)
            .stdin(input)
            .stderr(Stdio::null())
            .output()
            .ok()?;
        let formatted = String::from_utf8(output.stdout).ok()?;
        let whole = formatted.matches(SEPARATOR).count() == code.matches(SEPARATOR).count();
        (output.status.success() && whole && !formatted.is_empty()).then_some(formatted)
    }
}
