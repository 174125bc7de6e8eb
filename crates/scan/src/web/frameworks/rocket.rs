//! Rocket, where only the route's text tells an input from a guard.

use super::{Framework, Gives, METHODS, unmounted};
use crate::web::router::{Builder, Call, Interpreter, Value};
use crate::web::{Convention, Handler};
use adversarial_model::operation::Source;
use adversarial_source::program::{Code, Def, Namespace, Resolved};

pub static ROCKET: Framework = Framework {
    name: "Rocket",
    packages: &["rocket"],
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
    let mut attributes = def.attributes().map(|attribute| attribute.meta);
    let meta = attributes.find(|meta| meta.name == "route" || METHODS.contains(&meta.name))?;
    let origin = match meta.root == meta.name {
        true => code.resolve(def.module, &[meta.name], Namespace::Value),
        false => code.resolve(def.module, &[meta.root], Namespace::Type),
    };
    if def.body().is_empty()
        || matches!(origin, Some(Resolved::Outside(path)) if !ROCKET.owns(&path[0]))
    {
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
    Some(Handler::new(
        def,
        vec![unmounted(method, path)],
        "its route attribute",
        convention,
    ))
}

static BUILDER: Builder = Builder {
    routers: &["Rocket", "Route"],
    registering: &["mount", "routes"],
    function: |_, _| None,
    method,
};

fn method<'a>(
    run: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    match (call.name, &call.arguments[..]) {
        ("mount", [base, routes]) => run.nest(router, &base.text, routes),
        ("register", [.., catchers]) => run.set_aside(catchers),
        _ => return None,
    }
    Some(())
}
