//! Which operations read, delete or build on what another writes.

use adversarial_model::config::Method;
use adversarial_model::operation::{Action, Source};
use rustc_hash::FxHashMap;

use super::served::Served;
use crate::format::Field;

/// The operations that other operations' trials may call, indexed by what they are good for.
pub struct Interface<'a> {
    by_name: FxHashMap<&'a str, &'a Served<'a>>,
    by_route: FxHashMap<(Method, String), &'a Served<'a>>,
    /// Those that take an object of each kind, the ones that need least first.
    by_kind: FxHashMap<&'a str, Vec<&'a Served<'a>>>,
    /// A read that shows that an ordinary actor's credentials work.
    pub needs_login: Option<&'a Served<'a>>,
}

impl<'a> Interface<'a> {
    pub fn new(served: impl Iterator<Item = &'a Served<'a>>) -> Self {
        let mut served = Vec::from_iter(served.filter(|one| one.endpoint.is_usable()));
        served.sort_by_key(|one| {
            (
                one.role().is_some(),
                one.endpoint.route.matches('/').count(),
            )
        });
        served.retain(|one| one.endpoint.method != Method::Get || !one.writes());
        served.retain(|one| {
            !one.endpoint
                .is(|known| known.is_unsteady || known.ends_sessions)
        });
        let (mut by_route, mut by_kind) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for &one in &served {
            by_route
                .entry((one.endpoint.method, one.endpoint.shape()))
                .or_insert(one);
            let mut kinds = Vec::from_iter(one.objects.iter().filter_map(|field| field.kind()));
            kinds.sort_unstable();
            kinds.dedup();
            for kind in kinds {
                by_kind.entry(kind).or_default().push(one);
            }
        }
        let shows_login =
            |one: &&Served| one.needs_login() && !one.writes() && one.role().is_none();
        Self {
            by_name: served.iter().map(|one| (one.name, *one)).collect(),
            needs_login: served.into_iter().find(shows_login),
            by_route,
            by_kind,
        }
    }

    /// The operations that take an object of this kind.
    pub fn taking(&self, kind: &str) -> impl Iterator<Item = &'a Served<'a>> + use<'a, '_> {
        self.by_kind.get(kind).into_iter().flatten().copied()
    }

    /// The GETs about one object of this kind, or about what lies within it.
    pub fn reads_of<'s>(
        &'s self,
        kind: &'s str,
    ) -> impl Iterator<Item = &'a Served<'a>> + use<'a, 's> {
        let is_about_it = move |one: &&Served| {
            one.subject
                .is_some_and(|subject| subject.kind() == Some(kind))
        };
        self.taking(kind)
            .filter(|one| one.endpoint.method == Method::Get)
            .filter(is_about_it)
    }

    /// The GET of one object of this kind.
    pub fn reader(&self, kind: &str) -> Option<&'a Served<'a>> {
        self.reads_of(kind)
            .find(|one| one.endpoint.addressed_kind() == Some(kind))
    }

    /// The operation that deletes one object of this kind: its DELETE, or else one named so.
    pub fn deleter(&self, kind: &str) -> Option<&'a Served<'a>> {
        let is_its_delete = |one: &&Served| {
            one.endpoint.method == Method::Delete && one.endpoint.addressed_kind() == Some(kind)
        };
        let is_named_so = |one: &&Served| {
            one.does(Action::Delete)
                && one.alters_its_object()
                && one.subject.and_then(Field::kind) == Some(kind)
        };
        self.taking(kind)
            .find(is_its_delete)
            .or_else(|| self.taking(kind).find(is_named_so))
    }

    /// The DELETE of what this operation creates.
    pub fn deleter_below(&self, create: &Served<'_>) -> Option<&'a Served<'a>> {
        let route = format!("{}/{{}}", create.endpoint.shape());
        self.by_route.get(&(Method::Delete, route)).copied()
    }

    /// The GET of one of what this operation creates.
    pub fn reader_below(&self, create: &Served<'_>) -> Option<&'a Served<'a>> {
        self.get(&format!("{}/{{}}", create.endpoint.shape()))
    }

    /// The GET that lists what this operation addresses.
    pub fn list_above(&self, one: &Served<'_>) -> Option<&'a Served<'a>> {
        one.endpoint.addressed_kind()?;
        self.get(one.endpoint.shape().rsplit_once('/')?.0)
    }

    /// The GET that best shows what a write does, to the object at `focus` if there is one.
    pub fn witness(&self, write: &Served<'_>, focus: Option<&Field>) -> Option<&'a Served<'a>> {
        let reader = |field: &Field| self.reader(field.kind()?);
        let learned = || {
            self.by_name
                .get(write.endpoint.behaviour.as_ref()?.witness.as_deref()?)
                .copied()
        };
        let route = write.endpoint.shape();
        let mut above = route
            .rmatch_indices('/')
            .map(|(at, _)| &route[..at])
            .filter(|above| !above.is_empty());
        let page = |route| {
            self.get(route)
                .filter(|read| read.endpoint.redirect().is_none())
        };
        let is_sent = |field: &&&Field| {
            write
                .lineage(field)
                .last()
                .is_some_and(|outermost| outermost.required)
        };
        (focus
            .filter(|field| field.source != Source::Path)
            .and_then(reader))
        .or_else(learned)
        .or_else(|| self.get(&route))
        .or_else(|| reader(write.subject?))
        .or_else(|| {
            write
                .objects
                .iter()
                .filter(is_sent)
                .find_map(|field| reader(field))
        })
        .or_else(|| above.find_map(page))
        .filter(|_| write.writes())
    }

    fn get(&self, shape: &str) -> Option<&'a Served<'a>> {
        self.by_route.get(&(Method::Get, shape.to_owned())).copied()
    }
}
