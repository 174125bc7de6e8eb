//! Notes on params what the scan cannot tell of how they are read.

use adversarial_model::operation::Doubt;

use super::Shapes;

/// For what lies within a value that unknown code reads: not even its fields are sure.
pub const HIDDEN: &[Doubt] = &[Doubt::Parser, Doubt::CrossCheck, Doubt::Forgiven];

/// The params that one value gave, which are the newest.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: usize,
    /// The param of the value itself. A struct that is a whole part or an item has none.
    pub own: Option<usize>,
}

impl Shapes<'_, '_> {
    /// The params from `first` on, which came of a value with this name.
    pub fn span(&self, first: usize, name: &str) -> Span {
        let has_own = self
            .params
            .get(first)
            .is_some_and(|param| param.name == name);
        Span {
            first,
            own: has_own.then_some(first),
        }
    }

    /// Puts some doubts on a value's own param, and others on those within it.
    pub fn doubt(&mut self, span: Span, own: &[Doubt], within: &[Doubt], reason: &str) {
        for (index, param) in self.params.iter_mut().enumerate().skip(span.first) {
            for &doubt in if Some(index) == span.own { own } else { within } {
                param.reading.doubt(doubt, reason);
            }
        }
    }
}
