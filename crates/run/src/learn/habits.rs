//! What an operation does beside succeeding: whom it refuses, what it ends, and what shows it.

use std::cmp::Reverse;

use adversarial_model::config::Method;
use adversarial_model::operation::Action;
use adversarial_plan::{
    Answered, Behaviour, Caller, Comparison, Counterpart, Endpoint, Field, Meaning, Reply, Session,
    Step, content, cookies_set_by, holds_any, other_routes,
};
use serde_json::Value;

use super::Learner;
use super::attempt::behaviour;
use super::harvest::leaves;
use super::sources::nearness;

/// How many reads are tried for what a write did.
const MOST_WITNESSES: usize = 3;

impl Learner<'_, '_> {
    /// Changes what is known of an operation that is in the plan.
    pub fn note(&mut self, name: &str, change: impl FnOnce(&mut Behaviour)) {
        if let Some(recipe) = self.plan.operations.get_mut(name) {
            change(behaviour(recipe));
        }
    }

    /// Studies an operation whose valid request has just given this answer.
    pub fn learn_habits(&mut self, name: &str, answered: &Answered) {
        let ends_sessions = self.worker.has_lost_a_session(&self.plan);
        self.note(name, |known| known.ends_sessions = ends_sessions);
        self.harvest(name, answered);
        let operation = self.sendable[name].operation;
        let deletes = operation
            .action
            .as_ref()
            .is_some_and(|action| action.value == Action::Delete);
        let repeated = (!ends_sessions && !deletes)
            .then(|| self.repeat(name))
            .flatten();
        let anonymous = self.send(&Step {
            actor: Caller::Anonymous,
            ..self.valid_step(name)
        });
        let notice = anonymous
            .reply()
            .and_then(|refusal| self.notice(name, answered.reply(), refusal));
        let is_refused = notice.is_some()
            || anonymous
                .reply()
                .is_some_and(|reply| matches!(reply.meaning, Meaning::Refusal | Meaning::Redirect));
        let has_credentials =
            self.known().users > 0 || self.plan.operations[name].special_caller().is_some();
        // Only 401 and the like are surely about the caller.
        let is_guarded = has_credentials
            && (is_refused && (anonymous.is_turned_away() || self.shows_a_guard(name))
                || self.is_guarded_elsewhere(name));
        let greets_strangers =
            repeated
                .as_ref()
                .zip(anonymous.reply())
                .is_some_and(|(own, theirs)| {
                    !is_guarded
                        && is_lesser_answer(&self.plan.operations[name], theirs, own.reply())
                });
        self.note(name, |known| {
            (known.is_guarded, known.greets_strangers) = (is_guarded, greets_strangers);
            known.notice = notice.filter(|_| is_guarded);
        });
    }

    /// Whether another of its paths turns away a caller with no credentials.
    fn is_guarded_elsewhere(&mut self, name: &str) -> bool {
        let others = other_routes(&self.plan.operations[name], &self.sendable[name].routes);
        others.into_iter().any(|address| {
            let step = Step {
                actor: Caller::Anonymous,
                at: Some(address),
                ..self.valid_step(name)
            };
            self.send(&step).is_turned_away()
        })
    }

    /// The cookie that two valid requests got alike with their redirect, and a refused one did not.
    fn notice(&mut self, name: &str, first: &Reply, refusal: &Reply) -> Option<String> {
        self.plan.operations[name].redirect()?;
        let step = self.valid_step(name);
        let again = self.send(&step).result.ok()?;
        let (again, caller) = (again.reply(), step.actor.to_string());
        let user = self.worker.user(&self.plan, &caller).ok()?;
        // A service may send the session's own cookie with each answer.
        let is_session = |name: &str| {
            let mut sent = user
                .credentials()
                .iter()
                .flat_map(|(_, cookies)| cookies.split("; "));
            sent.any(|cookie| cookie.split('=').next() == Some(name))
        };
        let sets = |reply: &Reply, cookie| cookies_set_by(reply).any(|other| other == cookie);
        cookies_set_by(first)
            .find(|&cookie| sets(again, cookie) && !sets(refusal, cookie) && !is_session(cookie.0))
            .map(|(name, _)| name.to_owned())
    }

