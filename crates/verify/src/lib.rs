//! Grades each claim by what its test's processes did. It starts none itself.
//!
//! [`RunnableClaims`] names the tests to run. Their [`TestRun`]s become [`Observation`]s, which can
//! be [saved](SavedResults) and merged, and from which [`grade`] gives each claim its verdict.

mod claims;
mod grade;
mod partition;
mod probes;
mod saved;
mod test_run;

pub use self::claims::{Observation, RunnableClaims};
pub use self::grade::grade;
pub use self::partition::Partition;
pub use self::saved::SavedResults;
pub use self::test_run::{Ending, Receipts, TestRun, split_trial};
