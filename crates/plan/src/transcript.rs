//! The text of a trial: what it sent, what came back, and what was wrong with that.

use std::fmt::Write;

use crate::format::Plan;
use crate::trial::{Event, Outcome, TrialRecord};
use adversarial_exchange::{Body, Exchange, Request, Response, holds_placeholder};
use adversarial_model::text::{Printable, clip};

/// How many characters of a URL or a body are shown.
const WIDTH: usize = 160;

/// Every request of a trial, with its answer, and the reason beside each that did not pass.
pub fn transcript(plan: &Plan, record: &TrialRecord) -> String {
    let mut text = String::new();
    let mut verdicts = record
        .verdicts
        .iter()
        .filter(|verdict| verdict.outcome != Outcome::Skipped)
        .peekable();
    let objection = |text: &mut String, outcome: Outcome, reason: &str| {
        if outcome > Outcome::Pass {
            let _ = writeln!(text, "    ^ {outcome}: {}", Printable(reason));
        }
    };
    for (index, event) in record.events.iter().enumerate() {
        let Event::Sent {
            step, exchanges, ..
        } = event
        else {
            match event {
                Event::Fixture(_) if index > 0 && !plan.is_shared() => {
                    text += "  on a new fixture:\n"
                }
                Event::Reused(_) => _ = verdicts.next(),
                _ => {}
            }
            continue;
        };
        let verdict = verdicts.next_if(|verdict| verdict.step == *step);
        let is_fine =
            |exchange: &Exchange| exchange.response.as_ref().is_some_and(Response::is_success);
        let Some(first) = exchanges
            .first()
            .filter(|first| verdict.is_some() || !is_fine(first))
        else {
            continue;
        };
        let actor = plan.step(step).map(|step| step.actor.to_string());
        let copies = if exchanges.len() > 1 {
            format!(", {} at once", exchanges.len())
        } else {
            String::new()
        };
        let (request, who) = (&first.request, actor.as_ref().unwrap_or(step));
        let line = format!("{who}{copies}: {}", summary(request));
        let _ = writeln!(text, "  {}", Printable(&line));
        for response in exchanges
            .iter()
            .filter_map(|exchange| exchange.response.as_ref())
        {
            let _ = writeln!(
                text,
                "    {}{}",
                response.status,
                Printable(&body(&response.body))
            );
        }
        if let Some(verdict) = verdict {
            objection(&mut text, verdict.outcome, &verdict.reason);
        }
    }
    for unsent in verdicts {
        objection(&mut text, unsent.outcome, &unsent.reason);
    }
    text
}

fn body(body: &Body) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!(
        " {}",
        clip(String::from_utf8_lossy(&body.bytes).trim_end(), WIDTH)
    )
}

/// A request in one line, without the credentials that its actor's name stands for.
fn summary(request: &Request) -> String {
    let headers = request.headers.iter();
    let telling =
        headers.filter(|(name, value)| *name != "content-type" && !holds_placeholder(value));
    let headers = String::from_iter(
        telling.map(|(name, value)| format!(" [{name}: {}]", clip(value, WIDTH))),
    );
    format!(
        "{} {}{headers}{}",
        request.method,
        clip(&request.url, WIDTH),
        body(&request.body)
    )
}
