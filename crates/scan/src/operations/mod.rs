//! Puts each operation together: its identity, its inputs, and what is declared and inferred.

mod paths;
mod variants;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::Options;
use super::declarations::{Declarations, Place};
use super::facts::declared::{self, Declared};
use super::facts::{caller, effect, idle, ids, limits, literals};
use super::files::Files;
use super::inputs::Inputs;
use super::shape::Shapes;
use super::shape::proto::Protos;
use super::shape::{EXPANSION_LIMIT, PARAM_LIMIT};
use super::web::extractor::Extractors;
use super::web::{self, Convention, Handler};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::operation::{Fact, Idle, Names, Operation, Transport, shorten_names};
use adversarial_model::sort::Order;
use adversarial_model::text;
use adversarial_source::parallel;
use adversarial_source::program::{Code, Def};

/// An operation whose inputs are still to be read.
struct Draft<'a> {
    handler: Handler<'a>,
    /// The same function under other `cfg`s.
    twins: Vec<Handler<'a>>,
    /// The attribute's facts, and then the configuration's.
    declared: Vec<Declared>,
}

/// Every operation, sorted by path.
pub fn scan<'a, 'f>(
    code: &Code<'a>,
    files: &(dyn Fn() -> &'f Files + Sync),
    options: Options,
) -> Vec<Operation> {
    let declarations = Declarations::new(code.config);
    let total_params = AtomicUsize::new(0);
    let extractors = Extractors::new(code, &declarations, &total_params);
    let groups = variants::group(handlers(&extractors));
    let mut uses = FxHashMap::<_, usize>::default();
    for (handler, _) in groups
        .iter()
        .filter(|(handler, _)| !handler.instance.is_empty())
    {
        *uses.entry(handler.def).or_default() += 1;
    }
    let has_other_uses =
        |handler: &Handler<'a>| !handler.instance.is_empty() && uses[&handler.def] > 1;
    let (mut operations, mut drafts): (Vec<_>, Vec<_>) =
        parallel::map(groups, |(handler, twins)| {
            draft(
                code,
                paths::of(&handler, has_other_uses(&handler)),
                handler,
                twins,
            )
        })
        .into_iter()
        .unzip();
    let defs: Vec<_> = drafts.iter().map(|draft| draft.handler.def).collect();
    paths::make_unique(&mut operations, &defs);
    configure(code, &mut operations, &mut drafts);
    paths::make_unique(&mut operations, &defs);
    shorten_names(&mut operations);
    let handlers: Vec<_> = drafts.iter().map(|draft| &draft.handler).collect();
    idle::mark_unmounted(code, &mut operations, &handlers);

    let protos = OnceLock::new();
    let protos = || protos.get_or_init(|| Protos::read(code, &files().protos));
    let completed = |extractors: &Extractors<'_, 'a>, handler: &Handler<'a>, index: usize| {
        let mut operation = operations[index].clone();
        if handler.def != defs[index] {
            (operation.location, operation.routes) =
                (handler.def.location(), handler.routes.clone());
        }
        complete(
            extractors,
            protos,
            (handler, &drafts[index].declared),
            options,
            &mut operation,
        );
        operation
    };
    let indexed = || drafts.iter().enumerate();
    let firsts: Vec<_> = parallel::map(indexed(), |(index, draft)| {
        completed(&extractors, &draft.handler, index)
    });
    let (other_code, other_params) = (code.other_variants(), AtomicUsize::new(0));
    let others: Vec<_> = other_code
        .iter()
        .map(|code| Extractors::new(code, &declarations, &other_params))
        .collect();
    let variants_of = |(index, draft): (usize, &Draft<'a>)| {
        let of_function = draft
            .twins
            .iter()
            .map(|twin| completed(&extractors, twin, index));
        let handlers = [&draft.handler].into_iter().chain(&draft.twins);
        let varying = handlers.filter(|handler| {
            !others.is_empty() && variants::takes_varying_types(&extractors, handler)
        });
        let of_types = varying.flat_map(|handler| others.iter().map(move |other| (other, handler)));
        variants::distinct(
            &firsts[index],
            of_function.chain(of_types.map(|(other, handler)| completed(other, handler, index))),
        )
    };
    let variants: Vec<_> = parallel::flat_map(indexed(), variants_of);
    let mut operations = firsts;
    operations.extend(variants);
    if total_params.load(Ordering::Relaxed) > PARAM_LIMIT {
        let message = format!("the operations have more than {PARAM_LIMIT} params in all");
        let help = "declare a `kind` for the largest types, under `[types]` in adversarial.toml";
        code.report
            .add(Diagnostic::fatal("limit", message).help(help));
        // Which operations got their params was a matter of timing.
        for operation in &mut operations {
            operation.params = Vec::new();
        }
    }
    declarations.report_unused(code);
    operations.order_by(|a, b| a.path.cmp(&b.path));
    operations
}

