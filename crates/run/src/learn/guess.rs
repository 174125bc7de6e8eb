//! The first guess at a valid request: whose values and objects fill it, and who sends it.

use adversarial_model::operation::{Action, Auth, Operation, Source};
use adversarial_plan::{Actor, Endpoint, Field, Valid, account, account_key, sample_of};

use super::Learner;
use super::attempt::behaviour;

/// The valid value of a field if it named no object.
pub fn sample(operation: &Operation, field: &Field) -> Valid {
    let own = operation
        .find_param(&field.param)
        .and_then(|param| sample_of(operation, param).ok());
    match own {
        // It has too few letters to be told from other trials' ids.
        Some(Valid::Text(text)) if text == "id1" => Valid::Text("sample1".into()),
        own => own.unwrap_or(Valid::Text("sample1".into())),
    }
}

impl Learner<'_, '_> {
    /// The first guess at one of an operation's routes.
    pub fn first_guess(&self, name: &str, route: usize) -> Endpoint {
        let (operation, unlearned) = (
            self.sendable[name].operation,
            &self.sendable[name].routes[route],
        );
        let mut recipe = unlearned.clone();
        let makes_user = operation
            .action
            .as_ref()
            .is_some_and(|action| action.value == Action::Create)
            && unlearned.subject().is_none();
        let has_password = unlearned
            .sent_fields()
            .iter()
            .any(|field| account_key(field.name()) == Some(account::PASSWORD));
        for field in unlearned.all_fields() {
            let is_given = self.given.gives_value(&self.owner(), name, &field.param);
            let key = account_key(field.name()).filter(|key| {
                *key == account::PASSWORD || has_password && !self.shows_a_guard(name)
            });
            let valid = match (
                field.kind(),
                key.and_then(|key| self.account_value(key, None)),
            ) {
                _ if is_given && field.kind().is_none() => field.valid.clone(),
                _ if is_given => sample(operation, field),
                (None, Some(own)) if !makes_user && field.fields.is_empty() => own,
                _ => match self
                    .named_objects(name, unlearned, field)
                    .into_iter()
                    .next()
                    .filter(|_| field.required)
                {
                    Some(object) if field.kind().is_some() || field.source == Source::Path => {
                        object
                    }
                    _ if field.kind().is_some() => self
                        .only_object(name, unlearned, field)
                        .unwrap_or_else(|| sample(operation, field)),
                    _ => field.valid.clone(),
                },
            };
            if let Some(own) = recipe.field_mut(&field.param) {
                own.valid = valid;
                own.required |= self
                    .given
                    .shared_value(&format!("{name}/{}", field.param))
                    .is_some();
            }
        }
        // A list of what does not exist yet is best left empty.
        for list in unlearned
            .all_fields()
            .filter(|field| matches!(field.valid, Valid::List(1)) && field.holds_objects())
        {
            let needs = |field: &&Field| field.required && field.kind().is_some();
            let is_bound = |field: &Field| {
                recipe
                    .field(&field.param)
                    .is_some_and(|own| own.kind().is_some())
            };
            if !list.with_inner().filter(needs).all(is_bound)
                && let Some(own) = recipe.field_mut(&list.param)
            {
                own.valid = Valid::List(0);
            }
        }
        behaviour(&mut recipe).caller = self.callers(name, &recipe).swap_remove(0);
        recipe
    }

    pub fn shows_a_guard(&self, name: &str) -> bool {
        let auth = self.sendable[name].operation.auth.as_ref();
        auth.is_some_and(|auth| auth.value == Auth::Required)
    }

    /// Who may get through, the likeliest first. An ordinary actor is `None`.
    pub fn callers(&self, name: &str, recipe: &Endpoint) -> Vec<Option<String>> {
        let role = self.sendable[name]
            .operation
            .role
            .as_ref()
            .map(|role| role.value.to_lowercase());
        let mut special = self.special_users();
        special.sort_by_key(|user| Some(user) != role.as_ref());
        // Whoever makes an organisation has every role in it.
        let is_own = |field: &&Field| {
            field
                .kind()
                .is_some_and(|kind| self.is_made_by_anyone(kind))
        };
        let takes_role = role.is_some() && !recipe.sent_fields().iter().any(is_own)
            || self.known().users == 0 && self.shows_a_guard(name);
        let mut callers = Vec::from_iter(special.into_iter().map(Some));
        callers.insert(if takes_role { callers.len() } else { 0 }, None);
        callers
    }

    /// The value of an account under this key, or the nearest that it has.
    pub fn account_value(&self, key: &str, actor: Option<&Actor>) -> Option<Valid> {
        let accounts = &self.known().accounts;
        let stated = actor.or(self
            .roster
            .stated
            .users
            .get(&self.owner())
            .map(|stated| &stated.actor));
        let has = |key: &str| match stated {
            Some(actor) => actor.account().contains_key(key),
            None => {
                accounts.values.contains_key(key)
                    || key == account::TOKEN && accounts.sign_in.is_some()
            }
        };
        let nearest = [key]
            .into_iter()
            .chain((key == account::NAME).then_some(account::EMAIL));
        nearest
            .into_iter()
            .find(|key| has(key))
            .map(|key| Valid::Own(key.to_owned()))
    }
}
