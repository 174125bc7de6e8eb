//! poem and poem-openapi.

use super::{Framework, Gives, text_of, unmounted};
use crate::web::router::{Builder, Call, Interpreter, Text, Value};
use crate::web::{Convention, Handler, path};
use adversarial_model::operation::Source;
use adversarial_source::program::{Code, Def};

pub static POEM: Framework = Framework {
    name: "poem",
    packages: &["poem"],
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
        .map_or(Some(String::new()), |it| text_of(code, def, it));
    let path = prefix.zip(text_of(code, def, meta.get("path")?));
    let path = path.map_or(path::UNKNOWN.into(), |(prefix, path)| {
        path::join(&prefix, &path, false)
    });
    let methods = meta
        .arguments()
        .filter(|it| it.name == "method")
        .filter_map(|it| it.string());
    let routes = methods.map(|method| unmounted(&method, &path)).collect();
    Some(Handler::new(
        def,
        routes,
        "its route attribute",
        Convention::NamedExtractors,
    ))
}

static BUILDER: Builder = Builder {
    routers: &["Route", "OpenApi", "Endpoint", "IntoEndpoint"],
    registering: &["at", "nest"],
    function,
    method,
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

fn function<'a>(run: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    match (call.owner, call.name, &call.arguments[..]) {
        ("OpenApiService", "new", [api, ..]) => {
            Some(Value::of_entries(run.with_own_routes(api.clone())))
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
        ("at", [path, endpoint]) => run.route(router, &path.text, endpoint, false),
        ("nest", [prefix, inner]) => {
            run.run.nests_the_unseen |= inner.entries.is_empty() && !inner.is_foreign;
            run.nest(router, &prefix.text, inner);
        }
        ("nest_no_strip", [_, inner]) => run.nest(router, &Text::whole(String::new()), inner),
        ("with" | "around" | "before", _) => run.middleware(router, call, false),
        (name, _) if DOCUMENTATION.iter().any(|start| name.starts_with(start)) => {
            *router = Value::foreign()
        }
        _ => return run.add_method(router, call),
    }
    Some(())
}
