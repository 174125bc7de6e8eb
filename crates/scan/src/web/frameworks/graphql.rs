//! async-graphql and juniper, whose resolvers are the methods of an impl that has their attribute.

use super::Framework;
use crate::caller::Caller;
use crate::web::handler::{Convention, Handler};
use adversarial_model::operation::Transport;
use adversarial_model::vocabulary::Words;
use adversarial_source::file::attribute::Meta;
use adversarial_source::file::syntax::{Argument, Written};
use adversarial_source::program::{Code, Def};

pub static ASYNC_GRAPHQL: Framework = Framework {
    name: "async-graphql",
    packages: &["async_graphql"],
    builder: None,
    extractors: &[],
    declared: |code, def| {
        resolver(
            code,
            def,
            &["Object", "ComplexObject", "Subscription"],
            is_context_by_type,
        )
    },
};

pub static JUNIPER: Framework = Framework {
    name: "juniper",
    packages: &["juniper"],
    builder: None,
    extractors: &[],
    declared: |code, def| {
        resolver(
            code,
            def,
            &["graphql_object", "graphql_subscription", "object"],
            is_context_by_name,
        )
    },
};

fn is_context_by_type(argument: &Argument) -> bool {
    matches!(&argument.ty, Some(Written::Path(path, _)) if argument.by_reference && path.last().is_some_and(|name| name == "Context"))
}

fn is_context_by_name(argument: &Argument) -> bool {
    let is_context =
        |name: &str| matches!(name.trim_start_matches('_'), "context" | "ctx" | "executor");
    argument.bindings.iter().any(|name| is_context(name))
        || argument
            .attributes
            .arguments(&["graphql"])
            .any(|option| is_context(option.name) || option.name == "exec")
}

fn resolver<'a>(
    code: &Code<'a>,
    def: Def<'a>,
    attributes: &[&str],
    is_context: fn(&Argument) -> bool,
) -> Option<Handler<'a>> {
    let block = def.owner()?;
    let mut metas = block.attributes().map(|attribute| attribute.meta);
    let meta =
        metas.find(|meta| attributes.contains(&code.original_name(def.module, meta.name)))?;
    let metas = def
        .attributes()
        .map(|attribute| attribute.meta)
        .filter(|meta| meta.name == "graphql");
    let options: Vec<_> = metas.flat_map(|meta| meta.arguments()).collect();
    if options
        .iter()
        .any(|option| matches!(option.name, "skip" | "ignore" | "flatten"))
    {
        return None;
    }
    let arguments = def.signature()?.arguments.iter().enumerate();
    let supplied = arguments
        .filter(|(_, argument)| is_context(argument))
        .map(|(position, _)| position);
    let convention = Convention::Remote {
        transport: Transport::Graphql,
        supplied: supplied.collect(),
    };
    let words = Words::of(block.name());
    let mutates = match words.has(&["mutation", "mutations"]) {
        true => Some((true, "it is a field of a mutation")),
        false
            if words.has(&["query", "queries", "subscription"]) || meta.name == "ComplexObject" =>
        {
            Some((false, "it is a field of a query"))
        }
        false => None,
    };
    let guards = options
        .into_iter()
        .chain(meta.arguments())
        .filter(|option| option.name == "guard");
    Some(Handler {
        guards: guards.map(guard).collect(),
        mutates,
        ..Handler::new(def, Vec::new(), "its impl of a GraphQL object", convention)
    })
}

/// `guard = "RoleGuard::new(Role::Admin)"`
fn guard(option: Meta) -> Caller {
    let written = option
        .string()
        .unwrap_or_else(|| [option.value, option.list].concat());
    let name = Meta::read(&written).root;
    Caller::named(
        &Words::of(&written),
        format!("it is behind the guard `{name}`"),
    )
}
