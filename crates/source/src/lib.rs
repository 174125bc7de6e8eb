//! Rust as text: a workspace's files, modules, names, types and constants. It compiles nothing,
//! and knows nothing of the web.

#![allow(
    missing_docs,
    reason = "only the scan uses these items, so a plain name needs no sentence"
)]

pub mod file;
pub mod flow;
#[cfg(any(test, feature = "in-memory"))]
mod in_memory;
pub mod memo;
pub mod parallel;
pub mod program;
mod read_ahead;
pub mod workspace;
