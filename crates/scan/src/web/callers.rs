//! Finds the calls of a few functions by searching for their names, with no body parsed.

use aho_corasick::{AhoCorasick, MatchKind};

use adversarial_source::file::lexer::{Lexer, is_word};
use adversarial_source::parallel;
use adversarial_source::program::{Code, Def, Resolved};

/// Each caller in these modules, outside tests, with a function that it calls by one of these names.
pub fn calls<'a>(
    code: &Code<'a>,
    modules: &[usize],
    functions: &[Def<'a>],
) -> Vec<(Def<'a>, Def<'a>)> {
    let names = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(functions.iter().map(|def| def.name()));
    let Some(names) = names.ok().filter(|_| !functions.is_empty()) else {
        return Vec::new();
    };
    let calls_in = |&module: &usize| {
        let hits = code
            .functions(module)
            .flat_map(|def| names.find_iter(def.body()).map(move |hit| (def, hit)));
        hits.filter_map(|(def, hit)| Some((def, callee(code, def, hit.start(), hit.end())?)))
            .collect::<Vec<_>>()
    };
    parallel::flat_map(modules, calls_in)
}

/// The function that is called by the name at this place in a body.
fn callee<'a>(code: &Code<'a>, caller: Def<'a>, start: usize, end: usize) -> Option<Def<'a>> {
    let body = caller.body();
    let path_start = body.as_bytes()[..start]
        .iter()
        .rposition(|&byte| !is_word(byte) && byte != b':')?
        + 1;
    if !matches!(Lexer::new(&body[end..]).upcoming(), "(" | ":")
        || body[..path_start].ends_with('.')
    {
        return None;
    }
    match code.resolve_value(
        caller,
        &body[path_start..end].split("::").collect::<Vec<_>>(),
    )? {
        Resolved::Item(callee) if callee != caller && caller.in_production() => Some(callee),
        _ => None,
    }
}
