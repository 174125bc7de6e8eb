//! A handler as discovery finds it, before its inputs are read.

use crate::caller::Caller;
use adversarial_model::diagnostic::Location;
use adversarial_model::operation::{Route, Source, Transport};
use adversarial_source::file::syntax::Signature;
use adversarial_source::program::{Def, Type};

/// A function that is an operation.
#[derive(Clone)]
pub struct Handler<'a> {
    /// The function, or else the one that registers the inline handler.
    pub def: Def<'a>,
    pub inline: Option<Inline>,
    pub routes: Vec<Route>,
    pub found_by: &'static str,
    /// The name of its framework, if it has one.
    pub framework: &'static str,
    pub convention: Convention,
    /// What the middleware before it says of its caller.
    pub guards: Vec<Caller>,
    /// The type that a router names it by, where that is not the function itself.
    pub mounted_as: Option<Def<'a>>,
    /// What its type parameters stand for where it is registered.
    pub generics: Vec<Type<'a>>,
    /// What tells this use of a generic function from its others.
    pub instance: String,
    pub stated: Vec<Stated<'a>>,
    /// Placeholders of its path, each with the regular expression that it must match.
    pub patterns: Vec<(String, String)>,
    /// Its place among the routes, where the first that matches serves a request.
    pub rank: Option<u32>,
    /// Whether it changes state, where its attribute or its impl says so.
    pub mutates: Option<(bool, &'static str)>,
}

/// What is mounted and is no item of a module: a closure, a nested function, or a blind spot.
#[derive(Clone)]
pub struct Inline {
    /// A closure has none, and is named after its route.
    pub name: Option<String>,
    pub is_function: bool,
    pub location: Location,
    /// `None` where it cannot be seen at all.
    pub signature: Option<Signature>,
    /// Tells apart the routers out of sight that one function mounts.
    pub nth_unseen: Option<usize>,
}

/// An input that the route states, and not the type of an argument.
#[derive(Clone)]
pub struct Stated<'a> {
    pub source: Source,
    /// Its name in that part of the request. Without one, it is the whole part.
    pub key: Option<String>,
    pub content: Content<'a>,
    pub optional: bool,
    /// The argument of the handler that gets it.
    pub position: Option<usize>,
}

#[derive(Clone)]
pub enum Content<'a> {
    Typed(Type<'a>),
    /// Its type is that of the argument which gets it.
    Inferred,
    Unparsed,
    /// The route matches no other value.
    Exactly(String),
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
    /// The same, and poem-openapi parses them.
    OpenApiExtractors,
    /// By their names in the route. The others are guards.
    Rocket {
        query: Vec<String>,
        data: Option<String>,
    },
    /// From the route, which [states](Stated) them all.
    Stated,
    /// As one protobuf message.
    Grpc,
    /// From a remote caller, each by its name. The framework fills those at these positions.
    Remote {
        transport: Transport,
        supplied: Vec<usize>,
    },
    /// From a framework that the scan does not know.
    Unknown,
}

impl Convention {
    pub fn transport(&self) -> Transport {
        match self {
            Self::Call => Transport::Call,
            Self::Grpc => Transport::Grpc,
            Self::Remote { transport, .. } => *transport,
            _ => Transport::Http,
        }
    }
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
            framework: "",
            convention,
            guards: Vec::new(),
            mounted_as: None,
            generics: Vec::new(),
            instance: String::new(),
            stated: Vec::new(),
            patterns: Vec::new(),
            rank: None,
            mutates: None,
        }
    }

    /// `None` for a blind spot.
    pub fn signature(&self) -> Option<&Signature> {
        match &self.inline {
            Some(inline) => inline.signature.as_ref(),
            None => self.def.signature(),
        }
    }

    /// What each type parameter of its impl and of itself stands for.
    pub fn bindings(&self) -> Vec<(&str, Type<'a>)> {
        let (of_impl, own) = match &self.inline {
            Some(_) => (
                &[][..],
                self.signature()
                    .map_or(&[][..], |signature| &signature.generics),
            ),
            None => self.def.type_parameters(),
        };
        let names = of_impl.iter().chain(own);
        let bound = |position: usize, name| {
            self.generics
                .get(position)
                .cloned()
                .unwrap_or_else(|| Type::unknown(name))
        };
        names
            .enumerate()
            .map(|(position, (name, _))| (name.as_str(), bound(position, name)))
            .collect()
    }
}
