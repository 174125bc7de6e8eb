//! The commands to type after a report.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

use adversarial_core::assessment::{Breach, Entry, Status, Task, Urgency, View};
use adversarial_core::diagnostic::Level;
use adversarial_core::text::count;
use adversarial_plan::can_try;

use crate::invocation;
use crate::terminal::{PALETTE, Palette};

/// Commands, each with what it is for.
#[derive(Default)]
pub struct Next(pub Vec<(String, String)>);

impl Next {
    /// What to do about these tasks, or with none, about the assessment as a whole.
    pub fn after(view: View, tasks: &[Task]) -> Self {
        let assessment = view.assessment;
        let gated = assessment.gate().is_some();
        let mut next = Self::default();
        if let Some(task) = tasks.first() {
            next.take_up(view, task, tasks);
        }
        if let Some(run) = run(view, tasks) {
            // What has failed comes before what has not been tried.
            let at = if tasks[0].urgency.is_judged() {
                next.0.len()
            } else {
                0
            };
            next.0.insert(at, run);
        }
        let mut stale = assessment.stale();
        if gated && stale.any(|stale| stale.status != Some(Status::Waived)) {
            next.add(["baseline"], "prune the baseline");
        }
        if !next.0.is_empty() {
            return next;
        }
        let mut diagnostics = assessment.diagnostics.iter();
        if diagnostics.any(|diagnostic| diagnostic.level != Level::Warning) {
            next.add(["check"], "again, once the errors above are fixed");
        } else if assessment.selected().next().is_some() {
            match view.summary().not_assessed {
                0 if !gated => next.add(["verify"], "run the tests behind the claims"),
                0 => next.add(["report", "--all"], "see every case"),
                _ => next.add(["report"], "see what is most worth doing next"),
            }
        }
        next
    }

    /// Adds the command with these arguments.
    pub fn add<'a>(
        &mut self,
        arguments: impl IntoIterator<Item = &'a str>,
        why: impl Into<String>,
    ) {
        self.0.push((invocation::command(arguments), why.into()));
    }

    fn take_up(&mut self, view: View, task: &Task, tasks: &[Task]) {
        let first = task.first();
        self.add(["explain", &first.id()], "why, and how to test it");
        let stubless = |task: &&Task| task.cases.iter().copied().any(wants_stub);
        let as_urgent = || {
            tasks
                .iter()
                .take_while(|other| other.urgency == task.urgency)
        };
        if let Some(task) = as_urgent()
            .filter(stubless)
            .find(|task| task.shared.is_none())
        {
            self.add(["stub", &task.name()], "scaffold its missing tests");
        }
        if let Some(task) = as_urgent()
            .filter(stubless)
            .find(|task| task.shared.is_some())
        {
            self.add(["stub", &task.name()], "one test for them all");
        }
        let is_gap = first.breach().is_none_or(|breach| breach == Breach::Gap);
        if view.assessment.drift().is_none() && is_gap && first.is_open(view.least) {
            self.add(["init"], "accept these, gate new gaps");
        } else if first.breach() == Some(Breach::Gap) {
            self.add(["baseline", "--accept"], "accept them for now");
        }
    }
}

/// The command that settles open cases with no test to write, and how many it can.
pub fn run(view: View, tasks: &[Task]) -> Option<(String, String)> {
    let assessment = view.assessment;
    if tasks.is_empty() || assessment.run.is_some() {
        return None;
    }
    // What one run has left open, the next would leave open too.
    let recorded = assessment
        .entries()
        .filter(|entry| entry.recorded().is_some());
    let tried: HashSet<_> = recorded.map(|entry| entry.case.operation).collect();
    let open = view.entries().filter(|&entry| {
        entry.status() == Status::NotAssessed
            && (assessment.gate().is_none() || entry.breach().is_some())
            && (tried.is_empty()
                || view.urgency(entry) == Urgency::New && !tried.contains(&entry.case.operation))
    });
    let settled = open
        .filter(|entry| can_try(entry.operation, entry.case))
        .count();
    let filter = view.filter.map(ToString::to_string);
    let command = invocation::command(["run"].into_iter().chain(filter.as_deref()));
    (settled > 0).then(|| {
        (
            command,
            format!("can settle up to {}", count(settled, "open case")),
        )
    })
}

/// Whether `stub` would write a test for it.
pub fn wants_stub(entry: Entry) -> bool {
    entry.status() == Status::NotAssessed && entry.case.can_be_claimed() && !entry.has_stub()
}

impl Display for Next {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        /// A longer command does not push the others' comments to the right.
        const ALIGNED: usize = 64;
        let Palette {
            strong,
            pointer,
            faint,
            ..
        } = PALETTE;
        let widths = self.0.iter().map(|(command, _)| command.chars().count());
        let width = widths.filter(|&width| width <= ALIGNED).max().unwrap_or(0);
        if !self.0.is_empty() {
            writeln!(f, "\n{strong}Next:{strong:#}")?;
        }
        for (command, why) in &self.0 {
            writeln!(
                f,
                "  {pointer}{command:width$}{pointer:#}  {faint}# {why}{faint:#}"
            )?;
        }
        Ok(())
    }
}
