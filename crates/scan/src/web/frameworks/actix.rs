//! actix-web, and the crates around it.

use super::{Framework, Gives, METHODS, text_of, unmounted};
use crate::web::router::{Builder, Call, Interpreter, Target, Value};
use crate::web::{Convention, Handler, path};
use adversarial_model::operation::{Route, Source};
use adversarial_source::program::{Code, Def};

pub static ACTIX: Framework = Framework {
    name: "actix-web",
    packages: &[
        "actix_web",
        "actix_multipart",
        "actix_session",
        "actix_identity",
        "actix_http",
        "garde_actix_web",
        "paperclip",
        "apistos",
    ],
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
    let mut routes = Vec::new();
    let attributes = def.attributes().map(|attribute| attribute.meta);
    for meta in attributes.filter(|it| it.name == "route" || METHODS.contains(&it.name)) {
        let path = text_of(code, def, meta.arguments().next()?).filter(|path| !is_expression(path));
        let path = path.map(|path| path::join(&scopes(code, def), &path, true));
        let listed = meta
            .arguments()
            .filter(|it| it.name == "method")
            .filter_map(|it| it.string());
        let methods = listed.chain((meta.name != "route").then(|| meta.name.to_owned()));
        routes.extend(
            methods.map(|method| unmounted(&method, path.as_deref().unwrap_or(path::UNKNOWN))),
        );
    }
    // HTTP client crates put the same attributes on functions that have no body.
    (!routes.is_empty() && !def.body().is_empty())
        .then(|| Handler::new(def, routes, "its route attribute", Convention::Extractors))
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
            .find(|it| it.meta.name == "scope")?
            .meta
            .arguments()
            .next()?
            .string()
    });
    paths.fold(String::new(), |inner, outer| outer + &inner)
}

static BUILDER: Builder = Builder {
    routers: &[
        "Route",
        "Scope",
        "Resource",
        "ServiceConfig",
        "HttpServiceFactory",
        "ServiceFactory",
    ],
    registering: &["route", "service", "configure"],
    function,
    method,
};

fn function<'a>(run: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    let mut value = Value::default();
    match (call.owner, call.name, &call.arguments[..]) {
        (_, "to", [handler]) => value.entries = run.register(handler, &[Route::ANY_METHOD.into()]),
        (_, "method", _) => value.methods = call.methods(),
        (_, "scope" | "resource", [path]) | ("Scope" | "Resource", "new", [path]) => {
            value.bases = if path.items.is_empty() {
                vec![path.text.clone()]
            } else {
                path.items.clone()
            };
        }
        ("App", "new", _) => value.is_app = true,
        (_, _, []) => value.methods.push(call.http_method()?),
        _ => return None,
    }
    Some(value)
}

fn method<'a>(
    run: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    match (call.name, &call.arguments[..]) {
        ("route", [path, route]) => run.route(router, &path.text, route, !route.methods.is_empty()),
        ("route", [route]) => run.merge(router, route, |entry| entry.needs_mount = true),
        ("service", [service]) => {
            let entries = run.with_own_routes(service.clone());
            run.add(router, entries);
        }
        ("configure", [filler]) => {
            let mut entries = filler.entries.clone();
            for target in &filler.targets {
                if let Target::Item(def) = target {
                    let (returned, filled) = run.call(*def, Vec::new());
                    entries.extend(filled.into_iter().fold(returned, Value::with).entries);
                }
            }
            run.add(router, entries);
        }
        ("to", [handler]) => {
            if router.methods.is_empty() {
                router.methods.push(Route::ANY_METHOD.into());
            }
            let entries = run.register(handler, &router.methods);
            run.add(router, entries);
        }
        ("method" | "guard", [_]) => router.methods.extend(call.methods()),
        ("wrap", _) => run.middleware(router, call, true),
        ("default_service", [handler]) => run.set_aside(handler),
        _ => return run.add_method(router, call),
    }
    Some(())
}
