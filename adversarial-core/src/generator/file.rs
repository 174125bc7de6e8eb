//! Reading one generator file, within limits, and pointing at its lines.

use std::path::Path;
use std::sync::Arc;

use adversarial_model::spans::TomlSpans;

use super::format::Definition;
#[cfg(feature = "yaml")]
use super::yaml;
use crate::diagnostic::{Diagnostic, Location};
use crate::text;

/// The code of every diagnostic that makes a generator unusable.
pub(super) const INVALID: &str = "invalid-generator";

/// The language that a generator is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `.yaml` or `.yml`.
    Yaml,
    /// `.toml`.
    Toml,
}

impl Syntax {
    /// The language that the file's ending stands for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Some(Self::Yaml),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }
}

/// A generator, and the file that it came from.
#[derive(Debug)]
pub struct Generator {
    /// What the file says.
    pub definition: Definition,
    /// The file, relative to the workspace root where it lies within it.
    pub file: Arc<str>,
    /// Whether it is embedded in this program.
    pub is_built_in: bool,
    syntax: Syntax,
    text: String,
}

impl Generator {
    /// Reads a generator from the text of `file`. It is not yet validated.
    #[cfg_attr(
        test,
        adversarial_macros::adversarial_operation(params(
            file(skip = "it only labels messages"),
            syntax(skip = "every test tries both")
        ))
    )]
    pub fn parse(file: &str, text: String, syntax: Syntax) -> Result<Self, Diagnostic> {
        let parsed = match syntax {
            #[cfg(feature = "yaml")]
            Syntax::Yaml => yaml::parse(&text),
            #[cfg(not(feature = "yaml"))]
            Syntax::Yaml => Err((1, "the `yaml` feature is off".into())),
            Syntax::Toml => parse_toml(&text),
        };
        match parsed {
            Ok(definition) => Ok(Self {
                definition,
                file: file.into(),
                is_built_in: false,
                syntax,
                text,
            }),
            Err((line, message)) => Err(Diagnostic::error(INVALID, message)
                .at(Location::new(file, line.max(1)))
                .help("docs/generators.md lists every key, value and limit")),
        }
    }

    /// The line of the value at `path`, such as `template/steps/0`, or else of what should hold it.
    pub(super) fn location(&self, path: &str) -> Location {
        let path: Vec<_> = path.split('/').collect();
        let line = match self.syntax {
            #[cfg(feature = "yaml")]
            Syntax::Yaml => yaml::line_of(&self.text, &path),
            _ => text::line_at(
                self.text.as_bytes(),
                TomlSpans::of(&self.text).find(&path).start,
            ),
        };
        Location::new(self.file.clone(), line)
    }

    /// The first line from that of `path` on that holds `excerpt`.
    pub(super) fn location_of_text(&self, path: &str, excerpt: &str) -> Location {
        let start = self.location(path);
        let mut lines = self.text.lines().zip(1..).skip(start.line as usize - 1);
        // `{name}` also stands within each `{{name}}`.
        let holds = |line: &str| {
            line.match_indices(excerpt)
                .any(|(at, _)| !line[..at].ends_with('{'))
        };
        let found = lines.find(|(line, _)| holds(line) && !line.trim_start().starts_with('#'));
        Location {
            line: found.map_or(start.line, |(_, number)| number),
            ..start
        }
    }
}

fn parse_toml(text: &str) -> Result<Definition, (u32, String)> {
    // The parser keeps the file's line endings in a multi-line string.
    let text = text.replace("\r\n", "\n");
    toml::from_str(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        (
            text::line_at(text.as_bytes(), offset),
            error.message().to_owned(),
        )
    })
}
