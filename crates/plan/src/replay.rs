//! Judges recorded evidence again, with no fixture: the record plays the service's part.

use serde::Serialize;

use super::evidence::refused;
use super::run::KEPT_BODY;
use super::{Cast, Event, Evidence, Halt, ORACLE_VERSION, Outcome, Service, run};
use adversarial_exchange::{Request, Response, could_redact_to, holds_placeholder};
use adversarial_model::diagnostic::Diagnostic;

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
    let mut differences = Vec::new();
    for record in &mut evidence.trials {
        let case = &record.case;
        let trial = plan.trials.iter().find(|trial| trial.case == *case);
        let trial = trial.ok_or_else(|| refused(format!("its plan has no trial for `{case}`")))?;
        let mut recorded = Recorded {
            events: record.events.iter(),
            may_skip: is_older,
            fault: None,
        };
        let again = run(plan, trial, &mut recorded);
        if let Some(fault) = recorded.fault {
            return Err(refused(format!("in `{case}`, {fault}")));
        }
        if !again
            .verdicts
            .iter()
            .map(|it| &it.step)
            .eq(record.verdicts.iter().map(|it| &it.step))
        {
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

struct Recorded<'a> {
    events: std::slice::Iter<'a, Event>,
    /// Other oracles may have taken other branches.
    may_skip: bool,
    /// How the record departs from the plan.
    fault: Option<String>,
}

impl<'a> Recorded<'a> {
    fn next(&mut self, what: &str, is_wanted: impl Fn(&Event) -> bool) -> Result<&'a Event, Halt> {
        let mut ahead = self.events.clone();
        let found = if self.may_skip {
            ahead.find(|it| is_wanted(it))
        } else {
            ahead.next()
        };
        let Some(event) = found.filter(|event| is_wanted(event)) else {
            let lack = format!("{what} is not recorded");
            self.fault = self
                .fault
                .take()
                .or_else(|| (!self.may_skip).then(|| lack.clone()));
            return Err(Halt::Stop(lack));
        };
        self.events = ahead;
        Ok(event)
    }
}

impl Service for Recorded<'_> {
    fn reset(&mut self) -> Result<Cast, Halt> {
        match self.next("a fixture", |event| !matches!(event, Event::Sent { .. }))? {
            Event::Fixture(cast) => Ok(cast.clone()),
            Event::NoFixture(halt) => Err(halt.clone()),
            Event::Sent { .. } => unreachable!("it was not asked for"),
        }
    }

    fn send(&mut self, step: &str, requests: &[Request]) -> Result<Vec<Response>, Halt> {
        let is_it = |event: &Event| matches!(event, Event::Sent { step: sent, .. } if sent == step);
        let Event::Sent {
            exchanges, halt, ..
        } = self.next(&format!("`{step}`"), is_it)?
        else {
            unreachable!("nothing else was asked for");
        };
        let pairs = requests.iter().zip(exchanges);
        if requests.len() != exchanges.len()
            || !pairs.into_iter().all(|(a, b)| agree(a, &b.request))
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
fn agree(planned: &Request, recorded: &Request) -> bool {
    let mut body = planned.body.clone();
    body.truncate(KEPT_BODY);
    let text = |bytes| String::from_utf8_lossy(bytes);
    // An actor's credential is planned as the very placeholder that the fixture's record has.
    let same_header = |((name, value), (kept_name, kept)): ((&str, &str), (&str, &str))| {
        name == kept_name
            && (value == kept || !holds_placeholder(value) && could_redact_to(value, kept))
    };
    planned.method == recorded.method
        && could_redact_to(&planned.url, &recorded.url)
        && planned.headers.iter().count() == recorded.headers.iter().count()
        && planned
            .headers
            .iter()
            .zip(recorded.headers.iter())
            .all(same_header)
        && body.truncated == recorded.body.truncated
        && could_redact_to(&text(&body.bytes), &text(&recorded.body.bytes))
}
