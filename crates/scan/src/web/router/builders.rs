//! What the frameworks' builder calls do to routes. Their vocabularies do not clash, so one
//! reading serves all, and a project's wrappers that borrow the words.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall};

use super::interpreter::Interpreter;
use super::value::{Entry, Target, Text, Value};
use crate::web::frameworks::{self, METHODS};
use crate::web::path;
use adversarial_model::operation::Route;
use adversarial_source::file::lexer::{Kind, Lexer};
use adversarial_source::file::syntax;
use adversarial_source::program::Resolved;

/// Methods that hand on the text that they are called on.
const SAME_TEXT: [&str; 7] = [
    "as_str",
    "as_ref",
    "to_string",
    "to_owned",
    "into",
    "clone",
    "borrow",
];

/// Methods of lists and options whose result also holds the routes in their arguments.
const GATHERING: [&str; 12] = [
    "append",
    "push",
    "extend",
    "extend_from_slice",
    "chain",
    "map",
    "map_or",
    "fold",
    "then",
    "then_some",
    "unwrap_or",
    "unwrap_or_else",
];

/// Whether the method gives a router's documentation, which holds none of its routes.
fn describes(method: &str) -> bool {
    let is_viewer = [
        "spec",
        "swagger_ui",
        "redoc",
        "rapidoc",
        "scalar",
        "openapi_explorer",
        "stoplight",
    ]
    .iter()
    .any(|it| method.starts_with(it));
    is_viewer || matches!(method, "to_openapi" | "get_openapi" | "into_openapi")
}

/// The HTTP method of `get`, `get_with` and `any`.
fn http_method(name: &str) -> Option<String> {
    match name.trim_end_matches("_with").trim_end_matches("_service") {
        "any" => Some(Route::ANY_METHOD.into()),
        name => METHODS.contains(&name).then(|| name.to_uppercase()),
    }
}

/// The methods in `Method::GET`, `guard::Post()` or `MethodFilter::GET.or(..)`.
fn methods_in(expr: Option<&Expr>) -> Vec<String> {
    let text = expr.to_token_stream().to_string();
    let words = Lexer::new(&text)
        .filter(|token| token.kind == Kind::Word)
        .map(|token| token.text.to_lowercase());
    words
        .filter(|word| METHODS.contains(&word.as_str()))
        .map(|word| word.to_uppercase())
        .collect()
}

