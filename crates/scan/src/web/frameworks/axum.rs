//! axum, with axum-extra, aide and utoipa.

use super::attributes::{route_attributes, text_of};
use super::{Framework, Gives};
use crate::web::handler::{Convention, Handler};
use crate::web::path::{METHODS, Slashes, Syntax};
use crate::web::router::{Builder, Call, Interpreter, Texts, Value};
use adversarial_model::operation::Source;
use adversarial_source::program::{Code, Def};

pub static AXUM: Framework = Framework {
    name: BUILDER.framework,
    packages: BUILDER.packages,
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
    let (meta, _) = route_attributes(code, def).find(|(meta, _)| meta.name == "path")?;
    let text = |key| text_of(code, def, meta.get(key)?);
    let path = text("context_path").unwrap_or_default() + &text("path")?;
    let listed = meta
        .get("method")
        .into_iter()
        .flat_map(|methods| methods.arguments());
    let methods = meta
        .arguments()
        .chain(listed)
        .filter(|option| METHODS.contains(&option.text));
    let routes = methods
        .map(|method| {
            BUILDER
                .syntax
                .unmounted(method.text, &path, &mut Vec::new())
        })
        .collect();
    Some(Handler::new(
        def,
        routes,
        "its OpenAPI attribute",
        Convention::Extractors,
    ))
}

static BUILDER: Builder = Builder {
    framework: "axum",
    packages: &[
        "axum",
        "aide",
        "utoipa_axum",
        "tower_sessions",
        "tower_cookies",
        "loco_rs",
        "axum_extra",
        "axum_core",
    ],
    syntax: Syntax::new("{:*", Slashes::Merged),
    routers: &[
        "Router",
        "ApiRouter",
        "OpenApiRouter",
        "MethodRouter",
        "ApiMethodRouter",
        "UtoipaMethodRouter",
    ],
    registering: &[
        "route",
        "route_service",
        "routes",
        "api_route",
        "api_route_with",
        "route_with_tsr",
        "nest",
        "nest_service",
        "nest_api_service",
        "fallback_service",
        "typed_get",
        "typed_post",
    ],
    marks: &[
        "Router",
        "ApiRouter",
        "OpenApiRouter",
        "Resource::named",
        "axum::serve",
    ],
    function,
    method,
    ..Builder::PLAIN
};

fn function<'a>(interpreter: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    match (call.name, &call.arguments[..]) {
        ("on" | "on_with" | "on_service", [_, handler, ..]) => Some(Value::of_entries(
            interpreter.register(handler, &call.methods()),
        )),
        ("serve", [_, app]) if call.package == "axum" => {
            let mut foreign = app.clone();
            foreign.unseen.retain(|unseen| unseen.is_foreign());
            foreign.entries.extend(interpreter.blind_spots(&foreign));
            Some(Value::of_entries(foreign.entries))
        }
        ("named", [name]) if call.owner == "Resource" => Some(Value::of_text(name.text.clone())),
        _ => interpreter.method_router(call),
    }
}

fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    let root = Texts::whole("");
    match (call.name, &call.arguments[..]) {
        (
            "route"
            | "route_service"
            | "api_route"
            | "api_route_with"
            | "route_with_tsr"
            | "api_route_with_tsr"
            | "route_service_with_tsr",
            [path, handlers, ..],
        ) => interpreter.route(router, path, handlers)?,
        ("nest" | "nest_service" | "nest_api_service", [prefix, inner]) => {
            interpreter.mount(router, &prefix.text, inner)?
        }
        ("merge", [inner]) => _ = interpreter.nest(router, &root, inner)?,
        ("routes", [inner]) => interpreter.mount(router, &root, inner)?,
        ("on" | "on_with" | "on_service", [_, handler, ..]) if router.is_router() => {
            let entries = interpreter.register(handler, &call.methods());
            interpreter.add(router, entries);
        }
        ("layer" | "route_layer", [_]) => interpreter.middleware(router, call, false),
        ("fallback" | "fallback_service" | "method_not_allowed_fallback", [handler]) => {
            let at_own_path = router
                .entries
                .first()
                .is_some_and(|&index| interpreter.run.entries[index].path.is_none());
            interpreter.fallback(router, handler, at_own_path)?;
        }
        ("without_v07_checks", []) => interpreter.run.has_literal_colons = true,
        ("api_route_docs", _) => {}
        // utoipa's documentation holds none of the routes.
        ("to_openapi" | "get_openapi" | "into_openapi", []) => *router = Value::default(),
        ("split_for_parts", []) => {
            *router = Value::of_items(vec![std::mem::take(router), Value::default()])
        }
        (name, [handler, ..]) if name.starts_with("typed_") => {
            let method = name["typed_".len()..].trim_end_matches("_with");
            let path = typed_path(interpreter.code, handler)
                .map(Texts::whole)
                .unwrap_or_default();
            add_at(interpreter, router, handler, &[method], &path);
        }
        (action, [handler]) if router.is_router() && router.text.known().is_some() => {
            return resource_action(interpreter, router, action, handler);
        }
        _ => interpreter.add_method(router, call)?,
    }
    Some(())
}

/// axum-extra's `Resource::named("books").show(handler)`, whose paths follow a convention.
fn resource_action<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    resource: &mut Value<'a>,
    action: &str,
    handler: &Value<'a>,
) -> Option<()> {
    let name = resource.text.known()?;
    let member = format!("/{{{name}_id}}");
    let (methods, end): (&[_], _) = match action {
        "index" => (&["get"], String::new()),
        "create" => (&["post"], String::new()),
        "new" => (&["get"], "/new".into()),
        "show" => (&["get"], member),
        "edit" => (&["get"], member + "/edit"),
        "update" => (&["put", "patch"], member),
        "destroy" => (&["delete"], member),
        _ => return None,
    };
    let path = Texts::whole(format!("/{name}{end}"));
    add_at(interpreter, resource, handler, methods, &path);
    Some(())
}

fn add_at<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    handler: &Value<'a>,
    methods: &[&str],
    path: &Texts,
) {
    let methods: Vec<_> = methods.iter().map(|method| method.to_uppercase()).collect();
    let entries = interpreter.register(handler, &methods);
    let entries = interpreter.prefix(&entries, path);
    interpreter.add(router, entries);
}

/// The path that the type of a handler's first argument has from axum-extra's `TypedPath`.
fn typed_path<'a>(code: &Code<'a>, handler: &Value<'a>) -> Option<String> {
    let target = handler.targets.first()?;
    let written = target.signature()?.arguments.first()?.ty.as_ref()?;
    let data = code.type_of(written, target.def(), &[]).def()?;
    data.attribute("typed_path")?.arguments().next()?.string()
}
