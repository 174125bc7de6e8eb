//! Filling a template with values that a person gave.

use std::collections::BTreeMap;

use super::format::{Definition, Variable, VariableType};
use super::placeholder;
use super::scenario::Scenario;
use crate::text::nearest;
use adversarial_model::sort::Order;

/// Why values do not make a scenario.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    /// These variables have neither a value nor a default.
    #[error("no value for {}", quoted(.0))]
    Missing(Vec<String>),
    /// A value was given for a name that no variable has.
    #[error("there is no variable `{name}`; the nearest is `{nearest}`")]
    Unknown {
        /// The name that was given.
        name: String,
        /// The variable that it is most like.
        nearest: String,
    },
    /// A value does not have its variable's type.
    #[error("`{name}` must be {expected}, and `{value}` is not")]
    Mistyped {
        /// The variable.
        name: String,
        /// What was given.
        value: String,
        /// What it can hold.
        expected: String,
    },
}

/// The names in backticks, with commas between.
pub(super) fn quoted(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names
        .into_iter()
        .map(|name| format!("`{name}`"))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Definition {
    /// Its scenario with these values. A value that holds `{{..}}` stays text.
    pub fn render(&self, values: &BTreeMap<&str, &str>) -> Result<Scenario, RenderError> {
        for (&name, value) in values {
            let variable = self.variable(name).ok_or_else(|| {
                let nearest = nearest(name, self.variables.iter().map(|variable| &variable.name));
                RenderError::Unknown {
                    name: name.into(),
                    nearest: nearest.cloned().unwrap_or_default(),
                }
            })?;
            variable.admit(value)?;
        }

        let value_of = |name: &str| {
            let default = || Some(self.variable(name)?.default.as_ref()?.0.as_str());
            values.get(name).copied().or_else(default)
        };
        let mut missing = Vec::new();
        self.template.visit(|text| {
            missing.extend(
                placeholder::names(text)
                    .filter(|name| value_of(name).is_none())
                    .map(String::from),
            );
        });
        if !missing.is_empty() {
            missing.order();
            missing.dedup();
            return Err(RenderError::Missing(missing));
        }
        Ok(self
            .template
            .fill(&mut |text| placeholder::fill(text, |name| value_of(name).map(Into::into))))
    }
}

impl Variable {
    /// Checks that `value` has its type.
    pub(super) fn admit(&self, value: &str) -> Result<(), RenderError> {
        let values = || self.values.iter().map(|value| value.0.as_str());
        let expected = match self.type_ {
            Some(VariableType::Number) if value.parse::<f64>().is_err() => "a number".into(),
            Some(VariableType::Boolean) if value.parse::<bool>().is_err() => {
                "`true` or `false`".into()
            }
            _ if !self.values.is_empty() && !values().any(|allowed| allowed == value) => {
                format!("one of {}", quoted(values()))
            }
            _ => return Ok(()),
        };
        Err(RenderError::Mistyped {
            name: self.name.clone(),
            value: value.into(),
            expected,
        })
    }
}