impl<'a> Interpreter<'_, 'a> {
    pub(super) fn function_call(&mut self, call: &ExprCall) -> Value<'a> {
        let Expr::Path(function) = &*call.func else {
            return self
                .all(&call.args)
                .into_iter()
                .fold(Value::default(), Value::with);
        };
        let mut path = syntax::segments(&function.path);
        let resolved = self.resolve(&path);
        if let Some(Resolved::Item(def)) = resolved
            && super::handles_routers(def)
        {
            return self.enter(def, &call.args);
        }
        let mut arguments = self.all(&call.args);
        if let Some(Resolved::Outside(outside)) = &resolved {
            path.clone_from(outside);
        }
        let name = path.pop().unwrap_or_default();
        let is_ours = matches!(resolved, Some(Resolved::Item(_)));
        let first = || arguments.first().cloned().unwrap_or_default();
        match (
            path.last().map(String::as_str),
            &*name,
            http_method(&name).filter(|_| !is_ours),
        ) {
            (_, _, Some(method)) if arguments.is_empty() => Value {
                methods: vec![method],
                ..Value::default()
            },
            (_, _, Some(method)) => Value::of_entries(self.register(first(), &[method])),
            (_, "to", _) if !is_ours => {
                Value::of_entries(self.register(first(), &[Route::ANY_METHOD.into()]))
            }
            (_, "on" | "on_with", _) if arguments.len() > 1 => Value::of_entries(
                self.register(arguments.swap_remove(1), &methods_in(call.args.first())),
            ),
            (_, "method", _) => Value {
                methods: methods_in(call.args.first()),
                ..Value::default()
            },
            (_, "scope" | "resource", _) | (Some("Scope" | "Resource"), "new", _)
                if arguments.len() == 1 =>
            {
                let Value { text, items, .. } = first();
                Value {
                    bases: if items.is_empty() { vec![text] } else { items },
                    ..Value::default()
                }
            }
            (Some("App"), "new", _) => Value {
                is_app: true,
                ..Value::default()
            },
            (Some("OpenApiService"), "new", _) => Value::of_entries(self.with_own_routes(first())),
            (Some("String"), "from", _) => first(),
            _ => {
                let passed = arguments
                    .into_iter()
                    .fold(self.mounted_type(&path), Value::with);
                let is_foreign = matches!(resolved, Some(Resolved::Outside(_)));
                match is_ours && passed.targets.is_empty() && passed.entries.is_empty() {
                    true => self.unseen(None, function.span()),
                    false => Value {
                        is_foreign,
                        ..passed
                    },
                }
            }
        }
    }

    pub(super) fn method_call(
        &mut self,
        mut receiver: Value<'a>,
        call: &ExprMethodCall,
    ) -> Value<'a> {
        let name = call.method.to_string();
        let mut arguments = self.all(&call.args).into_iter();
        let first = arguments.next().unwrap_or_default();
        let added = match (&*name, arguments.next()) {
            (
                "route" | "route_service" | "api_route" | "api_route_with" | "route_with_tsr"
                | "at",
                Some(handlers),
            ) => {
                // actix-web's routes and resources are told from the others' by their `.to(..)`.
                let is_actix = !handlers.methods.is_empty();
                let mut entries = self.register(
                    Value {
                        entries: Vec::new(),
                        ..handlers.clone()
                    },
                    &[Route::ANY_METHOD.into()],
                );
                entries.extend(handlers.entries);
                self.prefix(entries, &first.text, true, |entry| {
                    entry.needs_mount |= is_actix
                })
            }
            (
                "nest" | "nest_service" | "nest_api_service" | "nest_no_strip" | "mount",
                Some(inner),
            ) => {
                self.run.nests_the_unseen |=
                    name == "nest" && inner.entries.is_empty() && !inner.is_foreign;
                let text = if name == "nest_no_strip" {
                    Text::whole(String::new())
                } else {
                    first.text
                };
                self.prefix(inner.entries, &text, false, |entry| {
                    entry.needs_mount = false
                })
            }
            ("merge" | "routes", None) => {
                self.prefix(first.entries, &Text::whole(String::new()), true, |it| {
                    it.needs_mount &= name == "merge"
                })
            }
            ("route", None) => {
                self.prefix(first.entries, &Text::whole(String::new()), true, |it| {
                    it.needs_mount = true
                })
            }
            ("service", None) if call.args.len() == 1 => self.with_own_routes(first),
            ("configure", None) => {
                let mut entries = first.entries;
                for target in first.targets {
                    if let Target::Item(def) = target {
                        let (returned, filled) = self.call(def, Vec::new());
                        entries.extend(filled.into_iter().fold(returned, Value::with).entries);
                    }
                }
                entries
            }
            ("to", None) => {
                if receiver.methods.is_empty() {
                    receiver.methods.push(Route::ANY_METHOD.into());
                }
                self.register(first, &receiver.methods)
            }
            ("method" | "guard", None) => {
                receiver.methods.extend(methods_in(call.args.first()));
                return receiver;
            }
            ("concat", None) => {
                return Value::of_text(
                    receiver
                        .items
                        .into_iter()
                        .reduce(Text::then)
                        .unwrap_or_default(),
                );
            }
            ("on" | "on_with", Some(handler)) => {
                self.register(handler, &methods_in(call.args.first()))
            }
            ("layer" | "route_layer" | "wrap" | "with" | "around" | "before", _) => {
                return self.middleware(receiver, first, call);
            }
            ("fallback" | "default_service" | "method_not_allowed_fallback" | "register", _) => {
                self.set_aside(first);
                return receiver;
            }
            (name, _) if describes(name) => {
                return Value {
                    is_foreign: true,
                    ..Value::default()
                };
            }
            (name, _) if name.starts_with("typed_") => {
                self.typed_route(first, &name["typed_".len()..])
            }
            (name, second) => match http_method(name).filter(|_| {
                !receiver.entries.is_empty() || !receiver.bases.is_empty() || first.is_a_function()
            }) {
                Some(method) => self.register(first, &[method]),
                None => {
                    let text = if SAME_TEXT.contains(&name) {
                        receiver.text.clone()
                    } else {
                        Text::default()
                    };
                    let arguments = [first]
                        .into_iter()
                        .chain(second)
                        .filter(|_| GATHERING.contains(&name));
                    let passed = arguments.flat_map(|it| it.entries).collect();
                    return Value { text, ..receiver }.with(Value::of_entries(passed));
                }
            },
        };
        self.add(receiver, added)
    }

    /// Adds entries to a router, under its own path and middleware.
    fn add(&mut self, mut router: Value<'a>, mut entries: Vec<usize>) -> Value<'a> {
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
        Value {
            is_foreign: false,
            ..router
        }
    }

    /// Replaces each entry with one that has this before its path.
    fn prefix(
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
    fn register(&mut self, handlers: Value<'a>, methods: &[String]) -> Vec<usize> {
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
    pub(super) fn with_own_routes(&mut self, value: Value<'a>) -> Vec<usize> {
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

    /// axum-extra's `.typed_get(handler)`, whose first argument's type has the path.
    fn typed_route(&mut self, handlers: Value<'a>, method: &str) -> Vec<usize> {
        let path = handlers.targets.iter().find_map(|target| {
            let Target::Item(def) = target else {
                return None;
            };
            let written = def.signature()?.arguments.first()?.ty.as_ref()?;
            frameworks::typed_path(self.code.type_of(written, *def, &[]).def()?)
        });
        let entries = self.register(handlers, &[method.to_uppercase()]);
        self.prefix(
            entries,
            &path.map(Text::whole).unwrap_or_default(),
            true,
            |_| {},
        )
    }
}
