//! `cargo adversarial schema`.

use adversarial_core::assessment::json::Report;
use adversarial_core::config::Config;
use anyhow::Result;
use schemars::generate::SchemaSettings;

use crate::context::Exit;
use crate::{formats, terminal};

/// Print the JSON Schema of the report or the configuration
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cargo adversarial schema config > adversarial.schema.json    For an editor to check against")]
pub struct Args {
    /// What to describe
    subject: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// The output of `--format json`
    Report,
    /// adversarial.toml
    Config,
}

pub fn run(Args { subject }: Args) -> Result<Exit> {
    // TOML editors know no later draft.
    let settings = SchemaSettings::draft07();
    let schema = match subject {
        Subject::Report => settings
            .for_serialize()
            .into_generator()
            .into_root_schema_for::<Report>(),
        Subject::Config => settings.into_generator().into_root_schema_for::<Config>(),
    };
    terminal::print_bytes(formats::json(&schema)?.as_bytes())?;
    Ok(Exit::Done)
}
