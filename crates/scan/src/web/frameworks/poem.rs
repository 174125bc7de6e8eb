//! poem and poem-openapi.

use super::attributes::text_of;
use super::{Framework, Gives};
use crate::web::handler::{Convention, Handler};
use crate::web::path::{self, Slashes, Syntax};
use crate::web::router::{Builder, Call, Interpreter, Texts, Value};
use adversarial_model::operation::Source;
use adversarial_source::program::{Code, Def};

pub static POEM: Framework = Framework {
    name: BUILDER.framework,
    packages: BUILDER.packages,
    builder: Some(&BUILDER),
    extractors: &[
        (&["Path"], Gives::Input(Source::Path)),
        (&["Query"], Gives::Input(Source::Query)),
        (&["Json"], Gives::Input(Source::Json)),
        (&["Xml"], Gives::Media(Source::Json, "application/xml")),
        (&["Yaml"], Gives::Media(Source::Json, "application/yaml")),
        (&["Form"], Gives::FormOrQuery),
        (&["Header"], Gives::Input(Source::Header)),
        (
            &["Cookie", "CookiePrivate", "CookieSigned"],
            Gives::Input(Source::Cookie),
        ),
        (
            &["PlainText", "Base64"],
            Gives::Media(Source::Body, "text/plain"),
        ),
        (&["Html"], Gives::Media(Source::Body, "text/html")),
        (&["Binary", "TempFile"], Gives::Raw(Source::Body)),
        (&["Multipart"], Gives::Raw(Source::Multipart)),
        (&["TypedHeader"], Gives::TypedHeader),
        (&["Result"], Gives::Inner),
        (&["Data"], Gives::Shared),
        (&["CookieJar", "Session"], Gives::Session),
    ],
    declared,
};

/// `#[handler]`, or `#[oai(path = "/a", method = "get")]` in an `#[OpenApi]` impl.
fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    if def.attribute("handler").is_some() {
        return Some(Handler::new(
            def,
            Vec::new(),
            "its `#[handler]` attribute",
            Convention::Extractors,
        ));
    }
    let meta = def.attribute("oai")?;
    let prefix = def
        .owner()?
        .attribute("OpenApi")?
        .get("prefix_path")
        .map_or(Some(String::new()), |prefix| text_of(code, def, prefix));
    let path = prefix.zip(text_of(code, def, meta.get("path")?));
    let path = path.map_or(path::UNKNOWN.into(), |(prefix, path)| {
        BUILDER.syntax.join(&prefix, &path)
    });
    let methods = meta
        .arguments()
        .filter(|option| option.name == "method")
        .filter_map(|method| method.string());
    let mut patterns = Vec::new();
    let routes = methods
        .map(|method| BUILDER.syntax.unmounted(&method, &path, &mut patterns))
        .collect();
    Some(Handler {
        mounted_as: code.self_type(def.owner()?).def(),
        patterns,
        ..Handler::new(
            def,
            routes,
            "its route attribute",
            Convention::OpenApiExtractors,
        )
    })
}

static BUILDER: Builder = Builder {
    framework: "poem",
    packages: &["poem", "poem_openapi", "poem_grpc", "poem_lambda"],
    syntax: Syntax::new("{<:*", Slashes::Merged),
    routers: &[
        "Route",
        "RouteMethod",
        "OpenApi",
        "Endpoint",
        "IntoEndpoint",
    ],
    registering: &["at", "nest", "nest_no_strip"],
    function,
    method,
    ..Builder::PLAIN
};

/// How the methods start that give an API's documentation, which holds none of its routes.
const DOCUMENTATION: [&str; 7] = [
    "spec",
    "swagger_ui",
    "redoc",
    "rapidoc",
    "scalar",
    "openapi_explorer",
    "stoplight",
];

fn function<'a>(interpreter: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    match (call.owner, call.name, &call.arguments[..]) {
        ("OpenApiService", "new", [api, ..]) => {
            Some(Value::of_entries(interpreter.with_own_routes(api)))
        }
        _ => interpreter.method_router(call),
    }
}

fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    match (call.name, &call.arguments[..]) {
        ("at", [path, endpoint]) => interpreter.route(router, path, endpoint)?,
        ("nest", [prefix, inner]) => interpreter.mount(router, &prefix.text, inner)?,
        ("nest_no_strip", [_, inner]) => interpreter.mount(router, &Texts::whole(""), inner)?,
        ("method", [_, handler]) if router.is_router() => {
            let entries = interpreter.register(handler, &call.methods());
            interpreter.add(router, entries);
        }
        ("with" | "with_if" | "around" | "before", _) => {
            interpreter.middleware(router, call, false)
        }
        (name, _) if DOCUMENTATION.iter().any(|start| name.starts_with(start)) => {
            *router = Value::default()
        }
        _ => interpreter.add_method(router, call)?,
    }
    Some(())
}
