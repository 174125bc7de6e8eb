//! Puts markers on tests, with what they need to compile, and changes no other byte.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::marker::Test;
use adversarial_core::workspace::{Package, TargetKind, Workspace};
use anyhow::Result;
use proc_macro2::LineColumn;
use syn::Item;

use super::row::Row;
use crate::commands::stub::Edits;
use crate::commands::stub::manifest::{self, MACROS, RUNTIME};
use crate::commands::stub::source::{MARKER, RustFile, has_cfg_test, path_to};

/// Where a marker can go.
struct Place<'a> {
    /// The start of the function's first attribute that is no doc comment.
    start: LineColumn,
    /// The items of its module.
    siblings: &'a [Item],
    /// Whether `cfg(test)` is on it or around it.
    only_in_tests: bool,
}

/// The edits for these rows, which come in the order of the source, and what could not be made.
pub fn add(workspace: &Workspace, rows: &[&Row<'_>]) -> Result<(Edits, Vec<Diagnostic>)> {
    let (mut edits, mut refusals, mut files) = (Edits::default(), Vec::new(), Vec::new());
    for rows in rows.chunk_by(|a, b| a.test.location.file == b.test.location.file) {
        let path = workspace.root.join(&*rows[0].test.location.file);
        let source = RustFile::read(&edits, workspace, &path)?;
        let mut places = BTreeMap::new();
        find_places(
            &source.syntax.items,
            has_cfg_test(&source.syntax.attrs),
            &mut places,
        );
        let mut insertions = Vec::new();
        for rows in rows.chunk_by(|a, b| a.test.location == b.test.location) {
            let (test, ids) = (
                rows[0].test,
                Vec::from_iter(rows.iter().map(|row| row.entry.id())),
            );
            let package = test
                .target
                .as_ref()
                .and_then(|target| workspace.package(&target.package));
            match (places.get(&test.location.line).map(Vec::as_slice), package) {
                (Some([place]), Some(package)) => {
                    let ours = crate_of_marker(&mut edits, workspace, package)?;
                    let at = source.offset(place.start);
                    let before = source.text[..at].rsplit('\n').next().unwrap_or_default();
                    insertions.push((at, marker(test, place, &ours, &ids, before)));
                }
                _ => refusals.push(refusal(test, &ids)),
            }
        }
        let mut text = source.text.clone();
        insertions.sort_by_key(|(at, _)| Reverse(*at));
        insertions
            .iter()
            .for_each(|(at, marker)| text.insert_str(*at, marker));
        files.push((path, text));
    }
    // After the manifests, so that an interrupted run leaves a project that compiles.
    files
        .into_iter()
        .try_for_each(|(path, text)| edits.set(&path, text))?;
    Ok((edits, refusals))
}

/// By the line of each function's name.
fn find_places<'a>(items: &'a [Item], in_tests: bool, places: &mut BTreeMap<u32, Vec<Place<'a>>>) {
    for item in items {
        match item {
            Item::Fn(function) => {
                let first = function
                    .attrs
                    .iter()
                    .find(|attribute| !attribute.path().is_ident("doc"));
                let line = function.sig.ident.span().start().line as u32;
                places
                    .entry(line)
                    .or_default()
                    .extend(first.map(|first| Place {
                        start: first.pound_token.spans[0].start(),
                        siblings: items,
                        only_in_tests: in_tests || has_cfg_test(&function.attrs),
                    }));
            }
            Item::Mod(module) => {
                let items = module.content.as_ref().map_or(&[][..], |(_, items)| items);
                find_places(items, in_tests || has_cfg_test(&module.attrs), places);
            }
            _ => {}
        }
    }
}

/// The crate in which the package's tests find the marker, once it has one.
fn crate_of_marker(edits: &mut Edits, workspace: &Workspace, package: &Package) -> Result<String> {
    if let Some(name) = [MACROS, RUNTIME]
        .iter()
        .find_map(|ours| manifest::crate_name(package, ours))
    {
        return Ok(name);
    }
    manifest::add_dependency(edits, workspace, package, MACROS)?;
    Ok(MACROS.replace('-', "_"))
}

/// The text to put before the first attribute, laid out as rustfmt does by default.
fn marker(test: &Test, place: &Place<'_>, ours: &str, ids: &[String], before: &str) -> String {
    const LINE_WIDTH: usize = 100;
    const ARGUMENTS_WIDTH: usize = 70;
    let path = path_to(MARKER, ours, place.siblings);
    let ids = Vec::from_iter(ids.iter().map(|id| format!("{id:?}")));
    let is_alone = before.trim().is_empty();
    let end = if is_alone {
        format!("\n{before}")
    } else {
        " ".into()
    };
    // An ordinary build expands what stands above `#[test]`, and has no development dependencies.
    let in_test_target = test
        .target
        .as_ref()
        .is_some_and(|target| target.kind == TargetKind::Test);
    if !in_test_target && !place.only_in_tests {
        return ids
            .iter()
            .map(|id| format!("#[cfg_attr(test, {path}({id}))]{end}"))
            .collect();
    }
    let arguments = ids.join(", ");
    let line = format!("#[{path}({arguments})]");
    let fits = before.len() + line.len() <= LINE_WIDTH
        && (ids.len() == 1 || arguments.len() <= ARGUMENTS_WIDTH);
    if fits || !is_alone {
        return line + &end;
    }
    let inner = format!("{end}    ");
    format!(
        "#[{path}({inner}{}{end})]{end}",
        ids.join(&format!(",{inner}"))
    )
}

fn refusal(test: &Test, ids: &[String]) -> Diagnostic {
    let message = format!(
        "cannot mark `{}`: a macro makes it, or it shares its line",
        test.name
    );
    let help = format!(
        "add `#[{MARKER}(\"{}\")]` to it yourself",
        ids.join("\", \"")
    );
    Diagnostic::warning("unmarked", message)
        .at(test.location.clone())
        .help(help)
}
