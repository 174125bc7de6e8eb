//! Frozen plans: the requests that decide cases with no hand-written test, and their evidence.

mod claims;
mod config;

pub use self::claims::{Claims, claims};
pub use self::config::{Declared, Method, PlanConfig, Policy};
