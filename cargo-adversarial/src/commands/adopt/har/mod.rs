//! `adopt --har`: what the traffic of another tool exercised.

mod file;
mod text;

use std::path::Path;

use adversarial_core::assessment::{Assessment, Entry};
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_core::text::count;
use adversarial_traffic::survey::{Exposure, Finding, Survey};
use adversarial_traffic::{Answer, Matcher};
use anyhow::Result;
use serde_json::{Value, json};

use self::text::Text;
use super::{Args, Format};
use crate::context::{Context, Exit};
use crate::terminal;

pub fn run(file: &Path, args: &Args, analysis: &Analysis, context: &Context) -> Result<Exit> {
    let assessment = &analysis.assessment;
    let traffic = file::read(file)?;
    context.diagnose(&file::warnings(&traffic));
    let mut survey = Survey::of(
        &Matcher::new(assessment),
        traffic.exchanges,
        args.base.clone(),
    );
    for entry in survey
        .findings
        .iter_mut()
        .flat_map(|finding| &mut finding.entries)
    {
        *entry = traffic.places[*entry];
    }
    if survey.reached.is_empty() {
        let requests = count(survey.requests, "request");
        let message = format!(
            "`{}` has {requests}, and none matches a route",
            file.display()
        );
        let help = "compare their paths with `cargo adversarial report --all`, and give what \
                    stands before them with `--base`";
        return Ok(context.diagnose(&[Diagnostic::error("no-traffic", message).help(help)]));
    }
    let is_selected = |index: usize| context.selects(&assessment.operations()[index].package);
    survey
        .findings
        .retain(|finding| finding.operation.is_none_or(is_selected));
    match args.format {
        Format::Json => super::print_json(&json(&survey, assessment))?,
        Format::Text => terminal::print(Text {
            survey: &survey,
            assessment,
            all: args.all,
        })?,
    }
    let findings = survey
        .findings
        .iter()
        .map(|finding| diagnose(finding, assessment));
    Ok(context.diagnose(&Vec::from_iter(findings)))
}

fn diagnose(finding: &Finding, assessment: &Assessment) -> Diagnostic {
    const SHOWN: usize = 5;
    let Finding {
        route,
        status,
        entries,
        ..
    } = finding;
    let mut message = format!(
        "{route} answered {status} to {}",
        count(entries.len(), "request")
    );
    for id in ids(finding, assessment).iter().take(SHOWN) {
        message += &format!("\nonly server errors came of {id}");
    }
    let help = format!("the first is `log.entries[{}]` in the file", entries[0]);
    let location = finding
        .operation
        .map(|index| assessment.operations()[index].location.clone());
    Diagnostic {
        location,
        ..Diagnostic::error("server-error", message).help(help)
    }
}

fn ids(finding: &Finding, assessment: &Assessment) -> Vec<String> {
    finding
        .cases
        .iter()
        .map(|&case| assessment.entry(case).id())
        .collect()
}

fn answers<'a>(survey: &'a Survey, entry: Entry<'_>) -> impl Iterator<Item = &'a Answer> {
    survey.answers.get(&entry.index).into_iter().flatten()
}

fn json(survey: &Survey, assessment: &Assessment) -> Value {
    let case = |entry: Entry<'_>| {
        let mut statuses = Vec::from_iter(answers(survey, entry).map(|answer| answer.status));
        statuses.dedup();
        json!({
            "id": entry.id(),
            "severity": entry.case.severity,
            "status": entry.status(),
            "traffic": survey.exposure(entry),
            "answers": statuses,
        })
    };
    let finding = |finding: &Finding| {
        json!({
            "operation": finding.operation.map(|index| &assessment.operations()[index].name),
            "route": finding.route,
            "status": finding.status,
            "entries": finding.entries,
            "cases": ids(finding, assessment),
        })
    };
    let total = |exposure| {
        assessment
            .entries()
            .filter(|&entry| survey.exposure(entry) == exposure)
            .count()
    };
    json!({
        "schema": 1,
        "summary": {
            "requests": survey.requests,
            "matched": survey.reached.values().sum::<usize>(),
            "exercised": total(Exposure::Exercised),
            "untouched": total(Exposure::Untouched),
            "unknown": total(Exposure::Unknown),
        },
        "bases": Value::from_iter(survey.bases.iter().map(ToString::to_string)),
        "unmatched": survey.unmatched,
        "elsewhere": survey.elsewhere,
        "cases": Value::from_iter(assessment.entries().map(case)),
        "findings": Value::from_iter(survey.findings.iter().map(finding)),
    })
}
