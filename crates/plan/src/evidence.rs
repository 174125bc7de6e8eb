//! The evidence of a run: a line about the run, a line with the plan, and a line for each trial.
//!
//! Each process of a run appends its own lines, and the files of partitions merge as they are.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use adversarial_core::workspace::Workspace;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::{Choice, Frozen, Plan, Step, Trial};
use crate::trial::{Outcome, TrialRecord};
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_model::text;

const SCHEMA: u32 = 1;

const SIZE_LIMIT: u64 = 1 << 30;

/// What a run was of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// The version of the format.
    pub schema: u32,
    /// The same in all the processes of one run.
    pub id: String,
    /// The plan's digest.
    pub plan_sha256: String,
    /// A digest of the service's source files.
    pub source_sha256: String,
    /// A digest of the harness's source files.
    pub fixture_sha256: String,
    /// The version of cargo adversarial.
    pub tool: String,
    /// The version of rustc.
    pub toolchain: String,
}

impl Run {
    /// A run by this version of the tool, whose digests are to be filled in.
    pub fn new(id: String) -> Self {
        Self {
            schema: SCHEMA,
            id,
            plan_sha256: String::new(),
            source_sha256: String::new(),
            fixture_sha256: String::new(),
            tool: env!("CARGO_PKG_VERSION").to_owned(),
            toolchain: toolchain(),
        }
    }

    fn subject(&self) -> [&str; 3] {
        [&self.plan_sha256, &self.source_sha256, &self.fixture_sha256]
    }
}

fn toolchain() -> String {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let said = Command::new(rustc)
        .arg("--version")
        .output()
        .map(|output| output.stdout);
    String::from_utf8_lossy(&said.unwrap_or_else(|_| "unknown".into()))
        .trim()
        .to_owned()
}

/// One line of an evidence file.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Line {
    /// The first.
    Run(Run),
    /// The second: the plan's file.
    Plan(Value),
    /// Each of the others.
    Trial(TrialRecord),
}

/// A run's evidence as it was read. [`super::replay`] says whether it can be trusted.
#[derive(Debug)]
pub struct Evidence {
    /// What was run.
    pub run: Run,
    /// The plan.
    pub frozen: Frozen,
    /// In the plan's order. A trial that ran more than once is here more than once.
    pub trials: Vec<TrialRecord>,
}

/// A step at which the service did what is wrong.
pub struct FailedStep<'a> {
    /// The step.
    pub step: &'a Step,
    /// What was wrong.
    pub reason: &'a str,
    /// The trial that shows it.
    pub trial: &'a TrialRecord,
}

impl Evidence {
    /// Where a package's evidence goes. `ADVERSARIAL_EVIDENCE` may name another file, or a folder.
    pub fn path(workspace: &Workspace, package: &str) -> PathBuf {
        let name = format!("{package}.evidence.jsonl");
        match env::var_os("ADVERSARIAL_EVIDENCE").map(|chosen| workspace.root.join(chosen)) {
            Some(folder) if folder.is_dir() => folder.join(name),
            Some(file) => file,
            None => workspace.target_directory.join("adversarial").join(name),
        }
    }

    /// Whether a file that starts with this line may be replaced by new evidence.
    pub fn may_replace(first_line: &str) -> bool {
        first_line.is_empty() || first_line.starts_with(r#"{"run":"#)
    }

    /// Reads the parts of one run, such as nextest's partitions, and merges them.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, Diagnostic> {
        let mut merged = Merged::default();
        for path in paths {
            let name = path.as_ref().display().to_string();
            let text = text::read(path.as_ref(), SIZE_LIMIT).map_err(|error| {
                Diagnostic::fatal("evidence", format!("cannot read `{name}`: {error}"))
            })?;
            merged.has_heading = false;
            for (number, line) in (1..)
                .zip(text.lines())
                .filter(|(_, line)| !line.trim().is_empty())
            {
                merged
                    .add(line)
                    .map_err(|fault| refused(fault).at(Location::new(&*name, number)))?;
            }
            if !merged.has_heading {
                return Err(refused(format!("`{name}` is empty")));
            }
        }
        let (Some(run), Some(frozen), mut trials) = (merged.run, merged.frozen, merged.trials)
        else {
            return Err(refused("it holds no plan".into()));
        };
        let order =
            BTreeMap::from_iter(frozen.plan.trials.iter().map(|trial| &trial.case).zip(0..));
        trials.sort_by_key(|trial| order.get(&trial.case).copied());
        let evidence = Self {
            run,
            frozen,
            trials,
        };
        let mut modes = evidence
            .trials
            .iter()
            .filter_map(|trial| Some(trial.setup()?.mode.as_deref()));
        if modes.any(|mode| mode != evidence.mode()) {
            return Err(refused(
                "its trials ran on fixtures in different modes".into(),
            ));
        }
        Ok(evidence)
    }

