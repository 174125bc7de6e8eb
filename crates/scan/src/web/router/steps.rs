//! The steps that the frameworks' builder calls are made of.

use std::rc::Rc;

use super::call::{Call, speaks_of_routes};
use super::entry::Entry;
use super::interpreter::Interpreter;
use super::text::Texts;
use super::value::{Unseen, Value};
use adversarial_model::operation::Route;

impl<'a> Interpreter<'_, 'a> {
    /// `.route(path, handlers)`. A handler that has no method yet serves them all.
    pub fn route(
        &mut self,
        router: &mut Value<'a>,
        path: &Value<'a>,
        handlers: &Value<'a>,
    ) -> Option<()> {
        if !router.is_router() && !handlers.is_router() && !path.text.is_a_path() {
            return None;
        }
        let mut entries = self.register(handlers, &[Route::ANY_METHOD.into()]);
        entries.extend(&handlers.entries);
        let entries = self.prefix(&entries, &path.text);
        self.add(router, entries);
        Some(())
    }

    /// `.nest(prefix, inner)`, or with an empty prefix `.merge(inner)`. Gives the new entries.
    pub fn nest(
        &mut self,
        router: &mut Value<'a>,
        prefix: &Texts,
        inner: &Value<'a>,
    ) -> Option<Vec<usize>> {
        let is_named_so = |unseen: &Rc<Unseen>| {
            unseen
                .path
                .last()
                .is_some_and(|name| speaks_of_routes(name))
        };
        if !router.is_router()
            && !inner.is_router()
            && !prefix.is_a_path()
            && !inner.unseen.iter().any(is_named_so)
        {
            return None;
        }
        let may_be_ours = inner.unseen.iter().any(|unseen| !unseen.is_foreign());
        self.run.nests_the_unseen |=
            may_be_ours && inner.targets.is_empty() && prefix.known() != Some("");
        let mut entries = self.mounted(inner);
        entries = self.prefix(&entries, prefix);
        Some(self.add(router, entries))
    }

    /// The same, for a router that takes routes which are served nowhere until then.
    pub fn mount(
        &mut self,
        router: &mut Value<'a>,
        prefix: &Texts,
        inner: &Value<'a>,
    ) -> Option<()> {
        for index in self.nest(router, prefix, inner)? {
            self.run.entries[index].needs_mount = false;
        }
        Some(())
    }

    /// The entries of a router or a service, with one for each part that is out of sight.
    pub fn mounted(&mut self, inner: &Value<'a>) -> Vec<usize> {
        let has_function = inner.targets.iter().any(|target| target.item().is_some());
        let mut entries = inner.entries.clone();
        if has_function || inner.unseen.is_empty() {
            entries.extend(self.register(
                &Value {
                    unseen: Vec::new(),
                    ..inner.clone()
                },
                &[Route::ANY_METHOD.into()],
            ));
        } else {
            entries.extend(self.blind_spots(inner));
        }
        entries
    }

    /// `get(handler)`
    pub fn method_router(&mut self, call: &Call<'_, 'a>) -> Option<Value<'a>> {
        let entries = self.register(call.arguments.first()?, &[call.http_method()?]);
        self.mark(&entries, |entry| entry.is_guess = call.package.is_empty());
        Some(Value::of_entries(entries))
    }

    /// `.get(handler)`. Maps and clients have such a method too.
    pub fn add_method(&mut self, router: &mut Value<'a>, call: &Call<'_, 'a>) -> Option<()> {
        let (method, handler) = (call.http_method()?, call.arguments.first()?);
        let is_guess =
            router.router.framework != Some(self.builder.framework) || handler.targets.is_empty();
        if !router.is_router() && handler.targets.is_empty()
            || handler.text.is_a_path() && handler.targets.is_empty()
        {
            return None;
        }
        let entries = self.register(handler, &[method]);
        self.mark(&entries, |entry| entry.is_guess = is_guess);
        self.add(router, entries);
        Some(())
    }

    /// What serves the requests that no route matches, or at one path no method.
    pub fn fallback(
        &mut self,
        router: &mut Value<'a>,
        handler: &Value<'a>,
        at_own_path: bool,
    ) -> Option<()> {
        if !router.is_router() {
            return None;
        }
        let mut entries = self.register(handler, &[Route::ANY_METHOD.into()]);
        let (routed, bare): (Vec<usize>, Vec<usize>) = handler
            .entries
            .iter()
            .partition(|&&index| self.run.entries[index].path.is_some());
        entries.extend(bare);
        self.mark(&entries, |entry| {
            entry.is_fallback = true;
            entry.path = (!at_own_path).then(|| "/{*_}".into());
        });
        entries.extend(routed);
        self.add(router, entries);
        Some(())
    }

    pub fn mark(&mut self, entries: &[usize], change: impl Fn(&mut Entry<'a>)) {
        for &index in entries {
            change(&mut self.run.entries[index]);
        }
    }

    /// Adds entries to a router, under its own path and middleware. Gives them as they are then.
    pub fn add(&mut self, router: &mut Value<'a>, mut entries: Vec<usize>) -> Vec<usize> {
        let own = &router.router;
        if own.base.is_some() || own.is_app || !own.guards.is_empty() || !own.stated.is_empty() {
            if own.base.is_some() || own.is_app {
                entries = self.prefix(&entries, own.base.as_ref().unwrap_or(&Texts::whole("")));
            }
            self.mark(&entries, |entry| {
                entry.guards.extend(own.guards.iter().cloned());
                entry.stated.extend(own.stated.iter().cloned());
            });
        }
        // A router that another package gives has routes of its own.
        let is_given = |unseen: &Unseen| unseen.is_foreign() && may_hold_routes(unseen);
        let mut given = Value {
            unseen: std::mem::take(&mut router.unseen),
            ..Value::default()
        };
        given
            .unseen
            .retain(|unseen| is_given(unseen) && !self.builder.packages.is_empty());
        let blind = self.blind_spots(&given);
        router.entries.extend(entries.iter().chain(&blind));
        router
            .router
            .framework
            .get_or_insert(self.builder.framework);
        entries
    }
}

/// Whether a value is not just a new, empty router of some wrapper's type.
fn may_hold_routes(unseen: &Unseen) -> bool {
    !matches!(
        unseen.path.last().map(String::as_str),
        Some("new" | "default" | "builder")
    )
}
