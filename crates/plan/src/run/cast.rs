//! What a fixture tells the plan: its actors, their credentials, and their objects.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Pick, kind_name};
use adversarial_exchange::{Redactor, is_secret_name};

/// The actors and objects of one freshly built fixture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    /// A label for how the service was set up, such as `before-the-fix`.
    pub mode: Option<String>,
    /// The users.
    pub actors: Vec<Actor>,
    /// What every actor falls back on.
    pub shared: Actor,
    /// Where objects and values come from that are not given outright, by kind or param.
    pub bindings: BTreeMap<String, Binding>,
}

/// A user of the service.
///
/// ```
/// # use adversarial_plan::Actor;
/// let alice = Actor::new("alice").bearer("alice-token").owns("note", [1, 2]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Actor {
    name: String,
    credentials: Vec<(String, String)>,
    objects: BTreeMap<String, Vec<Object>>,
    values: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Object {
    id: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<String>,
}

/// A place in the answer to an operation's valid request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// Any suffix of the operation's path.
    pub operation: String,
    /// A JSON pointer, in which `*` stands for each item of a list in turn.
    pub pointer: String,
}

impl Binding {
    /// Which request gives the `nth` value, and the pointer to it in the answer.
    pub fn locate(&self, nth: usize) -> (usize, String) {
        match self.pointer.split_once('*') {
            Some((list, rest)) => (0, format!("{list}{nth}{rest}")),
            None => (nth, self.pointer.clone()),
        }
    }
}

impl Actor {
    /// An actor with no credentials and no objects yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Sends `Authorization: Bearer TOKEN` with each request.
    pub fn bearer(self, token: impl AsRef<str>) -> Self {
        self.header("authorization", format!("Bearer {}", token.as_ref()))
    }

    /// Sends this cookie with each request.
    pub fn cookie(mut self, name: &str, value: impl AsRef<str>) -> Self {
        let cookie = format!("{name}={}", value.as_ref());
        match self
            .credentials
            .iter_mut()
            .find(|(header, _)| header == "cookie")
        {
            Some((_, cookies)) => *cookies += &format!("; {cookie}"),
            None => self.credentials.push(("cookie".into(), cookie)),
        }
        self
    }

    /// Sends this header with each request. It counts as a credential, and is redacted.
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.credentials
            .push((name.to_ascii_lowercase(), value.into()));
        self
    }

    /// Gives the ids of objects that only this actor may reach. `/notes/{id}` takes a `note`.
    ///
    /// Of nested objects, the first child must lie in the first parent.
    pub fn owns(self, kind: &str, ids: impl IntoIterator<Item = impl Serialize>) -> Self {
        ids.into_iter()
            .fold(self, |actor, id| actor.with_object(kind, id, None))
    }

    /// Gives an object that is in this state, for operations that declare `states(..)`.
    pub fn owns_in_state(self, kind: &str, state: &str, id: impl Serialize) -> Self {
        self.with_object(kind, id, Some(state.to_owned()))
    }

    /// Replaces the sample value of `param`, or of `operation/param`, in this actor's requests.
    pub fn value(mut self, param: &str, value: impl Serialize) -> Self {
        self.values.insert(param.to_owned(), json!(value));
        self
    }

    fn with_object(mut self, kind: &str, id: impl Serialize, state: Option<String>) -> Self {
        self.objects
            .entry(kind_name(kind))
            .or_default()
            .push(Object {
                id: json!(id),
                state,
            });
        self
    }

    /// The headers that say who is calling.
    pub fn credentials(&self) -> &[(String, String)] {
        &self.credentials
    }

    fn redact(&mut self, redactor: &mut Redactor) {
        let ids = self.objects.iter_mut().flat_map(|(kind, objects)| {
            objects.iter_mut().map(move |object| (kind, &mut object.id))
        });
        for (name, value) in ids.chain(&mut self.values) {
            if let Some(secret) = value.as_str().filter(|_| is_secret_name(name)) {
                redactor.hide(secret);
            }
            let mut member = json!({ name: value }).to_string();
            redactor.redact_text(&mut member);
            let member: BTreeMap<String, Value> = serde_json::from_str(&member).unwrap_or_default();
            *value = member.into_values().next().unwrap_or_default();
        }
    }
}

/// Where the fixture has something.
pub enum Given<'a> {
    /// It is the `nth` object of its kind, or else a value under this `name`.
    Outright {
        name: &'a str,
        nth: Option<usize>,
        value: &'a Value,
    },
    /// It is the `nth` that a binding yields.
    Bound { binding: &'a Binding, nth: usize },
}

impl Cast {
    /// The actor of this name.
    pub fn actor(&self, name: &str) -> Option<&Actor> {
        self.actors.iter().find(|actor| actor.name == name)
    }