    /// The whole file.
    pub fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        let heading = [
            Line::Run(self.run.clone()),
            Line::Plan(serde_json::to_value(&self.frozen)?),
        ];
        let mut bytes = Vec::new();
        for line in heading
            .into_iter()
            .chain(self.trials.iter().cloned().map(Line::Trial))
        {
            serde_json::to_writer(&mut bytes, &line)?;
            bytes.push(b'\n');
        }
        Ok(bytes)
    }

    /// The plan.
    pub fn plan(&self) -> &Plan {
        &self.frozen.plan
    }

    /// The fixture's mode.
    pub fn mode(&self) -> Option<&str> {
        self.trials
            .iter()
            .find_map(TrialRecord::setup)?
            .mode
            .as_deref()
    }

    /// The worst outcome of each case that ran.
    pub fn case_outcomes(&self) -> BTreeMap<&str, Outcome> {
        worst(
            self.trials
                .iter()
                .map(|trial| (&*trial.case, trial.outcome)),
        )
    }

    /// The worst outcome of each step of those cases.
    pub fn step_outcomes(&self) -> BTreeMap<&str, Outcome> {
        worst(
            self.trials
                .iter()
                .flat_map(|trial| &trial.verdicts)
                .map(|verdict| (&*verdict.step, verdict.outcome)),
        )
    }

    /// Each step that failed, once, in the plan's order. A confirmation is no further finding.
    pub fn findings(&self) -> Vec<FailedStep<'_>> {
        let mut failed = BTreeMap::new();
        for trial in &self.trials {
            for verdict in trial
                .verdicts
                .iter()
                .filter(|verdict| verdict.outcome == Outcome::Fail)
            {
                failed
                    .entry(&verdict.step)
                    .or_insert((&*verdict.reason, trial));
            }
        }
        let steps = self
            .plan()
            .steps
            .iter()
            .filter(|step| !step.is_confirmation());
        steps
            .filter_map(|step| {
                failed.get(&step.id).map(|&(reason, trial)| FailedStep {
                    step,
                    reason,
                    trial,
                })
            })
            .collect()
    }

    /// The choices that had a finding, which a later plan may favour.
    pub fn history(&self) -> Vec<Choice> {
        let outcomes = self.case_outcomes();
        let failed = self
            .plan()
            .trials
            .iter()
            .filter(|trial| outcomes.get(&*trial.case) == Some(&Outcome::Fail));
        failed.map(Trial::choice).collect()
    }
}

fn worst<'a>(outcomes: impl Iterator<Item = (&'a str, Outcome)>) -> BTreeMap<&'a str, Outcome> {
    let mut worst = BTreeMap::new();
    for (name, outcome) in outcomes {
        worst
            .entry(name)
            .and_modify(|known: &mut Outcome| *known = outcome.max(*known))
            .or_insert(outcome);
    }
    worst
}

pub(crate) fn refused(why: String) -> Diagnostic {
    Diagnostic::fatal("evidence", format!("the evidence is refused: {why}"))
        .help("run the harness again, and keep its evidence as it is written")
}

#[derive(Default)]
struct Merged {
    run: Option<Run>,
    frozen: Option<Frozen>,
    trials: Vec<TrialRecord>,
    /// Whether the file in hand has said what run it is of.
    has_heading: bool,
}

impl Merged {
    fn add(&mut self, line: &str) -> Result<(), String> {
        let line = serde_json::from_str(line).map_err(|error| {
            let schema = serde_json::from_str::<Value>(line)
                .ok()
                .and_then(|line| line["run"]["schema"].as_u64());
            match schema {
                Some(schema) if schema != u64::from(SCHEMA) => other_schema(schema),
                _ if error.is_eof() && self.has_heading => "this line is cut short".into(),
                _ => format!("this line is not evidence: {error}"),
            }
        })?;
        match (line, &self.run) {
            (Line::Run(run), _) if run.schema != SCHEMA => {
                return Err(other_schema(run.schema.into()));
            }
            (Line::Run(run), Some(first)) if run.subject() != first.subject() => {
                return Err("its parts are of different plans, sources or fixtures".into());
            }
            (Line::Run(run), _) => {
                self.run.get_or_insert(run);
                self.has_heading = true;
            }
            (Line::Plan(file), Some(run)) if self.has_heading => {
                let frozen = Frozen::from_value(file, "its plan").map_err(|fault| fault.message)?;
                if frozen.sha256 != run.plan_sha256 {
                    return Err("its plan is not the one that was run".into());
                }
                self.frozen = Some(frozen);
            }
            (Line::Trial(trial), _) if self.has_heading => self.trials.push(trial),
            _ => return Err("it does not begin by saying what was run".into()),
        }
        Ok(())
    }
}

fn other_schema(schema: u64) -> String {
    format!("it has schema {schema}, and this version reads {SCHEMA}")
}
