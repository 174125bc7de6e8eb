//! Frameworks that the scan does not know, and a project's own ways to mount a handler.
//!
//! Nearly all of them pair a path with a function, in a call or in an attribute.

use super::attributes::route_attributes;
use crate::web::handler::{Convention, Handler};
use crate::web::path::{METHODS, Syntax};
use crate::web::router::{
    Builder, Call, Interpreter, Target, Value, takes_a_handler, takes_a_path,
};
use adversarial_model::operation::Route;
use adversarial_model::vocabulary::Words;
use adversarial_source::file::attribute::Meta;
use adversarial_source::file::outline::Sort;
use adversarial_source::program::{Code, Def};

pub static BUILDER: Builder = Builder {
    framework: "another framework",
    convention: Convention::Unknown,
    function,
    method,
    ..Builder::PLAIN
};

fn function<'a>(interpreter: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    let mut router = Value::default();
    if let ("hyper", "service_fn", [handler]) = (call.package, call.name, &call.arguments[..]) {
        router.entries = interpreter.register(handler, &[Route::ANY_METHOD.into()]);
        return Some(router);
    }
    if call.package == "std" {
        return None;
    }
    method(interpreter, &mut router, call)?;
    Some(router)
}

fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    let method = call.http_method().or_else(|| call.methods().pop());
    let methods = method.map_or_else(|| router.router.methods.clone(), |method| vec![method]);
    let is_ours = router.router.framework == Some(BUILDER.framework);
    let path = call
        .arguments
        .iter()
        .find(|argument| argument.text.is_a_path() && argument.targets.is_empty());
    let handler = call
        .arguments
        .last()
        .filter(|last| last.targets.iter().any(could_serve));
    let register = |interpreter: &mut Interpreter<'_, 'a>, handler| {
        let any = [Route::ANY_METHOD.into()];
        interpreter.register(handler, if methods.is_empty() { &any } else { &methods })
    };
    match (path, handler, &call.arguments[..]) {
        // `.get("/a", handler)`
        (Some(path), Some(handler), _) if takes_a_path(call.name) => {
            let entries = register(interpreter, handler);
            interpreter.prefix(&entries, &path.text);
        }
        // `.at("/a")`
        (Some(path), _, [_])
            if takes_a_path(call.name) && !router.is_router()
                || is_ours && takes_a_path(call.name) && call.arguments.len() == 1 =>
        {
            router.router.base = Some(path.text.clone());
            router.router.methods = methods;
            router.router.framework = Some(BUILDER.framework);
        }
        // `.get(handler)`, after that.
        (None, Some(handler), [_]) if takes_a_handler(call.name) => {
            let entries = register(interpreter, handler);
            interpreter.mark(&entries, |entry| entry.is_guess = true);
            interpreter.add(router, entries);
        }
        // `.route(get().to(handler))`
        (None, None, [inner])
            if is_ours && takes_a_handler(call.name) && !inner.entries.is_empty() =>
        {
            _ = interpreter.add(router, inner.entries.clone())
        }
        (Some(path), None, [_, inner]) if !inner.entries.is_empty() && takes_a_path(call.name) => {
            _ = interpreter.prefix(&inner.entries, &path.text)
        }
        _ => return None,
    }
    // Where such a framework nests its routers is not followed.
    for entry in interpreter
        .run
        .entries
        .iter_mut()
        .rev()
        .take_while(|entry| entry.framework == BUILDER.framework && !entry.needs_mount)
    {
        entry.needs_mount = true;
    }
    Some(())
}

/// A function that could take a request, or a closure that is no mere callback.
fn could_serve(target: &Target) -> bool {
    match target {
        Target::Item(def, _) => def.sort() == Sort::Function,
        Target::Inline(_, inline) => inline.signature.is_some(),
    }
}

/// A function with an attribute that `[attributes]` names or that reads as a route, or the method of
/// a trait that it names.
pub fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let own = &code.config.attributes;
    let is_listed = |list: &[String], name: &str| {
        list.iter()
            .any(|path| path.rsplit("::").next() == Some(name))
    };
    let handler =
        |meta, found_by| Handler::new(def, vec![route_in(meta)], found_by, Convention::Extractors);
    if !own.route.is_empty()
        && let Some(attribute) = def
            .attributes()
            .find(|attribute| is_listed(&own.route, attribute.meta.name))
    {
        return Some(handler(attribute.meta, "a configured route attribute"));
    }
    if def
        .owner()
        .is_some_and(|owner| is_listed(&own.handler_traits, owner.trait_name()))
    {
        return Some(Handler::new(
            def,
            Vec::new(),
            "a configured handler trait",
            Convention::Call,
        ));
    }
    // HTTP client crates put such attributes on functions that have no body, or an empty one.
    if def.body().len() <= 2 && def.head().contains("->")
        || def.body().is_empty()
        || !def.attribute_text().contains("\"/")
    {
        return None;
    }
    let states_a_path = |meta: &Meta| {
        meta.arguments()
            .next()
            .and_then(|path| path.string())
            .is_some_and(|path| path.starts_with('/'))
    };
    let aliased = route_attributes(code, def).map(|(meta, _)| meta);
    let mut metas = aliased.chain(def.attributes().map(|attribute| attribute.meta));
    let is_route = |meta: &Meta| {
        Words::of(meta.name)
            .iter()
            .any(|word| takes_a_handler(word) || word == "endpoint")
    };
    let meta = metas.find(|meta| is_route(meta) && states_a_path(meta))?;
    Some(handler(meta, "an attribute that reads as a route"))
}

fn route_in(meta: Meta) -> Route {
    let (paths, others): (Vec<_>, Vec<_>) = meta.arguments().partition(|argument| {
        argument
            .string()
            .is_some_and(|text| text.is_empty() || text.starts_with('/'))
    });
    let texts = [meta.name]
        .into_iter()
        .chain(others.iter().map(|other| other.text));
    let words = Words::of(&Vec::from_iter(texts).join(" "));
    let path = paths.first().and_then(Meta::string).unwrap_or_default();
    Syntax::ANY.unmounted(
        words.find(&METHODS).unwrap_or(Route::ANY_METHOD),
        &path,
        &mut Vec::new(),
    )
}
