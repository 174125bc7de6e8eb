//! Lists the plan's trials for the harness, and runs each.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use adversarial_core::assessment::{Entry, Status};
use adversarial_core::config::Config;
use adversarial_core::text::shell_word;
use adversarial_plan::{
    self as plan, Evidence, FixtureProcess, Frozen, Outcome, Roster, Scope, Stated, TrialRecord,
    Worker, protocol,
};
use serde::{Deserialize, Serialize};

use super::child::{self, Build};
use super::journal;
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
        if let Some(memory_mib) = env::var(protocol::CHILD)
            .ok()
            .and_then(|mib| mib.parse().ok())
        {
            child::serve(&self.build, executor, memory_mib);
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
        let fresh =
            plan::load_fresh(workspace, config, package, &scope).map_err(|fault| fault.to_string());
        let stored = fresh.and_then(|frozen| {
            let path = store(
                &frozen,
                &plan::path_of(package),
                &workspace.target_directory,
            );
            Ok((
                path.map_err(|error| format!("cannot keep the plan: {error}"))?,
                frozen,
            ))
        });
        let (path, frozen) = match stored {
            Ok((path, frozen)) => (path, self.plan.get_or_init(|| Ok(frozen)).as_ref()),
            Err(why) => return vec![trial(plan::FILE.into(), false, Payload::Refuse(why))],
        };
        let Ok(frozen) = frozen else {
            return Vec::new();
        };
        let indices = scope.case_indices();
        let digests = [
            plan::source_digest(workspace, &scope),
            plan::fixture_digest(workspace, target),
        ];
        let path = PathBuf::from(workspace.relative(&path));
        let evidence = Evidence::path(workspace, &package.name);
        let evidence = evidence.strip_prefix(&workspace.root).unwrap_or(&evidence);
        let trials = frozen.plan.trials.iter().map(|planned| {
            let case = planned.case.clone();
            let entry = indices.get(&case).map(|&index| assessment.entry(index));
            let name = entry.map_or_else(|| case.clone(), Entry::id);
            let (plan, sha256, digests) = (path.clone(), frozen.sha256.clone(), digests.clone());
            let payload = Payload::Run {
                case,
                plan,
                sha256,
                digests,
                evidence: evidence.into(),
            };
            // A finding that the baseline accepts is for `run` to keep an eye on.
            let is_known = |entry: Entry| entry.is_baselined() && entry.status() == Status::Failed;
            trial(
                format!("{name}::plan"),
                entry.is_some_and(|entry| entry.waived().is_some() || is_known(entry)),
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
                let frozen =
                    Some(self.plan(&root.join(plan))?).filter(|frozen| frozen.sha256 == sha256);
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
        let stated =
            Config::load(root).and_then(|config| Stated::load(root, &config, &plan.package));
        let roster = Roster::new(stated.map_err(|fault| fault.to_string())?);
        let harness = Command::new(env::current_exe().map_err(|error| error.to_string())?);
        let record = plan::run(
            plan,
            trial,
            &mut Worker::new(FixtureProcess::new(harness, &plan.policy, root), &roster, 0),
        );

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

/// The file from which each trial's process reads the plan. That of an earlier release has been
/// planned again, and the user's copy stays as it is.
fn store(frozen: &Frozen, committed: &Path, target: &Path) -> std::io::Result<PathBuf> {
    if fs::read_to_string(committed)?.contains(&frozen.sha256) {
        return Ok(committed.to_owned());
    }
    let folder = target.join("adversarial");
    fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{}.plan.json", frozen.plan.package));
    fs::write(&path, frozen.to_text())?;
    Ok(path)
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
