//! The test harness of cargo adversarial.

mod executor;
mod extension;
mod harness;
#[cfg(feature = "plan")]
pub mod plan;

pub use executor::Task;
pub use harness::Harness;
