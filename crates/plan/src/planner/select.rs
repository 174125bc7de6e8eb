//! Selects templates by score, for as long as their steps fit the budget.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::unplanned::Unplanned;
use crate::format::{Choice, Decision, Plan, Step, Trial, sha256};
use adversarial_core::case::Severity;

/// What a finding in earlier evidence adds to a score.
const HISTORY_BONUS: u32 = 50;

/// What a suggestion adds.
const PROPOSAL_BONUS: u32 = 25;

/// A trial that may or may not fit.
pub struct Draft {
    pub trial: Trial,
    pub severity: Severity,
    /// The indices of its steps.
    pub steps: Vec<usize>,
}

/// A choice, with the trials that it would add.
struct Candidate {
    choice: Choice,
    drafts: Vec<Draft>,
}

impl Candidate {
    fn worth(&self) -> u32 {
        let decided = self.drafts.iter().filter(|draft| draft.trial.decides);
        self.choice
            .template
            .worth(decided.map(|draft| draft.severity).max())
    }

    fn steps(&self) -> BTreeSet<usize> {
        self.drafts
            .iter()
            .flat_map(|draft| &draft.steps)
            .copied()
            .collect()
    }
}

/// Gives the plan its decisions, and the trials and steps of those that are selected.
pub fn fill(plan: &mut Plan, drafts: Vec<Draft>, steps: Vec<Step>) {
    let mut unused = Vec::from_iter(steps.into_iter().map(Some));
    for (score, candidate) in ranked(plan, drafts) {
        let cost = candidate
            .steps()
            .iter()
            .filter(|&&step| unused[step].is_some())
            .count() as u32;
        let selected = plan.steps.len() as u32 + cost <= plan.budget;
        plan.decisions.push(Decision {
            choice: candidate.choice,
            score,
            cost,
            selected,
        });
        for Draft { trial, steps, .. } in candidate.drafts {
            if selected {
                plan.steps
                    .extend(steps.into_iter().filter_map(|step| unused[step].take()));
                plan.trials.push(trial);
            } else {
                plan.unplanned
                    .insert(trial.case, Unplanned::Budget.to_string());
            }
        }
    }
}

/// Every candidate with its score, highest first.
///
/// Operations share their checks, so each further use of a template is less likely to find
/// something new. Its nth use therefore scores an nth of its worth.
fn ranked(plan: &Plan, drafts: Vec<Draft>) -> Vec<(u32, Candidate)> {
    let mut by_choice = BTreeMap::<_, Vec<_>>::new();
    for draft in drafts {
        by_choice
            .entry(draft.trial.choice())
            .or_default()
            .push(draft);
    }
    let mut candidates = Vec::from_iter(
        by_choice
            .into_iter()
            .map(|(choice, drafts)| Candidate { choice, drafts }),
    );
    candidates.sort_by_cached_key(|candidate| {
        let Choice {
            operation,
            template,
        } = &candidate.choice;
        let lot = sha256(format!("{} {operation} {template}", plan.policy.seed).as_bytes());
        (Reverse(candidate.worth()), candidate.steps().len(), lot)
    });

    let mut uses = BTreeMap::new();
    let mut scored = Vec::from_iter(candidates.into_iter().map(|candidate| {
        let nth = *uses
            .entry(candidate.choice.template)
            .and_modify(|n| *n += 1)
            .or_insert(1);
        (
            candidate.worth() / nth + bonus(plan, &candidate.choice),
            candidate,
        )
    }));
    scored.sort_by_key(|&(score, _)| Reverse(score));
    scored
}

fn bonus(plan: &Plan, choice: &Choice) -> u32 {
    let if_among = |choices: &[Choice], bonus| choices.binary_search(choice).map_or(0, |_| bonus);
    if_among(&plan.history, HISTORY_BONUS) + if_among(&plan.proposal, PROPOSAL_BONUS)
}
