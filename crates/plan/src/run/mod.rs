//! Runs one trial against a [`Service`]: a live fixture, or the record of an earlier run.

mod cast;
mod compare;
mod encode;
mod judge;
mod record;
mod regression;
mod render;
mod setup;
mod stage;

use std::collections::BTreeMap;

use serde_json::Value;

pub use self::cast::{Actor, Binding, Cast, forge};
pub use self::compare::{Lens, is_cut_short, shows};
use self::judge::{Judge, Objection};
pub use self::record::{Event, Halt, Outcome, TrialRecord, Verdict};
pub use self::regression::regression_test;
use self::render::Ask;
pub(super) use self::stage::KEPT_BODY;
use self::stage::Stage;
use super::{Branch, Check, Pick, Plan, Step, Trial, When};
pub use adversarial_exchange::escape as in_url;
use adversarial_exchange::{Exchange, Request, Response};

/// What answers a trial's requests.
pub trait Service {
    /// Builds the fixture anew.
    fn reset(&mut self) -> Result<Cast, Halt>;

    /// Sends these requests at once, for the step with this id, and gives an answer to each.
    fn send(&mut self, step: &str, requests: &[Request]) -> Result<Vec<Response>, Halt>;
}

/// Sends a trial's steps as far as their conditions hold, and judges each.
pub fn run(plan: &Plan, trial: &Trial, service: &mut dyn Service) -> TrialRecord {
    let steps = plan.steps_of(trial);
    let mut stage = Stage::new(plan, service);
    let (mut seen, mut verdicts) = (BTreeMap::new(), Vec::new());
    let mut has_halted = false;
    for (index, &(step, check)) in steps.iter().enumerate() {
        let mut perform = || {
            if has_halted
                || step
                    .when
                    .as_ref()
                    .is_some_and(|when| !holds(when, &verdicts, &seen))
            {
                return Ok(Err(Objection {
                    outcome: Outcome::Skipped,
                    reason: String::new(),
                }));
            }
            if index == 0 || step.fresh {
                let later = steps[index + 1..]
                    .iter()
                    .take_while(|(step, _)| !step.fresh);
                stage.reset([(step, check)].into_iter().chain(later.copied()))?;
            }
            seen.insert(&*step.id, stage.perform(step)?);
            let foreign = stage.foreign(step, check)?;
            Ok(Judge {
                policy: &plan.policy,
                seen: &seen,
                step: &step.id,
                foreign,
            }
            .rule(check))
        };
        let ruling = perform();
        // Older evidence may lack a confirmation, and still hold what follows it.
        has_halted |= ruling
            .as_ref()
            .is_err_and(|halt| matches!(halt, Halt::Crash(_)) || !step.is_confirmation());
        let (outcome, reason) = match ruling {
            Ok(Ok(())) if *check == Check::Survive => (Outcome::Survived, String::new()),
            Ok(Ok(())) => (Outcome::Pass, String::new()),
            Ok(Err(Objection { outcome, reason })) => (outcome, reason),
            Err(Halt::Crash(reason)) => (Outcome::Fail, reason),
            Err(Halt::Stop(reason)) => (Outcome::Inconclusive, reason),
        };
        verdicts.push(Verdict {
            step: step.id.clone(),
            outcome,
            reason,
        });
    }

    let was_tested = |(&(step, _), verdict): (&(&Step, _), &Verdict)| {
        step.case.as_ref() == Some(&trial.case) && verdict.outcome != Outcome::Skipped
    };
    let outcome = match verdicts.iter().map(|verdict| verdict.outcome).max() {
        Some(Outcome::Fail) => Outcome::Fail,
        _ if !steps.iter().zip(&verdicts).any(was_tested) => Outcome::Inconclusive,
        Some(Outcome::Pass) if !trial.decides => Outcome::Survived,
        worst => worst.unwrap_or(Outcome::Inconclusive),
    };
    TrialRecord {
        case: trial.case.clone(),
        outcome,
        verdicts,
        events: stage.into_events(),
    }
}

fn holds(when: &When, verdicts: &[Verdict], seen: &BTreeMap<&str, Vec<Exchange>>) -> bool {
    let outcome = verdicts
        .iter()
        .find(|it| it.step == when.step)
        .map(|verdict| verdict.outcome);
    let passed = matches!(outcome, Some(Outcome::Pass | Outcome::Survived));
    let succeeded =
        |exchange: &Exchange| exchange.response.as_ref().is_some_and(Response::is_success);
    match when.outcome {
        Branch::Pass => passed,
        Branch::Fail => outcome == Some(Outcome::Fail),
        Branch::Accepted => passed && seen[&*when.step].iter().any(succeeded),
        Branch::Refused => passed && !seen[&*when.step].iter().any(succeeded),
    }
}

impl Plan {
    /// A trial's steps, each with the check that applies to it there.
    pub fn steps_of(&self, trial: &Trial) -> Vec<(&Step, &Check)> {
        let steps = trial
            .steps
            .iter()
            .filter_map(|id| self.steps.iter().find(|step| step.id == *id));
        let is_borrowed = |step: &Step| step.case.as_ref().is_some_and(|case| *case != trial.case);
        steps
            .map(|step| {
                (
                    step,
                    if is_borrowed(step) {
                        &Check::Control
                    } else {
                        &step.oracle
                    },
                )
            })
            .collect()
    }

    /// A step's request with names in place of ids, such as `GET /notes/$alice_note`.
    pub fn outline(&self, step: &Step) -> String {
        let name = |ask: Ask<'_>| match ask {
            Ask::Value { .. } => None,
            Ask::Object { owner, kind, pick } => Some(match pick {
                Pick::Nth(0) | Pick::InState(_) => format!("${owner}_{kind}"),
                Pick::Nth(nth) => format!("${owner}_{kind}_{}", nth + 1),
                Pick::NotInState(_) => format!("${owner}_unfit_{kind}"),
            }),
            Ask::Created { .. } => Some("$created".into()),
        };
        let request = self
            .recipe(step)
            .and_then(|it| it.render(&mut |ask| Ok(name(ask).map(Value::from))));
        let outline =
            |request: Request| format!("{} {}", request.method, request.url.replace("%24", "$"));
        request.map(outline).unwrap_or_default()
    }
}
