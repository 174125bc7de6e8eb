//! A run for a terminal: its findings, its questions, what it did not reach, and the totals.

use std::fmt::{self, Display, Formatter};

use adversarial_core::assessment::{Finding, Question, RunResults, Unreached};
use adversarial_core::case::Severity;
use adversarial_core::pipeline::Analysis;
use adversarial_core::text::{Count, Printable, clip, count};
use adversarial_plan::Evidence;
use anyhow::Result;

use super::session::Run;
use crate::context::Context;
use crate::formats::text::Next;
use crate::formats::{Format, Output};
use crate::terminal::{self, PALETTE, Palette};
use crate::{files, invocation};

/// How many findings are shown in full, how many questions, and how many unreached operations.
const SHOWN: [usize; 3] = [8, 4, 5];

/// How many ids are named for each.
const IDS: usize = 3;

/// The longest line of configuration that is shown unasked.
const LONGEST_LINE: usize = 240;

/// Prints the run in the chosen format.
pub fn emit(output: &Output, analysis: &Analysis, run: &Run, context: &Context) -> Result<()> {
    let (Format::Text, Some(results)) = (output.format, &analysis.assessment.run) else {
        return output.emit(analysis, context).map(drop);
    };
    let evidence = Evidence::path(&analysis.workspace, &run.evidence.plan().package);
    let here = std::env::current_dir()?;
    let evidence = evidence
        .strip_prefix(here)
        .unwrap_or(&evidence)
        .to_string_lossy();
    let text = Text {
        results,
        evidence: &evidence,
        all: output.all,
    };
    match &output.output {
        Some(path) => files::write_output(path, terminal::plain(text).as_bytes())?,
        None => terminal::print(text)?,
    }
    context.diagnose(&analysis.assessment.diagnostics);
    Ok(())
}

struct Text<'a> {
    results: &'a RunResults,
    /// Where the evidence is.
    evidence: &'a str,
    all: bool,
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let RunResults {
            findings,
            questions,
            unreached,
            fixed,
            ..
        } = self.results;
        let Palette {
            strong,
            faint,
            good,
            ..
        } = PALETTE;
        let [most_findings, most_questions, most_unreached] =
            if self.all { [usize::MAX; 3] } else { SHOWN };
        for (at, finding) in findings.iter().enumerate() {
            self.finding(
                f,
                finding,
                at < most_findings && (self.all || !finding.known),
            )?;
        }
        let worth_asking = questions
            .iter()
            .filter(|question| self.all || question.severity >= Severity::High);
        let asked = Vec::from_iter(worth_asking.take(most_questions));
        if !asked.is_empty() {
            writeln!(f, "\n{strong}Only you can say{strong:#}")?;
            asked
                .iter()
                .try_for_each(|question| self.question(f, question))?;
        }
        if !unreached.is_empty() {
            writeln!(
                f,
                "\n{strong}Not reached{strong:#} {faint}(each line goes under [plan] in adversarial.toml){faint:#}"
            )?;
            unreached
                .iter()
                .take(most_unreached)
                .try_for_each(|operation| Self::unreached(f, operation))?;
        }
        if !fixed.is_empty() {
            writeln!(f, "\n{good}Fixed{good:#}: {}", self.ids(fixed))?;
        }
        self.totals(f)?;
        let is_cut = findings.len() > most_findings
            || asked.len() < questions.len()
            || unreached.len() > most_unreached;
        self.next(f, is_cut)
    }
}

