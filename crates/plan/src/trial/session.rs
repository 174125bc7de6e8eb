//! One trial's dealings with the service: it finds users and objects, and sends requests.

use std::collections::BTreeMap;

use adversarial_exchange::{Request, Response};
use serde_json::Value;

use super::ids::Answered;
use super::journal::{Journal, KEPT_BODY};
use super::lacks;
use super::record::Halt;
use super::render::{Need, Recipe, Rendered};
use super::setup::{Actor, Made, Origin, Setup};
use crate::format::{Binding, Caller, Check, Endpoint, Field, IdPlace, Pick, Plan, Step};
use crate::judge::Reply;
use crate::values::{forge, unused_like};

/// What a session deals with: a live service, or the record of an earlier run.
pub trait Counterpart {
    /// Gets ready for these steps, which must not meet what earlier ones did.
    fn prepare(&mut self, plan: &Plan, steps: &[&Step]) -> Result<Setup, Halt>;

    /// A user whom the setup does not give.
    fn user(&mut self, plan: &Plan, name: &str) -> Result<Actor, Halt>;

    /// Sends these requests at once, and gives an answer to each.
    fn send(&mut self, step: &str, requests: &[Request]) -> Result<Vec<Response>, Halt>;

    /// Whether this control has just worked, and need not be sent again.
    fn has_worked(&mut self, step: &Step) -> bool;

    /// Hears of an object that a binding gave.
    fn made(&mut self, _made: &Made) {}

    /// Hears whether a step's request succeeded, if it got an answer.
    fn answered(&mut self, _plan: &Plan, _step: &Step, _succeeded: Option<bool>) {}

    /// What the service logged during the latest request.
    fn log(&mut self) -> String {
        String::new()
    }
}

/// A binding's owner, maker, operation and turn.
pub(super) type BoundKey = (String, String, String, usize);

/// Sends steps, and makes the users and objects that they need.
pub struct Session<'a> {
    pub(super) plan: &'a Plan,
    pub(super) counterpart: &'a mut dyn Counterpart,
    /// Learning keeps none.
    pub(super) journal: Option<Journal>,
    pub(super) setup: Setup,
    pub(super) requests: usize,
    /// The answers that bindings took values from.
    pub(super) bound: BTreeMap<BoundKey, (Answered, Vec<String>)>,
    pub(super) binding_depth: usize,
    /// The latest answer to each step, with its operation.
    answers: BTreeMap<String, (String, Answered)>,
}

impl<'a> Session<'a> {
    /// One that keeps no evidence.
    pub fn new(plan: &'a Plan, counterpart: &'a mut dyn Counterpart) -> Self {
        Self {
            plan,
            counterpart,
            journal: None,
            setup: Setup::default(),
            requests: 0,
            bound: BTreeMap::new(),
            binding_depth: 0,
            answers: BTreeMap::new(),
        }
    }

    /// Starts over, and makes all that these steps will need.
    ///
    /// To create an object later would change what a read before it had seen.
    pub fn start(&mut self, steps: &[&Step]) -> Result<(), Halt> {
        self.start_under(&Vec::from_iter(
            steps.iter().map(|&step| (step, &step.oracle)),
        ))
    }

    /// The same, with the check that applies to each step. A mere control needs no foreign object.
    pub(super) fn start_under(&mut self, checked: &[(&Step, &Check)]) -> Result<(), Halt> {
        let steps = Vec::from_iter(checked.iter().map(|(step, _)| *step));
        self.setup = self
            .counterpart
            .prepare(self.plan, &steps)
            .map_err(|halt| self.not_started(halt))?;
        if let Some(journal) = &mut self.journal {
            journal.started(&self.setup);
        }
        self.bound.clear();
        self.setup.add_bindings_of(self.plan);
        if self.setup.bindings.is_empty() {
            return Ok(());
        }
        for (step, check) in checked.iter().filter(|(step, _)| !step.reusable) {
            self.render(step, true)?;
            self.foreign(step, check)?;
        }
        Ok(())
    }

    /// Has the next steps send other samples, on the same objects.
    pub fn use_new_samples(&mut self) {
        self.setup.serial += self.requests + 1;
    }

