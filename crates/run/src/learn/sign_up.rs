//! Learns how a new user comes about.

use std::collections::BTreeMap;

use adversarial_model::operation::ParamKind;
use adversarial_model::vocabulary::Words;
use adversarial_plan::{
    Actor, Answered, Behaviour, Counterpart, Endpoint, FirstUser, Roster, account, account_key,
};
use serde_json::json;

use super::Learner;
use super::credentials::NEWCOMER;
use super::search::Tried;
use super::values::literal;

/// Who asks for the new user.
#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    /// They themselves, at an open sign-up.
    Anyone,
    /// They themselves, past a guard that stands open until there is a user.
    FirstComer,
    Admin,
}

impl Learner<'_, '_> {
    /// Looks for the operation that makes a user, and takes that way for all users.
    pub fn learn_sign_up(&mut self, maker: Maker) {
        let likeness = |words: &Words, has_password: bool, creates: Option<bool>| match () {
            _ if maker != Maker::Anyone && !has_password => 0,
            _ if words.names_a_sign_up() => 3 + u8::from(has_password),
            _ if words.names_a_sign_in() || !creates.unwrap_or(has_password) => 0,
            _ => {
                u8::from(words.has(&["user", "users", "account", "accounts"]))
                    + u8::from(has_password)
            }
        };
        let candidates = self.ways_in(maker != Maker::Anyone, likeness);
        for name in candidates {
            let known = self.plan.operations.clone();
            // The admin's sign-in would succeed too.
            if known.get(name).is_some_and(|it| it.is(|it| it.is_entrance)) {
                continue;
            }
            let tried = self.search(name, self.first_sign_up(name, maker));
            match &tried.attempt.result {
                Ok(answered)
                    if tried.attempt.succeeded() && self.admit(name, maker, &tried, answered) =>
                {
                    if maker == Maker::Admin {
                        self.learn_habits(name, answered);
                    }
                    return;
                }
                _ => self.plan.operations = known,
            }
        }
    }

    fn first_sign_up(&self, name: &str, maker: Maker) -> Endpoint {
        let mut recipe = self.entrance(name, None);
        if maker == Maker::Admin {
            recipe.behaviour = Some(Behaviour {
                caller: Some(Roster::ADMIN.into()),
                ..Behaviour::default()
            });
        }
        let mut lacks_address = true;
        for field in self.sendable[name].routes[0].all_fields() {
            let is_flag = self
                .param(name, field)
                .is_some_and(|param| param.kind == ParamKind::Boolean);
            let Some(own) = recipe.field_mut(&field.param) else {
                continue;
            };
            // Operations that take a user by address need one to have it.
            if account_key(field.name()) == Some(account::EMAIL) {
                own.required |= std::mem::take(&mut lacks_address);
            }
            if maker == Maker::FirstComer && is_flag && Words::of(field.name()).role().is_some() {
                (own.valid, own.required) = (literal(&json!(true)), true);
            }
        }
        recipe
    }

    /// Gets credentials for the user who has just been made. Gives whether that worked.
    fn admit(&mut self, name: &str, maker: Maker, tried: &Tried, answered: &Answered) -> bool {
        let (actor, values) = newcomer(&tried.recipe, answered);
        let by_sign_up = self.find_credential(name, answered, &actor);
        let by_sign_in = self
            .sign_ins()
            .into_iter()
            .find_map(|sign_in| self.try_sign_in(sign_in, &actor));
        // One request for a user, and not two, where both ways work.
        let Some((sign_in, actor)) = by_sign_up.or(by_sign_in) else {
            return false;
        };
        self.conclude(name, tried);
        let actor = self.note_user_ids(name, answered, actor);
        let is_first =
            maker != Maker::Admin && !self.roster.stated.users.contains_key(Roster::ADMIN);
        let accounts = &mut self.learned().accounts;
        (accounts.sign_up, accounts.values, accounts.sign_in) =
            (Some(name.to_owned()), values.clone(), Some(sign_in.clone()));
        accounts.first_is_admin |= is_first;
        if is_first {
            self.worker.adopt(actor.renamed(Roster::ADMIN));
        }
        // A guard that lets a second stranger in is a fault for a trial to find.
        let makes_more = maker != Maker::FirstComer && self.try_second_user();
        if is_first && !makes_more {
            let operation = name.to_owned();
            let first = self.plan.operations.remove(name).map(|recipe| FirstUser {
                operation,
                recipe,
                values,
                sign_in,
            });
            let accounts = &mut self.learned().accounts;
            (accounts.sign_up, accounts.first) = (None, first);
        }
        true
    }

    /// Counts both ordinary actors as there, if one more user can be made.
    fn try_second_user(&mut self) -> bool {
        let before = std::mem::replace(&mut self.learned().users, 2);
        let made = self.worker.user(&self.plan, &self.plan.policy.actors[1]);
        if made.is_err() {
            self.learned().users = before;
        }
        made.is_ok()
    }
}

/// The user with what a sign-up has sent, and the param of each of those values.
fn newcomer(recipe: &Endpoint, answered: &Answered) -> (Actor, BTreeMap<String, String>) {
    let (mut actor, mut values) = (Actor::new(NEWCOMER), BTreeMap::new());
    let sent = recipe.sent_fields().into_iter();
    for field in sent.filter(|field| field.same_as.is_none()) {
        let key = account_key(field.name())
            .or(account_key(&field.param))
            .filter(|key| *key != account::TOKEN);
        let is_display_name = field.name() == "name" && values.contains_key(account::NAME);
        if let Some((key, value)) = key
            .zip(answered.values.get(&field.param))
            .filter(|_| !is_display_name)
        {
            actor = actor.with_account(key, value.clone());
            values.insert(key.to_owned(), field.param.clone());
        }
    }
    (actor, values)
}
