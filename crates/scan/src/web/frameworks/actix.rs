//! actix-web, and the crates around it.

use super::attributes::{route_attributes, text_of};
use super::{Framework, Gives};
use crate::web::handler::{Content, Convention, Handler, Stated};
use crate::web::path::{self, METHODS, Slashes, Syntax};
use crate::web::router::{Builder, Call, Generics, Interpreter, Router, Target, Texts, Value};
use adversarial_model::operation::{Route, Source};
use adversarial_source::program::{Code, Def};

pub static ACTIX: Framework = Framework {
    name: BUILDER.framework,
    packages: BUILDER.packages,
    builder: Some(&BUILDER),
    extractors: &[
        (&["Path"], Gives::Input(Source::Path)),
        (&["Query", "QsQuery"], Gives::Input(Source::Query)),
        (&["Json"], Gives::Input(Source::Json)),
        (&["Form", "UrlEncodedForm"], Gives::Input(Source::Form)),
        (&["MultipartForm"], Gives::Input(Source::Multipart)),
        (&["Multipart"], Gives::Raw(Source::Multipart)),
        (&["Payload"], Gives::Raw(Source::Body)),
        (&["HttpRequest"], Gives::Request),
        (&["Header"], Gives::TypedHeader),
        (&["Validated"], Gives::Inner),
        (&["Either"], Gives::Either),
        (&["ReqData"], Gives::Shared),
        (
            &["BearerAuth", "BasicAuth", "Identity", "AuthDetails"],
            Gives::Caller,
        ),
        (&["Session"], Gives::Session),
        (&["Data", "ThinData"], Gives::Plumbing),
    ],
    declared,
};

/// `#[get("/a")]` or `#[route("/a", method = "GET")]`. Under `#[routes]` there may be several.
fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let (mut routes, mut patterns) = (Vec::new(), Vec::new());
    for (meta, _) in route_attributes(code, def) {
        if meta.name != "route" && !METHODS.contains(&meta.name) {
            continue;
        }
        let path = text_of(code, def, meta.arguments().next()?).filter(|path| !is_expression(path));
        let path = path.map_or(path::UNKNOWN.into(), |path| {
            BUILDER.syntax.join(&scopes(code, def), &path)
        });
        let listed = meta
            .arguments()
            .filter(|option| option.name == "method")
            .filter_map(|method| method.string());
        let methods = listed.chain((meta.name != "route").then(|| meta.name.to_owned()));
        routes
            .extend(methods.map(|method| BUILDER.syntax.unmounted(&method, &path, &mut patterns)));
    }
    // HTTP client crates put the same attributes on functions that have no body.
    (!routes.is_empty() && !def.body().is_empty()).then(|| Handler {
        patterns,
        ..Handler::new(def, routes, "its route attribute", Convention::Extractors)
    })
}

/// Forks of these attributes take a Rust expression in the quotes.
fn is_expression(path: &str) -> bool {
    !path.contains('/') && path.contains(|c: char| c.is_uppercase() || c == ':' || c == '(')
}

/// What `#[scope("/a")]` on the modules around a handler puts before its path.
fn scopes<'a>(code: &Code<'a>, def: Def<'a>) -> String {
    let paths = code.ancestors(def.module).filter_map(|module| {
        let mut attributes = module
            .file
            .attributes(&module.file.outline.items[module.item as usize]);
        attributes
            .find(|attribute| attribute.meta.name == "scope")?
            .meta
            .arguments()
            .next()?
            .string()
    });
    paths.fold(String::new(), |inner, outer| outer + &inner)
}

static BUILDER: Builder = Builder {
    framework: "actix-web",
    packages: &[
        "actix_web",
        "actix_multipart",
        "actix_session",
        "actix_identity",
        "actix_http",
        "garde_actix_web",
        "paperclip",
        "apistos",
        "utoipa_actix_web",
    ],
    syntax: Syntax::new("{", Slashes::Kept),
    is_ordered: true,
    routers: &[
        "Route",
        "Scope",
        "Resource",
        "ServiceConfig",
        "HttpServiceFactory",
        "ServiceFactory",
    ],
    registering: &["route", "service", "configure", "default_service"],
    marks: &["ServiceConfig"],
    lending: &["configure"],
    function,
    method,
    ..Builder::PLAIN
};

