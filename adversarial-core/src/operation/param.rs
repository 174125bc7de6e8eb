//! One input of an operation: its kind, its place on the wire, and what is known about it.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fact;

/// An argument, or a field of one. Nested fields are params of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    /// Rust names, with extractors transparent: `limit`, `address.zip`, `items[].qty`.
    ///
    /// The items of a list are the param `list[]`, unless they are structs.
    pub name: String,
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
    /// Other untagged variants hold a field of this name, and the first one's gives the cases.
    pub shadowed: bool,
}

impl Param {
    /// A required argument of a plain function.
    pub fn new(name: impl Into<String>, kind: ParamKind) -> Self {
        let name = name.into();
        Self {
            wire: vec![Step::Field(name.as_str().into())],
            name,
            type_name: kind.name().into(),
            kind,
            declared_as: None,
            source: Source::Argument,
            presence: Presence::Required,
            min: None,
            max: None,
            tenant_scoped: None,
            parent: None,
            idempotency_key: None,
            skip: None,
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
        Self { presence: Presence::Optional, ..self }
    }

    /// Declares its least value or length.
    pub fn min(self, min: i128) -> Self {
        Self { min: Some(Fact::declared(Number::Integer(min).into())), ..self }
    }

    /// Declares its greatest value or length.
    pub fn max(self, max: i128) -> Self {
        Self { max: Some(Fact::declared(Number::Integer(max).into())), ..self }
    }

    /// Declares that it names an object of one tenant.
    pub fn tenant_scoped(self) -> Self {
        Self { tenant_scoped: Some(Fact::declared(true)), ..self }
    }

    /// How many named fields lie above it: 0 for `limit` and `ids[]`, 1 for `items[].qty`.
    pub fn depth(&self) -> usize {
        self.name.bytes().filter(|&byte| byte == b'.').count()
    }

    /// Its own field name: `qty` for `items[].qty`, and `ids` for `ids[]`.
    pub fn field_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default().trim_end_matches("[]")
    }

    /// Whether it stands for the items of a list.
    pub fn is_item(&self) -> bool {
        self.name.ends_with("[]")
    }

    /// Its key in the request, where it has one.
    pub fn wire_name(&self) -> Option<&str> {
        self.wire.iter().rev().find_map(|step| match step {
            Step::Field(name) => Some(&**name),
            _ => None,
        })
    }
}

/// What a param holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParamKind {
    /// Several values. Its bounds count items.
    Collection(Collection),
    /// Text, perhaps of a known format. Its bounds count characters or bytes.
    String(Option<TextFormat>),
    /// A number.
    Number(Numeric),
    /// True or false.
    Boolean,
    /// The id of an object, and why it is taken for one.
    Identifier(Fact<IdForm>),
    /// One of a closed set.
    Enum {
        /// The wire names of the variants that hold no data.
        units: Arc<[Arc<str>]>,
    },
    /// A URL.
    Url,
    /// A date, a time or both.
    Time(TimeForm),
    /// A raw body, a file or a blob.
    Bytes,
    /// A struct, whose fields follow as params of their own.
    Object,
    /// Any JSON value, by design.
    Any,
    /// Something that the scan cannot see into.
    Unresolved(Blind),
}

impl ParamKind {
    /// The word for it in reports, annotations and generators.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Collection(_) => "collection",
            Self::String(_) => "string",
            Self::Number(_) => "number",
            Self::Boolean => "boolean",
            Self::Identifier(_) => "identifier",
            Self::Enum { .. } => "enum",
            Self::Url => "url",
            Self::Time(_) => "time",
            Self::Bytes => "bytes",
            Self::Object => "object",
            Self::Any => "any",
            Self::Unresolved(_) => "unresolved",
        }
    }
}

/// How a collection holds its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Collection {
    /// In order, with repeats.
    List,
    /// Without repeats.
    Set,
    /// Under keys that the sender chooses.
    Map,
    /// Exactly this many.
    Array(usize),
}

/// A format that a string must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextFormat {
    /// An email address.
    Email,
    /// An IP address.
    Ip,
    /// One character.
    Char,
    /// A password or token, held in a type that hides it.
    Secret,
    /// Something that the type parses for itself, so that not every text is valid.
    Parsed,
}

/// The values that a number's type can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Numeric {
    /// A whole number. `usize` and `isize` count as 64 bits.
    Integer {
        /// Whether it can be negative.
        signed: bool,
        /// Its width.
        bits: u8,
    },
    /// `f32` or `f64`.
    Float,
    /// An exact fraction, which has no NaN or infinity.
    Decimal,
}

impl Numeric {
    /// `i64`.
    pub const I64: Self = Self::Integer { signed: true, bits: 64 };
}

/// What an id is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IdForm {
    /// A UUID.
    Uuid,
    /// A number.
    Number(Numeric),
    /// Any string.
    Text,
    /// A type that the scan cannot see into, or that parses itself.
    Opaque,
}

/// What a time value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimeForm {
    /// A date and a time, with an offset from UTC.
    Instant,
    /// A date and a time, with no offset.
    Local,
    /// A date.
    Date,
    /// A time of day.
    Clock,
    /// A length of time.
    Duration,
}

/// Why the scan cannot see into an input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blind {
    /// The handler is made by a macro, or is a value that the scan cannot follow.
    Handler,
    /// The handler is a closure whose arguments have no types.
    Closure,
    /// The handler takes the whole request apart itself.
    HandParsed,
    /// The type is defined outside the workspace, or by a macro.
    Type(Arc<str>),
    /// Its fields lie past the depth limit, or it contains itself.
    Cut,
}

impl fmt::Display for Blind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Handler => f.write_str("the handler is not written out as a function"),
            Self::Closure => f.write_str("the handler is a closure that does not name this type"),
            Self::HandParsed => f.write_str("the handler reads the request by hand"),
            Self::Type(name) => write!(f, "`{name}` is not written out in this workspace"),
            Self::Cut => f.write_str("its fields lie past the depth limit"),
        }
    }
}

/// The part of a request that carries a param.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Presence {
    /// It must be sent.
    Required,
    /// It is an `Option`.
    Optional,
    /// A default takes its place, so the operation cannot tell.
    Defaulted,
}

/// A limit on a number, or on a length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    /// The limit itself.
    pub value: Number,
    /// The limit itself is refused. Never set for an integer, whose neighbour is used instead.
    pub exclusive: bool,
    /// A value past it is moved to it, and not refused.
    pub clamps: bool,
    /// It limits a string's bytes, and not its characters.
    pub counts_bytes: bool,
    /// The type itself cannot hold a value past it, as with `NonZeroU32`.
    pub by_type: bool,
}

impl From<Number> for Bound {
    fn from(value: Number) -> Self {
        Self { value, exclusive: false, clamps: false, counts_bytes: false, by_type: false }
    }
}

/// The value of a bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Number {
    /// A whole number.
    Integer(i128),
    /// A fraction.
    Float(f64),
}

impl Number {
    /// The nearest `f64`.
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
        }
    }
}
