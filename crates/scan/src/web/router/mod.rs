//! Follows the code that puts routers together, to learn each handler's method and full path.
//!
//! It runs that code in the abstract. Both sides of every branch are taken, and functions that
//! handle routers are entered. Each registration is an [`Entry`]; nesting one under a prefix
//! replaces it with a longer one, and the entries left standing are the service's routes.

mod builder;
mod calls;
mod entries;
mod expressions;
mod finder;
mod interpreter;
mod middleware;
mod names;
mod value;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::builder::{Builder, Call};
use self::finder::Finder;
pub use self::interpreter::Interpreter;
pub use self::value::{Entry, Target, Text, Value};
use super::handler::{Convention, Handler};
use adversarial_model::operation::Route;
use adversarial_source::file::outline::Sort;
use adversarial_source::program::{Code, Def};

pub struct Routers<'a> {
    /// One for each route, so a function may come several times.
    pub handlers: Vec<Handler<'a>>,
    /// Middleware and fallbacks, which take extractors and are no operations.
    pub helpers: FxHashSet<Def<'a>>,
}

/// `declared` are the handlers whose attributes state a route of their own.
pub fn follow<'a>(
    code: &Code<'a>,
    builders: &[&'static Builder],
    modules: &[usize],
    declared: &[Handler<'a>],
) -> Routers<'a> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for handler in declared
        .iter()
        .filter(|it| it.convention != Convention::Grpc)
    {
        // An `#[OpenApi]` impl is mounted through its type.
        let owner = handler
            .def
            .owner()
            .filter(|_| handler.convention == Convention::NamedExtractors);
        by_name
            .entry(
                owner
                    .and_then(|it| code.self_type(it).def())
                    .unwrap_or(handler.def),
            )
            .or_default()
            .push(handler);
    }
    let finder = Finder::new(builders);
    let starts_in = |&module: &usize| {
        let statics = code.items(module).filter(|def| def.sort() == Sort::Const);
        code.functions(module)
            .chain(statics)
            .filter(|&def| finder.registers(def) && def.in_production())
    };
    let starts: Vec<_> = modules.par_iter().flat_map_iter(starts_in).collect();
    let mut interpreter = Interpreter::new(code, builders, &finder, by_name);
    let mut runs = Vec::new();
    for start in starts {
        if !interpreter.entered.contains(&start) {
            runs.push((start, interpreter.run(start)));
        }
    }
    runs.retain(|(start, _)| !interpreter.entered.contains(start));
    let blind: Vec<_> = runs
        .iter()
        .filter(|(_, run)| run.nests_the_unseen)
        .map(|(start, _)| *start)
        .collect();
    let mut handlers = Vec::<Handler>::new();
    let mut named_inline = FxHashMap::default();
    for (start, run) in runs {
        // This may be the very router that another function nests out of sight.
        let may_be_nested = start.name() != "main" && blind.iter().any(|&other| other != start);
        for handler in run
            .entries
            .into_iter()
            .filter_map(|entry| entry.into_handler(may_be_nested))
        {
            let name = handler
                .inline
                .as_ref()
                .and_then(|it| Some((handler.def, it.name.clone()?)));
            match name.map(|name| *named_inline.entry(name).or_insert(handlers.len())) {
                Some(first) if first < handlers.len() => {
                    handlers[first].routes.extend(handler.routes)
                }
                _ => handlers.push(handler),
            }
        }
    }
    Routers {
        handlers,
        helpers: interpreter.helpers,
    }
}

impl<'a> Entry<'a> {
    fn into_handler(self, may_be_nested: bool) -> Option<Handler<'a>> {
        let path = self.path.filter(|_| !self.replaced)?;
        let unknown_prefix = self.unknown_prefix || self.needs_mount || may_be_nested;
        let path = if path.is_empty() && !unknown_prefix {
            "/".into()
        } else {
            path
        };
        let route = Route {
            method: self.method,
            path,
            unknown_prefix,
        };
        let (def, inline) = match self.target {
            Target::Item(def) => (def, None),
            Target::Inline(def, inline) => (def, Some((*inline).clone())),
        };
        let handler = Handler::new(
            def,
            vec![route],
            "its registration with a router",
            Convention::Extractors,
        );
        Some(Handler {
            inline,
            guards: self.guards,
            ..handler
        })
    }
}
