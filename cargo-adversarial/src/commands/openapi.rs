//! `cargo adversarial openapi`.

use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::scan::Options;
use anyhow::{Result, bail};

use crate::context::{Context, Exit};
use crate::openapi::Document;
use crate::{formats, terminal};

/// Print an OpenAPI 3.1 description of the HTTP operations
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial openapi > openapi.json            For Schemathesis, ZAP or a client generator
  cargo adversarial openapi -p api > openapi.json     One service of a workspace")]
pub struct Args {}

pub fn run(Args {}: Args, context: &Context) -> Result<Exit> {
    let analysis = context.analyze(Options {
        list_responses: true,
        ..Options::default()
    })?;
    context.diagnose_fatal(&analysis);
    let operations = analysis.assessment.operations().iter();
    let document = Document::of(operations.filter(|operation| context.selects(&operation.package)));
    if document.is_empty() {
        let none = Diagnostic::fatal("no-operations", "no HTTP operation was found");
        bail!(none.help("docs/discovery.md says which handlers are found"));
    }
    let warnings = document.left_out.iter().map(|left_out| {
        let message = format!("`{}` is left out: {}", left_out.operation, left_out.reason);
        Diagnostic::warning("openapi", message)
    });
    context.diagnose(&Vec::from_iter(warnings));
    terminal::print_bytes(formats::json(&document)?.as_bytes())?;
    let mut diagnostics = analysis.assessment.diagnostics.iter();
    Ok(
        match diagnostics.any(|diagnostic| diagnostic.level == Level::Fatal) {
            true => Exit::Incomplete,
            false => Exit::Done,
        },
    )
}
