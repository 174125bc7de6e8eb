//! Looks for a valid request, following wherever the service's answer changes.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use adversarial_plan::{Endpoint, Halt};

use super::Learner;
use super::attempt::Attempt;
use super::values::Move;

/// The most requests for one operation in one round.
const MOST_ATTEMPTS: usize = 48;

/// After this many answers in a row that say nothing new, guessing on is of no use.
const PATIENCE: usize = 14;

/// A request that was sent, and what came of it.
pub struct Tried {
    pub recipe: Endpoint,
    pub attempt: Attempt,
}

impl Learner<'_, '_> {
    /// A request that succeeds, or else the one that got furthest. It is left in the plan.
    pub fn search(&mut self, name: &str, first: Endpoint) -> Tried {
        let (mut sent, mut answers) = (Vec::new(), BTreeSet::new());
        let mut waiting = vec![(Move::Named, 0, first)];
        let (mut best, mut misses, mut crashes) = (None::<Tried>, 0, 0);
        // The surest move first. Of those, one from the request that got furthest, then the oldest.
        while let Some(next) =
            (0..waiting.len()).min_by_key(|&at| (waiting[at].0, Reverse(waiting[at].1)))
        {
            let (how, _, mut recipe) = waiting.remove(next);
            if sent.contains(&recipe) {
                continue;
            }
            sent.push(recipe.clone());
            let attempt = self.attempt(name, &mut recipe);
            if attempt.succeeded() {
                return Tried { recipe, attempt };
            }
            crashes += usize::from(matches!(attempt.result, Err(Halt::Crash(_))));
            let is_hopeless = attempt.called_out
                || attempt.status() == Some(429)
                || crashes > 2
                || self.supervisor.stopped().is_some();
            misses += 1;
            if answers.insert(attempt.signature()) {
                misses = 0;
                let progress = usize::from(attempt.depth()) * MOST_ATTEMPTS
                    + if how == Move::Blind { 0 } else { answers.len() };
                waiting.extend(
                    self.moves(name, &recipe, &attempt)
                        .into_iter()
                        .map(|(how, next)| (how, progress, next)),
                );
                // A wild guess that changes the answer has most likely made the request worse.
                let margin = u8::from(how == Move::Blind);
                if best
                    .as_ref()
                    .is_none_or(|best| attempt.depth() >= best.attempt.depth() + margin)
                {
                    best = Some(Tried { recipe, attempt });
                }
            }
            if is_hopeless || misses >= PATIENCE || sent.len() >= MOST_ATTEMPTS {
                break;
            }
        }
        let best = best.expect("the first request is always sent");
        self.plan
            .operations
            .insert(name.to_owned(), best.recipe.clone());
        best
    }
}
