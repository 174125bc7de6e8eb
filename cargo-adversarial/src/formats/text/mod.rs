//! An assessment as text for people.

mod explain;
mod listing;
mod next;
mod overview;
mod totals;

use std::fmt::{self, Display};

use adversarial_core::assessment::{Entry, Urgency, View};

pub use self::explain::{CaseText, OperationText};
pub use self::next::{Next, run, wants_stub};
use crate::terminal::{PALETTE, Palette};

/// The columns that prose keeps within. Ids and paths are never cut.
const WIDTH: usize = 100;
/// So few cases fit on a screen one by one.
const FEW: usize = 20;

/// The report: totals, what to do first or every case, the gate's verdict, and the next commands.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a>(pub View<'a>);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(view) = *self;
        let Palette { good, bad, .. } = PALETTE;
        let wanted =
            |&entry: &Entry| view.is_finding(entry) || view.urgency(entry) == Urgency::Unproved;
        let mut tasks = view.order(view.entries().filter(wanted));
        if tasks.is_empty() {
            // Where a report has no grave gaps, the lesser ones take their place.
            tasks = View { all: true, ..view }.tasks();
        }
        totals::write(f, view)?;
        match view.assessment.gate() {
            Some(_) if view.all => {
                listing::by_operation(f, view, view.entries().filter(was_judged))?
            }
            None if view.filter.is_some() => listing::filtered(f, view)?,
            None if view.all || view.entries().nth(FEW).is_none() => {
                listing::by_operation(f, view, view.entries())?;
            }
            _ => overview::write(f, &tasks)?,
        }
        if let Some(verdict) = view.verdict() {
            let style = if view.assessment.holds() { good } else { bad };
            writeln!(f, "\n{style}{verdict}{style:#}")?;
        }
        Next::after(view, &tasks).fmt(f)
    }
}

fn was_judged(entry: &Entry) -> bool {
    let mut claims = entry.claims().iter();
    entry.breach().is_some() || claims.any(|claim| claim.verdict.is_from_a_run())
}
