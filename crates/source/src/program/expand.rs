//! Expands calls of the workspace's own `macro_rules!` macros, and adds the items that they define.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::load::{Loader, Node};
use super::{Def, Program};
use crate::file::lexer::Lexer;
use crate::file::macro_rules;
use crate::file::outline::Sort;
use crate::parallel;

/// How many macros may call one another in a row.
const ROUND_LIMIT: usize = 6;

/// How much text all the expansions together may have. What is left out stays unresolved.
const SIZE_LIMIT: usize = 32 << 20;

pub fn add_expansions(program: &mut Program, loader: &Loader) {
    let (mut first, mut size) = (0, 0);
    let mut defining = FxHashSet::default();
    for _ in 0..ROUND_LIMIT {
        let (mut definitions, mut calls) = (Vec::new(), Vec::new());
        let shared = &*program;
        let modules =
            (first..shared.modules.len()).filter(|&module| shared.modules[module].in_production);
        for item in modules.flat_map(|module| shared.items(module)) {
            match item.sort() {
                Sort::MacroRules => definitions.push(item),
                Sort::Macro if item.children().next().is_none() => {
                    calls.push((item.module, item.index))
                }
                _ => {}
            }
        }
        // The second pass finds those that only call one of the first.
        for rules in definitions.iter().chain(&definitions) {
            if !defining.contains(rules.name()) && defines_items(rules.body(), &defining) {
                defining.insert(rules.name().to_owned());
            }
        }
        let definitions: Vec<_> = definitions
            .iter()
            .map(|rules| (rules.name().to_owned(), (rules.module, rules.index)))
            .collect();
        for (name, place) in definitions {
            program.macros.entry(name).or_default().push(place);
        }
        first = program.modules.len();

        let shared = &*program;
        let mut parts = Vec::new();
        for calls in calls.chunks(256) {
            if size >= SIZE_LIMIT {
                break;
            }
            let defined = calls
                .iter()
                .map(|&(module, index)| Def::new(shared, module, index))
                .filter(|call| defining.contains(call.name()));
            let expanded = parallel::flat_map(defined, |call| {
                Some((call.module, expand(shared, loader, call)?))
            });
            size += expanded
                .iter()
                .map(|(_, node)| node.file.text.len())
                .sum::<usize>();
            parts.extend(expanded);
        }
        for (parent, node) in parts {
            program.add_module(node, Some(parent), program.modules[parent].krate);
        }
    }
}

/// Whether a macro could define a type, a handler, a router or a module with a file. Most only give
/// impls, and expanding them all would cost a sixth of the scan.
fn defines_items(rules: &str, defining: &FxHashSet<String>) -> bool {
    let mut tokens = Lexer::new(rules);
    while let Some(token) = tokens.next() {
        let defines = match token.text {
            "struct" | "enum" | "async" => true,
            "type" => tokens.upcoming() == "$",
            "mod" => tokens.clone().take(3).any(|next| next.text == ";"),
            word => {
                word.contains("route")
                    || word.contains("Route")
                    || word.starts_with("\"/")
                    || defining.contains(word)
            }
        };
        if defines {
            return true;
        }
    }
    false
}

fn expand<'a>(program: &'a Program<'a>, loader: &Loader, call: Def<'a>) -> Option<Node> {
    let rules = program.find_macro(call.name(), call.module)?;
    let text = macro_rules::expand(rules.body(), call.body())?;
    let file = Arc::new(call.file().expansion(call.item().head.start, text)?);
    let options = program.test_options(program.crate_of(call.module).package_index);
    Some(loader.load_expansion(&file, call.conditions(), &call.module().folder, &options))
}

impl<'a> Program<'a> {
    /// Every `macro_rules!` macro outside tests.
    pub fn macros(&'a self) -> impl Iterator<Item = Def<'a>> {
        let places = self.macros.values().flatten();
        places.map(|&(module, index)| Def::new(self, module, index))
    }

    /// The macro that a name means in a module. Of two that differ, neither is guessed at.
    pub fn find_macro(&'a self, name: &str, module: usize) -> Option<Def<'a>> {
        let (here, krate) = (&self.modules[module], self.crate_of(module));
        let is_imported = |rules: Def| {
            let package = self.crate_of(rules.module).package_index;
            let mut dependencies = krate.package.dependencies.iter();
            rules.attribute("macro_export").is_some()
                && (package == krate.package_index
                    || dependencies
                        .any(|dependency| self.workspace.index_of(dependency) == Some(package)))
        };
        let distance = |rules: Def| match rules {
            _ if rules.file().name == here.file.name => Some(0),
            _ if rules.module().krate == here.krate => Some(1),
            _ => is_imported(rules).then_some(2),
        };
        let named = self
            .macros
            .get(name)?
            .iter()
            .map(|&(module, index)| Def::new(self, module, index));
        let visible: Vec<_> = named
            .filter_map(|rules| Some((distance(rules)?, rules)))
            .collect();
        let &(least, nearest) = visible.iter().min_by_key(|(distance, _)| *distance)?;
        let agrees =
            |(distance, rules): &(u8, Def)| *distance > least || rules.body() == nearest.body();
        visible.iter().all(agrees).then_some(nearest)
    }
}
