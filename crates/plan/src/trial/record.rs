//! What one trial leaves in the evidence.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::setup::{Actor, Setup};
use crate::format::Fault;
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
    /// Only the service's owner can say whether what it did is right.
    Question,
    /// The service did what is wrong.
    Fail,
}

impl Outcome {
    /// Whether nothing stands against it.
    pub fn is_ok(self) -> bool {
        self <= Self::Pass || self == Self::Question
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
    pub verdicts: Vec<StepRecord>,
    /// What happened, in order.
    pub events: Vec<Event>,
    /// What the service logged during the request that failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<String>,
}

impl TrialRecord {
    /// The first step that went as badly as the whole trial.
    pub fn worst_step(&self) -> Option<&StepRecord> {
        self.verdicts
            .iter()
            .find(|verdict| verdict.outcome == self.outcome)
    }

    /// The exchanges of a step, if it was sent.
    pub fn exchanges_of(&self, step: &str) -> impl Iterator<Item = &Exchange> {
        let own = self.exchanges().filter(move |(sent, _)| *sent == step);
        own.map(|(_, exchange)| exchange)
    }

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
    pub fn setup(&self) -> Option<&Setup> {
        self.events.iter().find_map(|event| match event {
            Event::Fixture(setup) => Some(setup),
            _ => None,
        })
    }
}

/// How one step went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepRecord {
    /// The step's id.
    pub step: String,
    /// The ruling.
    pub outcome: Outcome,
    /// What the service did, if that is wrong or in question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// Why it did not pass.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

/// Something that happened between the executor and the fixture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// The trial started, or started over.
    Fixture(Setup),
    /// It could not, or a user could not be made.
    NoFixture(Halt),
    /// A user was signed up or in.
    User(Actor),
    /// A control was not sent, since it had just worked in an earlier trial. This is its id.
    Reused(String),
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
