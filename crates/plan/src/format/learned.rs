//! What a run has learned of a service: recipes for users, objects and valid requests.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Endpoint, is_default};

/// The names under which an actor's account holds its values. The first two are also kinds of
/// object, for operations that take a user by name.
pub mod account {
    /// The name that the user chose.
    pub const NAME: &str = "user_name";
    /// Their email address.
    pub const EMAIL: &str = "user_email";
    /// Their password.
    pub const PASSWORD: &str = "password";
    /// The token that they were given.
    pub const TOKEN: &str = "token";
}

/// What is known of the whole service. Each operation's part is its [`Behaviour`](super::Behaviour).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learned {
    /// A digest of the settings under which it was learned, without their secrets.
    pub settings: String,
    /// Whether all trials use one running service, and not a new one each.
    pub is_shared: bool,
    /// How many of the two ordinary actors there are with credentials.
    pub users: usize,
    /// How users are made and signed in.
    pub accounts: Accounts,
    /// Where objects come from, by kind.
    pub objects: BTreeMap<String, ObjectKind>,
    /// The digest of a page that has the status of a success, and says that an object is missing.
    #[serde(skip_serializing_if = "is_default")]
    pub missing_page: Option<String>,
}

/// How users are made and signed in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accounts {
    /// The operation that makes one.
    pub sign_up: Option<String>,
    /// The param of that operation which holds each of the account's values.
    pub values: BTreeMap<String, String>,
    /// How a new user gets credentials. It may be by the sign-up itself.
    pub sign_in: Option<SignIn>,
    /// How the users that the configuration states get theirs, by name.
    pub stated: BTreeMap<String, SignIn>,
    /// Where the answers to signing up and in hold a user's id, by kind.
    pub ids: BTreeMap<String, Binding>,
    /// Whether the first user to sign up may do what others may not. That one is `admin`.
    pub first_is_admin: bool,
    /// How that first user is made, where they then make the others.
    #[serde(skip_serializing_if = "is_default")]
    pub first: Option<FirstUser>,
    /// How to tell whether a session has ended.
    pub check: Option<SessionCheck>,
}

/// A sign-up that is open only while the service has no user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FirstUser {
    /// The plan's name for its operation.
    pub operation: String,
    /// Its request. The operation's own may differ, as the one by which an admin makes users.
    pub recipe: Endpoint,
    /// The param which holds each of the account's values.
    pub values: BTreeMap<String, String>,
    /// How they get credentials.
    pub sign_in: SignIn,
}

/// An operation that gives credentials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignIn {
    /// The plan's name for it.
    pub operation: String,
    /// How its answer becomes credentials.
    pub credential: Credential,
}

/// How the answer to a sign-in becomes credentials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Credential {
    /// The cookies that it sets are sent back.
    Cookies,
    /// It holds a token.
    Token {
        /// Where.
        place: TokenPlace,
        /// The header that takes it.
        header: String,
        /// That header's value, with `{token}` in the token's place.
        template: String,
    },
    /// The answer holds none: each request bears the name and the password.
    Basic,
}

/// Where an answer holds a token.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TokenPlace {
    /// At this JSON pointer. The empty one is also a body of plain text.
    Body(String),
    /// In this header.
    Header(String),
}

/// A read that answers one way with no session, and another way with one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SessionCheck {
    /// The plan's name for it.
    pub operation: String,
    /// The status that it gives to credentials which do not count.
    pub signed_out: u16,
}

/// One kind of object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectKind {
    /// Where its ids come from, unless they come with the user.
    pub binding: Option<Binding>,
    /// Whom it is for.
    pub audience: Audience,
}

/// Whom an object is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    /// Its owner.
    #[default]
    Owner,
    /// It has an owner, and others can list or read it.
    Public,
    /// It is a user.
    User,
    /// It has no owner: every user gets the same one, or it is made by a role or for nobody.
    Everyone,
}

/// A place in the answer to an operation's valid request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// Any suffix of the operation's path.
    pub operation: String,
    /// A JSON pointer, in which `*` stands for each item of a list in turn.
    pub pointer: String,
    /// What the pointer points into.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: IdPlace,
    /// An operation that makes the object first. The list's item is the one with what that sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

/// Where an exchange holds an id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IdPlace {
    /// In the answer's body.
    #[default]
    Body,
    /// At the end of a URL in the answer's body.
    Link,
    /// At the end of the answer's `Location`.
    Location,
    /// In the request, since the client chooses it. The pointer is the param's name.
    Sent,
}

impl Binding {
    /// Which request gives the `nth` value, and the pointer to it in the answer.
    pub(crate) fn locate(&self, nth: usize) -> (usize, String) {
        match self
            .pointer
            .split_once('*')
            .filter(|_| self.after.is_none())
        {
            Some((list, rest)) => (0, format!("{list}{nth}{rest}")),
            None => (nth, self.pointer.clone()),
        }
    }

    /// The operation that brings the object about.
    pub fn maker(&self) -> &str {
        self.after.as_ref().unwrap_or(&self.operation)
    }
}
