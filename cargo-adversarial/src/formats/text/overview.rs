//! What to do first, in as many lines as one screen has left.

use std::fmt::{self, Formatter};

use adversarial_core::assessment::{Entry, Task, Urgency};
use adversarial_core::text::{Printable, clip, count};

use super::WIDTH;
use crate::terminal::{PALETTE, Palette};

/// How many operations, and how many shared gaps, are shown of the soonest urgency among the gaps.
const LEADING: usize = 6;
/// The same, of those that follow it.
const FOLLOWING: usize = 3;
/// Up to this many cases under one heading are named one by one.
const NAMED: usize = 10;
/// The column after the severity.
const INDENT: usize = 10;

pub(super) fn write(f: &mut Formatter, tasks: &[Task]) -> fmt::Result {
    let Palette {
        strong, faint, bad, ..
    } = PALETTE;
    let mut most = LEADING;
    for tasks in tasks.chunk_by(|a, b| a.urgency == b.urgency) {
        let urgency = tasks[0].urgency;
        let cases: Vec<_> = tasks.iter().flat_map(|task| &task.cases).copied().collect();
        let title = title(urgency);
        if urgency.is_judged() {
            writeln!(f, "\n{bad}{title}{bad:#}")?;
            judged(f, &cases)?;
            most = FOLLOWING;
            continue;
        }
        writeln!(f, "\n{strong}NOT ASSESSED{strong:#}: {title}")?;
        let (operations, shared) =
            tasks.split_at(tasks.partition_point(|task| task.shared.is_none()));
        let by_name = cases.len() <= NAMED;
        let shown = if by_name { NAMED } else { most };
        for task in operations.iter().take(shown) {
            operation(f, task, by_name)?;
        }
        more(f, operations.len().saturating_sub(shown), "operation")?;
        if !shared.is_empty() {
            writeln!(
                f,
                "{faint}Shared gaps. One table-driven test closes each:{faint:#}"
            )?;
            shared_gaps(f, &shared[..most.min(shared.len())])?;
            more(f, shared.len().saturating_sub(most), "shared gap")?;
        }
        most = FOLLOWING;
    }
    Ok(())
}

/// What stands above the tasks of one urgency.
fn title(urgency: Urgency) -> &'static str {
    match urgency {
        Urgency::Failed => "FAILED",
        Urgency::KnownFailure => "FAILED, and in the baseline",
        Urgency::LostTest => "Lost their test",
        Urgency::New => "new gaps. None is known to be broken; nobody has checked.",
        Urgency::Unproved => "Claims that a run did not bear out, or not as far as required",
        Urgency::Open => "most worth an hour. None is known to be broken; nobody has checked.",
        Urgency::Minor | Urgency::Settled => "lesser gaps, which fail no gate.",
    }
}

fn operation(f: &mut Formatter, task: &Task, by_name: bool) -> fmt::Result {
    let Palette {
        strong,
        faint,
        pointer,
        ..
    } = PALETTE;
    let operation = task.first().operation;
    let name = Printable(&operation.name).to_string();
    let route = operation.routes.first();
    let route = route.map_or_else(String::new, |route| format!("  {}", Printable(route)));
    let place = Printable(&operation.location).to_string();
    severity(f, task.first())?;
    write!(f, "{strong}{name}{strong:#}{route}")?;
    let width: usize = [&name, &route, &place]
        .map(|text| text.chars().count())
        .iter()
        .sum();
    match INDENT + width + 2 <= WIDTH {
        true => writeln!(f, "  {pointer}{place}{pointer:#}")?,
        false => writeln!(f, "\n{:INDENT$}{pointer}{place}{pointer:#}", "")?,
    }
    if !by_name {
        let reason = Printable(task.reason());
        return writeln!(f, "{:INDENT$}{faint}{reason}{faint:#}", "");
    }
    for entry in &task.cases {
        let (id, input) = (entry.id(), entry.case.input_text(operation));
        let input = clip(&input, WIDTH.saturating_sub(INDENT + id.len() + 2).max(20));
        let (id, input) = (Printable(id), Printable(input));
        writeln!(f, "{:INDENT$}{id}  {faint}{input}{faint:#}", "")?;
    }
    Ok(())
}

fn shared_gaps(f: &mut Formatter, tasks: &[Task]) -> fmt::Result {
    let Palette { strong, faint, .. } = PALETTE;
    let widths = tasks.iter().map(|task| task.name().chars().count());
    let width = widths
        .filter(|&width| width <= WIDTH / 3)
        .max()
        .unwrap_or(0);
    for task in tasks {
        let (name, reason) = (Printable(task.name()), Printable(task.reason()));
        severity(f, task.first())?;
        writeln!(
            f,
            "{strong}{name:width$}{strong:#}  {faint}{reason}{faint:#}"
        )?;
    }
    Ok(())
}

/// Cases on which a run or a comparison has something to say, each with its tests.
fn judged(f: &mut Formatter, cases: &[Entry]) -> fmt::Result {
    let pointer = PALETTE.pointer;
    for &entry in cases.iter().take(NAMED) {
        let (id, place) = (Printable(entry.id()), Printable(&entry.operation.location));
        severity(f, entry)?;
        writeln!(f, "{id}  {pointer}{place}{pointer:#}")?;
        for remark in entry.remarks() {
            writeln!(f, "{:INDENT$}  {}", "", Printable(remark))?;
        }
    }
    more(f, cases.len().saturating_sub(NAMED), "case")
}

fn severity(f: &mut Formatter, entry: Entry) -> fmt::Result {
    let (severity, style) = (
        entry.case.severity,
        PALETTE.of_severity(entry.case.severity),
    );
    write!(f, "{style}{severity:>8}{style:#}  ")
}

fn more(f: &mut Formatter, hidden: usize, thing: &str) -> fmt::Result {
    if hidden == 0 {
        return Ok(());
    }
    let (faint, more) = (PALETTE.faint, count(hidden, &format!("more {thing}")));
    writeln!(f, "{:INDENT$}{faint}… and {more}{faint:#}", "")
}
