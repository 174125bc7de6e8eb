//! Judges recorded evidence again, with no service: the record plays its part.

use adversarial_exchange::{Body, Request, Response, could_redact_to, holds_placeholder};
use adversarial_model::diagnostic::Diagnostic;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::evidence::{Evidence, refused};
use crate::format::{ORACLE_VERSION, Plan, Step, Trial};
use crate::trial::{Actor, Counterpart, Event, Halt, KEPT_BODY, Outcome, Setup, TrialRecord, run};

/// A step that today's oracles judge otherwise than those that recorded it.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// The step's id.
    pub step: String,
    /// What the evidence says.
    pub recorded: Outcome,
    /// What the oracles say now.
    pub now: Outcome,
}

/// Checks that each request is the plan's, and that each verdict follows from the answers.
///
/// Only evidence from older oracles may differ. Its verdicts are replaced, and the differences
/// returned.
pub fn replay(evidence: &mut Evidence) -> Result<Vec<Difference>, Diagnostic> {
    let plan = &evidence.frozen.plan;
    if plan.oracle_version > ORACLE_VERSION {
        let message = format!(
            "the evidence is from newer oracles, version {}",
            plan.oracle_version
        );
        return Err(Diagnostic::fatal("evidence", message).help("update cargo adversarial"));
    }
    let is_older = plan.oracle_version < ORACLE_VERSION;
    let trials = FxHashMap::from_iter(plan.trials.iter().map(|trial| (&trial.case, trial)));
    let mut differences = Vec::new();
    for record in &mut evidence.trials {
        let case = &record.case;
        let trial = trials
            .get(case)
            .ok_or_else(|| refused(format!("its plan has no trial for `{case}`")))?;
        let mut recorded = Recorded {
            events: record.events.iter(),
            is_older,
            fault: None,
            requests: Vec::new(),
        };
        let again = run(plan, trial, &mut recorded);
        if let Some(fault) = recorded.fault {
            return Err(refused(format!("in `{case}`, {fault}")));
        }
        let [these, those] =
            [&again, &*record].map(|record| record.verdicts.iter().map(|verdict| &verdict.step));
        if !these.eq(those) {
            return Err(refused(format!(
                "the verdicts of `{case}` are not those of its steps"
            )));
        }
        let pairs = record.verdicts.iter().zip(&again.verdicts);
        for (old, new) in pairs.filter(|(old, new)| old.outcome != new.outcome) {
            let (step, recorded, now) = (old.step.clone(), old.outcome, new.outcome);
            if !is_older {
                return Err(refused(format!(
                    "it says {recorded} of `{step}`, and its answers say {now}"
                )));
            }
            differences.push(Difference {
                step,
                recorded,
                now,
            });
        }
        if !is_older && record.outcome != again.outcome {
            let (recorded, now) = (record.outcome, again.outcome);
            return Err(refused(format!(
                "it says {recorded} of `{case}`, and its steps say {now}"
            )));
        }
        if !is_older && recorded.events.next().is_some() {
            return Err(refused(format!(
                "`{case}` has requests that its plan does not make"
            )));
        }
        (record.outcome, record.verdicts) = (again.outcome, again.verdicts);
    }
    differences.sort_by(|a, b| a.step.cmp(&b.step));
    differences.dedup();
    Ok(differences)
}

/// The request of each step that a record has sent, whole. Evidence keeps only the start of a body.
pub fn whole_requests(plan: &Plan, trial: &Trial, record: &TrialRecord) -> Vec<Request> {
    let mut recorded = Recorded {
        events: record.events.iter(),
        is_older: false,
        fault: None,
        requests: Vec::new(),
    };
    run(plan, trial, &mut recorded);
    recorded.requests
}

struct Recorded<'a> {
    events: std::slice::Iter<'a, Event>,
    /// Older oracles may have taken other branches, and written some requests in another way.
    is_older: bool,
    /// How the record departs from the plan.
    fault: Option<String>,
    /// The requests as the plan makes them.
    requests: Vec<Request>,
}

impl<'a> Recorded<'a> {
    /// What `pick` makes of the next event.
    fn next<T>(&mut self, what: &str, pick: impl Fn(&'a Event) -> Option<T>) -> Result<T, Halt> {
        let mut ahead = self.events.clone();
        let found = if self.is_older {
            ahead.find_map(pick)
        } else {
            ahead.next().and_then(pick)
        };
        let Some(found) = found else {
            let lack = format!("{what} is not recorded");
            self.fault = self
                .fault
                .take()
                .or_else(|| (!self.is_older).then(|| lack.clone()));
            return Err(Halt::Stop(lack));
        };
        self.events = ahead;
        Ok(found)
    }
}

impl Counterpart for Recorded<'_> {
    fn prepare(&mut self, _: &Plan, _: &[&Step]) -> Result<Setup, Halt> {
        self.next("a fixture", |event| match event {
            Event::Fixture(setup) => Some(Ok(setup.clone())),
            Event::NoFixture(halt) => Some(Err(halt.clone())),
            _ => None,
        })?
    }

