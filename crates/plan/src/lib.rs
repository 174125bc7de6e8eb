//! Frozen plans: the requests that decide cases with no hand-written test, and their evidence.
//!
//! [`make`] plans a [`Scope`], and [`Frozen`] seals the plan. [`run`] takes one of its trials
//! through a [`Service`], and judges it. [`replay`] does that again with [`Evidence`] in the
//! service's place.

mod claims;
mod endpoint;
mod evidence;
mod frozen;
mod planner;
mod proposal;
mod replay;
mod run;
mod scope;
mod sources;
mod step;
mod template;
mod transcript;

pub use self::claims::{load_fresh, unused_settings};
pub use self::endpoint::{Endpoint, Field, Pick, Term, Valid};
pub use self::evidence::{Evidence, Finding, Line, Run};
pub use self::frozen::{Decision, FILE, Frozen, Plan, Provenance, Trial, digest, sha256};
pub use self::planner::{Steering, kind_name, make};
pub use self::proposal::Proposal;
pub use self::replay::{Difference, replay};
pub use self::run::{
    Actor, Binding, Cast, Event, Halt, Lens, Outcome, Service, TrialRecord, Verdict, forge, in_url,
    is_cut_short, regression_test, run, shows,
};
pub use self::scope::{Scope, path_of};
pub use self::sources::{fixture_digest, source_digest};
pub use self::step::{Branch, Caller, Check, ORACLE_VERSION, Step, When};
pub use self::template::{Choice, Template};
pub use self::transcript::transcript;
pub use adversarial_model::config::{Declared, Method, PlanConfig, Policy};
