//! Functions and types that differ by `cfg`. Any of them may ship, so each that takes other input
//! than the first is an operation of its own.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::web::extractor::Extractors;
use crate::web::{Handler, extractor::own};
use adversarial_model::operation::{Operation, Param};
use adversarial_source::program::Def;

/// Each handler once, with its twins under other `cfg`s. A file may be part of several targets.
pub fn group(handlers: Vec<Handler>) -> Vec<(Handler, Vec<Handler>)> {
    let (mut places, mut firsts) = (FxHashSet::default(), FxHashMap::default());
    let mut groups = Vec::<(Handler, Vec<Handler>)>::new();
    for handler in handlers {
        let def = handler.def;
        let place = match &handler.inline {
            Some(inline) => (
                inline.location.clone(),
                inline.name.clone(),
                inline.nth_unseen,
                handler.routes.clone(),
            ),
            None => (def.location(), None, None, Vec::new()),
        };
        let types = handler
            .generics
            .iter()
            .filter(|_| !handler.instance.is_empty());
        let usage = (
            handler.instance.clone(),
            Vec::from_iter(types.map(|ty| ty.def().map(Def::location))),
        );
        // One call of a macro may give many modules that are alike.
        let path = def.path();
        let within = def
            .file()
            .expanded_at
            .and(path.split_once("::"))
            .map(|(_, below)| below.to_owned());
        if !places.insert((place, within, def.index, def.name(), usage.clone())) {
            continue;
        }
        let identity = (def.module().krate, path, def.owner().map(Def::head), usage);
        let first = handler
            .inline
            .is_none()
            .then(|| *firsts.entry(identity).or_insert(groups.len()));
        match first.and_then(|first| groups.get_mut(first)) {
            Some((_, twins)) => twins.push(handler),
            None => groups.push((handler, Vec::new())),
        }
    }
    groups
}

/// Whether a type that the handler takes may be another under some `cfg`.
pub fn takes_varying_types<'a>(extractors: &Extractors<'_, 'a>, handler: &Handler<'a>) -> bool {
    let code = extractors.code;
    let arguments = handler
        .signature()
        .into_iter()
        .flat_map(|signature| &signature.arguments);
    let mut types = Vec::new();
    for written in arguments.filter_map(|argument| argument.ty.as_ref()) {
        types.push((written.clone(), handler.def));
        let own = code.unalias(&code.type_of(written, handler.def, &[])).def();
        if let Some(block) = own.and_then(|def| own::implementation(code, def)) {
            types.extend(
                extractors
                    .mentioned(block)
                    .iter()
                    .map(|inner| (inner.clone(), block)),
            );
        }
    }
    // The types that a router gives it are not in its signature.
    !handler.generics.is_empty() || !handler.stated.is_empty() || code.lead_to_variants(types)
}

/// Those of an operation's variants that add to it, each under a name of its own.
pub fn distinct(first: &Operation, variants: impl Iterator<Item = Operation>) -> Vec<Operation> {
    let mut kept = Vec::<Operation>::new();
    for mut variant in variants {
        if [first]
            .into_iter()
            .chain(&kept)
            .all(|other| adds_to(&variant, other))
        {
            let suffix = format!("_variant_{}", kept.len() + 2);
            variant.path += &suffix;
            variant.name += &suffix;
            kept.push(variant);
        }
    }
    kept
}

fn adds_to(variant: &Operation, other: &Operation) -> bool {
    let is_known = |param: &Param| {
        other.find_param(&param.name).is_some_and(|known| {
            (known.kind.name(), known.source, known.presence)
                == (param.kind.name(), param.source, param.presence)
                && known.max.is_some() >= param.max.is_some()
                && known.min.is_some() >= param.min.is_some()
        })
    };
    let guard = |operation: &Operation| {
        (
            operation.auth.as_ref().map(|auth| auth.value),
            operation.role.as_ref().map(|role| role.value.clone()),
        )
    };
    !variant.params.iter().all(is_known)
        || variant.auth.is_some() && guard(variant) != guard(other)
        || variant
            .routes
            .iter()
            .any(|route| !other.routes.contains(route))
}
