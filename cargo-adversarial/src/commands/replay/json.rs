//! A replay for programs.

use adversarial_plan::FailedStep;
use serde_json::{Value, json};

use super::Replayed;
use super::table::{self, Row, Totals};

pub fn of(runs: &[Replayed]) -> Value {
    let plan = runs[0].evidence.plan();
    let step = |Row { step, outcomes }: Row| json!({ "id": step.id, "actor": step.actor, "request": adversarial_plan::outline(plan, step), "outcomes": outcomes });
    json!({
        "schema": 1,
        "runs": Value::from_iter(runs.iter().map(run)),
        "steps": Value::from_iter(table::rows(runs).into_iter().map(step)),
    })
}

fn run(
    run @ Replayed {
        evidence,
        differences,
    }: &Replayed,
) -> Value {
    let finding =
        |it: FailedStep| json!({ "case": it.trial.case, "step": it.step.id, "reason": it.reason });
    json!({
        "run": evidence.run,
        "mode": evidence.mode(),
        "summary": Totals::of(run),
        "findings": Value::from_iter(evidence.findings().into_iter().map(finding)),
        "cases": evidence.case_outcomes(),
        "differences": differences,
    })
}
