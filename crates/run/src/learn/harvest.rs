//! Finds the ids in an exchange that succeeded.

use adversarial_exchange::{as_text, is_secret_name};
use adversarial_model::operation::{Action, Source as Part};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::actions::{CREATES, OTHER_WRITES, READS, UPDATES};
use adversarial_model::vocabulary::objects::{ENVELOPES, HANDLES};
use adversarial_plan::{
    Answered, Binding, Endpoint, IdPlace, Valid, content, holds_any, kind_name,
};
use serde_json::Value;

use super::Learner;
use super::sources::{Form, Source, split};

/// How deep in an answer an id is looked for.
const DEEPEST: usize = 4;

/// A plain value in an answer.
pub struct Leaf {
    /// With `*` for the first item of a list.
    pub pointer: String,
    pub value: Value,
}

/// The strings and whole numbers of a body. Of a list it takes the item that holds one of the
/// `marks`, or without marks the first.
pub fn leaves(body: &Value, marks: &[&str]) -> Vec<Leaf> {
    let (mut found, mut waiting) = (Vec::new(), vec![(String::new(), body, 0)]);
    while let Some((pointer, value, depth)) = waiting.pop() {
        match value {
            Value::Object(members) if depth < DEEPEST => {
                let escaped = |name: &str| name.replace('~', "~0").replace('/', "~1");
                waiting.extend(members.iter().rev().map(|(name, member)| {
                    (format!("{pointer}/{}", escaped(name)), member, depth + 1)
                }));
            }
            Value::Array(items) if !pointer.contains('*') => {
                let item = items
                    .iter()
                    .find(|item| marks.is_empty() || holds_any(item, marks));
                waiting.extend(item.map(|item| (format!("{pointer}/*"), item, depth + 1)));
            }
            Value::String(_) | Value::Number(_) if !value.is_f64() => found.push(Leaf {
                pointer,
                value: value.clone(),
            }),
            _ => {}
        }
    }
    found
}

/// What a route is about: its last segment that is no verb and no version.
fn noun_of(recipe: &Endpoint) -> String {
    let is_noun = |segment: &&str| {
        let is_verb = [CREATES, UPDATES, READS, OTHER_WRITES]
            .iter()
            .any(|verbs| verbs.contains(segment));
        !segment.is_empty()
            && !segment.contains(|c: char| c == '{' || c.is_ascii_digit())
            && !is_verb
    };
    kind_name(recipe.route.rsplit('/').find(is_noun).unwrap_or("object"))
}

impl Learner<'_, '_> {
    /// Notes the ids that an operation's own answer gives, and those that its caller chose.
    pub fn harvest(&mut self, name: &str, answered: &Answered) {
        let (recipe, operation) = (
            self.plan.operations[name].clone(),
            self.sendable[name].operation,
        );
        let action = operation.action.as_ref().map(|action| action.value);
        if action == Some(Action::Delete)
            || recipe.is(|known| known.is_entrance || known.ends_sessions)
        {
            return;
        }
        let merit = match action {
            _ if recipe.is_safe() => 0,
            Some(Action::Create) => 5,
            Some(_) => -1,
            None => 3,
        };
        let at = |place, pointer: &str| Binding {
            operation: name.into(),
            pointer: pointer.into(),
            place,
            after: None,
        };
        if let Some(id) = answered
            .id(IdPlace::Location, "", &[])
            .filter(|id| !recipe.is_safe() && !is_echo(answered, id))
        {
            let is_id = as_text(&id).contains(|c: char| c.is_ascii_digit())
                || recipe.redirect().is_some_and(|place| place.ends_with('*'));
            self.note_id(
                &recipe,
                at(IdPlace::Location, ""),
                "id",
                &id,
                if is_id { merit - 1 } else { -5 },
                false,
            );
        }
        let body = content(answered.reply());
        let is_about_caller = recipe.subject().is_none() && self.shows_own_account(&body);
        for Leaf { pointer, value } in leaves(&body, &[]) {
            let is_link = value.as_str().is_some_and(|text| {
                text.starts_with('/') || text.starts_with("http") && text.contains("://")
            });
            let place = if is_link && !recipe.is_safe() {
                IdPlace::Link
            } else {
                IdPlace::Body
            };
            if let Some(id) = answered
                .id(place, &pointer.replace('*', "0"), &[])
                .filter(|id| !is_echo(answered, id))
            {
                let is_user = is_about_caller && !pointer.contains('*');
                let key = if place == IdPlace::Link {
                    "id"
                } else {
                    pointer.rsplit('/').next().unwrap_or_default()
                };
                self.note_id(
                    &recipe,
                    at(place, &pointer),
                    key,
                    &id,
                    merit - i32::from(is_link),
                    is_user,
                );
            }
        }
        let chosen = recipe
            .sent_fields()
            .into_iter()
            .filter(|field| matches!(field.valid, Valid::Text(_)) && !recipe.is_safe());
        for field in
            chosen.filter(|field| action != Some(Action::Update) || field.source == Part::Path)
        {
            if let Some(value) = answered.values.get(&field.param) {
                let key = self
                    .unlearned(name, field)
                    .kind()
                    .map_or(field.name().to_owned(), |kind| format!("{kind}_id"));
                self.note_id(
                    &recipe,
                    at(IdPlace::Sent, &field.param),
                    &key,
                    value,
                    if field.source == Part::Path {
                        4
                    } else {
                        merit - 4
                    },
                    false,
                );
            }
        }
    }

