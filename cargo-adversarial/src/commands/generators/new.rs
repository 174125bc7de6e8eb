//! `cargo adversarial generators new`.

use adversarial_core::case::Strategy;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::generator::{FOLDER, Library, Syntax};
use anyhow::{Result, bail};

use crate::context::{Context, Exit};
use crate::{files, terminal};

/// Write a valid draft to edit
#[derive(clap::Args)]
pub struct Args {
    /// The kind of case that it is to give, such as `currency-mismatch`
    name: String,
    /// Its line of attack: boundary, mutation, idor, privilege_escalation, state_transition,
    /// race_condition, injection, bypass, denial, confusion, replay or forgery
    #[arg(long, default_value = "mutation")]
    strategy: Strategy,
    /// The language to write it in
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Yaml,
    Toml,
}

pub fn run(
    Args {
        name,
        strategy,
        format,
    }: Args,
    context: &Context,
) -> Result<Exit> {
    let _lock = context.lock()?;
    let (workspace, config) = context.load()?;
    let (syntax, ending) = match format {
        Format::Yaml => (Syntax::Yaml, "yaml"),
        Format::Toml => (Syntax::Toml, "toml"),
    };
    let draft = Library::load(&workspace.root, &config).draft(&name, strategy, syntax)?;

    let file = format!("{FOLDER}/{}.{ending}", draft.kind);
    let path = workspace.root.join(&file);
    if path.symlink_metadata().is_ok() {
        let taken = Diagnostic::fatal("usage", format!("`{file}` already exists"));
        bail!(taken.help("edit that file, or choose another name"));
    }
    files::write(&path, &draft.text)?;
    context.status("Created", format_args!("{file} ({})", draft.id));
    if !context.quiet {
        terminal::print("Edit it, then run `cargo adversarial generators check`.\n")?;
    }
    Ok(Exit::Done)
}
