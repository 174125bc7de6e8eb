//! warp, where a chain of filters states a route and its inputs, and then names the handler.
//!
//! A filter is an entry that has no handler yet.

use heck::ToSnakeCase;

use super::Framework;
use crate::web::handler::{Content, Convention, Stated};
use crate::web::path::{Slashes, Syntax};
use crate::web::router::{Builder, Call, Entry, Interpreter, Start, Target, Value};
use adversarial_model::operation::{Route, Source};
use adversarial_source::file::lexer::Lexer;
use adversarial_source::file::syntax::Written;
use adversarial_source::file::{self, attribute};
use adversarial_source::program::{Code, Type};

pub static WARP: Framework = Framework {
    name: BUILDER.framework,
    packages: BUILDER.packages,
    builder: Some(&BUILDER),
    extractors: &[],
    declared: |_, _| None,
};

static BUILDER: Builder = Builder {
    framework: "warp",
    packages: &["warp"],
    convention: Convention::Stated,
    syntax: Syntax::new("", Slashes::Trimmed),
    routers: &["Filter", "BoxedFilter"],
    marks: &["warp", "Filter", "BoxedFilter"],
    shared: &["map", "then", "and_then"],
    function,
    method,
    macro_call,
    ..Builder::PLAIN
};

fn function<'a>(interpreter: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    if call.package != "warp" {
        return None;
    }
    let content = call
        .types
        .first()
        .cloned()
        .map_or(Content::Inferred, Content::Typed);
    let key = call.arguments.first().and_then(|name| name.text.known());
    let stated = |source, key: Option<&str>, content| Stated {
        source,
        key: key.map(String::from),
        content,
        optional: call.name == "optional",
        position: None,
    };
    let index = match (call.owner, call.name, &call.arguments[..]) {
        ("fs", "dir" | "file", _) => {
            let directory = interpreter.other_package(&["fs", call.name]);
            return Some(Value::of_entries(interpreter.blind_spots(&directory)));
        }
        (_, "path", [segment]) => {
            let filter = interpreter.push(None, Route::ANY_METHOD);
            return Some(Value::of_entries(
                interpreter.prefix(&[filter], &segment.text),
            ));
        }
        ("path", "end", _) => filter(interpreter, Some(""), None),
        ("path", "param", _) => filter(
            interpreter,
            Some("/{_}"),
            Some(stated(Source::Path, None, content)),
        ),
        ("path", "tail", _) => filter(
            interpreter,
            Some("/{*_}"),
            Some(stated(
                Source::Path,
                None,
                Content::Typed(Type::standard("String")),
            )),
        ),
        (_, "query", _) => filter(
            interpreter,
            None,
            Some(stated(Source::Query, None, content)),
        ),
        ("query", "raw", _) => filter(
            interpreter,
            None,
            Some(stated(Source::Query, None, Content::Unparsed)),
        ),
        ("body", "json", _) => filter(interpreter, None, Some(stated(Source::Json, None, content))),
        ("body", "form", _) => filter(interpreter, None, Some(stated(Source::Form, None, content))),
        ("body", "bytes" | "stream" | "aggregate", _) => filter(
            interpreter,
            None,
            Some(stated(Source::Body, None, Content::Unparsed)),
        ),
        ("multipart", "form", _) => filter(
            interpreter,
            None,
            Some(stated(Source::Multipart, None, Content::Unparsed)),
        ),
        (_, "header", _) | ("header", "optional" | "value", _) if key.is_some() => filter(
            interpreter,
            None,
            Some(stated(Source::Header, key, content)),
        ),
        (_, "cookie", _) | ("cookie", "optional", _) if key.is_some() => filter(
            interpreter,
            None,
            Some(stated(Source::Cookie, key, content)),
        ),
        ("header", "exact" | "exact_ignore_case", [_, expected]) => {
            let index = filter(interpreter, None, None);
            let fixed = key
                .and(expected.text.known())
                .map(|value| stated(Source::Header, key, Content::Exactly(value.into())));
            interpreter.run.entries[index].stated.extend(fixed);
            index
        }
        (_, "any", _) | ("body", "content_length_limit", _) | ("host", "exact", _) => {
            filter(interpreter, None, None)
        }
        ("ext" | "addr" | "host" | "header" | "cookie" | "path", ..)
        | (_, "ws" | "last_event_id" | "method" | "header" | "cookie", _) => {
            let index = filter(interpreter, None, None);
            interpreter.run.entries[index].extracted = 1;
            index
        }
        (_, _, []) => interpreter.push(None, &call.http_method()?),
        _ => return None,
    };
    Some(Value::of_entries(vec![index]))
}

