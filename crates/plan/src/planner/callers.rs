//! Trials of who is calling: no credentials, forged ones, or a lesser role.

use adversarial_model::oracle::Oracle;

use super::context::Call;
use super::script::{Proof, Script};
use super::unplanned::Unplanned;
use crate::format::{Audience, Caller, Fault, Field};

impl Script<'_> {
    /// Sends the owner's valid request as someone else.
    pub fn as_caller(&mut self, caller: Caller, oracle: Oracle) -> Result<Proof, Unplanned> {
        let has_credentials = self
            .plan
            .learned
            .as_ref()
            .is_none_or(|learned| learned.users > 0)
            || self.served.role().is_some();
        if caller == Caller::Impostor && !has_credentials {
            return Err(Unplanned::NoUser);
        }
        let valid = self.valid(self.owner(), None);
        self.control(&valid);
        let owned = self
            .served
            .subject
            .filter(|subject| self.audience(subject) != Audience::Everyone);
        if let Some(subject) = owned.filter(|_| has_credentials && !self.is_declared) {
            self.minds_tampering = true;
            self.allow_reactions(subject);
            // Where there is no guard to get past, a visit that is counted may be all that it is for.
            let served = self.served;
            if served.endpoint.is(|known| !known.is_guarded)
                && !served.shows_a_guard()
                && served.may_be_a_visit()
            {
                self.asks.insert(Fault::Tampered);
            }
        }
        let proof = self.expect(&valid.clone().by(caller.clone()), None, oracle);
        // A layer that refuses callers at one path may not cover another.
        for address in &self.context.served.other_routes {
            let valid = Call {
                at: Some(address.clone()),
                ..valid.clone()
            };
            self.gate = None;
            self.start_over();
            self.control(&valid);
            self.expect(&valid.by(caller.clone()), None, oracle);
        }
        Ok(match self.served.has_every_path() {
            true => proof,
            false => Proof::Survives,
        })
    }

    /// Sends it as an ordinary actor, whose credentials are first shown to work.
    pub fn wrong_role(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let owner = self.owner();
        if self.lets_any_user_in() {
            return Ok(self.may_anyone(&self.valid(owner, None), oracle));
        } else if self.served.role().is_none_or(|role| role == owner) {
            return Err(Unplanned::NoLesserRole);
        }
        let login = self.interface.needs_login.ok_or(Unplanned::NoLogin)?;
        self.control(&Call::new(login, owner));
        self.fresh = false;
        self.as_caller(Caller::Actor(owner.into()), oracle)
    }

    /// Whether a run has seen an ordinary user get through, with no object that gives them a role.
    fn lets_any_user_in(&self) -> bool {
        let is_own = |field: &Field| {
            field.kind().is_some()
                && matches!(self.audience(field), Audience::Owner | Audience::Public)
        };
        let learned = self.plan.learned.as_ref();
        learned.is_some_and(|learned| learned.users > 0)
            && self.served.role().is_none()
            && !self.served.endpoint.sent_fields().into_iter().any(is_own)
    }
}
