//! The parts of the configuration that generators read.

use serde::Deserialize;

use crate::labels::Severity;

/// What becomes of every case of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum KindSetting {
    /// None is derived.
    Off,
    /// Each is low.
    Low,
    /// Each is medium.
    Medium,
    /// Each is high.
    High,
    /// Each is critical.
    Critical,
}

impl KindSetting {
    /// The severity that it sets, unless it turns the kind off.
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Low => Some(Severity::Low),
            Self::Medium => Some(Severity::Medium),
            Self::High => Some(Severity::High),
            Self::Critical => Some(Severity::Critical),
        }
    }
}

/// Where the project's own generators are.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct GeneratorsConfig {
    /// Folders to read beside `adversarial/generators`: absolute, or from the workspace root.
    pub paths: Vec<String>,
}

/// Something that must always hold, for generators to select by tag.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Invariant {
    /// What scenarios call it.
    pub id: String,
    /// What must hold, in a sentence.
    pub description: Option<String>,
    /// Labels that a generator's `invariant_tags` select.
    #[serde(default)]
    pub tags: Vec<String>,
    /// The operations that it is about, where `*` stands for anything. Without any, all.
    #[serde(default)]
    pub operations: Vec<String>,
    /// The resource types that it is about, where `*` stands for anything. Without any, all.
    #[serde(default)]
    pub concepts: Vec<String>,
}
