//! Handlers that a project registers in a way of its own: they take extractors, and nothing
//! calls them.

use super::extractor::{self, Extractors, Role};
use adversarial_source::file::lexer::Lexer;
use adversarial_source::file::outline::Sort;
use adversarial_source::program::{Def, Type};

/// Only middleware, and code that answers for other handlers, takes one of these.
const NOT_IN_HANDLERS: [&str; 5] = [
    "Next",
    "ServiceRequest",
    "ServiceResponse",
    "Response",
    "BoxError",
];

/// Whether the signature is that of a handler.
pub fn looks_like_a_handler<'a>(extractors: &Extractors<'_, 'a>, def: Def<'a>) -> bool {
    let is_async = Lexer::new(def.head())
        .take_while(|token| token.text != "fn")
        .any(|token| token.text == "async");
    let is_free = def
        .owner()
        .is_none_or(|owner| owner.sort() == Sort::Impl && owner.trait_name().is_empty());
    let mut tokens = Lexer::new(def.head())
        .map(|token| token.text)
        .take_while(|&text| text != "-");
    // Extractors are owned values, and a receiver would have to come from somewhere.
    if !is_async
        || !is_free
        || tokens.any(|text| matches!(text, "&" | "self") || NOT_IN_HANDLERS.contains(&text))
    {
        return false;
    }
    let mut is_telling = false;
    for argument in def
        .signature()
        .iter()
        .flat_map(|signature| &signature.arguments)
    {
        let Some(written) = &argument.ty else {
            return false;
        };
        let ty = extractors.code.type_of(written, def, &[]);
        match extractors.role(&ty) {
            Some(Role::Input(..)) => is_telling = true,
            Some(Role::Caller(_) | Role::Plumbing) => {
                is_telling |=
                    argument.destructured || matches!(ty.name(), "State" | "Data") && answers(def)
            }
            Some(_) => {}
            None if ty.is_standard("String")
                || !matches!(ty, Type::Local(..)) && extractor::by_name(&ty).is_some() => {}
            None => return false,
        }
    }
    is_telling
}

fn answers(def: Def) -> bool {
    let returned = def
        .head()
        .split_once("->")
        .map_or("", |(_, returned)| returned);
    ["Respon", "Json", "Html", "StatusCode", "Redirect"]
        .iter()
        .any(|word| returned.contains(word))
}
