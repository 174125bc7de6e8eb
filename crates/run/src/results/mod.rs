//! From the trials of a run to its findings, its questions and its record.

mod curl;
mod findings;
mod questions;
mod requests;

use std::collections::{BTreeMap, BTreeSet};

use adversarial_core::assessment::{
    Assessment, Entry, Grounds, Record, Recorded, RunResults, RunTotals, RunVerdict, Unreached,
};
use adversarial_core::case::Severity;
use adversarial_model::config::PlanConfig;
use adversarial_plan::{Check, Fault, Meaning, Outcome, Plan, Scope, Trial, TrialRecord};
use rustc_hash::FxHashMap;

/// The trials of a run, each with its case.
pub struct Results<'a> {
    plan: &'a Plan,
    assessment: &'a Assessment,
    /// The index of each case of the plan's scope, by its id in the plan.
    indices: FxHashMap<String, usize>,
    tried: Vec<Tried<'a>>,
}

/// One trial that ran.
#[derive(Clone, Copy)]
struct Tried<'a> {
    trial: &'a Trial,
    record: &'a TrialRecord,
    /// An operation's ordinary request has none.
    entry: Option<Entry<'a>>,
    /// Whether its input was accepted, where it was sent and only had to be survived.
    was_accepted: Option<bool>,
}

impl Tried<'_> {
    fn id(self) -> String {
        self.entry
            .map_or_else(|| self.trial.case.clone(), Entry::id)
    }

    fn severity(self) -> Severity {
        self.entry
            .map_or(Severity::High, |entry| entry.case.derived_severity())
    }

    fn fault(self) -> Option<Fault> {
        self.record.worst_step()?.fault
    }

    /// Where accepting and refusing can both be right, only a case that matters is worth asking.
    fn outcome(self) -> Outcome {
        match self.record.outcome {
            Outcome::Survived
                if self.was_accepted.is_some() && self.severity() >= Severity::High =>
            {
                Outcome::Question
            }
            outcome => outcome,
        }
    }
}

impl<'a> Results<'a> {
    /// Sets each record beside its case.
    pub fn new(
        plan: &'a Plan,
        records: &'a [TrialRecord],
        scope: &Scope<'_>,
        assessment: &'a Assessment,
    ) -> Self {
        let indices = scope.case_indices();
        let trials = FxHashMap::from_iter(plan.trials.iter().map(|trial| (&trial.case, trial)));
        let tried = records.iter().filter_map(|record| {
            let entry = indices
                .get(&record.case)
                .map(|&index| assessment.entry(index));
            let trial = trials.get(&record.case)?;
            Some(Tried {
                trial,
                record,
                entry,
                was_accepted: was_accepted(plan, trial, record),
            })
        });
        Self {
            plan,
            assessment,
            tried: tried.collect(),
            indices,
        }
    }

    /// What the plan's verdicts rest on.
    pub fn grounds(&self, config: &PlanConfig) -> Grounds {
        let recipes = self
            .plan
            .operations
            .values()
            .map(|recipe| serde_json::json!(recipe));
        Grounds::new(config, &self.plan.package, recipes)
    }

    /// The old record with this run's verdicts in it. `covers` says which cases the run was
    /// about, by their index: their old lines go, even where it has nothing to say of them.
    pub fn record(
        &self,
        old: &Record,
        grounds: &Grounds,
        covers: &dyn Fn(usize) -> bool,
    ) -> Record {
        let tried = BTreeMap::from_iter(
            self.tried
                .iter()
                .filter_map(|tried| Some((tried.entry?.index, *tried))),
        );
        let all = self.assessment.cases().len();
        let by_id = FxHashMap::from_iter(
            (0..all).map(|index| (self.assessment.entry(index).full_id(), index)),
        );
        let in_scope = BTreeSet::from_iter(self.indices.values());
        let stays = |line: &&Recorded| {
            let Some(index) = by_id.get(&line.id) else {
                return false;
            };
            match tried.get(index).map(|tried| tried.outcome()) {
                // A failure stands until a trial shows otherwise.
                Some(Outcome::Inconclusive) => {
                    line.verdict == RunVerdict::Failed || !covers(*index)
                }
                Some(_) => false,
                None => {
                    !in_scope.contains(index)
                        || !covers(*index)
                        || line.verdict == RunVerdict::Failed && self.is_unreached(*index)
                }
            }
        };
        let mut record = Record(old.0.iter().filter(stays).cloned().collect());
        let mut shared = FxHashMap::default();
        for tried in tried.into_values() {
            let Some(Entry {
                case, operation, ..
            }) = tried.entry
            else {
                continue;
            };
            let (verdict, reason) = match tried.outcome() {
                Outcome::Pass => (RunVerdict::Passed, String::new()),
                Outcome::Fail => (
                    RunVerdict::Failed,
                    tried
                        .fault()
                        .map(|fault| format!("it {}", fault.phrase()))
                        .unwrap_or_default(),
                ),
                Outcome::Question if tried.trial.is_public => (RunVerdict::Public, String::new()),
                Outcome::Question => (RunVerdict::Question, String::new()),
                _ => continue,
            };
            let shared = shared
                .entry(case.operation)
                .or_insert_with(|| grounds.of_operation(operation).unwrap_or_default());
            let digest = grounds.digest(shared, operation, case);
            record.0.insert(Recorded {
                id: case.full_id(operation),
                verdict,
                digest,
                reason,
            });
        }
        record
    }

