//! Naming operations by any unique suffix of their path.

use rustc_hash::FxHashMap;

use super::Operation;

/// Every suffix of every operation's path, and the operations that it names.
pub struct Names<'a> {
    by_suffix: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    /// Indexes these operations.
    pub fn new(operations: &'a [Operation]) -> Self {
        let mut by_suffix = FxHashMap::<_, Vec<_>>::default();
        for (index, operation) in operations.iter().enumerate() {
            for suffix in suffixes(&operation.path) {
                by_suffix.entry(suffix).or_default().push(index);
            }
        }
        // A full path names its operation even where it also ends a longer one.
        for (index, operation) in operations.iter().enumerate() {
            by_suffix.insert(&operation.path, vec![index]);
        }
        Self { by_suffix }
    }

    /// The indices of the operations that `name` could mean. More than one is an ambiguity.
    pub fn candidates(&self, name: &str) -> &[usize] {
        self.by_suffix.get(name).map_or(&[], Vec::as_slice)
    }
}

/// Gives each operation the shortest name that means no other.
pub fn shorten_names(operations: &mut [Operation]) {
    let names = Names::new(operations);
    let shortest = |(index, operation): (usize, &Operation)| {
        let unique = suffixes(&operation.path).find(|name| names.candidates(name) == [index]);
        unique.unwrap_or(&operation.path).to_owned()
    };
    let shortest: Vec<String> = operations.iter().enumerate().map(shortest).collect();
    for (operation, name) in operations.iter_mut().zip(shortest) {
        operation.name = name;
    }
}

/// Shortest first.
fn suffixes(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices("::")
        .map(|(at, _)| &path[at + 2..])
        .chain([path])
}
