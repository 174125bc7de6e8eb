//! How one case stands: who claims it, how far that is proved, and what sets it aside.

use std::fmt;
use std::sync::Arc;

use adversarial_model::config::Date;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Location;
use crate::marker::{Test, TestKind, Void};

/// Whether a case is covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Its test was run, and failed.
    Failed,
    /// Nobody checked. That is no failure.
    NotAssessed,
    /// It is set aside, with a reason.
    Waived,
    /// A test that will run claims it.
    Met,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Failed => "FAILED",
            Self::NotAssessed => "NOT ASSESSED",
            Self::Waived => "WAIVED",
            Self::Met => "MET",
        })
    }
}

/// How far a claim is proved. Each level is stronger than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// A test that will run says so.
    Claimed,
    /// That very test ran and passed.
    Passed,
    /// It also entered the operation.
    Reached,
    /// It also sent the case's input.
    Observed,
}

impl Evidence {
    /// Every level, the weakest first.
    pub const ALL: [Self; 4] = [Self::Claimed, Self::Passed, Self::Reached, Self::Observed];

    /// The word for it in reports and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claimed => "claimed",
            Self::Passed => "passed",
            Self::Reached => "reached",
            Self::Observed => "observed",
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One test's word that it covers one case.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The test.
    pub test: Arc<Test>,
    /// Whether the record of a run makes the claim, and not a marked function.
    pub planned: bool,
    /// Whether a comment makes the claim, and not the attribute.
    pub in_comment: bool,
    /// What its word is worth.
    pub verdict: Verdict,
}

impl Claim {
    /// How far it is proved, if it counts at all.
    pub fn evidence(&self) -> Option<Evidence> {
        match self.verdict {
            Verdict::Holds(evidence, _) => Some(evidence),
            _ => None,
        }
    }

    /// Whether it comes from another language, where we cannot see if the test runs.
    pub fn is_foreign(&self) -> bool {
        self.test.kind == TestKind::Foreign
    }
}

/// What a claim is worth. Only a run gives more than the first two.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// It counts, with this evidence, and perhaps a reason why there is no more.
    Holds(Evidence, Option<String>),
    /// The source shows that it counts for nothing.
    Void(Void),
    /// A run, or what its operation used to be, shows that it counts for nothing, for this reason.
    Withdrawn(String),
    /// The test ran and failed, in this way.
    Failed(String),
}

impl Verdict {
    /// Whether it took running the test to know this.
    pub fn is_from_a_run(&self) -> bool {
        !matches!(self, Self::Holds(Evidence::Claimed, None) | Self::Void(_))
    }

    /// Why it is no better, for a report.
    pub fn reason(&self) -> Option<String> {
        match self {
            Self::Holds(_, reason) => reason.clone(),
            Self::Void(void) => Some(void.to_string()),
            Self::Withdrawn(reason) | Self::Failed(reason) => Some(reason.clone()),
        }
    }
}

/// The verdicts that are worth keeping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RunVerdict {
    /// The service did what is wrong.
    Failed,
    /// It did what is right.
    Passed,
    /// Only its owner can say.
    Question,
    /// The object is open to every user, and only the owner can say whether that is right.
    Public,
}

/// Why a case is set aside.
#[derive(Clone, Debug, PartialEq)]
pub struct Waived {
    /// The user's reason.
    pub reason: String,
    /// The last day on which it holds.
    pub until: Option<Date>,
    /// The waiver, or the operation that has the `skip`.
    pub location: Location,
}

/// Why a case fails the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Breach {
    /// Its test ran and failed.
    Failed,
    /// It had a test at the revision compared with.
    LostTest,
    /// It has no test, and neither the baseline nor a waiver accepts that.
    Gap,
    /// Its evidence is weaker than was required.
    WeakEvidence,
}

/// All that is known of a case besides what it is.
#[derive(Clone, Debug, Default)]
pub(super) struct Standing {
    pub claims: Vec<Claim>,
    pub waived: Option<Arc<Waived>>,
    pub recorded: Option<RunVerdict>,
    pub baselined: bool,
    pub breach: Option<Breach>,
    pub lost_test: Option<Arc<Test>>,
}
