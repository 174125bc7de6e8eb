//! `cargo adversarial generators suggest`.

use std::fmt::Write;

use adversarial_core::assessment::Entry;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::generator::{Generator, Library, Status};
use adversarial_core::operation::{Names, Operation};
use adversarial_core::scan::Options;
use adversarial_core::text::Printable;
use adversarial_core::text::nearest;
use anyhow::{Result, bail};

use crate::context::{Context, Exit};
use crate::terminal::{self, PALETTE};

/// Show the generators that fit an operation, and why your others do not
#[derive(clap::Args)]
pub struct Args {
    /// Any unique suffix of the operation's path
    operation: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let analysis = context.analyze(Options::default())?;
    context.diagnose_fatal(&analysis);
    let assessment = &analysis.assessment;
    let index = find(&args.operation, assessment.operations())?;
    let operation = &assessment.operations()[index];
    let library = Library::load(&analysis.workspace.root, &analysis.config);

    let (mut fitting, mut others) = (Vec::new(), Vec::new());
    for generator in &library.generators {
        let own = assessment
            .entries_of(index)
            .filter(|it| it.case.kind.comes_from(generator));
        let entries: Vec<_> = own.collect();
        match entries.iter().map(|entry| entry.case.severity).max() {
            Some(worst) => fitting.push((worst, generator, entries)),
            None if !generator.is_built_in => others.push(generator),
            None => {}
        }
    }
    fitting.sort_by_key(|&(worst, generator, _)| (generator.is_built_in, std::cmp::Reverse(worst)));

    let mut text = format!("Generators for {}:\n\n", Printable(&operation.name));
    for (_, generator, entries) in &fitting {
        text += &heading(generator);
        text.extend(entries.iter().map(case_line));
    }
    if fitting.is_empty() {
        text += "None fits it.\n";
    }
    if !others.is_empty() {
        text += "\nYour generators that do not fit it:\n\n";
    }
    for generator in others {
        let why = analysis.generators.objection(generator, operation);
        writeln!(text, "{}  {}", heading(generator), Printable(why))?;
    }
    terminal::print(text)?;
    Ok(if assessment.is_complete() {
        Exit::Done
    } else {
        Exit::Incomplete
    })
}

fn find(name: &str, operations: &[Operation]) -> Result<usize> {
    let (message, help) = match Names::new(operations).candidates(name) {
        [only] => return Ok(*only),
        [] => {
            let nearest = nearest(name, operations.iter().map(|operation| &operation.name));
            (
                "names no operation",
                nearest.map(|nearest| format!("the nearest is `{nearest}`")),
            )
        }
        several => {
            let names: Vec<_> = several
                .iter()
                .map(|&at| operations[at].name.as_str())
                .collect();
            (
                "names several operations",
                Some(format!("write one of {}", names.join(", "))),
            )
        }
    };
    bail!(Diagnostic {
        help,
        ..Diagnostic::fatal("usage", format!("`{name}` {message}"))
    })
}

fn heading(generator: &Generator) -> String {
    let (definition, strong) = (&generator.definition, PALETTE.strong);
    let status = match definition.status {
        Status::Active => String::new(),
        other => format!(" ({other})"),
    };
    format!(
        "{strong}{}{strong:#}  {}{status}\n",
        definition.id,
        Printable(definition.name.trim())
    )
}

fn case_line(entry: &Entry<'_>) -> String {
    let (severity, status) = (entry.case.severity, entry.status().to_string());
    format!("  {severity:8}  {status:12}  {}\n", Printable(entry.id()))
}
