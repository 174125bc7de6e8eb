//! `cargo adversarial explain`.

use adversarial_core::assessment::{Assessment, Filter, Summary, View};
use adversarial_core::generator::Generators;
use adversarial_core::scan::Options;
use anyhow::Result;

use crate::context::{Context, Exit};
use crate::formats::text::{CaseText, Next, OperationText, Text};
use crate::message::printable_lines;
use crate::terminal;

/// Say why a case exists and how to test it, or all that is known about an operation
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial explain list_contacts/ids/over-max    One case: input, outcome and reason
  cargo adversarial explain list_contacts                 Its facts, and what each was read from
  cargo adversarial explain wrong-tenant                  A kind, and where it applies")]
pub struct Args {
    /// A case id, a kind or an operation
    #[arg(value_name = "ID|KIND|OPERATION")]
    subject: Filter,
}

pub fn run(Args { subject }: Args, context: &Context) -> Result<Exit> {
    let name = subject.to_string();
    let analysis = match context.analyze(Options::default()) {
        Ok(analysis) => analysis,
        // A built-in kind can be looked up anywhere.
        Err(error) => {
            let kind = Generators::built_in().explain(&name).ok_or(error)?;
            terminal::print(printable_lines(&kind) + "\n")?;
            return Ok(Exit::Done);
        }
    };
    context.diagnose_fatal(&analysis);
    let assessment = &analysis.assessment;
    let kind = analysis
        .generators
        .explain(&name)
        .map(|text| printable_lines(&text) + "\n" + &reach(&name, assessment));
    let operations = assessment.operations_named(&name).into_iter();
    let mut texts: Vec<_> = operations
        .map(|index| OperationText(analysis.view(), index).to_string())
        .chain(kind)
        .collect();
    if texts.is_empty() {
        subject.check(assessment)?;
        let view = View {
            filter: Some(&subject),
            ..analysis.view()
        };
        texts.push(
            match (
                assessment.get(&name),
                &view.entries().take(2).collect::<Vec<_>>()[..],
            ) {
                (Some(only), _) | (None, &[only]) => CaseText(only).to_string(),
                _ => Text(view).to_string(),
            },
        );
    }
    terminal::print(texts.join("\n"))?;
    Ok(if assessment.is_complete() {
        Exit::Done
    } else {
        Exit::Incomplete
    })
}

/// How a kind stands in this workspace.
fn reach(kind: &str, assessment: &Assessment) -> String {
    let of_kind = assessment
        .entries()
        .filter(|entry| entry.case.kind_names().any(|name| name == kind));
    match Summary::of(of_kind) {
        Summary { cases: 0, .. } => "\nIt applies to no operation here.\n".into(),
        summary => {
            let mut next = Next::default();
            next.add(["report", kind], "list its cases");
            format!("\nHere: {summary}\n{next}")
        }
    }
}
