//! A survey of traffic for people: totals, then the worst cases of each sort.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use adversarial_core::assessment::{Assessment, Status};
use adversarial_core::text::{Count, Printable, count};
use adversarial_traffic::survey::{Exposure, Survey};

use crate::terminal::{PALETTE, Palette};

pub struct Text<'a> {
    pub survey: &'a Survey,
    pub assessment: &'a Assessment,
    /// Whether to list every case, and not only the worst that have no test.
    pub all: bool,
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Palette { strong, faint, .. } = PALETTE;
        let Self {
            survey, assessment, ..
        } = self;
        let reached = assessment
            .selected()
            .filter(|(index, _)| survey.reached.contains_key(index));
        let operations = count(assessment.selected().count(), "operation");
        let requests = count(survey.requests, "request");
        write!(
            f,
            "{strong}{requests} reached {} of {operations}{strong:#}",
            Count(reached.count())
        )?;
        for (index, base) in survey.bases.iter().enumerate() {
            write!(
                f,
                "{} {}",
                if index == 0 { " under" } else { " and" },
                Printable(base)
            )?;
        }
        writeln!(f)?;
        self.left_out(f, &survey.unmatched, "matched no one route")?;
        self.left_out(
            f,
            &survey.elsewhere,
            "went elsewhere, which `--base` can add",
        )?;
        self.cases(f, Exposure::Exercised, "Exercised")?;
        self.cases(f, Exposure::Untouched, "Never touched")?;
        self.cases(f, Exposure::Unknown, "Traffic cannot show")?;
        let note = "Exercised is not MET: traffic does not show that anybody checked the answer.";
        writeln!(f, "\n{faint}{note}{faint:#}")
    }
}

impl Text<'_> {
    fn left_out(
        &self,
        f: &mut fmt::Formatter<'_>,
        counts: &BTreeMap<String, usize>,
        why: &str,
    ) -> fmt::Result {
        const SHOWN: usize = 3;
        if counts.is_empty() {
            return Ok(());
        }
        let mut commonest = Vec::from_iter(counts);
        commonest.sort_by_key(|(_, requests)| Reverse(**requests));
        let examples = Vec::from_iter(commonest.iter().take(SHOWN).map(|(what, _)| what.as_str()));
        let more = if counts.len() > SHOWN { ", .." } else { "" };
        writeln!(
            f,
            "  {} {why}: {}{more}",
            Count(counts.values().sum()),
            Printable(examples.join(", "))
        )
    }

    fn cases(&self, f: &mut fmt::Formatter<'_>, exposure: Exposure, heading: &str) -> fmt::Result {
        const SHOWN: usize = 6;
        let Palette { strong, faint, .. } = PALETTE;
        let entries = self
            .assessment
            .entries()
            .filter(|&entry| self.survey.exposure(entry) == exposure);
        let mut entries = Vec::from_iter(entries);
        let total = entries.len();
        let met = entries
            .iter()
            .filter(|entry| entry.status() == Status::Met)
            .count();
        writeln!(
            f,
            "\n{strong}{heading}{strong:#}: {}, of which tests meet {}",
            count(total, "case"),
            Count(met)
        )?;
        if !self.all {
            entries.retain(|entry| entry.status() == Status::NotAssessed);
            entries.sort_by_key(|entry| Reverse(entry.case.severity));
            entries.truncate(SHOWN);
        }
        let width = entries
            .iter()
            .map(|entry| entry.id().chars().count())
            .max()
            .unwrap_or(0);
        for &entry in &entries {
            let answers =
                Vec::from_iter(super::answers(self.survey, entry).map(ToString::to_string));
            let status = if self.all {
                format!("{:14}", entry.status())
            } else {
                String::new()
            };
            let (id, answers) = (Printable(entry.id()), Printable(answers.join(", ")));
            let line = format!("  {status}{:9} {id:width$}  {answers}", entry.case.severity);
            writeln!(f, "{}", line.trim_end())?;
        }
        if entries.len() < total {
            writeln!(
                f,
                "  {faint}`--all` lists {} more{faint:#}",
                Count(total - entries.len())
            )?;
        }
        Ok(())
    }
}
