//! Discovery: finds a service's handlers with no annotation.

pub mod extractor;
pub mod frameworks;
mod handler;
mod orphans;
pub mod own_extractor;
pub mod path;
mod router;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::extractor::Extractors;
use self::frameworks::Framework;
pub use self::handler::{Convention, Handler};
use adversarial_source::program::{Code, Def};

/// Every handler outside test code.
pub fn discover<'a>(extractors: &Extractors<'_, 'a>) -> Vec<Handler<'a>> {
    let code = extractors.code;
    let in_use = frameworks::in_use(code.workspace);
    let frameworks_of = |module: usize| &in_use[code.crate_of(module).package_index][..];
    let own = &code.config.attributes;
    let is_taught = !own.route.is_empty() || !own.handler_traits.is_empty();
    let modules: Vec<_> = (0..code.modules.len())
        .filter(|&module| {
            code.modules[module].in_production && (is_taught || !frameworks_of(module).is_empty())
        })
        .collect();
    let declared_in = |&module: &usize| {
        code.functions(module)
            .filter_map(move |def| declared(code, frameworks_of(module), def))
    };
    let mut handlers: Vec<_> = modules.par_iter().flat_map_iter(declared_in).collect();

    let routed: Vec<_> = modules
        .into_iter()
        .filter(|&module| {
            frameworks_of(module)
                .iter()
                .any(|framework| framework.builder.is_some())
        })
        .collect();
    let is_used = |framework: &&Framework| {
        in_use
            .iter()
            .flatten()
            .any(|used| used.name == framework.name)
    };
    let used = frameworks::ALL.into_iter().filter(is_used);
    let builders: Vec<_> = used.filter_map(|framework| framework.builder).collect();
    // Routers are followed on one thread. Meanwhile the others parse what is needed next.
    let parse_ahead = || {
        handlers
            .par_iter()
            .for_each(|handler| _ = handler.def.signature())
    };
    let (routers, ()) = rayon::join(
        || router::follow(code, &builders, &routed, &handlers),
        parse_ahead,
    );
    let mut known: FxHashMap<_, _> = handlers
        .iter()
        .enumerate()
        .map(|(index, it)| (it.def, index))
        .collect();
    let mut mounted = FxHashSet::default();
    for found in routers.handlers {
        let index = if found.inline.is_some() {
            handlers.len()
        } else {
            *known.entry(found.def).or_insert(handlers.len())
        };
        let is_first = mounted.insert(index);
        match handlers.get_mut(index) {
            None => handlers.push(found),
            Some(handler) if is_first => {
                (handler.routes, handler.guards) = (found.routes, found.guards)
            }
            Some(handler) => {
                handler.routes.extend(found.routes);
                // What guards only one of its routes does not guard the handler.
                handler.guards.retain(|guard| found.guards.contains(guard));
            }
        }
    }

    let is_candidate = |def: &Def<'a>| {
        !known.contains_key(def)
            && !routers.helpers.contains(def)
            && orphans::looks_like_a_handler(extractors, *def)
            && def.in_production()
    };
    let candidates = routed
        .par_iter()
        .flat_map_iter(|&module| code.functions(module).filter(is_candidate))
        .collect();
    let orphan = |def| {
        Handler::new(
            def,
            Vec::new(),
            "its extractors: nothing calls it",
            Convention::Extractors,
        )
    };
    handlers.extend(
        orphans::uncalled(code, &routed, candidates)
            .into_iter()
            .map(orphan),
    );
    handlers
}

/// The handler that a function is by its attributes, or by the trait that it implements.
fn declared<'a>(code: &Code<'a>, frameworks: &[&Framework], def: Def<'a>) -> Option<Handler<'a>> {
    let own = &code.config.attributes;
    let is_listed = |list: &[String], name: &str| {
        list.iter()
            .any(|path| path.rsplit("::").next() == Some(name))
    };
    let by_attribute = || {
        let attribute = own.route.first().and_then(|_| {
            def.attributes()
                .find(|it| is_listed(&own.route, it.meta.name))
        })?;
        Some(Handler::new(
            def,
            vec![frameworks::own_attribute(attribute.meta)],
            "a configured route attribute",
            Convention::Extractors,
        ))
    };
    let by_trait = || {
        def.owner()
            .filter(|owner| is_listed(&own.handler_traits, owner.trait_name()))?;
        Some(Handler::new(
            def,
            Vec::new(),
            "a configured handler trait",
            Convention::Call,
        ))
    };
    let by_framework = || {
        frameworks
            .iter()
            .find_map(|framework| (framework.declared)(code, def))
    };
    by_framework()
        .or_else(by_attribute)
        .or_else(by_trait)
        .filter(|_| def.in_production())
}
