//! What names suggest: every list of English words that a stage goes by.
//!
//! A word is only a first guess, for where no type, guard or answer settles a fact. One belongs
//! here if many services use it in this sense. Names from a library's API stay with the code that
//! knows the library.

#![allow(missing_docs, reason = "a list of words mostly speaks for itself")]

pub mod actions;
pub mod callers;
pub mod objects;
pub mod testing;
pub mod values;

use heck::ToSnakeCase;

/// A list of lower-case words.
pub type List = &'static [&'static str];

/// `OrgUserId`, `org_user_id` and `org::user.id()` all have the words `org`, `user` and `id`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words(String);

impl Words {
    pub fn of(name: &str) -> Self {
        // Most names are in snake case already, and the scan asks about thousands.
        let is_plain = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
        };
        match name.split(['_', '.']).all(is_plain) {
            true => Self(name.replace('.', "_")),
            false => Self(name.to_snake_case()),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('_')
    }

    /// The first of its words that is among these.
    pub fn find(&self, among: &[&str]) -> Option<&str> {
        self.iter().find(|word| among.contains(word))
    }

    pub fn has(&self, among: &[&str]) -> bool {
        self.find(among).is_some()
    }

    pub fn last(&self) -> &str {
        self.iter().next_back().unwrap_or_default()
    }
}
