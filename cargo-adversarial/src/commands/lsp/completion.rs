//! Completes case ids: the operation first, where there are many, and then its param and kind.

use std::collections::HashSet;

use adversarial_core::IdPattern;
use adversarial_core::assessment::Entry;
use adversarial_core::operation::Operation;
use ls_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse,
    Documentation, TextEdit,
};

use super::ids::{self, Slot};
use super::snapshot::{Snapshot, path_of};

/// The most items in one answer. The editor asks again with each letter.
const ITEMS: usize = 200;

pub fn complete(snapshot: Snapshot, params: CompletionParams) -> Option<CompletionResponse> {
    let cursor = params.text_document_position;
    let path = path_of(&cursor.text_document.uri)?;
    let document = snapshot.buffers.get(&path)?;
    let offset = document.offset(cursor.position);
    let slot = ids::at(&path, &document.text, offset)?;
    let (Slot::Case(bytes) | Slot::Operation(bytes)) = &slot;
    let typed = document
        .text
        .get(bytes.start..offset)
        .filter(|_| offset <= bytes.end)?;
    let mut items = match (&slot, typed.split_once('/')) {
        (Slot::Case(_), Some((operation, rest))) => cases_of(snapshot, operation, rest),
        (Slot::Case(_), None) => cases_or_operations(snapshot, typed),
        (Slot::Operation(_), _) => {
            // TOML wants quotes around a key with `::`.
            let is_bare = document.text[..bytes.start].ends_with('.');
            let item =
                |(_, operation): (_, &Operation)| match is_bare && operation.name.contains(':') {
                    true => operation_item(operation, format!("{:?}", operation.name)),
                    false => operation_item(operation, operation.name.clone()),
                };
            operations_like(snapshot, typed).map(item).collect()
        }
    };
    items.truncate(ITEMS);
    let range = document.range(bytes.clone());
    for (rank, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{rank:03}"));
        item.text_edit = Some(TextEdit::new(range, item.label.clone()).into());
    }
    Some(
        CompletionList {
            is_incomplete: true,
            items,
        }
        .into(),
    )
}

fn operations_like<'a>(
    snapshot: Snapshot<'a>,
    typed: &str,
) -> impl Iterator<Item = (usize, &'a Operation)> {
    let typed = typed.to_lowercase();
    let mut operations: Vec<_> = snapshot.analysis.assessment.selected().collect();
    operations.retain(|(_, operation)| {
        let name = if typed.contains(':') {
            &operation.path
        } else {
            &operation.name
        };
        name.to_lowercase().contains(&typed)
    });
    operations.sort_by_key(|(_, operation)| !operation.name.starts_with(&typed));
    operations.into_iter()
}

fn cases_or_operations(snapshot: Snapshot, typed: &str) -> Vec<CompletionItem> {
    let operations: Vec<_> = operations_like(snapshot, typed).collect();
    let cases = operations
        .iter()
        .flat_map(|&(index, _)| snapshot.analysis.assessment.entries_of(index));
    let cases: Vec<_> = cases.take(ITEMS + 1).collect();
    if cases.len() > ITEMS {
        let item = |(_, operation): (_, &Operation)| {
            operation_item(operation, format!("{}/", operation.name))
        };
        return operations.into_iter().map(item).collect();
    }
    let cases = snapshot.view().by_operation(cases).into_iter().flatten();
    cases.map(|entry| case_item(entry, entry.id())).collect()
}

/// The operation stays as it was typed, with any wildcard.
fn cases_of(snapshot: Snapshot, operation: &str, rest: &str) -> Vec<CompletionItem> {
    let assessment = &snapshot.analysis.assessment;
    let Ok(pattern) = format!("{operation}/*/*").parse::<IdPattern>() else {
        return Vec::new();
    };
    let (param, kind) = rest
        .split_once('/')
        .map_or((None, rest), |(param, kind)| (Some(param), kind));
    let fits = |entry: &Entry| match param {
        Some(param) => (param == "*" || entry.param_name() == param) && entry.kind().contains(kind),
        None => entry.param_name().contains(kind) || entry.kind().contains(kind),
    };
    let named = assessment
        .selected()
        .filter(|(_, operation)| pattern.names(&operation.path));
    let cases = named
        .flat_map(|(index, _)| assessment.entries_of(index))
        .filter(fits);
    let mut seen = HashSet::new();
    let param_of = |entry: Entry<'_>| param.unwrap_or(entry.param_name()).to_owned();
    let cases = cases
        .filter(|&entry| seen.insert((param_of(entry), entry.kind())))
        .take(ITEMS);
    let cases = snapshot.view().by_operation(cases).into_iter().flatten();
    cases
        .map(|entry| {
            case_item(
                entry,
                format!("{operation}/{}/{}", param_of(entry), entry.kind()),
            )
        })
        .collect()
}

fn operation_item(operation: &Operation, label: String) -> CompletionItem {
    CompletionItem {
        label,
        kind: Some(CompletionItemKind::FUNCTION),
        detail: operation.routes.first().map(ToString::to_string),
        ..CompletionItem::default()
    }
}

fn case_item(entry: Entry, label: String) -> CompletionItem {
    let Entry {
        case, operation, ..
    } = entry;
    let about = format!(
        "{}\n\n{}",
        case.input_text(operation),
        case.expectation(operation)
    );
    CompletionItem {
        label,
        kind: Some(CompletionItemKind::VALUE),
        detail: Some(format!("{}, {}", case.severity, entry.status())),
        documentation: Some(Documentation::String(about)),
        ..CompletionItem::default()
    }
}
