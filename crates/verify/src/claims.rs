//! The claims that a run can test, and what each process showed about them.

use std::collections::HashMap;

use adversarial_core::assessment::{Assessment, Entry};
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::marker::Test;
use adversarial_core::pipeline::Analysis;
use adversarial_traffic::{Matcher, Shown};
use serde::{Deserialize, Serialize};

use crate::test_run::{Ending, TestRun, split_trial};

/// One process, as it bears on one claim. It holds nothing that a request carried.
#[derive(Serialize, Deserialize)]
pub struct Observation {
    /// The claim's place among all that can be run.
    pub(crate) claim: usize,
    #[serde(rename = "outcome")]
    pub(crate) ending: Ending,
    pub(crate) complaint: Option<String>,
    /// Whether a function whose marker names the case started.
    pub(crate) started: bool,
    /// Whether the operation's probe was passed.
    pub(crate) entered: bool,
    pub(crate) traffic: Shown,
}

/// The claims of Rust tests on the selected cases. Those of the record have had their run.
#[derive(Default)]
pub struct RunnableClaims {
    /// Each one's case, and its place among that case's claims.
    pub(crate) all: Vec<(usize, usize)>,
    tests: Vec<Test>,
    /// For each test, its places in `all`.
    made_by: Vec<Vec<usize>>,
    /// The same by case id: a trial is about one case, though its function may claim thousands.
    by_trial: HashMap<(usize, String), Vec<usize>>,
}

impl RunnableClaims {
    /// Those of an assessment.
    pub fn of(assessment: &Assessment) -> Self {
        let mut claims = Self::default();
        let mut indices = HashMap::new();
        for entry in assessment.entries() {
            for (place, claim) in entry.claims().iter().enumerate() {
                if claim.evidence().is_none() || claim.is_foreign() || claim.planned {
                    continue;
                }
                let key = (&claim.test.target, &claim.test.name);
                let test = *indices.entry(key).or_insert_with(|| {
                    claims.tests.push(Test::clone(&claim.test));
                    claims.made_by.push(Vec::new());
                    claims.tests.len() - 1
                });
                let number = claims.all.len();
                claims.made_by[test].push(number);
                claims
                    .by_trial
                    .entry((test, entry.id()))
                    .or_default()
                    .push(number);
                claims.all.push((entry.index, place));
            }
        }
        claims
    }

    /// The tests that make them.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// Whether this process of one of those tests bears on any claim.
    pub fn need(&self, test: usize, process: &str) -> bool {
        !self.tried_by(test, process).is_empty()
    }

    fn tried_by(&self, test: usize, process: &str) -> &[usize] {
        match split_trial(process) {
            Some((id, _)) => (self.by_trial.get(&(test, id.into()))).map_or(&[], Vec::as_slice),
            None => &self.made_by[test],
        }
    }

    /// What these processes showed. It fails if a recording cannot be read.
    pub fn observe(
        &self,
        analysis: &Analysis,
        runs: &[TestRun],
    ) -> Result<Vec<Observation>, Diagnostic> {
        let Analysis {
            workspace,
            assessment,
            ..
        } = analysis;
        let matcher = Matcher::new(assessment);
        let mut observations = Vec::new();
        for run in runs {
            let session = matcher.read(&run.recording)?;
            let started =
                Vec::from_iter(run.receipts.started.iter().filter_map(|id| id.parse().ok()));
            let entered = |entry: Entry<'_>| {
                let location = &entry.operation.location;
                run.receipts.entered.iter().any(|(file, line)| {
                    *line == location.line
                        && workspace.relative(&workspace.root.join(file)) == *location.file
                })
            };
            for &claim in self.tried_by(run.test, &run.name) {
                let entry = assessment.entry(self.all[claim].0);
                observations.push(Observation {
                    claim,
                    ending: run.ending.clone(),
                    complaint: run.complaint.clone(),
                    started: started.iter().any(|id| entry.is_named_by(id)),
                    entered: entered(entry),
                    traffic: session.shows(entry),
                });
            }
        }
        Ok(observations)
    }
}