fn function<'a>(interpreter: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    let mut value = Value::default();
    match (call.owner, call.name, &call.arguments[..]) {
        (_, "to", [handler]) => {
            value.entries = interpreter.register(handler, &[Route::ANY_METHOD.into()])
        }
        (_, "method", [_]) => value.router.methods = call.methods(),
        (_, "scope" | "resource", [path]) | ("Scope" | "Resource", "new", [path]) => {
            let listed = path.items().map(|item| item.text.clone());
            value.router.base = Some(listed.fold(path.text.clone(), Texts::or));
        }
        ("App", "new", []) => value.router.is_app = true,
        (_, "Header", [name, expected]) => value.router.stated.extend(fixed_header(name, expected)),
        (_, "route", []) | (_, "redirect", [_, _]) | ("Redirect", ..) => {}
        (_, _, []) => value.router.methods.push(call.http_method()?),
        _ => return None,
    }
    Some(value)
}

/// `guard::Header("x-version", "2")`
fn fixed_header<'a>(name: &Value, expected: &Value) -> Option<Stated<'a>> {
    Some(Stated {
        source: Source::Header,
        key: Some(name.text.known()?.to_lowercase()),
        content: Content::Exactly(expected.text.known()?.into()),
        optional: false,
        position: None,
    })
}

fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    // A closure's argument may be a `ServiceConfig` with no type written.
    let could_be_ours = router.is_router() || router.unseen.is_empty();
    match (call.name, &call.arguments[..]) {
        ("route", [path, route]) => interpreter.route(router, path, route)?,
        ("route", [route]) if could_be_ours => {
            let entries = interpreter.mounted(route);
            interpreter.add(router, entries);
        }
        ("service", [service])
            if could_be_ours || service.is_router() || !service.targets.is_empty() =>
        {
            let entries = interpreter.with_own_routes(service);
            interpreter.add(router, entries);
        }
        ("configure", [filler])
            if could_be_ours || filler.is_router() || !filler.targets.is_empty() =>
        {
            let entries = configured(interpreter, filler);
            interpreter.add(router, entries);
        }
        ("to", [handler]) if router.is_router() => {
            let entries = interpreter.register(handler, &[Route::ANY_METHOD.into()]);
            interpreter.add(router, entries);
        }
        ("method" | "guard", [guard]) if router.is_router() => {
            let mut methods = call.methods();
            if call.names().any(|name| name == "Not") && !methods.is_empty() {
                // One method stands for all that are left.
                let left = ["POST", "PUT", "GET"]
                    .into_iter()
                    .find(|left| !methods.iter().any(|method| method == left));
                methods = Vec::from_iter(left.map(String::from));
            }
            router.router.methods.extend(methods);
            router
                .router
                .stated
                .extend(guard.router.stated.iter().cloned());
            interpreter.mark(&router.entries, |entry| {
                entry.stated.extend(guard.router.stated.iter().cloned())
            });
        }
        ("wrap" | "wrap_fn", _) => interpreter.middleware(router, call, true),
        ("default_service", [handler]) => interpreter.fallback(router, handler, false)?,
        _ if router.router.base.is_some() => interpreter.add_method(router, call)?,
        _ => return None,
    }
    confine(interpreter, router);
    Some(())
}

/// What `.configure(filler)` adds.
fn configured<'a>(interpreter: &mut Interpreter<'_, 'a>, filler: &Value<'a>) -> Vec<usize> {
    let mut filled = Value::of_entries(filler.entries.clone());
    let lent = Value::of_router(Router {
        framework: Some(BUILDER.framework),
        is_borrowed: true,
        ..Router::default()
    });
    for target in &filler.targets {
        if target.signature().is_none() {
            filled.entries.extend(interpreter.with_own_routes(&Value {
                targets: vec![target.clone()],
                ..Value::default()
            }));
        } else if let Target::Item(def, types) = target {
            let generics = Generics {
                of_self: None,
                bound: interpreter.bound(*def, types),
            };
            let (returned, arguments) =
                interpreter.call(*def, std::slice::from_ref(&lent), generics);
            for value in arguments.iter().chain([&returned]) {
                filled.hold(value);
            }
        }
    }
    filled.entries.extend(interpreter.blind_spots(filler));
    filled.entries
}

/// Gives the router's methods to those of its routes that have none. Only an `App` serves them.
fn confine<'a>(interpreter: &mut Interpreter<'_, 'a>, router: &mut Value<'a>) {
    let methods = &router.router.methods;
    if !methods.is_empty() {
        for index in std::mem::take(&mut router.entries) {
            if interpreter.run.entries[index].method == Route::ANY_METHOD {
                let copies = methods.iter().filter_map(|method| {
                    interpreter.copy(index, |entry| entry.method.clone_from(method))
                });
                router.entries.extend(copies);
            } else {
                router.entries.push(index);
            }
        }
    }
    interpreter.mark(&router.entries, |entry| {
        entry.needs_mount = !router.router.is_app
    });
}
