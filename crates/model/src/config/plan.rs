//! `[plan]` in `adversarial.toml`, and the policy that it gives each package.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::IdPattern;
use crate::sort::Order;

/// The policy of frozen plans. A key that is left out has a safe default.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PlanConfig {
    /// The most distinct steps in a plan: 50,000.
    pub budget: Option<u32>,
    /// The methods that may be sent: GET and HEAD.
    pub methods: Option<BTreeSet<Method>>,
    /// What stands before the routes whose start the scan cannot see. It may be empty.
    pub prefix: Option<String>,
    /// The two users of the fixture who must not reach each other's objects: alice and bob.
    pub actors: Option<[String; 2]>,
    /// Whether reaching another's object is confirmed by one more request: yes.
    pub confirm: Option<bool>,
    /// Whether a denial must look like the answer for an object that does not exist. Unless it is
    /// set, `run` asks.
    pub hide_existence: Option<bool>,
    /// What orders choices of equal worth and size: 0.
    pub seed: Option<u32>,
    /// The most requests in one trial, with those that bind values: 500.
    pub max_requests: Option<u32>,
    /// How long the fixture may take to start, and then to give each answer: 10.
    pub max_seconds: Option<u32>,
    /// How much of a response is read: 1 MiB.
    pub max_response_bytes: Option<u32>,
    /// Members of responses that change by themselves, and are left out of comparisons.
    pub volatile: BTreeSet<String>,
    /// How much memory the process of a fixture may take, in MiB: 2048.
    pub max_memory_mib: Option<u32>,
    /// How long a whole run may take, building aside: 30.
    pub max_minutes: Option<f64>,
    /// Operations that get no request at all, by name or as `METHOD /route`. `*` is a wildcard.
    pub never: BTreeSet<String>,
    /// Users who exist already, or who cannot be signed up, by the name of their actor or role.
    pub users: BTreeMap<String, StatedUser>,
    /// A file of users in the Web Fuzzing Commons format, from the workspace root.
    pub users_file: Option<String>,
    /// Values for valid requests, by `param` or `operation/param`. `{ file = "PATH" }` is a file.
    pub values: BTreeMap<String, serde_json::Value>,
    /// Where the ids of objects come from, by their kind.
    pub objects: BTreeMap<String, StatedLink>,
    /// The right outcome of cases, by ids with commas between. `*` is a wildcard, and the longest
    /// id that matches wins.
    pub outcomes: BTreeMap<String, Declared>,
    /// The same keys again, for the plan of one package.
    pub package: BTreeMap<String, PlanConfig>,
}

impl PlanConfig {
    /// The policy of one package's plan.
    pub fn policy(&self, package: &str) -> Policy {
        let own = self.package.get(package).unwrap_or(self);
        let methods = own.methods.as_ref().or(self.methods.as_ref()).cloned();
        let actors = own.actors.as_ref().or(self.actors.as_ref()).cloned();
        Policy {
            budget: own.budget.or(self.budget).unwrap_or(50_000),
            methods: methods.unwrap_or_else(|| [Method::Get, Method::Head].into()),
            prefix: own.prefix.clone().or(self.prefix.clone()),
            actors: actors.unwrap_or_else(|| ["alice".into(), "bob".into()]),
            confirm: own.confirm.or(self.confirm).unwrap_or(true),
            hide_existence: own.hide_existence.or(self.hide_existence).unwrap_or(true),
            seed: own.seed.or(self.seed).unwrap_or(0),
            max_requests: own.max_requests.or(self.max_requests).unwrap_or(500),
            max_seconds: own.max_seconds.or(self.max_seconds).unwrap_or(10),
            max_response_bytes: (own.max_response_bytes.or(self.max_response_bytes))
                .unwrap_or(1 << 20),
            volatile: &own.volatile | &self.volatile,
            max_memory_mib: own
                .max_memory_mib
                .or(self.max_memory_mib)
                .unwrap_or(memory_mib()),
            must_hide_existence: own.hide_existence.or(self.hide_existence) == Some(true),
        }
    }

    /// The tables that apply to one package, the more specific last.
    pub fn tables(&self, package: &str) -> impl DoubleEndedIterator<Item = &Self> {
        std::iter::once(self).chain(self.package.get(package))
    }

    /// The declared outcomes that apply to one package. What is no id declares nothing.
    pub fn outcomes(&self, package: &str) -> Outcomes {
        let keys = self.tables(package).rev().flat_map(|table| &table.outcomes);
        let ids = keys.flat_map(|(key, declared)| Outcomes::ids(key).map(|id| (id, *declared)));
        let mut ids = Vec::from_iter(ids);
        ids.order_by_key(|(id, _)| std::cmp::Reverse(id.len()));
        let parse = |(id, declared): (&str, _)| Some((id.parse().ok()?, declared));
        Outcomes(ids.into_iter().filter_map(parse).collect())
    }
}

