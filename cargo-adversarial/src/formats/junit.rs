//! JUnit XML: a suite for each operation. What nobody checked is skipped, never failed.

use adversarial_core::assessment::{Entry, Status, View};
use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::text::Printable;
use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

pub fn render(view: View) -> Result<String> {
    let mut report = Report::new(env!("CARGO_PKG_NAME"));
    for cases in view.by_operation(view.entries()) {
        let mut suite = TestSuite::new(text(&cases[0].operation.path));
        suite.add_test_cases(cases.iter().copied().map(case));
        report.add_test_suite(suite);
    }
    let errors = view
        .assessment
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.level != Level::Warning);
    let mut suite = TestSuite::new("diagnostics");
    suite.add_test_cases(errors.map(error));
    if view.summary().operations == 0 {
        let mut status = TestCaseStatus::skipped();
        status.set_message("NOT ASSESSED: no operations were found");
        suite.add_test_case(TestCase::new("operations", status));
    }
    if suite.tests > 0 {
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}

fn case(entry: Entry) -> TestCase {
    let Entry {
        case, operation, ..
    } = entry;
    let (mut status, about) = match entry.status() {
        Status::Met => (TestCaseStatus::success(), None),
        Status::Waived => (
            TestCaseStatus::skipped(),
            entry.waived().map(|waived| waived.reason.clone()),
        ),
        Status::NotAssessed => (TestCaseStatus::skipped(), Some(case.input_text(operation))),
        Status::Failed => {
            let claims: Vec<_> = entry.claims().iter().map(ToString::to_string).collect();
            (
                TestCaseStatus::non_success(NonSuccessKind::Failure),
                Some(claims.join("; ")),
            )
        }
    };
    if let Some(about) = about {
        status.set_message(text(format!(
            "{} ({}): {about}",
            entry.status(),
            case.severity
        )));
    }
    let mut test = TestCase::new(text(entry.id()), status);
    test.set_classname(text(&operation.path));
    test.extra
        .insert("file".into(), text(&operation.location.file).into());
    test.extra
        .insert("line".into(), operation.location.line.to_string().into());
    test
}

fn error(diagnostic: &Diagnostic) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status
        .set_message(text(&diagnostic.message))
        .set_description(text(diagnostic.help.as_deref().unwrap_or_default()));
    let place = diagnostic
        .location
        .as_ref()
        .map(|location| format!(" at {location}"))
        .unwrap_or_default();
    let mut test = TestCase::new(text(format!("{}{place}", diagnostic.code)), status);
    test.set_classname("diagnostics");
    test
}

/// XML cannot hold control characters, nor these two, even escaped.
fn text(text: impl std::fmt::Display) -> String {
    Printable(text)
        .to_string()
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
