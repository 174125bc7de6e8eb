//! `cargo adversarial init`.

use std::path::Path;

use adversarial_core::assessment::{Baseline, Gate};
use adversarial_core::config::{self, Config};
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::text::{Printable, count, shell_word};
use anyhow::Result;

use super::baseline::require_sound;
use crate::context::{Context, Exit};
use crate::{files, terminal};

/// Set a project up: write adversarial.toml, and accept today's gaps in a baseline
#[derive(clap::Args)]
#[command(after_help = "\
Afterwards `cargo adversarial check` passes, and fails on each new gap.
A file that is already there is left as it is.")]
pub struct Args {}

pub fn run(Args {}: Args, context: &Context) -> Result<Exit> {
    let _lock = context.lock()?;
    let mut analysis = context.analyze(Options::default())?;
    require_sound(&analysis, context)?;
    let root = analysis.workspace.root.clone();
    let folders = analysis.foreign_test_folders.clone();

    if root.join(config::FILE).exists() {
        context.status("Kept", config::FILE);
        if !folders.is_empty() {
            let advice = "to count claims there, add them to `[claims] paths`";
            context.status(
                "Found",
                format_args!("tests in {}: {advice}", folders.join(", ")),
            );
        }
    } else {
        let text = configuration(&folders);
        files::write(&root.join(config::FILE), &text)?;
        context.status("Created", config::FILE);
        if !folders.is_empty() {
            context.status(
                "Found",
                format_args!(
                    "tests in {}, now under `[claims] paths`",
                    folders.join(", ")
                ),
            );
            // Comments there may already claim cases, which must stay out of the baseline.
            analysis = Analysis::of(analysis.workspace, Config::parse(text)?, Options::default());
            context.narrow(&mut analysis.assessment);
            require_sound(&analysis, context)?;
        }
    }

    let (assessment, deny) = (&mut analysis.assessment, analysis.config.gate.deny);
    if assessment.drift().is_some() {
        context.status("Kept", Baseline::FILE);
    } else {
        let baseline =
            assessment.pruned_baseline(|entry| entry.is_open(deny) || entry.is_new_finding());
        files::write(&root.join(Baseline::FILE), &baseline.to_string())?;
        let gaps = count(baseline.ids().len(), "gap");
        context.status(
            "Created",
            format_args!(
                "{}, which accepts {gaps} at {deny} or above",
                Baseline::FILE
            ),
        );
        assessment.accept(&baseline);
    }
    assessment.apply(Gate::denying(deny));
    let outlook = match assessment.holds() {
        true => "`cargo adversarial check` now passes, and fails on each new gap",
        false => "`cargo adversarial check` does not pass yet: run it to see why",
    };
    terminal::print(format_args!(
        "\n{}\n{outlook}.\n\n{}",
        assessment.summary(),
        ci_step(&root)
    ))?;
    Ok(Exit::Done)
}

fn configuration(folders: &[String]) -> String {
    let claims = match folders {
        [] => "# [claims]\n# paths = [\"e2e\"]".to_owned(),
        _ => format!("[claims]\npaths = {}", toml_edit::Array::from_iter(folders)),
    };
    include_str!("adversarial.toml")
        .replace("\r\n", "\n")
        .replace("{claims}", &claims)
}

/// The step for the CI service that the repository shows signs of.
fn ci_step(root: &Path) -> String {
    let repository = files::repository_of(root);
    let manifest = match root
        .strip_prefix(repository)
        .ok()
        .filter(|folder| folder.iter().count() > 0)
    {
        None => String::new(),
        Some(folder) => {
            let path = folder
                .join("Cargo.toml")
                .to_string_lossy()
                .replace('\\', "/");
            format!(" --manifest-path {}", Printable(shell_word(&path)))
        }
    };
    let check = format!("cargo adversarial check{manifest}");
    if repository.join(".gitlab-ci.yml").exists() {
        format!(
            "Commit both files, install cargo-adversarial in CI, and add to .gitlab-ci.yml:\n\n\
             adversarial:\n  script:\n    - {check} --format gitlab --output adversarial.json\n  \
             artifacts:\n    when: always\n    reports:\n      codequality: adversarial.json\n"
        )
    } else {
        format!(
            "Commit both files, install cargo-adversarial in CI, and add this step:\n\n\
             - run: {check} --format github\n"
        )
    }
}