fn filter<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    path: Option<&str>,
    input: Option<Stated<'a>>,
) -> usize {
    let index = interpreter.push(None, Route::ANY_METHOD);
    let entry = &mut interpreter.run.entries[index];
    entry.path = path.map(String::from);
    if let Some(input) = input {
        extract(entry, input);
    }
    index
}

fn extract<'a>(entry: &mut Entry<'a>, input: Stated<'a>) {
    entry.stated.push(Stated {
        position: Some(entry.extracted),
        ..input
    });
    entry.extracted += 1;
}

/// `path!("users" / u32 / ..)`
fn macro_call<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    name: &str,
    input: &str,
) -> Option<Value<'a>> {
    if name != "path" {
        return None;
    }
    let index = filter(interpreter, None, None);
    let slashes = Lexer::new(input)
        .filter(|token| token.text == "/")
        .map(|token| token.start);
    let (mut path, mut start) = (String::new(), 0);
    for end in slashes.chain([input.len()]) {
        let segment = input[start..end].trim();
        start = end + 1;
        if let Some(literal) = attribute::string(segment) {
            path += &format!("/{literal}");
        } else if let Ok(ty) = file::parse::<syn::Type>(segment) {
            let content = Content::Typed(interpreter.type_of(&Written::from(&ty)));
            path += "/{_}";
            extract(
                &mut interpreter.run.entries[index],
                Stated {
                    source: Source::Path,
                    key: None,
                    content,
                    optional: false,
                    position: None,
                },
            );
        }
    }
    interpreter.run.entries[index].path = Some(path);
    Some(Value::of_entries(vec![index]))
}

fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    let is_ours = |value: &Value| value.router.framework == Some(BUILDER.framework);
    if call.name == "untuple_one" && is_ours(router) {
        // It nearly always follows a check that gives `()`.
        let (checks, mut copies) = (std::mem::take(&mut router.entries), Vec::new());
        for index in checks {
            copies.extend(interpreter.copy(index, |entry| {
                as_filter(entry);
                entry.extracted = 0;
            }));
        }
        router.entries = copies;
        return Some(());
    }
    let [argument] = &call.arguments[..] else {
        return None;
    };
    if !(is_ours(router) || is_ours(argument) && matches!(call.name, "and" | "or")) {
        return None;
    }
    match call.name {
        "and" => {
            let guard = interpreter.guard_in(&call.written[0]).filter(|_| {
                argument
                    .entries
                    .iter()
                    .all(|&index| !is_route(&interpreter.run.entries[index]))
            });
            let (lefts, rights) = (
                alternatives(interpreter, router, true),
                alternatives(interpreter, argument, false),
            );
            let pairs = lefts
                .iter()
                .flat_map(|&left| rights.iter().map(move |&right| (left, right)));
            router.entries = pairs
                .map_while(|(left, right)| both(interpreter, left, right))
                .collect();
            interpreter.mark(&router.entries, |entry| entry.guards.extend(guard.clone()));
        }
        "or" => {
            let blind = [
                interpreter.blind_spots(router),
                interpreter.blind_spots(argument),
            ]
            .concat();
            router.hold(argument);
            let has_routes = router
                .entries
                .iter()
                .any(|&index| is_route(&interpreter.run.entries[index]));
            interpreter.mark(&blind, |entry| entry.replaced = !has_routes);
            interpreter.mark(&router.entries, |entry| {
                entry.replaced = false;
                // Beside routes, a handler that has no path serves what they leave.
                if has_routes && entry.target.is_some() && entry.path.is_none() {
                    entry.path = Some("/{*_}".into());
                }
            });
            router
                .entries
                .extend(blind.into_iter().filter(|_| has_routes));
        }
        "map" | "then" | "and_then" => {
            let (filters, handlers) = (
                alternatives(interpreter, router, true),
                interpreter.handlers(argument),
            );
            router.entries.clear();
            for index in filters {
                let earlier = &interpreter.run.entries[index];
                // After a handler, a function of one argument only works on its answer.
                let is_answer = is_route(earlier)
                    && handlers
                        .iter()
                        .all(|handler| takes_the_answer(earlier, handler));
                if is_answer || handlers.is_empty() {
                    router.entries.push(index);
                    continue;
                }
                let code = interpreter.code;
                let copies = handlers.iter().filter_map(|handler| {
                    interpreter.copy(index, |entry| hand_over(code, entry, handler))
                });
                router.entries.extend(copies);
            }
        }
        "with" | "recover" | "or_else" => interpreter.set_aside(argument),
        _ => return None,
    }
    router.unseen.clear();
    router.router.framework = Some(BUILDER.framework);
    Some(())
}

