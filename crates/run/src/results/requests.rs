//! Picks the fewest requests of a failed trial that show its fault.

use adversarial_core::assessment::Shown;
use adversarial_exchange::{Exchange, Request};
use adversarial_model::text::clip;
use adversarial_plan::{Check, Event, Step, Term, TrialRecord, whole_requests};

use super::curl::curl;
use super::{Results, Tried};

impl Results<'_> {
    /// What makes the objects, the writes up to the failure, and the reads that it is seen by.
    pub(super) fn shortest_requests(&self, tried: Tried<'_>) -> Vec<Shown> {
        let record = tried.record;
        let failed = record
            .worst_step()
            .and_then(|verdict| self.plan.step(&verdict.step));
        let is_last = |event: &Event| matches!(event, Event::Sent { step, .. } if failed.is_some_and(|failed| failed.id == *step));
        let end = record
            .events
            .iter()
            .position(is_last)
            .unwrap_or(record.events.len().saturating_sub(1));
        let is_needed = |step: &Step| {
            let is_write = !self.plan.operations[&step.operation].is_safe()
                && step.copies.is_none()
                && (step.case.is_some()
                    || !step.id.contains("-control") && !step.id.ends_with("-missing"));
            let is_seen_by = |failed: &Step| {
                failed.id == step.id
                    || !matches!(
                        failed.oracle,
                        Check::Deny { .. } | Check::Bar { .. } | Check::Withhold { .. }
                    ) && failed.oracle.references().contains(&&step.id)
            };
            is_write || failed.is_some_and(is_seen_by)
        };
        // Where each start is on a new service, what came before the last is gone.
        let events = &record.events[..(end + 1).min(record.events.len())];
        let start = events
            .iter()
            .rposition(|event| matches!(event, Event::Fixture(setup) if setup.made.is_empty()))
            .unwrap_or(0);
        let mut requests = whole_requests(self.plan, tried.trial, record).into_iter();
        let stranger = failed
            .into_iter()
            .chain(self.plan.step(&tried.trial.case))
            .find_map(|step| stranger_in(self, step));
        let mut shown = Vec::new();
        for (at, event) in events.iter().enumerate() {
            let Event::Sent {
                step, exchanges, ..
            } = event
            else {
                continue;
            };
            let (request, step) = (requests.next(), self.plan.step(step));
            let is_early = at < start
                || step.is_none()
                    && events[at..]
                        .iter()
                        .any(|later| is_spent_control(self, later));
            if let Some(request) = request.filter(|_| !is_early && step.is_none_or(is_needed)) {
                let actor = actor_of(record, &request).unwrap_or_else(|| {
                    step.map_or("anonymous".into(), |step| step.actor.to_string())
                });
                if step.is_none() && stranger.as_ref() == Some(&actor) {
                    continue;
                }
                shown.push(Shown {
                    curl: curl(&request, &actor, exchanges.len()),
                    answer: answer(exchanges),
                    actor,
                });
            }
        }
        shown
    }
}

/// The caller of a step that names no object of their own.
fn stranger_in(results: &Results<'_>, step: &Step) -> Option<String> {
    let caller = step.actor.to_string();
    let fields = results.plan.operations[&step.operation].sent_fields();
    let mut terms = fields
        .iter()
        .filter(|field| field.kind().is_some())
        .map(|field| step.set.get(&field.param))
        .peekable();
    let is_foreign =
        |term: Option<&Term>| matches!(term, Some(Term::Object { owner, .. }) if *owner != caller);
    (terms.peek().is_some() && terms.all(is_foreign)).then_some(caller)
}

/// The objects that a write's first control has used up are of no interest.
fn is_spent_control(results: &Results<'_>, event: &Event) -> bool {
    let Event::Sent { step, .. } = event else {
        return false;
    };
    let step = results.plan.step(step).filter(|step| step.reusable);
    step.is_some_and(|step| !results.plan.operations[&step.operation].is_safe())
}

fn actor_of(record: &TrialRecord, request: &Request) -> Option<String> {
    let mut actors = record.events.iter().flat_map(|event| match event {
        Event::Fixture(setup) => &setup.actors[..],
        Event::User(actor) => std::slice::from_ref(actor),
        _ => &[],
    });
    let has = |(name, value): &(String, String)| {
        request.headers.iter().any(|header| header == (name, value))
    };
    Some(
        actors
            .find(|actor| actor.credentials().first().is_some_and(has))?
            .name()
            .to_owned(),
    )
}

fn answer(exchanges: &[Exchange]) -> String {
    let answers = Vec::from_iter(
        exchanges
            .iter()
            .filter_map(|exchange| exchange.response.as_ref()),
    );
    let Some(worst) = answers.iter().max_by_key(|answer| answer.status) else {
        return "no answer".into();
    };
    let statuses =
        Vec::from_iter(answers.iter().map(|answer| answer.status.to_string())).join(", ");
    let body = String::from_utf8_lossy(&worst.body.bytes);
    let words = body
        .split("<!DOCTYPE")
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .take(80);
    clip(
        &Vec::from_iter([&*statuses].into_iter().chain(words)).join(" "),
        200,
    )
    .into_owned()
}
