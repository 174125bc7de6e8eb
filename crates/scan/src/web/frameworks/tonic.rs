//! tonic, whose handlers are the methods of a generated trait.

use heck::ToSnakeCase;

use super::Framework;
use crate::web::handler::{Convention, Handler};
use adversarial_model::operation::Route;
use adversarial_source::file::lexer::Lexer;
use adversarial_source::program::{Code, Def, Type};

pub static TONIC: Framework = Framework {
    name: "tonic",
    packages: &["tonic"],
    builder: None,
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
