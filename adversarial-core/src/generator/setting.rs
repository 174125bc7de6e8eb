//! What the other operations say about each one.

use adversarial_model::vocabulary::objects::is_plain_id;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clue::{Clue, Clues};
use crate::operation::{Auth, Operation, Param, ParamKind, Presence, Source, holds};

/// How many operations a package needs to be [`Clue::Apart`]: fewer may all be oversights.
const LEAST_APART: usize = 5;

pub(super) fn settings(operations: &[Operation]) -> impl Iterator<Item = Clues> {
    let shows_caller = |operation: &Operation| {
        operation.role.is_some() || operation.auth.iter().any(|auth| auth.value != Auth::None)
    };
    let mut packages = FxHashMap::<&str, (usize, usize)>::default();
    for operation in operations {
        let (size, callers) = packages.entry(&operation.package).or_default();
        *size += 1;
        *callers += usize::from(shows_caller(operation));
    }
    let is_usual =
        2 * packages.values().map(|(_, callers)| callers).sum::<usize>() > operations.len();
    // Where most operations show no caller, one that shows none may still have one.
    let serves_strangers = |operation: &&Operation| match &operation.auth {
        Some(auth) => auth.value != Auth::Required,
        None => is_usual && operation.role.is_none(),
    };
    let reads = operations
        .iter()
        .filter(|operation| operation.mutates.is_some() && !holds(&operation.mutates));
    let public: FxHashSet<_> = reads.filter(serves_strangers).flat_map(objects).collect();
    operations.iter().map(move |operation| {
        let (size, callers) = packages[operation.package.as_str()];
        let mut named = objects(operation).peekable();
        let mut clues = Clues::default();
        clues.add(Clue::Apart, is_usual && callers == 0 && size >= LEAST_APART);
        clues.add(
            Clue::PublicObjects,
            named.peek().is_some() && named.all(|object| public.contains(&object)),
        );
        clues
    })
}

/// The sorts of object that an operation names, by words that other operations would share.
fn objects(operation: &Operation) -> impl Iterator<Item = &str> {
    let is_named = |param: &&Param| {
        matches!(param.kind, ParamKind::Identifier(_))
            && (param.presence == Presence::Required || !holds(&operation.mutates))
            && !matches!(param.source, Source::Header | Source::Cookie)
    };
    operation.roots().filter(is_named).filter_map(|param| {
        if param.type_name.ends_with("Id") {
            return Some(&*param.type_name);
        }
        if !is_plain_id(param.field_name()) {
            return Some(param.field_name());
        }
        // `articles` in `/articles/{slug}`
        let path = &operation.routes.first()?.path;
        let (before, _) = path.split_once(&format!("/{{{}}}", param.wire_name()?))?;
        before.rsplit('/').next()
    })
}
