//! Cases: one input to one operation, and what should come of it.

use std::sync::Arc;

use adversarial_syntax::WHOLE_OPERATION;

use super::clue::Clues;
use super::kind::Kind;
use super::scenario::Scenario;
use super::wording::Wording;
use crate::input::{Concrete, Input, Unbuilt};
use crate::operation::{Operation, Param};
use crate::oracle::Oracle;
use adversarial_model::labels::Severity;

/// A test that an operation implies.
///
/// It holds no text of its own. The methods that give text take the operation at the index
/// [`Case::operation`].
#[derive(Clone, Debug)]
pub struct Case {
    /// The index of its operation.
    pub operation: usize,
    /// The index of its param in that operation, unless it is about the whole operation.
    pub param: Option<usize>,
    /// What it shares with other cases: name, class, strategy, input and oracle.
    pub kind: Arc<Kind>,
    /// How much it matters here.
    pub severity: Severity,
    /// Its severity before a run showed that it matters less.
    pub(crate) lowered_from: Option<Severity>,
    /// Other kinds that give this very input here, and whose ids also claim it.
    pub aliases: Vec<Arc<str>>,
    /// The index of the param whose `skip` covers it: its own, or one that holds it.
    pub(crate) skipped_by: Option<usize>,
    /// Whether its param is read in a way that leaves the outcome of its kind open.
    pub(crate) is_doubted: bool,
    /// The clues that come from the other operations, and not from its own.
    pub(crate) setting: Clues,
}

impl Case {
    /// Its param, unless it is about the whole operation.
    pub fn param<'a>(&self, operation: &'a Operation) -> Option<&'a Param> {
        self.param.map(|index| &operation.params[index])
    }

    /// The middle part of its id.
    pub fn param_name<'a>(&self, operation: &'a Operation) -> &'a str {
        self.param(operation)
            .map_or(WHOLE_OPERATION, |param| &param.name)
    }

    /// Every kind by which an id can name it, its own first.
    pub fn kind_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.kind.name)
            .chain(&self.aliases)
            .map(|name| &**name)
    }

    /// `operation/param/kind`, with the operation's shortest name.
    pub fn id(&self, operation: &Operation) -> String {
        [&operation.name, self.param_name(operation), &self.kind.name].join("/")
    }

    /// `operation/param/kind`, with the operation's full path.
    pub fn full_id(&self, operation: &Operation) -> String {
        [&operation.path, self.param_name(operation), &self.kind.name].join("/")
    }

    /// Its severity as its generator gives it, whatever a run has shown since.
    pub fn derived_severity(&self) -> Severity {
        self.lowered_from.unwrap_or(self.severity)
    }

    /// What is sent.
    pub fn input(&self) -> &Input {
        &self.kind.input
    }

    /// What should come of it.
    pub fn oracle(&self) -> Oracle {
        if self.is_doubted {
            Oracle::Survive
        } else {
            self.kind.oracle
        }
    }

    /// Whether it can fail the gate, as only the cases of an `ACTIVE` generator can.
    pub fn gates(&self) -> bool {
        self.kind.gates
    }

    /// Whether a test can claim it. A blind spot can only be waived or baselined.
    pub fn can_be_claimed(&self) -> bool {
        self.kind.input != Input::Unresolved
    }

    /// Why a `skip` on its param or its operation sets it aside.
    pub fn skip_reason<'a>(&self, operation: &'a Operation) -> Option<&'a str> {
        let of_param = self
            .skipped_by
            .and_then(|index| operation.params[index].skip.as_deref());
        of_param.or(operation.skip.as_deref())
    }

    /// The value to send as its param.
    pub fn build(&self, operation: &Operation) -> Result<Concrete, Unbuilt> {
        self.kind.input.build(
            operation,
            self.param(operation).ok_or(Unbuilt::Situational)?,
        )
    }

    /// Its input in one line, such as `ids with 401 items`.
    pub fn input_text(&self, operation: &Operation) -> String {
        self.wording(operation).input()
    }

    /// The right outcome, in a sentence or two.
    pub fn expectation(&self, operation: &Operation) -> String {
        self.wording(operation).expectation()
    }

    /// What goes wrong where nobody tests it.
    pub fn rationale(&self, operation: &Operation) -> String {
        self.wording(operation).rationale()
    }

    /// How to test it, step by step.
    pub fn scenario(&self, operation: &Operation) -> Scenario {
        self.wording(operation).scenario()
    }

    /// The setup and the steps of its scenario, one line each, as a stub's comments give them.
    pub fn steps(&self, operation: &Operation) -> Vec<String> {
        let Scenario { setup, steps, .. } = self.scenario(operation);
        setup
            .iter()
            .chain(&steps)
            .map(ToString::to_string)
            .collect()
    }

    /// The clues that made it apply and gave it its severity, as phrases for `explain`.
    pub fn reasons(&self, operation: &Operation) -> Vec<&'static str> {
        self.kind.reasons(operation, self.param, self.setting)
    }

    fn wording<'a>(&'a self, operation: &'a Operation) -> Wording<'a> {
        Wording {
            kind: &self.kind,
            operation,
            param: self.param(operation),
        }
    }
}
