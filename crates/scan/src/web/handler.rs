//! A handler as discovery finds it, before its inputs are read.

use crate::caller::Caller;
use adversarial_model::diagnostic::Location;
use adversarial_model::operation::Route;
use adversarial_source::file::syntax::Signature;
use adversarial_source::program::Def;

/// A function that is an operation.
#[derive(Clone)]
pub struct Handler<'a> {
    /// The function, or else the one that registers the inline handler.
    pub def: Def<'a>,
    pub inline: Option<Inline>,
    pub routes: Vec<Route>,
    pub found_by: &'static str,
    pub convention: Convention,
    /// What the middleware before it says of its caller.
    pub guards: Vec<Caller>,
}

/// A handler that is no item of a module: a closure, a nested function, or a macro's work.
#[derive(Clone)]
pub struct Inline {
    /// A closure has none, and is named after its route.
    pub name: Option<String>,
    pub is_function: bool,
    pub location: Location,
    /// `None` where it cannot be seen at all.
    pub signature: Option<Signature>,
}

/// How a function's arguments get their values.
#[derive(Clone, PartialEq)]
pub enum Convention {
    /// From other Rust code.
    Call,
    /// Each from its extractor.
    Extractors,
    /// The same, with a form where JSON would be.
    FormBody,
    /// The same, with the argument's name as the key to look up.
    NamedExtractors,
    /// By their names in the route. The others are guards.
    Rocket {
        query: Vec<String>,
        data: Option<String>,
    },
    /// As one protobuf message.
    Grpc,
}

impl<'a> Handler<'a> {
    pub fn new(
        def: Def<'a>,
        routes: Vec<Route>,
        found_by: &'static str,
        convention: Convention,
    ) -> Self {
        Self {
            def,
            inline: None,
            routes,
            found_by,
            convention,
            guards: Vec::new(),
        }
    }
}
