//! Which cases are covered.

pub mod text;
