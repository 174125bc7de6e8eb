//! Cases one by one, under their operations or their kinds.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use rustc_hash::FxHashSet;

use super::{Count, Palette, Printable, count};
use crate::assessment::{Breach, Claim, Entry, Evidence, Gap, Verdict, View};
use crate::marker::{Test, TestKind};
use crate::operation::Operation;

/// How many tests are named for one case.
const TESTS: usize = 3;
/// The widest that one long id makes the column of the others.
const ID_COLUMN: usize = 56;

/// What a filter found: by kind where it is a few kinds across many operations.
pub(super) fn filtered(f: &mut Formatter, view: View, palette: &Palette) -> fmt::Result {
    let kinds: FxHashSet<_> = view.entries().map(Entry::kind).collect();
    if kinds.len() >= view.summary().operations {
        return by_operation(f, view.entries(), palette);
    }
    let Palette {
        strong,
        faint,
        pointer,
        ..
    } = palette;
    for gap in Gap::group(&Vec::from_iter(view.entries())) {
        let (first, cases) = (gap.first(), Count(gap.cases()));
        writeln!(
            f,
            "\n{}  {strong}{}{strong:#} ×{cases}  {}",
            Labels(first, palette),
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
    palette: &Palette,
) -> fmt::Result {
    let mut entries: Vec<_> = entries.collect();
    for cases in entries.chunk_by_mut(|a, b| a.case.operation == b.case.operation) {
        writeln!(f)?;
        heading(f, cases[0].operation, palette)?;
        rows(f, cases, palette)?;
    }
    Ok(())
}

pub(super) fn heading(f: &mut Formatter, operation: &Operation, palette: &Palette) -> fmt::Result {
    let Palette {
        strong, pointer, ..
    } = palette;
    write!(f, "{strong}{}{strong:#}  ", Printable(&operation.name))?;
    if let Some(route) = operation.routes.first() {
        write!(f, "{}  ", Printable(route))?;
    }
    writeln!(f, "{pointer}{}{pointer:#}", Printable(&operation.location))
}

/// The cases of one operation, the worst first.
pub(super) fn rows(f: &mut Formatter, cases: &mut [Entry], palette: &Palette) -> fmt::Result {
    cases.sort_by_key(|entry| Reverse((entry.case.severity, entry.case.kind.class)));
    let ids: Vec<_> = cases.iter().map(|entry| entry.id()).collect();
    let width = ids
        .iter()
        .map(|id| id.chars().count())
        .max()
        .unwrap_or(0)
        .min(ID_COLUMN);
    let faint = palette.faint;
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
        let labels = Labels(entry, palette);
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
struct Labels<'a>(Entry<'a>, &'a Palette);

impl fmt::Display for Labels<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(entry, palette) = self;
        let (status, severity) = (entry.status(), entry.case.severity);
        let (by_status, by_severity) = (palette.of_status(status), palette.of_severity(severity));
        write!(
            f,
            "{by_status}{status:12}{by_status:#}  {by_severity}{severity:8}{by_severity:#}"
        )?;
        write!(f, "  {:6}", entry.case.kind.class)
    }
}

impl Entry<'_> {
    /// What there is to say about its tests and its waiver, a line each.
    pub fn remarks(self) -> Vec<String> {
        let mut claims: Vec<_> = self.claims().iter().collect();
        claims.sort_by_key(|claim| !matches!(claim.verdict, Verdict::Failed(_)));
        let mut lines: Vec<_> = claims.iter().take(TESTS).map(ToString::to_string).collect();
        if claims.len() > TESTS {
            lines.push(format!("and {}", count(claims.len() - TESTS, "more test")));
        }
        if self.breach() == Some(Breach::LostTest) {
            lines.extend(
                self.lost_test()
                    .map(|it| format!("was met by {}", mention(it))),
            );
        }
        if let Some(waived) = self.waived() {
            let until = waived
                .until
                .map(|day| format!(" until {day}"))
                .unwrap_or_default();
            lines.push(format!(
                "waived{until} at {}: {}",
                waived.location, waived.reason
            ));
        }
        lines
    }
}

/// The test, its place, and what its claim is worth.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.planned {
            true => write!(f, "the frozen plan, run by {}", self.test.location)?,
            false => f.write_str(&mention(&self.test))?,
        }
        match &self.verdict {
            Verdict::Holds(..) if self.is_foreign() => f.write_str(", in another language")?,
            Verdict::Holds(Evidence::Claimed, _) => {}
            Verdict::Holds(evidence, _) => write!(f, ", {evidence}")?,
            Verdict::Void(_) | Verdict::Withdrawn(_) => f.write_str(" counts for nothing")?,
            Verdict::Failed(_) => f.write_str(" failed")?,
        }
        self.verdict
            .reason()
            .map_or(Ok(()), |reason| write!(f, ": {reason}"))
    }
}

/// A test in another language has no name but its file's, and one declared by hand has no place.
fn mention(
    Test {
        name,
        location,
        kind,
        ..
    }: &Test,
) -> String {
    match kind {
        TestKind::Foreign => location.to_string(),
        _ if location.file.is_empty() => name.clone(),
        _ => format!("`{name}` at {location}"),
    }
}