    /// Sends a step.
    pub fn call(&mut self, step: &Step) -> Result<Answered, Halt> {
        self.call_keeping(step, usize::MAX)
    }

    /// The same, where no more than this of each answer is of use.
    pub(super) fn call_keeping(&mut self, step: &Step, kept: usize) -> Result<Answered, Halt> {
        let rendered = self.render(step, false)?;
        let answered = self.send(step, rendered, kept.max(KEPT_BODY));
        let succeeded = |answered: &Answered| answered.replies.iter().any(Reply::succeeded);
        self.counterpart
            .answered(self.plan, step, answered.as_ref().ok().map(succeeded));
        let answered = answered?;
        self.answers
            .insert(step.id.clone(), (step.operation.clone(), answered.clone()));
        Ok(answered)
    }

    /// What the service logged during the latest request.
    pub fn log(&mut self) -> String {
        self.counterpart.log()
    }

    /// The id of the object that a check names.
    pub(super) fn foreign(&mut self, step: &Step, check: &Check) -> Result<Option<Value>, Halt> {
        let (Check::OwnList { owner, kind } | Check::Spare { owner, kind }) = check else {
            return Ok(None);
        };
        let id = self.object(owner, kind, &Pick::Nth(0))?;
        match self.is_own(self.plan.owner_of(&step.actor), kind, &Pick::Nth(0), &id)? {
            true => Err(lacks::own_objects(self.plan, kind)),
            false => Ok(Some(id)),
        }
    }

