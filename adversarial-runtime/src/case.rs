//! What a trial is given.

use std::any::type_name;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use adversarial_core::assessment::Entry;
use adversarial_core::input::{Concrete, Input};
use adversarial_core::operation::{Operation, Param, Route, tree};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The case that a trial is to test.
///
/// A trial fails unless it takes the input, with [`value`](Self::value), [`text`](Self::text) or
/// [`path`](Self::path), or calls [`handled`](Self::handled). Asking which case it is does not
/// count, so a trial with a wildcard cannot pass over a case that it does not know.
#[derive(Clone)]
pub struct Case(Arc<(Details, AtomicBool)>);

/// A case without its workspace. The value can be megabytes, so it is built only when asked for.
#[derive(Serialize, Deserialize)]
pub(crate) struct Details {
    id: String,
    operation: String,
    kind: String,
    route: Option<Route>,
    input: Input,
    input_text: String,
    expectation: String,
    /// The case's param, and then those within it.
    params: Vec<Param>,
}

impl Details {
    pub(crate) fn of(entry: Entry<'_>) -> Self {
        let Entry {
            case, operation, ..
        } = entry;
        let within = case
            .param
            .map(|index| tree::subtree(&operation.params, index));
        Self {
            id: entry.id(),
            operation: operation.name.clone(),
            kind: entry.kind().into(),
            route: operation.routes.first().cloned(),
            input: case.input().clone(),
            input_text: case.input_text(operation),
            expectation: case.expectation(operation),
            params: tree::select(&operation.params, within.unwrap_or_default()),
        }
    }
}

impl Case {
    pub(crate) fn new(details: Details) -> Self {
        Self(Arc::new((details, AtomicBool::new(false))))
    }

    /// The input, as any type that can hold it: the 401 ids as a `Vec<u64>`, say.
    ///
    /// A `serde_json::Value` holds every input but NaN. One that is absent or null is `None`.
    ///
    /// # Panics
    ///
    /// If `T` cannot hold it, or if the input is no value but a situation, such as the id of
    /// another tenant's object.
    #[track_caller]
    pub fn value<T: DeserializeOwned>(&self) -> T {
        match self.build().deserialize() {
            Ok(value) => value,
            Err(error) => panic!(
                "`{}` cannot hold {}: {error}",
                type_name::<T>(),
                self.input()
            ),
        }
    }

    /// The input as it stands in a path, a query, a form or a header, before any escaping.
    /// `None` where it is absent.
    ///
    /// # Panics
    ///
    /// If the input is no value but a situation.
    #[track_caller]
    pub fn text(&self) -> Option<String> {
        self.build().to_text().map(String::from)
    }

    /// The path of the operation's route, with what `fill` gives for each placeholder's name.
    ///
    /// # Panics
    ///
    /// If the scan did not find the whole route.
    #[track_caller]
    pub fn path<T: fmt::Display>(&self, mut fill: impl FnMut(&str) -> T) -> String {
        let route = self.route();
        // A request to part of a path gets a 404, which a trial could take for a refusal.
        assert!(
            !route.unknown_prefix,
            "only the end of the route {route} is known; {DECLARE}"
        );
        self.handled();
        let mut pieces = route.path.split(['{', '}']).step_by(2);
        let start = pieces.next().unwrap_or_default().to_owned();
        let filled = route.placeholders().zip(pieces);
        filled.fold(start, |path, (name, after)| {
            format!("{path}{}{after}", fill(name))
        })
    }

    /// Says that the trial arranged this case's input by itself.
    pub fn handled(&self) {
        self.0.1.store(true, Ordering::Relaxed);
    }

    /// `operation/param/kind`.
    pub fn id(&self) -> &str {
        &self.details().id
    }

    /// The first part of its id.
    pub fn operation(&self) -> &str {
        &self.details().operation
    }

    /// The Rust name of its param, unless it is about the whole operation.
    pub fn param(&self) -> Option<&str> {
        self.details()
            .params
            .first()
            .map(|param| param.name.as_str())
    }

    /// The key of its param in a request, which serde may have renamed.
    pub fn wire_name(&self) -> Option<&str> {
        self.details().params.first()?.wire_name()
    }

    /// The last part of its id.
    pub fn kind(&self) -> &str {
        &self.details().kind
    }

    /// The method of the operation's route. It is `GET` for a route that serves them all.
    ///
    /// # Panics
    ///
    /// If the scan found no route.
    #[track_caller]
    pub fn method(&self) -> &str {
        Some(self.route().method.as_str())
            .filter(|method| *method != Route::ANY_METHOD)
            .unwrap_or("GET")
    }

    /// Its input in words, such as `ids with 401 items`.
    pub fn input(&self) -> &str {
        &self.details().input_text
    }

    /// The right outcome, in words.
    pub fn expectation(&self) -> &str {
        &self.details().expectation
    }

    pub(crate) fn was_used(&self) -> bool {
        self.0.1.load(Ordering::Relaxed)
    }

    fn details(&self) -> &Details {
        &self.0.0
    }

    #[track_caller]
    fn route(&self) -> &Route {
        match &self.details().route {
            Some(route) => route,
            None => panic!("no route of `{}` is known; {DECLARE}", self.operation()),
        }
    }

    #[track_caller]
    fn build(&self) -> Concrete {
        const ARRANGE: &str = "make the input in the trial, and call `case.handled()`";
        self.handled();
        let Details { input, params, .. } = self.details();
        let operation = Operation {
            params: params.clone(),
            ..Operation::default()
        };
        match params.first().map(|param| input.build(&operation, param)) {
            Some(Ok(value)) => value,
            Some(Err(why)) => panic!("`{self}` has no value: {why}; {ARRANGE}"),
            None => panic!("`{self}` has no value, as it is about the whole operation; {ARRANGE}"),
        }
    }
}

const DECLARE: &str = "declare it with `#[adversarial_operation(route = \"METHOD /path\")]`";

impl fmt::Display for Case {
    /// Writes its id.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case")
            .field("id", &self.id())
            .field("input", &self.input())
            .finish()
    }
}
