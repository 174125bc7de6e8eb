//! GitLab's Code Quality report.

use std::path::Path;

use adversarial_core::assessment::View;
use adversarial_core::case::Severity;
use adversarial_core::diagnostic::Level;
use serde_json::{Value, json};

use super::finding::{Finding, Subject};

pub fn issues(view: View, root: &Path) -> Vec<Value> {
    let issue = |finding: Finding| {
        json!({
            "check_name": finding.rule(),
            "description": finding.message,
            "fingerprint": finding.fingerprint,
            "severity": severity(finding.subject),
            "location": { "path": finding.file, "lines": { "begin": finding.line } },
        })
    };
    Finding::all(view, root).into_iter().map(issue).collect()
}

fn severity(subject: Subject) -> &'static str {
    match subject {
        Subject::Diagnostic(diagnostic) => match diagnostic.level {
            Level::Fatal => "blocker",
            Level::Error => "major",
            Level::Warning => "info",
        },
        Subject::Case(entry) => match entry.case.severity {
            Severity::Critical => "critical",
            Severity::High => "major",
            Severity::Medium => "minor",
            Severity::Low => "info",
        },
    }
}
