//! The plain data that the stages of cargo adversarial hand to each other.

pub mod config;
pub mod diagnostic;
pub mod input;
pub mod labels;
pub mod operation;
pub mod oracle;
pub mod overlay;
pub mod sort;
pub mod spans;
pub mod text;
pub mod vocabulary;

pub use adversarial_syntax::{IdError, IdPattern, WHOLE_OPERATION, matches_wildcard};
