//! Frozen plans: the requests that decide cases with no hand-written test, and their evidence.
//!
//! [`make`] plans a [`Scope`], and [`Frozen`] seals the plan. [`run`] takes one of its trials
//! through a [`Worker`] to a [`Service`], and the [`Judge`] rules on each answer. [`replay`] does
//! that again with [`Evidence`] in the service's place.

mod evidence;
mod format;
mod freshness;
mod judge;
mod kinds;
mod live;
mod planner;
mod proposal;
mod regression;
mod replay;
mod scope;
mod settings;
mod sources;
mod transcript;
mod trial;
mod values;

pub use self::evidence::{Evidence, FailedStep, Line, Run};
pub use self::format::*;
pub use self::freshness::{load, load_fresh};
pub use self::judge::{
    Comparison, ELSEWHERE, Judge, Meaning, Objection, Reply, Ruling, beside, content,
    cookies_set_by, destination, is_cut_short, leads_to, page_digest, shows,
};
pub use self::kinds::kind_name;
pub use self::live::{
    FixtureProcess, KillSwitch, Roster, Service, Stated, StatedActor, Worker, account_key,
    credentials_from, protocol,
};
pub use self::planner::fields::sample_of;
pub use self::planner::{
    Steering, Unplanned, can_try, empty, is_named_by, make, other_routes, policy, sendable, writes,
};
pub use self::proposal::Proposal;
pub use self::regression::regression_test;
pub use self::replay::{Difference, replay, whole_requests};
pub use self::scope::{Scope, path_of, reached_from};
pub use self::settings::unused_settings;
pub use self::sources::{fixture_digest, source_digest};
pub use self::transcript::transcript;
pub use self::trial::render::are_rivals;
pub use self::trial::{
    Actor, Answered, Counterpart, Event, Halt, Made, Outcome, Session, Setup, StepRecord,
    TrialRecord, holds_any, outline, run,
};
pub use self::values::{Given, forge};
