//! A replay as one static page: the totals, the findings, the table and the plan.

use adversarial_core::text::clip;
use adversarial_plan::{Frozen, Outcome, transcript};
use maud::{Markup, html};

use super::Replayed;
use super::table::{self, Row, Totals};
use crate::formats;

pub fn page(runs: &[Replayed]) -> String {
    let frozen = &runs[0].evidence.frozen;
    let title = format!("Evidence for {}", frozen.plan.package);
    let titled = || runs.iter().zip(table::titles(runs));
    let body = html! {
        header {
            h1 { (title) }
            @if runs.iter().all(|run| run.differences.is_empty()) {
                span.badge.good { "Offline replay verified" }
            } @else {
                span.badge.caution { "Judged again by newer oracles" }
            }
        }
        .runs { @for (run, title) in titled() { (totals(run, title)) } }
        @for (run, title) in titled() { (faults(run, title)) }
        (steps(runs))
        (plan(frozen))
    };
    formats::html::page(&title, include_str!("page.css"), body)
}

fn totals(replayed: &Replayed, title: &str) -> Markup {
    let (totals, run) = (Totals::of(replayed), &replayed.evidence.run);
    let outcomes = replayed.evidence.trials.iter().map(|trial| trial.outcome);
    let versions = format!(
        "source {:.12}, fixture {:.12}, cargo adversarial {}, {}",
        run.source_sha256, run.fixture_sha256, run.tool, run.toolchain
    );
    html! {
        section.card {
            h2 { (title) }
            p.headline.(class(outcomes.max())) { (totals.headline()) }
            p { (totals.details()) }
            p.faint { (versions) }
            @for difference in &replayed.differences {
                p.caution {
                    "Older oracles said " (difference.recorded) " of " code { (difference.step) }
                    ", and today's say " (difference.now) "."
                }
            }
        }
    }
}

fn faults(Replayed { evidence, .. }: &Replayed, title: &str) -> Markup {
    /// More than these start folded, so that the table stays in sight.
    const MOST_OPEN: usize = 3;
    let trials = evidence.trials.iter();
    let records: Vec<_> = trials.filter(|trial| !trial.outcome.is_ok()).collect();
    html! {
        @if !records.is_empty() { h2 { "What went wrong: " (title) } }
        @for record in &records {
            details.card open[records.len() <= MOST_OPEN] {
                summary { (badge(Some(record.outcome))) " " code { (record.case) } }
                pre { (transcript(evidence.plan(), record).trim_end()) }
            }
        }
    }
}

fn steps(runs: &[Replayed]) -> Markup {
    let plan = runs[0].evidence.plan();
    let headings = ["Step", "Actor", "Request"];
    let rows = html! {
        @for Row { step, outcomes } in table::rows(runs) {
            tr {
                td { code { (step.id) } }
                td { (step.actor) }
                td { code { (clip(&adversarial_plan::outline(plan, step), 120)) } }
                @for outcome in outcomes { td { (badge(outcome)) } }
            }
        }
    };
    html! {
        h2 { "Steps" }
        (grid("steps", headings.into_iter().chain(table::titles(runs)), rows))
    }
}

fn plan(frozen: &Frozen) -> Markup {
    let rows = html! {
        @for decision in &frozen.plan.decisions {
            tr {
                td { (decision.choice.template) }
                td { code { (decision.choice.operation) } }
                td { (decision.score) }
                td { (decision.cost) }
                td { @if decision.selected { "yes" } @else { "no" } }
            }
        }
    };
    html! {
        h2 { "Plan" }
        p { "SHA-256 " code { (frozen.sha256) } ", with a budget of " (frozen.plan.budget) }
        (grid("decisions", ["Template", "Operation", "Score", "Cost", "Selected"], rows))
        details.card { summary { "The whole plan" } pre { (frozen.to_text()) } }
    }
}

fn grid<'a>(id: &str, headings: impl IntoIterator<Item = &'a str>, rows: Markup) -> Markup {
    html! {
        .card {
            table id=(id) {
                thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
                tbody { (rows) }
            }
        }
    }
}

fn badge(outcome: Option<Outcome>) -> Markup {
    html! { span.badge.(class(outcome)) { (table::word(outcome)) } }
}

fn class(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Pass) => "good",
        Some(Outcome::Fail) => "bad",
        Some(Outcome::Inconclusive | Outcome::Question) => "caution",
        Some(Outcome::Skipped | Outcome::Survived) | None => "faint",
    }
}
