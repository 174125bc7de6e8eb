//! Keeps what happens in a trial, redacted, for the judge and for the evidence.

use adversarial_exchange::{Exchange, Redactor, Request, Response};

use super::record::{Event, Halt};
use super::setup::{Actor, Setup};

/// How much of a request's body the evidence keeps, and of an answer that nothing compares.
pub const KEPT_BODY: usize = 16 << 10;

#[derive(Default)]
pub struct Journal {
    redactor: Redactor,
    events: Vec<Event>,
    /// What the redactor knew when it last went over every exchange.
    known: usize,
}

impl Journal {
    pub fn started(&mut self, setup: &Setup) {
        self.events
            .push(Event::Fixture(setup.redacted(&mut self.redactor)));
    }

    pub fn met(&mut self, actor: &Actor) {
        self.events
            .push(Event::User(actor.redacted(&mut self.redactor)));
    }

    pub fn reused(&mut self, step: &str) {
        self.events.push(Event::Reused(step.to_owned()));
    }

    /// Notes that the trial cannot start, and gives the reason redacted.
    pub fn not_started(&mut self, halt: Halt) -> Halt {
        let halt = self.redacted_halt(halt);
        self.events.push(Event::NoFixture(halt.clone()));
        halt
    }

    /// Notes the copies of a request and what came of them. A halt comes back redacted.
    pub fn sent(
        &mut self,
        step: &str,
        mut request: Request,
        credentials: &[(String, String)],
        copies: usize,
        answers: Result<Vec<Response>, Halt>,
    ) -> Option<Halt> {
        request.body.truncate(KEPT_BODY);
        for (name, mut value) in credentials.iter().cloned() {
            self.redactor.redact_credential(&name, &mut value);
            request.headers.append(&name, value);
        }
        let halt = answers
            .as_ref()
            .err()
            .map(|halt| self.redacted_halt(halt.clone()));
        let mut answers = answers.into_iter().flatten();
        let exchange = |_| Exchange {
            request: request.clone(),
            response: answers.next(),
        };
        let mut exchanges = Vec::from_iter((0..copies).map(exchange));
        self.redactor.redact(&mut exchanges);
        self.catch_up();
        self.events.push(Event::Sent {
            step: step.into(),
            exchanges,
            halt: halt.clone(),
        });
        halt
    }

    /// A secret that is first named late may stand in earlier answers, under another name.
    fn catch_up(&mut self) {
        if self.known != self.redactor.known() {
            self.redactor
                .redact(self.events.iter_mut().flat_map(|event| match event {
                    Event::Sent { exchanges, .. } => &mut exchanges[..],
                    _ => &mut [],
                }));
            self.known = self.redactor.known();
        }
    }

    /// The latest exchanges of a step.
    pub fn exchanges(&self, step: &str) -> Option<&[Exchange]> {
        self.events.iter().rev().find_map(|event| match event {
            Event::Sent {
                step: sent,
                exchanges,
                ..
            } if sent == step => Some(&exchanges[..]),
            _ => None,
        })
    }

    /// A text as a redacted answer would show it.
    pub fn redacted(&mut self, text: &str) -> String {
        self.redactor.redacted(text)
    }

    fn redacted_halt(&mut self, mut halt: Halt) -> Halt {
        let (Halt::Crash(message) | Halt::Stop(message)) = &mut halt;
        self.redactor.redact_text(message);
        halt
    }

    pub fn into_events(self) -> Vec<Event> {
        self.events
    }
}
