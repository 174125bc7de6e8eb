//! Templates: the families of cases that are selected together, and what each is worth.

use std::fmt;

use serde::{Deserialize, Serialize};

use adversarial_core::case::Severity;
use adversarial_model::input::Input;
use adversarial_model::operation::{Param, ParamKind};

/// A family of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Template {
    /// Reaching an object that is not the caller's.
    Ownership,
    /// Missing or forged credentials, and missing roles.
    Callers,
    /// Objects that were deleted, or are in the wrong state.
    State,
    /// One request twice, in a row or at once.
    Repeats,
    /// Requests under one idempotency key.
    Replays,
    /// Bounds and numbers.
    Boundaries,
    /// Empty, single and repeated items.
    Collections,
    /// Params that are left out, null or added.
    Optionals,
    /// Malformed and unknown ids.
    Identifiers,
    /// Text, and every other value.
    Strings,
}

impl Template {
    /// The template of an input to this param. Without a param, `on_object` is whether the
    /// operation's route names an object.
    pub fn of(input: &Input, param: Option<&Param>, on_object: bool) -> Self {
        use Input::*;
        match (input, param.map(|param| &param.kind)) {
            (WrongTenant | WrongParent | MixedTenant, _) => Self::Ownership,
            (Anonymous, _) if on_object => Self::Ownership,
            (Anonymous | BadCredentials | WrongRole, _) => Self::Callers,
            (Deleted | WrongState | HasChildren | Taken | Unchanged, _) => Self::State,
            (DoubleSubmit | ConcurrentSubmit, _) => Self::Repeats,
            (ReplaySame | ReplayChanged | ReplayDeleted | ReplayOtherCaller, _) => Self::Replays,
            (Absent | Null | AllAbsent | ExtraField | ZeroVsAbsent | Minimal, _) => Self::Optionals,
            (_, Some(ParamKind::Identifier(_))) => Self::Identifiers,
            (AtMin | UnderMin | AtMax | OverMax, _) | (_, Some(ParamKind::Number(_))) => {
                Self::Boundaries
            }
            (_, Some(ParamKind::Collection(_))) => Self::Collections,
            _ => Self::Strings,
        }
    }

    /// Its own weight, plus that of the worst case which it decides on an operation.
    pub(crate) fn worth(self, worst_decided: Option<Severity>) -> u32 {
        let weight = match self {
            Self::Ownership => 40,
            Self::State | Self::Repeats | Self::Replays => 30,
            Self::Boundaries => 20,
            // One layer usually checks the callers of every operation alike.
            Self::Callers => 15,
            Self::Collections | Self::Optionals | Self::Identifiers | Self::Strings => 10,
        };
        weight
            + match worst_decided {
                Some(Severity::Critical) => 90,
                Some(Severity::High) => 60,
                Some(Severity::Medium) => 30,
                Some(Severity::Low) => 10,
                None => 0,
            }
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One template on one operation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// The plan's name for the operation.
    pub operation: String,
    /// The template.
    pub template: Template,
}
