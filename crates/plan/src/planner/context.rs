//! What the trials of one operation are written from, and the requests that they start with.

use std::collections::BTreeMap;

use adversarial_model::operation::Step as Way;

use super::interface::Interface;
use super::served::Served;
use super::unplanned::Unplanned;
use crate::format::{Address, Audience, Caller, Field, Pick, Plan, Term, Valid};

/// A request, before it has a place in a trial.
#[derive(Clone, PartialEq)]
pub struct Call {
    pub actor: Caller,
    pub operation: String,
    pub at: Option<Address>,
    pub set: BTreeMap<String, Term>,
    pub copies: Option<u8>,
}

impl Call {
    /// The valid request on the objects of `owner`.
    pub fn new(served: &Served<'_>, owner: &str) -> Self {
        let (actor, operation) = (served.caller(owner), served.name.to_owned());
        Self {
            actor,
            operation,
            at: None,
            set: BTreeMap::new(),
            copies: None,
        }
    }

    pub fn with(mut self, field: &Field, term: Term) -> Self {
        self.set.insert(field.param.clone(), term);
        self
    }

    pub fn by(self, actor: Caller) -> Self {
        Self { actor, ..self }
    }

    /// Its id as a control, under which trials share it.
    pub fn control_id(&self) -> String {
        let params = String::from_iter(self.set.keys().map(|param| format!("+{param}")));
        let at = String::from_iter(self.at.iter().map(|at| format!(" at {at}")));
        format!("{}/{}-control{params}{at}", self.operation, self.actor)
    }
}

/// What the trials of one operation are written from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub interface: &'a Interface<'a>,
    /// It has its policy, its operations and what was learned, and no trial yet.
    pub plan: &'a Plan,
    pub served: &'a Served<'a>,
}

impl<'a> Context<'a> {
    /// The actor who makes the valid request.
    pub fn owner(&self) -> &'a str {
        &self.plan.policy.actors[0]
    }

    /// The other actor, where there is one who can call the operation.
    pub fn second_user(&self) -> Result<&'a str, Unplanned> {
        match &self.plan.learned {
            _ if self.served.role().is_some() => Err(Unplanned::TwoWithRole),
            Some(learned) if learned.users < 2 => Err(Unplanned::NoSecondUser),
            _ => Ok(&self.plan.policy.actors[1]),
        }
    }

    /// Whom the object in a field is for. What a fixture gives is its owner's.
    pub fn audience(&self, field: &Field) -> Audience {
        let kind = self
            .plan
            .learned
            .as_ref()
            .and_then(|learned| learned.objects.get(field.kind()?));
        kind.map_or(Audience::Owner, |kind| kind.audience)
    }

    pub fn is_user(&self, field: &Field) -> bool {
        self.audience(field) == Audience::User
    }

    /// The valid request of `owner`, with `field` in it even where that is optional.
    pub fn valid(&self, owner: &str, field: Option<&Field>) -> Call {
        let call = Call::new(self.served, owner);
        let is_variant = |way: &Way| matches!(way, Way::Variant { .. });
        let may_be_left_out = |field: &&Field| {
            self.served.lineage(field).any(|outer| {
                !outer.required || outer.way.iter().any(is_variant) || outer.valid == Valid::List(0)
            })
        };
        match field.filter(may_be_left_out) {
            Some(field) => call.with(field, Term::Valid),
            None => call,
        }
    }

    /// The request with which `owner` sees what `write` does to their objects, if there is one.
    pub fn read_back(&self, owner: &str, write: &Call, focus: Option<&Field>) -> Option<Call> {
        let witness = self.interface.witness(self.served, focus)?;
        let mut read = Call::new(witness, owner);
        for field in &witness.path_objects {
            let candidates = focus.into_iter().chain(self.served.objects.iter().copied());
            let Some(target) = candidates
                .into_iter()
                .find(|candidate| candidate.kind() == field.kind())
            else {
                continue;
            };
            let pick: Option<&Pick> = match write.set.get(&target.param) {
                Some(Term::Object { pick, .. }) if focus == Some(target) => Some(pick),
                _ => target.object().map(|(_, pick)| pick),
            };
            if let Some(pick) =
                pick.filter(|&pick| field.object().is_some_and(|(_, own)| own != pick))
            {
                read = read.with(
                    field,
                    Term::Object {
                        owner: owner.into(),
                        pick: pick.clone(),
                    },
                );
            }
        }
        Some(read)
    }
}
