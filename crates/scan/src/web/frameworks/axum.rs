//! axum, with axum-extra, aide and utoipa.

use super::{Framework, Gives, METHODS, text_of, unmounted};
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
    has_routers: true,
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
        (&["Form"], Gives::Input(Source::Form)),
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
pub fn typed_path(data: Def) -> Option<String> {
    data.attribute("typed_path")?.arguments().next()?.string()
}
