//! axum, with axum-extra, aide and utoipa.

use super::{Framework, Gives, METHODS, text_of, unmounted};
use crate::web::router::{Builder, Call, Interpreter, Target, Text, Value};
use crate::web::{Convention, Handler};
use adversarial_model::operation::Source;
use adversarial_source::program::{Code, Def};

pub static AXUM: Framework = Framework {
    name: "axum",
    packages: &[
        "axum",
        "aide",
        "utoipa_axum",
        "tower_sessions",
        "tower_cookies",
        "loco_rs",
    ],
    builder: Some(&BUILDER),
    extractors: &[
        (&["Path", "OptionalPath"], Gives::Input(Source::Path)),
        (&["Query", "OptionalQuery"], Gives::Input(Source::Query)),
        (
            &[
                "Json",
                "JsonDeserializer",
                "JsonValidate",
                "JsonValidateWithMessage",
            ],
            Gives::Input(Source::Json),
        ),
        (&["Form"], Gives::FormOrQuery),
        (&["TypedMultipart"], Gives::Input(Source::Multipart)),
        (&["Protobuf"], Gives::Input(Source::Message)),
        (&["Multipart"], Gives::Raw(Source::Multipart)),
        (
            &["RawBody", "BodyStream", "JsonLines"],
            Gives::Raw(Source::Body),
        ),
        (&["RawForm"], Gives::Raw(Source::Form)),
        (&["RawQuery"], Gives::Raw(Source::Query)),
        (&["TypedHeader"], Gives::TypedHeader),
        (
            &[
                "Valid",
                "ValidEx",
                "Garde",
                "Validated",
                "WithRejection",
                "Cached",
                "ContentLengthLimit",
                "NoApi",
                "UseApi",
                "WithApi",
            ],
            Gives::Inner,
        ),
        (&["Either", "Either3"], Gives::Either),
        (&["Extension"], Gives::Shared),
        (
            &["AuthBearer", "AuthBasic", "JWT", "JWTWithUser", "ApiToken"],
            Gives::Caller,
        ),
        (
            &[
                "CookieJar",
                "SignedCookieJar",
                "PrivateCookieJar",
                "Cookies",
                "Session",
                "AuthSession",
            ],
            Gives::Session,
        ),
        (&["State"], Gives::Plumbing),
    ],
    declared,
};

/// `#[utoipa::path(get, path = "/a")]`
fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let mut attributes = def.attributes().map(|attribute| attribute.meta);
    let meta = attributes.find(|meta| meta.name == "path" && !meta.list.is_empty())?;
    let text = |key| text_of(code, def, meta.get(key)?);
    let path = text("context_path").unwrap_or_default() + &text("path")?;
    let listed = meta
        .get("method")
        .into_iter()
        .flat_map(|methods| methods.arguments());
    let methods = meta
        .arguments()
        .chain(listed)
        .filter(|it| METHODS.contains(&it.text));
    let routes = methods
        .map(|method| unmounted(method.text, &path))
        .collect();
    Some(Handler::new(
        def,
        routes,
        "its OpenAPI attribute",
        Convention::Extractors,
    ))
}

/// The path of a type that derives axum-extra's `TypedPath`.
fn typed_path(data: Def) -> Option<String> {
    data.attribute("typed_path")?.arguments().next()?.string()
}

static BUILDER: Builder = Builder {
    routers: &[
        "Router",
        "ApiRouter",
        "OpenApiRouter",
        "MethodRouter",
        "ApiMethodRouter",
        "UtoipaMethodRouter",
        "OpenApi",
        "Routes",
    ],
    registering: &[
        "route",
        "route_service",
        "routes",
        "api_route",
        "api_route_with",
        "route_with_tsr",
        "nest",
        "nest_api_service",
        "typed_get",
        "typed_post",
    ],
    function,
    method,
};

fn function<'a>(run: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    match (call.name, &call.arguments[..]) {
        ("on" | "on_with", [_, handler, ..]) => {
            Some(Value::of_entries(run.register(handler, &call.methods())))
        }
        _ => run.method_router(call),
    }
}

fn method<'a>(
    run: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    match (call.name, &call.arguments[..]) {
        (
            "route" | "route_service" | "api_route" | "api_route_with" | "route_with_tsr",
            [path, handlers, ..],
        ) => run.route(router, &path.text, handlers, false),
        ("nest" | "nest_service" | "nest_api_service", [prefix, inner]) => {
            run.run.nests_the_unseen |=
                call.name == "nest" && inner.entries.is_empty() && !inner.is_foreign;
            run.nest(router, &prefix.text, inner);
        }
        ("merge", [inner]) => run.merge(router, inner, |_| {}),
        ("routes", [inner]) => run.merge(router, inner, |entry| entry.needs_mount = false),
        ("on" | "on_with", [_, handler, ..]) => {
            let entries = run.register(handler, &call.methods());
            run.add(router, entries);
        }
        ("layer" | "route_layer", _) => run.middleware(router, call, false),
        ("fallback" | "method_not_allowed_fallback", [handler]) => run.set_aside(handler),
        ("to_openapi" | "get_openapi" | "into_openapi", _) => *router = Value::foreign(),
        (name, [handler, ..]) if name.starts_with("typed_") => {
            let entries = typed_route(run, handler, &name["typed_".len()..]);
            run.add(router, entries);
        }
        _ => return run.add_method(router, call),
    }
    Some(())
}

/// axum-extra's `.typed_get(handler)`, whose first argument's type has the path.
fn typed_route<'a>(
    run: &mut Interpreter<'_, 'a>,
    handlers: &Value<'a>,
    method: &str,
) -> Vec<usize> {
    let path = handlers.targets.iter().find_map(|target| {
        let Target::Item(def) = target else {
            return None;
        };
        let written = def.signature()?.arguments.first()?.ty.as_ref()?;
        typed_path(run.code.type_of(written, *def, &[]).def()?)
    });
    let entries = run.register(handlers, &[method.to_uppercase()]);
    run.prefix(
        entries,
        &path.map(Text::whole).unwrap_or_default(),
        true,
        |_| {},
    )
}
