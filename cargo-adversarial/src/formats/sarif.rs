//! SARIF 2.1.0, within what GitHub's code scanning takes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use adversarial_core::assessment::{Status, View};
use adversarial_core::case::Severity;
use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::text::{Count, clip, count};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::finding::{Finding, Subject};
use crate::{invocation, terminal};

/// GitHub keeps no more results than this, and would choose them by a measure of its own.
const RESULTS: usize = 5_000;
/// GitHub's limit on a rule's descriptions, in characters.
const DESCRIPTION: usize = 1024;
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn log(view: View, root: &Path) -> Value {
    let mut findings = Finding::all(view, root);
    let left_out = findings.len().saturating_sub(RESULTS);
    if left_out > 0 {
        findings = most_severe(view, findings);
    }
    let notes = (left_out > 0).then(|| {
        let text = format!(
            "left out the least severe {}, since GitHub keeps only {}",
            count(left_out, "result"),
            Count(RESULTS)
        );
        terminal::diagnostic(
            &Diagnostic::warning("sarif", &text)
                .help("a filter or `-p` gives a log of its own for one part"),
        );
        json!({ "level": "warning", "message": { "text": text } })
    });
    let mut rules = BTreeMap::new();
    for finding in &findings {
        rules.entry(finding.rule()).or_insert_with(|| rule(finding));
    }
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": env!("CARGO_PKG_NAME"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rules.values()),
            } },
            "invocations": [{
                "executionSuccessful": view.assessment.is_complete(),
                "toolExecutionNotifications": Vec::from_iter(notes),
            }],
            "properties": { "summary": view.summary() },
        }],
    });
    // Moved in afterwards, because `json!` would copy them.
    log["runs"][0]["results"] = findings.iter().map(result).collect();
    log
}

/// As many as GitHub keeps, still in their order.
fn most_severe<'a>(view: View, findings: Vec<Finding<'a>>) -> Vec<Finding<'a>> {
    let mut findings: Vec<_> = findings.into_iter().enumerate().collect();
    findings.sort_by_key(|(_, finding)| match finding.subject {
        Subject::Diagnostic(_) => None,
        Subject::Case(entry) => Some((view.urgency(entry), Reverse(entry.case.severity))),
    });
    findings.truncate(RESULTS);
    findings.sort_by_key(|(at, _)| *at);
    findings.into_iter().map(|(_, finding)| finding).collect()
}

fn rule(finding: &Finding) -> Value {
    let (title, description, help, tags) = match finding.subject {
        Subject::Diagnostic(_) => (
            finding.rule(),
            "A marker, a waiver, the baseline or a source file needs attention.",
            "The result's message says what to do.".to_owned(),
            vec!["testing"],
        ),
        Subject::Case(entry) => {
            let kind = &entry.case.kind;
            let help = format!(
                "Run `{}` to see how to test it.",
                invocation::command(["explain", &kind.name])
            );
            (
                kind.title(),
                kind.description(),
                help,
                vec!["testing", kind.class.name(), kind.strategy.name()],
            )
        }
    };
    json!({
        "id": finding.rule(),
        "shortDescription": { "text": clip(&literal(title), DESCRIPTION) },
        "fullDescription": { "text": clip(&literal(description), DESCRIPTION) },
        "help": { "text": help },
        "properties": { "tags": tags },
    })
}

fn result(finding: &Finding) -> Value {
    let Finding {
        subject,
        file,
        line,
        message,
        fingerprint,
    } = finding;
    let (level, properties) = match *subject {
        Subject::Diagnostic(diagnostic) if diagnostic.level == Level::Warning => {
            ("warning", json!({}))
        }
        Subject::Diagnostic(_) => ("error", json!({})),
        Subject::Case(entry) => {
            let level = match entry.case.severity {
                _ if entry.breach().is_some() || entry.status() == Status::Failed => "error",
                Severity::Critical | Severity::High => "warning",
                Severity::Medium | Severity::Low => "note",
            };
            (
                level,
                json!({ "id": entry.id(), "severity": entry.case.severity, "baselined": entry.is_baselined() }),
            )
        }
    };
    json!({
        "ruleId": finding.rule(),
        "level": level,
        "message": { "text": literal(message) },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(file, ESCAPED_IN_PATHS).to_string() },
            "region": { "startLine": line, "startColumn": 1, "endLine": line },
        } }],
        // GitHub reads no other key.
        "partialFingerprints": { "primaryLocationLineHash": fingerprint },
        "properties": properties,
    })
}

/// In a message, braces mark placeholders and `[text](target)` is a link.
fn literal(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    match text.contains("](") {
        true => text
            .replace('\\', r"\\")
            .replace('[', r"\[")
            .replace(']', r"\]"),
        false => text,
    }
}
