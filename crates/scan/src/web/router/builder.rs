//! How a framework tells the interpreter what its builder calls do.

use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

use super::interpreter::Interpreter;
use super::value::Value;
use crate::web::path::METHODS;
use adversarial_model::operation::Route;
use adversarial_source::file::lexer::{Kind, Lexer};

/// The calls with which one framework puts routes together. Each function gives `None` for a call
/// that is not its framework's. A project's wrappers that borrow the words are read alike.
pub struct Builder {
    /// Types that hold routes.
    pub routers: &'static [&'static str],
    /// Methods that only a router has.
    pub registering: &'static [&'static str],
    /// What a call such as `get(handler)` gives.
    pub function: for<'a> fn(&mut Interpreter<'_, 'a>, &Call<'_, 'a>) -> Option<Value<'a>>,
    /// What a call such as `.route(..)` does to its receiver.
    pub method: for<'a> fn(&mut Interpreter<'_, 'a>, &mut Value<'a>, &Call<'_, 'a>) -> Option<()>,
}

/// A call of a function or a method, with its arguments worked out.
pub struct Call<'e, 'a> {
    /// The type or module before a function's name.
    pub owner: &'e str,
    pub name: &'e str,
    pub arguments: Vec<Value<'a>>,
    pub written: &'e Punctuated<Expr, Token![,]>,
}

impl Call<'_, '_> {
    /// The HTTP method of `get`, `get_with` and `any`.
    pub fn http_method(&self) -> Option<String> {
        match self
            .name
            .trim_end_matches("_with")
            .trim_end_matches("_service")
        {
            "any" => Some(Route::ANY_METHOD.into()),
            name => METHODS.contains(&name).then(|| name.to_uppercase()),
        }
    }

    /// The methods in a first argument such as `Method::GET` or `MethodFilter::GET.or(..)`.
    pub fn methods(&self) -> Vec<String> {
        let text = self.written.first().to_token_stream().to_string();
        Lexer::new(&text)
            .filter(|token| token.kind == Kind::Word)
            .filter(|word| METHODS.contains(&word.text.to_lowercase().as_str()))
            .map(|word| word.text.to_uppercase())
            .collect()
    }
}
