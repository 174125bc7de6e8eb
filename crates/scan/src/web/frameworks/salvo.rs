//! salvo, with salvo-oapi.

use super::{Framework, Gives};
use crate::web::handler::{Content, Convention, Handler, Stated};
use crate::web::path::{Slashes, Syntax};
use crate::web::router::{Builder, Call, Interpreter, Texts, Value};
use adversarial_model::operation::{Route, Source};
use adversarial_source::file::attribute::Meta;
use adversarial_source::file::syntax::Attributes;
use adversarial_source::program::{Code, Def, Type};

pub static SALVO: Framework = Framework {
    name: BUILDER.framework,
    packages: BUILDER.packages,
    builder: Some(&BUILDER),
    extractors: &[
        (&["PathParam"], Gives::Input(Source::Path)),
        (&["QueryParam"], Gives::Input(Source::Query)),
        (&["HeaderParam"], Gives::Input(Source::Header)),
        (&["CookieParam"], Gives::Input(Source::Cookie)),
        (&["JsonBody"], Gives::Input(Source::Json)),
        (&["FormBody"], Gives::Input(Source::Form)),
        (&["FormFile", "FormFiles"], Gives::Raw(Source::Multipart)),
        (&["Depot", "Response", "FlowCtrl"], Gives::Plumbing),
    ],
    declared,
};

/// `#[handler]` or `#[endpoint]`, on a function or on an impl with a method `handle`.
fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let marked = def
        .owner()
        .filter(|_| def.name() == "handle")
        .unwrap_or(def);
    marked
        .attribute("handler")
        .or_else(|| marked.attribute("endpoint"))?;
    Some(Handler {
        mounted_as: (marked != def)
            .then(|| code.self_type(marked).def())
            .flatten(),
        ..Handler::new(
            def,
            Vec::new(),
            "its handler attribute",
            Convention::NamedExtractors,
        )
    })
}

/// The fields of a struct that derives `Extractible` or `ToParameters`, each from its own place.
pub fn fields<'a>(code: &Code<'a>, ty: &Type<'a>) -> Option<Vec<Stated<'a>>> {
    let def = ty.def()?;
    let data = def
        .data()
        .filter(|data| data.attributes.derives(&["Extractible", "ToParameters"]))?;
    let bindings = code.bind(&data.generics, ty.arguments(), def);
    let usual = source_in(&data.attributes).unwrap_or(Source::Query);
    let mut fields = Vec::new();
    for field in &data.variants.first()?.fields {
        let option = |name| options(&field.attributes).find(|option| option.name == name);
        if option("skip").is_some() {
            continue;
        }
        fields.push(Stated {
            source: source_in(&field.attributes).unwrap_or(usual),
            key: option("rename")
                .and_then(|name| name.string())
                .or(field.name.clone())
                .filter(|_| option("flatten").is_none()),
            content: Content::Typed(code.type_of(&field.ty, def, &bindings)),
            optional: option("default").is_some(),
            position: None,
        });
    }
    Some(fields)
}

/// Those of `#[serde(..)]`, and those within `#[salvo(extract(..))]` and its like.
fn options(attributes: &Attributes) -> impl Iterator<Item = Meta<'_>> {
    let own = attributes
        .arguments(&["salvo"])
        .flat_map(|group| group.arguments());
    own.chain(attributes.arguments(&["serde"]))
}

/// `source(from = "body")` or `parameter_in = Path`, also with `default_` before it.
fn source_in(attributes: &Attributes) -> Option<Source> {
    options(attributes).find_map(|option| {
        let (place, parser) = match option.name.trim_start_matches("default_") {
            "source" => (
                option.get("from")?.value,
                option.get("parse").and_then(|parser| parser.string()),
            ),
            "parameter_in" => (option.value, None),
            _ => return None,
        };
        Some(match &*place.trim_matches('"').to_lowercase() {
            "param" | "path" => Source::Path,
            "header" => Source::Header,
            "cookie" => Source::Cookie,
            "body" if parser.as_deref() == Some("multimap") => Source::Form,
            "body" => Source::Json,
            _ => Source::Query,
        })
    })
}

static BUILDER: Builder = Builder {
    framework: "salvo",
    packages: &["salvo", "salvo_core", "salvo_oapi", "salvo_extra"],
    convention: Convention::NamedExtractors,
    syntax: Syntax {
        placeholders: "{<",
        slashes: Slashes::Trimmed,
        pattern,
    },
    is_ordered: true,
    routers: &["Router"],
    registering: &["hoop"],
    marks: &["Router"],
    shared: &["then"],
    lending: &["then"],
    function,
    method,
    ..Builder::PLAIN
};

/// `{id|\d+}`, `<id:/\d+/>`, `{id:num}` or `{id:hex}`
fn pattern(constraint: &str) -> Option<&str> {
    match constraint {
        ":num" => Some("[0-9]+"),
        ":hex" => Some("[0-9a-fA-F]+"),
        _ => constraint
            .strip_prefix('|')
            .or_else(|| constraint.strip_prefix(":/")?.strip_suffix('/')),
    }
}

/// `Router::with_path(path)` is short for `Router::new().path(path)`, and so are the others.
fn function<'a>(interpreter: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    if call.owner != "Router" {
        return None;
    }
    let mut router = Value::default();
    router.router.framework = Some(BUILDER.framework);
    if let Some(name) = call.name.strip_prefix("with_") {
        let (types, arguments) = (Vec::new(), call.arguments.clone());
        method(
            interpreter,
            &mut router,
            &Call {
                name,
                types,
                arguments,
                ..*call
            },
        );
    }
    Some(router)
}

fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    // A `Service` and a `Catcher` take middleware too.
    if matches!(call.name, "hoop" | "hoop_when") {
        interpreter.middleware(router, call, true);
        return Some(());
    }
    if router.router.framework != Some(BUILDER.framework) {
        return None;
    }
    let base = router
        .router
        .base
        .get_or_insert_with(|| Texts::whole(""))
        .clone();
    let entries = match (call.name, &call.arguments[..]) {
        ("path", [path]) => {
            router.entries = interpreter.prefix(&router.entries, &path.text);
            let is_first = base.known() == Some("");
            router.router.base = Some(if is_first {
                path.text.clone()
            } else {
                base.then(&Texts::whole("/")).then(&path.text)
            });
            return Some(());
        }
        ("filter", [_]) => {
            router.router.methods.extend(call.methods());
            return Some(());
        }
        ("push" | "unshift" | "append" | "insert", [.., inner]) => interpreter.mounted(inner),
        ("then", [built]) => built.entries.clone(),
        ("goal" | "handle", [handler]) if router.router.methods.is_empty() => {
            interpreter.register(handler, &[Route::ANY_METHOD.into()])
        }
        ("goal" | "handle", [handler]) => interpreter.register(handler, &router.router.methods),
        ("query", [handler]) => interpreter.register(handler, &["QUERY".into()]),
        (_, [handler]) => interpreter.register(handler, &[call.http_method()?]),
        _ => return None,
    };
    interpreter.add(router, entries);
    Some(())
}
