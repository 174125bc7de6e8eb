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

/// A list of lower-case words.
pub type List = &'static [&'static str];

/// `OrgUserId`, `org_user_id` and `org::user.id()` all have the words `org`, `user` and `id`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words(String);

impl Words {
    /// It splits as heck does, which writes each letter through `fmt`. The scan asks about thousands.
    pub fn of(name: &str) -> Self {
        let mut words = String::with_capacity(name.len() + 4);
        let mut letters = name.chars();
        let (mut is_in_word, mut after_capital) = (false, None);
        while let Some(letter) = letters.next() {
            if !letter.is_alphanumeric() {
                (is_in_word, after_capital) = (false, None);
                continue;
            }
            let is_capital = letter.is_uppercase();
            let leads_small_ones = || letters.as_str().starts_with(char::is_lowercase);
            let starts_word = !is_in_word
                || is_capital
                    && after_capital.is_some_and(|after: bool| !after || leads_small_ones());
            if starts_word && !words.is_empty() {
                words.push('_');
            }
            match letter.is_ascii() {
                true => words.push(letter.to_ascii_lowercase()),
                false => words.extend(letter.to_lowercase()),
            }
            is_in_word = true;
            if is_capital || letter.is_lowercase() {
                after_capital = Some(is_capital);
            }
        }
        Self(words)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split(['_'])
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

#[cfg(test)]
mod tests {
    use heck::ToSnakeCase;

    use super::*;

    #[test]
    fn every_short_name_is_split_as_heck_splits_it() {
        const LETTERS: [char; 6] = ['a', 'B', '1', '_', 'É', ':'];
        for number in 0..LETTERS.len().pow(6) {
            let digit = |place| LETTERS[number / LETTERS.len().pow(place) % LETTERS.len()];
            let name = String::from_iter((0..6).map(digit));
            assert_eq!(Words::of(&name).0, name.to_snake_case(), "{name}");
        }
    }
}
