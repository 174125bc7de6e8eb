//! What a plan decides, and why it leaves the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use adversarial_core::assessment::Assessment;
use adversarial_core::case::Severity;
use adversarial_core::operation::Transport;
use adversarial_core::text::{Count, Printable, count};
use adversarial_plan::{Plan, Scope};

use crate::terminal::PALETTE;

const UNDECLARED: &str =
    "it is only run for crashes: declare the right outcome under `[plan.outcomes]`";
const NOT_HTTP: &str = "its operation is not served over HTTP";

/// How many cases are named under each reason, unless all are.
const EXAMPLES: usize = 2;

pub struct Summary<'a> {
    pub plan: &'a Plan,
    pub scope: &'a Scope<'a>,
    pub assessment: &'a Assessment,
    pub all: bool,
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            plan, assessment, ..
        } = self;
        let (strong, faint) = (PALETTE.strong, PALETTE.faint);
        let indices = self.scope.case_indices();
        let severity = |case: &String| assessment.cases()[indices[case]].severity;
        let is_serious = |case: &&String| severity(case) >= Severity::High;
        let decided = || {
            plan.trials
                .iter()
                .filter(|trial| trial.decides)
                .map(|trial| &trial.case)
        };
        writeln!(
            f,
            "{strong}{} of {} decided{strong:#}, and {} of the {} high or critical, in {} of a budget of {}",
            Count(decided().count()),
            count(indices.len(), "case"),
            Count(decided().filter(is_serious).count()),
            Count(indices.keys().filter(is_serious).count()),
            count(plan.steps.len(), "step"),
            Count(plan.budget as usize),
        )?;
        let fields = BTreeSet::from_iter(plan.steps.iter().map(|step| &step.operation))
            .into_iter()
            .flat_map(|name| plan.operations[name].all_fields());
        let kinds = BTreeSet::from_iter(fields.filter_map(|field| field.kind()));
        if !kinds.is_empty() {
            let kinds = Vec::from_iter(kinds).join("`, `");
            writeln!(
                f,
                "{faint}Each actor of the fixture needs: `{}`{faint:#}",
                Printable(kinds)
            )?;
        }

        let undeclared = plan
            .trials
            .iter()
            .filter(|it| !it.decides)
            .map(|it| (&it.case, UNDECLARED));
        let unplanned = plan
            .unplanned
            .iter()
            .map(|(case, reason)| (case, &**reason));
        let not_served = assessment.entries().filter(|entry| {
            entry.operation.package == plan.package && entry.operation.transport != Transport::Http
        });
        let left = undeclared
            .chain(unplanned)
            .map(|(case, why)| (assessment.entry(indices[case]), why));
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for (entry, reason) in left.chain(not_served.map(|entry| (entry, NOT_HTTP))) {
            by_reason.entry(reason).or_default().push(entry);
        }
        for (reason, mut entries) in by_reason {
            writeln!(
                f,
                "\n{} not decided: {}",
                count(entries.len(), "case"),
                Printable(reason)
            )?;
            entries.sort_by_key(|entry| (std::cmp::Reverse(entry.case.severity), entry.index));
            let shown = if self.all {
                entries.len()
            } else {
                EXAMPLES.min(entries.len())
            };
            for entry in &entries[..shown] {
                let (severity, style) = (
                    entry.case.severity,
                    PALETTE.of_severity(entry.case.severity),
                );
                writeln!(
                    f,
                    "  {style}{severity:<8}{style:#} {}",
                    Printable(entry.id())
                )?;
            }
            if shown < entries.len() {
                writeln!(
                    f,
                    "  {faint}and {} more, which `--all` lists{faint:#}",
                    Count(entries.len() - shown)
                )?;
            }
        }
        Ok(())
    }
}
