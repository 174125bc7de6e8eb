//! Puts each operation together: its identity, its inputs, and what is declared and inferred.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use heck::ToSnakeCase;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::declarations::{Declarations, Place};
use super::facts::declared::{self, Declared};
use super::facts::{caller, effect, ids, limits, literals};
use super::files::Files;
use super::inputs::Inputs;
use super::shape::proto::Protos;
use super::shape::{EXPANSION_LIMIT, PARAM_LIMIT};
use super::web::extractor::Extractors;
use super::web::{self, Convention, Handler};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::operation::{Names, Operation, Transport, shorten_names};
use adversarial_model::text;
use adversarial_source::program::{Code, Def};

/// An operation whose inputs are still to be read.
struct Draft<'a> {
    handler: Handler<'a>,
    /// The attribute's facts, and then the configuration's.
    declared: Vec<Declared>,
}

/// Every operation, sorted by path.
pub fn scan<'a>(code: &Code<'a>, files: &Files, options: Options) -> Vec<Operation> {
    let declarations = Declarations::new(code.config);
    let total_params = AtomicUsize::new(0);
    let extractors = Extractors::new(code, &declarations, &total_params);
    let (mut operations, mut drafts): (Vec<_>, Vec<_>) = handlers(&extractors)
        .into_par_iter()
        .map(|it| draft(code, it))
        .unzip();
    make_paths_unique(&mut operations, &drafts);
    configure(code, &mut operations, &mut drafts);
    shorten_names(&mut operations);
    let protos = OnceLock::new();
    let protos = || protos.get_or_init(|| Protos::read(code, &files.protos));
    operations
        .par_iter_mut()
        .zip(&drafts)
        .for_each(|(operation, draft)| complete(&extractors, protos, draft, options, operation));
    if total_params.load(Ordering::Relaxed) > PARAM_LIMIT {
        let message = format!("the operations have more than {PARAM_LIMIT} params in all");
        let help = "declare a `kind` for the largest types, under `[types]` in adversarial.toml";
        code.report
            .add(Diagnostic::fatal("limit", message).help(help));
        return Vec::new();
    }
    declarations.report_unused(code);
    operations.sort_by(|a, b| a.path.cmp(&b.path));
    operations
}

/// The annotated functions and the discovered handlers, each once.
fn handlers<'a>(extractors: &Extractors<'_, 'a>) -> Vec<Handler<'a>> {
    let code = extractors.code;
    let is_annotated =
        |def: Def| code.mentions_us(def.module) && def.attribute(declared::ATTRIBUTE).is_some();
    let modules = (0..code.modules.len()).filter(|&module| code.mentions_us(module));
    let annotated = modules
        .flat_map(|module| code.functions(module))
        .filter(|&def| is_annotated(def));
    let mut handlers = web::discover(extractors);
    if code.config.discover == Some(false) {
        handlers.retain(|handler| handler.inline.is_none() && is_annotated(handler.def));
    }
    handlers.extend(
        annotated.map(|def| Handler::new(def, Vec::new(), "its annotation", Convention::Call)),
    );
    // A file may be part of several targets, and a function may have a twin under another `cfg`.
    let (mut places, mut paths) = (FxHashSet::default(), FxHashMap::<_, Def>::default());
    handlers.retain(|handler| {
        let def = handler.def;
        let Some(inline) = &handler.inline else {
            let twin = *paths
                .entry((def.module().krate, def.path(), def.owner().map(Def::head)))
                .or_insert(def);
            return places.insert((def.location(), def.index, def.name(), Vec::new()))
                && twin == def;
        };
        places.insert((
            inline.location.clone(),
            def.index,
            def.name(),
            handler.routes.clone(),
        ))
    });
    handlers
}

fn draft<'a>(code: &Code<'a>, mut handler: Handler<'a>) -> (Operation, Draft<'a>) {
    let def = handler.def;
    let mut routes = std::mem::take(&mut handler.routes);
    routes
        .iter_mut()
        .filter(|route| route.path == web::path::UNKNOWN)
        .for_each(|route| route.path.clear());
    routes.sort();
    routes.dedup();
    let mut operation = Operation {
        path: def.path(),
        function: def
            .file()
            .expanded_at
            .is_none()
            .then(|| def.name().to_owned()),
        package: code.crate_of(def.module).package.name.clone(),
        location: def.location(),
        found_by: handler.found_by.into(),
        transport: match handler.convention {
            Convention::Call => Transport::Call,
            Convention::Grpc => Transport::Grpc,
            _ => Transport::Http,
        },
        ..Operation::default()
    };
    let mut declared = Vec::new();
    if let Some(inline) = &handler.inline {
        let after_route = || {
            routes.first().map(|route| {
                let path = if route.path == "/" {
                    "root"
                } else {
                    &route.path
                };
                format!("{} {path}", route.method.replace('*', "any")).to_snake_case()
            })
        };
        operation.path = format!(
            "{}::{}",
            operation.path,
            inline.name.clone().or_else(after_route).unwrap_or_default()
        );
        operation.function = inline.name.clone().filter(|_| inline.is_function);
        operation.location = inline.location.clone();
    } else if let Some((facts, probe)) = Declared::from_attribute(code, def) {
        (operation.annotated, operation.probe) = (true, probe);
        declared.push(facts);
    }
    operation.routes = routes;
    declared
        .iter()
        .for_each(|declared| declared.apply_identity(code, &mut operation));
    (operation, Draft { handler, declared })
}

