//! `cargo adversarial report`.

use adversarial_core::assessment::Filter;
use anyhow::Result;

use crate::context::{Context, Exit};
use crate::formats::Output;

/// Show the totals, and what to do first (the default)
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial report                    One screen
  cargo adversarial report list_contacts      Every case of one operation
  cargo adversarial report wrong-tenant       One kind, wherever it applies
  cargo adversarial report 'api::*/limit'     An id with wildcards, or with parts left out
  cargo adversarial report anonymous@Session  A gap that one guard or one type causes
  cargo adversarial report src/api.rs         The operations of one file
  cargo adversarial report --format html -o report.html")]
pub struct Args {
    /// An operation, a kind, an id, a shared gap, a `Type::field` or a file
    pub filter: Option<Filter>,
    #[command(flatten)]
    pub output: Output,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let analysis = context.analyze_once()?;
    if let Some(filter) = &args.filter {
        filter
            .check(&analysis.assessment)
            .inspect_err(|_| context.diagnose_fatal(&analysis))?;
    }
    args.output
        .emit_only(args.filter.as_ref(), &analysis, context)
}
