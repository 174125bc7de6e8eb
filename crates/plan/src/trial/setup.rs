//! What a trial starts from: its actors, their credentials, and their objects.

use std::collections::{BTreeMap, BTreeSet};

use adversarial_exchange::{Redactor, is_secret_name};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::format::{Binding, Pick, Plan, account};
use crate::kinds::kind_name;

/// The actors and objects that are there when a trial starts, or starts over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// A label for how the service was set up, such as `before-the-fix`.
    pub mode: Option<String>,
    /// The users.
    pub actors: Vec<Actor>,
    /// What every actor falls back on.
    pub shared: Actor,
    /// Where objects and values come from that are not given outright, by kind or param.
    pub bindings: BTreeMap<String, Binding>,
    /// Whether the fixture is built once, for all the trials of a run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_reused: bool,
    /// What makes the trial's samples unlike those of other trials on the same service.
    #[serde(default)]
    pub serial: usize,
    /// The objects that earlier trials made and left as they were.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub made: Vec<Made>,
    /// The bindings that a run has learned. They give objects only, whatever a param is called.
    #[serde(skip)]
    pub learned: BTreeSet<String>,
    /// The service's environment, whose secrets its answers may show.
    #[serde(skip)]
    pub variables: Vec<(String, String)>,
}

/// An object that a binding gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Made {
    /// The actor whose it is.
    pub owner: String,
    /// Its kind.
    pub kind: String,
    /// Its place among those that the binding gives them.
    pub nth: usize,
    /// Its id.
    pub id: Value,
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
    /// What they signed up or in with, and the token that they got.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    account: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Object {
    id: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<String>,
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

    /// Their name in the plan.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What they signed up or in with, by the names in [`account`] or of params.
    pub fn account(&self) -> &BTreeMap<String, Value> {
        &self.account
    }

    /// Gives their account a value. Their name and their address also become objects of theirs.
    pub fn with_account(mut self, name: &str, value: Value) -> Self {
        if [account::NAME, account::EMAIL].contains(&name) {
            self = self.owns(name, [&value]);
        }
        self.account.insert(name.to_owned(), value);
        self
    }

    /// The same user under another name in the plan.
    pub fn renamed(self, name: &str) -> Self {
        Self {
            name: name.into(),
            ..self
        }
    }

    pub(crate) fn with_credentials(self, credentials: Vec<(String, String)>) -> Self {
        Self {
            credentials,
            ..self
        }
    }

    /// A copy for the evidence. The redactor learns its secrets.
    pub fn redacted(&self, redactor: &mut Redactor) -> Self {
        let mut copy = self.clone();
        if let Some(name) = self.account.get(account::NAME).and_then(Value::as_str) {
            redactor.keep_readable(name);
        }
        for (name, value) in &mut copy.credentials {
            redactor.redact_credential(name, value);
        }
        for (kind, objects) in &mut copy.objects {
            for object in objects {
                redact_member(redactor, kind, &mut object.id);
            }
        }
        for (name, value) in copy.values.iter_mut().chain(&mut copy.account) {
            redact_member(redactor, name, value);
        }
        copy
    }
}

fn redact_member(redactor: &mut Redactor, name: &str, value: &mut Value) {
    /// No id or setting is this long. It is a file, which evidence leaves out.
    const LONGEST: usize = 2048;
    if let Some(secret) = value.as_str().filter(|_| is_secret_name(name)) {
        redactor.hide(secret);
    }
    let mut member = json!({ name: value }).to_string();
    if member.len() > LONGEST {
        *value = redactor.placeholder(member.as_bytes()).into();
        return;
    }
    redactor.redact_text(&mut member);
    let member: BTreeMap<String, Value> = serde_json::from_str(&member).unwrap_or_default();
    *value = member.into_values().next().unwrap_or_default();
}

/// Where the fixture has something.
pub enum Origin<'a> {
    /// It is the `nth` object of its kind, or else a value under this `name`.
    Outright {
        name: &'a str,
        nth: Option<usize>,
        value: &'a Value,
    },
    /// It is the `nth` that a binding yields.
    Bound { binding: &'a Binding, nth: usize },
}

