//! Generators: the files that say which cases an operation implies.

use std::path::Path;
use std::sync::Arc;

use crate::case::{Case, Class, Strategy};
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::input::Input;
use crate::operation::{Operation, Param};
use crate::oracle::Oracle;

/// The generators in force.
#[derive(Clone, Debug)]
pub struct Generators {
    kinds: Vec<Arc<Kind>>,
}

impl Generators {
    /// The built-in ones alone.
    pub fn built_in() -> Self {
        Self { kinds: Vec::new() }
    }

    /// The built-in ones and the project's own. A file that is invalid is left out, and reported.
    pub fn load(_root: &Path, _config: &Config) -> (Self, Vec<Diagnostic>) {
        (Self::built_in(), Vec::new())
    }

    /// The cases of these operations, ordered by operation. No two have the same id.
    pub fn cases(&self, _operations: &[Operation]) -> Vec<Case> {
        Vec::new()
    }

    /// Every kind. One name comes several times where it differs by what it applies to.
    pub fn kinds(&self) -> &[Arc<Kind>] {
        &self.kinds
    }

    /// A text for `explain KIND`: what it is for, where it applies and how it ranks.
    pub fn explain(&self, _kind: &str) -> Option<String> {
        None
    }

    /// SHA-256 in hex of all that decides which cases there are, and their inputs and oracles.
    pub fn digest(&self) -> String {
        String::new()
    }
}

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
}

impl Kind {
    /// Its generator's name: one line that holds for every case of the kind.
    pub fn title(&self) -> &str {
        &self.name
    }
    /// Its generator's description, which holds for every case of the kind.
    pub fn description(&self) -> &str {
        &self.name
    }
    pub(crate) fn input_text(&self, operation: &Operation, param: Option<&Param>) -> String {
        self.input.describe(operation, param)
    }
    pub(crate) fn expectation(&self, _: &Operation, _: Option<&Param>) -> String {
        self.oracle.expectation().into()
    }
    pub(crate) fn rationale(&self, _: &Operation, _: Option<&Param>) -> String {
        String::new()
    }
    pub(crate) fn scenario(&self, _: &Operation, _: Option<&Param>) -> Scenario {
        Scenario::default()
    }
    pub(crate) fn reasons(&self, _: &Operation, _: Option<usize>) -> Vec<&'static str> {
        Vec::new()
    }
}

/// A template with its variables filled in.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    /// One line.
    pub title: String,
    /// What is arranged first.
    pub setup: Vec<String>,
    /// What is tested.
    pub steps: Vec<String>,
}
