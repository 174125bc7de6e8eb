//! The text of a case: its generator's patterns, filled in from its operation and param.

use std::borrow::Cow;

use super::bind::Binding;
use super::kind::{Kind, constant};
use super::scenario::{Scenario, one_line};
use super::{placeholder, select};
use crate::input::Input;
use crate::operation::{Action, Operation, Param, holds};
use crate::oracle::Oracle;

/// A kind, applied to one target.
pub(crate) struct Wording<'a> {
    pub kind: &'a Kind,
    pub operation: &'a Operation,
    pub param: Option<&'a Param>,
}

impl Wording<'_> {
    pub fn input(&self) -> String {
        match self.kind.input {
            Input::Scenario => self.line(&self.kind.source.definition.template.title_pattern),
            _ => self.kind.input.describe(self.operation, self.param),
        }
    }

    pub fn expectation(&self) -> String {
        if let Some(doubt) = self.kind.doubt(self.operation, self.param) {
            return format!(
                "{} Either can be right: {doubt}.",
                Oracle::Survive.expectation()
            );
        }
        let Kind {
            entry,
            oracle,
            source,
            ..
        } = self.kind;
        let template = &source.definition.template;
        let of_scenario = || {
            let of_step = || {
                template
                    .steps
                    .iter()
                    .rev()
                    .find_map(|step| step.expected.as_ref())
            };
            let is_whole_story = *oracle == Oracle::Manual || source.definition.cases.len() == 1;
            template
                .expected_result
                .as_ref()
                .or_else(of_step)
                .filter(|_| is_whole_story)
        };
        let pattern = entry.expectation.as_ref().or_else(of_scenario);
        self.line(pattern.map_or(oracle.expectation(), String::as_str))
    }

    pub fn rationale(&self) -> String {
        match (&self.kind.entry.rationale, self.kind.description()) {
            (Some(pattern), _) => self.line(pattern),
            (None, "") => self.line(&self.kind.source.definition.template.hypothesis_pattern),
            (None, description) => unwrapped(description).into_owned(),
        }
    }

    pub fn scenario(&self) -> Scenario {
        let expectation = self.expectation();
        self.kind
            .source
            .definition
            .template
            .fill(&mut |text| self.fill(text, &expectation))
    }

    /// Outside the scenario, `{{expectation}}` is the oracle's: the case's own may be this text.
    fn line(&self, pattern: &str) -> String {
        self.fill(&unwrapped(pattern), self.kind.oracle.expectation())
    }

    fn fill(&self, pattern: &str, expectation: &str) -> String {
        let definition = &self.kind.source.definition;
        placeholder::fill(pattern, |name| {
            let binding = Binding::of(definition.variable(name)?);
            let bound = binding.and_then(|binding| self.value(binding, expectation));
            bound
                .map(Cow::from)
                .or_else(|| Some(constant(definition, &self.kind.choices, name)?.into()))
        })
    }

    fn value(&self, binding: Binding, expectation: &str) -> Option<String> {
        let Self {
            kind,
            operation,
            param,
        } = *self;
        let joined = |parts: Vec<&str>, by| (!parts.is_empty()).then(|| parts.join(by));
        Some(match binding {
            Binding::Operation => operation.name.clone(),
            Binding::Route => operation.routes.first()?.to_string(),
            Binding::Concept => select::concept(operation, param),
            Binding::Action => action(operation).into(),
            Binding::Invariant => {
                let about = kind
                    .invariants
                    .iter()
                    .filter(|it| select::is_about(it, operation));
                let worded: Vec<_> = about
                    .map(|invariant| match &invariant.description {
                        Some(description) => format!("{} ({description})", invariant.id),
                        None => invariant.id.clone(),
                    })
                    .collect();
                joined(worded.iter().map(String::as_str).collect(), " and ")?
            }
            Binding::Role => operation.role.as_ref()?.value.clone(),
            Binding::States => joined(
                operation.states.iter().map(String::as_str).collect(),
                " or ",
            )?,
            Binding::Param => param?.name.clone(),
            Binding::ParamType => param?.type_name.to_string(),
            Binding::Min => param?.min.as_ref()?.value.value.to_string(),
            Binding::Max => param?.max.as_ref()?.value.value.to_string(),
            Binding::Parent => param?.parent.as_ref()?.value.clone(),
            Binding::Input => kind.input.describe(operation, param),
            Binding::Expectation => expectation.into(),
        })
    }
}

fn action(operation: &Operation) -> &'static str {
    match operation.action.as_ref().map(|fact| fact.value) {
        _ if !holds(&operation.mutates) => "READ",
        Some(Action::Create) => "CREATE",
        Some(Action::Delete) => "DELETE",
        Some(Action::Update) | None => "UPDATE",
    }
}

fn unwrapped(text: &str) -> Cow<'_, str> {
    if text.contains('\n') {
        one_line(text).into()
    } else {
        text.into()
    }
}
