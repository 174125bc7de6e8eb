//! Follows the code that puts routers together, to learn each handler's method and full path.
//!
//! It runs that code in the abstract. Both sides of every branch are taken, and functions that
//! handle routers are entered. Each registration is an [`Entry`]; nesting one under a prefix
//! replaces it with a longer one, and the entries left standing are the service's routes. What is
//! mounted and cannot be seen into is an entry too.

mod call;
mod control;
mod entries;
mod entry;
mod expressions;
mod finder;
mod frame;
mod functions;
mod interpreter;
mod macros;
mod methods;
mod middleware;
mod names;
mod settings;
mod steps;
mod text;
mod value;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::call::{Call, is_among};
pub use self::entry::{Entry, Target};
use self::finder::Finder;
pub use self::finder::{takes_a_handler, takes_a_path};
pub use self::frame::Generics;
pub use self::interpreter::{Builder, Interpreter};
use self::interpreter::{Run, STEP_LIMIT};
pub use self::text::{Start, Texts};
pub use self::value::{Router, UnseenSource, Value};
use super::callers;
use super::handler::Handler;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::sort::Order;
use adversarial_source::file::outline::Sort;
use adversarial_source::parallel;
use adversarial_source::program::{Code, Def};

/// How many callers up the arguments of a function are looked for.
const CALLER_DEPTH: usize = 4;

/// How many steps all runs together may take.
const TOTAL_STEP_LIMIT: usize = 8 * STEP_LIMIT;

pub struct Routers<'a> {
    /// One for each route, so a function may come several times.
    pub handlers: Vec<Handler<'a>>,
    /// They are operations only if they take input.
    pub fallbacks: Vec<Handler<'a>>,
    /// Middleware, which takes extractors and is no operation.
    pub helpers: FxHashSet<Def<'a>>,
}

/// Where to look for router code.
pub struct Search<'s> {
    pub builders: &'s [&'static Builder],
    /// By package: the same, with its own first.
    pub by_package: &'s [Vec<&'static Builder>],
    /// The modules of packages that use one of their frameworks.
    pub routed: &'s [usize],
    /// All modules of the members.
    pub modules: &'s [usize],
}

/// `declared` are the handlers whose attributes state a route of their own.
pub fn follow<'a>(code: &Code<'a>, search: &Search, declared: &[Handler<'a>]) -> Routers<'a> {
    let words = |list: fn(&Builder) -> &'static [&'static str]| {
        Vec::from_iter(
            search
                .builders
                .iter()
                .flat_map(|builder| list(builder))
                .copied(),
        )
    };
    let (registering, marks) = (
        words(|builder| builder.registering),
        words(|builder| builder.marks),
    );
    let finder = Finder::new(code, words(|builder| builder.routers), &registering, &marks);
    let starts_in = |&module: &usize| {
        let (finder, is_routed) = (&finder, search.routed.binary_search(&module).is_ok());
        let statics = code.items(module).filter(|def| def.sort() == Sort::Const);
        code.functions(module).chain(statics).filter(move |&def| {
            (is_routed && finder.registers(def) || finder::pairs_paths_with_handlers(def.code()))
                && def.in_production()
        })
    };
    let mut starts: Vec<_> = parallel::flat_map(search.modules, starts_in);
    parallel::map(&starts, |start| _ = start.model());
    let mut interpreter = Interpreter::new(code, search.by_package, &finder, by_name(declared));
    let (mut runs, mut steps) = (Vec::<(Def, Run)>::new(), 0);
    'rounds: for _ in 0..CALLER_DEPTH {
        let first = runs.len();
        for start in starts {
            if interpreter.entered.contains(&start)
                || runs[..first].iter().any(|(done, _)| *done == start)
            {
                continue;
            }
            interpreter.call(start, &[], Generics::default());
            let run = std::mem::take(&mut interpreter.run);
            steps += run.steps;
            if run.steps > STEP_LIMIT || steps > TOTAL_STEP_LIMIT {
                let message = format!(
                    "following the routes of `{}` takes more than {STEP_LIMIT} steps",
                    start.name()
                );
                code.report
                    .add(Diagnostic::fatal("limit", message).at(start.location()));
                break 'rounds;
            }
            runs.push((start, run));
        }
        let waiting = runs[first..].iter().filter(|(start, run)| {
            !interpreter.entered.contains(start) && needs_arguments(*start, run)
        });
        let waiting: Vec<_> = waiting.map(|(start, _)| *start).collect();
        let calls = callers::calls(code, search.modules, &waiting);
        starts = calls
            .into_iter()
            .filter(|(_, callee)| waiting.contains(callee))
            .map(|(caller, _)| caller)
            .collect();
        starts.dedup();
    }
    runs.retain(|(start, _)| !interpreter.entered.contains(start));
    gather(runs, interpreter.helpers)
}

