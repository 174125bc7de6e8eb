//! Types from outside the workspace whose shape is well known.

use adversarial_model::operation::{
    Collection, Fact, IdForm, Numeric, ParamKind, Spelling, TextFormat, TimeForm,
};

pub enum Known {
    Plain(ParamKind),
    /// A time, as serde writes it.
    Time(TimeForm, Spelling),
    /// An integer that cannot be zero. `NonZero<T>` leaves the integer to its argument.
    NonZero(Option<Numeric>),
    /// It looks on the wire like its first argument.
    Wrapper,
    /// Its first argument, written as JSON.
    Json,
    /// Its first argument, with nothing filled in.
    Strict,
    /// Its first argument, or else why that could not be read.
    Fallible,
    Base64,
    Optional,
    Secret,
    Collection(Collection),
    /// It carries no data.
    Nothing,
}

/// What a package's type is. Names that only one shape goes by are known in any package,
/// since database and web crates re-export them.
pub fn lookup(package: &str, name: &str) -> Option<Known> {
    let text = |format| Known::Plain(ParamKind::String(format));
    let id = |form| {
        Known::Plain(ParamKind::Identifier(Fact::inferred(
            form,
            format!("its type is `{name}`"),
        )))
    };
    if let Some(width) = name.strip_prefix("NonZero").filter(|_| package == "std") {
        return Some(Known::NonZero(integer(&width.to_lowercase())));
    }
    if let Some(numeric) = integer(name) {
        return Some(Known::Plain(ParamKind::Number(numeric)));
    }
    Some(match (package, name) {
        ("std", "f32" | "f64") | ("serde_json", "Number") => {
            Known::Plain(ParamKind::Number(Numeric::Float))
        }
        (_, "Decimal" | "BigDecimal") => Known::Plain(ParamKind::Number(Numeric::Decimal)),
        ("std", "bool") => Known::Plain(ParamKind::Boolean),
        ("std", "char") => text(Some(TextFormat::Char)),
        (
            _,
            "String" | "str" | "PathBuf" | "Utf8PathBuf" | "SmolStr" | "CompactString"
            | "EcoString" | "SmartString" | "ArcStr" | "RawStr",
        )
        | ("std", "Path" | "OsString")
        | ("camino", "Utf8Path")
        | ("rocket", "Segments" | "FileName") => text(None),
        (_, "SecretString") | ("poem_openapi", "Password") => text(Some(TextFormat::Secret)),
        (_, "EmailAddress") | ("poem_openapi", "Email") | ("lettre", "Address") => {
            text(Some(TextFormat::Email))
        }
        ("std", "IpAddr" | "Ipv4Addr") => text(Some(TextFormat::Ip)),
        ("std", "Ipv6Addr" | "SocketAddr" | "SocketAddrV4" | "SocketAddrV6")
        | ("semver", "Version" | "VersionReq")
        | (_, "IpNet" | "Ipv4Net" | "Ipv6Net")
        | ("ipnet" | "ipnetwork" | "chrono_tz" | "mime" | "regex", _) => {
            text(Some(TextFormat::Parsed))
        }
        (_, "Uuid" | "TypedUuid") => id(IdForm::Uuid),
        (_, "Ulid") | ("bson" | "mongodb", "ObjectId") => id(IdForm::Opaque),
        (_, "Url" | "Uri") => Known::Plain(ParamKind::Url),
        (_, "Bytes" | "BytesMut" | "ByteBuf" | "TempFile" | "NamedTempFile" | "FieldData")
        | ("poem_openapi", "Upload" | "Binary") => Known::Plain(ParamKind::Bytes),
        ("poem_openapi", "Base64") => Known::Base64,
        (_, "JsonValue" | "RawValue" | "IgnoredAny")
        | ("serde_json", "Value" | "Map")
        | ("rocket" | "toml" | "serde_yaml" | "prost_types", "Value") => {
            Known::Plain(ParamKind::Any)
        }
        ("std", "Option") | (_, "MaybeUndefined") => Known::Optional,
        ("secrecy", "Secret" | "SecretBox") | ("zeroize", "Zeroizing") => Known::Secret,
        ("std", "Box" | "Arc" | "Rc" | "Cow" | "Reverse" | "Wrapping")
        | ("ordered_float", "OrderedFloat" | "NotNan")
        | ("actix_multipart", "Text")
        | ("rocket", "Form" | "LenientForm" | "Lenient" | "Capped")
        | (_, "Streaming") => Known::Wrapper,
        ("std" | "rocket", "Result") | ("rocket", "Contextual") => Known::Fallible,
        ("rocket", "Strict") => Known::Strict,
        (_, "Json" | "JsonField") => Known::Json,
        (_, "Vec" | "VecDeque" | "LinkedList" | "ThinVec") => Known::Collection(Collection::List),
        (_, "HashSet" | "BTreeSet" | "IndexSet" | "AHashSet" | "FxHashSet") => {
            Known::Collection(Collection::Set)
        }
        (_, "HashMap" | "BTreeMap" | "IndexMap" | "AHashMap" | "FxHashMap") => {
            Known::Collection(Collection::Map)
        }
        ("std", "PhantomData") | ("dropshot", "EmptyScanParams") => Known::Nothing,
        _ => return time(package, name),
    })
}

/// The time crate's types are listed with their readable form.
fn time(package: &str, name: &str) -> Option<Known> {
    use {Spelling::*, TimeForm::*};
    let (form, spelling) = match (package, name) {
        ("jiff", "DateTime") | (_, "NaiveDateTime") => (Local, Usual),
        (_, "DateTime" | "Timestamp" | "DateTimeUtc" | "DateTimeWithTimeZone") => (Instant, Usual),
        (_, "Zoned" | "ZonedDateTime") => (Instant, Zoned),
        (_, "SystemTime") => (Instant, SystemTime),
        (_, "NaiveDate") | ("jiff", "Date") => (Date, Usual),
        (_, "NaiveTime") | ("jiff", "Time") => (Clock, Usual),
        (_, "OffsetDateTime") => (Instant, Spaced),
        (_, "PrimitiveDateTime" | "PlainDateTime" | "UtcDateTime") => (Local, Spaced),
        ("time" | "rocket", "Date") => (Date, Spaced),
        ("time" | "rocket", "Time") => (Clock, Spaced),
        ("time", "Duration" | "SignedDuration") => (Duration, Spaced),
        (_, "SignedDuration") | ("jiff", "Span") => (Duration, Iso8601),
        (_, "TimeDelta") | ("chrono", "Duration") => (Duration, Tuple),
        (_, "Duration") => (Duration, Usual),
        _ => return None,
    };
    Some(Known::Time(form, spelling))
}

/// `u32` and its like.
pub fn integer(name: &str) -> Option<Numeric> {
    let (sign, width) = name
        .split_at_checked(1)
        .filter(|(sign, _)| matches!(*sign, "i" | "u"))?;
    let bits = match width {
        "size" => 64,
        "8" | "16" | "32" | "64" | "128" => width.parse().ok()?,
        _ => return None,
    };
    Some(Numeric::Integer {
        signed: sign == "i",
        bits,
    })
}
