//! Groups the failed trials by their cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use adversarial_core::assessment::{Entry, Finding};
use adversarial_core::case::Severity;
use adversarial_model::diagnostic::Location;
use adversarial_model::text::count;
use adversarial_plan::{Check, Fault, Outcome};

use super::{Results, Tried};
use crate::symptom::{error_words, is_error, refusal_words};

/// How many lines of the log are shown.
const LOG_LINES: usize = 6;

/// What the failures of one group share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Panic(Location),
    /// The status or the manner of a crash, the kind of input, and the words of the error.
    Error(String, String, String),
    /// One param that fails in the same words for several kinds of input, and how it fails.
    Param(String, String),
    /// One guard serves many operations, so callers whom it lets in are one finding.
    Guard(String),
    /// A param, and the words of a refusal after which something had changed all the same.
    HalfDone(String, String),
    /// Any other fault is the operation's own.
    Operation(String, Fault),
}

impl Cause {
    /// The same error, put down to the param that the trial has changed, and its words.
    fn of_param(&self, tried: Tried<'_>) -> Option<(Self, &str)> {
        let Self::Error(how, _, words) = self else {
            return None;
        };
        let param = format!("{}/{}", tried.trial.operation(), tried.entry?.param()?.name);
        Some((Self::Param(how.clone(), param), words))
    }
}

/// The failures by cause, where errors that share a param or an operation count as one.
fn grouped(causes: Vec<(Cause, Tried<'_>)>) -> BTreeMap<Cause, Vec<Tried<'_>>> {
    let (mut by_kind, mut by_param) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for (cause, tried) in &causes {
        *by_kind.entry(cause).or_default() += 1;
        *by_param.entry(cause.of_param(*tried)).or_default() += 1;
    }
    // An error is put down to whichever explains more of them: its kind of input, or its param.
    let params = causes.iter().map(|(cause, tried)| {
        let error = cause.of_param(*tried);
        let is_widest = by_param[&error] >= by_kind[cause];
        error.filter(|_| is_widest).map(|(param, _)| param)
    });
    let params = Vec::from_iter(params);
    let mut seen = BTreeSet::new();
    let bad_params = BTreeSet::from_iter(params.iter().flatten().filter(|it| !seen.insert(*it)));
    let (mut groups, mut first_words) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for ((cause, tried), param) in causes.into_iter().zip(&params) {
        let cause = match (param.clone().filter(|it| bad_params.contains(it)), cause) {
            (Some(param), _) => param,
            // What one operation logs beside the same failure may be another task's.
            (None, Cause::Error(how, input, words)) => {
                let key = (tried.trial.operation(), how.clone(), input.clone());
                Cause::Error(how, input, first_words.entry(key).or_insert(words).clone())
            }
            (None, other) => other,
        };
        groups.entry(cause).or_default().push(tried);
    }
    groups
}

impl Results<'_> {
    pub(super) fn findings(&self, is_known: &dyn Fn(usize) -> bool) -> Vec<Finding> {
        let failed = self
            .tried
            .iter()
            .filter(|tried| tried.outcome() == Outcome::Fail);
        let groups = grouped(failed.map(|&tried| (self.cause(tried), tried)).collect());
        let mut findings = Vec::from_iter(groups.into_iter().map(|(cause, mut group)| {
            group.sort_by_key(|tried| {
                // One that was repeated made its own objects, and so shows every request.
                let borrows = tried
                    .record
                    .setup()
                    .is_some_and(|setup| !setup.made.is_empty());
                (
                    borrows,
                    // One that ran beside others has only a line of the log.
                    tried.record.log.len() < 2,
                    Reverse(tried.severity()),
                    tried.record.exchanges().count(),
                    &tried.trial.case,
                )
            });
            (group[0].fault(), self.finding(&cause, &group, is_known))
        }));
        findings.sort_by_key(|(fault, finding)| {
            (
                finding.known,
                Reverse(finding.severity),
                *fault,
                Reverse(finding.cases.len()),
            )
        });
        findings.into_iter().map(|(_, finding)| finding).collect()
    }

    fn cause(&self, tried: Tried<'_>) -> Cause {
        let (fault, reason) = (tried.fault().unwrap_or(Fault::Crash), reason(tried));
        let is_about_callers = tried.entry.is_some_and(|entry| entry.param().is_none());
        match fault {
            Fault::Crash | Fault::ServerError => match panic_location(reason) {
                Some(location) => Cause::Panic(location),
                None => Cause::Error(
                    reason.trim_start_matches("the service ").to_owned(),
                    self.input(tried),
                    error_words(tried.record),
                ),
            },
            Fault::Admitted if is_about_callers => Cause::Guard(self.input(tried)),
            Fault::TookEffect if let Some(words) = refusal_words(tried.record) => {
                Cause::HalfDone(tried.entry.map_or("", Entry::param_name).into(), words)
            }
            _ => Cause::Operation(tried.trial.operation().to_owned(), fault),
        }
    }

    /// The kind of input, in words that follow "to".
    fn input(&self, tried: Tried<'_>) -> String {
        let worst = tried.record.worst_step();
        if let Some(step) = worst.and_then(|verdict| self.plan.step(&verdict.step))
            && let (Some(address), Check::Control) = (&step.at, &step.oracle)
        {
            return format!("an ordinary request at `{address}`");
        }
        let is_ordinary = self
            .plan
            .operations
            .get(tried.trial.operation())
            .is_some_and(|recipe| !recipe.is_usable())
            && self
                .plan
                .step(&tried.trial.case)
                .is_some_and(|step| step.set.is_empty());
        match tried.entry.filter(|_| !is_ordinary) {
            Some(entry) => format!("`{}`", entry.kind()),
            None => "an ordinary request".into(),
        }
    }

    fn finding(
        &self,
        cause: &Cause,
        group: &[Tried<'_>],
        is_known: &dyn Fn(usize) -> bool,
    ) -> Finding {
        let first = group[0];
        let operations = BTreeSet::from_iter(group.iter().map(|tried| tried.trial.operation()));
        let (who, s) = match operations.len() {
            1 => (format!("`{}`", first.trial.operation()), "s"),
            many => (count(many, "operation"), ""),
        };
        let params =
            BTreeSet::from_iter(group.iter().map(|tried| tried.entry.map(Entry::param_name)));
        let place = match Vec::from_iter(params)[..] {
            [Some(param)] if param != "-" => format!(" in `{param}`"),
            _ => String::new(),
        };
        let now = |how: &str| how.replacen("answered ", &format!("answer{s} "), 1);
        let title = match cause {
            Cause::Panic(location) => format!("{who} panic{s} at {location}"),
            Cause::Error(how, input, _) => format!("{who} {} to {input}{place}", now(how)),
            Cause::Param(how, ..) => format!(
                "{who} {} to {}{place}",
                now(how),
                count(group.len(), "bad value")
            ),
            Cause::Guard(input) => {
                format!("{who} let{s} in a caller who should be refused: {input}")
            }
            Cause::HalfDone(..) => {
                let input = self.input(first);
                format!("{who} refuse{s} {input}{place}, and change{s} something all the same")
            }
            Cause::Operation(_, fault @ (Fault::Accepted | Fault::Refused)) => {
                format!("{who} {}: {}{place}", fault.phrase(), self.input(first))
            }
            Cause::Operation(name, Fault::Admitted)
                if self.plan.operations[name].is(|known| known.password.is_some()) =>
            {
                format!("{who} takes a wrong password")
            }
            Cause::Operation(_, fault) => format!("{who} {}", fault.phrase()),
        };
        let least = match first.fault() < Some(Fault::TookEffect) {
            true => Severity::High,
            false => Severity::Medium,
        };
        let severities = group.iter().map(|tried| tried.severity());
        Finding {
            title,
            severity: severities.fold(least, Severity::max),
            cases: group.iter().map(|tried| tried.id()).collect(),
            requests: self.shortest_requests(first),
            reason: reason(first).to_owned(),
            log: telling_lines(&first.record.log),
            panic: panic_location(reason(first)),
            known: group
                .iter()
                .all(|tried| tried.entry.is_some_and(|entry| is_known(entry.index))),
        }
    }
}

fn reason<'a>(tried: Tried<'a>) -> &'a str {
    tried
        .record
        .worst_step()
        .map_or("", |verdict| &verdict.reason)
}

