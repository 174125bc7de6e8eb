//! One input of an operation: its kind, its place on the wire, and what is known about it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Node;
use super::{
    Bound, Collection, Encoding, Fact, IdForm, Number, Numeric, Pairs, ParamKind, Reading,
};

/// An argument, or a field of one. Nested fields are params of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    /// Rust names, with extractors transparent: `limit`, `address.zip`, `items[].qty`.
    ///
    /// The items of a list are the param `list[]`, unless they are structs.
    pub name: String,
    /// Its place among the other params.
    pub node: Node,
    /// What it holds, seen through `Option`, aliases and newtypes.
    pub kind: ParamKind,
    /// The name of its type, without `Option` and without a path: `OrgId`, `u32`, `Vec`.
    pub type_name: Arc<str>,
    /// `path::Type::field`, for a field. Operations that share it share its gaps.
    pub declared_as: Option<Arc<str>>,
    /// The part of the request that carries it.
    pub source: Source,
    /// The way to it within that part. Empty where it is the whole part, as a raw body is.
    pub wire: Vec<Step>,
    /// Whether it may be left out.
    pub presence: Presence,
    /// How its value is read.
    pub reading: Reading,
    /// The literals that the handler compares it with, in the order of the source. For a file,
    /// they are media types. It gives no cases, and the scan fills it only on request.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compared_with: Vec<serde_json::Value>,
    /// The least value or length.
    pub min: Option<Fact<Bound>>,
    /// The greatest value or length.
    pub max: Option<Fact<Bound>>,
    /// Whether it names an object that belongs to one tenant or user.
    pub tenant_scoped: Option<Fact<bool>>,
    /// The param that names the object which this one must lie within.
    pub parent: Option<Fact<String>>,
    /// Whether it is the key by which repeats are recognised.
    pub idempotency_key: Option<Fact<bool>>,
    /// Why its cases are set aside.
    pub skip: Option<String>,
    /// Whether it is a placeholder of the route that nothing acts on.
    #[serde(skip)]
    pub is_unused: bool,
    /// Other untagged variants hold a field of this name, and the first one's gives the cases.
    pub shadowed: bool,
}

impl Param {
    /// A required argument of a plain function.
    pub fn new(name: impl Into<String>, kind: ParamKind) -> Self {
        let name = name.into();
        Self {
            wire: vec![Step::Field(name.as_str().into())],
            node: Node::named(&name),
            name,
            type_name: kind.name().into(),
            kind,
            declared_as: None,
            source: Source::Argument,
            presence: Presence::Required,
            reading: Reading::default(),
            compared_with: Vec::new(),
            min: None,
            max: None,
            tenant_scoped: None,
            parent: None,
            idempotency_key: None,
            skip: None,
            is_unused: false,
            shadowed: false,
        }
    }

    /// A list.
    pub fn collection(name: &str) -> Self {
        Self::new(name, ParamKind::Collection(Collection::List))
    }

    /// Free text.
    pub fn string(name: &str) -> Self {
        Self::new(name, ParamKind::String(None))
    }

    /// A signed 64-bit integer.
    pub fn number(name: &str) -> Self {
        Self::new(name, ParamKind::Number(Numeric::I64))
    }

    /// True or false.
    pub fn boolean(name: &str) -> Self {
        Self::new(name, ParamKind::Boolean)
    }

    /// The id of an object, held in a string.
    pub fn identifier(name: &str) -> Self {
        Self::new(name, ParamKind::Identifier(Fact::declared(IdForm::Text)))
    }

    /// Lets it be left out.
    pub fn optional(self) -> Self {
        Self {
            presence: Presence::Optional,
            ..self
        }
    }

    /// Declares its least value or length.
    pub fn min(self, min: i128) -> Self {
        Self {
            min: Some(Fact::declared(Number::Integer(min).into())),
            ..self
        }
    }

    /// Declares its greatest value or length.
    pub fn max(self, max: i128) -> Self {
        Self {
            max: Some(Fact::declared(Number::Integer(max).into())),
            ..self
        }
    }

    /// Declares that it names an object of one tenant.
    pub fn tenant_scoped(self) -> Self {
        Self {
            tenant_scoped: Some(Fact::declared(true)),
            ..self
        }
    }

    /// How many named fields lie above it: 0 for `limit` and `ids[]`, 1 for `items[].qty`.
    pub fn depth(&self) -> usize {
        self.node.depth
    }

    /// Its own field name: `qty` for `items[].qty`, and `ids` for `ids[]`.
    pub fn field_name(&self) -> &str {
        &self.node.own_name
    }

    /// Whether it stands for the items of a list.
    pub fn is_item(&self) -> bool {
        self.node.is_item
    }

    /// Its key in the request, where it has one.
    pub fn wire_name(&self) -> Option<&str> {
        self.wire.iter().rev().find_map(|step| match step {
            Step::Field(name) => Some(&**name),
            _ => None,
        })
    }
}

/// The part of a request that carries a param.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// An argument of a plain function.
    Argument,
    /// A placeholder of the route.
    Path,
    /// The query string.
    Query,
    /// A header.
    Header,
    /// A cookie.
    Cookie,
    /// A URL-encoded form.
    Form,
    /// A multipart form.
    Multipart,
    /// A JSON body.
    Json,
    /// The raw body.
    Body,
    /// A protobuf message.
    Message,
    /// Somewhere that the scan cannot tell.
    Unknown,
}

impl Source {
    /// How this part is written where nothing more is known. HTTP does not carry every part.
    pub fn usual_encoding(self) -> Option<Encoding> {
        Some(match self {
            Self::Path => Encoding::Path,
            Self::Query => Encoding::Query(Pairs::default()),
            Self::Header => Encoding::Headers,
            Self::Cookie => Encoding::Cookies,
            Self::Form => Encoding::Form(Pairs::default()),
            Self::Multipart => Encoding::Multipart(BTreeMap::new()),
            Self::Json => Encoding::json(),
            Self::Body => Encoding::bytes(),
            Self::Argument | Self::Message | Self::Unknown => return None,
        })
    }
}

/// One step of the way to a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// Into the member with this wire name.
    Field(Arc<str>),
    /// Into any item of a list, or any value of a map.
    Item,
    /// Into this position of a tuple, or to this placeholder of a route that is not known.
    Position(usize),
    /// Nowhere: what follows exists only in this variant of the enum reached so far.
    Variant {
        /// Its position among the enum's variants.
        index: usize,
        /// The member and value that select it, where the enum has a tag.
        tag: Option<(Arc<str>, Arc<str>)>,
    },
}

/// Whether a param may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Presence {
    /// It must be sent.
    Required,
    /// It is an `Option`.
    Optional,
    /// A default takes its place, so the operation cannot tell.
    Defaulted,
}
