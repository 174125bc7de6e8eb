//! `cargo adversarial baseline`.

use adversarial_core::assessment::{Baseline, Entry, Filter};
use adversarial_core::case::Severity;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::text::count;
use anyhow::{Result, bail, ensure};

use crate::context::{Context, Exit};
use crate::files;

/// Prune the list of accepted gaps, or add to it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial baseline                          Drop the entries that are met or gone
  cargo adversarial baseline --accept                 Also accept every gap that fails `check`
  cargo adversarial baseline --accept import_users    Accept one operation's gaps only
  cargo adversarial baseline --confirm delete_note    Say that an operation only changed its route")]
pub struct Args {
    /// Also accept new gaps. Without this, the baseline only shrinks
    #[arg(long)]
    accept: bool,
    /// Accept only the gaps of this operation, kind, id or file
    #[arg(requires = "accept")]
    filter: Option<Filter>,
    /// The least severity to accept [default: `gate.deny`, or high]
    #[arg(long, value_name = "SEVERITY", value_parser = super::severity(), requires = "accept")]
    deny: Option<Severity>,
    /// This operation has another route or guard, and its entries, tests and waivers still hold
    #[arg(long, value_name = "OPERATION")]
    confirm: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let _lock = context.lock()?;
    let mut analysis = context.analyze(Options::default())?;
    require_sound(&analysis, context)?;
    if !args.confirm.is_empty() {
        analysis = confirmed(analysis, &args.confirm)?;
        context.narrow(&mut analysis.assessment);
    }
    let assessment = &analysis.assessment;
    let unsettled = Vec::from_iter(assessment.identity_errors().cloned());
    if !unsettled.is_empty() {
        context.diagnose(&unsettled);
        let message = "nothing was written, since an operation is not what it was";
        bail!(
            Diagnostic::fatal("baseline", message)
                .help("settle the errors above, and run this again")
        );
    }
    if assessment.drift().is_none() && !args.accept {
        bail!(
            Diagnostic::fatal("baseline", "there is no baseline to prune").help(
                "`cargo adversarial init` or `cargo adversarial baseline --accept` makes one"
            )
        );
    }
    args.filter
        .iter()
        .try_for_each(|filter| filter.check(assessment))?;
    let deny = args.deny.unwrap_or(analysis.config.gate.deny);
    let accepts = |entry: Entry| {
        args.accept
            && (entry.is_open(deny) || entry.is_new_finding())
            && args
                .filter
                .as_ref()
                .is_none_or(|filter| filter.matches(entry))
    };
    let old = Baseline::load(&analysis.workspace.root)?.unwrap_or_default();
    let baseline = assessment.pruned_baseline(accepts).with_comments_of(old);
    let changed = files::write(
        &analysis.workspace.root.join(Baseline::FILE),
        &baseline.to_string(),
    )?;

    let (pruned, accepted) = (
        assessment.stale().count(),
        assessment.entries().filter(|&entry| accepts(entry)).count(),
    );
    let (verb, total) = (
        if changed { "Updated" } else { "Unchanged" },
        count(baseline.ids().len(), "gap"),
    );
    context.status(
        verb,
        format_args!(
            "{}: {pruned} pruned, {accepted} accepted, {total} in all",
            Baseline::FILE
        ),
    );
    let left = assessment
        .entries()
        .filter(|&entry| entry.is_open(deny) && !accepts(entry))
        .count();
    if left > 0 {
        let left = count(left, "new gap");
        context.status(
            "Left out",
            format_args!("{left}, which `cargo adversarial check` shows"),
        );
    }
    Ok(Exit::Done)
}

/// Assesses again, with a baseline that has forgotten what these operations used to be.
fn confirmed(mut analysis: Analysis, names: &[String]) -> Result<Analysis> {
    let mut baseline = Baseline::load(&analysis.workspace.root)?.unwrap_or_default();
    for name in names {
        ensure!(
            analysis.assessment.confirm(name, &mut baseline),
            Diagnostic::fatal("usage", format!("no operation is named `{name}`"))
                .help("`cargo adversarial check` names those that are to be confirmed")
        );
    }
    let path = analysis.workspace.root.join(Baseline::FILE);
    analysis
        .workspace
        .overlay
        .insert(path, &baseline.to_string());
    Ok(Analysis::of(
        analysis.workspace,
        analysis.config,
        Options::default(),
    ))
}

/// A baseline written from part of the picture would lose entries, or accept the wrong ones.
pub(super) fn require_sound(analysis: &Analysis, context: &Context) -> Result<()> {
    context.diagnose_fatal(analysis);
    if !analysis.assessment.is_complete() {
        bail!(
            Diagnostic::fatal(
                "baseline",
                "nothing was written, since the assessment is incomplete"
            )
            .help("fix the errors above, and run this again")
        );
    }
    if analysis.assessment.selected().next().is_none() {
        bail!(
            Diagnostic::fatal(
                "baseline",
                "nothing was written, since no operations were found"
            )
            .help("`cargo adversarial report` says how operations are found")
        );
    }
    Ok(())
}