/// Two packages can have programs of one name, and one type two traits with one method.
fn make_paths_unique(operations: &mut [Operation], drafts: &[Draft]) {
    let qualifiers: [fn(&Operation, Def, usize) -> String; 3] = [
        |operation, def, _| match def
            .owner()
            .map(Def::trait_name)
            .filter(|it| !it.is_empty())
            .zip(operation.path.rsplit_once("::"))
        {
            Some((name, (before, last))) => format!("{before}::{name}::{last}"),
            None => operation.path.clone(),
        },
        |operation, _, _| {
            format!(
                "{}::{}",
                operation.package.replace('-', "_"),
                operation.path
            )
        },
        |operation, _, rank| {
            if rank == 0 {
                operation.path.clone()
            } else {
                format!("{}_{}", operation.path, rank + 1)
            }
        },
    ];
    for qualify in qualifiers {
        let mut by_path = FxHashMap::<_, Vec<_>>::default();
        operations
            .iter()
            .enumerate()
            .for_each(|(index, it)| by_path.entry(it.path.as_str()).or_default().push(index));
        let clashes: Vec<_> = by_path
            .into_values()
            .filter(|clash| clash.len() > 1)
            .collect();
        for clash in clashes {
            let qualified = |(rank, &index): (usize, &usize)| {
                qualify(&operations[index], drafts[index].handler.def, rank)
            };
            let paths: Vec<_> = clash.iter().enumerate().map(qualified).collect();
            if paths.iter().any(|path| *path != paths[0]) {
                clash
                    .into_iter()
                    .zip(paths)
                    .for_each(|(index, path)| operations[index].path = path);
            }
        }
    }
}

/// Hands each entry of `[operations]` to the operation that it names.
fn configure(code: &Code, operations: &mut [Operation], drafts: &mut [Draft]) {
    let names = Names::new(operations);
    let mut named = Vec::new();
    for (name, facts) in &code.config.operations {
        let place = Place::ConfigKey("operations", name.clone());
        let paths = |indices: &[usize]| {
            indices
                .iter()
                .map(|&it| format!("`{}`", operations[it].path))
                .collect::<Vec<_>>()
        };
        let fault = match names.candidates(name) {
            [only] => {
                named.push((
                    *only,
                    Declared {
                        facts: facts.clone(),
                        place,
                    },
                ));
                continue;
            }
            [] => {
                let nearest = text::nearest(
                    name,
                    operations
                        .iter()
                        .filter_map(|it| it.path.rsplit("::").next()),
                );
                let help = nearest.map_or("remove the entry".into(), |it| {
                    format!("did you mean `{it}`?")
                });
                Diagnostic::fatal(
                    "unknown-operation",
                    format!("no operation is named `{name}`"),
                )
                .help(help)
            }
            several => Diagnostic::fatal(
                "ambiguous-operation",
                format!("`{name}` names several operations"),
            )
            .help(format!("write one of {}", paths(several).join(", "))),
        };
        code.report.add(fault.at(place.location(code)));
    }
    for (index, declared) in named {
        declared.apply_identity(code, &mut operations[index]);
        drafts[index].declared.push(declared);
    }
    make_paths_unique(operations, drafts);
}

fn complete<'a, 'p>(
    extractors: &Extractors<'_, 'a>,
    protos: impl Fn() -> &'p Protos,
    draft: &Draft<'a>,
    options: Options,
    operation: &mut Operation,
) {
    let (code, Draft { handler, declared }) = (extractors.code, draft);
    if operation.transport == Transport::Call && !operation.routes.is_empty() {
        operation.transport = Transport::Http;
    }
    let (mut shapes, variables) = Inputs::read(extractors, protos, handler, operation);
    if handler.inline.is_none() {
        limits::infer(code, handler.def, &variables, &mut shapes.params);
        if options.list_literals {
            literals::infer(code, handler.def, &variables, &mut shapes.params);
        }
    }
    declared
        .iter()
        .for_each(|declared| declared.apply_params(code, handler.def, operation, &mut shapes));
    if shapes.is_past_limit() {
        let message = format!(
            "the inputs of `{}` spell out more than {EXPANSION_LIMIT} types",
            operation.name
        );
        let help = "declare a `kind` for the largest of them, under `[types]` in adversarial.toml";
        code.report.add(
            Diagnostic::fatal("limit", message)
                .at(operation.location.clone())
                .help(help),
        );
        shapes.params.clear();
    }
    operation.params = shapes.params;
    operation.params.shrink_to_fit();
    handler
        .guards
        .iter()
        .for_each(|guard| guard.clone().note(operation));
    if handler.inline.is_none() {
        caller::infer(handler.def, operation);
    }
    declared
        .iter()
        .for_each(|declared| declared.apply_facts(operation));
    effect::infer(operation);
    ids::infer(operation);
    // An empty text is how the user says that there is none.
    operation.role.take_if(|role| role.value.is_empty());
    operation
        .params
        .iter_mut()
        .for_each(|param| drop(param.parent.take_if(|parent| parent.value.is_empty())));
}
