//! Learns to sign users up and in.

use adversarial_exchange::is_secret_name;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::operation::Action;
use adversarial_model::vocabulary::Words;
use adversarial_plan::{
    Actor, Answered, Binding, Counterpart, Endpoint, Field, IdPlace, Roster, SignIn, Valid,
    account, account_key, content, is_named_by,
};

use super::Learner;
use super::attempt::behaviour;
use super::credentials::NEWCOMER;
use super::guess::sample;
use super::harvest::{Leaf, leaves};
use super::sign_up::Maker;
use super::sources::{Form, Source};

/// How many operations are tried for each way in.
const MOST_CANDIDATES: usize = 4;

impl<'a> Learner<'a, '_> {
    /// Learns how each user gets credentials. It fails only for one whom the configuration states.
    pub fn learn_accounts(&mut self) -> Result<(), Diagnostic> {
        let roster = self.roster;
        let actors = self.plan.policy.actors.clone();
        let is_there = |name: &String| {
            roster.stated.users.contains_key(name)
                || self
                    .given
                    .actor(name)
                    .is_some_and(|actor| !actor.credentials().is_empty())
        };
        let given = actors.iter().take_while(|name| is_there(name)).count();
        self.learned().users = given;
        // A new fixture for each request would forget the user who has just signed up.
        self.worker.hold_service(true);
        if given < actors.len() && self.given.actors.is_empty() {
            self.learn_sign_up(Maker::Anyone);
            if roster.stated.users.is_empty() && self.known().accounts.sign_in.is_none() {
                self.learn_sign_up(Maker::FirstComer);
            }
        }
        let mut unready = roster
            .stated
            .users
            .iter()
            .filter(|(_, stated)| !stated.is_ready());
        let signed_in = unready.try_for_each(|(name, stated)| {
            self.learn_stated(name, &stated.actor, stated.operation.as_deref())
        });
        let has_admin = signed_in.is_ok() && roster.stated.users.contains_key(Roster::ADMIN)
            || self.known().accounts.first.is_some();
        if has_admin
            && self.known().users < actors.len()
            && self.known().accounts.sign_up.is_none()
            && self.given.actors.is_empty()
        {
            self.learn_sign_up(Maker::Admin);
        }
        self.worker.hold_service(false);
        for kind in [account::NAME, account::EMAIL] {
            if self.account_value(kind, None) == Some(Valid::Own(kind.into())) {
                let source = Source {
                    kind: kind.into(),
                    noun: "user".into(),
                    key: String::new(),
                    shape: String::new(),
                    form: Form::Text,
                    merit: 0,
                    is_user: true,
                };
                self.add_source(source, None);
            }
        }
        signed_in
    }

    /// Whether the users of an earlier plan can still be made.
    pub fn accounts_work(&mut self) -> bool {
        let accounts = self.known().accounts.clone();
        let sign_ins = accounts
            .sign_in
            .iter()
            .chain(accounts.stated.values())
            .map(|way| &way.operation);
        let mut needed = sign_ins
            .chain(&accounts.sign_up)
            .chain(accounts.check.iter().map(|check| &check.operation));
        let owner = self.owner();
        let mut users = accounts
            .stated
            .keys()
            .chain([&owner])
            .filter(|name| self.given.actor(name).is_none());
        needed.all(|name| self.plan.operations.contains_key(name))
            && self.worker.prepare(&self.plan, &[]).is_ok()
            && users.all(|name| self.worker.user(&self.plan, name).is_ok())
            && !self.worker.has_lost_a_session(&self.plan)
    }

    /// The users who are not ordinary actors.
    pub fn special_users(&self) -> Vec<String> {
        let given = self
            .given
            .actors
            .iter()
            .map(|actor| actor.name().to_owned());
        let first = self
            .known()
            .accounts
            .first_is_admin
            .then(|| Roster::ADMIN.to_owned());
        let all = given
            .chain(self.roster.stated.users.keys().cloned())
            .chain(first);
        all.filter(|name| !self.plan.is_actor(name)).collect()
    }

    /// The writes that need no object, by how much each looks like this way in. That goes by its
    /// words, whether it takes a password, and whether it creates, if that is known.
    pub fn ways_in(
        &self,
        may_be_guarded: bool,
        likeness: impl Fn(&Words, bool, Option<bool>) -> u8,
    ) -> Vec<&'a str> {
        let scored = self.sendable.iter().filter_map(|(name, sendable)| {
            let route = &sendable.routes[0];
            let has_password = route
                .all_fields()
                .any(|field| account_key(field.name()) == Some(account::PASSWORD));
            let creates = sendable
                .operation
                .action
                .as_ref()
                .map(|action| action.value == Action::Create);
            let score = likeness(
                &Words::of(&format!("{name} {}", route.route)),
                has_password,
                creates,
            );
            let is_open = !route.is_safe()
                && route.path_objects().next().is_none()
                && (may_be_guarded || !self.shows_a_guard(name));
            (is_open && score > 0).then_some((std::cmp::Reverse(score), route.route.len(), *name))
        });
        let mut scored = Vec::from_iter(scored);
        scored.sort();
        scored
            .into_iter()
            .take(MOST_CANDIDATES)
            .map(|(.., name)| name)
            .collect()
    }

    pub fn sign_ins(&self) -> Vec<&'a str> {
        self.ways_in(false, |words, has_password, creates| {
            match words.names_a_sign_in() {
                _ if words.names_a_sign_up() => 0,
                true => 2 + u8::from(has_password),
                false => u8::from(has_password && creates != Some(true)),
            }
        })
    }

    fn learn_stated(
        &mut self,
        user: &str,
        actor: &Actor,
        operation: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let candidates = match operation {
            Some(stated) => self
                .sendable
                .iter()
                .filter(|(_, known)| is_named_by(stated, known.operation))
                .map(|(name, _)| *name)
                .collect(),
            None => self.sign_ins(),
        };
        let mut last = "no operation that may be sent looks like a sign-in".to_owned();
        for name in candidates {
            // A way in that is known stays as it is, and goes by the same values.
            let known = self.plan.operations.get(name).cloned();
            if let Some((sign_in, actor)) = self.try_sign_in(name, &actor.clone().renamed(NEWCOMER))
            {
                let is_ordinary = self.plan.is_actor(user);
                self.note(name, |own| {
                    own.caller = (!is_ordinary && known.is_none()).then(|| user.to_owned())
                });
                self.learned()
                    .accounts
                    .stated
                    .insert(user.to_owned(), sign_in);
                self.worker.adopt(actor.renamed(user));
                return Ok(());
            }
            self.plan
                .operations
                .extend(known.map(|known| (name.to_owned(), known)));
            last = self.advice.remove(name).map_or(
                format!("`{name}` gave no credentials that work"),
                |(answer, _)| format!("`{name}` answered {answer}"),
            );
        }
        let help = "check their `values`, name the operation with `sign_in`, or give a `token` or `headers`";
        Err(Diagnostic::fatal(
            "config",
            format!("the user `{user}` cannot be signed in: {last}"),
        )
        .help(help))
    }

    pub fn try_sign_in(&mut self, name: &str, actor: &Actor) -> Option<(SignIn, Actor)> {
        // A worker forgets its users when it first meets a start of the service.
        self.worker.prepare(&self.plan, &[]).ok()?;
        self.worker.adopt(actor.clone());
        let first = match self.plan.operations.get(name) {
            Some(known) => Endpoint {
                fields: known.fields.clone(),
                ..self.entrance(name, Some(actor))
            },
            None => self.entrance(name, Some(actor)),
        };
        let tried = self.search(name, first);
        let answered = tried
            .attempt
            .result
            .as_ref()
            .ok()
            .filter(|_| self.conclude(name, &tried));
        let Some((answered, (sign_in, actor))) = answered
            .and_then(|answered| Some((answered, self.find_credential(name, answered, actor)?)))
        else {
            self.plan.operations.remove(name);
            return None;
        };
        self.note(name, |known| known.caller = None);
        self.worker.adopt(actor.clone());
        Some((sign_in, self.note_user_ids(name, answered, actor)))
    }

    /// The first guess at a way in. With an actor, it takes what their account holds.
    pub fn entrance(&self, name: &str, actor: Option<&Actor>) -> Endpoint {
        let (operation, unlearned) = (
            self.sendable[name].operation,
            &self.sendable[name].routes[0],
        );
        let mut recipe = unlearned.clone();
        let own_value = |field: &Field| {
            let actor = actor.filter(|_| field.fields.is_empty())?;
            let by_name = [field.name(), &field.param].into_iter().find(|key| {
                actor.account().contains_key(*key)
                    && account_key(key).is_none_or(|key| key == account::TOKEN)
            });
            let by_key = || {
                self.account_value(
                    account_key(field.name()).filter(|key| *key != account::TOKEN)?,
                    Some(actor),
                )
            };
            by_name
                .map(|key| Valid::Own(key.to_owned()))
                .or_else(by_key)
        };
        for field in unlearned.all_fields() {
            let Some(own) = recipe.field_mut(&field.param) else {
                continue;
            };
            if let Some(valid) = own_value(field) {
                (own.valid, own.required) = (valid, true);
            } else if field.kind().is_some() {
                own.valid = sample(operation, field);
            }
            own.required |= self
                .given
                .shared_value(&format!("{name}/{}", field.param))
                .is_some();
        }
        let known = behaviour(&mut recipe);
        (known.is_entrance, known.caller) = (true, actor.map(|actor| actor.name().to_owned()));
        recipe
    }

    /// Notes where the answer to a way in gives the user's id.
    pub fn note_user_ids(&mut self, name: &str, answered: &Answered, mut actor: Actor) -> Actor {
        let recipe = self.plan.operations[name].clone();
        for Leaf { pointer, value } in leaves(&content(answered.reply()), &[]) {
            let key = pointer.rsplit('/').next().unwrap_or_default().to_owned();
            let binding = Binding {
                operation: name.into(),
                pointer,
                place: IdPlace::Body,
                after: None,
            };
            let is_known = self
                .known()
                .accounts
                .ids
                .values()
                .any(|known| *known == binding);
            if !is_known
                && Words::of(&key).names_an_id()
                && !is_secret_name(&key)
                && !binding.pointer.contains('*')
                && let Some(kind) = self.note_id(&recipe, binding.clone(), &key, &value, 2, true)
            {
                actor = actor.owns(&kind, [value]);
                self.learned().accounts.ids.insert(kind, binding);
            }
        }
        actor
    }
}
