//! Markdown that fits a pull-request comment, which GitHub ends at 65,536 characters.

use std::fmt::{self, Display, Formatter, Write};

use adversarial_core::assessment::{Entry, Gap, Summary, View};
use adversarial_core::case::Severity;
use adversarial_core::text::{Count, Printable, clip, count};

use super::finding::predicament;
use crate::problems::Problems;

/// How many characters the table of gaps and the diagnostics may each take.
const ROOM: usize = 24_000;
/// How many rows a reviewer is shown unasked.
const ROWS: usize = 25;
/// How many characters of the user's text go into one cell.
const CELL: usize = 200;

pub struct Markdown<'a>(pub View<'a>);

impl Display for Markdown<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(view) = *self;
        let summary = view.summary();
        writeln!(f, "### cargo adversarial\n")?;
        if let Some(verdict) = view.verdict() {
            writeln!(f, "**{verdict}**\n")?;
        }
        match summary.operations {
            0 => writeln!(f, "NOT ASSESSED: no operations were found.")?,
            _ => writeln!(f, "{summary}.")?,
        }
        problems(f, view)?;
        gaps(f, view)?;
        totals(f, view)
    }
}

fn problems(f: &mut Formatter, view: View) -> fmt::Result {
    let diagnostics = &view.assessment.diagnostics;
    let text = crate::terminal::plain(Problems {
        diagnostics,
        all: view.all,
    });
    if text.is_empty() {
        return Ok(());
    }
    // No line starts with the user's text, so none can close the fence.
    writeln!(f, "\n```text\n{}\n```", clip(text.trim_end(), ROOM))
}

fn gaps(f: &mut Formatter, view: View) -> fmt::Result {
    let findings = view.findings();
    let gaps = Gap::group(&findings);
    let Some(first) = gaps.first().map(Gap::first) else {
        return Ok(());
    };
    let asked = view.all || view.filter.is_some();
    let by_site = asked || gaps.iter().map(|gap| gap.sites.len()).sum::<usize>() <= ROWS;
    let rows = gaps.iter().flat_map(|gap| {
        gap.sites
            .iter()
            .take(if by_site { usize::MAX } else { 1 })
            .map(move |site| {
                let cases = if by_site {
                    site.cases.len()
                } else {
                    gap.cases()
                };
                (
                    site.cases[0],
                    cases,
                    site.shared_field().filter(|_| site.cases.len() == cases),
                )
            })
    });
    writeln!(
        f,
        "\n| Severity | Case | Input | Where |\n|---|---|---|---|"
    )?;
    let (mut room, mut left) = (ROOM, findings.len());
    for (entry, cases, field) in rows.take(if asked { usize::MAX } else { ROWS }) {
        let row = row(entry, cases, field);
        let Some(rest) = room.checked_sub(row.len()) else {
            break;
        };
        (room, left) = (rest, left - cases);
        writeln!(f, "{row}")?;
    }
    if left > 0 {
        writeln!(f, "\nNot shown: {}.", count(left, "case"))?;
    }
    let command = crate::invocation::command(["explain", &first.id()]);
    writeln!(
        f,
        "\nTo see why a case matters and how to test it: {}",
        Code(&command)
    )
}

fn row(entry: Entry, cases: usize, field: Option<&str>) -> String {
    let Entry {
        case, operation, ..
    } = entry;
    let others = match (cases - 1, field) {
        (0, _) => String::new(),
        (others, Some(field)) => format!(", like {} more on {}", Count(others), Code(field)),
        (others, None) => format!(", like {} more of its kind", Count(others)),
    };
    format!(
        "| {} | {} {}{others} | {} | {} |",
        case.severity,
        Code(&entry.id()),
        predicament(entry),
        Code(&case.input_text(operation)),
        Code(&operation.location.to_string()),
    )
}

fn totals(f: &mut Formatter, view: View) -> fmt::Result {
    if view.entries().next().is_none() {
        return Ok(());
    }
    writeln!(f, "\n<details><summary>By severity</summary>\n")?;
    for &severity in Severity::ALL.iter().rev() {
        let summary = Summary::of(
            view.entries()
                .filter(|entry| entry.case.severity == severity),
        );
        if summary.cases > 0 {
            writeln!(f, "- **{severity}**: {summary}")?;
        }
    }
    writeln!(f, "\n</details>")
}

/// The user's text as code, where it can be no link, mention, tag or end of a cell.
struct Code<'a>(&'a str);

impl Display for Code<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = Printable(clip(self.0, CELL)).to_string();
        if !text.is_empty() && !text.contains(['`', '|', '\\', '<']) {
            return write!(f, "`{text}`");
        }
        f.write_str("<code>")?;
        for c in text.chars() {
            if c.is_ascii_punctuation() {
                write!(f, "&#{};", u32::from(c))?
            } else {
                f.write_char(c)?
            }
        }
        f.write_str("</code>")
    }
}
