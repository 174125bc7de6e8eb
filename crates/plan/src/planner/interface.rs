//! The operations that a plan can call, and which of them read or delete what another writes.

use rustc_hash::FxHashMap;

use super::objects::Kinds;
use super::{Unplanned, fields};
use crate::{Caller, Endpoint, Field, Method, Policy};
use adversarial_exchange::Encoding;
use adversarial_model::operation::{Action, Auth, Operation, Route, Source, holds};

/// An operation that the policy lets the plan call.
pub struct Served<'a> {
    /// The plan's name for it.
    pub name: &'a str,
    pub operation: &'a Operation,
    pub endpoint: Endpoint,
}

impl<'a> Served<'a> {
    pub fn new(
        name: &'a str,
        operation: &'a Operation,
        policy: &Policy,
        kinds: &Kinds,
    ) -> Result<Self, Unplanned> {
        let method = |route: &Route| match &*route.method {
            Route::ANY_METHOD if holds(&operation.mutates) => Some(Method::Post),
            Route::ANY_METHOD => Some(Method::Get),
            name => Method::named(name),
        };
        let is_whole = |route: &&Route| !route.unknown_prefix || policy.prefix.is_some();
        let mut routes = operation.routes.iter().filter(is_whole).peekable();
        let first = *routes.peek().ok_or(Unplanned::NoRoute)?;
        let allowed = |route| {
            Some((
                route,
                method(route).filter(|it| policy.methods.contains(it))?,
            ))
        };
        let (route, method) = routes
            .find_map(allowed)
            .ok_or_else(|| Unplanned::Method(first.method.clone()))?;
        let prefix = policy
            .prefix
            .as_deref()
            .filter(|_| route.unknown_prefix)
            .unwrap_or_default();
        let mut encodings = operation.encodings.values();
        if encodings.any(|encoding| matches!(encoding, Encoding::Other(_))) {
            return Err(Unplanned::Unsendable);
        }
        let fields = fields::of(operation, route, kinds)?;
        let (path, route) = (
            operation.path.clone(),
            [prefix.trim_end_matches('/'), &route.path].concat(),
        );
        Ok(Self {
            name,
            operation,
            endpoint: Endpoint {
                path,
                method,
                route,
                fields,
                encodings: operation.encodings.clone(),
            },
        })
    }

    /// Whether a request to it may change what a later one sees.
    pub fn writes(&self) -> bool {
        let by_method = !matches!(self.endpoint.method, Method::Get | Method::Head);
        self.operation
            .mutates
            .as_ref()
            .map_or(by_method, |mutates| mutates.value)
    }

    pub fn does(&self, action: Action) -> bool {
        self.operation
            .action
            .as_ref()
            .is_some_and(|known| known.value == action)
    }

    pub fn role(&self) -> Option<&str> {
        self.operation.role.as_ref().map(|role| &*role.value)
    }

    /// Who calls it on the objects of `owner`: they do, unless it takes a role.
    pub fn caller(&self, owner: &str) -> Caller {
        Caller::Actor(self.role().unwrap_or(owner).to_owned())
    }

    /// The field that names what it acts on.
    pub fn subject(&self) -> Option<&Field> {
        fields::subject(&self.endpoint.fields).map(|at| &self.endpoint.fields[at])
    }

    /// The kind of object that its route ends in.
    fn addressed_kind(&self) -> Option<&str> {
        let last = self.endpoint.path_objects().next_back()?;
        last.kind()
            .filter(|_| self.endpoint.route.trim_end_matches('/').ends_with('}'))
    }
}

/// The served operations, indexed by what they are good for.
pub struct Interface<'a> {
    by_route: FxHashMap<(Method, String), &'a Served<'a>>,
    by_kind: FxHashMap<(Method, &'a str), &'a Served<'a>>,
    /// A read that shows that an ordinary actor's credentials work.
    pub needs_login: Option<&'a Served<'a>>,
}

impl<'a> Interface<'a> {
    pub fn new(served: impl Iterator<Item = &'a Served<'a>>) -> Self {
        let mut served = Vec::from_iter(served);
        // Of several that would do, the one that needs least is tried.
        served.sort_by_key(|it| (it.role().is_some(), it.endpoint.route.matches('/').count()));
        served.retain(|it| it.endpoint.method != Method::Get || !it.writes());
        let (mut by_route, mut by_kind) = (FxHashMap::default(), FxHashMap::default());
        for &one in &served {
            let method = one.endpoint.method;
            by_route
                .entry((method, shape(&one.endpoint.route)))
                .or_insert(one);
            if let Some(kind) = one.addressed_kind() {
                by_kind.entry((method, kind)).or_insert(one);
            }
        }
        let needs_login = served.into_iter().find(|it| {
            let auth = it.operation.auth.as_ref().map(|auth| auth.value);
            auth == Some(Auth::Required) && !it.writes() && it.role().is_none()
        });
        Self {
            by_route,
            by_kind,
            needs_login,
        }
    }

    /// The GET of one object of this kind.
    pub fn reader(&self, kind: &str) -> Option<&'a Served<'a>> {
        self.by_kind.get(&(Method::Get, kind)).copied()
    }

    /// The DELETE of one object of this kind.
    pub fn deleter(&self, kind: &str) -> Option<&'a Served<'a>> {
        self.by_kind.get(&(Method::Delete, kind)).copied()
    }

    /// The DELETE of what this operation creates.
    pub fn deleter_below(&self, create: &Served<'_>) -> Option<&'a Served<'a>> {
        let route = format!("{}/{{}}", shape(&create.endpoint.route));
        self.by_route.get(&(Method::Delete, route)).copied()
    }

    /// The GET that lists what this operation addresses.
    pub fn list_above(&self, one: &Served<'_>) -> Option<&'a Served<'a>> {
        one.addressed_kind()?;
        self.get(shape(&one.endpoint.route).rsplit_once('/')?.0)
    }

    /// The GET that best shows what a write does, to the object at `focus` if there is one.
    pub fn witness(&self, write: &Served<'_>, focus: Option<&Field>) -> Option<&'a Served<'a>> {
        let reader = |field: &Field| self.reader(field.kind()?);
        let route = shape(&write.endpoint.route);
        let mut above = route
            .rmatch_indices('/')
            .map(|(at, _)| &route[..at])
            .filter(|it| !it.is_empty());
        let required = write.endpoint.fields.iter().filter(|field| field.required);
        (focus
            .filter(|field| field.source != Source::Path)
            .and_then(reader))
        .or_else(|| self.get(&route))
        .or_else(|| reader(write.subject()?))
        .or_else(|| required.flat_map(Field::with_inner).find_map(reader))
        .or_else(|| above.find_map(|route| self.get(route)))
        .filter(|_| write.writes())
    }

    fn get(&self, shape: &str) -> Option<&'a Served<'a>> {
        self.by_route.get(&(Method::Get, shape.to_owned())).copied()
    }
}

/// A route without the names of its placeholders.
fn shape(route: &str) -> String {
    let blank = |segment| {
        if str::starts_with(segment, '{') {
            "{}"
        } else {
            segment
        }
    };
    Vec::from_iter(route.trim_end_matches('/').split('/').map(blank)).join("/")
}
