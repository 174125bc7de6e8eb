//! The three closed sets that cases are sorted by.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

/// Defines an enum that is read and printed by the same names in files, flags and reports.
macro_rules! label {
    ($(#[$doc:meta])* $label:ident { $(#[doc = $meaning:literal] $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub enum $label {
            $(#[doc = $meaning] #[serde(rename = $name)] $variant,)*
        }

        impl $label {
            /// Every one, in ascending order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// What it means, in a sentence.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => $meaning.trim_start(),)*
                }
            }

            /// Its name in files, flags and reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl fmt::Display for $label {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $label {
            type Err = serde::de::value::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::deserialize(name.into_deserializer())
            }
        }
    };
}

label! {
    /// How much a missing test matters. The greater is the worse.
    Severity {
        /// The framework or the type does most of the work.
        Low = "low",
        /// Worth a test once the worse gaps are closed.
        Medium = "medium",
        /// A common way for operations of this shape to break.
        High = "high",
        /// A fault here breaks a guarantee that the project declared.
        Critical = "critical",
    }
}

label! {
    /// Who would send the input.
    Class {
        /// An honest caller, at the rim of what is allowed.
        Edge = "edge",
        /// A careless caller.
        Misuse = "misuse",
        /// A hostile caller.
        Abuse = "abuse",
    }
}

label! {
    /// The line of attack that a generator takes.
    Strategy {
        /// Values at and around the limits.
        Boundary = "boundary",
        /// A valid input, altered.
        Mutation = "mutation",
        /// References to objects that are not the caller's.
        Idor = "idor",
        /// Acting above the caller's rank.
        PrivilegeEscalation = "privilege_escalation",
        /// Acting on an object in the wrong state.
        StateTransition = "state_transition",
        /// Requests that overlap in time.
        RaceCondition = "race_condition",
        /// Data that could be taken for code.
        Injection = "injection",
        /// Going around a check.
        Bypass = "bypass",
        /// Using up a resource.
        Denial = "denial",
        /// One type or field taken for another.
        Confusion = "confusion",
        /// A request that is sent again.
        Replay = "replay",
        /// A request made in another's name.
        Forgery = "forgery",
    }
}
