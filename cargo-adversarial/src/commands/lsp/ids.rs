//! Finds the case id at the cursor from the text alone, since the text may be half typed.

use std::ops::Range;
use std::path::Path;

use adversarial_core::config;

use crate::commands::stub::source::MARKER;

const COMMENT: &str = "adversarial-case:";

/// A place where a name goes, with the bytes of what stands there so far.
#[derive(Debug, PartialEq)]
pub enum Slot {
    Case(Range<usize>),
    Operation(Range<usize>),
}

pub fn at(path: &Path, text: &str, cursor: usize) -> Option<Slot> {
    let is_apart = |letter: char| !(letter.is_alphanumeric() || "_-*/:.[]".contains(letter));
    let line_start = text[..cursor].rfind('\n').map_or(0, |end| end + 1);
    let start = text[..cursor]
        .trim_end_matches(|letter| !is_apart(letter))
        .len();
    let end = text[cursor..]
        .find(is_apart)
        .map_or(text.len(), |length| cursor + length);
    let line = &text[line_start..cursor];
    if path.ends_with(config::FILE) {
        return in_configuration(text, line_start, start..end);
    }
    if let Some(at) = line.find(COMMENT) {
        let first = line_start + at + COMMENT.len();
        // What follows the ids is a remark.
        let earlier = text
            .get(first..start)
            .unwrap_or_default()
            .split([' ', '\t', ',']);
        let is_id = earlier
            .into_iter()
            .all(|word| word.is_empty() || word.contains('/'));
        return is_id.then(|| Slot::Case(start.max(first)..end));
    }
    let (name, ids) = text[..start].rsplit_once('(')?;
    let is_in_string = ids.ends_with('"') && ids.matches('"').count() % 2 == 1;
    (name.trim_end().ends_with(MARKER) && is_in_string && !ids.contains(')'))
        .then_some(Slot::Case(start..end))
}

fn in_configuration(text: &str, line_start: usize, word: Range<usize>) -> Option<Slot> {
    const OPERATIONS: &str = "[operations.";
    if text[word.clone()].starts_with(OPERATIONS) {
        let start = word.start + OPERATIONS.len();
        let length = text[start..word.end]
            .find([']', '.'])
            .unwrap_or(word.end - start);
        return Some(Slot::Operation(start..start + length));
    }
    let before = text[line_start..word.start]
        .strip_suffix(['"', '\''])?
        .replace([' ', '\t'], "");
    let mut lines = text[..line_start].lines().rev().map(str::trim_start);
    let table = lines.find(|line| line.starts_with('[')).unwrap_or_default();
    match before.as_str() {
        OPERATIONS => Some(Slot::Operation(word)),
        "id=" if table.starts_with("[[waiver") => Some(Slot::Case(word)),
        "" if table.starts_with("[plan.") && table.contains("outcomes") => Some(Slot::Case(word)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// `|` stands for the cursor.
    fn found(file: &str, text: &str) -> Option<String> {
        let (cursor, text) = (text.find('|').unwrap(), text.replace('|', ""));
        let (Slot::Case(bytes) | Slot::Operation(bytes)) = at(file.as_ref(), &text, cursor)?;
        Some(text[bytes].into())
    }

    #[test]
    fn ids_are_found_where_they_go_and_nowhere_else() {
        for (file, text, id) in [
            (
                "a.rs",
                "#[adversarial_case(\"list/i|ds[]/nul\")]",
                Some("list/ids[]/nul"),
            ),
            (
                "a.rs",
                "#[adversarial_case(\n  \"a/b/c\",\n  \"api::li|",
                Some("api::li"),
            ),
            ("a.rs", "#[adversarial_case(\"a/b/c\"|)]", None),
            (
                "a.rs",
                "#[adversarial_case(\"a/b/c\")]\nconst A: &str = \"a|",
                None,
            ),
            ("a.rs", "println!(\"a/|", None),
            (
                "a.rs",
                "(1, 2), // adversarial-case: a/b/c, a/|",
                Some("a/"),
            ),
            ("a.py", "# adversarial-case:|", Some("")),
            ("a.rs", "// adversarial-case: a/b/c since it|", None),
            (
                "adversarial.toml",
                "[[waiver]]\r\nid = \"*/-/an|\"",
                Some("*/-/an"),
            ),
            ("adversarial.toml", "[[waiver]]\nreason = \"a|\"", None),
            ("adversarial.toml", "[[invariant]]\nid = \"a|\"", None),
            ("adversarial.toml", "[operations.li|]", Some("li")),
            (
                "adversarial.toml",
                "[operations.\"api::li|\"]",
                Some("api::li"),
            ),
        ] {
            assert_eq!(found(file, text).as_deref(), id, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_slot_is_part_of_the_text(
            text in r#"(adversarial-case:|adversarial_case\(|\[operations\.|[é"/ \]\n]){0,8}"#,
            file in "a\\.rs|adversarial\\.toml",
        ) {
            for cursor in (0..=text.len()).filter(|&cursor| text.is_char_boundary(cursor)) {
                if let Some(Slot::Case(bytes) | Slot::Operation(bytes)) = at(file.as_ref(), &text, cursor) {
                    prop_assert!(text.get(bytes).is_some());
                }
            }
        }
    }
}
