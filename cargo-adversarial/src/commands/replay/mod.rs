//! `cargo adversarial replay`.

mod html;
mod json;
mod table;
mod text;

use std::path::{Path, PathBuf};

use adversarial_core::diagnostic::Diagnostic;
use adversarial_exchange::har;
use adversarial_plan::{self as plan, Difference, Evidence, Outcome};
use anyhow::{Result, anyhow, bail};

use crate::context::{Context, Exit};
use crate::terminal::{self};
use crate::{files, formats};

/// Judge the evidence of a plan's run again, offline
///
/// This needs no workspace, and builds, runs and sends nothing. Evidence whose plan, requests and
/// verdicts do not agree is refused. The exit code is 1 where the last run has a finding or an
/// inconclusive trial.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial replay target/adversarial/api.evidence.jsonl
  cargo adversarial replay before.jsonl after.jsonl --format html -o repair.html
  cargo adversarial replay --merge shard-*.jsonl
  cargo adversarial replay run.jsonl --test get_note/id/wrong-tenant
  cargo adversarial replay run.jsonl --format har -o trace.har")]
pub struct Args {
    /// A run's evidence, or that of two runs: before and after a change
    #[arg(required = true, value_name = "EVIDENCE")]
    files: Vec<PathBuf>,
    /// Take the files for parts of one run, such as nextest's partitions
    #[arg(long)]
    merge: bool,
    /// Print this case's trial as an ordinary test
    #[arg(long, value_name = "CASE", conflicts_with_all = ["format", "all"])]
    test: Option<String>,
    /// List every step, also of a large plan
    #[arg(long)]
    all: bool,
    /// The output's format
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Text,
    /// Every step, case and finding
    Json,
    /// One page that loads nothing, with the table and the plan
    Html,
    /// The last run's requests and responses, for other tools to send again
    Har,
}

/// Evidence that has been judged again.
struct Replayed {
    evidence: Evidence,
    /// Where today's oracles depart from the older ones that recorded it.
    differences: Vec<Difference>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    if args.files.len() > 2 && !args.merge {
        bail!(
            Diagnostic::fatal("usage", "at most two runs can be compared")
                .help("add `--merge` if the files are parts of one run")
        );
    }
    let mut runs = Vec::new();
    for parts in args
        .files
        .chunks(if args.merge { args.files.len() } else { 1 })
    {
        let mut evidence = Evidence::read(parts)?;
        let differences = plan::replay(&mut evidence)?;
        runs.push(Replayed {
            evidence,
            differences,
        });
    }
    let (first, last) = (&runs[0].evidence, &runs[runs.len() - 1].evidence);
    if first.frozen.sha256 != last.frozen.sha256 {
        bail!(
            Diagnostic::fatal("evidence", "the two runs are of different plans")
                .help("replay each alone, or run one plan before and after the change")
        );
    }
    let is_terminal = args.output.is_none() && args.test.is_none() && args.format == Format::Text;
    let rendered = match (&args.test, args.format) {
        (Some(case), _) => regression_test(first, case)?,
        (None, Format::Text) => {
            let text = text::Text {
                runs: &runs,
                all: args.all,
            };
            if is_terminal {
                text.to_string()
            } else {
                terminal::plain(text)
            }
        }
        (None, Format::Json) => formats::json(&json::of(&runs))?,
        (None, Format::Html) => html::page(&runs),
        (None, Format::Har) => {
            let exchanges = last.trials.iter().flat_map(|trial| {
                trial
                    .exchanges()
                    .map(|(step, exchange)| (format!("{}: {step}", trial.case), exchange))
            });
            har::export(exchanges, "http://localhost")
        }
    };
    match &args.output {
        Some(path) => {
            if args.files.iter().any(|file| same_file(file, path)) {
                bail!(
                    "`{}` is the evidence, and is not overwritten",
                    path.display()
                );
            }
            files::write_output(path, rendered.as_bytes())?;
            context.status("Wrote", path.display());
        }
        None if is_terminal => terminal::print(rendered)?,
        None => terminal::print_bytes(rendered.as_bytes())?,
    }
    let holds = !last.trials.is_empty() && last.trials.iter().all(|trial| trial.outcome.is_ok());
    Ok(if holds || args.test.is_some() {
        Exit::Done
    } else {
        Exit::GateFailed
    })
}

fn same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize()
        .is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn regression_test(evidence: &Evidence, case: &str) -> Result<String> {
    let plan = evidence.plan();
    // Reports may name the operation at greater length than the plan does.
    let is_named = |record: &&plan::TrialRecord| {
        record.case == case
            || format!("::{}", plan.full_id(&record.case)).ends_with(&format!("::{case}"))
    };
    let Some(record) = evidence
        .trials
        .iter()
        .filter(is_named)
        .max_by_key(|it| it.outcome == Outcome::Fail)
    else {
        let nearest =
            adversarial_core::text::nearest(case, evidence.trials.iter().map(|it| &it.case));
        let unknown = Diagnostic::fatal("usage", format!("the evidence has no trial for `{case}`"));
        bail!(Diagnostic {
            help: nearest.map(|it| format!("did you mean `{it}`?")),
            ..unknown
        });
    };
    plan::regression_test(plan, record).map_err(|why| anyhow!("`{case}` gives no test: {why}"))
}
