//! Standard output and standard error. Styles are dropped where colour is off.

use std::fmt::Display;
use std::io::{self, Write};

use adversarial_core::assessment::Status;
use adversarial_core::case::Severity;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::text::Printable;
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

use crate::invocation;
use crate::message::Message;

/// Styles by what they mean. `{style}` turns one on, and `{style:#}` off.
pub struct Palette {
    /// Headings and ids.
    pub strong: Style,
    /// What only supports the rest.
    pub faint: Style,
    /// What is met or done.
    pub good: Style,
    /// What wants a look.
    pub caution: Style,
    /// What is wrong, or worst.
    pub bad: Style,
    /// Places, and commands to type.
    pub pointer: Style,
}

/// The colours of cargo and rustc.
pub const PALETTE: Palette = Palette {
    strong: Style::new().bold(),
    faint: Style::new().dimmed(),
    good: AnsiColor::Green.on_default().bold(),
    caution: AnsiColor::Yellow.on_default().bold(),
    bad: AnsiColor::Red.on_default().bold(),
    pointer: AnsiColor::Cyan.on_default(),
};

impl Palette {
    /// The style of a severity's name.
    pub fn of_severity(&self, severity: Severity) -> Style {
        match severity {
            Severity::Critical => self.bad,
            Severity::High => self.caution,
            Severity::Medium => Style::new(),
            Severity::Low => self.faint,
        }
    }

    /// The style of a status. What nobody checked is not coloured like a failure.
    pub fn of_status(&self, status: Status) -> Style {
        match status {
            Status::Failed => self.bad,
            Status::NotAssessed => Style::new(),
            Status::Waived => self.faint,
            Status::Met => self.good,
        }
    }
}

/// The text without its styles, for a file or a page.
pub fn plain(text: impl Display) -> String {
    anstream::adapter::strip_str(&invocation::complete(text)).to_string()
}

/// Writes text for people, which may hold styles, to standard output.
pub fn print(text: impl Display) -> Result<()> {
    finish(anstream::stdout().write_all(invocation::complete(text).as_bytes()))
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
    let _ = anstream::stderr().write_all(invocation::complete(text).as_bytes());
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
    eprint(format_args!(
        "{}\n",
        Message {
            diagnostic,
            quotes_source: true
        }
    ));
}

/// The error that ends a command. A [`Diagnostic`] keeps its place and its help.
pub fn error(error: &anyhow::Error) {
    match error.downcast_ref() {
        Some(cause) => diagnostic(cause),
        None => diagnostic(&Diagnostic::fatal("", format!("{error:#}"))),
    }
}
