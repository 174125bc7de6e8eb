//! The steps that the frameworks' builder calls are made of.

use super::builder::Call;
use super::interpreter::Interpreter;
use super::value::{Entry, Target, Text, Value};
use crate::web::path;
use adversarial_model::operation::Route;

impl<'a> Interpreter<'_, 'a> {
    /// `.route(path, handlers)`. A handler that has no method yet serves them all.
    pub fn route(
        &mut self,
        router: &mut Value<'a>,
        path: &Text,
        handlers: &Value<'a>,
        needs_mount: bool,
    ) {
        let mut entries = self.register(handlers, &[Route::ANY_METHOD.into()]);
        entries.extend(&handlers.entries);
        let entries = self.prefix(entries, path, true, |entry| {
            entry.needs_mount |= needs_mount
        });
        self.add(router, entries);
    }

    /// `.nest(prefix, inner)`
    pub fn nest(&mut self, router: &mut Value<'a>, prefix: &Text, inner: &Value<'a>) {
        let entries = self.prefix(inner.entries.clone(), prefix, false, |entry| {
            entry.needs_mount = false
        });
        self.add(router, entries);
    }

    /// `.merge(inner)`
    pub fn merge(
        &mut self,
        router: &mut Value<'a>,
        inner: &Value<'a>,
        change: impl Fn(&mut Entry),
    ) {
        let entries = self.prefix(
            inner.entries.clone(),
            &Text::whole(String::new()),
            true,
            change,
        );
        self.add(router, entries);
    }

    /// `get(handler)`
    pub fn method_router(&mut self, call: &Call<'_, 'a>) -> Option<Value<'a>> {
        let entries = self.register(call.arguments.first()?, &[call.http_method()?]);
        Some(Value::of_entries(entries))
    }

    /// `.get(handler)`. Maps and clients have such a method too.
    pub fn add_method(&mut self, router: &mut Value<'a>, call: &Call<'_, 'a>) -> Option<()> {
        let (method, handler) = (call.http_method()?, call.arguments.first()?);
        if router.entries.is_empty() && router.bases.is_empty() && !handler.is_a_function() {
            return None;
        }
        let entries = self.register(handler, &[method]);
        self.add(router, entries);
        Some(())
    }

    /// Adds entries to a router, under its own path and middleware.
    pub fn add(&mut self, router: &mut Value<'a>, mut entries: Vec<usize>) {
        let root = [Text::whole(String::new())];
        if !router.bases.is_empty() || router.is_app || !router.guards.is_empty() {
            let bases = if router.bases.is_empty() {
                &root[..]
            } else {
                &router.bases
            };
            let change = |entry: &mut Entry| {
                entry.needs_mount = !router.is_app;
                entry.guards.extend(router.guards.iter().cloned());
            };
            entries = bases
                .iter()
                .flat_map(|base| self.prefix(entries.clone(), base, true, change))
                .collect();
        }
        router.entries.extend(entries);
        router.is_foreign = false;
    }

    /// Replaces each entry with one that has this before its path.
    pub fn prefix(
        &mut self,
        entries: Vec<usize>,
        text: &Text,
        keeps_lone_slash: bool,
        change: impl Fn(&mut Entry),
    ) -> Vec<usize> {
        let prefix = path::normal(&text.end);
        let first = self.run.entries.len();
        for index in if self.spend(entries.len()) {
            entries
        } else {
            Vec::new()
        } {
            let mut entry = Entry {
                replaced: false,
                ..self.run.entries[index].clone()
            };
            self.run.entries[index].replaced = true;
            if !entry.unknown_prefix {
                entry.path = Some(path::join(
                    &prefix,
                    entry.path.as_deref().unwrap_or_default(),
                    keeps_lone_slash,
                ));
                entry.unknown_prefix = !text.is_whole;
            }
            change(&mut entry);
            self.run.entries.push(entry);
        }
        (first..self.run.entries.len()).collect()
    }

    fn push(&mut self, target: Target<'a>, method: String, path: Option<String>) -> usize {
        let (needs_mount, unknown_prefix) =
            (path.is_some(), path.as_deref() == Some(path::UNKNOWN));
        let entry = Entry {
            target,
            method,
            path,
            unknown_prefix,
            needs_mount,
            guards: Vec::new(),
            replaced: false,
        };
        self.run.entries.push(entry);
        self.run.entries.len() - 1
    }

    /// Makes entries of the handlers in a value.
    pub fn register(&mut self, handlers: &Value<'a>, methods: &[String]) -> Vec<usize> {
        // In `wrap(handler, |error| ..)` the function is the handler, and in `wrap(|..| ..)` the closure.
        let is_item = |target: &&Target| matches!(target, Target::Item(_));
        let target = handlers
            .targets
            .iter()
            .find(is_item)
            .or(handlers.targets.first());
        let entries: Vec<_> = target
            .into_iter()
            .flat_map(|it| methods.iter().map(move |method| (it, method)))
            .map(|(target, method)| self.push(target.clone(), method.clone(), None))
            .collect();
        entries
            .iter()
            .for_each(|&index| self.run.entries[index].guards.clone_from(&handlers.guards));
        entries
    }

    /// The entries of a value, with those of handlers that state their own route.
    pub fn with_own_routes(&mut self, value: Value<'a>) -> Vec<usize> {
        let mut entries = value.entries;
        for target in value.targets {
            match &target {
                Target::Item(def) => {
                    for handler in self.declared.get(def).cloned().unwrap_or_default() {
                        let entry = |route: &Route| {
                            self.push(
                                Target::Item(handler.def),
                                route.method.clone(),
                                Some(route.path.clone()),
                            )
                        };
                        entries.extend(handler.routes.iter().map(entry));
                    }
                }
                Target::Inline(_, inline) if inline.name.is_some() => {
                    entries.push(self.push(
                        target,
                        Route::ANY_METHOD.into(),
                        Some(path::UNKNOWN.into()),
                    ));
                }
                Target::Inline(..) => {}
            }
        }
        entries
    }
}
