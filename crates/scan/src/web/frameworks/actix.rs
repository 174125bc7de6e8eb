//! actix-web, and the crates around it.

use super::{Framework, Gives, METHODS, text_of, unmounted};
use crate::web::{Convention, Handler, path};
use adversarial_model::operation::Source;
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
    has_routers: true,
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
