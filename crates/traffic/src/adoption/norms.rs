//! What the suite as a whole sends, against which one test stands out or does not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Passed;
use adversarial_core::assessment::Entry;
use adversarial_plan::Meaning;

#[derive(Default)]
pub struct Norms {
    /// How many tests reach each operation.
    reaching: FxHashMap<usize, usize>,
    /// How many tests send each case.
    sending: FxHashMap<usize, usize>,
    /// The cases whose input got a 2xx.
    accepted: FxHashSet<usize>,
    /// The operations that gave a 2xx.
    working: FxHashSet<usize>,
    /// The operations that let a caller in, and whether that caller had credentials.
    admitting: FxHashSet<(usize, bool)>,
    /// Whether any request had credentials. A suite may also set its caller past the wire.
    pub sends_credentials: bool,
}

impl Norms {
    pub fn of(tests: &[Passed<'_>]) -> Self {
        let mut norms = Self::default();
        for test in tests {
            let (mut operations, mut cases) = (FxHashSet::default(), FxHashSet::<usize>::default());
            for visit in test.sessions.iter().flat_map(|session| &session.visits) {
                let Some(operation) = visit.operation() else {
                    continue;
                };
                operations.insert(operation);
                cases.extend(&visit.carried);
                norms.sends_credentials |= visit.has_credentials;
                if visit.answer.is_success() {
                    norms.working.insert(operation);
                    norms.accepted.extend(&visit.carried);
                }
                if matches!(
                    visit.answer.meaning,
                    Some(Meaning::Success | Meaning::Redirect)
                ) && !visit.answer.denies()
                {
                    norms.admitting.insert((operation, visit.has_credentials));
                }
            }
            for index in operations {
                *norms.reaching.entry(index).or_default() += 1;
            }
            for index in cases {
                *norms.sending.entry(index).or_default() += 1;
            }
        }
        norms
    }

    /// Whether most tests of its operation send it, as they do with a helper's defaults.
    pub fn is_usual(&self, entry: Entry<'_>) -> bool {
        let sending = self.sending[&entry.index];
        sending > 2 && sending * 2 > self.reaching[&entry.case.operation]
    }

    /// Whether the operation accepted it once, so that it explains no refusal.
    pub fn was_accepted(&self, entry: Entry<'_>) -> bool {
        self.accepted.contains(&entry.index)
    }

    pub fn ever_succeeds(&self, operation: usize) -> bool {
        self.working.contains(&operation)
    }

    pub fn admits_anonymous(&self, operation: usize) -> bool {
        self.admitting.contains(&(operation, false))
    }

    pub fn admits_credentials(&self, operation: usize) -> bool {
        self.admitting.contains(&(operation, true))
    }
}
