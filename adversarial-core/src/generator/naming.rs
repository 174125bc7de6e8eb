//! What a name suggests about a param or an operation. It only ever changes a rank or adds a case.

use super::clue::{Clue, Clues};
use crate::operation::{IdForm, Operation, Param, ParamKind, TextFormat};

/// The clues that the name of a param gives.
pub(super) fn clues(param: &Param, words: &[&str]) -> Clues {
    let mut clues = Clues::default();
    match &param.kind {
        ParamKind::Number(_) => {
            let is_limit = is_limit(words);
            clues.add(Clue::Limit, is_limit);
            let is_page = matches!(
                words,
                ["page"] | ["page", "number" | "num" | "no" | "index"]
            );
            clues.add(Clue::PageNumber, is_page);
            clues.add(
                Clue::Offset,
                is_page || matches!(words, ["offset" | "skip"]),
            );
            clues.add(Clue::Amount, is_amount(words) && !is_limit);
        }
        ParamKind::String(None | Some(TextFormat::Secret)) => {
            clues.add(Clue::Password, is_password(words));
            clues.add(Clue::Token, is_token(words));
            clues.add(Clue::FileName, is_file_name(words));
            clues.add(Clue::Link, is_link(words));
        }
        ParamKind::Identifier(form) => {
            let is_named_id = matches!(words, [.., "id" | "uuid" | "uid"]);
            let is_text = matches!(form.value, IdForm::Text | IdForm::Opaque);
            clues.add(
                Clue::ByName,
                is_text && !is_named_id && !param.type_name.ends_with("Id"),
            );
            clues.add(Clue::Token, is_token(words));
            clues.add(Clue::FileName, is_file_name(words));
            clues.add(Clue::Communal, is_communal(words));
            clues.add(
                Clue::UserId,
                is_user(words) || is_user_type(&param.type_name),
            );
        }
        ParamKind::Collection(_) => clues.add(Clue::Communal, is_communal(words)),
        ParamKind::Url => clues.add(Clue::Link, true),
        _ => {}
    }
    clues
}

fn is_limit(words: &[&str]) -> bool {
    matches!(
        words,
        ["limit" | "take" | "top" | "first" | "last"]
            | ["page" | "result" | "results" | "query", "size" | "limit"]
            | [.., "per", "page"]
            | ["max", "results" | "items" | "count"]
            | ["top", "k" | "n"]
    )
}

fn is_amount(words: &[&str]) -> bool {
    let is_measure = |word: &&str| {
        matches!(
            *word,
            "amount"
                | "size"
                | "length"
                | "quantity"
                | "qty"
                | "count"
                | "price"
                | "cost"
                | "fee"
                | "total"
                | "balance"
                | "cents"
                | "credits"
                | "quota"
                | "seats"
                | "days"
                | "hours"
                | "minutes"
                | "seconds"
                | "secs"
                | "ttl"
                | "duration"
        )
    };
    words.iter().any(is_measure)
}

fn is_password(words: &[&str]) -> bool {
    let is_secret = |word: &&str| matches!(*word, "password" | "passphrase" | "passwd" | "pwd");
    let is_about_one = matches!(
        words,
        [
            ..,
            "hint" | "verify" | "check" | "confirm" | "confirmation" | "token" | "key"
        ] | ["confirm", ..]
    );
    words.iter().any(is_secret) && !is_about_one
}

fn is_token(words: &[&str]) -> bool {
    match words {
        [
            ..,
            "page" | "next" | "continuation" | "sync" | "push" | "csrf",
            "token",
        ] => false,
        _ => matches!(words, [.., "token"]),
    }
}

fn is_file_name(words: &[&str]) -> bool {
    matches!(
        words,
        [
            ..,
            "file" | "filename" | "filepath" | "path" | "dir" | "directory"
        ] | [.., "file" | "snapshot" | "backup" | "archive", "name"]
    )
}

fn is_link(words: &[&str]) -> bool {
    matches!(
        words,
        [
            ..,
            "url" | "uri" | "link" | "href" | "website" | "homepage" | "webhook" | "redirect"
        ] | ["redirect" | "return", "to"]
    )
}

/// What an id is the id of: `user` for `org_user_id`.
fn subject<'a>(words: &[&'a str]) -> &'a str {
    match words {
        [.., subject, "id" | "ids" | "uuid" | "name"] | [.., subject] => subject,
        [] => "",
    }
}

fn is_communal(words: &[&str]) -> bool {
    matches!(
        subject(words).trim_end_matches('s'),
        "shard" | "peer" | "rack" | "language" | "locale" | "currency" | "country" | "timezone"
    )
}

fn is_user(words: &[&str]) -> bool {
    matches!(
        subject(words),
        "user" | "username" | "person" | "member" | "recipient" | "grantee" | "friend"
    )
}

fn is_user_type(type_name: &str) -> bool {
    ["UserId", "PersonId", "MemberId"]
        .iter()
        .any(|ending| type_name.ends_with(ending))
}

/// How much it would hurt if an update wiped this field: 0 for no more than any other.
pub(super) fn worth(words: &[&str]) -> u8 {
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

/// The clues that the name and the routes of an operation give.
pub(super) fn of_operation(operation: &Operation) -> Clues {
    let name = operation.path.rsplit("::").next().unwrap_or_default();
    let last_segments = operation
        .routes
        .iter()
        .filter_map(|route| route.path.rsplit('/').next());
    let mut clues = Clues::default();
    for name in std::iter::once(name).chain(last_segments) {
        let words: Vec<_> = name.split(['_', '-']).collect();
        clues.add(Clue::Entrance, is_entrance(&words));
        clues.add(Clue::Social, words.iter().any(|word| is_social(word)));
    }
    for route in &operation.routes {
        let mut before_any_id = route
            .path
            .split('/')
            .take_while(|segment| !segment.starts_with('{'));
        clues.add(
            Clue::BackOffice,
            before_any_id.any(|segment| matches!(segment, "admin" | "system")),
        );
    }
    clues
}

/// Whether callers use it before they have credentials.
fn is_entrance(words: &[&str]) -> bool {
    let is_way_in = |word: &&str| {
        matches!(
            *word,
            "login" | "prelogin" | "signin" | "signup" | "authenticate" | "forgot"
        )
    };
    let is_phrase = |pair: &[&str]| {
        matches!(
            pair,
            ["sign" | "log", "in" | "up"]
                | ["password", "reset"]
                | ["verify", "email"]
                | ["begin" | "authorize", "session"]
                | ["register", "user" | "account" | "finish"]
        )
    };
    matches!(words, ["register" | "token"])
        || words.iter().any(is_way_in)
        || words.windows(2).any(is_phrase)
}

fn is_social(word: &str) -> bool {
    matches!(
        word.strip_prefix("un").unwrap_or(word),
        "follow" | "following" | "favorite" | "favourite" | "star" | "mute"
    )
}
