//! The parts of the configuration that decide what fails the gate.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::date::Date;
use super::{Config, FILE};
use crate::diagnostic::Location;
use crate::labels::Severity;
use crate::{IdPattern, text};

/// What fails `check`.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct GateConfig {
    /// The least severity at which a case needs a test. `high` by default.
    pub deny: Severity,
}

impl Default for GateConfig {
    fn default() -> Self {
        Self {
            deny: Severity::High,
        }
    }
}

/// Cases that are set aside, and why.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// `operation/param/kind`, where `*` stands for any run of characters.
    #[serde(deserialize_with = "id")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    id: Spanned<IdPattern>,
    /// Why these cases need no test.
    #[serde(deserialize_with = "reason")]
    #[cfg_attr(feature = "schema", schemars(length(min = 1)))]
    pub reason: String,
    /// The last day, in UTC, on which it waives: `2030-01-31`.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub until: Option<Date>,
}

impl Waiver {
    /// The cases that it is about.
    pub fn id(&self) -> &IdPattern {
        self.id.get_ref()
    }

    /// The last day of a waiver that no longer waives.
    pub fn expired(&self, today: Date) -> Option<Date> {
        self.until.filter(|&until| until < today)
    }
}

impl Config {
    /// Each waiver, with the line of its id.
    pub fn located_waivers(&self) -> impl Iterator<Item = (&Waiver, Location)> {
        self.waivers.iter().scan((0, 1), |(counted, line), waiver| {
            let start = waiver.id.span().start;
            let between = self
                .text
                .as_bytes()
                .get(*counted..start)
                .unwrap_or_default();
            *line += text::line_at(between, between.len()) - 1;
            *counted = start;
            Some((waiver, Location::new(FILE, *line)))
        })
    }
}

fn id<'de, D: Deserializer<'de>>(from: D) -> Result<Spanned<IdPattern>, D::Error> {
    let text = Spanned::<String>::deserialize(from)?;
    Ok(Spanned::new(
        text.span(),
        text.get_ref().parse().map_err(Error::custom)?,
    ))
}

fn reason<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let reason = String::deserialize(from)?;
    if reason.trim().is_empty() {
        return Err(Error::custom("a waiver needs a reason"));
    }
    Ok(reason)
}
