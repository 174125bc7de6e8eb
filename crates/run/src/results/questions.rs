//! Groups what only the service's owner can say by rule, with the line that answers each group.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use adversarial_core::assessment::{Entry, Question};
use adversarial_model::config::PlanConfig;
use adversarial_model::input::Input;
use adversarial_plan::{Fault, Outcome, Template};
use rustc_hash::FxHashMap;

use super::{Results, Tried};

/// What the service did in all the cases of a question.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rule<'a> {
    Reveals,
    Accepts(&'a str),
    Refuses(&'a str),
    Repeats(&'a str),
    Wipes(&'a str),
}

impl<'a> Tried<'a> {
    /// What the service did, where that decides nothing by itself.
    fn rule(self) -> Option<Rule<'a>> {
        let kind = self.entry?.kind();
        Some(match (self.record.outcome, self.fault()) {
            (Outcome::Question, Some(Fault::Revealed)) => Rule::Reveals,
            (Outcome::Question, Some(Fault::Refused)) => Rule::Refuses(kind),
            (Outcome::Question, Some(Fault::NoEffect))
                if *self.entry?.case.input() == Input::Deleted =>
            {
                Rule::Accepts(kind)
            }
            (Outcome::Question, Some(Fault::Repeated | Fault::NoEffect | Fault::Raced)) => {
                Rule::Repeats(kind)
            }
            (Outcome::Question, Some(Fault::Wiped)) => Rule::Wipes(kind),
            (Outcome::Question, _) => Rule::Accepts(kind),
            (Outcome::Survived, _) if self.was_accepted? => Rule::Accepts(kind),
            (Outcome::Survived, _) => Rule::Refuses(kind),
            _ => return None,
        })
    }
}

impl<'a> Results<'a> {
    pub(super) fn questions(&self, config: &PlanConfig) -> Vec<Question> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for &tried in self
            .tried
            .iter()
            .filter(|tried| tried.outcome() == Outcome::Question)
        {
            if let Some((rule, entry)) = tried.rule().zip(tried.entry) {
                groups.entry(rule).or_default().push(entry);
            }
        }
        let table = match config.package.contains_key(&self.plan.package) {
            true => format!("plan.package.{:?}", self.plan.package),
            false => "plan".into(),
        };
        let mut questions = Vec::from_iter(groups.into_iter().map(|(rule, mut entries)| {
            entries.sort_by_key(|entry| Reverse(entry.case.derived_severity()));
            self.question(rule, &entries, &table)
        }));
        questions.sort_by_key(|question| Reverse((question.severity, question.cases.len())));
        questions
    }

    fn question(&self, rule: Rule<'a>, entries: &[Entry<'a>], table: &str) -> Question {
        let first = entries[0];
        let (kind, title) = (first.kind(), first.case.kind.title().to_lowercase());
        let input = match title == kind.replace('-', " ") {
            true => format!("`{kind}`"),
            false => format!("`{kind}` ({title})"),
        };
        let (title, answers) = match (rule, first.case.input()) {
            (Rule::Reveals, _) => (
                "May a refusal show that another user's object exists?".into(),
                ["false", "true"],
            ),
            (Rule::Accepts(_), Input::WrongTenant | Input::MixedTenant) => (
                "May any user do this to another user's object?".into(),
                ["accept", "reject"],
            ),
            (Rule::Accepts(_), Input::WrongRole) => (
                "May an ordinary user call this, though its source names a role?".into(),
                ["accept", "reject"],
            ),
            (Rule::Accepts(_), Input::Anonymous) => (
                "May anyone call this with no credentials?".into(),
                ["accept", "reject"],
            ),
            (Rule::Repeats(_), Input::ConcurrentSubmit) => (
                "May copies of a request that are sent at once each take effect?".into(),
                ["accept", "once"],
            ),
            (Rule::Repeats(_), _) => (
                "May the same request, sent again, take effect again?".into(),
                ["accept", "once"],
            ),
            (Rule::Wipes(_), _) => (
                "May an update erase a value that it leaves out?".into(),
                ["accept", "keep"],
            ),
            (Rule::Accepts(_), _) => (
                format!("Is it right to accept {input}?"),
                ["accept", "reject"],
            ),
            (Rule::Refuses(_), _) => (
                format!("Is it right to refuse {input}?"),
                ["reject", "accept"],
            ),
        };
        let (table, [yes, no]) = match rule {
            Rule::Reveals => (
                table.to_owned(),
                answers.map(|answer| format!("hide_existence = {answer}")),
            ),
            _ => {
                let key = serde_json::Value::from(self.patterns(rule, entries).join(", "));
                (
                    format!("{table}.outcomes"),
                    answers.map(|answer| format!("{key} = \"{answer}\"")),
                )
            }
        };
        Question {
            title,
            severity: first.case.derived_severity(),
            cases: entries.iter().map(|entry| entry.id()).collect(),
            table,
            yes,
            no,
        }
    }

    /// The fewest ids that name these cases. A wildcard may also name cases in which the service
    /// did the very same, and those that have no trial.
    fn patterns(&self, rule: Rule<'a>, entries: &[Entry<'a>]) -> Vec<String> {
        let kind = entries[0].kind();
        let rules = FxHashMap::from_iter(
            self.tried
                .iter()
                .map(|tried| (&*tried.trial.case, tried.rule())),
        );
        let others = self
            .plan
            .trials
            .iter()
            .filter(|trial| rules.get(&*trial.case) != Some(&Some(rule)));
        let others =
            others.filter_map(|trial| Some(self.assessment.entry(*self.indices.get(&trial.case)?)));
        let spoiled = BTreeSet::from_iter(
            others
                .filter(|other| other.case.kind_names().any(|name| name == kind))
                .map(Entry::param_name),
        );
        let with_param = |param| {
            entries
                .iter()
                .filter(|entry| entry.param_name() == param)
                .count()
        };
        let template = Template::of(entries[0].case.input(), None, false);
        let id = |entry: &Entry<'a>| match entry.param_name() {
            // A wildcard would let the next handler that forgets its check pass.
            _ if matches!(template, Template::Ownership | Template::Callers) => entry.id(),
            _ if entries.len() > 2 && spoiled.is_empty() => format!("*/*/{kind}"),
            param if with_param(param) > 1 && !spoiled.contains(param) => {
                format!("*/{param}/{kind}")
            }
            _ => entry.id(),
        };
        BTreeSet::from_iter(entries.iter().map(id))
            .into_iter()
            .collect()
    }
}