    /// The id of an actor's `nth` object of a kind, where that is given outright.
    pub fn id(&self, owner: &str, kind: &str, nth: usize) -> Option<&Value> {
        Some(&self.objects(owner, &kind_name(kind))?.1.get(nth)?.id)
    }

    /// The value that is given for an actor under this name.
    pub fn value(&self, owner: &str, name: &str) -> Option<&Value> {
        self.holders(owner).find_map(|actor| actor.values.get(name))
    }

    fn holders(&self, owner: &str) -> impl Iterator<Item = &Actor> {
        self.actor(owner).into_iter().chain([&self.shared])
    }

    fn objects(&self, owner: &str, kind: &str) -> Option<(&String, &Vec<Object>)> {
        self.holders(owner)
            .find_map(|actor| actor.objects.get_key_value(kind))
    }

    pub(super) fn find_object(&self, owner: &str, kind: &str, pick: &Pick) -> Option<Given<'_>> {
        let (name, objects) = self
            .objects(owner, kind)
            .map_or(("", &[][..]), |(a, b)| (a, b));
        let in_state = |wanted: &dyn Fn(&String) -> bool| {
            objects
                .iter()
                .position(|object| object.state.as_ref().is_some_and(wanted))
        };
        let nth = match pick {
            Pick::Nth(nth) => *nth,
            Pick::InState(states) => in_state(&|state| states.contains(state))
                .or_else(|| objects.iter().position(|object| object.state.is_none()))
                .unwrap_or(objects.len()),
            Pick::NotInState(states) => in_state(&|state| !states.contains(state))?,
        };
        if let Some(object) = objects.get(nth) {
            return Some(Given::Outright {
                name,
                nth: Some(nth),
                value: &object.id,
            });
        }
        let (_, binding) = self
            .bindings
            .iter()
            .find(|(name, _)| kind_name(name) == kind)?;
        Some(Given::Bound {
            binding,
            nth: nth - objects.len(),
        })
    }

    pub(super) fn find_value(
        &self,
        owner: &str,
        operation: &str,
        param: &str,
    ) -> Option<Given<'_>> {
        [&format!("{operation}/{param}"), param]
            .into_iter()
            .find_map(|name| {
                let outright = self
                    .holders(owner)
                    .find_map(|actor| actor.values.get_key_value(name));
                let outright = outright.map(|(name, value)| Given::Outright {
                    name,
                    nth: None,
                    value,
                });
                outright.or_else(|| {
                    Some(Given::Bound {
                        binding: self.bindings.get(name)?,
                        nth: 0,
                    })
                })
            })
    }

    /// Whether the actor is given this very id too, as where each tenant counts from 1.
    pub(super) fn also_has(&self, owner: &str, kind: &str, id: &Value) -> bool {
        self.objects(owner, kind)
            .is_some_and(|(_, own)| own.iter().any(|object| object.id == *id))
    }

    /// A copy for the evidence. The redactor learns its secrets.
    pub(super) fn redacted(&self, redactor: &mut Redactor) -> Self {
        let mut copy = self.clone();
        for (name, value) in copy
            .actors
            .iter_mut()
            .flat_map(|actor| &mut actor.credentials)
        {
            redactor.redact_credential(name, value);
        }
        copy.actors
            .iter_mut()
            .chain([&mut copy.shared])
            .for_each(|actor| actor.redact(redactor));
        copy
    }
}

/// Credentials of the same form that were never issued. Only their ends differ, so that a token
/// keeps its header and loses its signature.
pub fn forge(credentials: &[(String, String)]) -> Vec<(String, String)> {
    const CHANGED: usize = 8;
    let forge_one = |whole: &str| {
        let secret = whole
            .trim_end_matches('=')
            .rsplit([' ', '='])
            .next()
            .unwrap_or_default();
        // The neighbour of a short id may well be another user's.
        if secret.len() < CHANGED {
            return format!("{whole}{}", "0".repeat(CHANGED));
        }
        let (kept, end) = whole.split_at(whole.floor_char_boundary(whole.len() - CHANGED));
        let next = |c| match c {
            '9' => '0',
            'f' | 'z' => 'a',
            'F' | 'Z' => 'A',
            _ if char::is_ascii_alphanumeric(&c) => char::from(c as u8 + 1),
            _ => c,
        };
        kept.chars().chain(end.chars().map(next)).collect()
    };
    let forge_all = |value: &str| Vec::from_iter(value.split("; ").map(forge_one)).join("; ");
    credentials
        .iter()
        .map(|(name, value)| (name.clone(), forge_all(value)))
        .collect()
}
