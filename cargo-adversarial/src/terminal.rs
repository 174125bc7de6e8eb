//! Standard output and standard error. Styles are dropped where colour is off.

use std::fmt::Display;
use std::io::{self, Write};

use adversarial_core::assessment::text::{Message, Palette, Printable};
use adversarial_core::diagnostic::Diagnostic;
use anyhow::{Context, Result};

/// The styles of all output.
pub const PALETTE: Palette = Palette::COLORED;

/// Writes text for people, which may hold styles, to standard output.
pub fn print(text: impl Display) -> Result<()> {
    finish(anstream::stdout().write_all(text.to_string().as_bytes()))
}

/// Writes data for programs to standard output, byte for byte.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    finish(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// A reader such as `head` may leave early. That changes neither the job nor its exit code.
fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn eprint(text: impl Display) {
    let _ = anstream::stderr().write_all(text.to_string().as_bytes());
}

/// A line of progress, as cargo prints them.
pub fn status(verb: &str, what: impl Display) {
    let good = PALETTE.good;
    eprint(format_args!(
        "{good}{verb:>12}{good:#} {}\n",
        Printable(what)
    ));
}

/// A message, as rustc prints them.
pub fn diagnostic(diagnostic: &Diagnostic) {
    eprint(format_args!("{}\n", Message(diagnostic, &PALETTE)));
}

/// The error that ends a command. A [`Diagnostic`] keeps its place and its help.
pub fn error(error: &anyhow::Error) {
    match error.downcast_ref() {
        Some(cause) => diagnostic(cause),
        None => diagnostic(&Diagnostic::fatal("", format!("{error:#}"))),
    }
}
