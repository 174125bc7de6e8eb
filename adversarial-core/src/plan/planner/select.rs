//! Selects templates by score, for as long as their steps fit the budget.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Unplanned;
use crate::case::Severity;
use crate::plan::{Choice, Decision, Plan, Step, Trial, sha256};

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

/// Gives the plan its decisions, and the trials and steps of those that are selected.
pub fn fill(plan: &mut Plan, drafts: Vec<Draft>, steps: Vec<Step>) {
    let mut by_choice = BTreeMap::<_, Vec<_>>::new();
    for draft in drafts {
        by_choice.entry(draft.trial.choice()).or_default().push(draft);
    }
    let scored = by_choice
        .into_iter()
        .map(|(choice, drafts)| (score(plan, &choice, &drafts), choice, drafts));
    let mut scored = Vec::from_iter(scored);
    scored.sort_by_cached_key(|(score, Choice { operation, template }, _)| {
        (Reverse(*score), sha256(format!("{} {operation} {template}", plan.policy.seed).as_bytes()))
    });

    let mut unused = Vec::from_iter(steps.into_iter().map(Some));
    for (score, choice, drafts) in scored {
        let needed = drafts.iter().flat_map(|draft| &draft.steps);
        let cost = BTreeSet::from_iter(needed.filter(|&&step| unused[step].is_some())).len() as u32;
        let selected = plan.steps.len() as u32 + cost <= plan.budget;
        plan.decisions.push(Decision { choice, score, cost, selected });
        for Draft { trial, steps, .. } in drafts {
            if selected {
                plan.steps.extend(steps.into_iter().filter_map(|step| unused[step].take()));
                plan.trials.push(trial);
            } else {
                plan.unplanned.insert(trial.case, Unplanned::Budget.to_string());
            }
        }
    }
}

fn score(plan: &Plan, choice: &Choice, drafts: &[Draft]) -> u32 {
    let decided = drafts.iter().filter(|draft| draft.trial.decides);
    let bonus = |choices: &[Choice], bonus| choices.binary_search(choice).map_or(0, |_| bonus);
    choice.template.score(decided.map(|draft| draft.severity).max())
        + bonus(&plan.history, HISTORY_BONUS)
        + bonus(&plan.proposal, PROPOSAL_BONUS)
}
