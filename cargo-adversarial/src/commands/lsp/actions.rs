//! Code actions: stub a case, correct a fact, and correct an id. The editor makes the edits.

use std::fs;
use std::path::Path;

use adversarial_core::assessment::{Entry, Filter, Shared, Urgency};
use adversarial_core::config;
use adversarial_core::overlay::Overlay;
use adversarial_core::text::count;
use anyhow::{Context, Result};
use ls_types::{
    CodeAction, CodeActionKind, CodeActionParams, CreateFile, DocumentChangeOperation,
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, ResourceOp, TextDocumentEdit,
    TextEdit, Uri, WorkspaceEdit,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::facts::Correction;
use super::snapshot::{Snapshot, Subject, path_of};
use crate::commands::stub::{self, Edits};
use crate::formats::text::wants_stub;

/// How many of a handler's cases get an action of their own.
const CASES: usize = 5;

/// What an action does. Working out its edits may take rustfmt, so that waits until it is chosen.
#[derive(Serialize, Deserialize)]
enum Intent {
    /// Stubs for the cases that these filters let through.
    Stub(Vec<String>),
    Declare(Correction),
}

pub fn offer(snapshot: Snapshot, params: CodeActionParams) -> Option<Vec<CodeAction>> {
    let (uri, cursor) = (params.text_document.uri, params.range.start);
    let file = snapshot.file_at(&uri)?;
    let mut actions = Vec::new();
    if let Some((Subject::Id(id, cases), range)) = snapshot.subject_in(&file, cursor)
        && cases.is_empty()
        && let Some(nearest) = snapshot.analysis.assessment.nearest_id(&id)
    {
        let title = format!("Change it to `{nearest}`");
        let edit = WorkspaceEdit::new([(uri, vec![TextEdit::new(range, nearest)])].into());
        actions.push(CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            edit: Some(edit),
            ..CodeAction::default()
        });
    }
    let operations = snapshot.operations_in(&file).into_iter();
    for (index, _) in operations.filter(|(_, name)| name.start.line == cursor.line) {
        let corrections =
            Correction::all(&snapshot.analysis.assessment.operations()[index]).into_iter();
        let corrections =
            corrections.map(|correction| (correction.title(), Intent::Declare(correction)));
        actions.extend(stubs(snapshot, index).into_iter().chain(corrections).map(
            |(title, intent)| CodeAction {
                title,
                kind: Some(CodeActionKind::REFACTOR),
                data: Some(json!(intent)),
                ..CodeAction::default()
            },
        ));
    }
    if let Some(kinds) = params.context.only {
        actions.retain(|action| {
            action
                .kind
                .as_ref()
                .is_some_and(|kind| kinds.contains(kind))
        });
    }
    Some(actions)
}

fn stubs(snapshot: Snapshot, operation: usize) -> Vec<(String, Intent)> {
    let view = snapshot.view();
    let missing = view
        .assessment
        .entries_of(operation)
        .filter(|&entry| wants_stub(entry));
    let missing = view.by_operation(missing).concat();
    let intent =
        |cases: &[Entry]| Intent::Stub(cases.iter().map(|entry| entry.full_id()).collect());
    let mut stubs: Vec<_> = missing
        .iter()
        .take(CASES)
        .map(|&entry| (format!("Stub `{}`", entry.id()), intent(&[entry])))
        .collect();
    let grave = &missing[..missing.partition_point(|&entry| view.urgency(entry) <= Urgency::Open)];
    if grave.len() > 1 {
        stubs.push((
            format!("Stub its {} to test", count(grave.len(), "case")),
            intent(grave),
        ));
    }
    let alike =
        |entry: &Entry| grave.iter().any(|own| own.kind() == entry.kind()) && wants_stub(*entry);
    let (gaps, _) = Shared::split(view.assessment.entries().filter(alike).collect());
    for (gap, _) in gaps {
        if grave.iter().any(|&entry| Shared::of(entry) == Some(gap)) {
            stubs.push((
                format!("Stub one test for `{gap}`"),
                Intent::Stub(vec![gap.to_string()]),
            ));
        }
    }
    stubs
}

/// Works out the action's edits, over the buffers as they are now.
pub fn resolve(snapshot: Snapshot, mut action: CodeAction) -> Result<CodeAction> {
    let Some(intent) = action.data.take() else {
        return Ok(action);
    };
    let (analysis, mut buffers) = (snapshot.analysis, Overlay::default());
    for (path, buffer) in snapshot.buffers {
        buffers.insert(path, &buffer.text);
    }
    let mut edits = Edits::over(buffers);
    match serde_json::from_value(intent)? {
        Intent::Stub(filters) => {
            let filters: Vec<Filter> = filters
                .iter()
                .map(|filter| filter.parse())
                .collect::<Result<_, _>>()?;
            let wanted = |entry: &Entry| filters.iter().any(|filter| filter.matches(*entry));
            edits = stub::add(
                analysis,
                analysis.assessment.entries().filter(wanted),
                edits,
            )?;
        }
        Intent::Declare(correction) => {
            let path = analysis.workspace.root.join(config::FILE);
            edits.set(
                &path,
                correction.apply(&edits.read(&path)?, &analysis.assessment)?,
            )?;
        }
    }
    let mut changes = Vec::new();
    for (path, new) in edits.new_texts() {
        let uri = Uri::from_file_path(path).context("a path is no URI")?;
        if !path.exists() && !snapshot.buffers.contains_key(path) {
            let create = CreateFile {
                uri: uri.clone(),
                options: None,
                annotation_id: None,
            };
            changes.push(DocumentChangeOperation::Op(ResourceOp::Create(create)));
        }
        let old = snapshot.file(path.into()).document;
        changes.push(DocumentChangeOperation::Edit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier {
                uri,
                version: old.version,
            },
            edits: old.edits_to(new).into_iter().map(OneOf::Left).collect(),
        }));
    }
    let document_changes = Some(DocumentChanges::Operations(changes));
    action.edit = Some(WorkspaceEdit {
        document_changes,
        ..WorkspaceEdit::default()
    });
    Ok(action)
}

/// Makes the folders for the new files of an action that was chosen. Not every editor does.
pub fn make_room(action: CodeAction) -> Result<CodeAction> {
    let changes = action
        .edit
        .as_ref()
        .and_then(|edit| edit.document_changes.as_ref());
    if let Some(DocumentChanges::Operations(changes)) = changes {
        for change in changes {
            if let DocumentChangeOperation::Op(ResourceOp::Create(file)) = change
                && let Some(folder) = path_of(&file.uri).as_deref().and_then(Path::parent)
            {
                fs::create_dir_all(folder)?;
            }
        }
    }
    Ok(action)
}
