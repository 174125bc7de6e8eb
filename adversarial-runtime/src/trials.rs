//! Which trials a harness has: what the scan found, checked against what was compiled.
//!
//! The reports trust the scan. Wherever it and the binary disagree, a trial fails.

use std::collections::{BTreeMap, BTreeSet};

use adversarial_core::IdPattern;
use adversarial_core::assessment::{Claim, Entry, Verdict};
use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::marker::{TestKind, Void};
use adversarial_core::pipeline::Analysis;
use adversarial_core::text::{Printable, shell_word};
use adversarial_core::workspace::TargetId;

use crate::case::Details;
use crate::listing::{Job, Trial};
use crate::registration::Registration;

/// The markers that were compiled on one function.
#[derive(Default)]
struct Compiled {
    ignored: bool,
    /// Each id, and whether a trial has come of it.
    ids: Vec<(IdPattern, bool)>,
}

pub(crate) fn list(analysis: &Analysis, target: &TargetId) -> Vec<Trial> {
    let mut functions = BTreeMap::<String, Compiled>::new();
    for registration in Registration::all() {
        let function = functions.entry(registration.path()).or_default();
        function.ignored |= registration.ignored;
        let ids = registration.ids.iter().filter_map(|id| id.parse().ok());
        function.ids.extend(ids.map(|id| (id, false)));
    }

    let mut trials = Vec::from_iter(incomplete(analysis));
    for entry in analysis.assessment.entries() {
        let mut claims: Vec<_> = entry
            .claims()
            .iter()
            .filter(|claim| is_ours(claim, target))
            .collect();
        // Of two functions with one name under opposite `cfg`s, the one that counts is checked.
        claims.sort_by_key(|claim| (&claim.test.name, claim.evidence().is_none()));
        claims.dedup_by_key(|claim| &claim.test.name);
        let before = trials.len();
        trials.extend(
            claims
                .iter()
                .filter_map(|claim| marked(entry, claim, &mut functions)),
        );
        if trials.len() == before
            && entry.is_open(analysis.config.gate.deny)
            && lists_open_cases(analysis, &entry.operation.package) == Some(target)
        {
            trials.push(open(entry));
        }
    }
    for (function, compiled) in &functions {
        let idle: BTreeSet<_> = compiled.ids.iter().filter(|(_, used)| !used).collect();
        trials.extend(
            idle.into_iter()
                .filter_map(|(id, _)| uncounted(analysis, function, id)),
        );
    }
    trials
}

fn is_ours(claim: &Claim, target: &TargetId) -> bool {
    claim.test.kind == TestKind::Trial
        && !claim.planned
        && claim.test.target.as_ref() == Some(target)
}

/// The package's first harness, or else the workspace's, so that no case is listed twice.
fn lists_open_cases<'a>(analysis: &'a Analysis, package: &str) -> Option<&'a TargetId> {
    let harnesses = analysis.harnesses.iter().map(|harness| &harness.id);
    harnesses.min_by_key(|id| (id.package != package, *id))
}

fn marked(
    entry: Entry<'_>,
    claim: &Claim,
    functions: &mut BTreeMap<String, Compiled>,
) -> Option<Trial> {
    let function = &claim.test.name;
    let name = format!("{}::{function}", entry.id());
    let compiled_as_ignored = functions.get_mut(function).and_then(|compiled| {
        let naming = compiled
            .ids
            .iter_mut()
            .filter(|(id, _)| entry.is_named_by(id));
        (naming.map(|(_, used)| *used = true).count() > 0).then_some(compiled.ignored)
    });
    let disagreement = |problem: String, help: &str| {
        let diagnostic = Diagnostic::error("harness", problem).at(claim.test.location.clone());
        Some(failing(name.clone(), &diagnostic.help(help)))
    };
    match (&claim.verdict, compiled_as_ignored) {
        (Verdict::Holds(..), None | Some(true)) => disagreement(
            format!("the report counts `{function}`, but this build does not run it"),
            "a `cfg` or a macro leaves it out: build with the features that adversarial.toml \
             names under `[tests]`, or remove its marker",
        ),
        (_, None) => None,
        (Verdict::Void(void @ (Void::NoHarness | Void::NoLibtest | Void::NotATest)), _) => {
            disagreement(
                format!("this build runs `{function}`, but the report does not count it: {void}"),
                "call `Harness::new()` and `.run()` in the target's `main`, under no condition",
            )
        }
        (_, Some(ignored)) => {
            let case = Box::new(Details::of(entry));
            Some(Trial {
                name,
                ignored,
                job: Job::Call {
                    function: function.clone(),
                    case,
                },
            })
        }
    }
}

/// A compiled marker that gave no trial.
fn uncounted(analysis: &Analysis, function: &str, id: &IdPattern) -> Option<Trial> {
    let assessment = &analysis.assessment;
    let named: Vec<_> = assessment
        .entries()
        .filter(|entry| entry.is_named_by(id))
        .collect();
    let diagnostic = match assessment.refusal_of(id) {
        Some(refusal) => refusal.clone(),
        None if id.has_wildcard()
            && named.iter().all(|entry| entry.waived().is_some())
            && !named.is_empty() =>
        {
            return None;
        }
        None => {
            let problem = format!("this build has `{function}`, but the scan found no case for it");
            Diagnostic::error("harness", problem).help(
                "`cargo adversarial check` says if its id is wrong; if a macro writes the \
                 function, write it out",
            )
        }
    };
    Some(failing(format!("{id}::{function}"), &diagnostic))
}

fn open(entry: Entry<'_>) -> Trial {
    let Entry {
        case, operation, ..
    } = entry;
    let id = entry.id();
    let next = if case.can_be_claimed() {
        "stub"
    } else {
        "explain"
    };
    let message = format!(
        "NOT ASSESSED: no test covers this {} case\n  --> {}\n  input:    {}\n  expected: {}\n  \
         next:     cargo adversarial {next} {}",
        case.severity,
        operation.location,
        case.input_text(operation),
        case.expectation(operation),
        shell_word(&id),
    );
    Trial {
        name: format!("{id}::open"),
        ignored: true,
        job: Job::Fail(message),
    }
}

/// Where a file could not be read, a wildcard may have missed its operations.
fn incomplete(analysis: &Analysis) -> Option<Trial> {
    let faults = analysis
        .assessment
        .diagnostics
        .iter()
        .filter(|fault| fault.level == Level::Fatal);
    let message: String = faults.map(rendered).collect();
    let name = "adversarial::scan".into();
    (!message.is_empty()).then_some(Trial {
        name,
        ignored: false,
        job: Job::Fail(message),
    })
}

fn failing(name: String, diagnostic: &Diagnostic) -> Trial {
    Trial {
        name,
        ignored: false,
        job: Job::Fail(rendered(diagnostic)),
    }
}

pub(crate) fn rendered(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.level {
        Level::Warning => "warning",
        Level::Error | Level::Fatal => "error",
    };
    let text = format!("{level}: {diagnostic}");
    text.lines()
        .map(|line| format!("{}\n", Printable(line)))
        .collect()
}
