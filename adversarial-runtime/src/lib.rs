//! The test harness of cargo adversarial.
//!
//! A function that takes a [`Case`] runs once for each case that its marker names, and every case
//! that still needs a test is listed as an ignored trial. The harness scans the workspace itself,
//! so `cargo test` and `cargo nextest run` need nothing else installed.
//!
//! ```toml
//! [[test]]
//! name = "adversarial"
//! harness = false
//! ```
//!
//! ```no_run
//! use adversarial_runtime::{Case, Harness, adversarial_case};
//! # fn list_contacts(_ids: Vec<u64>) -> Result<(), ()> { Err(()) }
//!
//! #[adversarial_case("list_contacts/ids/over-max")]
//! fn too_many_ids_are_refused(case: Case) {
//!     assert!(list_contacts(case.value()).is_err());
//! }
//!
//! fn main() {
//!     Harness::new().run();
//! }
//! ```
//!
//! `cargo adversarial stub` sets up such a target.

mod arguments;
mod case;
mod executor;
mod extension;
mod harness;
mod listing;
#[cfg(feature = "plan")]
pub mod plan;
mod registration;
mod trials;

pub use adversarial_macros::adversarial_case;

pub use crate::case::Case;
pub use crate::executor::Task;
pub use crate::harness::Harness;

#[doc(hidden)]
pub mod __private {
    pub use crate::registration::{Body, Box, Outcome, Registration, submit};
}