impl Text<'_> {
    fn finding(&self, f: &mut Formatter<'_>, finding: &Finding, in_full: bool) -> fmt::Result {
        let Palette {
            strong,
            faint,
            bad,
            pointer,
            ..
        } = PALETTE;
        let (label, style) = if finding.known {
            ("known", faint)
        } else {
            ("FAILED", bad)
        };
        let (severity, gap) = (finding.severity, if in_full { "\n" } else { "" });
        writeln!(
            f,
            "{gap}{style}{label}{style:#} {severity}: {strong}{}{strong:#}",
            Printable(&finding.title)
        )?;
        if !in_full {
            return Ok(());
        }
        writeln!(f, "  {faint}{}{faint:#}", self.ids(&finding.cases))?;
        for request in &finding.requests {
            writeln!(
                f,
                "  {pointer}${pointer:#} {}\n    {}",
                Printable(&request.curl),
                Printable(&request.answer)
            )?;
        }
        writeln!(f, "  {bad}^{bad:#} {}", Printable(&finding.reason))?;
        finding
            .log
            .iter()
            .try_for_each(|line| writeln!(f, "  {faint}| {}{faint:#}", Printable(clip(line, 200))))
    }

    fn question(&self, f: &mut Formatter<'_>, question: &Question) -> fmt::Result {
        let Palette { faint, caution, .. } = PALETTE;
        writeln!(
            f,
            "{caution}?{caution:#} {}\n  {faint}{}{faint:#}",
            Printable(&question.title),
            self.ids(&question.cases)
        )?;
        if !self.all && question.yes.len() > LONGEST_LINE {
            return writeln!(
                f,
                "  {faint}`--all` shows the line that answers it{faint:#}"
            );
        }
        let no = question.no.rsplit(" = ").next().unwrap_or_default();
        writeln!(
            f,
            "  yes, under [{}]: {}   {faint}# no: {no}{faint:#}",
            Printable(&question.table),
            Printable(&question.yes)
        )
    }

    fn unreached(f: &mut Formatter<'_>, unreached: &Unreached) -> fmt::Result {
        let Unreached {
            operation,
            route,
            cases,
            answer,
            help,
        } = unreached;
        let faint = PALETTE.faint;
        writeln!(
            f,
            "  {} {faint}{}, {}{faint:#}",
            Printable(operation),
            Printable(route),
            count(*cases, "case")
        )?;
        writeln!(
            f,
            "    {faint}{}{faint:#}\n    {}",
            Printable(answer),
            Printable(help)
        )
    }

    fn ids(&self, ids: &[String]) -> String {
        let shown = if self.all {
            ids.len()
        } else {
            ids.len().min(IDS)
        };
        let more = (shown < ids.len()).then(|| format!(" and {} more", Count(ids.len() - shown)));
        format!(
            "{}{}",
            Printable(ids[..shown].join(", ")),
            more.unwrap_or_default()
        )
    }

    fn totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let RunResults {
            totals,
            findings,
            questions,
            ..
        } = self.results;
        let (strong, known) = (
            PALETTE.strong,
            findings.iter().filter(|finding| finding.known).count(),
        );
        let known = if known > 0 {
            format!(" ({known} in the baseline)")
        } else {
            String::new()
        };
        let so_far = if totals.stopped.is_some() {
            "Stopped early, with "
        } else {
            ""
        };
        write!(
            f,
            "\n{strong}{so_far}{}{known} and {}{strong:#}",
            count(findings.len(), "finding"),
            count(questions.len(), "question")
        )?;
        writeln!(
            f,
            ", from {} to {} of {}.",
            count(totals.requests, "request"),
            Count(totals.reached),
            count(totals.operations, "operation")
        )?;
        let counts = [
            (totals.failed, "failed"),
            (totals.passed, "passed"),
            (totals.questioned, "in question"),
            (totals.survived, "only survived"),
            (totals.inconclusive, "inconclusive"),
        ];
        let counts = Vec::from_iter(
            counts
                .iter()
                .filter(|(number, _)| *number > 0)
                .map(|(number, how)| format!("{} {how}", Count(*number))),
        );
        if counts.is_empty() {
            Ok(())
        } else {
            writeln!(f, "Cases: {}.", counts.join(", "))
        }
    }

    fn next(&self, f: &mut Formatter<'_>, is_cut: bool) -> fmt::Result {
        let new = self
            .results
            .findings
            .iter()
            .find(|finding| !finding.known)
            .map(|finding| &*finding.cases[0]);
        let steps = [
            new.map(|case| {
                (
                    invocation::command(["replay", self.evidence, "--test", case]),
                    "print a finding as a test",
                )
            }),
            new.map(|_| {
                (
                    invocation::command(["baseline", "--accept"]),
                    "accept what is known for now",
                )
            }),
            (!self.results.fixed.is_empty()).then(|| {
                (
                    invocation::command(["baseline"]),
                    "take what is fixed off the baseline",
                )
            }),
            is_cut.then(|| (invocation::command(["run", "--all"]), "show everything")),
        ];
        let steps = Vec::from_iter(
            steps
                .into_iter()
                .flatten()
                .map(|(command, purpose)| (command, purpose.to_owned())),
        );
        if steps.is_empty() {
            Ok(())
        } else {
            write!(f, "{}", Next(steps))
        }
    }
}
