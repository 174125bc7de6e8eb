//! Kinds: a generator's entries, made ready to apply to many targets.

use std::sync::Arc;

use super::bind::{Binding, Choices, fan_out, slug};
use super::clue::{Clue, Clues};
use super::file::Generator;
use super::format::{CaseEntry, Definition, Status};
use super::{inspect, placeholder, select};
use crate::config::Invariant;
use crate::input::{Input, Scope};
use crate::operation::Operation;
use crate::oracle::Oracle;
use adversarial_model::labels::{Class, Severity, Strategy};

/// What the cases of one entry of a generator share.
#[derive(Debug)]
pub struct Kind {
    /// The last part of a case's id.
    pub name: Arc<str>,
    /// Who would send the input.
    pub class: Class,
    /// Its generator's strategy.
    pub strategy: Strategy,
    /// Its generator's id.
    pub generator: Arc<str>,
    /// What is sent.
    pub input: Input,
    /// What should come of it.
    pub oracle: Oracle,
    /// Whether its generator is `ACTIVE`.
    pub gates: bool,
    pub(super) source: Arc<Generator>,
    pub(super) entry: CaseEntry,
    pub(super) choices: Choices,
    /// The declared invariants that its generator selects.
    pub(super) invariants: Arc<[Invariant]>,
    /// The severity that the configuration gives all its cases.
    pub(super) configured: Option<Severity>,
    pub(super) is_about_param: bool,
    pub(super) needs_invariant: bool,
    pub(super) when: Clues,
    pub(super) unless: Clues,
}

impl Definition {
    /// Its `cases`, or else the one entry that follows its scenario.
    pub(super) fn entries(&self) -> Vec<CaseEntry> {
        if !self.cases.is_empty() {
            return self.cases.clone();
        }
        let (class, severity) = match self.strategy {
            Some(Strategy::Boundary) => (Class::Edge, Severity::Medium),
            Some(Strategy::Mutation | Strategy::Confusion | Strategy::StateTransition) => {
                (Class::Misuse, Severity::Medium)
            }
            _ => (Class::Abuse, Severity::High),
        };
        vec![CaseEntry {
            kind: self.id.trim_start_matches("GEN-").to_lowercase(),
            class,
            severity,
            input: Input::Scenario,
            oracle: Oracle::Manual,
            when: Clues::default(),
            unless: Clues::default(),
            ranks: Vec::new(),
            expectation: None,
            rationale: None,
        }]
    }
}

impl CaseEntry {
    /// The name of its kind where the variables that fan out have these values.
    pub(super) fn name(&self, choices: &Choices) -> String {
        choices.iter().fold(self.kind.clone(), |name, (_, value)| {
            name + "-" + &slug(value)
        })
    }
}

impl Kind {
    /// One for each entry of a valid generator, and each value of its enums.
    pub(super) fn all_of(source: &Arc<Generator>, declared: &[Invariant]) -> Vec<Self> {
        let definition = &source.definition;
        let wanted = &definition.applicable_to;
        let variables = definition.used_variables();
        let bindings = || {
            variables
                .iter()
                .filter_map(|variable| Binding::of(variable))
        };
        let needed = variables
            .iter()
            .filter(|variable| variable.default.is_none());
        let needed: Vec<_> = needed
            .filter_map(|variable| Binding::of(variable))
            .collect();
        let mut when = wanted.when
            | needed
                .iter()
                .filter_map(|binding| binding.needs())
                .collect();
        when.add(Clue::Related, wanted.requires_relationships);
        let invariants: Arc<[_]> = select::tagged(declared, &wanted.invariant_tags).into();

        let mut kinds = Vec::new();
        for entry in definition.entries() {
            let is_about_param = match entry.input.scope() {
                Scope::Param => true,
                Scope::Operation => false,
                Scope::Either => {
                    wanted.selects_params()
                        || entry.clues().iter().any(Clue::is_about_param)
                        || bindings().any(Binding::is_about_param)
                }
            };
            for choices in fan_out(&variables) {
                let constant = |name: &str| Some(constant(definition, &choices, name)?.into());
                let literal = entry
                    .literal()
                    .map(|text| placeholder::fill(text, constant));
                kinds.push(Self {
                    name: entry.name(&choices).into(),
                    class: entry.class,
                    strategy: definition.strategy.unwrap_or(Strategy::Boundary),
                    generator: definition.id.as_str().into(),
                    input: literal.map_or_else(|| entry.input.clone(), Input::Literal),
                    oracle: entry.oracle,
                    gates: definition.status == Status::Active,
                    source: source.clone(),
                    entry: entry.clone(),
                    choices,
                    invariants: invariants.clone(),
                    configured: None,
                    is_about_param,
                    needs_invariant: needed.contains(&Binding::Invariant),
                    when: when | entry.when,
                    unless: wanted.unless | entry.unless,
                });
            }
        }
        kinds
    }

    /// Its generator's name: one line that holds for every case of the kind.
    pub fn title(&self) -> &str {
        &self.source.definition.name
    }

    /// Its generator's description, which holds for every case of the kind.
    pub fn description(&self) -> &str {
        self.source.definition.description.trim()
    }

    /// Whether its generator is one of those that come with this program.
    pub fn is_built_in(&self) -> bool {
        self.source.is_built_in
    }

    /// Whether this generator gives it.
    pub fn comes_from(&self, generator: &Generator) -> bool {
        // A replacement may keep the id of the built-in one.
        *self.generator == generator.definition.id
            && self.source.is_built_in == generator.is_built_in
    }

    /// Its severity where these clues hold, and the clues that decided it.
    pub(super) fn rank(&self, clues: Clues) -> (Severity, Clues) {
        if let Some(severity) = self.configured {
            return (severity, Clues::default());
        }
        let idle = [Clue::Unmounted, Clue::Unimplemented, Clue::Unused];
        let is_declared = [Clue::DeclaredTenantScoped, Clue::DeclaredMax];
        if let Some(why) = idle.into_iter().find(|&clue| clues.has(clue))
            && self.source.is_built_in
            && !clues.overlaps(is_declared[..].into())
        {
            return (Severity::Low, [why][..].into());
        }
        let rank = self
            .entry
            .ranks
            .iter()
            .find(|rank| clues.meets(rank.when, rank.unless));
        rank.map_or((self.entry.severity, Clues::default()), |rank| {
            (rank.severity, rank.when)
        })
    }

    pub(crate) fn reasons(
        &self,
        operation: &Operation,
        param: Option<usize>,
        setting: Clues,
    ) -> Vec<&'static str> {
        let target = inspect::targets(operation, setting)
            .into_iter()
            .find(|target| target.param == param);
        let (_, ranked_by) = self.rank(target.map(|target| target.clues).unwrap_or_default());
        let configured = self
            .configured
            .map(|_| "the configuration sets this kind's severity");
        (self.when | ranked_by)
            .iter()
            .map(Clue::phrase)
            .chain(configured)
            .collect()
    }
}

/// The value of a variable that no target gives: the chosen one, else its default.
pub(super) fn constant<'a>(
    definition: &'a Definition,
    choices: &'a Choices,
    name: &str,
) -> Option<&'a str> {
    let chosen = choices
        .iter()
        .find(|(variable, _)| variable == name)
        .map(|(_, value)| value);
    chosen
        .or_else(|| Some(&definition.variable(name)?.default.as_ref()?.0))
        .map(String::as_str)
}
