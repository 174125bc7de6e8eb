//! poem and poem-openapi.

use super::{Framework, Gives, text_of, unmounted};
use crate::web::{Convention, Handler, path};
use adversarial_model::operation::Source;
use adversarial_source::program::{Code, Def};

pub static POEM: Framework = Framework {
    name: "poem",
    packages: &["poem"],
    has_routers: true,
    extractors: &[
        (&["Path"], Gives::Input(Source::Path)),
        (&["Query"], Gives::Input(Source::Query)),
        (&["Json", "Xml", "Yaml"], Gives::Input(Source::Json)),
        (&["Form"], Gives::Input(Source::Form)),
        (&["Header"], Gives::Input(Source::Header)),
        (
            &["Cookie", "CookiePrivate", "CookieSigned"],
            Gives::Input(Source::Cookie),
        ),
        (&["PlainText", "Html"], Gives::Input(Source::Body)),
        (&["Binary", "Base64", "TempFile"], Gives::Raw(Source::Body)),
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
