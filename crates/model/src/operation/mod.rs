//! Operations: what the scan finds, or a caller describes by hand, and cases are derived from.

mod bound;
mod kind;
mod names;
mod node;
mod param;
mod reading;
pub mod tree;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::bound::{Bound, Number};
pub use self::kind::*;
pub use self::names::{Names, shorten_names};
pub use self::node::Node;
pub use self::param::*;
pub use self::reading::{Doubt, Reading, Spelling};
use crate::diagnostic::Location;
pub use adversarial_exchange::{Encoding, Pairs, PartKind, Style, file_name_key};

/// A function that takes input from someone who cannot be trusted to get it right.
///
/// ```
/// use adversarial_model::operation::{Operation, Param};
///
/// let operation = Operation::new("crm::list_contacts")
///     .at("src/api.rs", 7)
///     .param(Param::collection("ids").max(400))
///     .param(Param::identifier("org_id").tenant_scoped());
/// assert_eq!(operation.name, "list_contacts");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Operation {
    /// `crate::module::[Type::]function`, unique in the workspace.
    pub path: String,
    /// The shortest suffix of the path that names no other operation.
    pub name: String,
    /// The function's own name. A closure or a macro-made handler has none.
    pub function: Option<String>,
    /// The cargo package that defines it.
    pub package: String,
    /// The line of the function's name.
    pub location: Location,
    /// How it was found, for `explain`.
    pub found_by: Cow<'static, str>,
    /// Whether it carries `#[adversarial_operation]`.
    pub annotated: bool,
    /// Where `verify`'s build is sure to hold a probe in it.
    pub probe: Probe,
    /// What carries calls to it.
    pub transport: Transport,
    /// Where it is served. A web handler with none is registered where the scan cannot see.
    pub routes: Vec<Route>,
    /// Its place among the routes, in a framework where the first that matches serves a request.
    pub rank: Option<u32>,
    /// Its inputs, each holder before what lies within it.
    pub params: Vec<Param>,
    /// How the parts of its requests are written, where that is known. See [`Self::encoding`].
    pub encodings: BTreeMap<Source, Encoding>,
    /// What it answers on success. The scan fills it only on request.
    pub response: Option<Response>,
    /// Whether it changes state.
    pub mutates: Option<Fact<bool>>,
    /// What sort of change it makes, where that shows.
    pub action: Option<Fact<Action>>,
    /// Whether a repeat is meant to change nothing.
    pub idempotent: Option<Fact<bool>>,
    /// Whether it needs a caller. Never inferred as [`Auth::None`]: middleware may ask for one.
    pub auth: Option<Fact<Auth>>,
    /// Whether a browser sends the caller's credentials by itself, as it does with cookies.
    pub ambient_credentials: Option<Fact<bool>>,
    /// The role that the caller must have.
    pub role: Option<Fact<String>>,
    /// Whether its handler uses no argument that could tell who calls.
    pub ignores_caller: bool,
    /// The states of its object in which it is allowed.
    pub states: Vec<String>,
    /// Labels for generators to select by.
    pub tags: Vec<String>,
    /// Why no request can make it do anything.
    pub idle: Option<Idle>,
    /// Why all its cases are set aside.
    pub skip: Option<String>,
}

impl Operation {
    /// An operation with this full path, and nothing known about it yet.
    pub fn new(path: impl Into<String>) -> Self {
        let path = path.into();
        let name = path.rsplit("::").next().unwrap_or_default().to_owned();
        let found_by = "described by hand".into();
        Self {
            function: Some(name.clone()),
            name,
            path,
            found_by,
            ..Self::default()
        }
    }

    /// Says where it is defined.
    pub fn at(self, file: &str, line: u32) -> Self {
        Self {
            location: Location::new(file, line),
            ..self
        }
    }

    /// How this part of a request is written. A part that HTTP does not carry has no encoding.
    pub fn encoding(&self, source: Source) -> Option<Encoding> {
        self.encodings
            .get(&source)
            .cloned()
            .or_else(|| source.usual_encoding())
    }

    /// Serves it over HTTP.
    pub fn route(mut self, method: &str, path: &str) -> Self {
        self.routes.push(Route::new(method, path));
        Self {
            transport: Transport::Http,
            ..self
        }
    }

