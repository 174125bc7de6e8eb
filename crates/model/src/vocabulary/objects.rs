//! Words for ids, and for the objects that they name.

use super::{List, Words};

/// Ids with these words label a request or a setting. Only in a path do they name an object.
#[rustfmt::skip]
pub const LABELS: List = &[
    "request", "trace", "span", "correlation", "idempotency", "external", "language", "locale",
    "country", "currency", "timezone", "captcha", "nonce",
];

/// These name nothing that someone owns, even in a path, unless they are called an id.
pub const NOT_OWNED: List = &["attr", "attribute", "token", "version", "code"];

/// Beside one of these, `client_id` is OAuth's, and names a program.
#[rustfmt::skip]
pub const OAUTH: List = &[
    "client_secret", "grant_type", "redirect_uri", "response_type",
];

/// What other objects commonly lie within, outermost first.
#[rustfmt::skip]
pub const CONTAINERS: List = &[
    "tenant", "org", "organization", "organisation", "workspace", "account", "team", "project",
    "repo", "repository", "board", "thread", "post",
];

/// Ids with these words name people, who lie within no project or post.
pub const PEOPLE: List = &["user", "person", "author", "creator", "recipient"];

/// The members that only wrap what an answer is about.
#[rustfmt::skip]
pub const ENVELOPES: List = &[
    "data", "result", "results", "items", "value", "content", "payload", "response",
];

/// Beside ids, what an object may be addressed by.
#[rustfmt::skip]
pub const HANDLES: List = &[
    "name", "key", "code", "hash", "number", "identifier", "handle", "filename", "version", "alias",
];

/// What a handler is given, and no request can choose.
#[rustfmt::skip]
pub const PLUMBING: List = &[
    "state", "context", "ctx", "cx", "app", "db", "database", "pool", "conn", "connection", "tx",
    "transaction", "executor", "client", "store", "repo", "repository", "service", "services",
    "cache", "clock", "logger", "log", "handle", "sender", "mailer", "rng",
];

/// Names for an extractor's value that say nothing of what it holds.
#[rustfmt::skip]
pub const VAGUE: List = &[
    "_", "path", "params", "param", "info", "p", "args", "data", "path_params",
];

impl Words {
    pub fn names_plumbing(&self) -> bool {
        PLUMBING.contains(&self.last())
    }

    pub fn names_an_id(&self) -> bool {
        matches!(self.last(), "id" | "uuid" | "ulid" | "guid" | "slug")
    }

    pub fn names_ids(&self) -> bool {
        matches!(self.last(), "ids" | "uuids" | "ulids" | "slugs")
    }
}

/// What an id is the id of: `user` for `org_user_id`.
fn subject<'a>(words: &[&'a str]) -> &'a str {
    match words {
        [.., subject, "id" | "ids" | "uuid" | "name"] | [.., subject] => subject,
        [] => "",
    }
}

/// Whether the id names what no tenant owns.
pub fn is_communal(words: &[&str]) -> bool {
    matches!(
        subject(words).trim_end_matches('s'),
        "shard" | "peer" | "language" | "locale" | "currency" | "country" | "timezone"
    )
}

pub fn is_user(words: &[&str]) -> bool {
    matches!(
        subject(words),
        "user" | "username" | "person" | "member" | "recipient" | "grantee" | "friend"
    )
}

pub fn is_user_type(type_name: &str) -> bool {
    ["UserId", "PersonId", "MemberId"]
        .iter()
        .any(|ending| type_name.ends_with(ending))
}

/// Whether an id's name says nothing of what it names.
pub fn is_plain_id(name: &str) -> bool {
    matches!(name, "id" | "uuid" | "slug" | "name" | "key")
}

/// Whether a placeholder of this name is a point in time, and no object.
pub fn is_date(words: &[&str]) -> bool {
    #[rustfmt::skip]
    const DATES: List = &[
        "date", "time", "timestamp", "datetime", "week", "hour", "quarter", "period", "since",
        "until", "from", "to", "start", "end", "before", "after", "at",
    ];
    words.last().is_some_and(|last| DATES.contains(last))
}
