//! What a step sends in place of a field's valid value.

use serde::{Deserialize, Serialize};

use super::Pick;

/// What a step sends for a param, in place of the valid request's value.
///
/// Within a list it applies to the last item, which a check of only the first would miss.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Term {
    /// Nothing.
    Absent,
    /// The valid value, though the param is optional.
    Valid,
    /// Another valid value.
    Other,
    /// This JSON value.
    Json(String),
    /// A long text.
    Padded {
        /// How it starts.
        before: String,
        /// What follows many times.
        fill: char,
        /// How many.
        times: usize,
        /// How it ends.
        after: String,
    },
    /// A long text that does not compress: the numbers from 1 on, in a row.
    Counted {
        /// How it starts.
        before: String,
        /// The last of the numbers.
        last: usize,
        /// How it ends.
        after: String,
    },
    /// These bytes.
    Bytes(Vec<u8>),
    /// A collection of valid items.
    Items {
        /// How many there are.
        count: usize,
        /// After how many they repeat.
        distinct: usize,
    },
    /// The id of this actor's object.
    Object {
        /// Whose it is.
        owner: String,
        /// Which of theirs.
        pick: Pick,
    },
    /// The id of what this step created.
    Created(String),
    /// An id of the same form as the valid one, which names nothing.
    Unused,
}

impl Term {
    pub(crate) fn is_bulky(&self) -> bool {
        matches!(
            self,
            Self::Padded {
                times: 20_001..,
                ..
            } | Self::Counted { .. }
                | Self::Items { count: 1001.., .. }
        )
    }

    /// The whole of a long text.
    pub(crate) fn long_text(&self) -> Option<String> {
        match self {
            Self::Padded {
                before,
                fill,
                times,
                after,
            } => Some([&**before, &fill.to_string().repeat(*times), after].concat()),
            Self::Counted {
                before,
                last,
                after,
            } => Some([&**before, &numbers_to(*last), after].concat()),
            _ => None,
        }
    }

    /// A text with the numbers in its middle counted, if it has many in a row.
    pub fn counted(text: &str) -> Option<Self> {
        const FEWEST: usize = 100;
        let (before, mut after) = text.split_once(&numbers_to(FEWEST))?;
        let mut last = FEWEST;
        while let Some(rest) = after.strip_prefix(&(last + 1).to_string()) {
            (after, last) = (rest, last + 1);
        }
        Some(Self::Counted {
            before: before.into(),
            last,
            after: after.into(),
        })
    }

    /// A text with the long run of one character in its middle counted, if it has such a run.
    pub fn padded(text: &str) -> Option<Self> {
        const SHORTEST_RUN: usize = 32;
        let (start, end) = text.split_at(text.floor_char_boundary(text.len() / 2));
        let fill = end.chars().next()?;
        let before = trim_run(start, fill, |text, block| text.strip_suffix(block));
        let after = trim_run(end, fill, |text, block| text.strip_prefix(block));
        let times = (text.len() - before.len() - after.len()) / fill.len_utf8();
        (times >= SHORTEST_RUN).then(|| Self::Padded {
            before: before.into(),
            fill,
            times,
            after: after.into(),
        })
    }
}

fn numbers_to(last: usize) -> String {
    (1..=last).map(|number| number.to_string()).collect()
}

/// In blocks first: a megabyte is slow to walk by characters in a debug build.
fn trim_run<'a>(
    mut text: &'a str,
    fill: char,
    strip: impl Fn(&'a str, &str) -> Option<&'a str>,
) -> &'a str {
    for length in [4096, 64, 1] {
        let block = fill.to_string().repeat(length);
        while let Some(rest) = strip(text, &block) {
            text = rest;
        }
    }
    text
}
