//! What recorded requests show about cases.
//!
//! A request is matched to an operation by its route, and to that operation's cases by the
//! [`Input`](adversarial_model::input::Input) that also builds their values. What a request cannot show, such
//! as whose object an id names, is never guessed.
//!
//! ```
//! use adversarial_core::assessment::Assessment;
//! use adversarial_exchange::{Exchange, Request, Response};
//! use adversarial_core::operation::{Operation, Param, Source};
//! use adversarial_traffic::{Matcher, Shown};
//!
//! let limit = Param { source: Source::Query, ..Param::number("limit") };
//! let list = Operation::new("list").route("GET", "/contacts").param(limit);
//! let assessment = Assessment::of(vec![list]);
//!
//! let request = Request::new("GET", "/contacts?limit=0");
//! let sent = Exchange { request, response: Some(Response::new(400)) };
//! let session = Matcher::new(&assessment).session([sent]);
//! assert_eq!(session.shows(assessment.get("list/limit/zero").unwrap()), Shown::Carried);
//! ```

pub mod adoption;
mod answer;
mod caller;
mod carry;
mod locate;
mod parts;
mod recording;
mod routes;
mod series;
mod session;
pub mod survey;
#[cfg(test)]
mod tests;

use std::path::Path;

use adversarial_record::Period;

pub use self::answer::Answer;
use self::routes::Routes;
use self::series::History;
pub use self::session::{Session, Shown, Visit};
use adversarial_core::assessment::Assessment;
use adversarial_exchange::Exchange;
use adversarial_model::diagnostic::Diagnostic;

/// Matches requests to the operations and cases of an assessment.
pub struct Matcher<'a> {
    assessment: &'a Assessment,
    routes: Routes<'a>,
}

/// An exchange, and what a recording knows beside it.
struct Call {
    exchange: Exchange,
    period: Option<Period>,
    /// Placeholders can be compared only within one process.
    process: u32,
}

impl<'a> Matcher<'a> {
    /// Indexes the routes of every operation, selected or not.
    pub fn new(assessment: &'a Assessment) -> Self {
        Self {
            assessment,
            routes: Routes::new(assessment.operations()),
        }
    }

    /// Matches what the recorder wrote for one test. A test that made no request has no file.
    pub fn read(&self, recording: &Path) -> Result<Session, Diagnostic> {
        Ok(self.follow(&recording::read(recording)?))
    }

    /// Matches exchanges that were made in this order.
    pub fn session(&self, exchanges: impl IntoIterator<Item = Exchange>) -> Session {
        let call = |exchange| Call {
            exchange,
            period: None,
            process: 0,
        };
        self.follow(&Vec::from_iter(exchanges.into_iter().map(call)))
    }

    fn follow(&self, calls: &[Call]) -> Session {
        let mut history = History::default();
        let visits = calls.iter().map(|call| {
            let found = self.routes.find(&call.exchange.request);
            let visit = Visit::new(self.assessment, call, &found, &mut history);
            history.add(call, found.sure.as_ref().map(|hit| hit.operation));
            visit
        });
        Session {
            visits: visits.collect(),
        }
    }
}