    /// Declares that it changes state.
    pub fn mutates(self) -> Self {
        Self {
            mutates: Some(Fact::declared(true)),
            ..self
        }
    }

    /// Declares that a repeat changes nothing.
    pub fn idempotent(self) -> Self {
        Self {
            idempotent: Some(Fact::declared(true)),
            ..self
        }
    }

    /// Declares whether it needs a caller.
    pub fn auth(self, auth: Auth) -> Self {
        Self {
            auth: Some(Fact::declared(auth)),
            ..self
        }
    }

    /// The param with this name.
    pub fn find_param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }
}

/// Something known about an operation or a param, and how it is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact<T> {
    /// What is known.
    pub value: T,
    /// What the scan read it from. A fact that the user declared has no reason.
    pub reason: Option<Cow<'static, str>>,
}

impl<T> Fact<T> {
    /// A fact that the user stated, in the attribute or the configuration.
    pub fn declared(value: T) -> Self {
        Self {
            value,
            reason: None,
        }
    }

    /// A fact that the scan worked out.
    pub fn inferred(value: T, reason: impl Into<Cow<'static, str>>) -> Self {
        Self {
            value,
            reason: Some(reason.into()),
        }
    }

    /// The guard, type or function that it was read from. A reason puts that in backticks.
    pub fn read_from(&self) -> Option<&str> {
        self.reason.as_deref()?.split('`').nth(1)
    }

    /// Whether the user stated it.
    pub fn is_declared(&self) -> bool {
        self.reason.is_none()
    }
}

/// Whether a flag is known, and set.
pub fn holds(flag: &Option<Fact<bool>>) -> bool {
    flag.as_ref().is_some_and(|fact| fact.value)
}

/// The JSON that an operation answers with on success.
#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    /// Its status, where the return type fixes that.
    pub status: Option<u16>,
    /// Its members, as a tree like that of the inputs. None is said to be required.
    pub params: Vec<Param>,
}

/// Why no request can make an operation do anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idle {
    /// Nothing outside tests names it, so no router mounts it.
    Unmounted,
    /// It only answers that it is not implemented.
    Unimplemented,
}

/// The builds in which the attribute plants a probe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Probe {
    /// None for sure: there is no attribute, no body, or the function is `const`.
    #[default]
    None,
    /// Its crate's unit tests: the attribute is within `cfg_attr(test, ..)`.
    UnitTests,
    /// All of them.
    Always,
}

/// What carries calls to an operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    /// Other Rust code, with typed arguments.
    #[default]
    Call,
    /// HTTP requests.
    Http,
    /// gRPC messages.
    Grpc,
    /// The fields of GraphQL queries.
    Graphql,
    /// Calls by name from a page: a tauri command, or a leptos server function.
    Rpc,
}

/// What sort of change a mutation makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Makes a new object.
    Create,
    /// Changes one that exists.
    Update,
    /// Removes one.
    Delete,
}

/// Whether an operation needs to know its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Auth {
    /// It refuses an anonymous caller.
    Required,
    /// It serves anyone, and uses credentials when it gets them.
    Optional,
    /// It is public by design.
    None,
}

/// A method and a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Route {
    /// In upper case, or `*` where any method is served.
    pub method: String,
    /// With `{name}` for one segment and `{*name}` for the rest, whatever the framework writes.
    pub path: String,
    /// The path is only the end of the real one: it is mounted where the scan cannot see.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unknown_prefix: bool,
}

impl Route {
    /// The method of a route that serves them all.
    pub const ANY_METHOD: &str = "*";

    /// A route whose whole path is known.
    pub fn new(method: impl Into<String>, path: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            path: path.into(),
            unknown_prefix: false,
        }
    }

    /// The names of the path's placeholders, in order.
    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        let opened = self.path.split('{').skip(1);
        opened.filter_map(|rest| Some(rest.split_once('}')?.0.trim_start_matches('*')))
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.unknown_prefix {
            "(unknown prefix)"
        } else {
            ""
        };
        write!(f, "{} {prefix}{}", self.method, self.path)
    }
}
