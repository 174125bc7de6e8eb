//! dropshot, whose attributes state the whole path, on functions and on a trait's methods.

use super::attributes::route_attributes;
use super::{Framework, Gives};
use crate::web::handler::{Convention, Handler};
use crate::web::path::Syntax;
use crate::web::router::{Builder, Call, Interpreter, Value};
use adversarial_model::operation::{Route, Source};
use adversarial_source::program::{Code, Def};

pub static DROPSHOT: Framework = Framework {
    name: "dropshot",
    packages: &["dropshot"],
    builder: Some(&BUILDER),
    extractors: &[
        (&["Path"], Gives::Input(Source::Path)),
        (&["Query"], Gives::Input(Source::Query)),
        (&["TypedBody"], Gives::Input(Source::Json)),
        (&["Header"], Gives::Input(Source::Header)),
        (&["UntypedBody", "StreamingBody"], Gives::Raw(Source::Body)),
        (&["MultipartBody"], Gives::Raw(Source::Multipart)),
        (&["RawRequest"], Gives::Request),
        (&["RequestContext"], Gives::Headers),
    ],
    declared,
};

/// `#[endpoint { method = GET, path = "/a" }]` or `#[channel { path = "/a" }]`
fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let (meta, _) = route_attributes(code, def)
        .find(|(meta, _)| matches!(meta.name, "endpoint" | "channel"))?;
    let method = meta.get("method").map_or("GET", |method| method.value);
    let route = Route::new(
        method,
        Syntax::ANY.normal(&meta.get("path")?.string()?, &mut Vec::new()),
    );
    let is_form = meta
        .get("content_type")
        .is_some_and(|media_type| media_type.value.contains("form-urlencoded"));
    let convention = if is_form {
        Convention::FormBody
    } else {
        Convention::Extractors
    };
    Some(Handler::new(
        def,
        vec![route],
        "its route attribute",
        convention,
    ))
}

static BUILDER: Builder = Builder {
    framework: "dropshot",
    packages: &["dropshot"],
    declares_all: true,
    routers: &["ApiDescription"],
    marks: &["ApiDescription"],
    method,
    ..Builder::PLAIN
};

/// `api.register(endpoint)` matters only where the endpoint is out of sight.
fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    let ("register", [endpoint], Some("dropshot")) =
        (call.name, &call.arguments[..], router.router.framework)
    else {
        return None;
    };
    let blind = interpreter.blind_spots(endpoint);
    interpreter.mark(&blind, |entry| entry.path = None);
    Some(())
}
