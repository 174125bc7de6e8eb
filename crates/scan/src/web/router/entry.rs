//! A handler on its way into a router.

use std::rc::Rc;

use super::text::Start;
use crate::caller::Caller;
use crate::web::handler::{Convention, Handler, Inline, Stated};
use adversarial_model::operation::Route;
use adversarial_source::file::syntax::Signature;
use adversarial_source::program::{Def, Type};

/// A handler, with as much of its route as is known so far.
#[derive(Clone)]
pub struct Entry<'a> {
    /// Some frameworks put the route together before they name the handler.
    pub target: Option<Target<'a>>,
    pub framework: &'static str,
    pub convention: &'static Convention,
    pub method: String,
    /// `None` until it is given one, as `get(handler)` is by `.route(path, ..)`.
    pub path: Option<String>,
    /// What stands before the path.
    pub start: Start,
    /// It is served only once an application takes it.
    pub needs_mount: bool,
    pub guards: Vec<Caller>,
    pub stated: Vec<Stated<'a>>,
    /// How many values the route hands to its handler.
    pub extracted: usize,
    pub patterns: Vec<(String, String)>,
    /// Of the routes that match a request, the one that was registered first serves it.
    pub is_ordered: bool,
    /// It serves what no route matches.
    pub is_fallback: bool,
    /// It counts only once it has a path, since the call that made it may be no framework's.
    pub is_guess: bool,
    /// A copy of it, further along, stands in its place.
    pub replaced: bool,
}

#[derive(Clone)]
pub enum Target<'a> {
    /// A function with its type arguments, or a type whose methods are handlers.
    Item(Def<'a>, Rc<[Type<'a>]>),
    /// It is written, or named, within this function.
    Inline(Def<'a>, Rc<Inline>),
}

impl<'a> Target<'a> {
    pub fn item(&self) -> Option<Def<'a>> {
        match self {
            Self::Item(def, _) => Some(*def),
            Self::Inline(..) => None,
        }
    }

    /// The item, or the function around an inline one.
    pub fn def(&self) -> Def<'a> {
        let (Self::Item(def, _) | Self::Inline(def, _)) = self;
        *def
    }

    pub fn signature(&self) -> Option<&Signature> {
        match self {
            Self::Item(def, _) => def.signature(),
            Self::Inline(_, inline) => inline.signature.as_ref(),
        }
    }
}

impl PartialEq for Target<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Item(def, types), Self::Item(other, others)) => {
                def == other
                    && types
                        .iter()
                        .map(Type::name)
                        .eq(others.iter().map(Type::name))
            }
            (Self::Inline(_, inline), Self::Inline(_, other)) => Rc::ptr_eq(inline, other),
            _ => false,
        }
    }
}

impl<'a> Entry<'a> {
    pub fn is_blind(&self) -> bool {
        matches!(&self.target, Some(Target::Inline(_, inline)) if inline.signature.is_none())
    }

    /// What a copy of it costs, in steps.
    pub fn weight(&self) -> usize {
        let path = self.path.as_ref().map_or(0, String::len);
        4 + path / 32 + self.guards.len() + self.stated.len() + self.patterns.len()
    }

    /// The handler, unless a copy stands in its place.
    pub fn into_handler(self, may_be_nested: bool) -> Option<Handler<'a>> {
        let target = self
            .target
            .filter(|_| !self.replaced && (self.path.is_some() || !self.is_guess))?;
        let unknown_prefix = self.start != Start::Nothing || self.needs_mount || may_be_nested;
        let route = self.path.map(|path| Route {
            path: if path.is_empty() && !unknown_prefix {
                "/".into()
            } else {
                path
            },
            method: self.method,
            unknown_prefix,
        });
        let mut handler = Handler {
            framework: self.framework,
            guards: self.guards,
            stated: self.stated,
            patterns: self.patterns,
            ..Handler::new(
                target.def(),
                Vec::from_iter(route),
                "its registration with a router",
                self.convention.clone(),
            )
        };
        match target {
            Target::Item(_, generics) => handler.generics = generics.to_vec(),
            Target::Inline(_, inline) => handler.inline = Some((*inline).clone()),
        }
        Some(handler)
    }
}
