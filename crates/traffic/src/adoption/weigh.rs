//! Whether one request of a test is a test of a case that it carried.

use super::WeakSign;
use super::intent::{Name, Oddity};
use super::norms::Norms;
use crate::{Answer, Visit};
use adversarial_core::assessment::{Assessment, Entry};
use adversarial_exchange::is_secret_name;
use adversarial_model::input::Input;
use adversarial_model::operation::{Auth, Operation, Param, Source};
use adversarial_model::oracle::Oracle;

/// A request of a test, among the rest of its suite.
pub struct Carrier<'a> {
    pub assessment: &'a Assessment,
    pub norms: &'a Norms,
    pub name: &'a Name,
    pub visit: &'a Visit,
    /// Whether the test's last request went to the same operation.
    pub ends_test: bool,
}

type Weighed = Result<(), WeakSign>;

impl Carrier<'_> {
    pub fn weigh(&self, entry: Entry<'_>) -> Weighed {
        let answer = &self.visit.answer;
        require(!answer.is_beside_the_point(), WeakSign::OtherCause)?;
        match (entry.case.input(), entry.param()) {
            (Input::Anonymous, _) => self.anonymous(entry),
            _ if answer.is_server_error() => Err(WeakSign::Unexpected),
            (Input::CrossSite, _) => require(self.is_named(entry), WeakSign::InPassing),
            (Input::Deleted, _) => require(
                matches!(answer.status, Some(404 | 410)),
                WeakSign::InPassing,
            ),
            (Input::ZeroVsAbsent, Some(param)) => {
                let is_named =
                    self.name.has_input(&Input::Zero) && self.name.has_input(&Input::Absent);
                require(is_named && self.is_subject(entry), WeakSign::InPassing)?;
                require(
                    !answer.is_refusal() || self.refuses(entry, param),
                    WeakSign::OtherCause,
                )
            }
            (Input::AllAbsent, _) => {
                require(
                    self.is_named(entry) && self.faults().next().is_none(),
                    WeakSign::InPassing,
                )?;
                require(
                    !answer.denies() && answer.status != Some(404),
                    WeakSign::OtherCause,
                )
            }
            (_, Some(param)) => self.value(entry, param),
            (_, None) => self.repeat(entry),
        }
    }

    fn anonymous(&self, entry: Entry<'_>) -> Weighed {
        let (answer, operation) = (&self.visit.answer, entry.case.operation);
        require(
            answer.denies() && !self.norms.admits_anonymous(operation),
            WeakSign::InPassing,
        )?;
        // With no credentials anywhere, the caller was set past the wire, and lacks a right.
        require(
            answer.status != Some(403) || self.norms.sends_credentials,
            WeakSign::OtherCause,
        )?;
        // Signing up also leads to the login page, and a wrong password is also a 401.
        let is_plain = answer.redirect.is_none() && !entry.operation.params.iter().any(is_secret);
        let wants_caller =
            needs_caller(entry.operation) || self.norms.admits_credentials(operation);
        require(is_plain || wants_caller, WeakSign::OtherCause)
    }

    fn value(&self, entry: Entry<'_>, param: &Param) -> Weighed {
        let (answer, oracle) = (&self.visit.answer, entry.case.oracle());
        let (oddity, is_named) = (Oddity::of(entry), self.is_named(entry));
        let stands_out = oddity != Oddity::Everyday && !self.norms.is_usual(entry);
        require(is_named || stands_out, WeakSign::InPassing)?;
        if answer.denies() {
            let is_login = is_secret(param) && !needs_caller(entry.operation);
            return require(is_login && is_named, WeakSign::OtherCause);
        }
        if answer.is_success() {
            require(!expects_refusal(oracle), WeakSign::Unexpected)?;
            return require(
                is_named || oddity == Oddity::Deliberate,
                WeakSign::InPassing,
            );
        }
        if answer.is_refusal() {
            require(self.refuses(entry, param), WeakSign::OtherCause)?;
            require(!expects_success(oracle), WeakSign::Unexpected)?;
        }
        require(
            self.faults()
                .all(|fault| fault.case.param == entry.case.param),
            WeakSign::SeveralFaults,
        )?;
        // A form answers with a redirect either way, so there the input must speak for itself.
        let explains_refusal =
            answer.is_refusal() && self.norms.ever_succeeds(entry.case.operation);
        let is_plain = oddity == Oddity::Deliberate || expects_refusal(oracle) || explains_refusal;
        require(
            is_named || is_plain && self.is_fault(entry),
            WeakSign::OtherCause,
        )
    }

    fn repeat(&self, entry: Entry<'_>) -> Weighed {
        let Visit {
            answer,
            earlier_answer,
            reuses_key,
            ..
        } = self.visit;
        let (input, oracle) = (entry.case.input(), entry.case.oracle());
        require(
            !answer.denies() || *input == Input::ReplayOtherCaller,
            WeakSign::OtherCause,
        )?;
        require(
            !earlier_answer.as_ref().is_some_and(Answer::is_server_error),
            WeakSign::OtherCause,
        )?;
        let refusals = earlier_answer
            .iter()
            .chain([answer])
            .filter(|answer| answer.is_refusal())
            .count();
        require(refusals < 2, WeakSign::OtherCause)?;
        require(
            !(refusals > 0 && expects_success(oracle)),
            WeakSign::Unexpected,
        )?;
        require(
            !(answer.is_success() && expects_refusal(oracle)),
            WeakSign::Unexpected,
        )?;
        // A repeat may also be refused because the first used up a balance or a quota.
        let is_conflict = *reuses_key || matches!(answer.status, Some(404 | 409 | 410));
        let is_refused = refusals == 1 && is_conflict && !self.norms.was_accepted(entry);
        // Setup often makes two like objects, or uses one key for all. But it is never refused.
        let is_replay =
            *reuses_key && !matches!(input, Input::ReplayChanged | Input::ReplayOtherCaller);
        let stands_out = (is_refused || is_replay) && !self.norms.is_usual(entry);
        require(stands_out || self.is_named(entry), WeakSign::InPassing)
    }

    /// Whether the status is one with which a service refuses this value.
    fn refuses(&self, entry: Entry<'_>, param: &Param) -> bool {
        match self.visit.answer.status {
            Some(400 | 413 | 414 | 416 | 422 | 431) => true,
            Some(404) => param.source == Source::Path,
            Some(409) => *entry.case.input() == Input::Duplicates,
            _ => false,
        }
    }

    fn carried(&self) -> impl Iterator<Item = Entry<'_>> {
        self.visit
            .carried
            .iter()
            .map(|&index| self.assessment.entry(index))
    }

    /// The values in the request that could explain a refusal.
    fn faults(&self) -> impl Iterator<Item = Entry<'_>> {
        self.carried().filter(|&entry| self.is_fault(entry))
    }

    fn is_fault(&self, entry: Entry<'_>) -> bool {
        Oddity::of(entry) != Oddity::Everyday && !self.norms.was_accepted(entry)
    }

    /// Whether the test is about this operation, and does not only use it for its setup.
    fn is_subject(&self, entry: Entry<'_>) -> bool {
        self.ends_test || self.name.has_operation(entry.operation)
    }

    fn is_named(&self, entry: Entry<'_>) -> bool {
        let input = entry.case.input();
        self.is_subject(entry)
            && entry.param().map_or(self.name.has_input(input), |param| {
                self.name.has_input_of(input, param)
            })
    }
}

fn require(holds: bool, otherwise: WeakSign) -> Weighed {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn expects_success(oracle: Oracle) -> bool {
    matches!(oracle, Oracle::Accept | Oracle::Clamp | Oracle::SameAnswer)
}

fn expects_refusal(oracle: Oracle) -> bool {
    matches!(
        oracle,
        Oracle::Reject | Oracle::Deny | Oracle::Conceal | Oracle::NotFound
    )
}

fn needs_caller(operation: &Operation) -> bool {
    operation
        .auth
        .as_ref()
        .is_some_and(|auth| auth.value == Auth::Required)
}

fn is_secret(param: &Param) -> bool {
    is_secret_name(param.field_name())
}
