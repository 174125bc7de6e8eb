//! GitHub Actions: workflow commands that annotate lines, and the job summary.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use adversarial_core::assessment::View;
use adversarial_core::diagnostic::Level;
use adversarial_core::text::{Printable, count};
use anyhow::{Context, Result};

use super::finding::{Finding, Subject};
use super::markdown::Markdown;

/// GitHub shows this many annotations of each level for one step, and drops the rest unsaid.
const ANNOTATIONS: usize = 10;
/// How many findings one annotation spells out.
const LISTED: usize = 10;

/// The workflow commands. In a job, this also adds to its summary.
pub fn render(view: View, root: &Path) -> Result<String> {
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let summary = OpenOptions::new().create(true).append(true).open(path);
        (summary.and_then(|mut file| writeln!(file, "{}", Markdown(view))))
            .context("cannot write the job summary")?;
    }
    let findings = Finding::all(view, root);
    let mut commands = String::new();
    let mut left_out = 0;
    for level in ["error", "warning"] {
        let mut lines: Vec<Vec<&Finding>> = Vec::new();
        for finding in findings
            .iter()
            .filter(|finding| level_of(finding.subject) == level)
        {
            let same = |line: &&mut Vec<&Finding>| {
                (&line[0].file, line[0].line) == (&finding.file, finding.line)
            };
            let room = lines.len() < ANNOTATIONS;
            match lines.iter_mut().find(same) {
                Some(line) => line.push(finding),
                None if room => lines.push(vec![finding]),
                None => left_out += 1,
            }
        }
        commands.extend(lines.iter().map(|line| annotation(level, line)));
    }
    let rest = match left_out {
        0 => String::new(),
        _ => format!(
            ". No room to annotate {}: see the job summary",
            count(left_out, "finding")
        ),
    };
    Ok(format!(
        "{commands}::notice title=cargo adversarial::{}{rest}\n",
        view.summary()
    ))
}

fn level_of(subject: Subject) -> &'static str {
    match subject {
        Subject::Diagnostic(diagnostic) if diagnostic.level != Level::Warning => "error",
        Subject::Case(entry) if entry.breach().is_some() => "error",
        _ => "warning",
    }
}

/// One annotation for all the findings on a line, since there is room for so few.
fn annotation(level: &str, findings: &[&Finding]) -> String {
    let Finding {
        subject,
        file,
        line,
        ..
    } = findings[0];
    let title = match subject {
        Subject::Diagnostic(diagnostic) => diagnostic.code.to_owned(),
        Subject::Case(entry) => {
            format!(
                "{}: {} to test",
                entry.operation.name,
                count(findings.len(), "case")
            )
        }
    };
    let mut messages: Vec<_> = findings
        .iter()
        .take(LISTED)
        .map(|finding| finding.message.clone())
        .collect();
    if findings.len() > LISTED {
        messages.push(format!("And {} more.", findings.len() - LISTED));
    }
    let (file, title, message) = (property(file), property(&title), data(&messages.join("\n")));
    format!("::{level} file={file},line={line},title={title}::{message}\n")
}

fn data(text: &str) -> String {
    let lines = text
        .split('\n')
        .map(|line| Printable(line).to_string().replace('%', "%25"));
    lines.collect::<Vec<_>>().join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
