//! What a run has learned of one operation.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::is_default;

/// What a run has learned of one operation, beside the values in its fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Behaviour {
    /// A digest of the operation as it was then.
    pub interface: String,
    /// Whether its handler then used nothing that could tell who calls.
    #[serde(skip_serializing_if = "is_default")]
    pub ignores_caller: bool,
    /// Why no valid request was found.
    #[serde(skip_serializing_if = "is_default")]
    pub obstacle: Option<Obstacle>,
    /// The actor who gets through, where an ordinary one does not.
    #[serde(skip_serializing_if = "is_default")]
    pub caller: Option<String>,
    /// Whether it is a way in, to be called with no credentials.
    #[serde(skip_serializing_if = "is_default")]
    pub is_entrance: bool,
    /// The param of a sign-in that takes the password, if its success means a session. A form may
    /// also answer a wrong password with itself.
    #[serde(skip_serializing_if = "is_default")]
    pub password: Option<String>,
    /// Whether it refuses a caller with no credentials.
    #[serde(skip_serializing_if = "is_default")]
    pub is_guarded: bool,
    /// Whether it is a read that answers such a caller too, but otherwise, and with no more.
    #[serde(skip_serializing_if = "is_default")]
    pub greets_strangers: bool,
    /// Where it redirects to, if that is how it succeeds. Ids in it are `*`, and so is all of one
    /// that differs for each object.
    #[serde(skip_serializing_if = "is_default")]
    pub redirect: Option<String>,
    /// The cookie in which that redirect tells the next page of its success.
    #[serde(skip_serializing_if = "is_default")]
    pub notice: Option<String>,
    /// Whether a second valid request on the same objects succeeds too.
    #[serde(skip_serializing_if = "is_default")]
    pub is_repeatable: bool,
    /// Whether it ends the session of its caller, or of a user that it names.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_sessions: bool,
    /// The read that shows what it writes.
    #[serde(skip_serializing_if = "is_default")]
    pub witness: Option<String>,
    /// Whether it is a read that shows only what is its caller's.
    #[serde(skip_serializing_if = "is_default")]
    pub is_personal: bool,
    /// The members of its answer that change by themselves.
    #[serde(skip_serializing_if = "is_default")]
    pub volatile: BTreeSet<String>,
    /// Whether its answer is text that changes by itself, and so shows no effect.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unsteady: bool,
}

/// Why no valid request was found for an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    /// It refused each one.
    Refuses,
    /// No handler is behind its route, as where a feature is off.
    Unserved,
    /// It answers an ordinary request with a server error.
    Errs,
    /// It panics, hangs or dies on one.
    Crashes,
    /// It needs another service, which it cannot reach.
    CallsOut,
}
