//! How a plan writes down requests: each operation's valid one, and the terms that alter it.
//!
//! Every value is held as text, since canonical JSON would round a 64-bit number.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Behaviour, is_default};
use adversarial_exchange::{Encoding, is_secret_name};
use adversarial_model::config::Method;
use adversarial_model::operation::{Source, Step as Way};

/// The valid request of an operation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Endpoint {
    /// The operation's full path.
    pub path: String,
    /// The method.
    pub method: Method,
    /// The URL's path, with `{name}` placeholders.
    pub route: String,
    /// The outermost params.
    pub fields: Vec<Field>,
    /// How each part of the request is written, where that is not the usual way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub encodings: BTreeMap<Source, Encoding>,
    /// What a run has learned of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviour: Option<Behaviour>,
}

/// One of an operation's routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Address {
    /// The method.
    pub method: Method,
    /// The URL's path, with `{name}` placeholders.
    pub route: String,
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method.name(), self.route)
    }
}

impl Endpoint {
    /// The same request, to another route if one is given.
    pub fn at(&self, address: Option<&Address>) -> Cow<'_, Self> {
        match address.cloned() {
            Some(Address { method, route }) => Cow::Owned(Self {
                method,
                route,
                ..self.clone()
            }),
            None => Cow::Borrowed(self),
        }
    }

    /// Whether a run has learned this of it.
    pub fn is(&self, trait_of: impl Fn(&Behaviour) -> bool) -> bool {
        self.behaviour.as_ref().is_some_and(trait_of)
    }

    /// Whether its method is one that only reads.
    pub fn is_safe(&self) -> bool {
        matches!(self.method, Method::Get | Method::Head)
    }

    /// Whether no run has failed to find its valid request.
    pub fn is_usable(&self) -> bool {
        !self.is(|behaviour| behaviour.obstacle.is_some())
    }

    /// Whether a run has seen its valid request succeed, and not a second time. Even a GET that
    /// does so has changed something.
    pub fn works_once(&self) -> bool {
        self.is(|known| known.obstacle.is_none() && !known.is_repeatable)
    }

    /// Where its valid request is redirected to, if it is.
    pub fn redirect(&self) -> Option<&str> {
        self.behaviour.as_ref()?.redirect.as_deref()
    }

    /// The actor who gets through, where a run has shown that an ordinary one does not.
    pub fn special_caller(&self) -> Option<&str> {
        self.behaviour.as_ref()?.caller.as_deref()
    }

    /// Its route without the names of its placeholders.
    pub fn shape(&self) -> String {
        Self::shape_of(&self.route)
    }

    /// A route without the names of its placeholders.
    pub fn shape_of(route: &str) -> String {
        let blank = |segment| {
            if str::starts_with(segment, '{') {
                "{}"
            } else {
                segment
            }
        };
        Vec::from_iter(route.trim_end_matches('/').split('/').map(blank)).join("/")
    }

    /// The fields that the valid request holds, each before those within it.
    pub fn sent_fields(&self) -> Vec<&Field> {
        let (mut sent, mut waiting) = (Vec::new(), Vec::from_iter(self.fields.iter().rev()));
        while let Some(field) = waiting.pop() {
            if field.required {
                sent.push(field);
                if !matches!(field.valid, Valid::List(0) | Valid::Map(0)) {
                    waiting.extend(field.fields.iter().rev());
                }
            }
        }
        sent
    }

    /// The field that names what it acts on.
    pub fn subject(&self) -> Option<&Field> {
        let in_body = || {
            self.fields
                .iter()
                .find(|field| field.required && field.kind().is_some())
        };
        self.path_objects().next_back().or_else(in_body)
    }

    /// The kind of object that its route ends in.
    pub fn addressed_kind(&self) -> Option<&str> {
        let last = self
            .fields
            .iter()
            .rfind(|field| field.source == Source::Path)?;
        last.kind()
            .filter(|_| self.route.trim_end_matches('/').ends_with('}'))
    }

    /// The field of the param with this name, to be changed.
    pub fn field_mut(&mut self, param: &str) -> Option<&mut Field> {
        fn among<'a>(fields: &'a mut [Field], param: &str) -> Option<&'a mut Field> {
            let mut around = fields
                .iter_mut()
                .filter(|field| param.starts_with(&field.param));
            around.find_map(|field| match field.param == param {
                true => Some(field),
                false => among(&mut field.fields, param),
            })
        }
        among(&mut self.fields, param)
    }

    /// Every field, each before those within it.
    pub fn all_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().flat_map(Field::with_inner)
    }

    /// The field of the param with this name.
    pub fn field(&self, param: &str) -> Option<&Field> {
        self.all_fields().find(|field| field.param == param)
    }

    /// The fields of the route that name objects, from left to right.
    pub fn path_objects(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.fields
            .iter()
            .filter(|field| field.source == Source::Path && field.kind().is_some())
    }
}

