//! What counts as the right outcome of a case.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The version of the oracles. It goes up whenever an answer may get another verdict.
pub const ORACLE_VERSION: u32 = 2;

/// The outcome that a case expects. Under every oracle, a panic or a 5xx is wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Oracle {
    /// It succeeds.
    Accept,
    /// It refuses the input as the caller's mistake, and changes nothing.
    Reject,
    /// It succeeds as if the limit itself had been sent.
    Clamp,
    /// It refuses the caller, and changes nothing.
    Deny,
    /// It refuses the caller just as it would if the object did not exist.
    Conceal,
    /// It answers that there is no such object, and changes nothing.
    NotFound,
    /// It may refuse or succeed, but keeps what the request did not rightly ask to change.
    Preserve,
    /// Of two like requests, only one takes effect.
    Once,
    /// The repeat gets the first answer again, and takes no effect.
    SameAnswer,
    /// The second request is judged afresh, and never gets the first one's answer.
    FreshAnswer,
    /// It takes effect wholly or not at all, and says which.
    Atomic,
    /// Accepting and refusing can both be right, so only a crash is known to be wrong.
    Survive,
    /// Only a person, or a test that one wrote, can judge it.
    #[default]
    Manual,
}

impl Oracle {
    /// Whether an answer can show that the operation is right, and not only that it is wrong.
    pub fn is_decisive(self) -> bool {
        !matches!(self, Self::Survive | Self::Manual)
    }

    /// The expectation of a case that words none of its own.
    pub fn expectation(self) -> &'static str {
        match self {
            Self::Accept => "Succeeds.",
            Self::Reject => "Refuses it as the caller's mistake, and changes nothing.",
            Self::Clamp => "Succeeds as if the limit itself had been sent.",
            Self::Deny => "Refuses the caller, and changes nothing.",
            Self::Conceal => "Refuses as if the object did not exist, and changes nothing.",
            Self::NotFound => "Answers that there is no such object, and changes nothing.",
            Self::Preserve => "Keeps every value that the request did not rightly ask to change.",
            Self::Once => "Takes effect once.",
            Self::SameAnswer => "Gives the first answer again, and takes no further effect.",
            Self::FreshAnswer => "Judges the second request afresh, without the first answer.",
            Self::Atomic => "Takes effect wholly or not at all, and says which.",
            Self::Survive => "Accepts or refuses it on purpose, with no panic or server error.",
            Self::Manual => "Behaves as the scenario says.",
        }
    }
}

impl fmt::Display for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
