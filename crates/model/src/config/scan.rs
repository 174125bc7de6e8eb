//! The parts of the configuration that correct and teach the scan.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::operation::{Action, Auth};

/// The facts of `#[adversarial_operation]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct OperationFacts {
    /// What case ids call it, in place of the function's name.
    pub name: Option<String>,
    /// Its method and full path, such as `GET /contacts/{id}`.
    pub route: Option<String>,
    /// Whether it changes state.
    pub mutates: Option<bool>,
    /// What sort of change it makes.
    pub action: Option<Action>,
    /// Whether a repeat is meant to change nothing.
    pub idempotent: Option<bool>,
    /// Whether it needs a caller.
    pub auth: Option<Auth>,
    /// The role that the caller must have, or `""` for none.
    pub role: Option<String>,
    /// The states of its object in which it is allowed.
    pub states: Vec<String>,
    /// Labels for generators to select by.
    pub tags: Vec<String>,
    /// Why all its cases are set aside.
    pub skip: Option<String>,
    /// Facts per param.
    pub params: BTreeMap<String, ParamFacts>,
}

/// The facts of one param.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ParamFacts {
    /// What it holds.
    pub kind: Option<DeclaredKind>,
    /// Its least value or length.
    pub min: Option<DeclaredBound>,
    /// Its greatest value or length.
    pub max: Option<DeclaredBound>,
    /// Whether it must be sent.
    pub required: Option<bool>,
    /// Whether it names an object that belongs to one tenant or user.
    pub tenant_scoped: Option<bool>,
    /// The param that names the object which this one must lie within, or `""` for none.
    pub parent: Option<String>,
    /// Whether it is the key by which repeats are recognised.
    pub idempotency_key: Option<bool>,
    /// Why its cases are set aside.
    pub skip: Option<String>,
    /// Its type, as the operation's module would write it, where the signature hides it.
    pub ty: Option<String>,
}

/// Facts that hold wherever a type is used.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TypeFacts {
    /// What it holds.
    pub kind: Option<DeclaredKind>,
    /// Its least value or length.
    pub min: Option<DeclaredBound>,
    /// Its greatest value or length.
    pub max: Option<DeclaredBound>,
    /// Whether it names an object that belongs to one tenant or user.
    pub tenant_scoped: Option<bool>,
    /// Whether it is a key by which repeats are recognised.
    pub idempotency_key: Option<bool>,
    /// Why its cases are set aside.
    pub skip: Option<String>,
    /// Facts per field.
    pub params: BTreeMap<String, ParamFacts>,
}

/// What `kind` may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is the `ParamKind` of that name")]
pub enum DeclaredKind {
    Collection,
    String,
    Number,
    Boolean,
    Identifier,
    Optional,
    Enum,
    Url,
    Time,
    Bytes,
}

/// What `min` and `max` may say.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a number, the name of a `const`, or `false`"
)]
pub enum DeclaredBound {
    /// A whole number.
    Integer(i64),
    /// A fraction.
    Float(f64),
    /// A `const`, as the module of the operation or type would write it.
    Const(String),
    /// `false` takes back an inferred bound.
    Present(bool),
}

/// What an extractor gives a handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ExtractorRole {
    /// The caller's identity.
    Caller,
    /// The caller's identity, if there is one.
    OptionalCaller,
    /// State, connections and the like: no input.
    Plumbing,
    /// Placeholders of the route.
    Path,
    /// The query string.
    Query,
    /// A header.
    Header,
    /// A URL-encoded form.
    Form,
    /// A JSON body.
    Json,
    /// The raw body.
    Body,
}

/// The project's own attributes and handler traits.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Attributes {
    /// Attributes that make a function a handler. The first string in one is its path.
    pub route: Vec<String>,
    /// Attributes that make a function a test.
    pub test: Vec<String>,
    /// Traits whose methods are handlers wherever they are implemented.
    pub handler_traits: Vec<String>,
}

/// How the project's tests are run.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TestBuild {
    /// As in `--features`: `name` or `package/name`.
    pub features: Vec<String>,
    /// As in `--all-features`.
    pub all_features: bool,
    /// What `--cfg` sets, such as `tokio_unstable` or `backend = "pg"`.
    pub cfg: Vec<String>,
}

/// Where tests in other languages make claims.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Claims {
    /// Folders, relative to the workspace root.
    pub paths: Vec<String>,
}
