//! Which script each input calls for.

use adversarial_core::case::{Case, Severity};
use adversarial_model::config::Declared;
use adversarial_model::input::Input;
use adversarial_model::operation::{Operation, Param, ParamKind, Transport};
use adversarial_model::oracle::Oracle;

use super::context::Context;
use super::outcomes;
use super::script::{Proof, Script};
use super::select::Draft;
use super::unplanned::Unplanned;
use crate::format::{Caller, Check, Obstacle, Template, Trial};

/// The param and kind in the id of a trial that has no case: an operation's ordinary request.
pub const ORDINARY: &str = "-/ordinary";

/// Whether a run could try the case, as far as its signature shows.
pub fn can_try(operation: &Operation, case: &Case) -> bool {
    use Input::*;
    operation.transport == Transport::Http
        && !operation.routes.is_empty()
        && !matches!(
            case.input(),
            InternalUrl | Unresolved | CrossSite | PartialFailure | ZeroVsAbsent | Scenario
        )
}

/// Such a case ranks low since its framework rejects it, and no read need show that it did nothing.
fn is_ruled_out_by_type(case: &Case, param: Option<&Param>) -> bool {
    let is_text = param.is_some_and(|param| matches!(param.kind, ParamKind::String(_)));
    case.kind.is_built_in()
        && case.derived_severity() == Severity::Low
        && match case.input() {
            Input::Absent
            | Input::Null
            | Input::WrongShape
            | Input::WrongType
            | Input::UnknownVariant => true,
            Input::Malformed => !is_text,
            _ => false,
        }
}

impl Context<'_> {
    /// Whether even an ordinary request made the service fail.
    pub fn always_fails(&self) -> bool {
        self.served
            .endpoint
            .is(|known| matches!(known.obstacle, Some(Obstacle::Errs | Obstacle::Crashes)))
    }

    /// The case that bears such a failure, so that the baseline can hold it.
    pub fn stand_in<'c>(&self, cases: impl Iterator<Item = &'c Case>) -> Option<&'c Case> {
        let cases = cases.filter(|case| self.always_fails() && case.can_be_claimed());
        cases.min_by_key(|case| (*case.input() != Input::Malformed, case.param.is_none()))
    }
}

impl Script<'_> {
    /// The trial of a case. `at_min` is the id of its param's `at-min` case, if that must pass.
    pub fn write(
        mut self,
        case: &Case,
        declared: Option<Declared>,
        at_min: Option<String>,
    ) -> Result<Draft, Unplanned> {
        let (served, input) = (self.served, case.input());
        let (oracle, param) = (
            outcomes::oracle(served, case, declared),
            case.param(served.operation),
        );
        let template = Template::of(input, param, !served.path_objects.is_empty());
        self.is_declared = declared.is_some();
        if served.endpoint.behaviour.is_some() {
            self.asks = outcomes::questions(served, case, declared, &self.plan.policy);
        }
        // A read's control is cheap, and a refusal must not hold what it shows.
        let compares = matches!(
            template,
            Template::Ownership | Template::Callers | Template::State
        );
        let needs_notice = served.endpoint.is(|known| known.notice.is_some())
            && (oracle.is_decisive() || case.derived_severity() >= Severity::High);
        self.may_reuse = self.plan.is_shared()
            && !needs_notice
            && (served.writes() || !compares && case.derived_severity() < Severity::High);
        self.is_unparsable = self.plan.is_shared()
            && declared.is_none()
            && oracle == Oracle::Reject
            && is_ruled_out_by_type(case, param);
        let proof = match param {
            _ if *input == Input::InternalUrl => Err(Unplanned::ReachesOut),
            _ if served.endpoint.is_usable() => self.steps_for(case, oracle, at_min),
            _ if (served.endpoint).is(|known| known.obstacle == Some(Obstacle::Unserved)) => {
                Err(Unplanned::Unreached)
            }
            Some(param) if !self.context.always_fails() => self.for_crashes(input, param),
            _ => Err(Unplanned::Unreached),
        }?;
        Ok(self.into_draft(template, proof))
    }

    /// The trial that sends only the ordinary request.
    pub fn ordinary(mut self) -> Draft {
        self.probe("", &self.valid(self.owner(), None), Check::Survive);
        self.severity = self.severity.max(Severity::High);
        self.into_draft(Template::Strings, Proof::Survives)
    }

    fn steps_for(
        &mut self,
        case: &Case,
        oracle: Oracle,
        at_min: Option<String>,
    ) -> Result<Proof, Unplanned> {
        use Input::*;
        let keeps = oracle == Oracle::Preserve && self.served.writes();
        match (case.input(), case.param(self.served.operation)) {
            (Unresolved, _) => Err(Unplanned::Unseen),
            (Anonymous, _) => self.as_caller(Caller::Anonymous, oracle),
            (BadCredentials, _) => self.as_caller(Caller::Impostor, oracle),
            (WrongRole, _) => self.wrong_role(oracle),
            (WrongTenant, Some(param)) => self.wrong_tenant(param, oracle),
            (MixedTenant, Some(param)) => self.mixed_tenant(param, oracle),
            (WrongParent, Some(param)) => self.wrong_parent(param, oracle),
            (SelfTarget, Some(param)) => self.self_target(param, oracle),
            (Nonexistent, Some(param)) => self.nonexistent(param, oracle),
            (Deleted, Some(param)) => self.deleted(param, oracle),
            (HasChildren, Some(param)) => self.has_children(param, oracle),
            (Taken, Some(param)) => self.taken(param, oracle),
            (Unchanged, _) => Ok(self.same_values(oracle)),
            (Minimal, _) => self.minimal(oracle),
            (WrongState, _) => self.wrong_state(oracle),
            (DoubleSubmit | ReplaySame, _) => self.twice(oracle),
            (ConcurrentSubmit, _) => self.at_once(oracle),
            (ReplayChanged, _) => self.changed(oracle),
            (ReplayDeleted, _) => self.after_deletion(oracle),
            (ReplayOtherCaller, _) => self.other_caller(oracle),
            (ExtraField, _) => self.extra_field(oracle),
            (WrongShape, _) => self.wrong_shape(oracle),
            (Absent | AllAbsent, param) if keeps => self.keeps(param),
            (AllAbsent, _) => {
                self.control(&self.valid(self.owner(), None));
                Ok(self.expect(&self.without_optionals(), None, oracle))
            }
            (input, Some(param)) => self.value(input, param, oracle, at_min),
            (_, None) => Err(Unplanned::Situational),
        }
    }

    fn into_draft(self, template: Template, proof: Proof) -> Draft {
        let steps = self
            .order
            .iter()
            .map(|&step| self.steps.all[step].id.clone());
        let trial = Trial {
            template,
            decides: proof == Proof::Decides && !self.served.has_twin,
            asks: self.asks,
            is_public: self.is_public,
            steps: steps.collect(),
            case: self.case,
        };
        Draft {
            trial,
            severity: self.severity,
            steps: self.order,
        }
    }
}
