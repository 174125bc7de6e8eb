//! The requests of one test, each with the cases that it carried.

use serde::{Deserialize, Serialize};

use super::carry::Decoded;
use super::parts::Parts;
use super::routes::Found;
use super::series::{Earlier, History};
use super::{Answer, Call};
use adversarial_core::assessment::{Assessment, Entry};
use adversarial_model::operation::Route;

/// The requests of one test, in order.
#[derive(Clone, Debug, Default)]
pub struct Session {
    /// One for each request.
    pub visits: Vec<Visit>,
}

/// What one request shows. It holds none of the request's values.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The index of the operation that it surely went to, and the route by which.
    pub served: Option<(usize, Route)>,
    /// What came back.
    pub answer: Answer,
    /// The cases whose input it carried, or completed, in order.
    pub carried: Vec<usize>,
    /// Whether it had something that could be a credential.
    pub has_credentials: bool,
    /// What came back to the request that it may repeat.
    pub(super) earlier_answer: Option<Answer>,
    /// Whether that request had the same idempotency key.
    pub(super) reuses_key: bool,
    /// The cases whose input it surely lacked, in order.
    lacked: Vec<usize>,
    possible: Vec<usize>,
}

/// What a session shows about a case, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    /// Every request went to another operation.
    Elsewhere,
    /// There were no requests, or some that might have gone to the operation.
    Unknown,
    /// Requests went to the operation, and none carried the input.
    OtherInput,
    /// Requests went to the operation, and cannot show whether they carried the input.
    Routed,
    /// A request carried the input.
    Carried,
}

impl Session {
    /// What its requests show about this case.
    pub fn shows(&self, entry: Entry<'_>) -> Shown {
        let operation = entry.case.operation;
        let is_own = |visit: &&Visit| visit.operation() == Some(operation);
        let own = || self.visits.iter().filter(is_own);
        let mut others = self.visits.iter().filter(|visit| !is_own(visit));
        let doubt =
            others.any(|visit| visit.served.is_none() || visit.possible.contains(&operation));
        if own().any(|visit| visit.carries(entry.index)) {
            Shown::Carried
        } else if own().next().is_some() {
            let lacked = own().all(|visit| visit.lacked.binary_search(&entry.index).is_ok());
            if lacked && !doubt {
                Shown::OtherInput
            } else {
                Shown::Routed
            }
        } else if doubt || self.visits.is_empty() || entry.operation.routes.is_empty() {
            Shown::Unknown
        } else {
            Shown::Elsewhere
        }
    }
}

impl Visit {
    pub(super) fn new<'a>(
        assessment: &Assessment,
        call: &'a Call,
        found: &Found<'_, '_>,
        history: &mut History<'a>,
    ) -> Self {
        let mut visit = Self {
            served: found
                .sure
                .as_ref()
                .map(|hit| (hit.operation, hit.route.clone())),
            answer: Answer::of(call.exchange.response.as_ref()),
            carried: Vec::new(),
            has_credentials: false,
            earlier_answer: None,
            reuses_key: false,
            lacked: Vec::new(),
            possible: found.possible.clone(),
        };
        let Some(hit) = &found.sure else { return visit };
        let operation = &assessment.operations()[hit.operation];
        let parts = Parts::new(operation, &call.exchange.request, &hit.captures);
        let reading = Decoded::new(operation, &parts);
        let earlier = history.earlier(call, hit.operation, &reading);
        for entry in assessment.entries_of(hit.operation) {
            match reading.carries(entry) {
                Some(true) => visit.carried.push(entry.index),
                Some(false) => visit.lacked.push(entry.index),
                None if history.completes(entry, call, &reading, earlier) => {
                    visit.carried.push(entry.index)
                }
                None => {}
            }
        }
        let earlier_answer = earlier.map(Earlier::answer);
        let reuses_key = earlier.is_some_and(|earlier| earlier.shares_key);
        Self {
            has_credentials: reading.has_credentials,
            earlier_answer,
            reuses_key,
            ..visit
        }
    }

    /// The index of the operation that it surely went to.
    pub fn operation(&self) -> Option<usize> {
        self.served.as_ref().map(|(operation, _)| *operation)
    }

    /// Whether it carried the input of the case with this index.
    pub fn carries(&self, case: usize) -> bool {
        self.carried.binary_search(&case).is_ok()
    }
}
