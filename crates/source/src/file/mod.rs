//! Source files, read only as far as the scan needs.
//!
//! Each file is [outlined](outline) once, at the speed of reading it. syn then parses the few
//! items that turn out to matter, each by itself.

pub mod attribute;
pub mod body;
pub mod lexer;
pub mod macro_rules;
pub(crate) mod members;
pub mod nesting;
pub mod outline;
mod parse_item;
pub mod syntax;
pub mod uses;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use self::attribute::Attribute;
use self::lexer::{Lexer, Span};
use self::outline::{Item, Outline};
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_model::overlay::Overlay;
use adversarial_model::text;

/// The largest source file that is read.
pub const SIZE_LIMIT: u64 = 32 << 20;

/// Enough for syn, in a debug build, at the deepest nesting that we let it see.
pub const STACK_SIZE: usize = 48 << 20;

/// A Rust file and its outline.
pub struct File {
    pub path: PathBuf,
    /// As reports give it.
    pub name: Arc<str>,
    pub text: String,
    pub outline: Outline,
    /// Whether it could hold a marker.
    pub mentions_us: bool,
    /// For the text that a macro gives, the line of its call.
    pub expanded_at: Option<u32>,
    line_ends: OnceLock<Vec<u32>>,
}

/// What stops a text from being read, and at which byte.
#[derive(Debug, PartialEq)]
pub struct Fault {
    pub offset: u32,
    pub message: String,
}

impl Fault {
    fn new(offset: usize, message: impl Into<String>) -> Self {
        Self {
            offset: offset as u32,
            message: message.into(),
        }
    }

    /// The same, in a text that has this many bytes before the one that was read.
    fn after(self, bytes: u32) -> Self {
        Self {
            offset: self.offset + bytes,
            ..self
        }
    }

    pub fn in_text(self, text: &str, file: Arc<str>) -> Diagnostic {
        unparsable(
            &self.message,
            Location::in_text(file, text, self.offset as usize..self.offset as usize),
        )
    }
}

/// What can be known of a file before its workspace is.
pub(crate) struct Contents {
    pub text: String,
    pub outline: Outline,
    mentions_us: bool,
}

impl Contents {
    pub(crate) fn new(text: String, outline: Outline) -> Self {
        Self {
            mentions_us: memchr::memmem::find(text.as_bytes(), b"adversarial").is_some(),
            text,
            outline,
        }
    }

    /// Reads and outlines a file, which diagnostics call `name`.
    pub(crate) fn read(
        overlay: &Overlay,
        path: &Path,
        name: &Arc<str>,
    ) -> Result<Self, Diagnostic> {
        let text = overlay.read(path, SIZE_LIMIT).map_err(|error| {
            let bytes = (error.kind() == std::io::ErrorKind::InvalidData)
                .then(|| std::fs::read(path).unwrap_or_default());
            let line = bytes.and_then(|bytes| {
                Some(text::line_at(
                    &bytes,
                    str::from_utf8(&bytes).err()?.valid_up_to(),
                ))
            });
            Diagnostic::fatal(
                "unreadable-source",
                format!("cannot read `{name}`: {error}"),
            )
            .at(Location::new(name.clone(), line.unwrap_or(1)))
            .help("a Rust file must exist, be UTF-8, and here have at most 32 MiB")
        })?;
        match Outline::of(&text) {
            Ok(outline) => Ok(Self::new(text, outline)),
            Err(fault) => Err(fault.in_text(&text, name.clone())),
        }
    }
}

impl File {
    pub(crate) fn new(path: &Path, name: Arc<str>, contents: Contents) -> Self {
        Self {
            path: path.to_owned(),
            name,
            text: contents.text,
            outline: contents.outline,
            mentions_us: contents.mentions_us,
            expanded_at: None,
            line_ends: OnceLock::new(),
        }
    }

    /// The text that a macro call at this byte gives, as a file of its own.
    pub fn expansion(&self, call: u32, text: String) -> Option<Self> {
        Some(Self {
            path: self.path.clone(),
            name: self.name.clone(),
            outline: Outline::of(&text).ok()?,
            text,
            mentions_us: false,
            expanded_at: Some(self.location(call).line),
            line_ends: OnceLock::new(),
        })
    }

    #[inline]
    pub fn slice(&self, span: Span) -> &str {
        span.of(&self.text)
    }

    pub fn location(&self, offset: u32) -> Location {
        self.location_of(offset..offset)
    }

    /// The place of these bytes, as far as they lie on one line.
    pub fn location_of(&self, bytes: Range<u32>) -> Location {
        if let Some(line) = self.expanded_at {
            return Location::new(self.name.clone(), line);
        }
        let line_ends = self.line_ends.get_or_init(|| {
            memchr::memchr_iter(b'\n', self.text.as_bytes())
                .map(|at| at as u32)
                .collect()
        });
        let above = line_ends.partition_point(|&end| end < bytes.start);
        let start = line_ends[..above].last().map_or(0, |end| end + 1);
        let end = line_ends
            .get(above)
            .map_or(bytes.end, |&end| end.min(bytes.end));
        Location::new(self.name.clone(), above as u32 + 1).between(bytes.start - start, end - start)
    }

    /// The item's attributes, inner ones too, with `cfg_attr` opened.
    pub fn attributes(&self, item: &Item) -> impl Iterator<Item = Attribute<'_>> + use<'_> {
        let spans = &self.outline.attributes[item.attributes.range()];
        spans
            .iter()
            .flat_map(|&span| attribute::read(self.slice(span)))
    }

    /// Its `cfg` attributes. Others are not read, since one may be a page long.
    pub fn cfgs(&self, item: &Item) -> impl Iterator<Item = Attribute<'_>> + use<'_> {
        let spans = self.outline.attributes[item.attributes.range()].iter();
        (spans.map(|&span| self.slice(span)))
            .filter(|text| Lexer::new(text).upcoming().starts_with("cfg"))
            .flat_map(attribute::read)
            .filter(|attribute| attribute.meta.name == "cfg")
    }

    /// Where a slice of this file's text starts.
    pub fn offset_of(&self, slice: &str) -> u32 {
        (slice.as_ptr().addr() - self.text.as_ptr().addr()) as u32
    }

    /// Parses a slice of this file's text.
    pub fn parse<T: syn::parse::Parse>(&self, slice: &str) -> Result<T, Diagnostic> {
        parse(slice).map_err(|fault| self.unparsable(fault.after(self.offset_of(slice))))
    }

    pub(crate) fn unparsable(&self, fault: Fault) -> Diagnostic {
        unparsable(&fault.message, self.location(fault.offset))
    }
}

/// The only way in to syn, which would overflow the stack on text that nests too deeply.
pub fn parse<T: syn::parse::Parse>(text: &str) -> Result<T, Fault> {
    nesting::check(text)?;
    syn::parse_str(text)
        .map_err(|error| Fault::new(error.span().byte_range().start, error.to_string()))
}

fn parse_at<T: syn::parse::Parse>(text: &str, span: Span) -> Result<T, Fault> {
    parse(span.of(text)).map_err(|fault| fault.after(span.start))
}

fn unparsable(message: &str, location: Location) -> Diagnostic {
    Diagnostic::fatal(
        "unparsable-source",
        format!("cannot parse this source: {message}"),
    )
    .at(location)
    .help("fix it until `cargo check` passes, or split it if it is past a limit")
}
