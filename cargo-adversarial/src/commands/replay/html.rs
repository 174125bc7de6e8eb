//! A replay as one static page: the totals, the findings, the table and the plan.

use std::fmt::Write;

use adversarial_core::assessment::text::clip;
use adversarial_plan::{Frozen, Outcome, Run, transcript};

use super::Replayed;
use super::table::{self, Row, Totals};
use crate::formats::html::{self, escape};

pub fn page(runs: &[Replayed]) -> String {
    let frozen = &runs[0].evidence.frozen;
    let title = format!("Evidence for {}", frozen.plan.package);
    let verdict = match runs.iter().all(|run| run.differences.is_empty()) {
        true => r#"<span class="badge good">Offline replay verified</span>"#,
        false => r#"<span class="badge caution">Judged again by newer oracles</span>"#,
    };
    let titled = || runs.iter().zip(table::titles(runs));
    let body = format!(
        "<style>\n{}</style>\n<header><h1>{}</h1>{verdict}</header>\n<div class=\"runs\">\n{}</div>\n{}{}{}",
        include_str!("page.css"),
        escape(&title),
        String::from_iter(titled().map(|(run, title)| totals(run, title))),
        String::from_iter(titled().map(|(run, title)| faults(run, title))),
        steps(runs),
        plan(frozen),
    );
    html::page(&title, &body)
}

fn totals(run: &Replayed, title: &str) -> String {
    let totals = Totals::of(run);
    let class = class(run.evidence.trials.iter().map(|trial| trial.outcome).max());
    let Run {
        source_sha256,
        fixture_sha256,
        tool,
        toolchain,
        ..
    } = &run.evidence.run;
    let versions = format!(
        "source {source_sha256:.12}, fixture {fixture_sha256:.12}, cargo adversarial {tool}, {toolchain}"
    );
    let differences = run.differences.iter().map(|it| {
        let (step, recorded, now) = (escape(&it.step), it.recorded, it.now);
        format!("<p class=\"caution\">Older oracles said {recorded} of <code>{step}</code>, and today's say {now}.</p>")
    });
    format!(
        "<section class=\"card\"><h2>{}</h2><p class=\"headline {class}\">{}</p><p>{}</p><p class=\"faint\">{}</p>{}</section>\n",
        escape(title),
        totals.headline(),
        totals.details(),
        escape(&versions),
        String::from_iter(differences),
    )
}

fn faults(Replayed { evidence, .. }: &Replayed, title: &str) -> String {
    /// More than these start folded, so that the table stays in sight.
    const MOST_OPEN: usize = 3;
    let records = Vec::from_iter(
        evidence
            .trials
            .iter()
            .filter(|trial| !trial.outcome.is_ok()),
    );
    if records.is_empty() {
        return String::new();
    }
    let open = if records.len() <= MOST_OPEN {
        " open"
    } else {
        ""
    };
    let mut html = format!("<h2>What went wrong: {}</h2>\n", escape(title));
    for record in records {
        let (badge, case) = (badge(Some(record.outcome)), escape(&record.case));
        let requests = escape(transcript(evidence.plan(), record).trim_end());
        let _ = writeln!(
            html,
            "<details class=\"card\"{open}><summary>{badge} <code>{case}</code></summary><pre>{requests}</pre></details>"
        );
    }
    html
}

fn steps(runs: &[Replayed]) -> String {
    let plan = runs[0].evidence.plan();
    let row = |Row { step, outcomes }: Row| {
        let cells = [
            code(&step.id),
            escape(&step.actor.to_string()),
            code(&clip(&plan.outline(step), 120)),
        ];
        cells
            .into_iter()
            .chain(outcomes.into_iter().map(badge))
            .collect()
    };
    let heading = ["Step", "Actor", "Request"]
        .into_iter()
        .chain(table::titles(runs));
    format!(
        "<h2>Steps</h2>\n{}",
        grid("steps", heading, table::rows(runs).into_iter().map(row))
    )
}

fn plan(frozen: &Frozen) -> String {
    let decisions = frozen.plan.decisions.iter().map(|decision| {
        let selected = if decision.selected { "yes" } else { "no" };
        let numbers = [decision.score, decision.cost].map(|number| number.to_string());
        let choice = [
            decision.choice.template.to_string(),
            code(&decision.choice.operation),
        ];
        choice
            .into_iter()
            .chain(numbers)
            .chain([selected.into()])
            .collect()
    });
    format!(
        "<h2>Plan</h2>\n<p>SHA-256 {}, with a budget of {}</p>\n{}\
         <details class=\"card\"><summary>The whole plan</summary><pre>{}</pre></details>\n",
        code(&frozen.sha256),
        frozen.plan.budget,
        grid(
            "decisions",
            ["Template", "Operation", "Score", "Cost", "Selected"].into_iter(),
            decisions
        ),
        escape(&frozen.to_text()),
    )
}

/// A table. Its headings are text, and its cells markup.
fn grid<'a>(
    id: &str,
    headings: impl Iterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let headings =
        String::from_iter(headings.map(|it| format!("<th scope=\"col\">{}</th>", escape(it))));
    let rows = String::from_iter(
        rows.map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))),
    );
    format!(
        "<div class=\"card\"><table id=\"{id}\">\n<thead><tr>{headings}</tr></thead>\n<tbody>\n{rows}</tbody></table></div>\n"
    )
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(text))
}

fn badge(outcome: Option<Outcome>) -> String {
    format!(
        "<span class=\"badge {}\">{}</span>",
        class(outcome),
        table::word(outcome)
    )
}

fn class(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Pass) => "good",
        Some(Outcome::Fail) => "bad",
        Some(Outcome::Inconclusive) => "caution",
        Some(Outcome::Skipped | Outcome::Survived) | None => "faint",
    }
}
