//! The formats of a report, one file each, and the flags that choose one.

mod finding;
mod github;
mod gitlab;
pub mod html;
mod junit;
mod markdown;
mod sarif;
pub mod text;

use std::path::PathBuf;

use adversarial_core::assessment::{Filter, View};
use adversarial_core::diagnostic::Level;
use adversarial_core::pipeline::Analysis;
use anyhow::Result;
use serde::Serialize;

pub use self::finding::with_help;
use self::text::Text;
use crate::context::{Context, Exit};
use crate::files;
use crate::problems::Problems;
use crate::terminal::{self};

// The flags of every command that prints an assessment.
#[derive(clap::Args, Default, PartialEq)]
pub struct Output {
    /// List every case, and not only the worst
    #[arg(long)]
    pub all: bool,
    /// The report's format
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

/// The formats of a report.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// Every operation, case and diagnostic
    Json,
    /// One page that loads nothing
    Html,
    /// For a pull-request comment
    Markdown,
    /// GitHub Actions: annotations, and the job summary
    Github,
    /// GitLab Code Quality
    Gitlab,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, where a case that is not assessed is skipped
    Junit,
}

impl Output {
    /// Prints the diagnostics and the report. The exit is that of the gate, if one was applied.
    pub fn emit(&self, analysis: &Analysis, context: &Context) -> Result<Exit> {
        self.emit_only(None, analysis, context)
    }

    /// The same, for the cases that a filter lets through.
    pub fn emit_only(
        &self,
        filter: Option<&Filter>,
        analysis: &Analysis,
        context: &Context,
    ) -> Result<Exit> {
        let assessment = &analysis.assessment;
        let view = View {
            filter,
            all: self.all,
            ..analysis.view()
        };
        // Annotations already put the diagnostics in the log, and escaped.
        if self.format != Format::Github || self.output.is_some() {
            let mut diagnostics = assessment.diagnostics.clone();
            diagnostics.retain(|diagnostic| !context.quiet || diagnostic.level != Level::Warning);
            terminal::eprint(Problems {
                diagnostics: &diagnostics,
                quotes_source: true,
                all: self.all,
            });
        }
        match (&self.output, self.format) {
            (None, Format::Text) => terminal::print(Text(view))?,
            (None, format) => terminal::print_bytes(format.render(view, analysis)?.as_bytes())?,
            (Some(path), format) => {
                files::write_output(path, format.render(view, analysis)?.as_bytes())?;
                context.status(
                    "Wrote",
                    format_args!("{} ({})", path.display(), view.summary()),
                );
            }
        }
        let is_shown = self.output.is_none() && self.format == Format::Text;
        if let Some(verdict) = view.verdict().filter(|_| !is_shown && !context.quiet) {
            terminal::eprint(format_args!("{verdict}\n"));
        }
        Ok(match Exit::after(&assessment.diagnostics) {
            Exit::Incomplete => Exit::Incomplete,
            _ if assessment.gate().is_some() && !assessment.holds() => Exit::GateFailed,
            _ => Exit::Done,
        })
    }
}

impl Format {
    fn render(self, view: View, analysis: &Analysis) -> Result<String> {
        let root = &analysis.workspace.root;
        match self {
            Self::Text => Ok(terminal::plain(Text(view))),
            Self::Json => json(&view.json()),
            Self::Html => html::render(view, root),
            Self::Markdown => Ok(markdown::Markdown(view).to_string()),
            Self::Github => github::render(view, root),
            Self::Gitlab => json(&gitlab::issues(view, root)),
            Self::Sarif => json(&sarif::log(view, root)),
            Self::Junit => junit::render(view),
        }
    }
}

/// Indented JSON that ends its last line.
pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}
