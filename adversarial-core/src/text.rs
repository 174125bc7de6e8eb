//! Small jobs on users' text that several stages share.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads a UTF-8 file of at most `limit` bytes, without its byte order mark.
pub fn read(path: &Path, limit: u64) -> io::Result<String> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        let message = format!("it has {size} bytes, and the limit is {limit}");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    let mut text = String::with_capacity(size as usize + 1);
    file.take(limit).read_to_string(&mut text)?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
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
