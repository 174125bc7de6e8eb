//! What a param can hold.

use super::Fact;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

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
    pub const I64: Self = Self::Integer {
        signed: true,
        bits: 64,
    };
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
    /// The handler belongs to a framework that the scan does not know.
    Framework,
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
            Self::Handler => {
                f.write_str("what is mounted here is not written out as a function in sight")
            }
            Self::Framework => {
                f.write_str("the handler is mounted in a way that the scan does not know")
            }
            Self::Closure => f.write_str("the handler is a closure that does not name this type"),
            Self::HandParsed => f.write_str("the handler reads the request by hand"),
            Self::Type(name) => write!(f, "`{name}` is not written out in this workspace"),
            Self::Cut => f.write_str("its fields lie past the depth limit"),
        }
    }
}