    fn endpoint(&self, operation: &str) -> Result<&'a Endpoint, Halt> {
        self.plan
            .operations
            .get(operation)
            .ok_or_else(|| lacks::operation(operation))
    }

    fn render(&mut self, step: &Step, is_rehearsal: bool) -> Result<Rendered, Halt> {
        let (endpoint, owner) = (
            self.endpoint(&step.operation)?,
            self.plan.owner_of(&step.actor),
        );
        let recipe = Recipe {
            endpoint: &endpoint.at(step.at.as_ref()),
            set: &step.set,
            owner,
            count: 0,
            serial: self.setup.serial,
        };
        let (mut shared_kind, mut trespasses) = (None, false);
        let rendered = recipe.render(&mut |need| match need {
            Need::Created { .. } if is_rehearsal => Ok(Some(Value::Null)),
            Need::Object {
                owner: victim,
                kind,
                pick,
            } if victim != owner && pick != Pick::Peer => {
                let id = self.object(victim, kind, &pick)?;
                match self.is_own(owner, kind, &pick, &id)? {
                    true => shared_kind = Some(kind.to_owned()),
                    false => trespasses = true,
                }
                Ok(Some(id))
            }
            need => self.supply(step, need),
        })?;
        match shared_kind {
            Some(kind) if !trespasses => Err(lacks::own_objects(self.plan, &kind)),
            _ => Ok(rendered),
        }
    }

    fn is_own(&mut self, actor: &str, kind: &str, pick: &Pick, id: &Value) -> Result<bool, Halt> {
        Ok(self.object(actor, kind, pick)? == *id || self.setup.also_has(actor, kind, id))
    }

    pub(super) fn supply(&mut self, step: &Step, need: Need<'_>) -> Result<Option<Value>, Halt> {
        let owner = self.plan.owner_of(&step.actor);
        Ok(Some(match need {
            Need::Object { owner, kind, pick } => self.object(owner, kind, &pick)?,
            Need::Unused { kind, pick } => unused_like(&self.object(owner, kind, &pick)?),
            Need::Own { name } => {
                let actor = self.actor(self.plan.account_of(step))?;
                let lacking = || Halt::Stop(format!("{} has no `{name}`", actor.name()));
                actor.account().get(name).cloned().ok_or_else(lacking)?
            }
            Need::Value { param } => match self.setup.find_value(owner, &step.operation, param) {
                None => return Ok(None),
                Some(Origin::Outright { value, .. }) => value.clone(),
                Some(Origin::Bound { binding, nth }) => self.bind(owner, &binding.clone(), nth)?,
            },
            Need::Created { step, kind } => {
                let answer = self.answers.get(step);
                let id = answer.and_then(|(operation, answered)| {
                    let (place, pointer) = created_at(self.setup.bindings.get(kind), operation);
                    answered.id(place, pointer, &[])
                });
                id.ok_or_else(|| Halt::Stop(format!("the answer to `{step}` has no id")))?
            }
        }))
    }

    pub(super) fn send(
        &mut self,
        step: &Step,
        rendered: Rendered,
        kept: usize,
    ) -> Result<Answered, Halt> {
        let (policy, endpoint) = (&self.plan.policy, self.endpoint(&step.operation)?);
        let method = step.at.as_ref().map_or(endpoint.method, |at| at.method);
        if !policy.methods.contains(&method) {
            return Err(Halt::Stop(format!(
                "the policy does not allow {}",
                method.name()
            )));
        }
        let copies = usize::from(step.copies.unwrap_or(1));
        self.requests += copies;
        if self.requests > policy.max_requests as usize {
            return Err(Halt::Stop(format!(
                "it needs more than `max_requests`, {}",
                policy.max_requests
            )));
        }
        let Rendered { request, values } = rendered;
        let credentials = self.credentials(step, endpoint)?;
        let sent = credentials
            .iter()
            .fold(request.clone(), |sent, (name, value)| {
                sent.with_header(name, value)
            });
        let mut answers = self
            .counterpart
            .send(&step.id, &vec![sent; copies])
            .and_then(|answers| match answers.len() == copies {
                true => Ok(answers),
                false => Err(Halt::Stop("a request has no answer".into())),
            });
        for answer in answers.iter_mut().flatten() {
            // Only all of that page tells it from another.
            if !self.plan.is_missing_page(endpoint, answer) {
                answer.body.truncate(kept);
            }
        }
        if let Some(journal) = &mut self.journal
            && let Some(halt) = journal.sent(
                &step.id,
                request.clone(),
                &credentials,
                copies,
                answers.clone(),
            )
        {
            return Err(halt);
        }
        let reply = |answer| self.plan.reply(endpoint, request.clone(), answer);
        let is_own = |field: &&Field| field.object().is_some_and(|(_, pick)| *pick != Pick::Peer);
        let ids = endpoint
            .sent_fields()
            .into_iter()
            .filter(is_own)
            .map(|field| field.param.clone());
        Ok(Answered {
            replies: answers?.into_iter().map(reply).collect(),
            values,
            ids: ids.collect(),
        })
    }

    fn credentials(
        &mut self,
        step: &Step,
        endpoint: &Endpoint,
    ) -> Result<Vec<(String, String)>, Halt> {
        let is_learned = self.plan.learned.is_some();
        if endpoint.is(|behaviour| behaviour.is_entrance)
            || is_learned && step.actor == Caller::Anonymous
        {
            return Ok(Vec::new());
        }
        let actor = self.actor(self.plan.account_of(step))?;
        match (&step.actor, actor.credentials()) {
            (Caller::Actor(_), credentials) => Ok(credentials.to_vec()),
            (_, []) => Err(lacks::credentials(actor.name())),
            (Caller::Anonymous, _) => Ok(Vec::new()),
            (Caller::Impostor, credentials) => Ok(forge(credentials)),
        }
    }

    /// The actor of this name, who is signed up or in if need be.
    pub fn actor(&mut self, name: &str) -> Result<&Actor, Halt> {
        if self.setup.actor(name).is_none() && self.plan.learned.is_some() {
            let actor = self
                .counterpart
                .user(self.plan, name)
                .map_err(|halt| self.not_started(halt))?;
            if let Some(journal) = &mut self.journal {
                journal.met(&actor);
            }
            self.setup.actors.push(actor);
        }
        self.setup.actor(name).ok_or_else(|| lacks::actor(name))
    }

    fn not_started(&mut self, halt: Halt) -> Halt {
        match &mut self.journal {
            Some(journal) => journal.not_started(halt),
            None => halt,
        }
    }
}

/// Where an operation's answer gives the id of what it created.
pub(crate) fn created_at<'b>(binding: Option<&'b Binding>, operation: &str) -> (IdPlace, &'b str) {
    let own = binding.filter(|binding| binding.operation == operation);
    own.map_or((IdPlace::Body, "/id"), |binding| {
        (binding.place, &binding.pointer)
    })
}
