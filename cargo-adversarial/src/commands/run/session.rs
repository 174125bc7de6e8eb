//! One run from start to end: learn, freeze the plan, and take its trials through the service.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use adversarial_core::assessment::RunVerdict;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_core::text::count;
use adversarial_plan::{self as plan, Evidence, Frozen, KillSwitch, Scope, Steering, Trial};
use adversarial_run::{Subject, Supervisor, learn, run_trials};
use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::selection::Selection;
use super::target::Target;
use crate::context::Context;

/// How long a run may take, unless the configuration says.
const MINUTES: f64 = 30.0;

/// What a run has left.
pub struct Run {
    pub evidence: Evidence,
    /// For each operation that was not reached, its last answer and the line that would help.
    pub advice: BTreeMap<String, (String, String)>,
    pub requests: usize,
    /// Why it ended early, with the end of the service's log.
    pub stopped: Option<(String, String)>,
}

pub fn scope<'a>(analysis: &'a Analysis, package: &'a str) -> Scope<'a> {
    let assessment = &analysis.assessment;
    Scope::new(
        &analysis.workspace,
        package,
        assessment.operations(),
        assessment.cases(),
    )
}

/// One that Ctrl-C stops, so that the service is ended and what was seen is kept.
pub fn supervisor(analysis: &Analysis, package: &str) -> Result<Arc<Supervisor>> {
    let minutes = analysis
        .config
        .plan
        .tables(package)
        .rev()
        .find_map(|table| table.max_minutes);
    let kill_switch = KillSwitch::at(&analysis.workspace.root);
    kill_switch
        .check()
        .map_err(|halt| Diagnostic::fatal("run", halt.to_string()))?;
    let supervisor = Arc::new(Supervisor::new(kill_switch, minutes.unwrap_or(MINUTES)));
    let interrupted = supervisor.clone();
    ctrlc::set_handler(move || {
        interrupted.stop("it was interrupted");
        adversarial_service::interrupt();
    })?;
    Ok(supervisor)
}