    /// Sends the valid request twice on the same objects, with the reads that may show it between.
    /// Gives the first of the answers.
    fn repeat(&mut self, name: &str) -> Option<Answered> {
        let step = self.valid_step(name);
        let is_read = self.plan.operations[name].is_safe();
        let reads = Vec::from_iter(
            self.possible_witnesses(name)
                .into_iter()
                .map(|read| self.valid_step(&read)),
        );
        let mut session = Session::new(&self.plan, self.worker);
        let first = session.start(&[&step]).and_then(|()| session.call(&step));
        let Some(first) = first.ok().filter(|first| first.reply().succeeded()) else {
            // Only a new user can do it again.
            self.worker.forget_users();
            return None;
        };
        let marks = first.marks();
        let mut shown = |read: &Step| {
            Some(content(session.call(read).ok()?.reply())).filter(|body| holds_any(body, &marks))
        };
        let witness: Option<(&Step, Value)> = reads
            .iter()
            .filter(|_| !marks.is_empty())
            .find_map(|read| Some((read, shown(read)?)));
        session.use_new_samples();
        let second = session
            .call(&step)
            .ok()
            .filter(|second| second.reply().succeeded());

        self.note(name, |known| known.is_repeatable = second.is_some());
        if let Some(second) = second.filter(|_| is_read) {
            let comparison = Comparison::default();
            let volatile = comparison.differing_members(first.reply(), second.reply());
            let is_unsteady = Comparison::new(&volatile)
                .change(first.reply(), second.reply())
                .is_some();
            self.note(name, |known| {
                (known.volatile, known.is_unsteady) = (volatile, is_unsteady)
            });
        }
        if let Some((read, body)) = witness {
            self.note(name, |known| known.witness = Some(read.operation.clone()));
            let action = self.sendable[name].operation.action.as_ref();
            if action.is_none_or(|action| action.value == Action::Create) {
                self.harvest_listed(name, &read.operation, &marks, &body);
            }
        }
        Some(first)
    }

    /// The reads near a write that need no object but its own, the nearest first.
    fn possible_witnesses(&self, name: &str) -> Vec<String> {
        let write = &self.plan.operations[name];
        let kinds = Vec::from_iter(write.sent_fields().into_iter().filter_map(Field::kind));
        let shape = write.shape();
        let reads = self.plan.operations.iter().filter(|(_, read)| {
            let needs_no_more = read
                .sent_fields()
                .into_iter()
                .filter_map(Field::kind)
                .all(|kind| kinds.contains(&kind));
            let is_steady =
                read.is_usable() && !read.works_once() && !read.is(|known| known.is_unsteady);
            !write.is_safe()
                && read.method == Method::Get
                && is_steady
                && needs_no_more
                && (read.special_caller().is_none()
                    || read.special_caller() == write.special_caller())
        });
        let mut reads = Vec::from_iter(reads);
        reads.sort_by_cached_key(|(_, read)| {
            (Reverse(nearness(&shape, &read.shape())), read.route.len())
        });
        reads
            .into_iter()
            .take(MOST_WITNESSES)
            .map(|(name, _)| name.clone())
            .collect()
    }
}

/// Whether a read tells a stranger something else than it tells a user, and no more.
fn is_lesser_answer(read: &Endpoint, theirs: &Reply, own: &Reply) -> bool {
    let size = |reply: &Reply| leaves(&content(reply), &[]).len();
    let differs = |known: &Behaviour| {
        !known.is_unsteady
            && Comparison::new(&known.volatile)
                .change(own, theirs)
                .is_some()
    };
    read.is_safe()
        && read.subject().is_none()
        && theirs.succeeded()
        && read.is(differs)
        && size(theirs) <= size(own)
}
