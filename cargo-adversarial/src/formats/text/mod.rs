//! An assessment as text for people.

mod explain;
mod listing;
mod overview;
mod totals;

use std::fmt::{self, Display};

pub use self::explain::{CaseText, OperationText};
use crate::invocation;
use crate::terminal::{PALETTE, Palette};
use adversarial_core::assessment::{Breach, Entry, Gap, Status, View};
use adversarial_core::diagnostic::Level;
use adversarial_core::text::{Printable, shell_word};

/// The columns that prose keeps within. Ids and paths are never cut.
const WIDTH: usize = 100;
/// So few cases fit on a screen one by one.
const FEW: usize = 20;

/// The report: totals, the worst gaps or every case, the gate's verdict, and the next command.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a>(pub View<'a>);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(view) = *self;
        let Palette { good, bad, .. } = PALETTE;
        let gaps = Gap::group(&worst(view));
        totals::write(f, view)?;
        match view.assessment.gate() {
            Some(_) if view.all => listing::by_operation(f, view.entries().filter(was_judged))?,
            None if view.filter.is_some() => listing::filtered(f, view)?,
            None if view.all || view.entries().nth(FEW).is_none() => {
                listing::by_operation(f, view.entries())?;
            }
            _ => overview::write(f, view, &gaps)?,
        }
        if let Some(verdict) = view.verdict() {
            let style = if view.assessment.holds() { good } else { bad };
            writeln!(f, "\n{style}{verdict}{style:#}")?;
        }
        next(f, &steps(view, &gaps))
    }
}

/// The findings. Where a report has none that are grave, the lesser ones take their place.
fn worst(view: View<'_>) -> Vec<Entry<'_>> {
    let findings = view.findings();
    if findings.is_empty() {
        View { all: true, ..view }.findings()
    } else {
        findings
    }
}

fn was_judged(entry: &Entry) -> bool {
    entry.breach().is_some()
        || entry
            .claims()
            .iter()
            .any(|claim| claim.verdict.is_from_a_run())
}

/// Commands to type, each after `cargo adversarial`, and what they are for.
type Steps = Vec<(String, &'static str)>;

fn steps(view: View, gaps: &[Gap]) -> Steps {
    let assessment = view.assessment;
    let gated = assessment.gate().is_some();
    let mut steps = Steps::new();
    if gated
        && assessment
            .stale()
            .any(|stale| stale.status != Some(Status::Waived))
    {
        steps.push(("baseline".into(), "prune the baseline"));
    }
    let Some(first) = gaps.first().map(Gap::first) else {
        if steps.is_empty()
            && assessment
                .diagnostics
                .iter()
                .any(|it| it.level != Level::Warning)
        {
            steps.push(("check".into(), "again, once the errors above are fixed"));
        } else if steps.is_empty() && assessment.selected().next().is_some() {
            steps.push(match view.summary().not_assessed {
                0 if !gated => ("verify".into(), "run the tests behind the claims"),
                0 => ("report --all".into(), "see every case"),
                _ => ("report".into(), "see the worst of what is left"),
            });
        }
        return steps;
    };
    let is_gap = |entry: Entry| entry.breach().is_none_or(|breach| breach == Breach::Gap);
    if assessment.drift().is_none() && is_gap(first) && first.is_open(view.least) {
        steps.push(("init".into(), "accept today's gaps, and gate new ones"));
    } else if first.breach() == Some(Breach::Gap) {
        steps.push(("baseline --accept".into(), "accept them for now"));
    }
    if first.status() == Status::NotAssessed && first.case.can_be_claimed() && !first.has_stub() {
        steps.push((
            format!("stub {}", shell_word(&first.operation.name)),
            "scaffold its missing tests",
        ));
    }
    steps.push((
        format!("explain {}", shell_word(&first.id())),
        "why, and how to test it",
    ));
    steps.reverse();
    steps
}

fn next(f: &mut fmt::Formatter<'_>, steps: &Steps) -> fmt::Result {
    let Palette {
        strong,
        pointer,
        faint,
        ..
    } = PALETTE;
    let widths = steps.iter().map(|(command, _)| command.chars().count());
    let width = widths.filter(|&width| width <= 50).max().unwrap_or(0);
    if !steps.is_empty() {
        writeln!(f, "\n{strong}Next:{strong:#}")?;
    }
    for (command, why) in steps {
        let command = Printable(command);
        writeln!(
            f,
            "  {pointer}{} {command:width$}{pointer:#}  {faint}# {why}{faint:#}",
            invocation::program()
        )?;
    }
    Ok(())
}