    /// Notes the ids of the item in a list that a write has just added.
    pub fn harvest_listed(&mut self, write: &str, list: &str, marks: &[&str], body: &Value) {
        let recipe = self.plan.operations[list].clone();
        for Leaf { pointer, value } in leaves(body, marks)
            .into_iter()
            .filter(|leaf| leaf.pointer.contains('*'))
        {
            let key = pointer.rsplit('/').next().unwrap_or_default().to_owned();
            let binding = Binding {
                operation: list.into(),
                pointer,
                place: IdPlace::Body,
                after: Some(write.into()),
            };
            self.note_id(&recipe, binding, &key, &value, 3, false);
        }
    }

    fn shows_own_account(&mut self, body: &Value) -> bool {
        let account = self.worker.account(&self.owner());
        let marks = Vec::from_iter(account.values().filter_map(Value::as_str));
        leaves(body, &[])
            .iter()
            .any(|leaf| !leaf.pointer.contains('*') && holds_any(&leaf.value, &marks))
    }

    /// Notes a value as a source, if it and its name could be those of an id.
    pub fn note_id(
        &mut self,
        recipe: &Endpoint,
        binding: Binding,
        key: &str,
        id: &Value,
        merit: i32,
        is_user: bool,
    ) -> Option<String> {
        let text = as_text(id);
        let (stem, last) = split(key);
        let is_bare = matches!(key, "" | "*") || ENVELOPES.contains(&key);
        let is_id = Words::of(key).names_an_id() || is_bare && !recipe.is_safe();
        let is_handle = HANDLES.contains(&&*last) && !is_secret_name(key);
        if text.is_empty()
            || text.len() > 200
            || text.contains(char::is_whitespace)
            || !is_id && !is_handle
            // In a path, it could lead to another operation, even one that must never be called.
            || self.segments.contains(&*text)
        {
            return None;
        }
        let names = Vec::from_iter(
            binding
                .pointer
                .split('/')
                .filter(|name| !matches!(*name, "" | "*") && !ENVELOPES.contains(name)),
        );
        let holder = names
            .iter()
            .rev()
            .nth(usize::from(!is_bare))
            .filter(|_| binding.place != IdPlace::Sent);
        let noun = match (is_id && !is_bare && !stem.is_empty(), holder) {
            (true, _) => stem.clone(),
            (false, Some(holder)) => kind_name(holder),
            (false, None) => noun_of(recipe),
        };
        let is_user = is_user
            && (stem.is_empty() && holder.is_none()
                || adversarial_model::vocabulary::objects::is_user(&[&noun])
                || noun == "profile");
        let noun = if is_user { "user".into() } else { noun };
        // The id of what the answer only refers to is not of a new object.
        let is_reference = is_id
            && !stem.is_empty()
            && !is_bare
            && !noun_of(recipe).contains(&stem)
            && recipe
                .fields
                .iter()
                .any(|field| split(field.name()).0 == stem);
        let source = Source {
            kind: if is_id {
                noun.clone()
            } else {
                format!("{noun}_{last}")
            },
            key: if is_bare { "id".into() } else { last },
            shape: recipe.shape(),
            form: Form::of(id),
            merit: merit - names.len().saturating_sub(2) as i32 - 3 * i32::from(is_reference)
                + 4 * i32::from(is_user && recipe.is_safe()),
            noun,
            is_user,
        };
        let is_account = recipe.is(|known| known.is_entrance);
        Some(self.add_source(source, Some(binding).filter(|_| !is_account)))
    }
}

/// Whether the answer only repeats the id of an object that the request named.
fn is_echo(answered: &Answered, id: &Value) -> bool {
    let mut named = answered
        .ids
        .iter()
        .filter_map(|param| answered.values.get(param));
    // A small number may well be the id of a new object too.
    named.any(|sent| as_text(sent) == as_text(id))
        && (!id.is_number() || answered.reply().request.method != "POST")
}