/// The entries of a filter. One that is out of sight may have a path, and gives one value.
fn alternatives<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    value: &Value<'a>,
    is_first: bool,
) -> Vec<usize> {
    if !value.entries.is_empty() {
        return value.entries.clone();
    }
    let index = filter(interpreter, None, None);
    let entry = &mut interpreter.run.entries[index];
    entry.extracted = usize::from(!is_first);
    if is_first {
        (entry.path, entry.start) = (Some(String::new()), Start::Unknown);
    }
    vec![index]
}

fn is_route(entry: &Entry) -> bool {
    entry.target.is_some() && entry.path.is_some()
}

fn takes_the_answer(route: &Entry, next: &Target) -> bool {
    let answers = |head: &str| {
        ["Reply", "Response", "Json", "Html", "String", "Status"]
            .iter()
            .any(|word| head.contains(word))
    };
    let earlier = route.target.as_ref().and_then(Target::item);
    let gives_a_value = earlier.is_some_and(|def| {
        def.head()
            .split_once("->")
            .is_some_and(|(_, returned)| !answers(returned))
    });
    let arguments = next
        .signature()
        .map_or(1, |signature| signature.arguments.len());
    arguments == 1 && !(gives_a_value && next.item().is_some())
}

/// A function in the middle of a chain is no handler. It makes one value of those before it.
fn as_filter(entry: &mut Entry) {
    if entry.target.take().is_some() {
        entry.extracted = 1;
        for input in &mut entry.stated {
            input.position = None;
        }
    }
}

/// `left.and(right)`
fn both(interpreter: &mut Interpreter, left: usize, right: usize) -> Option<usize> {
    interpreter.run.entries[left].replaced = true;
    let mut left = interpreter.run.entries[left].clone();
    as_filter(&mut left);
    interpreter.copy(right, |entry| {
        if !is_route(entry) {
            as_filter(entry);
        }
        for input in &mut entry.stated {
            input.position = input.position.map(|position| position + left.extracted);
        }
        entry.stated.splice(..0, left.stated);
        entry.guards.extend(left.guards);
        entry.extracted += left.extracted;
        if entry.method == Route::ANY_METHOD {
            entry.method = left.method;
        }
        if let Some(prefix) = left.path.filter(|_| entry.start == Start::Nothing) {
            entry.path = Some(
                BUILDER
                    .syntax
                    .join(&prefix, entry.path.as_deref().unwrap_or_default()),
            );
            entry.start = left.start;
        }
    })
}

/// Gives a filter its function, whose arguments name the placeholders and type the inputs.
fn hand_over<'a>(code: &Code<'a>, entry: &mut Entry<'a>, handler: &Target<'a>) {
    as_filter(entry);
    if entry.method != Route::ANY_METHOD {
        entry.path.get_or_insert_default();
    }
    // Where the counts differ, some filter gives more or fewer values than it seems to.
    let signature = handler
        .signature()
        .filter(|signature| signature.arguments.len() == entry.extracted);
    for input in &mut entry.stated {
        let argument = input
            .position
            .and_then(|position| signature?.arguments.get(position));
        if let (Content::Inferred, Some(written)) = (
            &input.content,
            argument.and_then(|argument| argument.ty.as_ref()),
        ) {
            let ty = code.type_of(written, handler.def(), &[]);
            let inner = ty.arguments().first().filter(|_| input.optional).cloned();
            input.content = Content::Typed(inner.unwrap_or(ty));
        }
        if let (Source::Path, None, Some(path)) = (input.source, &input.key, &mut entry.path) {
            let bound = argument
                .and_then(|argument| argument.bindings.first())
                .map(|name| name.trim_start_matches('_'));
            let is_free = |name: &&str| !name.is_empty() && !path.contains(&format!("{{{name}}}"));
            let after_type = match &input.content {
                Content::Typed(ty @ (Type::Local(..) | Type::Unknown(..))) => {
                    ty.name().to_snake_case()
                }
                _ => String::new(),
            };
            let name = bound
                .into_iter()
                .chain([&*after_type])
                .find(is_free)
                .map_or_else(
                    || {
                        format!(
                            "segment_{}",
                            path.split("_}")
                                .next()
                                .unwrap_or_default()
                                .matches('/')
                                .count()
                        )
                    },
                    String::from,
                );
            *path = path.replacen("{_}", &format!("{{{name}}}"), 1);
            if !path.contains(&format!("{{{name}}}")) {
                *path = path.replacen("{*_}", &format!("{{*{name}}}"), 1);
            }
            input.key = Some(name);
        }
    }
    entry.target = Some(handler.clone());
    entry.is_guess = true;
}