/// The discovered handlers, and then the annotated functions.
fn handlers<'a>(extractors: &Extractors<'_, 'a>) -> Vec<Handler<'a>> {
    let code = extractors.code;
    let is_annotated = |def: Def<'a>| declared::annotation(code, def).is_some();
    let modules = (0..code.modules.len()).filter(|&module| code.mentions_us(module));
    let annotated = modules
        .flat_map(|module| code.functions(module))
        .inspect(|&def| declared::refuse_nested(code, def))
        .filter(|&def| is_annotated(def));
    let mut handlers = web::discover(extractors);
    if code.config.discover == Some(false) {
        handlers.retain(|handler| handler.inline.is_none() && is_annotated(handler.def));
    }
    handlers.extend(
        annotated.map(|def| Handler::new(def, Vec::new(), "its annotation", Convention::Call)),
    );
    handlers
}

fn draft<'a>(
    code: &Code<'a>,
    path: String,
    handler: Handler<'a>,
    twins: Vec<Handler<'a>>,
) -> (Operation, Draft<'a>) {
    let def = handler.def;
    let package = code
        .workspace
        .member_behind(code.crate_of(def.module).package_index);
    let mut operation = Operation {
        path,
        function: def
            .file()
            .expanded_at
            .is_none()
            .then(|| def.name().to_owned()),
        package: code.workspace.packages[package].name.clone(),
        location: def.location(),
        found_by: handler.found_by.into(),
        transport: handler.convention.transport(),
        routes: handler.routes.clone(),
        rank: handler.rank,
        ..Operation::default()
    };
    let mut declared = Vec::new();
    if let Some(inline) = &handler.inline {
        operation.function = inline.name.clone().filter(|_| inline.is_function);
        operation.location = inline.location.clone();
    } else if let Some((facts, probe)) = Declared::from_attribute(code, def) {
        (operation.annotated, operation.probe) = (true, probe);
        facts.apply_identity(code, &mut operation);
        declared.push(facts);
    }
    (
        operation,
        Draft {
            handler,
            twins,
            declared,
        },
    )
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
                .map(|&index| format!("`{}`", operations[index].path))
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
                        .filter_map(|operation| operation.path.rsplit("::").next()),
                );
                let help = nearest.map_or("remove the entry".into(), |nearest| {
                    format!("did you mean `{nearest}`?")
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
}

fn complete<'a, 'p>(
    extractors: &Extractors<'_, 'a>,
    protos: impl Fn() -> &'p Protos,
    (handler, declared): (&Handler<'a>, &[Declared]),
    options: Options,
    operation: &mut Operation,
) {
    let code = extractors.code;
    if operation.transport == Transport::Call && !operation.routes.is_empty() {
        operation.transport = Transport::Http;
    }
    let (mut shapes, variables) = Inputs::read(extractors, protos, handler, operation);
    if handler.inline.is_none() {
        limits::infer(code, handler.def, &variables, &mut shapes.params);
        if options.list_responses && operation.transport == Transport::Http {
            // What is answered counts towards no limit on inputs.
            let total = AtomicUsize::new(0);
            operation.response =
                Shapes::new(code, extractors.declarations, &total).response(handler.def);
        }
        if options.list_literals {
            literals::infer(code, handler.def, &variables, &mut shapes.params);
        }
    }
    for declared in declared {
        declared.apply_params(code, handler.def, operation, &mut shapes);
    }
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
    for guard in &handler.guards {
        guard.clone().note(operation);
    }
    if handler.inline.is_none() {
        caller::infer(handler.def, &handler.guards, operation);
        if idle::only_declines(code.implementation(handler.def)) {
            operation.idle = Some(Idle::Unimplemented);
        }
    }
    operation.mutates = operation.mutates.take().or(handler
        .mutates
        .map(|(value, reason)| Fact::inferred(value, reason)));
    for declared in declared {
        declared.apply_facts(operation);
    }
    effect::infer(operation);
    ids::infer(operation);
    // An empty text is how the user says that there is none.
    operation.role.take_if(|role| role.value.is_empty());
    for param in &mut operation.params {
        param.parent.take_if(|parent| parent.value.is_empty());
    }
}
