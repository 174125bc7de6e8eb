//! Markdown that fits a pull-request comment, which GitHub ends at 65,536 characters.

use std::fmt::{self, Display, Formatter, Write};

use adversarial_core::assessment::{Entry, RunResults, RunTotals, Summary, Task, Urgency, View};
use adversarial_core::case::Severity;
use adversarial_core::text::{Printable, clip, count};

use super::finding::predicament;
use super::text;
use crate::problems::Problems;
use crate::{invocation, terminal};

/// How many characters the table of gaps and the diagnostics may each take.
const ROOM: usize = 16_000;
/// Up to this many cases get a row each unasked.
const ROWS: usize = 25;
/// With more, this many operations and as many shared gaps get one, for each urgency.
const TASKS: usize = 10;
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
        if let Some(results) = &view.assessment.run {
            run(f, results)?;
        }
        tasks(f, view)?;
        totals(f, view)
    }
}

fn problems(f: &mut Formatter, view: View) -> fmt::Result {
    let diagnostics = &view.assessment.diagnostics;
    let text = terminal::plain(Problems {
        diagnostics,
        all: view.all,
        quotes_source: false,
    });
    if text.is_empty() {
        return Ok(());
    }
    // No line starts with the user's text, so none can close the fence.
    writeln!(f, "\n```text\n{}\n```", clip(text.trim_end(), ROOM))
}

fn run(f: &mut Formatter, results: &RunResults) -> fmt::Result {
    let RunTotals {
        reached,
        operations,
        stopped,
        ..
    } = &results.totals;
    writeln!(
        f,
        "\nThe run reached {reached} of {}.",
        count(*operations, "operation")
    )?;
    if let Some(why) = stopped {
        writeln!(f, "**It stopped early**: {}", cell(why))?;
    }
    let findings = results
        .findings
        .iter()
        .map(|finding| (&finding.title, finding.cases.len()));
    titles(f, "finding", findings)?;
    let questions = results
        .questions
        .iter()
        .map(|question| (&question.title, question.cases.len()));
    titles(f, "question", questions)?;
    let unreached = results
        .unreached
        .iter()
        .map(|unreached| (&unreached.route, unreached.cases));
    titles(f, "unreached operation", unreached)
}

/// The first few of these, each with its number of cases.
fn titles<'a>(
    f: &mut Formatter,
    thing: &str,
    titles: impl ExactSizeIterator<Item = (&'a String, usize)>,
) -> fmt::Result {
    if titles.len() > 0 {
        writeln!(f, "\n**{}**\n", count(titles.len(), thing))?;
    }
    for (title, cases) in titles.take(TASKS) {
        writeln!(f, "- {} ({})", cell(title), count(cases, "case"))?;
    }
    Ok(())
}

fn tasks(f: &mut Formatter, view: View) -> fmt::Result {
    let tasks = view.tasks();
    let Some(first) = tasks.first().map(Task::first) else {
        return Ok(());
    };
    let mut left: usize = tasks.iter().map(|task| task.cases.len()).sum();
    let asked = view.all || view.filter.is_some();
    let by_case = asked || left <= ROWS;
    writeln!(f, "\n| Severity | What | Why | Where |\n|---|---|---|---|")?;
    let mut room = ROOM;
    // Operations come first, and are not to leave the shared gaps without a row.
    let alike =
        tasks.chunk_by(|a, b| (a.urgency, a.shared.is_some()) == (b.urgency, b.shared.is_some()));
    let shown = alike.flat_map(|tasks| tasks.iter().take(if by_case { usize::MAX } else { TASKS }));
    let rows = shown.flat_map(|task| match by_case {
        true => task
            .cases
            .iter()
            .map(|&entry| (case_row(view, entry), 1))
            .collect(),
        false => vec![(task_row(task), task.cases.len())],
    });
    for (row, cases) in rows {
        let Some(rest) = room.checked_sub(row.len()) else {
            break;
        };
        (room, left) = (rest, left - cases);
        writeln!(f, "{row}")?;
    }
    if left > 0 {
        writeln!(f, "\nNot shown: {}.", count(left, "case"))?;
    }
    if let Some((command, what)) = text::run(view, &tasks) {
        writeln!(f, "\n{} {what}, with no test to write.", Code(&command))?;
    }
    let command = invocation::command(["explain", &first.id()]);
    writeln!(
        f,
        "\nTo see why a case matters and how to test it: {}",
        Code(&command)
    )
}

fn case_row(view: View, entry: Entry) -> String {
    format!(
        "| {} | {} {} | {} | {} |",
        entry.case.severity,
        Code(&entry.id()),
        predicament(view, entry),
        cell(&entry.case.input_text(entry.operation)),
        cell(&entry.operation.location.to_string()),
    )
}

fn task_row(task: &Task) -> String {
    let Entry {
        case, operation, ..
    } = task.first();
    let (route, place) = match task.shared {
        Some(_) => (None, "one table-driven test".into()),
        None => (
            operation.routes.first(),
            cell(&operation.location.to_string()),
        ),
    };
    let route = route.map(|route| format!(" {}", cell(&route.to_string())));
    let mark = match task.urgency {
        Urgency::Failed | Urgency::KnownFailure => "**failed** ",
        Urgency::LostTest => "**lost test** ",
        Urgency::New => "**new** ",
        Urgency::Unproved => "**unproved** ",
        Urgency::Open | Urgency::Minor | Urgency::Settled => "",
    };
    format!(
        "| {} | {mark}{}{} | {} | {place} |",
        case.severity,
        Code(&task.name()),
        route.unwrap_or_default(),
        cell(&task.reason()),
    )
}

fn cell(text: &str) -> String {
    Code(&clip(text, CELL)).to_string()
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
        let text = Printable(self.0).to_string();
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
