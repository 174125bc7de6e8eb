//! One trial's dealings with the fixture: it resolves ids, sends requests, and keeps the record.

use std::collections::BTreeMap;

use serde_json::Value;

use super::cast::{Binding, Given, forge};
use super::render::Ask;
use super::{Cast, Event, Halt, Service, setup};
use crate::{Caller, Check, Pick, Plan, Step};
use adversarial_exchange::{Exchange, Redactor, Request, Response};

/// How much of a request's body the evidence keeps.
pub const KEPT_BODY: usize = 16 << 10;

pub struct Stage<'a> {
    plan: &'a Plan,
    service: &'a mut dyn Service,
    redactor: Redactor,
    events: Vec<Event>,
    requests: usize,
    /// What the redactor knew after the first exchange.
    known_at_first: Option<usize>,
    cast: Cast,
    /// The answers that bindings took values from: by actor, operation and turn.
    bound: BTreeMap<(String, String, usize), Value>,
    binding_depth: usize,
    /// The first answer to each step, not redacted.
    answers: BTreeMap<String, Response>,
}

impl<'a> Stage<'a> {
    pub fn new(plan: &'a Plan, service: &'a mut dyn Service) -> Self {
        let (redactor, events, requests, known_at_first, cast, bound, binding_depth, answers) =
            Default::default();
        Self {
            plan,
            service,
            redactor,
            events,
            requests,
            known_at_first,
            cast,
            bound,
            binding_depth,
            answers,
        }
    }

