//! `cargo adversarial generators list`.

use adversarial_core::case::Strategy;
use adversarial_core::generator::{Generator, Generators, Library, Status};
use adversarial_core::text::Printable;
use anyhow::Result;
use serde::Serialize;

use crate::context::{Context, Exit};
use crate::formats;
use crate::terminal::{self, PALETTE};

/// Show every generator, with its status and the kinds that it gives
#[derive(clap::Args)]
pub struct Args {
    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    name: &'a str,
    strategy: Option<Strategy>,
    status: Status,
    /// None for a built-in one.
    file: Option<&'a str>,
    replaced_by: Option<&'a str>,
    kinds: Vec<&'a str>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (workspace, config) = context.load()?;
    let library = Library::load(&workspace.root, &config);
    let (generators, diagnostics) = Generators::new(&library, &config);
    let rows: Vec<_> = library
        .generators
        .iter()
        .map(|it| Row::of(it, &library, &generators))
        .collect();
    match args.format {
        Format::Text => terminal::print(table(&rows))?,
        Format::Json => {
            let list = serde_json::json!({ "schema": 1, "generators": rows });
            terminal::print_bytes(formats::json(&list)?.as_bytes())?;
        }
    }
    Ok(context.diagnose(&diagnostics))
}

impl<'a> Row<'a> {
    fn of(generator: &'a Generator, library: &'a Library, generators: &'a Generators) -> Self {
        let definition = &generator.definition;
        let own = generators
            .kinds()
            .iter()
            .filter(|kind| kind.comes_from(generator));
        let mut kinds: Vec<_> = own.map(|kind| &*kind.name).collect();
        kinds.sort_unstable();
        kinds.dedup();
        Self {
            id: &definition.id,
            name: &definition.name,
            strategy: definition.strategy,
            status: definition.status,
            file: (!generator.is_built_in).then_some(&generator.file),
            replaced_by: library
                .replacement(generator)
                .map(|it| it.definition.id.as_str()),
            kinds,
        }
    }

    fn gives(&self) -> String {
        match (self.replaced_by, &self.kinds[..]) {
            (Some(_), _) => "(replaced)".into(),
            (_, []) => "(no cases)".into(),
            (_, [only]) => (*only).into(),
            (_, [first, rest @ ..]) => format!("{first} +{}", rest.len()),
        }
    }
}

/// The project's own come last, where the prompt is.
fn table(rows: &[Row<'_>]) -> String {
    let (strong, faint) = (PALETTE.strong, PALETTE.faint);
    let id_width = rows.iter().map(|row| row.id.len()).max().unwrap_or(0);
    let kind_width = rows.iter().map(|row| row.gives().len()).max().unwrap_or(0);
    let line = |row: &Row<'_>| {
        let (id, status, gives) = (row.id, row.status.to_string(), row.gives());
        let file = row
            .file
            .map(|file| format!("  {faint}{}{faint:#}", Printable(file)));
        let (name, file) = (Printable(row.name.trim()), file.unwrap_or_default());
        format!(
            "{strong}{id:id_width$}{strong:#}  {status:10}  {gives:kind_width$}  {name}{file}\n"
        )
    };
    rows.iter().map(line).collect()
}
