//! What every command starts from, and how it ends.

/// Cargo's usual flags, and the workspace that they select.
pub struct Context {}

/// How a command that did its job ends.
pub enum Exit {}
