//! `{{name}}` in a generator's text. Filling is one pass, so a value is never read as a pattern.

use std::borrow::Cow;

/// A stretch of a pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    Placeholder {
        name: &'a str,
        written: &'a str,
    },
    /// Double braces that hold no name.
    Malformed(&'a str),
}

pub(super) fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, length) = match rest.find("{{") {
            _ if rest.is_empty() => return None,
            None => (Piece::Text(rest), rest.len()),
            Some(0) => {
                let end = rest.find("}}").map_or(rest.len(), |at| at + 2);
                let written = &rest[..end];
                let name = written[2..]
                    .strip_suffix("}}")
                    .map(|name| name.trim_matches(' '));
                match name.filter(|name| is_name(name)) {
                    Some(name) => (Piece::Placeholder { name, written }, end),
                    None => (Piece::Malformed(written), end),
                }
            }
            Some(at) => (Piece::Text(&rest[..at]), at),
        };
        rest = &rest[length..];
        Some(piece)
    })
}

/// The names of the placeholders in `pattern`.
pub(super) fn names(pattern: &str) -> impl Iterator<Item = &str> {
    pieces(pattern).filter_map(|piece| match piece {
        Piece::Placeholder { name, .. } => Some(name),
        _ => None,
    })
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_character)
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '-'
}

/// `pattern` with each placeholder replaced by its value, if it has one.
pub(super) fn fill<'a>(pattern: &str, value_of: impl Fn(&str) -> Option<Cow<'a, str>>) -> String {
    let mut filled = String::with_capacity(pattern.len());
    for piece in pieces(pattern) {
        match piece {
            Piece::Text(text) | Piece::Malformed(text) => filled.push_str(text),
            Piece::Placeholder { name, written } => {
                filled.push_str(value_of(name).as_deref().unwrap_or(written));
            }
        }
    }
    filled
}
