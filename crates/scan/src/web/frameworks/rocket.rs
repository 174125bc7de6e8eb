//! Rocket, where only the route's text tells an input from a guard.

use super::attributes::route_attributes;
use super::{Framework, Gives};
use crate::web::handler::{Content, Convention, Handler, Stated};
use crate::web::path::{METHODS, Slashes, Syntax};
use crate::web::router::{Builder, Call, Interpreter, Value};
use adversarial_model::operation::Source;
use adversarial_source::program::{Code, Def};

pub static ROCKET: Framework = Framework {
    name: BUILDER.framework,
    packages: BUILDER.packages,
    builder: Some(&BUILDER),
    extractors: &[
        (&["Json"], Gives::Input(Source::Json)),
        (
            &["MsgPack"],
            Gives::Media(Source::Json, "application/msgpack"),
        ),
        (&["Form", "LenientForm"], Gives::Input(Source::Form)),
        (&["Data", "TempFile"], Gives::Raw(Source::Body)),
        (&["Capped", "Result"], Gives::Inner),
        (&["CookieJar", "Cookies"], Gives::Session),
        (&["State", "Connection"], Gives::Plumbing),
    ],
    declared,
};

/// `#[post("/a/<id>?<limit>", data = "<body>")]` or `#[route(GET, uri = "/a")]`
fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let (meta, package) = route_attributes(code, def)
        .find(|(meta, _)| meta.name == "route" || METHODS.contains(&meta.name))?;
    if def.body().is_empty() || package.is_some_and(|package| !BUILDER.owns(&package)) {
        return None;
    }
    let first = meta.arguments().next()?;
    let uri = meta.get("uri").unwrap_or(first).string()?;
    let method = match meta.name {
        "route" => meta.get("method").map_or(first.name, |method| method.value),
        method => method,
    };
    let (path, query) = uri.split_once('?').unwrap_or((&uri, ""));
    let binding = |text: &str| {
        Some(
            text.strip_prefix('<')?
                .strip_suffix('>')?
                .trim_start_matches("r#")
                .to_owned(),
        )
    };
    let convention = Convention::Rocket {
        query: query.split('&').filter_map(binding).collect(),
        data: meta.get("data").and_then(|data| binding(&data.string()?)),
    };
    let fixed = query
        .split('&')
        .filter(|pair| !pair.is_empty() && !pair.starts_with('<'));
    let stated = |pair: &str| Stated {
        source: Source::Query,
        key: None,
        content: Content::Exactly(pair.into()),
        optional: false,
        position: None,
    };
    let route = BUILDER.syntax.unmounted(method, path, &mut Vec::new());
    Some(Handler {
        stated: fixed.map(stated).collect(),
        ..Handler::new(def, vec![route], "its route attribute", convention)
    })
}

static BUILDER: Builder = Builder {
    framework: "Rocket",
    packages: &["rocket"],
    syntax: Syntax::new("<", Slashes::Merged),
    routers: &["Rocket", "Route"],
    registering: &["mount"],
    function: |_, call| {
        (call.package == "rocket" && matches!(call.name, "build" | "custom" | "ignite"))
            .then(Value::default)
    },
    method,
    ..Builder::PLAIN
};

fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    match (call.name, &call.arguments[..]) {
        ("mount", [base, routes]) => interpreter.mount(router, &base.text, routes),
        _ => None,
    }
}
