//! What `cargo adversarial run` adds to a frozen plan.
//!
//! [`learn`] finds a service's users, objects and valid requests. [`run_trials`] takes the plan's
//! trials through it, and [`Results`] groups what they showed. The planner and the judge are those
//! of `adversarial-plan`, which the test harness uses too.

mod binary;
mod learn;
mod results;
mod schedule;
mod supervisor;
mod symptom;
mod users_file;

pub use self::binary::Binary;
pub use self::learn::{Lessons, Subject, learn};
pub use self::results::Results;
pub use self::schedule::run_trials;
pub use self::supervisor::Supervisor;
pub use self::users_file::add_users_file;
