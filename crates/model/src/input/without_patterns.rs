//! Stands in for `pattern.rs` in a build without the feature. The pipeline refuses a workspace
//! that needs it.

pub(super) struct Pattern;

impl Pattern {
    pub fn parse(_: &str) -> Option<Self> {
        None
    }

    pub fn matches(&self, _: &str) -> bool {
        false
    }

    pub fn example(&self, _: usize, _: usize) -> Option<String> {
        None
    }
}