    fn is_unreached(&self, index: usize) -> bool {
        let path = &self.assessment.entry(index).operation.path;
        self.plan
            .operations
            .values()
            .any(|recipe| recipe.path == *path && !recipe.is_usable())
    }

    /// The results for a report. `advice` is the learner's, for each operation that is unreached.
    pub fn summary(
        &self,
        advice: &BTreeMap<String, (String, String)>,
        config: &PlanConfig,
        is_known: &dyn Fn(usize) -> bool,
    ) -> RunResults {
        let with = |outcome| {
            self.tried
                .iter()
                .filter(|tried| tried.outcome() == outcome)
                .count()
        };
        let was_failing = |tried: &&Tried| {
            tried
                .entry
                .is_some_and(|entry| entry.recorded() == Some(RunVerdict::Failed))
        };
        let is_sound =
            |tried: &&Tried| !matches!(tried.outcome(), Outcome::Fail | Outcome::Inconclusive);
        RunResults {
            totals: RunTotals {
                operations: self.plan.operations.len(),
                reached: self
                    .plan
                    .operations
                    .values()
                    .filter(|recipe| recipe.is_usable())
                    .count(),
                passed: with(Outcome::Pass),
                failed: with(Outcome::Fail),
                questioned: with(Outcome::Question),
                survived: with(Outcome::Survived),
                inconclusive: with(Outcome::Inconclusive),
                ..RunTotals::default()
            },
            findings: self.findings(is_known),
            questions: self.questions(config),
            unreached: self.unreached(advice),
            fixed: self
                .tried
                .iter()
                .filter(was_failing)
                .filter(is_sound)
                .map(|tried| tried.id())
                .collect(),
        }
    }

    fn unreached(&self, advice: &BTreeMap<String, (String, String)>) -> Vec<Unreached> {
        let mut cases = FxHashMap::<_, usize>::default();
        for id in self.indices.keys() {
            *cases
                .entry(id.split('/').next().unwrap_or_default())
                .or_default() += 1;
        }
        let recipes = self
            .plan
            .operations
            .iter()
            .filter(|(_, recipe)| !recipe.is_usable());
        let mut unreached = Vec::from_iter(recipes.filter_map(|(name, recipe)| {
            let (answer, help) = advice.get(name).cloned()?;
            let route = format!("{} {}", recipe.method.name(), recipe.route);
            Some(Unreached {
                operation: name.clone(),
                route,
                cases: cases.get(&**name).copied().unwrap_or(0),
                answer,
                help,
            })
        }));
        unreached.sort_by_key(|unreached| std::cmp::Reverse(unreached.cases));
        unreached
    }
}

fn was_accepted(plan: &Plan, trial: &Trial, record: &TrialRecord) -> Option<bool> {
    let probe = plan
        .step(&record.case)
        .filter(|probe| probe.oracle == Check::Survive)?;
    let recipe = plan
        .operations
        .get(&probe.operation)
        .filter(|recipe| recipe.is_usable())?;
    let answers_to = |step| {
        record
            .exchanges_of(step)
            .filter_map(|sent| sent.response.as_ref())
    };
    let notice = plan
        .notice(trial, probe)
        .and_then(|(name, control)| Some((name, answers_to(control).next()?)));
    let meanings = Vec::from_iter(answers_to(&probe.id).map(|answer| {
        let meaning = plan.meaning(recipe, answer);
        notice.map_or(meaning, |(name, valid)| {
            meaning.by_notice(name, answer, valid)
        })
    }));
    let is_clear = |meaning: &Meaning| matches!(meaning, Meaning::Success | Meaning::Refusal);
    (!meanings.is_empty() && meanings.iter().all(is_clear))
        .then(|| meanings.iter().all(|meaning| meaning.is_success()))
}
