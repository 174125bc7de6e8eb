//! A few words on each handler. Gaps are told here, and never as diagnostics.

use adversarial_core::assessment::{Entry, Status, Urgency, View};
use adversarial_core::text::Count;
use ls_types::{CodeLens, CodeLensParams, Command, InlayHint, InlayHintParams};

use super::snapshot::Snapshot;

pub fn hints(snapshot: Snapshot, params: InlayHintParams) -> Option<Vec<InlayHint>> {
    let file = snapshot.file_at(&params.text_document.uri)?;
    let lines = params.range.start.line..=params.range.end.line;
    let operations = snapshot.operations_in(&file).into_iter();
    let hints = operations
        .filter(|(_, name)| lines.contains(&name.start.line))
        .filter_map(|(index, name)| {
            Some(InlayHint {
                position: file
                    .document
                    .position(file.document.line(name.start.line).end),
                label: summary(snapshot.view(), index)?.into(),
                kind: None,
                text_edits: None,
                tooltip: None,
                padding_left: Some(true),
                padding_right: None,
                data: None,
            })
        });
    Some(hints.collect())
}

/// The same, for an editor that has no inlay hints.
pub fn lenses(snapshot: Snapshot, params: CodeLensParams) -> Option<Vec<CodeLens>> {
    let file = snapshot.file_at(&params.text_document.uri)?;
    let lenses = snapshot
        .operations_in(&file)
        .into_iter()
        .filter_map(|(index, range)| {
            let label = Command::new(summary(snapshot.view(), index)?, String::new(), None);
            Some(CodeLens {
                range,
                command: Some(label),
                data: None,
            })
        });
    Some(lenses.collect())
}

/// `1 failed, 2 to test, 4 met`. The lesser gaps are left out, and so is a handler with no others.
fn summary(view: View, operation: usize) -> Option<String> {
    let number = |counts: &dyn Fn(Entry) -> bool| {
        view.assessment
            .entries_of(operation)
            .filter(|&entry| counts(entry))
            .count()
    };
    let parts = [
        (number(&|entry| entry.status() == Status::Failed), "failed"),
        (
            number(&|entry| view.urgency(entry) == Urgency::New),
            "new to test",
        ),
        (
            number(&|entry| view.urgency(entry) == Urgency::Open),
            "to test",
        ),
        (number(&|entry| entry.status() == Status::Met), "met"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let parts: Vec<_> = parts
        .map(|(number, what)| format!("{} {what}", Count(*number)))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
