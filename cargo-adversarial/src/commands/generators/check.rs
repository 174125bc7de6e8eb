//! `cargo adversarial generators check`.

use std::env;
use std::path::PathBuf;

use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::generator::{FOLDER, Library};
use adversarial_core::text::count;
use anyhow::{Result, bail};

use crate::context::{Context, Exit};
use crate::terminal;

/// Validate generators, try their examples, and warn of common mistakes
#[derive(clap::Args)]
pub struct Args {
    /// Files or folders, checked as one set. Without any, the workspace's own generators
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(Args { paths }: Args, context: &Context) -> Result<Exit> {
    let library = if paths.is_empty() {
        let (workspace, config) = context.load()?;
        Library::load(&workspace.root, &config)
    } else {
        library_of(&paths)?
    };

    let all: Vec<_> = library
        .generators
        .iter()
        .map(|generator| &**generator)
        .collect();
    let own: Vec<_> = all
        .iter()
        .filter(|generator| !generator.is_built_in)
        .collect();
    let mut diagnostics = library.diagnostics.clone();
    diagnostics.extend(own.iter().flat_map(|generator| generator.advice(&all)));
    if own.is_empty() && diagnostics.is_empty() {
        terminal::print(format_args!(
            "No generators in {FOLDER}. Start one with `cargo adversarial generators new NAME`.\n"
        ))?;
        return Ok(Exit::Done);
    }

    let exit = context.diagnose(&diagnostics);
    let examples = own
        .iter()
        .map(|generator| generator.definition.examples.len())
        .sum();
    let warnings = diagnostics
        .iter()
        .filter(|it| it.level == Level::Warning)
        .count();
    terminal::print(format_args!(
        "{}, {} rendered, {}, {}\n",
        count(own.len(), "valid generator"),
        count(examples, "example"),
        count(diagnostics.len() - warnings, "error"),
        count(warnings, "warning"),
    ))?;
    Ok(exit)
}

/// The generators at these paths. It needs no workspace, so a shared folder can check itself.
pub(super) fn library_of(paths: &[PathBuf]) -> Result<Library> {
    let mut library = Library::built_in(&env::current_dir()?);
    let built_in = library.generators.len();
    for path in paths {
        if !path.exists() {
            bail!("there is no file or folder `{}`", path.display());
        }
        library.add_path(path);
    }
    if library.generators.len() == built_in && library.diagnostics.is_empty() {
        let nothing = Diagnostic::fatal("usage", "there is no generator to check there");
        bail!(nothing.help("a generator's file ends in .yaml, .yml or .toml"));
    }
    Ok(library)
}
