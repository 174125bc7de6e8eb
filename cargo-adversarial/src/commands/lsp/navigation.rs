//! Hovering, and going between a marker and its handler.

use adversarial_core::assessment::{Entry, Summary};
use ls_types::{
    GotoDefinitionParams, GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location,
    MarkupContent, MarkupKind, ReferenceParams,
};

use super::snapshot::{Snapshot, Subject};
use crate::formats::text::{CaseText, OperationText};
use crate::terminal;

/// What `explain` says.
pub fn hover(snapshot: Snapshot, params: HoverParams) -> Option<Hover> {
    let (subject, range) = snapshot.subject_at(&params.text_document_position_params)?;
    let text = match subject {
        Subject::Operation(index) => terminal::plain(OperationText(snapshot.view(), index)),
        Subject::Id(id, cases) => match cases[..] {
            [] => return None,
            [only] => terminal::plain(CaseText(only)),
            _ => format!("{id}\n{}\n", Summary::of(cases)),
        },
    };
    // It is longer than any run of backticks in the text, so nothing there can close it.
    let longest = text.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    let content = MarkupContent {
        kind: MarkupKind::Markdown,
        value: format!("{fence}text\n{text}{fence}"),
    };
    Some(Hover {
        contents: HoverContents::Markup(content),
        range: Some(range),
    })
}

/// From an id to its handlers.
pub fn definition(
    snapshot: Snapshot,
    params: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let cursor = params.text_document_position_params;
    let handlers = match snapshot.subject_at(&cursor)?.0 {
        Subject::Id(_, cases) => {
            snapshot.locate(cases.iter().map(|entry| &entry.operation.location))
        }
        Subject::Operation(index) => {
            let mut handler =
                snapshot.locate([&snapshot.analysis.assessment.operations()[index].location]);
            // On the handler itself, the answer is rust-analyzer's.
            handler.retain(|handler| handler.uri != cursor.text_document.uri);
            handler
        }
    };
    (!handlers.is_empty()).then(|| handlers.into())
}

/// From a handler or an id to the tests that name its cases.
pub fn references(snapshot: Snapshot, params: ReferenceParams) -> Option<Vec<Location>> {
    let cases = match snapshot.subject_at(&params.text_document_position)?.0 {
        Subject::Id(_, cases) => cases,
        Subject::Operation(index) => snapshot.analysis.assessment.entries_of(index).collect(),
    };
    let claims = cases
        .into_iter()
        .flat_map(Entry::claims)
        .filter(|claim| !claim.planned);
    Some(snapshot.locate(claims.map(|claim| &claim.test.location)))
}
