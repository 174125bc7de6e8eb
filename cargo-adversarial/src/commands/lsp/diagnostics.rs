//! What the editor underlines: wrong markers and settings, void claims, and failed cases.

use std::collections::BTreeMap;
use std::path::PathBuf;

use adversarial_core::assessment::{STUB, Status};
use adversarial_core::diagnostic::{Diagnostic, Level, Location};
use ls_types::{DiagnosticSeverity, NumberOrString};

use super::snapshot::Snapshot;

const FAILED: &str = "failed";
const UNPARSABLE: &str = "unparsable-source";
/// These say that a name is unknown, which a file that could not be parsed would explain.
const OF_UNKNOWN_NAMES: [&str; 2] = ["unknown-case", "unused-waiver"];

/// The diagnostics of each file that has any. Those about no file go to the manifest.
pub fn of(snapshot: Snapshot) -> BTreeMap<PathBuf, Vec<ls_types::Diagnostic>> {
    let assessment = &snapshot.analysis.assessment;
    let mut diagnostics = assessment.diagnostics.clone();
    if diagnostics
        .iter()
        .any(|diagnostic| diagnostic.code == UNPARSABLE)
    {
        diagnostics.retain(|diagnostic| !OF_UNKNOWN_NAMES.contains(&diagnostic.code));
    }
    for entry in assessment
        .entries()
        .filter(|entry| entry.status() == Status::Failed)
    {
        let message = format!("`{}` failed\n{}", entry.id(), entry.remarks().join("\n"));
        diagnostics.push(Diagnostic::warning(FAILED, message).at(entry.operation.location.clone()));
    }
    let manifest = Location::new("Cargo.toml", 1);
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for diagnostic in &diagnostics {
        let location = diagnostic.location.as_ref().unwrap_or(&manifest);
        by_file
            .entry(snapshot.path_of(location))
            .or_default()
            .push((diagnostic, location));
    }
    let in_file = |(path, diagnostics): (PathBuf, Vec<(&Diagnostic, &Location)>)| {
        let file = snapshot.file(path);
        let shown = diagnostics
            .into_iter()
            .map(|(diagnostic, location)| ls_types::Diagnostic {
                range: file.range(location),
                severity: Some(severity(diagnostic)),
                code: Some(NumberOrString::String(diagnostic.code.into())),
                source: Some("adversarial".into()),
                message: crate::formats::with_help(diagnostic),
                ..ls_types::Diagnostic::default()
            });
        let shown = shown.collect();
        (file.path, shown)
    };
    by_file.into_iter().map(in_file).collect()
}

fn severity(diagnostic: &Diagnostic) -> DiagnosticSeverity {
    match (diagnostic.code, diagnostic.level) {
        // A stub is work in hand, and rust-analyzer has more to say of a syntax error.
        (STUB | UNPARSABLE, _) => DiagnosticSeverity::HINT,
        (_, Level::Warning) => DiagnosticSeverity::WARNING,
        (_, Level::Error | Level::Fatal) => DiagnosticSeverity::ERROR,
    }
}
