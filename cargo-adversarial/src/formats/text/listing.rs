//! Cases one by one, under their operations or the gap that they share.

use std::fmt::{self, Formatter};

use adversarial_core::assessment::{Entry, Urgency, View};
use adversarial_core::operation::Operation;
use adversarial_core::text::Printable;

use crate::terminal::{PALETTE, Palette};

/// The widest that one long id makes the column of the others.
const ID_COLUMN: usize = 56;

/// Every case under its operation.
pub(super) fn by_operation<'a>(
    f: &mut Formatter,
    view: View<'a>,
    cases: impl Iterator<Item = Entry<'a>>,
) -> fmt::Result {
    for cases in view.by_operation(cases) {
        writeln!(f)?;
        heading(f, cases[0].operation)?;
        rows(f, view, &cases, input)?;
    }
    Ok(())
}

/// What a filter found: the operations, and then the gaps that many of them share.
pub(super) fn filtered(f: &mut Formatter, view: View) -> fmt::Result {
    let Palette { strong, faint, .. } = PALETTE;
    let tasks = view.order(view.entries());
    let (shared, own): (Vec<_>, Vec<_>) = tasks.into_iter().partition(|task| task.shared.is_some());
    by_operation(f, view, own.into_iter().flat_map(|task| task.cases))?;
    for task in shared {
        let (name, reason) = (Printable(task.name()), Printable(task.reason()));
        writeln!(f, "\n{strong}{name}{strong:#}  {faint}{reason}{faint:#}")?;
        rows(f, view, &task.cases, |entry| {
            entry.operation.location.to_string()
        })?;
    }
    Ok(())
}

pub(super) fn heading(f: &mut Formatter, operation: &Operation) -> fmt::Result {
    let Palette {
        strong, pointer, ..
    } = PALETTE;
    write!(f, "{strong}{}{strong:#}  ", Printable(&operation.name))?;
    if let Some(route) = operation.routes.first() {
        write!(f, "{}  ", Printable(route))?;
    }
    writeln!(f, "{pointer}{}{pointer:#}", Printable(&operation.location))
}

pub(super) fn input(entry: Entry) -> String {
    entry.case.input_text(entry.operation)
}

/// A line for each case, which ends with what `about` says of it.
pub(super) fn rows(
    f: &mut Formatter,
    view: View,
    cases: &[Entry],
    about: fn(Entry) -> String,
) -> fmt::Result {
    let ids: Vec<_> = cases.iter().map(|entry| entry.id()).collect();
    let widths = ids.iter().map(|id| id.chars().count());
    let width = widths.max().unwrap_or(0).min(ID_COLUMN);
    let faint = PALETTE.faint;
    for (&entry, id) in cases.iter().zip(ids) {
        let (status, severity) = (entry.status(), entry.case.severity);
        let (by_status, by_severity) = (PALETTE.of_status(status), PALETTE.of_severity(severity));
        write!(
            f,
            "  {by_status}{status:12}{by_status:#}  {by_severity}{severity:8}{by_severity:#}"
        )?;
        let mark = match view.urgency(entry) {
            Urgency::New => " (new)",
            _ if entry.is_baselined() => " (baselined)",
            _ => "",
        };
        let (class, id, about) = (
            entry.case.kind.class,
            Printable(id),
            Printable(about(entry)),
        );
        writeln!(f, "  {class:6}  {id:width$}  {faint}{about}{mark}{faint:#}")?;
        for remark in entry.remarks() {
            writeln!(f, "{:36}{faint}{}{faint:#}", "", Printable(remark))?;
        }
    }
    Ok(())
}