    /// Starts on a new fixture, and binds all that these steps will need.
    ///
    /// To create an object later would change what a read before it had seen.
    pub fn reset<'s>(
        &mut self,
        steps: impl Iterator<Item = (&'s Step, &'s Check)>,
    ) -> Result<(), Halt> {
        self.cast = self.service.reset().map_err(|halt| {
            let halt = self.redacted(halt);
            self.events.push(Event::NoFixture(halt.clone()));
            halt
        })?;
        self.events
            .push(Event::Fixture(self.cast.redacted(&mut self.redactor)));
        self.bound.clear();
        if self.cast.bindings.is_empty() {
            return Ok(());
        }
        for (step, check) in steps {
            self.request(step, true)?;
            self.foreign(step, check)?;
        }
        Ok(())
    }

    /// Sends a step, and gives its exchanges redacted.
    pub fn perform(&mut self, step: &Step) -> Result<Vec<Exchange>, Halt> {
        let request = self.request(step, false)?;
        self.send(&step.id, &step.actor, request, step.copies.unwrap_or(1))
    }

    /// The id of the object that a check names, as a redacted answer would show it.
    pub fn foreign(&mut self, step: &Step, check: &Check) -> Result<Option<Value>, Halt> {
        let (Check::OwnList { owner, kind } | Check::Spare { owner, kind }) = check else {
            return Ok(None);
        };
        let id = self.object(owner, kind, &Pick::Nth(0))?;
        if self.is_own(self.plan.owner_of(step), kind, &Pick::Nth(0), &id)? {
            return Err(setup::same_objects(self.plan, kind));
        }
        let mut shown = adversarial_exchange::as_text(&id).into_owned();
        self.redactor.redact_text(&mut shown);
        Ok(Some(shown.into()))
    }

    /// The record, searched once more for secrets that were first named late in it.
    pub fn into_events(mut self) -> Vec<Event> {
        let exchanges = self.events.iter_mut().flat_map(|event| match event {
            Event::Sent { exchanges, .. } => &mut exchanges[..],
            _ => &mut [],
        });
        if self.known_at_first != Some(self.redactor.known()) {
            self.redactor.redact(exchanges);
        }
        self.events
    }

    fn request(&mut self, step: &Step, is_rehearsal: bool) -> Result<Request, Halt> {
        let recipe = self.plan.recipe(step)?;
        let (mut shared_kind, mut trespasses) = (None, false);
        let request = recipe.render(&mut |ask| match ask {
            Ask::Created { .. } if is_rehearsal => Ok(Some(Value::Null)),
            Ask::Object { owner, kind, pick } if owner != recipe.owner => {
                let id = self.object(owner, kind, &pick)?;
                match self.is_own(recipe.owner, kind, &pick, &id)? {
                    true => shared_kind = Some(kind.to_owned()),
                    false => trespasses = true,
                }
                Ok(Some(id))
            }
            ask => self.answer(ask),
        })?;
        match shared_kind {
            Some(kind) if !trespasses => Err(setup::same_objects(self.plan, &kind)),
            _ => Ok(request),
        }
    }

    fn is_own(&mut self, actor: &str, kind: &str, pick: &Pick, id: &Value) -> Result<bool, Halt> {
        Ok(self.cast.also_has(actor, kind, id) || self.object(actor, kind, pick)? == *id)
    }

    fn answer(&mut self, ask: Ask<'_>) -> Result<Option<Value>, Halt> {
        match ask {
            Ask::Object { owner, kind, pick } => self.object(owner, kind, &pick).map(Some),
            Ask::Value {
                owner,
                operation,
                param,
            } => match self.cast.find_value(owner, operation, param) {
                None => Ok(None),
                Some(Given::Outright { value, .. }) => Ok(Some(value.clone())),
                Some(Given::Bound { binding, nth }) => {
                    self.bind(owner, &binding.clone(), nth).map(Some)
                }
            },
            Ask::Created { step } => {
                let body = self.answers.get(step).and_then(|answer| answer.body.json());
                let id = body.and_then(|body| body.pointer(setup::CREATED_ID).cloned());
                id.map(Some)
                    .ok_or_else(|| Halt::Stop(format!("the answer to `{step}` has no `id`")))
            }
        }
    }

    fn object(&mut self, owner: &str, kind: &str, pick: &Pick) -> Result<Value, Halt> {
        match self.cast.find_object(owner, kind, pick) {
            Some(Given::Outright { value, .. }) => Ok(value.clone()),
            Some(Given::Bound { binding, nth }) => self.bind(owner, &binding.clone(), nth),
            None => Err(setup::no_object(owner, kind, pick)),
        }
    }

    fn bind(&mut self, owner: &str, binding: &Binding, nth: usize) -> Result<Value, Halt> {
        let (turn, pointer) = binding.locate(nth);
        let key = (owner.to_owned(), binding.operation.clone(), turn);
        let label = format!("bind from {}", binding.operation);
        if !self.bound.contains_key(&key) {
            self.binding_depth = setup::deeper(binding, self.binding_depth)?;
            let recipe = self.plan.binding_recipe(binding, owner, self.requests);
            let request = recipe.and_then(|recipe| recipe.render(&mut |ask| self.answer(ask)));
            self.binding_depth -= 1;
            self.send(&label, &Caller::Actor(owner.to_owned()), request?, 1)?;
            let answer = &self.answers[&label];
            let refusal = format!("the request to {label} got {}", answer.status);
            match answer.status {
                200..300 => self
                    .bound
                    .insert(key.clone(), answer.body.json().unwrap_or_default()),
                500.. => return Err(Halt::Crash(refusal)),
                _ => return Err(Halt::Stop(refusal)),
            };
        }
        let lacks = || {
            Halt::Stop(format!(
                "{owner}'s answer from `{}` has no `{pointer}`",
                binding.operation
            ))
        };
        self.bound[&key]
            .pointer(&pointer)
            .cloned()
            .ok_or_else(lacks)
    }

    fn send(
        &mut self,
        step: &str,
        caller: &Caller,
        request: Request,
        copies: u8,
    ) -> Result<Vec<Exchange>, Halt> {
        let policy = &self.plan.policy;
        if !policy
            .methods
            .iter()
            .any(|method| method.name() == request.method)
        {
            return Err(Halt::Stop(format!(
                "the policy does not allow {}",
                request.method
            )));
        }
        self.requests += usize::from(copies);
        if self.requests > policy.max_requests as usize {
            return Err(Halt::Stop(format!(
                "it needs more than `max_requests`, {}",
                policy.max_requests
            )));
        }
        let (mut sent, mut kept) = (request.clone(), request);
        kept.body.truncate(KEPT_BODY);
        for (name, mut value) in self.credentials(caller)? {
            sent.headers.append(&name, &*value);
            self.redactor.redact_credential(&name, &mut value);
            kept.headers.append(&name, value);
        }
        let (answers, halt) = match self.service.send(step, &vec![sent; copies.into()]) {
            Ok(answers) => (answers, None),
            Err(halt) => (Vec::new(), Some(halt)),
        };
        self.answers.extend(
            answers
                .first()
                .map(|answer| (step.to_owned(), answer.clone())),
        );
        let mut answers = answers.into_iter();
        let exchange = |_| Exchange {
            request: kept.clone(),
            response: answers.next(),
        };
        let mut exchanges = Vec::from_iter((0..copies).map(exchange));
        self.redactor.redact(&mut exchanges);
        self.known_at_first.get_or_insert(self.redactor.known());

        let is_answered = !exchanges.is_empty() && exchanges.iter().all(|it| it.response.is_some());
        let unanswered = || (!is_answered).then(|| Halt::Stop("a request has no answer".into()));
        let halt = halt.map(|halt| self.redacted(halt)).or_else(unanswered);
        self.events.push(Event::Sent {
            step: step.into(),
            exchanges: exchanges.clone(),
            halt: halt.clone(),
        });
        halt.map_or(Ok(exchanges), Err)
    }

    fn credentials(&self, caller: &Caller) -> Result<Vec<(String, String)>, Halt> {
        let name = match caller {
            Caller::Actor(name) => name,
            Caller::Anonymous | Caller::Impostor => &self.plan.policy.actors[0],
        };
        let credentials = self
            .cast
            .actor(name)
            .ok_or_else(|| setup::no_actor(name))?
            .credentials();
        match caller {
            Caller::Actor(_) => Ok(credentials.to_vec()),
            _ if credentials.is_empty() => Err(setup::no_credentials(name)),
            Caller::Anonymous => Ok(Vec::new()),
            Caller::Impostor => Ok(forge(credentials)),
        }
    }

    fn redacted(&mut self, mut halt: Halt) -> Halt {
        let (Halt::Crash(message) | Halt::Stop(message)) = &mut halt;
        self.redactor.redact_text(message);
        halt
    }
}
