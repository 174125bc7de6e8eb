//! Which cases the tests of a suite already test, as far as their requests show.
//!
//! Sending an input in passing is not testing it, and a wrong marker makes a false `MET`. So a
//! case is proposed only where something shows that the test meant it.

mod intent;
mod norms;
mod weigh;

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use self::intent::Name;
use self::norms::Norms;
use self::weigh::Carrier;
use super::{Answer, Session};
use adversarial_core::assessment::Assessment;
use adversarial_model::operation::Route;

/// A test that passed, and its requests.
#[derive(Clone, Debug)]
pub struct Passed<'a> {
    /// Its path, such as `api::refuses_an_empty_name`.
    pub name: &'a str,
    /// One for each process: a test with parameters has several.
    pub sessions: Vec<Session>,
}

/// A case whose input a test sent.
#[derive(Clone, Debug)]
pub struct Sighting<'a> {
    /// The index of the test.
    pub test: usize,
    /// The index of the case.
    pub case: usize,
    /// Where the request went.
    pub route: &'a Route,
    /// What came back.
    pub answer: &'a Answer,
    /// Why no marker is proposed. `None` for a proposal.
    pub doubt: Option<WeakSign>,
}

/// Why a test that sent an input is not taken to test it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WeakSign {
    /// The answer is not what the case expects.
    Unexpected,
    /// The request had several faults, and one hides the others.
    SeveralFaults,
    /// The request was refused, and perhaps for something else.
    OtherCause,
    /// Nothing sets it apart from an ordinary request.
    InPassing,
}

impl fmt::Display for WeakSign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unexpected => "the case expects another answer",
            Self::SeveralFaults => "the request has other faults too",
            Self::OtherCause => "the answer may have another cause",
            Self::InPassing => "sent in passing",
        })
    }
}

/// Every case that each test sent, by test and then by case.
///
/// Give it the whole suite, marked tests too: they show what an ordinary request looks like.
pub fn sightings<'a>(assessment: &Assessment, tests: &'a [Passed<'_>]) -> Vec<Sighting<'a>> {
    let norms = Norms::of(tests);
    let mut best = BTreeMap::<_, Sighting<'a>>::new();
    for (test, passed) in tests.iter().enumerate() {
        let name = Name::of(passed.name);
        for session in &passed.sessions {
            let last = session
                .visits
                .iter()
                .rev()
                .find_map(super::Visit::operation);
            for visit in &session.visits {
                let Some((operation, route)) = &visit.served else {
                    continue;
                };
                let ends_test = last == Some(*operation);
                let carrier = Carrier {
                    assessment,
                    norms: &norms,
                    name: &name,
                    visit,
                    ends_test,
                };
                for &case in &visit.carried {
                    let doubt = carrier.weigh(assessment.entry(case)).err();
                    if best
                        .get(&(test, case))
                        .is_none_or(|known| doubt < known.doubt)
                    {
                        let answer = &visit.answer;
                        best.insert(
                            (test, case),
                            Sighting {
                                test,
                                case,
                                route,
                                answer,
                                doubt,
                            },
                        );
                    }
                }
            }
        }
    }
    best.into_values().collect()
}
