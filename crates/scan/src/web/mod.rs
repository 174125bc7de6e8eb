//! Discovery: finds a service's handlers with no annotation.

mod callers;
pub mod extractor;
pub mod frameworks;
mod handler;
mod listed;
mod mounted;
mod orphans;
pub mod path;
mod router;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use self::extractor::Extractors;
use self::frameworks::{Framework, other};
pub use self::handler::{Content, Convention, Handler, Stated};
use self::router::{Builder, Search};
use adversarial_model::sort::Order;
use adversarial_source::parallel;
use adversarial_source::program::{Code, Def};

/// Every handler outside test code.
pub fn discover<'a>(extractors: &Extractors<'_, 'a>) -> Vec<Handler<'a>> {
    let code = extractors.code;
    let in_use = frameworks::in_use(code.workspace);
    let frameworks_of = |module: usize| &in_use[code.crate_of(module).package_index][..];
    let is_read = |&module: &usize| {
        code.modules[module].in_production
            && !(frameworks::LIBRARIES.is_known)(&code.crate_of(module).name)
    };
    let mut modules: Vec<_> = (0..code.modules.len()).filter(is_read).collect();
    let declared_in = |&module: &usize| {
        code.functions(module)
            .filter_map(move |def| declared(code, frameworks_of(module), def))
    };
    let mut declared: Vec<_> = parallel::flat_map(&modules, declared_in);

    // Of a path dependency, only what a member mounts is served.
    modules.retain(|&module| code.is_in_member(module));
    let has_routers = |&module: &usize| {
        frameworks_of(module)
            .iter()
            .any(|framework| framework.builder.is_some())
    };
    let mut routed: Vec<_> = modules.iter().copied().filter(has_routers).collect();
    let listed = listed::handlers(code, &routed);
    let is_listed: FxHashSet<_> = listed.iter().map(|handler| handler.def).collect();
    declared.retain(|handler| !is_listed.contains(&handler.def));
    declared.extend(listed);
    let is_used = |framework: &&Framework| {
        in_use
            .iter()
            .flatten()
            .any(|used| used.name == framework.name)
    };
    let used = frameworks::ALL.into_iter().filter(is_used);
    let builders: Vec<_> = used
        .filter_map(|framework| framework.builder)
        .chain([&other::BUILDER])
        .collect();
    let own_first = |own: &Vec<&Framework>| {
        let mut builders = builders.clone();
        let is_own = |builder: &Builder| {
            own.iter()
                .any(|framework| framework.name == builder.framework)
        };
        builders.order_by_key(|builder| !is_own(builder));
        builders
    };
    let by_package: Vec<_> = in_use.iter().map(own_first).collect();
    let search = Search {
        by_package: &by_package,
        builders: &builders,
        routed: &routed,
        modules: &modules,
    };
    // Routers are followed on one thread. Meanwhile the others parse what is needed next.
    let parse_ahead = || {
        parallel::map(&declared, |handler| _ = handler.def.signature());
    };
    let (mut routers, ()) =
        parallel::join(|| router::follow(code, &search, &declared), parse_ahead);

    let mut known = std::mem::take(&mut routers.helpers);
    known.extend(
        routers
            .fallbacks
            .iter()
            .filter(|fallback| fallback.inline.is_none())
            .map(|fallback| fallback.def),
    );
    let mut handlers = mounted::combine(extractors, declared, routers, &known);
    known.extend(
        handlers
            .iter()
            .filter(|handler| handler.inline.is_none())
            .map(|handler| handler.def),
    );
    routed.retain(|&module| {
        frameworks_of(module).iter().any(|framework| {
            framework
                .builder
                .is_some_and(|builder| !builder.declares_all)
        })
    });
    handlers.extend(unregistered(extractors, &routed, &known));
    handlers
}

/// The functions that take extractors, and that nothing calls.
fn unregistered<'a>(
    extractors: &Extractors<'_, 'a>,
    modules: &[usize],
    known: &FxHashSet<Def<'a>>,
) -> Vec<Handler<'a>> {
    let code = extractors.code;
    let is_candidate = |def: &Def<'a>| {
        !known.contains(def)
            && orphans::looks_like_a_handler(extractors, *def)
            && def.in_production()
    };
    let candidates: Vec<_> = parallel::flat_map(modules, |&module| {
        code.functions(module).filter(is_candidate)
    });
    let called: FxHashSet<_> = callers::calls(code, modules, &candidates)
        .into_iter()
        .map(|(_, callee)| callee)
        .collect();
    let orphan = |def| {
        Handler::new(
            def,
            Vec::new(),
            "its extractors: nothing calls it",
            Convention::Extractors,
        )
    };
    candidates
        .into_iter()
        .filter(|def| !called.contains(def))
        .map(orphan)
        .collect()
}

/// The handler that a function is by its attributes, or by the trait that it implements.
fn declared<'a>(code: &Code<'a>, frameworks: &[&Framework], def: Def<'a>) -> Option<Handler<'a>> {
    let by_framework = |framework: &&Framework| {
        Some(Handler {
            framework: framework.name,
            ..(framework.declared)(code, def)?
        })
    };
    let found = frameworks.iter().find_map(by_framework);
    found
        .or_else(|| other::declared(code, def))
        .filter(|_| def.in_production())
}
