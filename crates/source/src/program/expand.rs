//! Adds the types and handlers that the workspace's own `macro_rules!` macros define.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::load::Node;
use super::{Def, Program};
use crate::file::lexer::Lexer;
use crate::file::macro_rules;
use crate::file::outline::Sort;

/// How many macros may call one another in a row.
const ROUND_LIMIT: usize = 6;

/// How much text all the expansions together may have. What is left out stays unresolved.
const SIZE_LIMIT: usize = 32 << 20;

/// A macro that could define something of interest.
struct Rules {
    file: Arc<str>,
    krate: usize,
    is_exported: bool,
    text: String,
}

pub fn add_expansions(program: &mut Program) {
    let macros = definitions(program);
    let (mut first, mut size) = (0, 0);
    for _ in 0..if macros.is_empty() { 0 } else { ROUND_LIMIT } {
        let modules = first..program.modules.len();
        first = modules.end;
        let shared = &*program;
        let calls_in = |module: usize| {
            shared
                .items(module)
                .filter(|call| call.sort() == Sort::Macro && call.children().next().is_none())
        };
        let calls: Vec<_> = modules
            .filter(|&module| shared.modules[module].in_production)
            .flat_map(calls_in)
            .collect();
        let mut parts = Vec::new();
        for calls in calls.chunks(256) {
            if size < SIZE_LIMIT {
                let expanded: Vec<_> = calls
                    .par_iter()
                    .filter_map(|&call| Some((call.module, expand(shared, &macros, call)?)))
                    .collect();
                size += expanded
                    .iter()
                    .map(|(_, node)| node.file.text.len())
                    .sum::<usize>();
                parts.extend(expanded);
            }
        }
        for (parent, node) in parts {
            program.add_module(node, Some(parent), program.modules[parent].krate);
        }
    }
}

fn definitions<'a>(program: &'a Program<'a>) -> FxHashMap<String, Vec<Rules>> {
    let modules =
        (0..program.modules.len()).filter(|&module| program.modules[module].in_production);
    let all: Vec<_> = modules
        .flat_map(|module| program.items(module))
        .filter(|def| def.sort() == Sort::MacroRules)
        .collect();
    let mut macros = FxHashMap::<_, Vec<_>>::default();
    // The second pass finds those that only call one of the first.
    for _ in 0..2 {
        let defines = |def: &&Def| {
            let mut words = Lexer::new(def.body()).map(|token| token.text);
            words.any(|word| {
                matches!(word, "struct" | "enum" | "async")
                    || word == "type" && def.body().contains("type $")
                    || macros.contains_key(word)
            })
        };
        let found: Vec<_> = all.iter().filter(defines).collect();
        macros.clear();
        for def in found {
            macros
                .entry(def.name().to_owned())
                .or_default()
                .push(Rules {
                    file: def.file().name.clone(),
                    krate: def.module().krate,
                    is_exported: def.attribute("macro_export").is_some(),
                    text: def.body().to_owned(),
                });
        }
    }
    macros
}

fn expand(program: &Program, macros: &FxHashMap<String, Vec<Rules>>, call: Def) -> Option<Node> {
    let named = macros.get(call.name())?;
    let dependencies = &program.crate_of(call.module).package.dependencies;
    let is_imported = |rules: &Rules| {
        let package = program.crates[rules.krate].package_index;
        rules.is_exported
            && (package == program.crate_of(call.module).package_index
                || dependencies
                    .iter()
                    .any(|it| program.workspace.member(it) == Some(package)))
    };
    let scopes: [&dyn Fn(&Rules) -> bool; 3] = [
        &|it| it.file == call.file().name,
        &|it| it.krate == call.module().krate,
        &is_imported,
    ];
    let nearest = scopes
        .iter()
        .map(|scope| named.iter().filter(|it| scope(it)).collect::<Vec<_>>())
        .find(|it| !it.is_empty())?;
    // Of two different macros of one name, neither is guessed at.
    let rules = nearest
        .iter()
        .all(|it| it.text == nearest[0].text)
        .then_some(nearest[0])?;
    let file = Arc::new(call.file().expansion(
        call.item().head.start,
        macro_rules::expand(&rules.text, call.body())?,
    )?);
    Some(Node {
        conditions: call.conditions(),
        ..Node::inline(&file, 0)
    })
}