/// The handlers by the item that a router names them with.
fn by_name<'c, 'a>(declared: &'c [Handler<'a>]) -> FxHashMap<Def<'a>, Vec<&'c Handler<'a>>> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for handler in declared {
        by_name
            .entry(handler.mounted_as.unwrap_or(handler.def))
            .or_default()
            .push(handler);
    }
    by_name
}

/// Whether its callers may know a prefix, a handler or a router that the function does not.
fn needs_arguments(start: Def, run: &Run) -> bool {
    let is_open = |entry: &Entry| {
        entry.target.is_some()
            && !entry.replaced
            && (entry.start != Start::Nothing || entry.is_blind() || entry.path.is_none())
    };
    start.signature().is_some_and(|signature| {
        !run.entries.is_empty() && !signature.generics.is_empty()
            || !signature.arguments.is_empty() && run.entries.iter().any(is_open)
    })
}

fn gather<'a>(mut runs: Vec<(Def<'a>, Run<'a>)>, helpers: FxHashSet<Def<'a>>) -> Routers<'a> {
    let nesting = runs.iter().filter(|(_, run)| run.nests_the_unseen);
    let nesting: Vec<_> = nesting.map(|(start, _)| *start).collect();
    let mut routers = Routers {
        handlers: Vec::new(),
        fallbacks: Vec::new(),
        helpers,
    };
    let mut placed = FxHashSet::default();
    // A function that only fetches a router, to list its routes say, does not say where it is served.
    runs.order_by_key(|(_, run)| !run.registers);
    for (start, mut run) in runs {
        // This may be the very router that another function nests out of sight.
        let may_be_nested = start.name() != "main" && nesting.iter().any(|&other| other != start);
        assume_empty_base(&mut run);
        for (rank, entry) in (0..).zip(run.entries) {
            let rank = entry.is_ordered.then_some(rank);
            let list = if entry.is_fallback {
                &mut routers.fallbacks
            } else {
                &mut routers.handlers
            };
            let Some(handler) = entry.into_handler(may_be_nested) else {
                continue;
            };
            let identity = (
                handler.def,
                handler
                    .inline
                    .as_ref()
                    .map(|inline| inline.location.clone()),
            );
            if run.registers {
                placed.extend(
                    handler
                        .routes
                        .iter()
                        .any(|route| !route.unknown_prefix)
                        .then_some(identity),
                );
            } else if placed.contains(&identity) {
                continue;
            }
            list.push(Handler { rank, ..handler });
        }
    }
    routers
}

/// A setting that stands before each of an application's several mounts is the path that it is
/// deployed under, and not a part of its routes.
fn assume_empty_base(run: &mut Run) {
    let mut served = run
        .entries
        .iter()
        .filter(|entry| !entry.replaced && entry.target.is_some() && !entry.needs_mount);
    if run.behind_setting.len() > 1 && served.all(|entry| entry.start != Start::Nothing) {
        for entry in run
            .entries
            .iter_mut()
            .filter(|entry| entry.start == Start::Setting)
        {
            entry.start = Start::Nothing;
        }
    }
}
