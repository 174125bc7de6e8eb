//! Runs one trial against a live service, or against the record of an earlier run.

pub(crate) mod checks;
mod ids;
mod journal;
pub(crate) mod lacks;
mod objects;
mod record;
pub(crate) mod render;
mod session;
mod setup;

use adversarial_exchange::as_text;
use serde_json::Value;

use self::checks::Replies;
pub use self::ids::{Answered, holds_any};
use self::journal::Journal;
pub(crate) use self::journal::KEPT_BODY;
pub use self::record::{Event, Halt, Outcome, StepRecord, TrialRecord};
use self::render::{Need, Recipe};
pub(crate) use self::session::created_at;
pub use self::session::{Counterpart, Session};
pub(crate) use self::setup::Origin;
pub use self::setup::{Actor, Made, Setup};
use crate::format::{Branch, Check, Fault, Obstacle, Pick, Plan, Step, Trial, When};
use crate::judge::{Judge, Objection, Reply, Ruling, unsure};

/// How many lines of the service's log are kept for a failure.
const LOG_LINES: usize = 40;

/// Sends a trial's steps as far as their conditions hold, and judges each.
pub fn run(plan: &Plan, trial: &Trial, counterpart: &mut dyn Counterpart) -> TrialRecord {
    let mut session = Session::new(plan, counterpart);
    session.journal = Some(Journal::default());
    let mut run = TrialRun {
        plan,
        trial,
        steps: plan.steps_of(trial),
        session,
        verdicts: Vec::new(),
        log: Vec::new(),
    };
    let mut has_halted = false;
    for index in 0..run.steps.len() {
        let step = run.steps[index].0;
        let is_due = !has_halted && step.when.as_ref().is_none_or(|when| run.holds(when));
        let ruling = is_due.then(|| run.take(index));
        // Older evidence may lack a confirmation, and still hold what follows it.
        has_halted |= matches!(&ruling, Some(Err(halt)) if matches!(halt, Halt::Crash(_)) || !step.is_confirmation());
        run.note(index, ruling);
    }
    run.into_record()
}

struct TrialRun<'a> {
    plan: &'a Plan,
    trial: &'a Trial,
    steps: Vec<(&'a Step, &'a Check)>,
    session: Session<'a>,
    verdicts: Vec<StepRecord>,
    log: Vec<String>,
}

