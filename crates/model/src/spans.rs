//! Where the keys and items of a TOML document stand, for messages about them.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::de::{DeTable, DeValue};

/// The place of a key or an item, and of all within it.
#[derive(Clone, Debug, Default)]
pub struct TomlSpans {
    bytes: Range<usize>,
    inner: BTreeMap<String, TomlSpans>,
}

impl TomlSpans {
    /// Reads a document, as far as it can be read.
    pub fn of(document: &str) -> Self {
        let (root, _faults) = DeTable::parse_recoverable(document);
        Self::within(&DeValue::Table(root.into_inner()), 0..0)
    }

    fn within(value: &DeValue, bytes: Range<usize>) -> Self {
        let mut inner = BTreeMap::new();
        for (key, value) in value.as_table().into_iter().flatten() {
            inner.insert(
                key.get_ref().to_string(),
                Self::within(value.get_ref(), key.span()),
            );
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            let spans = Self::within(item.get_ref(), item.span());
            if let Some(text) = item.get_ref().as_str() {
                inner
                    .entry(text.to_owned())
                    .or_insert_with(|| spans.clone());
            }
            inner.insert(index.to_string(), spans);
        }
        Self { bytes, inner }
    }

    /// The bytes of what `path` leads to, or else of the nearest above it. An item of an array is
    /// named by its index, or by its text.
    pub fn find(&self, path: &[&str]) -> Range<usize> {
        match path.split_first() {
            Some((first, rest)) if self.inner.contains_key(*first) => self.inner[*first].find(rest),
            _ => self.bytes.clone(),
        }
    }

    /// The first key or item of this name at any depth within the table `table`.
    pub(crate) fn find_within(&self, table: &str, name: &str) -> Range<usize> {
        let mut pending = Vec::from_iter(self.inner.get(table));
        let mut found = Vec::new();
        while let Some(spans) = pending.pop() {
            found.extend(spans.inner.get(name).map(|named| named.bytes.clone()));
            pending.extend(spans.inner.values());
        }
        let first = found.into_iter().min_by_key(|bytes| bytes.start);
        first.unwrap_or_else(|| self.find(&[table]))
    }
}

#[cfg(test)]
mod tests {
    use crate::config::Config;

    #[test]
    fn a_key_is_found_where_it_stands_and_not_where_it_is_mentioned() {
        let text = "[[waiver]]\nid = '*/*/huge'\nreason = 'e2e'\n\n[claims]\npaths = [\n  'e2e/api',\n  'e2e',\n]\n\
                    [kinds]\n\"hug\\u0065\" = 'off'\n";
        let config = Config::parse(text.into()).unwrap();
        let line = |path: &[&str]| config.location(path).line;
        assert_eq!(line(&["claims", "paths", "e2e"]), 8);
        assert_eq!(line(&["kinds", "huge"]), 11);
        assert_eq!(line(&["kinds", "absent"]), 10);
    }
}
