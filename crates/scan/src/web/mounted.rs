//! Makes one handler of what a function's attributes declare and of each place that mounts it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::extractor::{Extractors, Role};
use super::handler::{Content, Convention, Handler, Stated};
use super::router::Routers;
use crate::request::Extent;
use adversarial_model::operation::{Route, Source};
use adversarial_model::sort::Order;
use adversarial_source::program::{Def, Type};

/// `helpers` are the functions that serve as middleware or as fallbacks.
pub fn combine<'a>(
    extractors: &Extractors<'_, 'a>,
    declared: Vec<Handler<'a>>,
    routers: Routers<'a>,
    helpers: &FxHashSet<Def<'a>>,
) -> Vec<Handler<'a>> {
    let by_def: FxHashMap<_, _> = declared
        .iter()
        .map(|handler| (handler.def, handler))
        .collect();
    let fallbacks = routers
        .fallbacks
        .into_iter()
        .filter(|fallback| takes_input(extractors, fallback));
    let mut mounted = Vec::<Handler>::new();
    let mut indices = FxHashMap::default();
    for mut found in routers.handlers.into_iter().chain(fallbacks) {
        if let Some(own) = by_def.get(&found.def).filter(|_| found.inline.is_none()) {
            found.stated.extend(own.stated.iter().cloned());
            found.patterns.extend(own.patterns.iter().cloned());
            (found.convention, found.found_by, found.framework) =
                (own.convention.clone(), own.found_by, own.framework);
        }
        found.instance = instance(extractors, &found);
        let identity = match &found.inline {
            // Two modules may each have a type of one name.
            None => Some((
                found.def,
                None,
                found.instance.clone(),
                Vec::from_iter(
                    found
                        .generics
                        .iter()
                        .filter(|_| !found.instance.is_empty())
                        .map(Type::def),
                ),
            )),
            // What is out of sight may be another handler at each route.
            Some(inline) => (inline.name.clone())
                .filter(|_| inline.is_function)
                .map(|name| {
                    (
                        found.def,
                        Some((name, inline.location.line)),
                        String::new(),
                        Vec::new(),
                    )
                }),
        };
        let index = identity.map_or(mounted.len(), |identity| {
            *indices.entry(identity).or_insert(mounted.len())
        });
        let Some(handler) = mounted.get_mut(index) else {
            mounted.push(found);
            continue;
        };
        handler.routes.extend(found.routes);
        // What guards only one of its routes does not guard the handler.
        handler.guards.retain(|guard| found.guards.contains(guard));
    }
    let is_mounted: FxHashSet<_> = mounted
        .iter()
        .filter(|handler| handler.inline.is_none())
        .map(|handler| handler.def)
        .collect();
    let is_left = |handler: &Handler<'a>| {
        !is_mounted.contains(&handler.def)
            && extractors.code.is_in_member(handler.def.module)
            && !(handler.routes.is_empty() && helpers.contains(&handler.def))
    };
    mounted.extend(declared.into_iter().filter(is_left));
    for handler in &mut mounted {
        settle_routes(handler);
    }
    // Which of two that share a name keeps it must not depend on the order of the routes.
    mounted.order_by_key(|handler| (handler.def.module, handler.def.index));
    mounted
}

/// The role of each argument that has a type.
fn roles<'a>(
    extractors: &Extractors<'_, 'a>,
    handler: &Handler<'a>,
    bindings: &[(&str, Type<'a>)],
) -> Vec<(Type<'a>, Option<Role<'a>>)> {
    let arguments = handler
        .signature()
        .into_iter()
        .flat_map(|signature| &signature.arguments);
    let is_used = |names: &[String]| names.iter().any(|name| !name.starts_with('_'));
    let written = arguments.filter(|argument| {
        argument.destructured || is_used(&argument.bindings) || !bindings.is_empty()
    });
    let types = written.filter_map(|argument| {
        Some(
            extractors
                .code
                .type_of(argument.ty.as_ref()?, handler.def, bindings),
        )
    });
    types.map(|ty| (ty.clone(), extractors.role(&ty))).collect()
}

/// Whether a fallback does more than say that nothing was found.
fn takes_input<'a>(extractors: &Extractors<'_, 'a>, fallback: &Handler<'a>) -> bool {
    let is_input = |(ty, role): &(Type, Option<Role>)| match role {
        Some(Role::Plumbing | Role::Caller(_) | Role::Whole(Extent::Headers)) => false,
        Some(_) => true,
        None => ty.is_standard("String"),
    };
    fallback.signature().is_none()
        || !fallback.stated.is_empty()
        || roles(extractors, fallback, &[]).iter().any(is_input)
}

/// What tells apart the uses of a generic function: the types that its inputs or its caller depend
/// on, or where those are inferred, the route.
fn instance<'a>(extractors: &Extractors<'_, 'a>, handler: &Handler<'a>) -> String {
    let bound = handler.bindings();
    if bound.is_empty() || handler.convention == Convention::Unknown {
        return String::new();
    }
    let open: Vec<_> = bound
        .iter()
        .map(|(name, _)| (*name, Type::unknown(name)))
        .collect();
    let mut inputs = roles(extractors, handler, &open);
    inputs.retain(|(_, role)| !matches!(role, Some(Role::Plumbing)));
    let matters = |name: &str| {
        inputs
            .iter()
            .any(|(ty, _)| names_in(ty).iter().any(|part| part == name))
    };
    let mut words = Vec::new();
    for (name, ty) in bound.iter().filter(|(name, _)| matters(name)) {
        match ty {
            Type::Unknown(own, _) if **own == **name || &**own == "_" => {
                words.extend(handler.routes.first().map(|route| route.path.clone()))
            }
            _ => words.extend(names_in(ty)),
        }
    }
    words.join(" ")
}

fn names_in(ty: &Type) -> Vec<String> {
    let inner = match ty {
        Type::Tuple(items) => items,
        Type::Slice(item, _) => std::slice::from_ref(&**item),
        _ => ty.arguments(),
    };
    [ty.name().to_owned()]
        .into_iter()
        .chain(inner.iter().flat_map(names_in))
        .collect()
}

/// Drops a route that only repeats a whole one under an unknown prefix, and adds a fixed query.
fn settle_routes(handler: &mut Handler) {
    handler.routes.order();
    handler.routes.dedup();
    let whole: Vec<Route> = handler
        .routes
        .iter()
        .filter(|route| !route.unknown_prefix)
        .take(64)
        .cloned()
        .collect();
    handler.routes.retain(|route| {
        let is_repeated =
            |other: &Route| other.method == route.method && other.path.ends_with(&route.path);
        !route.unknown_prefix || !whole.iter().any(is_repeated)
    });
    let is_fixed = |stated: &mut Stated| {
        stated.source == Source::Query && matches!(stated.content, Content::Exactly(_))
    };
    let fixed = handler
        .stated
        .extract_if(.., is_fixed)
        .filter_map(|stated| match stated.content {
            Content::Exactly(pair) => Some(pair),
            _ => None,
        });
    let query = fixed.collect::<Vec<_>>().join("&");
    for route in &mut handler.routes {
        if route.path == super::path::UNKNOWN {
            route.path.clear();
        } else if !query.is_empty() {
            route.path += &format!("?{query}");
        }
    }
}