impl Setup {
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
        self.holders(owner)
            .find_map(|actor| actor.values.get(name).or(actor.account.get(name)))
    }

    /// Whether it says where an actor's objects of this kind come from.
    pub fn gives(&self, owner: &str, kind: &str) -> bool {
        self.find_object(owner, kind, &Pick::Nth(0)).is_some()
    }

    /// Whether it gives a value for this param of this operation.
    pub fn gives_value(&self, owner: &str, operation: &str, param: &str) -> bool {
        self.find_value(owner, operation, param).is_some()
    }

    /// The value that every actor is given under this name.
    pub fn shared_value(&self, name: &str) -> Option<&Value> {
        self.shared.values.get(name)
    }

    /// Adds the bindings that a run has learned, where it has none of its own.
    pub(crate) fn add_bindings_of(&mut self, plan: &Plan) {
        for (kind, object) in plan.learned.iter().flat_map(|learned| &learned.objects) {
            if let Some(binding) = &object.binding {
                self.learned.insert(kind.clone());
                self.bindings
                    .entry(kind.clone())
                    .or_insert_with(|| binding.clone());
            }
        }
    }

    /// Where trials share a service, the first to change a given object would spoil it for all.
    pub fn disown_objects(&mut self) {
        for actor in &mut self.actors {
            actor.objects.clear();
        }
    }

    /// Adds what another gives every actor, where this one gives nothing.
    pub fn fall_back_on(&mut self, other: &Actor) {
        for (name, value) in &other.values {
            self.shared
                .values
                .entry(name.clone())
                .or_insert_with(|| value.clone());
        }
    }

    fn holders(&self, owner: &str) -> impl Iterator<Item = &Actor> {
        self.actor(owner).into_iter().chain([&self.shared])
    }

    fn objects(&self, owner: &str, kind: &str) -> Option<(&String, &Vec<Object>)> {
        self.holders(owner)
            .find_map(|actor| actor.objects.get_key_value(kind))
    }

    pub(crate) fn find_object(&self, owner: &str, kind: &str, pick: &Pick) -> Option<Origin<'_>> {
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
            Pick::Peer => return None,
            Pick::InState(states) => in_state(&|state| states.contains(state))
                .or_else(|| objects.iter().position(|object| object.state.is_none()))
                .unwrap_or(objects.len()),
            Pick::NotInState(states) => in_state(&|state| !states.contains(state))?,
        };
        if let Some(object) = objects.get(nth) {
            return Some(Origin::Outright {
                name,
                nth: Some(nth),
                value: &object.id,
            });
        }
        let (_, binding) = self
            .bindings
            .iter()
            .find(|(name, _)| kind_name(name) == kind)?;
        Some(Origin::Bound {
            binding,
            nth: nth - objects.len(),
        })
    }

    pub(crate) fn find_value(
        &self,
        owner: &str,
        operation: &str,
        param: &str,
    ) -> Option<Origin<'_>> {
        [&format!("{operation}/{param}"), param]
            .into_iter()
            .find_map(|name| {
                let outright = self
                    .holders(owner)
                    .find_map(|actor| actor.values.get_key_value(name));
                let outright = outright.map(|(name, value)| Origin::Outright {
                    name,
                    nth: None,
                    value,
                });
                outright.or_else(|| {
                    Some(Origin::Bound {
                        binding: self
                            .bindings
                            .get(name)
                            .filter(|_| !self.learned.contains(name))?,
                        nth: 0,
                    })
                })
            })
    }

    /// Whether the actor is given this very id too, as where each tenant counts from 1.
    pub(crate) fn also_has(&self, owner: &str, kind: &str, id: &Value) -> bool {
        self.objects(owner, kind)
            .is_some_and(|(_, own)| own.iter().any(|object| object.id == *id))
    }

    /// A copy for the evidence. The redactor learns its secrets.
    pub fn redacted(&self, redactor: &mut Redactor) -> Self {
        redactor.learn_environment(self.variables.iter().cloned());
        let mut copy = Self {
            variables: Vec::new(),
            actors: self
                .actors
                .iter()
                .map(|actor| actor.redacted(redactor))
                .collect(),
            shared: self.shared.redacted(redactor),
            ..self.clone()
        };
        for made in &mut copy.made {
            redact_member(redactor, &made.kind, &mut made.id);
        }
        copy
    }
}
