//! An operation that the policy lets a plan call.

use adversarial_exchange::Encoding;
use adversarial_model::config::{Method, Policy};
use adversarial_model::input::Input;
use adversarial_model::operation::{
    Action, Auth, Operation, Param, Presence, Route, Source, holds,
};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::actions::{DELETES, UPDATES, is_social};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields;
use super::unplanned::Unplanned;
use crate::format::{Address, Caller, Endpoint, Field, Valid};
use crate::kinds::Kinds;

/// The valid request at each route of an operation that the policy allows, from its signature.
pub fn endpoints(
    operation: &Operation,
    policy: &Policy,
    kinds: &Kinds,
) -> Result<Vec<Endpoint>, Unplanned> {
    let method = |route: &Route| match &*route.method {
        Route::ANY_METHOD if holds(&operation.mutates) => Some(Method::Post),
        Route::ANY_METHOD => Some(Method::Get),
        name => Method::named(name),
    };
    let is_whole = |route: &&Route| !route.unknown_prefix || policy.prefix.is_some();
    let whole = Vec::from_iter(operation.routes.iter().filter(is_whole));
    let first = whole.first().ok_or(Unplanned::NoRoute)?;
    if operation
        .encodings
        .values()
        .any(|encoding| matches!(encoding, Encoding::Other(_)))
    {
        return Err(Unplanned::Unsendable);
    }
    let mut endpoints = Vec::new();
    for route in &whole {
        let Some(method) = method(route).filter(|method| policy.methods.contains(method)) else {
            continue;
        };
        let prefix = policy
            .prefix
            .as_deref()
            .filter(|_| route.unknown_prefix)
            .unwrap_or_default();
        endpoints.push(Endpoint {
            path: operation.path.clone(),
            method,
            route: [prefix.trim_end_matches('/'), &route.path].concat(),
            fields: fields::of(operation, route, kinds)?,
            encodings: operation.encodings.clone(),
            behaviour: None,
        });
    }
    match endpoints.is_empty() {
        true => Err(Unplanned::Method(first.method.clone())),
        false => Ok(endpoints),
    }
}

/// The fields of the body, or of the one struct that is all there is to it, as in `{"user": {..}}`.
fn outermost_content(endpoint: &Endpoint) -> impl Iterator<Item = &Field> {
    let mut in_body = endpoint
        .fields
        .iter()
        .filter(|field| field.is_in_body() && field.param != Input::EXTRA_FIELD);
    match (in_body.next(), in_body.next()) {
        (Some(only), None) if only.required && only.valid == Valid::Struct => only.fields.iter(),
        _ => endpoint.fields.iter(),
    }
}

/// The other paths among an operation's `routes` that take the same request as its `own`.
pub fn other_routes(own: &Endpoint, routes: &[Endpoint]) -> Vec<Address> {
    let placeholders = |endpoint: &Endpoint| {
        let in_path = endpoint
            .fields
            .iter()
            .filter(|field| field.source == Source::Path);
        Vec::from_iter(in_path.map(|field| field.name().to_owned()))
    };
    let mut others = Vec::<Address>::new();
    for other in routes {
        if other.route != own.route
            && other.is_safe() == own.is_safe()
            && placeholders(other) == placeholders(own)
            && others.iter().all(|known| known.route != other.route)
        {
            others.push(Address {
                method: other.method,
                route: other.route.clone(),
            });
        }
    }
    others
}

/// Whether a request to the operation may change what a later one sees.
pub fn writes(operation: &Operation, endpoint: &Endpoint) -> bool {
    let mutates = operation.mutates.as_ref();
    mutates.map_or(!endpoint.is_safe(), |mutates| mutates.value) || endpoint.works_once()
}

/// An operation with its valid request, indexed so that planning grows no faster than its fields.
pub struct Served<'a> {
    /// The plan's name for it.
    pub name: &'a str,
    pub operation: &'a Operation,
    pub endpoint: &'a Endpoint,
    /// Each field, and the param of the one that it lies within.
    fields: FxHashMap<&'a str, (&'a Field, Option<&'a str>)>,
    params: FxHashMap<&'a str, &'a Param>,
    /// The fields of the route that name objects, from left to right.
    pub path_objects: Vec<&'a Field>,
    /// Every field that names an object.
    pub objects: Vec<&'a Field>,
    /// The field that names what it acts on.
    pub subject: Option<&'a Field>,
    /// The field by which repeats are recognised.
    pub key: Option<&'a Field>,
    /// The plain values of the body that the signature lets be left out.
    pub optional_content: Vec<&'a Field>,
    /// Whether the body has a plain value that the signature demands.
    pub has_required_content: bool,
    /// Whether another operation has its very route, so that either may have answered.
    pub has_twin: bool,
    /// Its other paths that take the same request, each with one method.
    pub other_routes: Vec<Address>,
}

