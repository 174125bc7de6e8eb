//! A replay for a terminal: the findings with their requests, the table, and the totals.

use std::fmt::{self, Display};

use adversarial_core::text::{Printable, clip};
use adversarial_plan::{Outcome, transcript};
use anstyle::Style;

use super::Replayed;
use super::table::{self, Row, Totals};
use crate::terminal::{PALETTE, Palette};

/// A larger plan shows only the steps that went wrong.
const MOST_ROWS: usize = 30;

pub struct Text<'a> {
    pub runs: &'a [Replayed],
    pub all: bool,
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Palette {
            strong,
            faint,
            good,
            caution,
            ..
        } = PALETTE;
        let last = &self.runs[self.runs.len() - 1].evidence;
        for record in last.trials.iter().filter(|trial| !trial.outcome.is_ok()) {
            let (outcome, style) = (record.outcome, self.style(Some(record.outcome)));
            writeln!(
                f,
                "{style}{outcome}{style:#}: {strong}{}{strong:#}",
                Printable(&record.case)
            )?;
            writeln!(f, "{}", transcript(last.plan(), record))?;
        }
        self.table(f)?;
        for (run, title) in self.runs.iter().zip(table::titles(self.runs)) {
            let totals = Totals::of(run);
            let (title, headline, details) =
                (Printable(title), totals.headline(), totals.details());
            writeln!(
                f,
                "{strong}{title}: {headline}{strong:#} {faint}({details}){faint:#}"
            )?;
            for it in &run.differences {
                let (step, recorded, now) = (Printable(&it.step), it.recorded, it.now);
                writeln!(
                    f,
                    "  {caution}differs{caution:#}: older oracles said {recorded} of `{step}`, and today's say {now}"
                )?;
            }
        }
        let digest = Printable(clip(&last.frozen.sha256, 13));
        match self.runs.iter().all(|run| run.differences.is_empty()) {
            true => writeln!(
                f,
                "{good}Offline replay verified{good:#}: plan {digest}, requests and verdicts agree"
            ),
            false => writeln!(
                f,
                "{caution}Judged again{caution:#}: plan {digest} and requests agree, and verdicts differ"
            ),
        }
    }
}

impl Text<'_> {
    fn table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plan = self.runs[0].evidence.plan();
        let mut rows = table::rows(self.runs);
        let is_whole = self.all || rows.len() <= MOST_ROWS;
        rows.retain(|row| is_whole || row.is_notable());
        if rows.is_empty() {
            return Ok(());
        }
        let cells = |Row { step, .. }: &Row| {
            let request = clip(&adversarial_plan::outline(plan, step), 60).into_owned();
            [step.id.clone(), step.actor.to_string(), request].map(|it| Printable(it).to_string())
        };
        let (heading, cells) = (
            ["Step", "Actor", "Request"].map(String::from),
            Vec::from_iter(rows.iter().map(cells)),
        );
        let width = |column: usize| {
            cells
                .iter()
                .chain([&heading])
                .map(|it| it[column].chars().count())
                .max()
        };
        let [a, b, c] = [0, 1, 2].map(|column| width(column).unwrap_or(0));
        let start =
            |[step, actor, request]: &[String; 3]| format!("{step:a$}  {actor:b$}  {request:c$}");
        let padding = |column: usize| {
            if column + 1 == self.runs.len() {
                0
            } else {
                "inconclusive".len()
            }
        };

        let titles = table::titles(self.runs).into_iter().enumerate();
        let titles = String::from_iter(
            titles.map(|(at, title)| format!("  {:1$}", Printable(title), padding(at))),
        );
        let faint = PALETTE.faint;
        writeln!(f, "{faint}{}{titles}{faint:#}", start(&heading))?;
        for (row, cells) in rows.iter().zip(&cells) {
            f.write_str(&start(cells))?;
            for (column, &outcome) in row.outcomes.iter().enumerate() {
                let style = self.style(outcome);
                write!(
                    f,
                    "  {style}{:1$}{style:#}",
                    table::word(outcome),
                    padding(column)
                )?;
            }
            writeln!(f)?;
        }
        writeln!(f)
    }

    fn style(&self, outcome: Option<Outcome>) -> Style {
        match outcome {
            Some(Outcome::Pass) => PALETTE.good,
            Some(Outcome::Fail) => PALETTE.bad,
            Some(Outcome::Inconclusive | Outcome::Question) => PALETTE.caution,
            Some(Outcome::Skipped | Outcome::Survived) | None => PALETTE.faint,
        }
    }
}
