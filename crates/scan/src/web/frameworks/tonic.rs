//! tonic, whose handlers are the methods of a generated trait.

use heck::ToSnakeCase;

use super::Framework;
use crate::web::handler::{Convention, Handler};
use crate::web::router::{Builder, Call, Interpreter, UnseenSource, Value};
use adversarial_model::operation::Route;
use adversarial_source::file::lexer::Lexer;
use adversarial_source::program::{Code, Def, Type};

pub static TONIC: Framework = Framework {
    name: "tonic",
    packages: &["tonic"],
    builder: Some(&BUILDER),
    extractors: &[],
    declared,
};

fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let is_async = || {
        ["async", "Future"]
            .iter()
            .any(|word| def.head().contains(word))
    };
    let block = def
        .owner()
        .filter(|block| !block.trait_name().is_empty() && is_async())?;
    // `impl<T: Service> Service for Wrapper<T>` only hands each call on.
    let mentions = Lexer::new(block.head()).filter(|token| token.text == block.trait_name());
    let expected = 1 + usize::from(block.name() == block.trait_name());
    (mentions.count() == expected && message(code, def).is_some()).then(|| {
        Handler::new(
            def,
            generated_route(code, def).into_iter().collect(),
            "its impl of a gRPC service",
            Convention::Grpc,
        )
    })
}

/// The `T` of a method that takes only `&self` and a `tonic::Request<T>`.
pub fn message<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Type<'a>> {
    let signature = def.signature().filter(|it| it.has_receiver)?;
    let [argument] = &signature.arguments[..] else {
        return None;
    };
    let request = code.unalias(&code.type_of(argument.ty.as_ref()?, def, &[]));
    let message = request
        .arguments()
        .first()
        .filter(|_| request.outside() == Some(("tonic", "Request")))?;
    Some(
        if message.name() == "Streaming" {
            message.arguments().first()?
        } else {
            message
        }
        .clone(),
    )
}

/// The path that the generated server, where it is checked in, gives the method.
fn generated_route<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Route> {
    let service = code.trait_of(def.owner()?)?;
    let server = Def::new(code, service.module, service.module().item).text();
    let infix = format!("{}/", service.name());
    memchr::memmem::find_iter(server.as_bytes(), &infix).find_map(|at| {
        let start = server[..at].rfind('"')? + 1;
        let path = &server[start..start + server[start..].find('"')?];
        (path.starts_with('/') && path.rsplit('/').next()?.to_snake_case() == def.name())
            .then(|| Route::new("POST", path))
    })
}

/// It has no packages, since any may hold a generated server.
static BUILDER: Builder = Builder {
    framework: "tonic",
    convention: Convention::Grpc,
    declares_all: true,
    registering: &["add_service", "add_optional_service"],
    function,
    method,
    ..Builder::PLAIN
};

/// `NotesServer::new(notes)` is in sight as far as its argument is.
fn function<'a>(_: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    let is_server = call.owner.ends_with("Server")
        && matches!(call.name, "new" | "from_arc" | "with_interceptor");
    let service = call
        .arguments
        .first()
        .filter(|service| is_server && service.entries.is_empty())?;
    Some(Value {
        unseen: service.unseen.clone(),
        ..Value::default()
    })
}

/// Another package's service is a blind spot, but for tonic's own, such as reflection.
fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    _: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    let ("add_service" | "add_optional_service", [service]) = (call.name, &call.arguments[..])
    else {
        return None;
    };
    let mut foreign = service.clone();
    foreign.unseen.retain(|unseen| matches!(&unseen.source, UnseenSource::OtherPackage(package) if !TONIC.owns(package) && package != "tower"));
    let blind = interpreter.blind_spots(&foreign);
    interpreter.mark(&blind, |entry| entry.path = None);
    Some(())
}