impl TrialRun<'_> {
    fn journal(&mut self) -> &mut Journal {
        self.session.journal.get_or_insert_default()
    }

    /// Sends one step, and judges it.
    fn take(&mut self, index: usize) -> Result<Ruling, Halt> {
        let (step, check) = self.steps[index];
        if index == 0 || step.fresh {
            let later = self.steps[index + 1..]
                .iter()
                .take_while(|(step, _)| !step.fresh);
            self.session
                .start_under(&self.steps[index..=index + later.count()])?;
        }
        if step.reusable && self.session.counterpart.has_worked(step) {
            self.journal().reused(&step.id);
            return Ok(Ok(()));
        }
        let is_compared = self
            .steps
            .iter()
            .any(|(_, check)| check.references().contains(&&step.id));
        let kept = if *check == Check::Survive && !is_compared {
            0
        } else {
            usize::MAX
        };
        self.session.call_keeping(step, kept)?;
        let foreign = self.session.foreign(step, check)?;
        let foreign = foreign.map_or(Value::Null, |id| {
            self.journal().redacted(&as_text(&id)).into()
        });
        Ok(self.rule(step, check, &foreign))
    }

    fn rule(&self, step: &Step, check: &Check, foreign: &Value) -> Ruling {
        let own = self.replies(&step.id)?;
        let granted = || {
            let controls = self
                .steps
                .iter()
                .filter(|(_, check)| **check == Check::Control);
            controls
                .flat_map(|(step, _)| self.replies(&step.id))
                .flatten()
                .collect()
        };
        let replies = Replies {
            own: &own,
            of: &|step| self.replies(step),
            granted: &granted,
            foreign,
        };
        let judge = Judge::ignoring(checks::volatile(self.plan, step));
        let rules = checks::rules(check, own[0].succeeded(), self.plan);
        rules
            .iter()
            .try_for_each(|rule| rule.apply(&judge, &replies))
    }

    /// The redacted replies to a step, so that a replay sees what the run saw.
    fn replies(&self, id: &str) -> Ruling<Vec<Reply>> {
        let step = self.plan.step(id);
        let endpoint = step.and_then(|step| self.plan.operations.get(&step.operation));
        let exchanges_of = |id| self.session.journal.as_ref()?.exchanges(id);
        let notice = step
            .and_then(|step| self.plan.notice(self.trial, step))
            .and_then(|(name, control)| Some((name, exchanges_of(control)?[0].response.as_ref()?)));
        let replies = exchanges_of(id)
            .into_iter()
            .flatten()
            .filter_map(|exchange| {
                let (request, response) = (exchange.request.clone(), exchange.response.clone()?);
                let mut reply = self.plan.reply(endpoint?, request, response);
                if let Some((name, valid)) = notice {
                    reply.meaning = reply.meaning.by_notice(name, &reply, valid);
                }
                Some(reply)
            });
        let replies = Vec::from_iter(replies);
        if replies.is_empty() {
            unsure(format!("`{id}` got no answer"))
        } else {
            Ok(replies)
        }
    }

    fn holds(&self, when: &When) -> bool {
        let verdict = self
            .verdicts
            .iter()
            .rfind(|verdict| verdict.step == when.step);
        let outcome = verdict.map_or(Outcome::Skipped, |verdict| verdict.outcome);
        let passed = outcome != Outcome::Skipped && outcome.is_ok();
        let any = |holds| {
            self.replies(&when.step)
                .is_ok_and(|replies| replies.iter().any(holds))
        };
        let succeeded = || any(Reply::succeeded as fn(&Reply) -> bool);
        match when.outcome {
            Branch::Pass => passed,
            Branch::Fail => outcome == Outcome::Fail,
            Branch::Accepted => passed && succeeded(),
            Branch::Refused => passed && !succeeded(),
            Branch::TurnedAway => passed && any(Reply::is_turned_away),
        }
    }

    fn note(&mut self, index: usize, ruling: Option<Result<Ruling, Halt>>) {
        let (step, check) = self.steps[index];
        let (outcome, fault, reason) = match ruling {
            None => (Outcome::Skipped, None, String::new()),
            Some(Ok(Ok(()))) if *check == Check::Survive => {
                (Outcome::Survived, None, String::new())
            }
            Some(Ok(Ok(()))) => (Outcome::Pass, None, String::new()),
            Some(
                Ok(Err(Objection {
                    fault: None,
                    reason,
                }))
                | Err(Halt::Stop(reason)),
            ) => (Outcome::Inconclusive, None, reason),
            Some(Ok(Err(Objection {
                fault: Some(fault),
                reason,
            }))) => self.weigh(step, fault, reason),
            Some(Err(Halt::Crash(reason))) => self.weigh(step, Fault::Crash, reason),
        };
        if outcome == Outcome::Fail && self.log.is_empty() {
            let log = self.session.log();
            let log = self.journal().redacted(&log);
            let lines = log
                .lines()
                .filter(|line| !line.trim().is_empty())
                .take(LOG_LINES);
            self.log = lines
                .map(|line| adversarial_model::text::clip(line, 600).into_owned())
                .collect();
        }
        self.verdicts.push(StepRecord {
            step: step.id.clone(),
            outcome,
            fault,
            reason,
        });
    }

    fn weigh(&self, step: &Step, fault: Fault, reason: String) -> (Outcome, Option<Fault>, String) {
        let endpoint = self.plan.operations.get(&step.operation);
        let calls_out = endpoint.is_some_and(|endpoint| {
            endpoint.is(|known| known.obstacle == Some(Obstacle::CallsOut))
        });
        match fault {
            Fault::ServerError if calls_out => (
                Outcome::Inconclusive,
                None,
                format!("{reason}, as it does without the service that it calls"),
            ),
            // On a shared service, another trial may have broken what this one only builds on.
            Fault::ServerError | Fault::Crash if self.plan.is_shared() && !self.has_probed() => {
                (Outcome::Inconclusive, None, reason)
            }
            _ if self.trial.asks.contains(&fault) => (Outcome::Question, Some(fault), reason),
            _ => (Outcome::Fail, Some(fault), reason),
        }
    }

    /// Whether the trial's own test has been sent.
    fn has_probed(&self) -> bool {
        let journal = self.session.journal.as_ref();
        self.steps.iter().any(|(step, _)| {
            step.case.as_ref() == Some(&self.trial.case)
                && journal.is_some_and(|journal| journal.exchanges(&step.id).is_some())
        })
    }

    fn into_record(self) -> TrialRecord {
        let Self {
            trial,
            steps,
            verdicts,
            log,
            session,
            ..
        } = self;
        let was_tested = |((step, _), verdict): (&(&Step, _), &StepRecord)| {
            step.case.as_ref() == Some(&trial.case) && verdict.outcome != Outcome::Skipped
        };
        let outcome = match verdicts.iter().map(|verdict| verdict.outcome).max() {
            Some(Outcome::Fail) => Outcome::Fail,
            _ if !steps.iter().zip(&verdicts).any(was_tested) => Outcome::Inconclusive,
            Some(Outcome::Pass) if !trial.decides => Outcome::Survived,
            worst => worst.unwrap_or(Outcome::Inconclusive),
        };
        let events = session
            .journal
            .map(Journal::into_events)
            .unwrap_or_default();
        TrialRecord {
            case: trial.case.clone(),
            outcome,
            verdicts,
            events,
            log,
        }
    }
}

/// A step's request with names in place of ids, such as `GET /notes/$alice_note`.
pub fn outline(plan: &Plan, step: &Step) -> String {
    let name = |need: Need<'_>| match need {
        Need::Value { .. } => None,
        Need::Own { name } => Some(format!("${name}")),
        Need::Object { owner, kind, pick } => Some(match pick {
            Pick::Nth(0) | Pick::InState(_) => format!("${owner}_{kind}"),
            Pick::Nth(nth) => format!("${owner}_{kind}_{}", nth + 1),
            Pick::NotInState(_) => format!("${owner}_unfit_{kind}"),
            Pick::Peer => format!("${}_{kind}", plan.peer_of(owner)),
        }),
        Need::Unused { kind, .. } => Some(format!("$missing_{kind}")),
        Need::Created { .. } => Some("$created".into()),
    };
    let Some(endpoint) = plan.operations.get(&step.operation) else {
        return String::new();
    };
    let recipe = Recipe {
        endpoint: &endpoint.at(step.at.as_ref()),
        set: &step.set,
        owner: plan.owner_of(&step.actor),
        count: 0,
        serial: 0,
    };
    let request = recipe
        .render(&mut |need| Ok(name(need).map(Value::from)))
        .map(|rendered| rendered.request);
    request
        .map(|request| format!("{} {}", request.method, request.url.replace("%24", "$")))
        .unwrap_or_default()
}
