//! The steps of a plan: who sends what, on which condition, and what must come of it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Term;

/// The version of the oracles. It goes up whenever an answer may get another verdict.
pub const ORACLE_VERSION: u32 = 1;

/// One request. Trials that need the same step share it, and each sends it anew.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Unique in the plan.
    pub id: String,
    /// Who sends it.
    pub actor: Caller,
    /// The operation whose valid request it starts from.
    pub operation: String,
    /// What it changes in that request, by param.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<String, Term>,
    /// How many copies are sent at once, where it is not one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copies: Option<u8>,
    /// Whether the fixture is built again first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
    /// What must come of it. In the trial of another case than its own, it is a mere control.
    pub oracle: Check,
    /// The case that it tests. A prerequisite has none.
    pub case: Option<String>,
    /// Unless this holds, it is skipped.
    pub when: Option<When>,
}

impl Step {
    /// Whether it only repeats a step that failed.
    pub fn is_confirmation(&self) -> bool {
        self.when
            .as_ref()
            .is_some_and(|when| when.outcome == Branch::Fail)
    }
}

/// Who sends a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caller {
    /// Someone with no credentials.
    Anonymous,
    /// Someone with credentials like the first actor's, which were never issued.
    Impostor,
    /// The fixture's actor of this name.
    #[serde(untagged)]
    Actor(String),
}

impl fmt::Display for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A condition on an earlier step of the trial.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct When {
    /// That step.
    pub step: String,
    /// How it must have gone.
    pub outcome: Branch,
}

/// How a step can have gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Branch {
    /// Its oracle held.
    Pass,
    /// Its oracle did not.
    Fail,
    /// Its oracle held, and the answer was a success.
    Accepted,
    /// Its oracle held, and the answer was no success.
    Refused,
}

/// The oracle of one step. Its fields name earlier steps. A crash or a 5xx fails under each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's sentence names its fields")]
pub enum Check {
    /// It succeeds, or else the case is inconclusive.
    Control,
    /// Any answer will do.
    Survive,
    /// It succeeds.
    Accept,
    /// It succeeds, and where the answer shows this `member`, none of it is cut off.
    Whole { member: String },
    /// It is refused.
    Reject,
    /// The caller is refused, with an answer `like` the one for a missing object.
    Deny { like: Option<String> },
    /// It succeeds, and does not show the first object of this `kind` that `owner` has.
    OwnList { owner: String, kind: String },
    /// It is refused, or succeeds without showing that object.
    Spare { owner: String, kind: String },
    /// It is answered `like` a request for a missing object, and `unlike` the owner's read.
    Withhold {
        like: String,
        unlike: Option<String>,
    },
    /// It gets the answer that `first` got.
    SameAnswer { first: String },
    /// It does not get the answer that `first` got.
    OtherAnswer { first: String },
    /// Exactly one copy succeeds.
    Single,
    /// Some copy succeeds, and only one does if the sequential `repeat` was refused.
    Overlap { repeat: String },
    /// It reads what `since` read.
    Unchanged { since: String },
    /// It reads what `since` read, but for the marks of a write such as `updated_at`.
    Settled { since: String },
    /// It reads these `members` as `since` did, and they were set.
    Keeps { since: String, members: Vec<String> },
    /// It differs from `since` just if `write` succeeded. If it shows no success, it is of no use.
    Reflects { since: String, write: String },
    /// It differs from `since` just if `write` succeeded.
    TakesEffect { since: String, write: String },
    /// The copies of `write` moved it from `since` as far as one request moved the `single` reads.
    AsOnce {
        since: String,
        write: String,
        single: [String; 2],
    },
}
