//! Cases one by one, under their operations or their kinds.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use crate::terminal::{PALETTE, Palette};
use adversarial_core::text::{Count, Printable};
use std::collections::HashSet;

use adversarial_core::assessment::{Entry, Gap, View};
use adversarial_core::operation::Operation;

/// The widest that one long id makes the column of the others.
const ID_COLUMN: usize = 56;

/// What a filter found: by kind where it is a few kinds across many operations.
pub(super) fn filtered(f: &mut Formatter, view: View) -> fmt::Result {
    let kinds: HashSet<_> = view.entries().map(Entry::kind).collect();
    if kinds.len() >= view.summary().operations {
        return by_operation(f, view.entries());
    }
    let Palette {
        strong,
        faint,
        pointer,
        ..
    } = PALETTE;
    for gap in Gap::group(&Vec::from_iter(view.entries())) {
        let (first, cases) = (gap.first(), Count(gap.cases()));
        writeln!(
            f,
            "\n{}  {strong}{}{strong:#} ×{cases}  {}",
            Labels(first),
            first.kind(),
            Printable(first.case.kind.title())
        )?;
        let ids = gap
            .sites
            .iter()
            .flat_map(|site| &site.cases)
            .map(|it| it.id().chars().count());
        let width = ids.max().unwrap_or(0).min(ID_COLUMN) + 2;
        for site in &gap.sites {
            let shared = site.shared_label().map(Printable);
            shared
                .iter()
                .try_for_each(|label| writeln!(f, "  {strong}{label}{strong:#}"))?;
            let indent = if shared.is_some() { "  " } else { "" };
            for entry in &site.cases {
                let (id, place) = (
                    Printable(format!("{indent}{}", entry.id())),
                    Printable(&entry.operation.location),
                );
                writeln!(f, "  {id:width$}  {pointer}{place}{pointer:#}")?;
                let remarks = entry.remarks();
                remarks
                    .iter()
                    .map(Printable)
                    .try_for_each(|it| writeln!(f, "      {faint}{it}{faint:#}"))?;
            }
        }
    }
    Ok(())
}

/// The entries must come by operation.
pub(super) fn by_operation<'a>(
    f: &mut Formatter,
    entries: impl Iterator<Item = Entry<'a>>,
) -> fmt::Result {
    let mut entries: Vec<_> = entries.collect();
    for cases in entries.chunk_by_mut(|a, b| a.case.operation == b.case.operation) {
        writeln!(f)?;
        heading(f, cases[0].operation)?;
        rows(f, cases)?;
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

/// The cases of one operation, the worst first.
pub(super) fn rows(f: &mut Formatter, cases: &mut [Entry]) -> fmt::Result {
    cases.sort_by_key(|entry| Reverse((entry.case.severity, entry.case.kind.class)));
    let ids: Vec<_> = cases.iter().map(|entry| entry.id()).collect();
    let width = ids
        .iter()
        .map(|id| id.chars().count())
        .max()
        .unwrap_or(0)
        .min(ID_COLUMN);
    let faint = PALETTE.faint;
    for (&entry, id) in cases.iter().zip(ids) {
        let (id, input) = (
            Printable(id),
            Printable(entry.case.input_text(entry.operation)),
        );
        let baselined = if entry.is_baselined() {
            " (baselined)"
        } else {
            ""
        };
        let labels = Labels(entry);
        writeln!(
            f,
            "  {labels}  {id:width$}  {faint}{input}{baselined}{faint:#}"
        )?;
        entry
            .remarks()
            .iter()
            .map(Printable)
            .try_for_each(|it| writeln!(f, "{:36}{faint}{it}{faint:#}", ""))?;
    }
    Ok(())
}

/// A case's status, severity and class, in columns.
struct Labels<'a>(Entry<'a>);

impl fmt::Display for Labels<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(entry) = self;
        let (status, severity) = (entry.status(), entry.case.severity);
        let (by_status, by_severity) = (PALETTE.of_status(status), PALETTE.of_severity(severity));
        write!(
            f,
            "{by_status}{status:12}{by_status:#}  {by_severity}{severity:8}{by_severity:#}"
        )?;
        write!(f, "  {:6}", entry.case.kind.class)
    }
}
