//! What a request that succeeded may have done to the objects and users that trials share.

use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::values::is_unique;

use super::account_key;
use crate::format::{Audience, Endpoint, Field, Plan, Step, Valid, account};
use crate::trial::Made;

/// A step that may have changed something.
pub struct Write<'a> {
    plan: &'a Plan,
    step: &'a Step,
    endpoint: &'a Endpoint,
    sent: Vec<&'a Field>,
}

/// What is left of an object for the next request of the same operation.
pub enum Wear {
    /// It only holds one more child.
    None,
    /// It takes the request again, but a read may not show that a second time.
    Used,
}

impl<'a> Write<'a> {
    pub fn of(plan: &'a Plan, step: &'a Step) -> Option<Self> {
        let endpoint = plan.operations.get(&step.operation)?;
        let has_effect = !endpoint.is_safe()
            || endpoint.works_once()
            || endpoint.is(|known| known.ends_sessions);
        has_effect.then(|| Self {
            plan,
            step,
            endpoint,
            sent: sent_fields(endpoint, step),
        })
    }

    /// What lies around its object stays, as a project does when a task is edited.
    pub fn changes(&self, made: &Made) -> bool {
        let is_it = |field: &Field| field.kind() == Some(&made.kind);
        let mut around = self.endpoint.path_objects().rev().skip(1);
        self.sent.iter().copied().any(is_it) && !around.any(is_it)
    }

    /// Nothing, where the object may be gone, go by another name, or lie within another.
    pub fn wear(&self) -> Option<Wear> {
        let is_named = |field: &Field| is_unique(&Vec::from_iter(Words::of(field.name()).iter()));
        let mut set = self
            .step
            .set
            .keys()
            .filter_map(|param| self.endpoint.field(param));
        match self.endpoint.is(|known| known.is_repeatable) {
            true if self.makes_objects() => Some(Wear::None),
            true if set.any(|field| field.is_in_body() && field.holds_objects()) => None,
            true if !self.endpoint.subject().is_some_and(is_named) => Some(Wear::Used),
            _ => None,
        }
    }

    /// Whether it may end the session of a user whom it [concerns](Self::concerns). The learner
    /// has seen what the valid request does to the ordinary actors.
    pub fn may_sign_out(&self, user: &str) -> bool {
        self.endpoint.is(|known| known.ends_sessions)
            || !self.step.set.is_empty()
            || !self.plan.is_actor(user)
    }

    /// Whether it may do something to this user's account.
    pub fn concerns(&self, user: &str) -> bool {
        let is_caller = self.step.actor.to_string() == user;
        let is_about_user = self
            .endpoint
            .subject()
            .is_none_or(|subject| is_user(self.plan, subject))
            && !self.makes_objects()
            && !self.endpoint.is(|known| known.is_entrance);
        if self.endpoint.is(|known| known.ends_sessions)
            || is_about_user && self.sent.iter().any(|field| is_user(self.plan, field))
        {
            return is_caller || self.plan.is_actor(user);
        }
        is_caller && is_about_user && self.alters_account()
    }

    /// Whether it can be done only once to the users whom it names, as with following one.
    pub fn uses_up_users(&self) -> bool {
        let mut objects = self.sent.iter().filter(|field| field.kind().is_some());
        self.endpoint.works_once()
            && objects.clone().count() > 0
            && objects.all(|field| is_user(self.plan, field))
    }

    /// Whether it gives the account another value of those that a request may need.
    pub fn alters_account(&self) -> bool {
        self.sent.iter().any(|field| {
            let is_as_it_was =
                matches!(field.valid, Valid::Own(_)) && !self.step.set.contains_key(&field.param);
            field.is_in_body()
                && !is_as_it_was
                && account_key(field.name()).is_some_and(|key| self.is_needed(key))
        })
    }

    /// A field called `name` is seldom the user's, and matters only if users go by their names.
    fn is_needed(&self, key: &str) -> bool {
        let takes_it = |field: &Field| {
            field.kind() == Some(key) || matches!(&field.valid, Valid::Own(own) if own == key)
        };
        match key {
            account::TOKEN => false,
            account::NAME => self
                .plan
                .operations
                .values()
                .flat_map(Endpoint::all_fields)
                .any(takes_it),
            _ => true,
        }
    }

    fn makes_objects(&self) -> bool {
        let objects = self
            .plan
            .learned
            .iter()
            .flat_map(|learned| learned.objects.values());
        let mut bindings = objects.filter_map(|kind| kind.binding.as_ref());
        bindings.any(|binding| binding.maker() == self.step.operation)
    }
}

/// Whether a step sends a value of a user's account, or names a user.
pub fn takes_account(plan: &Plan, step: &Step) -> bool {
    let endpoint = plan.operations.get(&step.operation);
    let mut fields = endpoint
        .into_iter()
        .flat_map(|endpoint| sent_fields(endpoint, step));
    fields.any(|field| matches!(field.valid, Valid::Own(_)) || is_user(plan, field))
}

fn is_user(plan: &Plan, field: &Field) -> bool {
    let kind = plan
        .learned
        .as_ref()
        .and_then(|learned| learned.objects.get(field.kind()?));
    kind.is_some_and(|kind| kind.audience == Audience::User)
}

fn sent_fields<'e>(endpoint: &'e Endpoint, step: &Step) -> Vec<&'e Field> {
    let set = step
        .set
        .keys()
        .filter_map(|param| endpoint.field(param))
        .flat_map(Field::with_inner);
    endpoint.sent_fields().into_iter().chain(set).collect()
}
