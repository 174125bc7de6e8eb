//! The inputs of cases: one definition that describes a value, builds it, and recognises it.

mod build;
mod describe;
mod doubt;
mod measure;
#[cfg_attr(not(feature = "patterns"), path = "without_patterns.rs")]
mod pattern;
#[cfg(feature = "recognise")]
mod recognise;
mod sample;
#[cfg(all(test, feature = "recognise"))]
mod tests;
mod text;
mod time;

use serde::{Deserialize, Serialize};

pub use self::build::Concrete;
#[cfg(feature = "recognise")]
pub use self::recognise::{Sent, SentRequest};
pub use self::sample::{Unbuilt, place, sample, sample_nth, sample_part};
use self::text::TextForm;
pub use self::text::{is_countable, matches_patterns};
use crate::operation::{
    Collection, IdForm, Numeric, Param, ParamKind, Source, Spelling, TextFormat, TimeForm,
};

/// What a case sends. It is a recipe: the param that it is applied to supplies type and bounds.
///
/// ```
/// use adversarial_model::input::Input;
/// use adversarial_model::operation::{Operation, Param};
///
/// let operation = Operation::new("list_contacts").param(Param::collection("ids").max(400));
/// let ids = &operation.params[0];
/// assert_eq!(Input::OverMax.describe(&operation, Some(ids)), "ids with 401 items");
///
/// let built: Vec<u64> = Input::OverMax.build(&operation, ids)?.deserialize()?;
/// assert_eq!(built.len(), 401);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    /// The least value or length that is allowed.
    AtMin,
    /// Just under that.
    UnderMin,
    /// The greatest value or length that is allowed.
    AtMax,
    /// Just over that.
    OverMax,
    /// The greatest number of the type, or a length far beyond honest use.
    Huge,
    /// No items, characters or bytes.
    Empty,
    /// One item.
    Single,
    /// The same item twice.
    Duplicates,
    /// 0.
    Zero,
    /// -1.
    Negative,
    /// NaN.
    NonFinite,
    /// Text in place of a number.
    WrongType,
    /// Only white space.
    Blank,
    /// Multi-byte characters, across the limit where there is one.
    Unicode,
    /// Bytes that are not ASCII, in a header.
    NonAscii,
    /// Text with a NUL in it.
    Nul,
    /// Text that SQL, HTML and templates would each take for syntax.
    Injection,
    /// A path that climbs out of its folder.
    Traversal,
    /// `true`.
    True,
    /// `false`.
    False,
    /// A variant that the enum does not have.
    UnknownVariant,
    /// The param is left out.
    Absent,
    /// An explicit null.
    Null,
    /// Text that does not have the form of the id, address or the like.
    Malformed,
    /// A well-formed id that names nothing.
    Nonexistent,
    /// A URL that runs script.
    UrlScheme,
    /// A URL that points at the server itself.
    InternalUrl,
    /// An instant whose offset puts it on another day than in UTC.
    NonUtc,
    /// The last time that the format can hold.
    Extreme,
    /// Content that stops midway.
    Truncated,
    /// This text, read as a number or a boolean where the param is one.
    Literal(String),

    /// One request with 0, and one with the param left out.
    ZeroVsAbsent,
    /// A list with one of the caller's ids and one of another tenant's.
    MixedTenant,
    /// The id of an object that was deleted.
    Deleted,
    /// The id of another tenant's object.
    WrongTenant,
    /// The id of an object that lies within another parent.
    WrongParent,
    /// The caller's own id.
    SelfTarget,
    /// The id of an object that others refer to.
    HasChildren,
    /// A value that another object holds.
    Taken,
    /// Whatever the scan cannot see into.
    Unresolved,

    /// A valid request with no credentials.
    Anonymous,
    /// A valid request with credentials that were never issued.
    BadCredentials,
    /// A valid request from a caller who lacks the role.
    WrongRole,
    /// A valid request that another site's page makes the caller's browser send.
    CrossSite,
    /// The same request twice in a row.
    DoubleSubmit,
    /// The same request twice at once.
    ConcurrentSubmit,
    /// A valid request, during which a later step fails.
    PartialFailure,
    /// A valid body with the member [`Input::EXTRA_FIELD`] added, set to `true`.
    ExtraField,
    /// A request with every optional field left out.
    AllAbsent,
    /// A list of nulls in place of the body's JSON object.
    WrongShape,
    /// An update to the values that the object has.
    Unchanged,
    /// A create with every optional field left out, and then every read of what it made.
    Minimal,
    /// A valid request on an object in a state that does not allow it.
    WrongState,
    /// The same request again, under the same key.
    ReplaySame,
    /// Another request under the same key.
    ReplayChanged,
    /// The same request again, after its object was deleted.
    ReplayDeleted,
    /// The same request and key from another caller.
    ReplayOtherCaller,

    /// Whatever the generator's scenario says.
    #[default]
    Scenario,
}

