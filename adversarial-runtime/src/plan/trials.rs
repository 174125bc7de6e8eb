//! Lists the plan's trials for the harness, and runs each.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use adversarial_core::assessment::Claim;
use adversarial_core::text::shell_word;
use adversarial_plan::{self as plan, Frozen, Outcome, Scope, TrialRecord};
use serde::{Deserialize, Serialize};

use super::child::{self, Build};
use super::parent::Isolated;
use super::{journal, wire};
use crate::executor::Executor;
use crate::extension::{Extension, ExtraTrial, Scanned};

const CHANGED: &str = "the plan changed during the run";

pub struct Trials {
    build: Build,
    plan: OnceLock<Result<Frozen, String>>,
    /// Where this process has written evidence.
    evidence: OnceLock<PathBuf>,
}

/// What the process that lists tells the one that runs.
#[derive(Serialize, Deserialize)]
enum Payload {
    Run {
        case: String,
        plan: PathBuf,
        sha256: String,
        digests: [String; 2],
        evidence: PathBuf,
    },
    Refuse(String),
}

impl Trials {
    pub fn new(build: Build) -> Self {
        Self {
            build,
            plan: OnceLock::new(),
            evidence: OnceLock::new(),
        }
    }

    /// Reads a plan that has been verified already.
    fn plan(&self, path: &Path) -> Result<&Frozen, String> {
        let read = || {
            let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
            serde_json::from_str(text.trim_start_matches('\u{feff}'))
                .map_err(|_| CHANGED.to_owned())
        };
        self.plan.get_or_init(read).as_ref().map_err(Clone::clone)
    }
}

impl Extension for Trials {
    fn intercept(&self, executor: &Executor) {
        if env::var_os(wire::CHILD).is_some() {
            child::serve(&self.build, executor);
        }
    }

    fn list(
        &self,
        &Scanned {
            workspace,
            config,
            assessment,
            target,
        }: &Scanned<'_>,
    ) -> Vec<ExtraTrial> {
        let trial = |name, ignored, payload: Payload| ExtraTrial {
            name,
            ignored,
            payload: serde_json::to_string(&payload).unwrap_or_default(),
        };
        let Some(package) = workspace.package(&target.package) else {
            return Vec::new();
        };
        let scope = Scope::new(
            workspace,
            &package.name,
            assessment.operations(),
            assessment.cases(),
        );
        // A plan that claims anything has just been verified, which is slow in a debug build.
        let is_ours = |claim: &Claim| {
            claim.planned
                && claim
                    .test
                    .target
                    .as_ref()
                    .is_some_and(|it| it.package == package.name)
        };
        let verified = match assessment
            .entries()
            .any(|entry| entry.claims().iter().any(is_ours))
        {
            true => Ok(()),
            false => plan::load_fresh(workspace, config, package, &scope).map(drop),
        };
        let verified = verified.map_err(|fault| fault.to_string());
        let frozen = match verified.and_then(|()| self.plan(&plan::path_of(package))) {
            Ok(frozen) => frozen,
            Err(why) => return vec![trial(plan::FILE.into(), false, Payload::Refuse(why))],
        };
        let indices = scope.case_indices();
        let digests = [
            plan::source_digest(workspace, &scope),
            plan::fixture_digest(workspace, target),
        ];
        let path = PathBuf::from(workspace.relative(&plan::path_of(package)));
        let evidence = journal::path(workspace, &package.name);
        let evidence = evidence.strip_prefix(&workspace.root).unwrap_or(&evidence);
        let trials = frozen.plan.trials.iter().map(|planned| {
            let case = planned.case.clone();
            let entry = assessment.entry(indices[&case]);
            let (plan, sha256, digests) = (path.clone(), frozen.sha256.clone(), digests.clone());
            let payload = Payload::Run {
                case,
                plan,
                sha256,
                digests,
                evidence: evidence.into(),
            };
            trial(
                format!("{}::plan", entry.id()),
                entry.waived().is_some(),
                payload,
            )
        });
        trials.collect()
    }

    fn run(&self, root: &Path, _: &str, payload: &str) -> Result<(), String> {
        let (case, frozen, digests, evidence) = match serde_json::from_str(payload) {
            Ok(Payload::Run {
                case,
                plan,
                sha256,
                digests,
                evidence,
            }) => {
                let frozen = Some(self.plan(&root.join(plan))?).filter(|it| it.sha256 == sha256);
                (case, frozen.ok_or(CHANGED)?, digests, root.join(evidence))
            }
            Ok(Payload::Refuse(why)) => return Err(why),
            Err(error) => return Err(error.to_string()),
        };
        let plan = &frozen.plan;
        let trial = plan
            .trials
            .iter()
            .find(|trial| trial.case == case)
            .ok_or("it is not in the plan")?;
        let mut fixture = Isolated::spawn(&plan.policy, root)
            .map_err(|error| format!("cannot start a process for the fixture: {error}"))?;
        let record = plan::run(plan, trial, &mut fixture);
        drop(fixture);

        let verdict = verdict(plan, &record, &evidence);
        journal::append(&evidence, frozen, &digests, record)
            .map_err(|error| format!("cannot write evidence to {}: {error}", evidence.display()))?;
        self.evidence.get_or_init(|| evidence);
        verdict
    }

    fn finish(&self, _: &Path) -> Result<(), String> {
        if let Some(path) = self.evidence.get() {
            eprintln!("note: the plan's evidence is in {}", path.display());
        }
        Ok(())
    }
}

fn verdict(plan: &plan::Plan, record: &TrialRecord, evidence: &Path) -> Result<(), String> {
    let case = shell_word(&record.case);
    let (what, help) = match record.outcome {
        outcome if outcome.is_ok() => return Ok(()),
        Outcome::Fail => {
            let evidence = evidence.to_string_lossy();
            let command = format!(
                "cargo adversarial replay {} --test {case}",
                shell_word(&evidence)
            );
            (
                "the plan found a defect",
                format!("`{command}` prints this as an ordinary test"),
            )
        }
        _ => (
            "the case is inconclusive",
            format!(
                "give the fixture what a valid request needs, or put `{:?} = \"unplanned\"` \
                 under `[plan.outcomes]`",
                record.case
            ),
        ),
    };
    Err(format!(
        "{what}\n{}help: {help}",
        plan::transcript(plan, record)
    ))
}
