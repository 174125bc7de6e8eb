//! Standard output and standard error. Styles are dropped where colour is off.

use std::fmt::{self, Display};
use std::io::{self, Write};

use adversarial_core::assessment::Status;
use adversarial_core::case::Severity;
use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::text::Printable;
use annotate_snippets::{Origin, Renderer};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

use crate::invocation;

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

/// A diagnostic, laid out as rustc does.
pub struct Message<'a>(pub &'a Diagnostic);

impl Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(diagnostic) = self;
        let level = match diagnostic.level {
            Level::Warning => annotate_snippets::Level::WARNING,
            Level::Error | Level::Fatal => annotate_snippets::Level::ERROR,
        };
        let place = diagnostic.location.as_ref().map(|location| {
            Origin::path(Printable(&location.file).to_string()).line(location.line as usize)
        });
        let help = diagnostic
            .help
            .as_ref()
            .map(|help| annotate_snippets::Level::HELP.message(printable_lines(help)));
        let title = level.primary_title(printable_lines(&diagnostic.message));
        let report = [title.elements(place).elements(help)];
        writeln!(f, "{}", Renderer::styled().render(&report))
    }
}

/// Users' text of several lines, with nothing in it that a terminal would obey.
pub fn printable_lines(text: &str) -> String {
    let lines = text.lines().map(|line| Printable(line).to_string());
    lines.collect::<Vec<_>>().join("\n")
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
    eprint(format_args!("{}\n", Message(diagnostic)));
}

/// The error that ends a command. A [`Diagnostic`] keeps its place and its help.
pub fn error(error: &anyhow::Error) {
    match error.downcast_ref() {
        Some(cause) => diagnostic(cause),
        None => diagnostic(&Diagnostic::fatal("", format!("{error:#}"))),
    }
}
