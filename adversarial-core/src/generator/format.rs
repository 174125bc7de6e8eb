//! The generator file, as it is written in YAML or TOML.
//!
//! Required keys have defaults here, so that validation can report every missing one at once.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer, Visitor};
use serde::{Deserialize, Serialize};

use super::clue::{Clue, Clues};
use super::scenario::Template;
use crate::input::Input;
use crate::oracle::Oracle;
use adversarial_model::labels::{Class, Severity, Strategy};

/// The most bytes that a generator file may have.
pub(super) const SIZE_LIMIT: u64 = 256 << 10;

/// A reusable pattern for a test.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    /// `GEN-STRATEGY-001`.
    pub id: String,
    /// One line on what it tests.
    pub name: String,
    /// Its line of attack.
    pub strategy: Option<Strategy>,
    /// What goes wrong without the test: the rationale of cases that word none of their own.
    pub description: String,
    /// The scenario, with placeholders.
    pub template: Template,
    /// What the placeholders stand for.
    pub variables: Vec<Variable>,
    /// The targets that it is meant for.
    pub applicable_to: Applicability,
    /// What it produces. Without any, a scenario.
    pub outputs: Vec<String>,
    /// Values to try it with.
    pub examples: Vec<Example>,
    /// The ids of generators to read with it.
    pub related: Vec<String>,
    /// Where it stands in its life.
    pub status: Status,
    /// The id of the built-in generator whose place it takes once it is active.
    pub replaces: Option<String>,
    /// The cases that it gives. Without any, one case per target that follows the scenario.
    pub cases: Vec<CaseEntry>,
}

impl Definition {
    /// The variable of this name.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    /// Visits each text that may hold placeholders, with the top-level key that it is under.
    pub(super) fn visit_patterns(&self, mut visit: impl FnMut(&'static str, &str)) {
        self.template.visit(|text| visit("template", text));
        for entry in &self.cases {
            let texts = [&entry.expectation, &entry.rationale].into_iter().flatten();
            texts
                .chain(entry.literal())
                .for_each(|text| visit("cases", text));
        }
    }
}

/// Where a generator stands in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    /// Being written.
    #[default]
    Draft,
    /// Waiting for a second reader.
    Review,
    /// Agreed on, and not yet in force.
    Planned,
    /// In force: only its cases can fail the gate.
    Active,
    /// On its way out.
    Deprecated,
    /// Kept for the record: it gives no cases.
    Archived,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a placeholder stands for.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variable {
    /// What stands between the braces.
    pub name: String,
    /// What it holds.
    #[serde(rename = "type")]
    pub type_: Option<VariableType>,
    /// What it means.
    pub description: String,
    /// Its value where nothing else gives one.
    pub default: Option<Scalar>,
    /// Values that it might have.
    pub examples: Vec<Scalar>,
    /// For an enum, every value that it can have.
    pub values: Vec<Scalar>,
}

/// What a variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VariableType {
    /// A type of resource.
    ConceptId,
    /// An operation.
    InteractionId,
    /// An invariant from the configuration.
    InvariantId,
    /// What is done to the resource.
    Action,
    /// Who does it.
    Actor,
    /// Any text.
    String,
    /// A number.
    Number,
    /// `true` or `false`.
    Boolean,
    /// One of several values, each of which gives a case of its own.
    Enum,
}

/// Text, which may be written as a bare number or boolean.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scalar(pub String);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct AsText;

        macro_rules! as_text {
            ($($method:ident($type:ty)),*) => {$(
                fn $method<E>(self, value: $type) -> Result<Scalar, E> {
                    Ok(Scalar(value.to_string()))
                }
            )*};
        }

        impl Visitor<'_> for AsText {
            type Value = Scalar;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text, a number or a boolean")
            }

            as_text!(visit_str(&str), visit_i64(i64), visit_u64(u64));
            as_text!(visit_f64(f64), visit_bool(bool));
        }

        deserializer.deserialize_string(AsText)
    }
}

/// Which targets a generator is for. Every key that is given must hold.
///
/// Of a list, one entry must match, except in `has_params` and `when`, where all must.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Applicability {
    /// Operations.
    pub interactions: Vec<String>,
    /// The types of resource that an operation acts on.
    pub concepts: Vec<String>,
    /// Tags of an invariant that is about the operation.
    pub invariant_tags: Vec<String>,
    /// Whether the operation must name two objects.
    pub requires_relationships: bool,
    /// Tags of the operation.
    pub tags: Vec<String>,
    /// HTTP methods of the operation.
    pub methods: Vec<String>,
    /// Params that the operation must have.
    pub has_params: Vec<String>,
    /// Kinds of the param.
    pub param_kinds: Clues,
    /// Names of the param.
    pub param_names: Vec<String>,
    /// Types of the param.
    pub param_types: Vec<String>,
    /// Clues that must all hold.
    pub when: Clues,
    /// Clues of which none may hold.
    pub unless: Clues,
}

impl Applicability {
    /// Whether it says anything about a param.
    pub(super) fn selects_params(&self) -> bool {
        !(self.param_names.is_empty() && self.param_types.is_empty())
            || (self.param_kinds | self.when | self.unless)
                .iter()
                .any(Clue::is_about_param)
    }
}

/// Values to try a generator with.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Example {
    /// What it shows.
    pub name: String,
    /// A value for each variable that has no default.
    pub variables: BTreeMap<String, Scalar>,
    /// The name of the scenario that results.
    pub produces: Option<String>,
    /// Anything else worth knowing.
    pub notes: Option<String>,
}

/// One kind of case. Of several entries with one kind, the first that applies is used.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseEntry {
    /// The last part of the case's id.
    pub kind: String,
    /// Who would send the input.
    pub class: Class,
    /// Its severity where no rank applies.
    pub severity: Severity,
    /// What is sent.
    #[serde(default)]
    pub input: Input,
    /// What should come of it.
    #[serde(default)]
    pub oracle: Oracle,
    /// Clues that must all hold.
    #[serde(default)]
    pub when: Clues,
    /// Clues of which none may hold.
    #[serde(default)]
    pub unless: Clues,
    /// Other severities, of which the first that applies is used.
    #[serde(default)]
    pub ranks: Vec<Rank>,
    /// The right outcome in words.
    pub expectation: Option<String>,
    /// What goes wrong without the test.
    pub rationale: Option<String>,
}

impl CaseEntry {
    /// The text of its input, where that is written out.
    pub(super) fn literal(&self) -> Option<&String> {
        match &self.input {
            Input::Literal(text) => Some(text),
            _ => None,
        }
    }

    /// Every clue that it mentions.
    pub(super) fn clues(&self) -> Clues {
        let own = self.when | self.unless;
        self.ranks
            .iter()
            .fold(own, |clues, rank| clues | rank.when | rank.unless)
    }
}

/// The severity of a case in one situation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rank {
    /// The severity.
    pub severity: Severity,
    /// Clues that must all hold.
    #[serde(default)]
    pub when: Clues,
    /// Clues of which none may hold.
    #[serde(default)]
    pub unless: Clues,
}