pub fn run(
    target: &Target<'_>,
    analysis: &Analysis,
    selection: &Selection,
    relearn: bool,
    context: &Context,
) -> Result<Run> {
    let Analysis {
        workspace,
        config,
        assessment,
        ..
    } = analysis;
    let scope = scope(analysis, &target.package.name);
    let earlier = plan::load(workspace, target.package);
    let earlier = if relearn {
        earlier.ok().flatten()
    } else {
        earlier?
    };
    let indices = scope.case_indices();
    let has_case = |case: &String| {
        indices
            .get(case)
            .map(|&index| selection.has(index) && assessment.entry(index).waived().is_none())
    };
    let has_failed = |trial: &Trial| {
        let index = indices.get(&trial.case);
        index.is_some_and(|&index| assessment.entry(index).recorded() == Some(RunVerdict::Failed))
    };
    let whole = scope
        .operations()
        .filter(|(_, operation)| selection.is_partition || selection.has_whole(operation));
    let named = indices
        .keys()
        .filter(|case| has_case(case) == Some(true))
        .filter_map(|case| case.split('/').next());
    let wanted = BTreeSet::from_iter(whole.map(|(name, _)| name).chain(named));

    let supervisor = supervisor(analysis, &target.package.name)?;
    let ((frozen, trials, advice), log) =
        target.with_workers(analysis, &supervisor, |workers| {
            let bar = progress("Learning", scope.operations().count(), context)?;
            let earlier_plan = earlier.as_ref().map(|frozen| &frozen.plan);
            let subject = Subject {
                scope: &scope,
                config,
                earlier: earlier_plan.filter(|_| !relearn),
                wanted: &wanted,
                on_done: &|| bar.inc(1),
            };
            let lessons = learn(&subject, &mut workers[0], &target.roster, &supervisor);
            bar.finish_and_clear();
            let lessons = lessons?;
            let steering = Steering {
                learned: Some(lessons.learned),
                recipes: lessons.recipes,
                ..earlier_plan.map(Steering::of).unwrap_or_default()
            };
            let frozen = Frozen::new(plan::make(&scope, config, steering)?);
            let reached = frozen
                .plan
                .operations
                .values()
                .filter(|recipe| recipe.behaviour.is_some() && recipe.is_usable())
                .count();
            let of = count(frozen.plan.operations.len(), "operation");
            context.status(
                "Reached",
                format_args!(
                    "{reached} of {of}, in {}",
                    count(supervisor.requests(), "request")
                ),
            );

            let is_whole = |trial: &Trial| {
                scope.operations().any(|(name, operation)| {
                    name == trial.operation() && selection.has_whole(operation)
                })
            };
            let trials = Vec::from_iter(
                frozen
                    .plan
                    .trials
                    .iter()
                    .filter(|trial| has_case(&trial.case).unwrap_or_else(|| is_whole(trial))),
            );
            let bar = progress("Running", trials.len(), context)?;
            let records = run_trials(
                &frozen.plan,
                &trials,
                workers,
                &target.roster,
                &supervisor,
                &has_failed,
                &|| bar.inc(1),
            );
            bar.finish_and_clear();
            Ok((frozen, records, lessons.advice))
        })?;
    supervisor.finish(&trials);

    let run = plan::Run {
        plan_sha256: frozen.sha256.clone(),
        source_sha256: plan::source_digest(workspace, &scope),
        fixture_sha256: target
            .id()
            .map(|id| plan::fixture_digest(workspace, id))
            .unwrap_or_default(),
        ..plan::Run::new(format!(
            "{}-{}",
            UNIX_EPOCH.elapsed()?.as_millis(),
            std::process::id()
        ))
    };
    let stopped = supervisor.stopped().map(|reason| (reason.to_owned(), log));
    Ok(Run {
        evidence: Evidence {
            run,
            frozen,
            trials,
        },
        advice,
        requests: supervisor.requests(),
        stopped,
    })
}

/// The run whose partitions left this evidence.
pub fn merge(paths: &[PathBuf], analysis: &Analysis) -> Result<Run> {
    let mut evidence = Evidence::read(paths)?;
    plan::replay(&mut evidence)?;
    let scope = scope(analysis, &evidence.plan().package);
    if evidence.run.source_sha256 != plan::source_digest(&analysis.workspace, &scope)
        || plan::make(&scope, &analysis.config, Steering::of(evidence.plan()))? != *evidence.plan()
    {
        bail!(
            Diagnostic::fatal("evidence", "the evidence is of other source or settings")
                .help("run the partitions again")
        );
    }
    let ran = BTreeSet::from_iter(evidence.trials.iter().map(|trial| &trial.case));
    let indices = scope.case_indices();
    let is_waived = |case: &String| {
        indices
            .get(case)
            .is_some_and(|&index| analysis.assessment.entry(index).waived().is_some())
    };
    let missing = evidence
        .plan()
        .trials
        .iter()
        .filter(|trial| !ran.contains(&trial.case) && !is_waived(&trial.case))
        .count();
    let stopped = (missing > 0).then(|| {
        (
            format!("the evidence lacks {}", count(missing, "trial")),
            String::new(),
        )
    });
    let requests = evidence
        .trials
        .iter()
        .map(|trial| trial.exchanges().count())
        .sum();
    Ok(Run {
        evidence,
        advice: BTreeMap::new(),
        requests,
        stopped,
    })
}

fn progress(verb: &str, length: usize, context: &Context) -> Result<ProgressBar> {
    let bar = if context.quiet {
        ProgressBar::hidden()
    } else {
        ProgressBar::new(length as u64)
    };
    let style = ProgressStyle::with_template(&format!(
        "{verb:>12} [{{bar:30}}] {{pos}}/{{len}} {{elapsed}}"
    ))?;
    Ok(bar.with_style(style.progress_chars("=> ")))
}
