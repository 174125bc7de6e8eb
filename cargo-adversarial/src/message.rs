//! A diagnostic, laid out as rustc does.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use adversarial_core::diagnostic::{Diagnostic, Level, Location};
use adversarial_core::text::{self, Printable};
use annotate_snippets::{AnnotationKind, Element, Origin, Renderer, Snippet};

/// A larger file is not read again for the sake of one line.
const SIZE_LIMIT: u64 = 4 << 20;

/// What the places of diagnostics are relative to.
static ROOT: OnceLock<PathBuf> = OnceLock::new();

/// Lets later messages quote the source of this workspace.
pub fn find_sources_in(root: &Path) {
    ROOT.get_or_init(|| root.into());
}

pub struct Message<'a> {
    pub diagnostic: &'a Diagnostic,
    /// Whether to show the line that it is about. A report that may be published does not.
    pub quotes_source: bool,
}

impl Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Diagnostic {
            level,
            location,
            message,
            help,
            ..
        } = self.diagnostic;
        let level = match level {
            Level::Warning => annotate_snippets::Level::WARNING,
            Level::Error | Level::Fatal => annotate_snippets::Level::ERROR,
        };
        let place = location.as_ref().map(|location| {
            let (file, line) = (
                Printable(&location.file).to_string(),
                location.line as usize,
            );
            match self.quotes_source.then(|| source(location)).flatten() {
                Some((text, bytes)) => {
                    let snippet = Snippet::source(text).path(file).line_start(line);
                    Element::from(snippet.annotation(AnnotationKind::Primary.span(bytes)))
                }
                None => Origin::path(file).line(line).into(),
            }
        });
        let help = help.as_deref().map(printable_lines);
        let help = help.map(|help| annotate_snippets::Level::HELP.message(help));
        let report = [level
            .primary_title(printable_lines(message))
            .elements(place)
            .elements(help)];
        writeln!(f, "{}", Renderer::styled().render(&report))
    }
}

/// The line of Rust at a place, and the bytes of it that are meant. Other files may hold secrets.
fn source(location: &Location) -> Option<(String, Range<usize>)> {
    let columns = location
        .columns
        .filter(|_| location.file.ends_with(".rs"))?;
    let text = text::read(&ROOT.get()?.join(&*location.file), SIZE_LIMIT).ok()?;
    let line = text.lines().nth(location.line.checked_sub(1)? as usize)?;
    let bytes = columns.start as usize..columns.end as usize;
    line.get(bytes.clone()).map(|_| (line.to_owned(), bytes))
}

/// Users' text of several lines, with nothing in it that a terminal would obey.
pub fn printable_lines(text: &str) -> String {
    let lines = text.lines().map(|line| Printable(line).to_string());
    lines.collect::<Vec<_>>().join("\n")
}
