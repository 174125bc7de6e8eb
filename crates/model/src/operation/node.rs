//! Where one param lies among the others.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A param's place in the tree of its operation's params, which it refers to by index.
///
/// A collection holds its item, or the fields of its items where they are structs. An enum holds
/// the fields of all its variants.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// The struct, enum or collection that it lies directly within.
    pub holder: Option<usize>,
    /// What lies directly within it, in order.
    pub children: Vec<usize>,
    /// Its own field name: `qty` for `items[].qty`, and `ids` for `ids[]`.
    pub own_name: Arc<str>,
    /// How many names stand before its own: 0 for `limit` and `ids[]`, 1 for `items[].qty`.
    pub depth: usize,
    /// Whether it stands for the items of its holder.
    pub is_item: bool,
}

impl Node {
    /// What a name says by itself, as a user writes it.
    pub(super) fn named(name: &str) -> Self {
        let last = name.rsplit('.').next().unwrap_or_default();
        Self {
            own_name: last.trim_end_matches("[]").into(),
            depth: name.matches('.').count(),
            is_item: name.ends_with("[]"),
            ..Self::default()
        }
    }
}
