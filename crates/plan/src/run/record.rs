//! What one trial leaves in the evidence.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Cast;
use adversarial_exchange::Exchange;

/// How a step or a trial went. The greater is the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// Its condition did not hold, so it was not sent.
    Skipped,
    /// Nothing crashed, and nothing more is known.
    Survived,
    /// The service did what is right.
    Pass,
    /// A prerequisite was not met, so nothing is known.
    Inconclusive,
    /// The service did what is wrong.
    Fail,
}

impl Outcome {
    /// Whether nothing stands against it.
    pub fn is_ok(self) -> bool {
        self <= Self::Pass
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why a trial cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "lowercase")]
#[error("{0}")]
pub enum Halt {
    /// The service panicked, aborted or hung, which is a finding.
    Crash(String),
    /// The fixture lacks something, or a limit was reached.
    Stop(String),
}

/// One run of a trial. All in it is redacted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialRecord {
    /// The case's id in the plan.
    pub case: String,
    /// The worst of its verdicts.
    pub outcome: Outcome,
    /// One for each of its steps.
    pub verdicts: Vec<Verdict>,
    /// What happened, in order.
    pub events: Vec<Event>,
}

impl TrialRecord {
    /// Each exchange, with the step that it was made for.
    pub fn exchanges(&self) -> impl Iterator<Item = (&str, &Exchange)> + Clone {
        let sent = self.events.iter().filter_map(|event| match event {
            Event::Sent {
                step, exchanges, ..
            } => Some((step, exchanges)),
            _ => None,
        });
        sent.flat_map(|(step, exchanges)| exchanges.iter().map(move |exchange| (&**step, exchange)))
    }

    /// What the fixture was when the trial began.
    pub fn cast(&self) -> Option<&Cast> {
        self.events.iter().find_map(|event| match event {
            Event::Fixture(cast) => Some(cast),
            _ => None,
        })
    }
}

/// How one step went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The step's id.
    pub step: String,
    /// The ruling.
    pub outcome: Outcome,
    /// Why it did not pass.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

/// Something that happened between the executor and the fixture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// A new fixture was built.
    Fixture(Cast),
    /// It could not be.
    NoFixture(Halt),
    /// Requests were sent at once.
    Sent {
        /// The step's id, or what the request binds.
        step: String,
        /// They have no responses after a halt.
        exchanges: Vec<Exchange>,
        /// What ended the trial here.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        halt: Option<Halt>,
    },
}
