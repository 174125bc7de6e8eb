//! Derives the edge, misuse and abuse cases that an interface implies, and finds those that no
//! test covers.
//!
//! [`pipeline::Analysis`] does the whole job on a cargo workspace. Its stages also stand alone:
//! [`scan`] finds [operations](operation) and [markers](marker), [`generator`] derives
//! [cases](case), and [`assessment`] sets the one against the other. That module's example
//! needs no scan: its operations are described by hand.

pub mod assessment;
pub mod case;
pub mod config;
pub mod diagnostic;
pub mod exchange;
pub mod generator;
pub mod input;
pub mod marker;
pub mod operation;
pub mod oracle;
pub mod pipeline;
pub mod plan;
pub mod scan;
pub mod text;
pub mod traffic;
pub mod workspace;

pub use adversarial_syntax::{IdError, IdPattern, WHOLE_OPERATION};