    fn user(&mut self, _: &Plan, name: &str) -> Result<Actor, Halt> {
        self.next(name, |event| match event {
            Event::User(actor) if actor.name() == name => Some(Ok(actor.clone())),
            Event::NoFixture(halt) => Some(Err(halt.clone())),
            _ => None,
        })?
    }

    fn has_worked(&mut self, step: &Step) -> bool {
        let is_reused = matches!(self.events.as_slice(), [Event::Reused(id), ..] if *id == step.id);
        is_reused && self.events.next().is_some()
    }

    fn send(&mut self, step: &str, requests: &[Request]) -> Result<Vec<Response>, Halt> {
        let (exchanges, halt) = self.next(&format!("`{step}`"), |event| match event {
            Event::Sent {
                step: sent,
                exchanges,
                halt,
            } if sent == step => Some((exchanges, halt)),
            _ => None,
        })?;
        self.requests.extend(requests.first().cloned());
        let mut pairs = requests.iter().zip(exchanges);
        if requests.len() != exchanges.len()
            || !pairs.all(|(planned, kept)| agree(planned, &kept.request, self.is_older))
        {
            self.fault = Some(format!(
                "the request of `{step}` is not the one that its plan makes"
            ));
        }
        let answers = exchanges
            .iter()
            .filter_map(|exchange| exchange.response.clone());
        halt.clone().map_or(Ok(answers.collect()), Err)
    }
}

/// Whether the recorded request is the planned one, as far as redaction lets that be seen.
fn agree(planned: &Request, recorded: &Request, is_older: bool) -> bool {
    if is_older && is_now_written_otherwise(recorded) {
        return planned.method == recorded.method && texts_agree(planned.path(), recorded.path());
    }
    // An actor's credential is planned as the very placeholder that the record has for them.
    let same_header = |((name, value), (kept_name, kept)): ((&str, &str), (&str, &str))| {
        name == kept_name
            && (value == kept || !holds_placeholder(value) && could_redact_to(value, kept))
            || name == kept_name
                && name != "authorization"
                && name != "cookie"
                && texts_agree(value, kept)
    };
    planned.method == recorded.method
        && texts_agree(&planned.url, &recorded.url)
        && planned.headers.iter().count() == recorded.headers.iter().count()
        && planned
            .headers
            .iter()
            .zip(recorded.headers.iter())
            .all(same_header)
        && bodies_agree(&planned.body, &recorded.body)
}

/// Whether a request of the older oracles' has parts, raw bytes or several cookies.
fn is_now_written_otherwise(recorded: &Request) -> bool {
    let is_opaque =
        |media: &str| media.starts_with("multipart/") || media.ends_with("/octet-stream");
    recorded.headers.get("content-type").is_some_and(is_opaque) || recorded.cookies().count() > 1
}

/// Either may hold placeholders: the planned text was made from redacted answers and values.
fn texts_agree(planned: &str, recorded: &str) -> bool {
    let [planned_start, recorded_start] = [planned, recorded].map(before_placeholder);
    match (holds_placeholder(planned), holds_placeholder(recorded)) {
        (false, _) => could_redact_to(planned, recorded),
        (true, false) => could_redact_to(recorded, planned),
        (true, true) => {
            planned_start.starts_with(recorded_start) || recorded_start.starts_with(planned_start)
        }
    }
}

fn before_placeholder(text: &str) -> &str {
    text.split("REDACTED-")
        .next()
        .unwrap_or_default()
        .trim_end_matches('"')
}

fn bodies_agree(planned: &Body, recorded: &Body) -> bool {
    let mut planned = planned.clone();
    planned.truncate(KEPT_BODY);
    let [planned_text, recorded_text] =
        [&planned, recorded].map(|body| String::from_utf8_lossy(&body.bytes));
    if !planned.truncated && !recorded.truncated {
        return texts_agree(&planned_text, &recorded_text);
    }
    // A placeholder moves the cut, so nothing after the first can be compared.
    let [planned_start, recorded_start] =
        [&planned_text, &recorded_text].map(|text| before_placeholder(text));
    let is_redacted = holds_placeholder(&planned_text) || holds_placeholder(&recorded_text);
    match is_redacted {
        true => {
            planned_start.starts_with(recorded_start) || recorded_start.starts_with(planned_start)
        }
        false => planned == *recorded,
    }
}
