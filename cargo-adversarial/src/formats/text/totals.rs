//! The head of a report: how many cases there are, and how they stand.

use std::fmt::{self, Formatter};

use crate::terminal::{PALETTE, Palette};
use adversarial_core::text::{Count, Printable, count};

use adversarial_core::assessment::{Entry, Evidence, Status, Summary, Verdict, View};
use adversarial_core::case::Severity;
use adversarial_core::marker::Void;

pub(super) fn write(f: &mut Formatter, view: View) -> fmt::Result {
    let Palette {
        strong,
        caution,
        bad,
        ..
    } = PALETTE;
    let total = view.summary();
    if !view.assessment.is_complete() {
        writeln!(
            f,
            "{bad}INCOMPLETE{bad:#}: some files could not be read, so cases may be missing."
        )?;
    }
    if total.operations == 0 {
        return writeln!(
            f,
            "{caution}NOT ASSESSED{caution:#}: no operations were found, so nothing is known.\n\n\
             Handlers of axum, actix-web, Rocket, poem, dropshot and tonic are found unaided.\n\
             Mark any other function with `#[adversarial_operation]`."
        );
    }
    writeln!(f, "{strong}{total}{strong:#}")?;
    if total.cases > super::FEW {
        table(f, view, total)?;
    }
    notes(f, view, total)
}

fn table(f: &mut Formatter, view: View, total: Summary) -> fmt::Result {
    type Column = (&'static str, fn(&Summary) -> usize);
    const ALWAYS: usize = 3;
    let columns: [Column; 7] = [
        ("cases", |row| row.cases),
        ("met", |row| row.met - row.met_in_other_languages),
        ("not assessed", |row| row.not_assessed),
        ("(baselined)", |row| row.baselined),
        ("other languages", |row| row.met_in_other_languages),
        ("waived", |row| row.waived),
        ("failed", |row| row.failed),
    ];
    let shown = columns
        .iter()
        .enumerate()
        .filter(|(at, (_, of))| *at < ALWAYS || of(&total) > 0);
    let columns: Vec<_> = shown
        .map(|(_, &(name, of))| (name, of, name.len().max(6) + 2))
        .collect();
    let faint = PALETTE.faint;
    write!(f, "\n{faint}{:10}", "")?;
    columns
        .iter()
        .try_for_each(|(name, _, width)| write!(f, "{name:>width$}"))?;
    writeln!(f, "{faint:#}")?;
    for &severity in Severity::ALL.iter().rev() {
        let row = Summary::of(
            view.entries()
                .filter(|entry| entry.case.severity == severity),
        );
        if row.cases > 0 {
            let style = PALETTE.of_severity(severity);
            write!(f, "  {style}{severity:8}{style:#}")?;
            columns
                .iter()
                .try_for_each(|(_, of, width)| write!(f, "{:>width$}", Count(of(&row))))?;
            writeln!(f)?;
        }
    }
    Ok(())
}

fn notes(f: &mut Formatter, view: View, total: Summary) -> fmt::Result {
    let claims = view
        .entries()
        .filter(|entry| entry.status() == Status::NotAssessed)
        .flat_map(Entry::claims);
    let stubs = claims.filter(|claim| claim.verdict == Verdict::Void(Void::Stub));
    if let Some(first) = stubs.map(|claim| &claim.test.location).min() {
        let (cases, first) = (count(total.stubbed, "case"), Printable(first));
        writeln!(
            f,
            "\nStubs wait for {cases}, and count for nothing until written. Start at {first}"
        )?;
    }
    let with = |level| {
        view.entries()
            .filter(|entry| entry.evidence() == Some(level))
            .count()
    };
    if total.met > with(Evidence::Claimed) {
        let levels = Evidence::ALL.map(|level| format!("{} {level}", Count(with(level))));
        writeln!(f, "\nEvidence: {}", levels.join(", "))?;
    }
    Ok(())
}
