//! What each process showed about each case that its test claims.

use std::collections::HashMap;

use adversarial_core::assessment::{Claim, Entry, Verdict};
use adversarial_core::marker::{Test, TestKind};
use adversarial_core::pipeline::Analysis;
use adversarial_traffic::{Matcher, Shown};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::suite::{Outcome, TestRun, split_trial};

/// What the trials of a frozen plan have in place of a function's name.
const PLAN: &str = "plan";

/// One process, as it bears on one claim. It holds nothing that a request carried.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    /// The claim's place among [`Claims::all`].
    pub claim: usize,
    pub outcome: Outcome,
    pub complaint: Option<String>,
    /// Whether a function whose marker names the case started.
    pub started: bool,
    /// Whether the operation's probe was passed.
    pub entered: bool,
    pub traffic: Shown,
}

/// The claims that a run can test, and their tests.
#[derive(Default)]
pub struct Claims {
    /// Each one's case, and its place among that case's claims.
    pub all: Vec<(usize, usize)>,
    pub tests: Vec<Test>,
    /// For each test, its places in `all`.
    made_by: Vec<Vec<usize>>,
}

impl Claims {
    pub fn of(analysis: &Analysis) -> Self {
        let mut claims = Self::default();
        let mut indices = HashMap::new();
        for entry in analysis.assessment.entries() {
            for (place, claim) in entry.claims().iter().enumerate() {
                if !matches!(claim.verdict, Verdict::Holds(..)) || claim.is_foreign() {
                    continue;
                }
                let name = if claim.planned {
                    PLAN
                } else {
                    &claim.test.name
                };
                let test = *indices
                    .entry((&claim.test.target, name))
                    .or_insert_with(|| {
                        claims.tests.push(runnable(claim));
                        claims.made_by.push(Vec::new());
                        claims.tests.len() - 1
                    });
                claims.made_by[test].push(claims.all.len());
                claims.all.push((entry.index, place));
            }
        }
        claims
    }

    pub fn findings(&self, analysis: &Analysis, runs: &[TestRun]) -> Result<Vec<Finding>> {
        let Analysis {
            workspace,
            assessment,
            ..
        } = analysis;
        let entry = |claim: usize| assessment.entry(self.all[claim].0);
        // A trial is about one case, though its function may claim thousands.
        let mut by_trial = HashMap::<_, Vec<_>>::new();
        for (test, claims) in self.made_by.iter().enumerate() {
            claims
                .iter()
                .for_each(|&it| by_trial.entry((test, entry(it).id())).or_default().push(it));
        }
        let matcher = Matcher::new(assessment);
        let mut findings = Vec::new();
        for run in runs {
            let claims = match split_trial(&run.name) {
                Some((id, _)) => by_trial
                    .get(&(run.test, id.into()))
                    .map_or(&[][..], Vec::as_slice),
                None => &self.made_by[run.test],
            };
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
            findings.extend(claims.iter().map(|&claim| Finding {
                claim,
                outcome: run.outcome.clone(),
                complaint: run.complaint.clone(),
                started: started.iter().any(|id| entry(claim).is_named_by(id)),
                entered: entered(entry(claim)),
                traffic: session.shows(entry(claim)),
            }));
        }
        Ok(findings)
    }
}

fn runnable(claim: &Claim) -> Test {
    let test = Test::clone(&claim.test);
    if claim.planned {
        Test {
            name: PLAN.into(),
            kind: TestKind::Trial,
            ..test
        }
    } else {
        test
    }
}
