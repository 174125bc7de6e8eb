//! Words in the names of tests, and of their folders.

use super::List;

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
