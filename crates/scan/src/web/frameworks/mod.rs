//! What is particular to each web framework: its extractors, its route attributes and its builder calls.

mod actix;
mod attributes;
mod axum;
mod dropshot;
mod graphql;
mod leptos;
mod loco;
pub mod other;
mod poem;
mod rocket;
pub mod salvo;
mod tauri;
pub mod tonic;
mod warp;

use super::handler::Handler;
use super::path::METHODS;
use super::router::{Builder, is_among};
use crate::shape::known;
use adversarial_model::operation::Source;
use adversarial_source::program::{Code, Def, Libraries};
use adversarial_source::workspace::Workspace;

/// Rocket comes before actix-web, since both have a `#[get]` and only Rocket's is particular.
pub static ALL: [&Framework; 13] = [
    &rocket::ROCKET,
    &actix::ACTIX,
    &axum::AXUM,
    &loco::LOCO,
    &poem::POEM,
    &salvo::SALVO,
    &warp::WARP,
    &dropshot::DROPSHOT,
    &tonic::TONIC,
    &graphql::ASYNC_GRAPHQL,
    &graphql::JUNIPER,
    &tauri::TAURI,
    &leptos::LEPTOS,
];

pub struct Framework {
    pub name: &'static str,
    /// How the names of its packages start, with `_` for `-`.
    packages: &'static [&'static str],
    /// Where its routes are put together by code.
    pub builder: Option<&'static Builder>,
    /// Its other types are plumbing.
    extractors: &'static [(&'static [&'static str], Gives)],
    /// The handler that a function is by its own attributes, or by its impl.
    pub declared: for<'a> fn(&Code<'a>, Def<'a>) -> Option<Handler<'a>>,
}

/// What an extractor gives a handler.
#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    /// Its first type argument, from this part of the request.
    Input(Source),
    /// The same, and only under this media type.
    Media(Source, &'static str),
    /// A form, which on a GET it reads from the query.
    FormOrQuery,
    /// This part of the request, unparsed.
    Raw(Source),
    Request,
    Headers,
    /// The header that its type argument names.
    TypedHeader,
    /// What its first type argument gives, since that is an extractor too.
    Inner,
    /// What any one of its type arguments gives.
    Either,
    /// What middleware put there, which may be the caller.
    Shared,
    Caller,
    /// Cookies, which may hold the caller's credentials.
    Session,
    Plumbing,
}

/// Types that every framework takes from `http`, `bytes` and `std`.
const COMMON: &[(&[&str], Gives)] = &[
    (&["Request", "Parts"], Gives::Request),
    (&["HeaderMap"], Gives::Headers),
    (
        &["Bytes", "BytesMut", "Body", "Incoming"],
        Gives::Raw(Source::Body),
    ),
    (
        &[
            "Method",
            "Uri",
            "Version",
            "Extensions",
            "SocketAddr",
            "IpAddr",
        ],
        Gives::Plumbing,
    ),
];

impl Framework {
    fn owns(&self, package: &str) -> bool {
        is_among(self.packages, package)
    }
}

/// What a type of an outside package gives as an extractor, if it is listed as one.
pub fn gives(package: &str, name: &str) -> Option<Gives> {
    let framework = ALL.iter().find(|framework| framework.owns(package));
    let is_common = framework.is_some() || matches!(package, "http" | "hyper" | "bytes" | "std");
    let own = framework.map_or(&[][..], |framework| framework.extractors);
    let mut rows = own.iter().chain(COMMON.iter().filter(|_| is_common));
    rows.find(|(names, _)| names.contains(&name))
        .map(|&(_, gives)| gives)
}

pub fn is_framework(package: &str) -> bool {
    ALL.iter().any(|framework| framework.owns(package))
}

pub const LIBRARIES: Libraries = Libraries {
    exports,
    is_known: |package| {
        ALL.iter()
            .any(|framework| framework.packages.contains(&package))
    },
};

/// Whether a glob import from an outside package can be taken to bring in this name.
fn exports(package: &str, name: &str) -> bool {
    let builds_routes = || {
        METHODS.contains(&name)
            || ["any", "on", "to", "scope", "resource", "web", "routing"].contains(&name)
    };
    let has_own_types = || {
        let shape = known::lookup(package, name);
        let by_name_alone = known::lookup("", name).is_some();
        let is_home = [
            "std",
            "chrono",
            "time",
            "jiff",
            "uuid",
            "url",
            "rust_decimal",
            "serde_json",
            "bytes",
            "secrecy",
            "async_graphql",
        ]
        .contains(&package);
        shape.is_some() && (is_home || !by_name_alone)
    };
    is_framework(package) && (gives(package, name).is_some() || builds_routes()) || has_own_types()
}

/// By package: the frameworks that it depends on, also through other members.
pub fn in_use(workspace: &Workspace) -> Vec<Vec<&'static Framework>> {
    let mut dependents = vec![Vec::new(); workspace.readable().count()];
    let dependencies = || {
        let packages = workspace.readable().enumerate();
        packages.flat_map(|(index, it)| {
            it.dependencies
                .iter()
                .filter(|it| !it.development)
                .map(move |it| (index, it))
        })
    };
    for (index, dependency) in dependencies() {
        workspace
            .index_of(dependency)
            .into_iter()
            .for_each(|member| dependents[member].push(index));
    }
    let mut used = vec![Vec::<&Framework>::new(); workspace.readable().count()];
    for framework in ALL {
        let direct = dependencies().filter(|(_, it)| framework.owns(&it.package.replace('-', "_")));
        let mut pending: Vec<_> = direct.map(|(index, _)| index).collect();
        while let Some(index) = pending.pop() {
            if used[index]
                .last()
                .is_none_or(|last| last.name != framework.name)
            {
                used[index].push(framework);
                pending.extend(&dependents[index]);
            }
        }
    }
    used
}
