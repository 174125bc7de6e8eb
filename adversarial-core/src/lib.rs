//! Derives the edge, misuse and abuse cases that an interface implies, and finds those that no
//! test covers.
//!
//! [`pipeline::Analysis`] does the whole job on a cargo workspace. Its stages also stand alone:
//! [`scan`] finds [operations](operation) and [markers](marker), [`generator`] derives
//! [cases](case), and [`assessment`] sets the one against the other. That module's example
//! needs no scan: its operations are described by hand.

pub mod assessment;
mod feature;
pub mod generator;
pub mod pipeline;

/// Cases, and the labels that they carry.
pub mod case {
    pub use adversarial_model::labels::{Class, Severity, Strategy};

    pub use crate::generator::{Case, Kind, Scenario};
}

pub use adversarial_model::{
    IdError, IdPattern, WHOLE_OPERATION, config, diagnostic, input, operation, oracle, overlay,
    text,
};
pub use adversarial_scan::{self as scan, marker};
pub use adversarial_source::workspace;
