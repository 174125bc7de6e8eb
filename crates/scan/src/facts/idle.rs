//! Handlers that no request can make do anything. Their cases are kept, and ranked low.

use aho_corasick::AhoCorasick;

use crate::web::Handler;
use adversarial_model::operation::{Idle, Operation, Transport};
use adversarial_model::sort::Order;
use adversarial_source::file::lexer::{Lexer, is_word};
use adversarial_source::parallel;
use adversarial_source::program::{Code, Def};

/// Attributes that register a function with nothing. Any other may mount it out of sight.
#[rustfmt::skip]
const INERT_ATTRIBUTES: [&str; 16] = [
    "get", "post", "put", "patch", "delete", "head", "route", "handler", "doc", "allow", "expect",
    "cfg", "deprecated", "instrument", "debug_handler", "path",
];

/// Marks the handlers that nothing names, in packages whose other handlers a router does name.
pub fn mark_unmounted<'a>(
    code: &Code<'a>,
    operations: &mut [Operation],
    handlers: &[&Handler<'a>],
) {
    let is_mounted =
        |operation: &Operation| operation.routes.iter().any(|route| !route.unknown_prefix);
    let mut packages: Vec<_> = operations
        .iter()
        .filter(|operation| is_mounted(operation))
        .map(|operation| &operation.package)
        .collect();
    packages.order();
    packages.dedup();
    let may_be_unmounted = |&index: &usize| {
        let (operation, Handler { def, inline, .. }) = (&operations[index], handlers[index]);
        !is_mounted(operation)
            && !operation.annotated
            && operation.transport == Transport::Http
            && inline.is_none()
            && def.owner().is_none()
            && !def.module().in_macro
            && def
                .attributes()
                .all(|attribute| INERT_ATTRIBUTES.contains(&attribute.meta.name))
            && packages.binary_search(&&operation.package).is_ok()
    };
    let mut candidates: Vec<_> = (0..operations.len()).filter(may_be_unmounted).collect();
    let name = |index: usize| handlers[index].def.name();
    let mut names: Vec<_> = candidates.iter().map(|&index| name(index)).collect();
    names.order();
    names.dedup();
    let named = named_in_production(code, &names);
    candidates.retain(|&index| names.binary_search(&name(index)).is_ok_and(|at| !named[at]));
    for index in candidates {
        operations[index].idle = Some(Idle::Unmounted);
    }
}

/// For each name, whether code outside tests has it other than after `fn`.
fn named_in_production(code: &Code, names: &[&str]) -> Vec<bool> {
    let Some(search) = AhoCorasick::new(names).ok().filter(|_| !names.is_empty()) else {
        return vec![true; names.len()];
    };
    let files = code
        .modules
        .iter()
        .filter(|module| module.in_production && module.item == 0);
    let hits = parallel::flat_map(files, |module| {
        let text = &module.file.text;
        let is_use = |hit: &aho_corasick::Match| {
            let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
            !before.bytes().next_back().is_some_and(is_word)
                && !after.bytes().next().is_some_and(is_word)
                && !before.trim_end().ends_with("fn")
        };
        search
            .find_overlapping_iter(text)
            .filter(is_use)
            .map(|hit| hit.pattern().as_usize())
            .collect::<Vec<_>>()
    });
    let mut named = vec![false; names.len()];
    for index in hits {
        named[index] = true;
    }
    named
}

/// Whether all that the function does is to answer that it is not implemented. A `todo!()` is
/// about to be written, and is as good as any body.
pub fn only_declines(def: Def) -> bool {
    const LONGEST: usize = 240;
    let body = def.body();
    let tokens = || Lexer::new(body).map(|token| token.text);
    let declines = |word: &str| {
        word.ends_with("unimplemented") || matches!(word, "NOT_IMPLEMENTED" | "NotImplemented")
    };
    body.len() < LONGEST
        && tokens().any(declines)
        && !tokens().any(|text| matches!(text, ";" | "!" | "if" | "match" | "?" | "await"))
}
