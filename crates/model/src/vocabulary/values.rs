//! Words for what a param holds.

use super::List;

#[rustfmt::skip]
pub const MEASURES: List = &[
    "amount", "size", "length", "quantity", "qty", "count", "price", "cost", "fee", "total",
    "balance", "cents", "credits", "quota", "seats", "days", "hours", "minutes", "seconds", "secs",
    "ttl", "duration",
];

pub fn is_amount(words: &[&str]) -> bool {
    words.iter().any(|word| MEASURES.contains(word))
}

pub fn is_page_number(words: &[&str]) -> bool {
    matches!(
        words,
        ["page"] | ["page", "number" | "num" | "no" | "index"]
    )
}

pub fn is_offset(words: &[&str]) -> bool {
    is_page_number(words) || matches!(words, ["offset" | "skip"])
}

pub fn is_limit(words: &[&str]) -> bool {
    matches!(
        words,
        ["limit" | "take" | "top" | "first" | "last"]
            | ["page" | "result" | "results" | "query", "size" | "limit"]
            | [.., "per", "page"]
            | ["max", "results" | "items" | "count"]
            | ["top", "k" | "n"]
    )
}

pub fn is_password(words: &[&str]) -> bool {
    // A form may ask for it twice, as `password1` and `password2`.
    let is_secret = |word: &&str| {
        matches!(
            word.trim_end_matches(['1', '2']),
            "password" | "passphrase" | "passwd" | "pwd"
        )
    };
    let is_about_one = matches!(
        words,
        [
            ..,
            "hint" | "verify" | "check" | "confirm" | "confirmation" | "token" | "key"
        ] | ["confirm", ..]
    );
    words.iter().any(is_secret) && !is_about_one
}

/// A password, or the field that repeats one.
pub fn holds_password(words: &[&str]) -> bool {
    let is_repeat = |word: &&str| matches!(*word, "confirm" | "confirmation" | "check" | "verify");
    is_password(&Vec::from_iter(
        words.iter().copied().filter(|word| !is_repeat(word)),
    ))
}

pub fn is_email(words: &[&str]) -> bool {
    matches!(words, [.., "email" | "emails"] | [.., "email", "address"])
}

pub fn is_host(words: &[&str]) -> bool {
    matches!(
        words,
        [.., "host" | "hostname" | "domain" | "domains" | "hosts"]
    )
}

/// What commonly no two objects may share.
pub fn is_unique(words: &[&str]) -> bool {
    is_email(words)
        || matches!(
            words,
            [.., "name" | "username" | "slug" | "handle"] | ["title" | "code"]
        ) && !matches!(
            words,
            ["first" | "last" | "full" | "display" | "file", "name"]
        )
}

pub fn is_token(words: &[&str]) -> bool {
    match words {
        [
            ..,
            "page" | "next" | "continuation" | "sync" | "push" | "csrf",
            "token",
        ] => false,
        _ => matches!(words, [.., "token"]),
    }
}

pub fn is_file_name(words: &[&str]) -> bool {
    matches!(
        words,
        [
            ..,
            "file" | "filename" | "filepath" | "path" | "dir" | "directory"
        ] | [.., "file" | "snapshot" | "backup" | "archive", "name"]
    )
}

pub fn is_link(words: &[&str]) -> bool {
    matches!(
        words,
        [
            ..,
            "url" | "uri" | "link" | "href" | "website" | "homepage" | "webhook" | "redirect"
        ] | ["redirect" | "return", "to"]
    )
}

/// How much it would hurt if an update wiped this field: 0 for no more than any other.
pub fn worth(words: &[&str]) -> u8 {
    match words {
        [
            ..,
            "shard" | "sort" | "partition" | "cache" | "idempotency",
            "key",
        ] => 0,
        [
            ..,
            "key" | "keys" | "secret" | "password" | "token" | "encrypted" | "certificate",
        ] => 3,
        [
            ..,
            "email" | "owner" | "role" | "roles" | "permissions" | "members" | "groups",
        ] => 2,
        [
            ..,
            "body" | "content" | "notes" | "description" | "data" | "text" | "bio",
        ] => 1,
        _ => 0,
    }
}

/// Whether a part of a form with this name is a file.
pub fn is_upload(words: &[&str]) -> bool {
    const UPLOADS: List = &["file", "upload", "attachment", "image", "photo", "avatar"];
    words
        .last()
        .is_some_and(|last| UPLOADS.contains(&last.trim_end_matches('s')))
}

/// With one of these, a field repeats another: `confirm_password`, `email_again`.
#[rustfmt::skip]
pub const CONFIRMATIONS: List = &[
    "confirm", "confirmation", "check", "verify", "again", "repeat",
];

/// With one of these, a field takes a value that the account does not have yet.
pub const NOVELTIES: List = &["new", "next"];

/// Whether a field says who signs up or in.
pub fn is_user_name(words: &[&str]) -> bool {
    words
        .iter()
        .any(|word| matches!(*word, "username" | "login" | "handle" | "nickname"))
        || matches!(
            words,
            ["user" | "name" | "identifier" | "account"] | ["user" | "account", "name"]
        )
}