/// What an input acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// One param.
    Param,
    /// The whole request, or a series of them.
    Operation,
    /// Whichever its generator selects.
    Either,
}

impl Input {
    /// The member that [`Input::ExtraField`] adds.
    pub const EXTRA_FIELD: &str = "is_admin";

    /// What it acts on.
    pub fn scope(&self) -> Scope {
        match self {
            Self::Scenario => Scope::Either,
            Self::Anonymous
            | Self::BadCredentials
            | Self::WrongRole
            | Self::CrossSite
            | Self::DoubleSubmit
            | Self::ConcurrentSubmit
            | Self::PartialFailure
            | Self::ExtraField
            | Self::AllAbsent
            | Self::WrongShape
            | Self::Unchanged
            | Self::Minimal
            | Self::WrongState
            | Self::ReplaySame
            | Self::ReplayChanged
            | Self::ReplayDeleted
            | Self::ReplayOtherCaller => Scope::Operation,
            _ => Scope::Param,
        }
    }

    /// Whether it is worked out from a `min` or a `max`.
    pub fn is_from_bound(&self) -> bool {
        matches!(
            self,
            Self::AtMin | Self::UnderMin | Self::AtMax | Self::OverMax
        )
    }

    /// Whether it means anything for this param: `negative` does not for a `u32`.
    pub fn fits(&self, param: &Param) -> bool {
        use ParamKind as Is;
        let kind = &param.kind;
        match self {
            Self::AtMin | Self::UnderMin | Self::AtMax | Self::OverMax | Self::Huge => {
                self.measure(param).is_some()
            }
            Self::Empty | Self::Single | Self::Zero | Self::Negative => {
                self.measure(param).is_some()
            }
            Self::Duplicates => match kind {
                Is::Collection(Collection::Array(length)) => *length > 1,
                _ => matches!(kind, Is::Collection(Collection::List)),
            },
            Self::MixedTenant => matches!(kind, Is::Collection(_)),
            Self::NonFinite => matches!(kind, Is::Number(Numeric::Float)),
            Self::WrongType => matches!(kind, Is::Number(_) | Is::Boolean),
            Self::ZeroVsAbsent => Self::Zero.fits(param),
            Self::Blank | Self::Unicode | Self::Nul | Self::Injection | Self::Traversal => {
                holds_text(param)
            }
            Self::NonAscii => param.source == Source::Header && holds_text(param),
            Self::Taken => holds_text(param),
            Self::True | Self::False => matches!(kind, Is::Boolean),
            Self::UnknownVariant => matches!(kind, Is::Enum { .. }),
            Self::Absent | Self::Null => !param.is_item(),
            Self::Malformed => {
                matches!(
                    kind,
                    Is::Identifier(_) | Is::String(Some(_)) | Is::Url | Is::Time(_)
                ) || TextForm::of(param) == TextForm::Email
            }
            Self::Nonexistent | Self::Deleted | Self::HasChildren | Self::SelfTarget => {
                matches!(kind, Is::Identifier(_))
            }
            // A declared fact can make any param stand for an object.
            Self::WrongTenant | Self::WrongParent | Self::Literal(_) | Self::Scenario => true,
            Self::UrlScheme | Self::InternalUrl => matches!(kind, Is::Url) || holds_text(param),
            Self::NonUtc => {
                let has_offset = !matches!(
                    param.reading.spelling,
                    Spelling::Count(_) | Spelling::SystemTime
                );
                has_offset && matches!(kind, Is::Time(TimeForm::Instant))
            }
            Self::Extreme => matches!(kind, Is::Time(_)),
            Self::Truncated => matches!(kind, Is::Bytes),
            Self::Unresolved => matches!(kind, Is::Unresolved(_)),
            _ => false,
        }
    }
}

/// Whether the param is a string of any length, be it text or an id.
fn holds_text(param: &Param) -> bool {
    match &param.kind {
        ParamKind::String(format) => *format != Some(TextFormat::Char),
        ParamKind::Identifier(form) => form.value == IdForm::Text,
        _ => false,
    }
}

/// The type of the number that the param is, be it a quantity or an id.
fn numeric(param: &Param) -> Option<Numeric> {
    match &param.kind {
        ParamKind::Number(numeric) => Some(*numeric),
        ParamKind::Identifier(form) => match form.value {
            IdForm::Number(numeric) => Some(numeric),
            _ => None,
        },
        _ => None,
    }
}
