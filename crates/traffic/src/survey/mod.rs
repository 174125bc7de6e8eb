//! Which cases the traffic of another tool exercised.
//!
//! Such traffic has no tests in it, and nothing says that anybody looked at the answers. So it
//! never makes a case `MET`.

mod base;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use self::base::Base;
use super::answer::outline;
use super::{Answer, Matcher, Visit, series};
use adversarial_core::assessment::Entry;
use adversarial_exchange::Exchange;
use adversarial_model::input::Input;
use adversarial_model::operation::{Param, ParamKind, Source};

/// What a body of traffic did. It holds none of the values that were sent.
#[derive(Debug, Default)]
pub struct Survey {
    /// Where the service was taken to lie.
    pub bases: Vec<Base>,
    /// How many requests there were in all.
    pub requests: usize,
    /// How many went to each operation, by its index.
    pub reached: BTreeMap<usize, usize>,
    /// How many lay under a base and went to no one operation, by the outline of their route.
    pub unmatched: BTreeMap<String, usize>,
    /// How many lay under no base, by their origin.
    pub elsewhere: BTreeMap<String, usize>,
    /// The answers that each exercised case got, by its index.
    pub answers: BTreeMap<usize, BTreeSet<Answer>>,
    /// The server errors, by route and status.
    pub findings: Vec<Finding>,
    /// Browsers can save traffic without its credentials, and then all of it looks anonymous.
    has_credentials: bool,
}

/// The requests that got one 5xx on one route.
#[derive(Debug)]
pub struct Finding {
    /// The index of the operation, if the route is known.
    pub operation: Option<usize>,
    /// The method and the path.
    pub route: String,
    /// The status.
    pub status: u16,
    /// Their places in the traffic, counted from 0.
    pub entries: Vec<usize>,
    /// The cases that they carried, and that never got anything but a server error.
    pub cases: BTreeSet<usize>,
}

/// What traffic did with a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exposure {
    /// A request carried its input, and was not turned away for something else.
    Exercised,
    /// None did, or none went to its operation.
    Untouched,
    /// Traffic cannot show this input, or the operation's route is not known.
    Unknown,
}

impl Survey {
    /// Surveys the requests under these bases, or with none under the likeliest.
    pub fn of(matcher: &Matcher<'_>, exchanges: Vec<Exchange>, mut bases: Vec<Base>) -> Self {
        if bases.is_empty() {
            bases.extend(Base::likeliest(&matcher.routes, &exchanges));
        }
        let mut survey = Self {
            requests: exchanges.len(),
            bases,
            ..Self::default()
        };
        let (mut places, mut own) = (Vec::new(), Vec::new());
        for (place, mut exchange) in exchanges.into_iter().enumerate() {
            let request = &mut exchange.request;
            let Some(url) = survey.bases.iter().find_map(|base| base.strip(request)) else {
                *survey.elsewhere.entry(base::origin(request)).or_default() += 1;
                continue;
            };
            // Some writers leave bodies out, and only this header tells.
            let has_body = request
                .headers
                .get("content-length")
                .is_some_and(|length| length != "0");
            request.body.truncated |= has_body && request.body.bytes.is_empty();
            request.url = base::origin(request) + &url;
            places.push((
                place,
                format!("{} {}", request.method, outline(request.path())),
            ));
            own.push(exchange);
        }
        let visits = matcher.session(own).visits;
        survey.has_credentials = visits.iter().any(|visit| visit.has_credentials);
        let mut findings = BTreeMap::new();
        for (visit, (place, outline)) in visits.iter().zip(places) {
            survey.count(matcher, visit, &outline);
            if let Some(status) = visit
                .answer
                .status
                .filter(|_| visit.answer.is_server_error())
            {
                let route = visit
                    .served
                    .as_ref()
                    .map_or(outline, |(_, route)| route.to_string());
                let (entries, cases): &mut (Vec<_>, BTreeSet<usize>) = findings
                    .entry((route, status, visit.operation()))
                    .or_default();
                entries.push(place);
                cases.extend(&visit.carried);
            }
        }
        for ((route, status, operation), (entries, mut cases)) in findings {
            let only_fails =
                |answers: &BTreeSet<Answer>| answers.iter().all(Answer::is_server_error);
            cases.retain(|case| survey.answers.get(case).is_some_and(only_fails));
            survey.findings.push(Finding {
                operation,
                route,
                status,
                entries,
                cases,
            });
        }
        survey
    }

    /// What the traffic did with this case.
    pub fn exposure(&self, entry: Entry<'_>) -> Exposure {
        let is_observable = match entry.case.input() {
            Input::Anonymous => self.has_credentials,
            // The order of requests is known, but not their overlap.
            Input::ConcurrentSubmit => false,
            input => input.is_observable(entry.param()) || series::is_observable(entry),
        };
        let was_reached = self.reached.contains_key(&entry.case.operation);
        if self.answers.contains_key(&entry.index) {
            Exposure::Exercised
        } else if entry.operation.routes.is_empty() || was_reached && !is_observable {
            Exposure::Unknown
        } else {
            Exposure::Untouched
        }
    }

    fn count(&mut self, matcher: &Matcher<'_>, visit: &Visit, outline: &str) {
        let Some(operation) = visit.operation() else {
            return *self.unmatched.entry(outline.into()).or_default() += 1;
        };
        *self.reached.entry(operation).or_default() += 1;
        let answer = &visit.answer;
        for &case in visit
            .carried
            .iter()
            .filter(|_| !answer.is_beside_the_point())
        {
            let entry = matcher.assessment.entry(case);
            let names_object = |param: &Param| {
                param.source == Source::Path || matches!(param.kind, ParamKind::Identifier(_))
            };
            let counts = match entry.case.input() {
                Input::Anonymous => self.has_credentials || answer.denies(),
                Input::CrossSite | Input::ReplayOtherCaller => true,
                // The value was never put to use, as its object was not found.
                _ if answer.status == Some(404) => entry.param().is_none_or(names_object),
                _ => !answer.denies(),
            };
            if counts {
                self.answers.entry(case).or_default().insert(answer.clone());
            }
        }
    }
}
