//! `cargo adversarial generators render`.

use std::path::Path;

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::generator::{Definition, Library, RenderError, Scenario, Section, Syntax};
use adversarial_core::text::nearest;
use adversarial_core::text::{Printable, shell_word};
use anyhow::{Result, bail};

use super::check::library_of;
use crate::context::{Context, Exit};
use crate::{formats, terminal};

/// Fill a generator's template with values, and print the scenario
#[derive(clap::Args)]
pub struct Args {
    /// A generator's id, or its file
    id: String,
    /// The value of a variable
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment, num_args = 1..)]
    values: Vec<(String, String)>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Yaml,
    Json,
    Markdown,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected `NAME=VALUE`")?;
    Ok((name.into(), value.into()))
}

pub fn run(Args { id, values, format }: Args, context: &Context) -> Result<Exit> {
    let is_file = Syntax::of(Path::new(&id)).is_some();
    let library = if is_file {
        library_of(&[id.as_str().into()])?
    } else {
        let (workspace, config) = context.load()?;
        Library::load(&workspace.root, &config)
    };
    let of_file = library
        .generators
        .last()
        .filter(|it| is_file && !it.is_built_in);
    let Some(generator) = of_file.or_else(|| library.find(&id)) else {
        // It may be one of those that did not load.
        context.diagnose(&library.diagnostics);
        let ids = library
            .generators
            .iter()
            .map(|generator| &generator.definition.id);
        let help = nearest(&id, ids)
            .filter(|_| !is_file)
            .map(|id| format!("the nearest is `{id}`"));
        bail!(Diagnostic {
            help,
            ..Diagnostic::fatal("usage", format!("`{id}` is no valid generator"))
        });
    };

    let definition = &generator.definition;
    let values = values
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .collect();
    let scenario = definition
        .render(&values)
        .map_err(|error| explained(definition, &error))?;
    let text = match format {
        Format::Text => scenario
            .to_string()
            .lines()
            .map(|line| format!("{}\n", Printable(line)))
            .collect(),
        Format::Yaml => serde_saphyr::to_string(&scenario)?,
        Format::Json => formats::json(&scenario)?,
        Format::Markdown => markdown(&scenario),
    };
    terminal::print_bytes(text.as_bytes())?;
    Ok(Exit::Done)
}

fn explained(definition: &Definition, error: &RenderError) -> Diagnostic {
    let diagnostic = Diagnostic::fatal("usage", error.to_string());
    let RenderError::Missing(names) = error else {
        return diagnostic;
    };
    let flags = names.iter().map(|name| {
        let variable = definition.variable(name);
        let example = variable.and_then(|it| it.values.iter().chain(&it.examples).next());
        format!(
            "--set {}",
            shell_word(&format!("{name}={}", example.map_or("VALUE", |it| &it.0)))
        )
    });
    diagnostic.help(format!("add {}", flags.collect::<Vec<_>>().join(" ")))
}

fn markdown(scenario: &Scenario) -> String {
    let mut text = format!("# {}\n", escaped(&scenario.title));
    for Section {
        heading,
        bullets,
        lines,
    } in scenario.sections()
    {
        text += &format!("\n## {heading}\n\n");
        text.extend(
            bullets
                .iter()
                .zip(lines)
                .map(|(bullet, line)| format!("{bullet}{}\n", escaped(&line))),
        );
    }
    text
}

/// A line of prose in which nothing is markup: no tag, link, emphasis, heading or list.
fn escaped(line: &str) -> String {
    let line = Printable(line).to_string();
    let lead = line
        .find(|c: char| !c.is_ascii_digit() && c != ' ')
        .unwrap_or(0);
    let mut text = String::new();
    for (at, character) in line.char_indices() {
        let opens_block = at == lead && "-+.)=".contains(character);
        if opens_block || "\\`*_[]<>&#|~!$".contains(character) {
            text.push('\\');
        }
        text.push(character);
    }
    text
}
