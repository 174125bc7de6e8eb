//! Words for what an operation does.

use super::List;

#[rustfmt::skip]
pub const READS: List = &[
    "get", "list", "search", "query", "find", "fetch", "read", "show", "count", "lookup", "check",
    "validate", "preview", "scroll", "recommend", "discover", "suggest", "filter", "exists",
    "describe", "download", "estimate", "calculate", "render", "echo", "ping", "health", "info",
    "retrieve", "watch", "peek",
];

/// A name that opens with one of these reads, whatever follows: `get_update`.
pub const PLAIN_READS: List = &["get", "list", "find", "fetch", "show"];

#[rustfmt::skip]
pub const CREATES: List = &[
    "create", "add", "new", "insert", "register", "signup", "invite", "upload", "publish",
    "subscribe", "submit", "import", "place", "send", "transfer", "charge", "pay", "book",
    "checkout",
];

#[rustfmt::skip]
pub const UPDATES: List = &[
    "update", "edit", "change", "set", "patch", "modify", "rename", "save", "replace", "overwrite",
];

#[rustfmt::skip]
pub const DELETES: List = &[
    "delete", "remove", "destroy", "purge", "drop", "revoke", "clear",
];

#[rustfmt::skip]
pub const OTHER_WRITES: List = &[
    "upsert", "put", "write", "archive", "cancel", "approve", "reject", "accept", "mark", "start",
    "stop", "reset", "restore", "enable", "disable", "move", "apply", "assign", "recover", "refund",
    "close", "lock", "unlock", "refresh",
];

/// These join two actions, or change the sense of one: `get_or_create`, `check_out`.
pub const JOINERS: List = &["or", "and", "for", "in", "out"];

/// Whether the action is meant for others' objects.
pub fn is_social(word: &str) -> bool {
    matches!(
        word.strip_prefix("un").unwrap_or(word),
        "follow" | "following" | "favorite" | "favourite" | "star" | "mute"
    )
}

/// In the last statement of a branch, these show that it refuses.
#[rustfmt::skip]
pub const REFUSALS: List = &[
    "err", "error", "bail", "bad", "invalid", "unprocessable", "reject", "large", "panic",
];

/// Macros and crates that only log.
pub const LOGGING: List = &["error", "warn", "log", "tracing"];

/// Words of calls out of sight that take a request apart.
#[rustfmt::skip]
pub const PARSING: List = &[
    "parse", "query", "params", "extract", "deserialize", "decode", "read", "body", "bytes", "json",
    "from", "forward",
];

/// What callers do to others' objects that they can see.
#[rustfmt::skip]
pub const REACTIONS: List = &[
    "like", "dislike", "vote", "upvote", "downvote", "react", "reaction", "comment", "reply",
    "report", "flag", "bookmark", "save", "subscribe", "watch", "hide", "block", "rate", "review",
];

/// These tie two objects together, of which neither lies within the other.
#[rustfmt::skip]
pub const LINKING: List = &[
    "link", "attach", "associate", "connect", "assign", "share", "grant", "join", "move",
    "transfer", "merge", "copy", "clone", "compare", "to", "into",
];

/// What must happen only once, since it moves money, uses something up or names a person.
#[rustfmt::skip]
pub const ONCE_ONLY: List = &[
    "pay", "payment", "payout", "charge", "refund", "transfer", "withdraw", "withdrawal", "deposit",
    "order", "purchase", "checkout", "invoice", "book", "booking", "reserve", "reservation",
    "redeem", "claim", "vote", "like", "follow", "join", "invite", "invitation", "member",
    "owner",    "register", "signup", "user", "account", "subscribe", "publish",
];
