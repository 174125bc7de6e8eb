//! Small jobs on users' text that several stages share.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads a UTF-8 file of at most `limit` bytes, without its byte order mark.
pub fn read(path: &Path, limit: u64) -> io::Result<String> {
    let text = String::from_utf8(read_bytes(path, limit)?);
    text.map_err(|_| {
        io::Error::new(
            io::ErrorKind::InvalidData,
            "stream did not contain valid UTF-8",
        )
    })
}

/// The same, for a file that need not be all UTF-8.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size, limit)?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    Ok(bytes)
}

/// Refuses a file that has more bytes than the limit.
pub fn check_size(size: u64, limit: u64) -> io::Result<()> {
    if size > limit {
        let message = format!("it has {size} bytes, and the limit is {limit}");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(())
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(text: &[u8], offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() as u32 + 1
}

/// The candidate that `typed` is most likely a slip for.
pub fn nearest<T: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let typed = typed.to_lowercase();
    candidates.into_iter().min_by_key(|candidate| {
        strsim::damerau_levenshtein(&typed, &candidate.as_ref().to_lowercase())
    })
}

/// The user's text on one line, with what a terminal would obey shown as an escape.
#[derive(Clone, Copy, Debug)]
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        if !text.contains(steers) {
            return f.pad(&text);
        }
        let mut shown = String::new();
        for c in text.chars() {
            if steers(c) {
                shown.extend(c.escape_default())
            } else {
                shown.push(c)
            }
        }
        f.pad(&shown)
    }
}

/// Control characters, line separators, and those that reorder the text around them.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A number with its thousands set apart: `2,048`.
#[derive(Clone, Copy, Debug)]
pub struct Count(pub usize);

impl Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.to_string();
        let mut grouped = String::new();
        for (at, digit) in digits.char_indices() {
            if at > 0 && (digits.len() - at).is_multiple_of(3) {
                grouped.push(',');
            }
            grouped.write_char(digit)?;
        }
        f.pad(&grouped)
    }
}

/// A number of things whose plural takes an `s`: `1 case`, `2,048 cases`.
pub fn count(number: usize, thing: &str) -> String {
    format!(
        "{} {thing}{}",
        Count(number),
        if number == 1 { "" } else { "s" }
    )
}

/// The text, ended with `…` where it has more characters than this.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    let mut starts = text
        .char_indices()
        .map(|(at, _)| at)
        .skip(most.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(end), Some(_)) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}

/// The text as one argument of a command that is there to be copied into a shell.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    match text
        .chars()
        .all(|c| c.is_alphanumeric() || "_-./:@".contains(c))
        && !text.is_empty()
    {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_cannot_steer_a_terminal_or_a_shell() {
        assert_eq!(
            Printable("a\x1b[2J\n\u{202e}é").to_string(),
            r"a\u{1b}[2J\n\u{202e}é"
        );
        assert_eq!(shell_word("api::list/-/anonymous"), "api::list/-/anonymous");
        assert_eq!(shell_word("a/b[]/$(c) 'd'"), r"'a/b[]/$(c) '\''d'\'''");
    }

    #[test]
    fn numbers_are_grouped_and_long_text_is_clipped() {
        assert_eq!(
            [count(1, "case"), count(1_234_567, "case")],
            ["1 case", "1,234,567 cases"]
        );
        assert_eq!([clip("äöü", 3), clip("äöüß", 3)], ["äöü", "äö…"]);
    }
}