/// What a plan may do. The fields are those of [`PlanConfig`], with the defaults filled in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "`PlanConfig` describes each")]
pub struct Policy {
    pub budget: u32,
    pub methods: BTreeSet<Method>,
    pub prefix: Option<String>,
    pub actors: [String; 2],
    pub confirm: bool,
    pub hide_existence: bool,
    pub seed: u32,
    pub max_requests: u32,
    pub max_seconds: u32,
    pub max_response_bytes: u32,
    pub volatile: BTreeSet<String>,
    #[serde(default = "memory_mib")]
    pub max_memory_mib: u32,
    /// Whether `hide_existence` was set to true, and not only left at that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub must_hide_existence: bool,
}

fn memory_mib() -> u32 {
    2048
}

impl Policy {
    /// The key that no run could work with, and what is wrong with it.
    pub fn validate(&self) -> Result<(), (&'static str, &'static str)> {
        let is_name = |name: &String| !matches!(&**name, "" | "anonymous" | "impostor");
        if self.actors[0] == self.actors[1] || !self.actors.iter().all(is_name) {
            return Err((
                "actors",
                "needs two different names, and not `anonymous` or `impostor`",
            ));
        }
        if self
            .prefix
            .as_ref()
            .is_some_and(|prefix| !prefix.is_empty() && !prefix.starts_with('/'))
        {
            return Err(("prefix", "must be empty, or start with `/`"));
        }
        let limits = [
            ("budget", self.budget),
            ("max_memory_mib", self.max_memory_mib),
            ("max_requests", self.max_requests),
            ("max_seconds", self.max_seconds),
            ("max_response_bytes", self.max_response_bytes),
        ];
        limits
            .iter()
            .find(|(_, limit)| *limit == 0)
            .map_or(Ok(()), |(key, _)| Err((key, "may not be 0")))
    }
}

/// An HTTP method that a plan can send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
#[expect(missing_docs, reason = "each is the method of that name")]
pub enum Method {
    Get,
    Head,
    Post,
    Put,
    Patch,
    Delete,
}

impl Method {
    const ALL: [Self; 6] = [
        Self::Get,
        Self::Head,
        Self::Post,
        Self::Put,
        Self::Patch,
        Self::Delete,
    ];

    /// The method with this name, in upper case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|method| method.name() == name)
    }

    /// Its name, in upper case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Head => "HEAD",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }
}

/// What the user says is the right outcome of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Declared {
    /// The request succeeds. Of a repeated request, every copy does.
    Accept,
    /// The request is refused, and changes nothing. Of a repeated request, all copies but one are.
    Reject,
    /// A repeated request takes effect once, however the copies are answered.
    Once,
    /// An update keeps the value that it leaves out.
    Keep,
    /// The plan leaves the case to a hand-written test.
    Unplanned,
}

/// The declared outcomes of one package, the most specific first.
#[derive(Clone, Debug, Default)]
pub struct Outcomes(Vec<(IdPattern, Declared)>);

impl Outcomes {
    /// The ids in one key of `[plan.outcomes]`.
    pub fn ids(key: &str) -> impl Iterator<Item = &str> {
        key.split(',').map(str::trim)
    }

    /// What the user says of the case with this operation, param and kinds.
    pub fn of<'a>(
        &self,
        path: &str,
        param: &str,
        kinds: impl Iterator<Item = &'a str>,
    ) -> Option<Declared> {
        let first = |kind| {
            self.0
                .iter()
                .position(|(id, _)| id.matches(path, param, kind))
        };
        kinds.filter_map(first).min().map(|at| self.0[at].1)
    }
}

/// A user whose credentials, or whose way to get them, the configuration gives.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StatedUser {
    /// Sent as `Authorization: Bearer TOKEN`.
    pub token: Option<String>,
    /// Sent with each request.
    pub headers: BTreeMap<String, String>,
    /// The operation that signs them in. Without it, each that takes their values is tried.
    pub sign_in: Option<String>,
    /// What they sign in with, by param.
    pub values: BTreeMap<String, serde_json::Value>,
}

/// A link from an answer to the ids of one kind of object.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StatedLink {
    /// The operation whose answer holds the id.
    pub from: String,
    /// A JSON pointer to it, in which `*` stands for the items of a list.
    pub at: String,
    /// An operation that makes the object first, where `from` only lists it.
    pub after: Option<String>,
}
