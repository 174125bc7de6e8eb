//! Finds the credential in an answer, and the way to send it that a guard accepts.

use adversarial_exchange::is_secret_name;
use adversarial_model::operation::{Action, Source};
use adversarial_model::vocabulary::Words;
use adversarial_plan::{
    Actor, Answered, Caller, Credential, Endpoint, Field, SessionCheck, SignIn, Step, TokenPlace,
    content, credentials_from, destination,
};

use super::Learner;
use super::attempt::{Attempt, behaviour};
use super::harvest::leaves;

/// The name of a user who is being signed in, and is no actor yet.
pub const NEWCOMER: &str = "newcomer";

/// How many guarded operations a credential is tried on.
const MOST_GUARDS: usize = 4;

/// How many operations are asked, to find those.
const MOST_ASKED: usize = 24;

/// The headers that take a token, with what stands around it.
const WAYS: [(&str, &str); 6] = [
    ("authorization", "Bearer {token}"),
    ("authorization", "Token {token}"),
    ("authorization", "{token}"),
    ("x-api-key", "{token}"),
    ("x-auth-token", "{token}"),
    ("cookie", "{name}={token}"),
];

impl<'a> Learner<'a, '_> {
    /// The way from this answer to credentials that a guard accepts, and the actor with them.
    pub fn find_credential(
        &mut self,
        name: &str,
        answered: &Answered,
        actor: &Actor,
    ) -> Option<(SignIn, Actor)> {
        let guards = self.guards(name);
        let candidates = self.candidates(answered, &guards);
        let admitted = candidates.into_iter().filter_map(|credential| {
            Some((
                credentials_from(&credential, answered.reply(), actor)?,
                credential,
            ))
        });
        for (actor, credential) in Vec::from_iter(admitted) {
            self.worker.adopt(actor.clone());
            if guards.iter().any(|guard| self.accepts(guard)) {
                if self.known().accounts.check.is_none() {
                    self.learn_session_check(&guards);
                }
                return Some((
                    SignIn {
                        operation: name.to_owned(),
                        credential,
                    },
                    actor,
                ));
            }
        }
        self.worker.adopt(actor.clone());
        None
    }

    /// Operations that need no object, and that turn away a caller with no credentials.
    fn guards(&mut self, way_in: &str) -> Vec<&'a str> {
        let own_route = self.sendable[way_in].routes[0].shape();
        let candidates = self.sendable.iter().filter_map(|(name, sendable)| {
            let (operation, route) = (sendable.operation, &sendable.routes[0]);
            let creates = operation
                .action
                .as_ref()
                .is_some_and(|action| action.value == Action::Create);
            let words = Words::of(name);
            let is_harmless = (route.is_safe() || creates)
                && !words.names_a_sign_out()
                && !words.names_a_sign_up()
                && *name != way_in;
            let needs_nothing = route
                .sent_fields()
                .iter()
                .all(|field| field.kind().is_none() && field.source != Source::Path);
            // A back office has a way in of its own, beside what it guards.
            let is_near = route.shape().starts_with(&own_route);
            let order = (
                !route.is_safe(),
                !is_near,
                !self.shows_a_guard(name),
                operation.role.is_some(),
                route.sent_fields().len(),
                route.route.len(),
            );
            (is_harmless && needs_nothing).then_some((order, *name))
        });
        let mut candidates = Vec::from_iter(candidates);
        candidates.sort();
        let (reads, writes): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|(order, _)| !order.0);
        let asked = reads
            .into_iter()
            .take(MOST_ASKED)
            .chain(writes.into_iter().take(MOST_GUARDS));
        let is_guarded = |name: &&str| {
            let attempt = self.send_as_newcomer(name, Caller::Anonymous);
            if let Some(redirect) = attempt
                .reply()
                .filter(|reply| (300..400).contains(&reply.status) && self.shows_a_guard(name))
            {
                self.login_page.get_or_insert(destination(redirect));
            }
            let is_redirect = matches!(attempt.status(), Some(300..400));
            attempt.is_turned_away() && !is_redirect
                || self.shows_a_guard(name)
                    && attempt.reply().is_some_and(|reply| !reply.succeeded())
        };
        asked
            .map(|(_, name)| name)
            .filter(is_guarded)
            .take(MOST_GUARDS)
            .collect()
    }

    /// Whether a guard lets the newcomer in, or at least tells them from strangers.
    fn accepts(&mut self, guard: &str) -> bool {
        let own = self.send_as_newcomer(guard, Caller::Actor(NEWCOMER.into()));
        // A guard that takes any token is a finding for later, and no reason to have no user.
        own.succeeded()
            || own.status() < Some(500)
                && [Caller::Impostor, Caller::Anonymous]
                    .into_iter()
                    .all(|stranger| self.send_as_newcomer(guard, stranger).status() != own.status())
    }

    /// It is sent often, so the read with the shortest answer is taken.
    fn learn_session_check(&mut self, guards: &[&'a str]) {
        let mut reads = Vec::new();
        for &guard in guards {
            if self.sendable[guard].routes[0].is_safe() {
                let own = self.send_as_newcomer(guard, Caller::Actor(NEWCOMER.into()));
                let sound = own.reply().filter(|reply| !reply.is_server_error());
                reads.extend(sound.map(|reply| (reply.body.bytes.len(), reply.status, guard)));
            }
        }
        reads.sort_by_key(|&(length, status, _)| (status >= 300, length));
        for (_, status, guard) in reads {
            let forged = self.send_as_newcomer(guard, Caller::Impostor);
            if let Some(signed_out) = forged.status().filter(|forged| *forged != status) {
                let (operation, route) = (guard.to_owned(), self.sendable[guard].routes[0].clone());
                self.plan
                    .operations
                    .entry(operation.clone())
                    .or_insert(route);
                self.learned().accounts.check = Some(SessionCheck {
                    operation,
                    signed_out,
                });
                return;
            }
        }
    }

    fn send_as_newcomer(&mut self, name: &str, caller: Caller) -> Attempt {
        let mut recipe: Endpoint = self.sendable[name].routes[0].clone();
        behaviour(&mut recipe).caller = Some(NEWCOMER.into());
        let known = self.plan.operations.insert(name.to_owned(), recipe);
        let attempt = self.send(&Step::valid(name, caller));
        match known {
            Some(known) => self.plan.operations.insert(name.to_owned(), known),
            None => self.plan.operations.remove(name),
        };
        attempt
    }

    /// Each way in which the answer may hold a credential, the likeliest first.
    fn candidates(&self, answered: &Answered, guards: &[&str]) -> Vec<Credential> {
        let reply = answered.reply();
        let is_token = |name: &str, value: &str| {
            let is_named = is_secret_name(name)
                || matches!(&*name.to_lowercase(), "" | "key" | "data" | "access" | "id");
            is_named
                && value.len() >= 6
                && !value.contains(char::is_whitespace)
                && !answered.marks().contains(&value)
        };
        let mut places = Vec::new();
        for leaf in leaves(&content(reply), &[]) {
            let name = leaf
                .pointer
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .to_owned();
            if leaf
                .value
                .as_str()
                .is_some_and(|value| is_token(&name, value))
            {
                places.push((name, TokenPlace::Body(leaf.pointer)));
            }
        }
        places.sort_by_key(|(name, _)| {
            (
                !Words::of(name).has(&["token", "jwt"]),
                Words::of(name).has(&["refresh", "id"]),
            )
        });
        let headers = reply
            .headers
            .iter()
            .filter(|(name, _)| is_secret_name(name) && *name != "set-cookie");
        places.extend(
            headers.map(|(name, _)| (name.to_owned(), TokenPlace::Header(name.to_owned()))),
        );

        // The headers that a guard is seen to read may take the token too.
        let fields = guards
            .iter()
            .flat_map(|guard| &self.sendable[guard].routes[0].fields);
        let read = Vec::from_iter(
            fields
                .filter(|field| field.source == Source::Header && is_secret_name(field.name()))
                .map(Field::name),
        );
        let tokens = places.into_iter().take(3).flat_map(|(name, place)| {
            let own = matches!(place, TokenPlace::Header(_)).then_some(&*name);
            let ways = WAYS.into_iter().chain(
                read.iter()
                    .copied()
                    .chain(own)
                    .map(|header| (header, "{token}")),
            );
            Vec::from_iter(ways.map(|(header, template)| Credential::Token {
                place: place.clone(),
                header: header.to_lowercase(),
                template: template.replace("{name}", &name),
            }))
        });
        tokens
            .chain([Credential::Cookies, Credential::Basic])
            .collect()
    }
}
