//! Where a variable gets its value when a generator is applied to an operation.

use heck::ToKebabCase;
use rustc_hash::FxHashSet;

use super::clue::Clue;
use super::format::{Definition, Scalar, Variable, VariableType};
use super::placeholder;

/// Something that a target can tell a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    Operation,
    Route,
    Concept,
    Action,
    Invariant,
    Role,
    States,
    Param,
    ParamType,
    Min,
    Max,
    Parent,
    Input,
    Expectation,
}

impl Binding {
    /// By the variable's type, else by its name.
    pub fn of(variable: &Variable) -> Option<Self> {
        Some(match (variable.type_?, variable.name.as_str()) {
            (VariableType::Enum, _) => return None,
            (VariableType::InteractionId, _) => Self::Operation,
            (VariableType::ConceptId, _) => Self::Concept,
            (VariableType::InvariantId, _) => Self::Invariant,
            (VariableType::Action, _) => Self::Action,
            (_, "operation") => Self::Operation,
            (_, "route") => Self::Route,
            (_, "role") => Self::Role,
            (_, "states") => Self::States,
            (_, "param" | "parameter") => Self::Param,
            (_, "param_type") => Self::ParamType,
            (_, "min") => Self::Min,
            (_, "max") => Self::Max,
            (_, "parent") => Self::Parent,
            (_, "input") => Self::Input,
            (_, "expectation") => Self::Expectation,
            _ => return None,
        })
    }

    /// The clue of a target that has it, where not every target does.
    pub fn needs(self) -> Option<Clue> {
        match self {
            Self::Route => Some(Clue::Routed),
            Self::Role => Some(Clue::Role),
            Self::States => Some(Clue::States),
            Self::Min => Some(Clue::HasMin),
            Self::Max => Some(Clue::HasMax),
            Self::Parent => Some(Clue::Child),
            _ => None,
        }
    }

    pub fn is_about_param(self) -> bool {
        matches!(
            self,
            Self::Param | Self::ParamType | Self::Min | Self::Max | Self::Parent
        )
    }
}

impl Variable {
    /// The values that each give a case: an enum's `values`, else its examples if it has no default.
    pub(super) fn fan(&self) -> &[Scalar] {
        match self.type_ {
            Some(VariableType::Enum) if self.values.is_empty() && self.default.is_none() => {
                &self.examples
            }
            Some(VariableType::Enum) => &self.values,
            _ => &[],
        }
    }

    /// Whether it has a value before there is any target.
    pub(super) fn is_constant(&self) -> bool {
        !self.fan().is_empty() || (self.default.is_some() && Binding::of(self).is_none())
    }
}

/// One value for each variable that fans out, by its name.
pub(super) type Choices = Vec<(String, String)>;

impl Definition {
    /// The variables that some placeholder stands for.
    pub(super) fn used_variables(&self) -> Vec<&Variable> {
        let mut used = FxHashSet::default();
        self.visit_patterns(|_, text| used.extend(placeholder::names(text).map(String::from)));
        self.variables
            .iter()
            .filter(|variable| used.contains(&variable.name))
            .collect()
    }

    /// The variables that neither a target nor a default can fill, so that there are no cases.
    pub(super) fn unbound_variables(&self) -> Vec<&str> {
        let unbound = self.used_variables().into_iter();
        let unbound = unbound.filter(|it| !it.is_constant() && Binding::of(it).is_none());
        unbound.map(|variable| variable.name.as_str()).collect()
    }
}

/// Every way to choose a value for each of the variables that fan out.
pub(super) fn fan_out(variables: &[&Variable]) -> Vec<Choices> {
    let mut all = vec![Choices::new()];
    for variable in variables
        .iter()
        .filter(|variable| !variable.fan().is_empty())
    {
        let with_each = |choices: &Choices| {
            let with = |value: &Scalar| {
                [&choices[..], &[(variable.name.clone(), value.0.clone())]].concat()
            };
            variable.fan().iter().map(with).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(with_each).collect();
    }
    all
}

/// A value as part of a kind's name.
pub(super) fn slug(value: &str) -> String {
    let sign = if value.starts_with('-') { "minus-" } else { "" };
    format!("{sign}{}", value.to_kebab_case())
}
