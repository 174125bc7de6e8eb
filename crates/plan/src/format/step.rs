//! The steps of a plan: who sends what, on which condition, and what must come of it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Address, Term};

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
    /// Where it is sent, if that is another of the operation's routes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Address>,
    /// What it changes in that request, by param.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<String, Term>,
    /// How many copies are sent at once, where it is not one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copies: Option<u8>,
    /// Whether the fixture is built again first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
    /// Whether it is a control for which the answer of an earlier trial will do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reusable: bool,
    /// What must come of it. In the trial of another case than its own, it is a mere control.
    pub oracle: Check,
    /// The case that it tests. A prerequisite has none.
    pub case: Option<String>,
    /// Unless this holds, it is skipped.
    pub when: Option<When>,
}

impl Step {
    /// An operation's valid request, outside any trial.
    pub fn valid(operation: &str, actor: Caller) -> Self {
        Self {
            id: operation.to_owned(),
            actor,
            operation: operation.to_owned(),
            at: None,
            set: BTreeMap::new(),
            copies: None,
            fresh: false,
            reusable: false,
            oracle: Check::Control,
            case: None,
            when: None,
        }
    }

    /// Whether it sends so much that what reads it later may choke.
    pub fn is_bulky(&self) -> bool {
        self.set.values().any(Term::is_bulky)
    }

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
    /// Its oracle held, and the answer may have been about the caller.
    TurnedAway,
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
    /// The same. A success shows nothing if the request for a missing object, `like`, had one too.
    Bar { like: String },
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
    /// It reads what `since` read, though someone else's write was accepted.
    Untouched { since: String },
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

impl Check {
    /// The earlier steps whose answers it compares with.
    pub fn references(&self) -> Vec<&String> {
        match self {
            Self::Deny { like } => like.iter().collect(),
            Self::Bar { like } => vec![like],
            Self::Withhold { like, unlike } => unlike.iter().chain([like]).collect(),
            Self::SameAnswer { first } | Self::OtherAnswer { first } => vec![first],
            Self::Overlap { repeat } => vec![repeat],
            Self::Unchanged { since }
            | Self::Untouched { since }
            | Self::Settled { since }
            | Self::Keeps { since, .. } => vec![since],
            Self::Reflects { since, write } | Self::TakesEffect { since, write } => {
                vec![since, write]
            }
            Self::AsOnce {
                since,
                write,
                single,
            } => single.iter().chain([since, write]).collect(),
            _ => Vec::new(),
        }
    }
}

/// The sorts of thing that a service can do wrong, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// It lets someone change or delete what is another user's.
    Tampered,
    /// It lets in a caller who should be refused.
    Admitted,
    /// It shows what is another user's.
    Shown,
    /// It panics, hangs or dies.
    Crash,
    /// An update erases a value that it was not given.
    Wiped,
    /// It accepts a value, and keeps only part of it.
    Cut,
    /// A request that was refused, or that named nothing, changes something.
    TookEffect,
    /// Copies that are sent at once get past a check that stops a repeat.
    Raced,
    /// A repeat takes effect again.
    Repeated,
    /// It answers 5xx.
    ServerError,
    /// It answers with success, and does nothing.
    NoEffect,
    /// It accepts what it should refuse.
    Accepted,
    /// It refuses what it should accept.
    Refused,
    /// Its refusal tells an object that exists from one that does not.
    Revealed,
}

impl Fault {
    /// What it says of an operation.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Tampered => "lets a stranger change another user's object",
            Self::Admitted => "lets a stranger in",
            Self::Shown => "shows another user's object",
            Self::Crash => "crashes",
            Self::Wiped => "erases a value that was left out",
            Self::Cut => "cuts a value short",
            Self::TookEffect => "changes something that it was not rightly asked to",
            Self::Raced => "lets copies that race past its check",
            Self::Repeated => "takes effect again on a repeat",
            Self::ServerError => "answers with a server error",
            Self::NoEffect => "reports success and does nothing",
            Self::Accepted => "accepts what it should refuse",
            Self::Refused => "refuses what it should accept",
            Self::Revealed => "shows that another user's object exists",
        }
    }
}
