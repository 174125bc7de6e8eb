//! The record: the verdicts of runs, which count for as long as their grounds stay the same.

mod file;
mod grounds;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::file::{Record, Recorded};
pub use self::grounds::{Grounds, PLAN_FILE, PLAN_SIZE_LIMIT, interface_digest};
use super::{Assessment, Claim, Entry, Evidence, RunVerdict, Verdict};
use crate::case::Severity;
use crate::config::PlanConfig;
use crate::diagnostic::{Diagnostic, Location};
use crate::marker::{Test, TestKind};
use crate::text::count;
use crate::workspace::Workspace;

impl Assessment {
    /// Takes over the record's verdicts. A pass counts only while its operation's interface,
    /// guards and recipe are as they were. A failure stands until a run says otherwise.
    pub fn recall(&mut self, record: &Record, workspace: &Workspace, config: &PlanConfig) {
        if record.0.is_empty() {
            return;
        }
        let mut plans = Vec::new();
        for package in &workspace.packages {
            match Grounds::load(workspace, config, package) {
                Some(Ok(grounds)) => plans.push(grounds),
                Some(Err(fault)) => self.diagnostics.push(fault),
                None => {}
            }
        }
        self.recall_on(record, &plans);
    }

    /// Puts the verdicts of a run in place of those that the record had for its plan's operations.
    pub fn recall_anew(&mut self, record: &Record, grounds: Grounds) {
        for (case, standing) in self.cases.iter_mut().zip(&mut self.standings) {
            if grounds.calls(&self.operations[case.operation]) {
                standing.claims.retain(|claim| !claim.planned);
                standing.recorded = None;
                case.severity = case.derived_severity();
            }
        }
        self.recall_on(record, &[grounds]);
    }

    fn recall_on(&mut self, record: &Record, plans: &[Grounds]) {
        let (operations, cases) = (self.by_path(), self.by_id());
        let find = |recorded: &Recorded| {
            let (path, rest) = recorded.id.split_once('/')?;
            let (param, kind) = rest.split_once('/')?;
            cases.get(&(*operations.get(path)?, param, kind)).copied()
        };
        let mut shared = FxHashMap::default();
        let mut is_current = |Entry {
                                  case, operation, ..
                              }: Entry,
                              recorded: &Recorded| {
            plans.iter().enumerate().any(|(plan, grounds)| {
                let shared = shared.entry((plan, case.operation));
                let shared = shared.or_insert_with(|| grounds.of_operation(operation));
                let digest = |shared: &String| grounds.digest(shared, operation, case);
                shared.as_ref().map(digest).as_ref() == Some(&recorded.digest)
            })
        };
        let (mut standing, mut outdated) = (Vec::new(), 0);
        for recorded in &record.0 {
            let Some(entry) = find(recorded)
                .filter(|entry| entry.waived().is_none() && entry.recorded().is_none())
            else {
                continue;
            };
            if recorded.verdict == RunVerdict::Failed || is_current(entry, recorded) {
                standing.push((entry.index, recorded));
            } else {
                outdated += usize::from(recorded.verdict == RunVerdict::Passed);
            }
        }

        let run = Arc::new(Test {
            name: "run".into(),
            location: Location::new(Record::FILE, 1),
            first_line: 1,
            kind: TestKind::Trial,
            target: None,
            should_panic: false,
        });
        for (index, recorded) in standing {
            self.take_over(index, recorded, &run);
        }
        if outdated > 0 {
            let passes = count(outdated, "passed case");
            let message = format!("the record has {passes} whose operation or recipe has changed");
            let warning = Diagnostic::warning("stale-record", message);
            self.diagnostics
                .push(warning.help("`cargo adversarial run` tries them again"));
        }
    }

    fn take_over(&mut self, index: usize, recorded: &Recorded, run: &Arc<Test>) {
        let (case, standing) = (&mut self.cases[index], &mut self.standings[index]);
        standing.recorded.get_or_insert(recorded.verdict);
        let verdict = match recorded.verdict {
            RunVerdict::Passed if case.can_be_claimed() => Verdict::Holds(Evidence::Observed, None),
            RunVerdict::Failed => Verdict::Failed(recorded.reason.clone()),
            RunVerdict::Public => {
                case.lowered_from = Some(case.derived_severity());
                case.severity = case.severity.min(Severity::Medium);
                return;
            }
            RunVerdict::Passed | RunVerdict::Question => return,
        };
        standing.claims.push(Claim {
            test: run.clone(),
            planned: true,
            in_comment: false,
            verdict,
        });
    }
}