impl<'a> Served<'a> {
    /// `routes` are its requests by its signature alone, at each route that may be sent.
    pub fn new(
        name: &'a str,
        operation: &'a Operation,
        endpoint: &'a Endpoint,
        routes: &[Endpoint],
    ) -> Self {
        let params = FxHashMap::from_iter(
            operation
                .params
                .iter()
                .rev()
                .map(|param| (&*param.name, param)),
        );
        let mut fields = FxHashMap::from_iter(
            endpoint
                .fields
                .iter()
                .map(|field| (&*field.param, (field, None))),
        );
        for outer in endpoint.all_fields() {
            fields.extend(
                outer
                    .fields
                    .iter()
                    .map(|field| (&*field.param, (field, Some(&*outer.param)))),
            );
        }
        let presence = |field: &Field| params.get(&*field.param).map(|param| param.presence);
        let content = || outermost_content(endpoint).filter(|field| field.is_plain_content());
        let key = operation
            .params
            .iter()
            .find(|param| holds(&param.idempotency_key));
        Self {
            name,
            operation,
            endpoint,
            path_objects: endpoint.path_objects().collect(),
            objects: endpoint
                .all_fields()
                .filter(|field| field.kind().is_some())
                .collect(),
            subject: endpoint.subject(),
            key: key.and_then(|key| endpoint.field(&key.name)),
            optional_content: content()
                .filter(|field| presence(field).is_some_and(|is| is != Presence::Required))
                .collect(),
            has_required_content: endpoint.sent_fields().into_iter().any(|field| {
                field.is_plain_content()
                    && field.fields.is_empty()
                    && presence(field) == Some(Presence::Required)
            }),
            has_twin: false,
            other_routes: other_routes(endpoint, routes),
            fields,
            params,
        }
    }

    /// Whether a request can be sent to each of its paths.
    pub fn has_every_path(&self) -> bool {
        let paths = FxHashSet::from_iter(self.operation.routes.iter().map(|route| &route.path));
        paths.len() <= 1 + self.other_routes.len()
    }

    pub fn field(&self, param: &str) -> Option<&'a Field> {
        Some(self.fields.get(param)?.0)
    }

    /// A field, and then those that it lies within.
    pub fn lineage(&self, field: &Field) -> impl Iterator<Item = &'a Field> {
        let entries = std::iter::successors(self.fields.get(&*field.param), |(_, outer)| {
            self.fields.get((*outer)?)
        });
        entries.map(|(field, _)| *field)
    }

    pub fn param(&self, field: &Field) -> Option<&'a Param> {
        self.params.get(&*field.param).copied()
    }

    pub fn writes(&self) -> bool {
        writes(self.operation, self.endpoint)
    }

    pub fn does(&self, action: Action) -> bool {
        self.operation
            .action
            .as_ref()
            .is_some_and(|known| known.value == action)
    }

    /// Whether it changes or removes its object itself, and does not only react to it, as a
    /// comment or a like does.
    pub fn alters_its_object(&self) -> bool {
        let last = Words::of(self.endpoint.route.rsplit('/').next().unwrap_or_default());
        let is_direct = self.endpoint.addressed_kind().is_some()
            || self.path_objects.is_empty()
            || last.has(DELETES)
            || last.has(UPDATES);
        (self.does(Action::Update) || self.does(Action::Delete))
            && is_direct
            && !Words::of(self.name).iter().any(is_social)
    }

    /// Whether nothing in its method, its name or its body says that it is to change its object.
    pub fn may_be_a_visit(&self) -> bool {
        let (words, sent) = (Words::of(self.name), self.endpoint.sent_fields());
        let is_bare = matches!(self.endpoint.method, Method::Get | Method::Post)
            && !words.has(UPDATES)
            && !words.has(DELETES)
            && !sent.into_iter().any(Field::is_plain_content);
        is_bare || !self.alters_its_object()
    }

    /// Whether it refuses a caller with no credentials, as a run has seen or else the scan says.
    pub fn needs_login(&self) -> bool {
        match &self.endpoint.behaviour {
            Some(behaviour) => behaviour.is_guarded,
            None => self.shows_a_guard(),
        }
    }

    pub fn shows_a_guard(&self) -> bool {
        self.operation
            .auth
            .as_ref()
            .is_some_and(|auth| auth.value == Auth::Required)
    }

    /// The actor that it takes in place of an ordinary one.
    pub fn role(&self) -> Option<&'a str> {
        match &self.endpoint.behaviour {
            Some(behaviour) => behaviour.caller.as_deref(),
            None => self.operation.role.as_ref().map(|role| &*role.value),
        }
    }

    /// Who calls it on the objects of `owner`: they do, unless it takes a role.
    pub fn caller(&self, owner: &str) -> Caller {
        Caller::Actor(self.role().unwrap_or(owner).to_owned())
    }

    /// What tells it from another operation: its method, its route and the query that it demands.
    pub fn address(&self) -> (Method, String, Vec<&'a str>) {
        let fields = self.endpoint.fields.iter();
        let demanded = fields.filter(|field| field.source == Source::Query && field.required);
        (
            self.endpoint.method,
            self.endpoint.shape(),
            demanded.map(Field::name).collect(),
        )
    }
}