/// A param, as a request carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// Its name in case ids.
    pub param: String,
    /// The part of the request that it is in.
    pub source: Source,
    /// The way to it from its parent, or from an item of its parent.
    pub way: Vec<Way>,
    /// Whether the valid request holds it.
    pub required: bool,
    /// Its value in the valid request, unless the fixture gives one.
    pub valid: Valid,
    /// The param whose value it repeats, unless a step sets it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub same_as: Option<String>,
    /// The fields within it, or within each of its items.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
}

impl Field {
    /// It, and every field within it.
    pub fn with_inner(&self) -> impl Iterator<Item = &Self> {
        let (mut first, mut waiting) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let field = first.take().or_else(|| waiting.pop())?;
            waiting.extend(field.fields.iter().rev());
            Some(field)
        })
    }

    /// Whether it, or a field within it, names an object.
    pub fn holds_objects(&self) -> bool {
        self.with_inner().any(|field| field.kind().is_some())
    }

    /// Its own name on the wire, or else its param's.
    pub fn name(&self) -> &str {
        let named = self.way.iter().rev().find_map(|way| match way {
            Way::Field(name) => Some(&**name),
            _ => None,
        });
        named.unwrap_or(&self.param)
    }

    /// Whether the body carries it.
    pub fn is_in_body(&self) -> bool {
        matches!(
            self.source,
            Source::Json | Source::Form | Source::Multipart | Source::Body
        )
    }

    /// Whether it is a value in the body that needs no object, and that a read may show.
    pub(crate) fn is_plain_content(&self) -> bool {
        self.is_in_body()
            && !self.holds_objects()
            && !is_secret_name(&self.param)
            && !matches!(self.valid, Valid::Own(_))
            && self.same_as.is_none()
    }

    /// The kind of object that it names, if it names one.
    pub fn kind(&self) -> Option<&str> {
        self.object().map(|(kind, _)| kind)
    }

    /// The kind of object that it names, and which one.
    pub fn object(&self) -> Option<(&str, &Pick)> {
        match &self.valid {
            Valid::Object { kind, pick } => Some((kind, pick)),
            _ => None,
        }
    }
}

/// A valid value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Valid {
    /// This text. Where several are needed, its last `1` counts up.
    Text(String),
    /// The first of these JSON values. Where several are needed, the next ones.
    OneOf(Vec<String>),
    /// The id of one of the caller's objects.
    Object {
        /// What the fixture calls such objects.
        kind: String,
        /// Which of them.
        pick: Pick,
    },
    /// This many items.
    List(usize),
    /// This many items, under keys.
    Map(usize),
    /// Its required fields.
    Struct,
    /// The day after the run, and then this time of day.
    Tomorrow(String),
    /// The value that the caller's account has under this name, such as their password.
    Own(String),
}

/// Which of an actor's objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pick {
    /// By position, from 0.
    Nth(usize),
    /// The first in one of these states, or else the first with no state given.
    InState(Vec<String>),
    /// The first in any other state.
    NotInState(Vec<String>),
    /// None of theirs, but the other actor's first: whom to follow, say.
    Peer,
}