fn panic_location(reason: &str) -> Option<Location> {
    let said = reason.split_once("panicked at ")?.1;
    // A service's own hook may still put the message first, as Rust once did.
    let place = match said.starts_with('\'') {
        true => said
            .rsplit_once('\'')?
            .1
            .trim_start_matches([':', ',', ' ']),
        false => said,
    };
    let (file, rest) = place.split_once(".rs:")?;
    let line = rest.split([':', ' ']).next()?.parse().ok()?;
    Some(Location::new(file.replace('\\', "/") + ".rs", line))
}

/// From the first line that tells of an error, if one does.
fn telling_lines(log: &[String]) -> Vec<String> {
    let first = log
        .iter()
        .position(|line| is_error(line))
        .unwrap_or(log.len().saturating_sub(LOG_LINES));
    log[first..].iter().take(LOG_LINES).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_placed_on_every_system() {
        let place = |reason| panic_location(reason).map(|location| location.to_string());
        assert_eq!(
            place("the service panicked at src/a.rs:4:9: no: never").unwrap(),
            "src/a.rs:4"
        );
        assert_eq!(
            place(r"the service panicked at C:\app\a.rs:4:9:").unwrap(),
            "C:/app/a.rs:4"
        );
        assert_eq!(
            place("the service panicked at 'it's a: b.rs:1': src/a.rs:4").unwrap(),
            "src/a.rs:4"
        );
        assert_eq!(place("the service answered 500"), None);
    }
}
