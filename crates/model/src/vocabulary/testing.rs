//! Words in the names of tests, and of their folders.

use super::List;
use crate::input::Input;

pub const TEST_FOLDERS: List = &["test", "tests", "spec", "specs", "e2e", "playwright"];

/// Folders whose Rust files are a test's data, and are not meant to be reached.
pub const DATA_FOLDERS: List = &["fixtures", "testdata", "ui", "snapshots"];

/// These stand between an input and its param: `name_is_empty`.
pub const LINKS: List = &["a", "an", "any", "are", "is", "of", "the"];

pub fn is_form_of(word: &str, stem: &str) -> bool {
    const ENDINGS: [&str; 8] = ["", "s", "es", "d", "ed", "ing", "ion", "ly"];
    let inflects = |word: &str, stem: &str| {
        let mut stems = [stem, stem.trim_end_matches('e')].into_iter();
        stems.any(|stem| {
            word.strip_prefix(stem)
                .is_some_and(|ending| ENDINGS.contains(&ending))
        })
    };
    inflects(word, stem) || stem.strip_suffix('s') == Some(word)
}

/// What people call an input when they name a test after it.
pub fn words_for(input: &Input) -> impl Iterator<Item = &'static str> {
    use Input::*;
    let words = match input {
        AtMin => "min minimum smallest shortest",
        AtMax => "max maximum largest longest",
        UnderMin => "short small below under zero empty",
        Empty => "empty no blank",
        Single => "single one",
        Duplicates => "duplicate repeat dedup",
        Zero => "zero 0",
        Negative => "negative",
        Blank => "blank whitespace",
        Unicode => "unicode utf8 multibyte emoji",
        True => "true",
        False => "false",
        Absent => "absent missing without no omit omitted default",
        Null => "null",
        WrongType | UnknownVariant | Malformed => "invalid malformed unknown bad",
        InternalUrl => "ssrf internal private loopback",
        NonUtc => "offset timezone",
        Extreme => "extreme",
        AllAbsent => "empty noop",
        CrossSite => "csrf origin cross",
        ConcurrentSubmit => "concurrent parallel race simultaneous",
        DoubleSubmit | ReplaySame => "twice double idempotent idempotency replay resubmit repeat",
        ReplayChanged | ReplayOtherCaller => "idempotent idempotency replay reuse",
        _ => "",
    };
    words.split_whitespace()
}
