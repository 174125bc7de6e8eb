//! How much of a test's own helpers is read.

use std::cell::Cell;

use adversarial_source::file::body::Body;
use adversarial_source::program::Def;

/// The bytes of helpers that may still be read for one question. Helpers that call each other
/// twice over would otherwise take for ever, and long ones all of the stack.
pub struct Allowance(Cell<usize>);

impl Allowance {
    pub fn new() -> Self {
        Self(Cell::new(16 << 10))
    }

    pub fn read<'a>(&self, helper: Def<'a>) -> Option<&'a Body> {
        self.0.set(self.0.get().checked_sub(helper.body().len())?);
        helper.model()
    }
}
