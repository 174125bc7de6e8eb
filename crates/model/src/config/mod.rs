//! `adversarial.toml`, at the workspace root.

mod date;
mod gate;
mod generators;
mod plan;
mod scan;
mod service;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use serde::Deserialize;

pub use self::date::{Date, DateError};
pub use self::gate::*;
pub use self::generators::*;
pub use self::plan::*;
pub use self::scan::*;
pub use self::service::*;
use crate::diagnostic::{Diagnostic, Location};
use crate::overlay::Overlay;
use crate::spans::TomlSpans;

/// The file's name.
pub const FILE: &str = "adversarial.toml";

const SIZE_LIMIT: u64 = 16 << 20;

/// The configuration of cargo adversarial. Every key is optional, and unknown keys are errors.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Whether web handlers are found with no annotation. On by default.
    pub discover: Option<bool>,
    /// What fails `check`.
    pub gate: GateConfig,
    /// Cases that are set aside.
    #[serde(rename = "waiver")]
    pub waivers: Vec<Waiver>,
    /// Facts per operation, by any unique suffix of its path.
    pub operations: BTreeMap<String, OperationFacts>,
    /// Facts that hold wherever a type is used, by any suffix of its path.
    pub types: BTreeMap<String, TypeFacts>,
    /// What the project's own extractors give, by any suffix of their path.
    pub extractors: BTreeMap<String, ExtractorRole>,
    /// The project's own attributes and handler traits.
    pub attributes: Attributes,
    /// How the project's tests are run, where that is not plain `cargo test --workspace`.
    pub tests: TestBuild,
    /// Where tests in other languages make claims.
    pub claims: Claims,
    /// Kinds that are turned off, or given another severity.
    pub kinds: BTreeMap<String, KindSetting>,
    /// Where the project's own generators are.
    pub generators: GeneratorsConfig,
    /// What must always hold, for generators to select by tag.
    #[serde(rename = "invariant")]
    pub invariants: Vec<Invariant>,
    /// The policy of frozen plans.
    pub plan: PlanConfig,
    /// How `run` starts the service.
    pub service: Option<ServiceConfig>,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    spans: OnceLock<TomlSpans>,
}

impl Config {
    /// Reads the configuration of the workspace at `root`. Without a file, all is default.
    pub fn load(root: &Path) -> Result<Self, Diagnostic> {
        Self::load_through(&Overlay::default(), root)
    }

    /// The same, where the file may be an unsaved buffer.
    pub fn load_through(overlay: &Overlay, root: &Path) -> Result<Self, Diagnostic> {
        match overlay.read(&root.join(FILE), SIZE_LIMIT) {
            Ok(text) => Self::parse(text),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(Diagnostic::fatal(
                "config",
                format!("cannot read {FILE}: {error}"),
            )),
        }
    }

    /// Reads a configuration from its text.
    #[cfg_attr(test, adversarial_macros::adversarial_operation)]
    pub fn parse(text: String) -> Result<Self, Diagnostic> {
        match toml::from_str(&text) {
            Ok(config) => Ok(Self { text, ..config }),
            Err(error) => Err(Diagnostic::fatal("config", error.message())
                .at(Location::in_text(
                    FILE,
                    &text,
                    error.span().unwrap_or_default(),
                ))
                .help("docs/configuration.md lists every key")),
        }
    }

    /// The place of the key or item at `path`, such as `["kinds", "huge"]`, for a message about it.
    pub fn location(&self, path: &[&str]) -> Location {
        Location::in_text(FILE, &self.text, self.spans().find(path))
    }

    /// The same for a key of `[plan]`, which may stand in any of its tables.
    pub fn location_of(&self, key: &str) -> Location {
        Location::in_text(FILE, &self.text, self.spans().find_within("plan", key))
    }

    fn spans(&self) -> &TomlSpans {
        self.spans.get_or_init(|| TomlSpans::of(&self.text))
    }
}
