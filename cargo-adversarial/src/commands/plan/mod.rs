//! `cargo adversarial plan`.

mod summary;

use std::path::PathBuf;

use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::operation::Transport;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::workspace::Package;
use adversarial_plan::{self as plan, Evidence, Frozen, Proposal, Scope, Steering};
use anyhow::{Result, bail};

use self::summary::Summary;
use crate::context::{Context, Exit};
use crate::{files, terminal};

/// Freeze the requests that test cases with no hand-written test
///
/// The plan is written beside the manifest of each package whose harness has a fixture. This
/// builds and runs nothing: `cargo test` runs the plan, and `run` also records its verdicts.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial plan                       Write adversarial.plan.json
  cargo adversarial plan --dry-run --all       List the cases that it cannot decide, and why
  cargo adversarial plan --budget 50           Keep only what scores highest
  cargo adversarial plan --proposal ideas.json Favour what an outside source suggests")]
pub struct Args {
    /// The most distinct steps. It cannot exceed `plan.budget`
    #[arg(long, value_name = "STEPS", value_parser = clap::value_parser!(u32).range(1..))]
    budget: Option<u32>,
    /// Favour the templates that had findings in this evidence
    #[arg(long, value_name = "EVIDENCE")]
    history: Vec<PathBuf>,
    /// Favour the templates that this file suggests
    #[arg(long, value_name = "FILE")]
    proposal: Option<PathBuf>,
    /// List every case that the plan does not decide
    #[arg(long)]
    all: bool,
    /// Write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let _lock = context.lock()?;
    let (workspace, config) = context.load()?;
    // Not narrowed: a package's plan also covers the members that it depends on.
    let analysis = Analysis::of(workspace, config, Options::default());
    let Analysis {
        workspace,
        config,
        assessment,
        ..
    } = &analysis;
    let mut remarks = plan::unused_settings(
        workspace,
        config,
        assessment.operations(),
        assessment.cases(),
    );
    remarks.extend(
        assessment
            .diagnostics
            .iter()
            .filter(|fault| fault.level == Level::Fatal)
            .cloned(),
    );
    if context.diagnose(&remarks) == Exit::Incomplete {
        bail!(
            Diagnostic::fatal(
                "plan",
                "nothing was written, since the assessment is incomplete"
            )
            .help("fix the errors above, and run this again")
        );
    }
    let packages = packages(&analysis, context)?;
    let (operations, cases) = (assessment.operations(), assessment.cases());
    let scopes = packages
        .iter()
        .map(|it| Scope::new(workspace, &it.name, operations, cases));
    let scopes = Vec::from_iter(scopes);
    let proposals = match &args.proposal {
        Some(path) => Proposal::read(path)?.choices(&scopes)?,
        None => vec![Vec::new(); scopes.len()],
    };
    let history = args.history.iter().map(|path| {
        let mut evidence = Evidence::read(&[path])?;
        plan::replay(&mut evidence).map(|_| evidence)
    });
    let history = history.collect::<Result<Vec<_>, _>>()?;

    for ((package, scope), proposal) in packages.into_iter().zip(&scopes).zip(proposals) {
        let own = history
            .iter()
            .filter(|evidence| evidence.plan().package == package.name);
        let history = own.flat_map(Evidence::history).collect();
        // What a run has learned stays. A plan that cannot be read is written anew.
        let earlier = plan::load(workspace, package).ok().flatten();
        let earlier = earlier
            .map(|frozen| Steering::of(&frozen.plan))
            .unwrap_or_default();
        let plan = plan::make(
            scope,
            config,
            Steering {
                budget: args.budget,
                history,
                proposal,
                ..earlier
            },
        )?;
        if args.budget.is_some_and(|budget| budget > plan.budget) {
            let message = format!(
                "the policy's budget is {}, and `--budget` cannot raise it",
                plan.budget
            );
            bail!(
                Diagnostic::fatal("usage", message)
                    .help("set `budget` under `[plan]` in adversarial.toml")
            );
        }
        let (frozen, path) = (Frozen::new(plan), plan::path_of(package));
        let verb = match args.dry_run {
            true => "Planned",
            false if files::write(&path, &frozen.to_text())? => "Wrote",
            false => "Unchanged",
        };
        context.status(
            verb,
            format_args!("{} ({:.12})", workspace.relative(&path), frozen.sha256),
        );
        terminal::print(Summary {
            plan: &frozen.plan,
            scope,
            assessment,
            all: args.all,
        })?;
        if !has_fixture(&analysis, package) && config.service.is_none() {
            let message = format!(
                "`{}` has no fixture and no `[service]`, so nothing runs its plan",
                package.name
            );
            let help = "`cargo adversarial run` prints a table to start from";
            context.diagnose(&[Diagnostic::warning("unused-plan", message).help(help)]);
        }
    }
    Ok(Exit::Done)
}

fn has_fixture(analysis: &Analysis, package: &Package) -> bool {
    analysis
        .harnesses
        .iter()
        .any(|it| it.registers_fixture && it.id.package == package.name)
}

/// Those that have a fixture or a plan. Failing that, the one that has HTTP operations.
fn packages<'a>(analysis: &'a Analysis, context: &Context) -> Result<Vec<&'a Package>> {
    let selected = || {
        analysis
            .workspace
            .packages
            .iter()
            .filter(|it| context.selects(&it.name))
    };
    let is_named = |package: &Package| context.packages.contains(&package.name);
    let is_set_up = |it: &&Package| has_fixture(analysis, it) || plan::path_of(it).exists();
    let serves = |package: &&Package| {
        let mut operations = analysis.assessment.operations().iter();
        operations.any(|it| it.package == package.name && it.transport == Transport::Http)
    };
    let set_up =
        Vec::from_iter(selected().filter(|it| is_set_up(it) || is_named(it) && serves(it)));
    if !set_up.is_empty() {
        return Ok(set_up);
    }
    match Vec::from_iter(selected().filter(serves))[..] {
        [only] => Ok(vec![only]),
        [] => bail!(
            Diagnostic::fatal("plan", "there are no HTTP operations to plan")
                .help("a plan sends requests: test plain functions with `cargo adversarial stub`")
        ),
        [first, ..] => bail!(
            Diagnostic::fatal(
                "plan",
                "several packages have HTTP operations, and none has a fixture"
            )
            .help(format!(
                "name the one whose tests build the service, such as `-p {}`",
                first.name
            ))
        ),
    }
}
