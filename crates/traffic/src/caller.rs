//! What a request shows of who sent it.

use std::collections::BTreeMap;

use adversarial_record::HeaderRole;

use adversarial_exchange::{Origin, Request, is_secret_name};

pub fn is_idempotency_key(header: &str) -> bool {
    header.contains("idempoten")
}

/// Every header and cookie by which a service could know the caller.
fn marks(request: &Request) -> BTreeMap<(bool, &str), &str> {
    let headers = request.headers.iter().filter(|(name, _)| {
        HeaderRole::of(name) == HeaderRole::Unknown
            && *name != "cookie"
            && !is_idempotency_key(name)
    });
    let headers = headers.map(|(name, value)| ((false, name), value));
    let cookies = request.cookies().map(|(name, value)| ((true, name), value));
    headers
        .chain(cookies)
        .filter(|(_, value)| !value.is_empty())
        .collect()
}

/// Whether its head holds anything that could be a credential.
pub fn may_have_credentials(request: &Request) -> bool {
    !marks(request).is_empty()
        || request
            .query_pairs()
            .any(|(name, _)| is_secret_name(&name) || name == "key")
        || Origin::of(&request.url).is_some_and(|origin| origin.has_user())
}

/// Cookies come and go between two requests, so only those in both are compared.
pub fn is_same(first: &Request, second: &Request) -> bool {
    let (first, second) = (marks(first), marks(second));
    let agrees = |own: &BTreeMap<(bool, &str), &str>, other: &BTreeMap<(bool, &str), &str>| {
        own.iter().all(|(key @ (is_cookie, _), value)| {
            other.get(key).map_or(*is_cookie, |other| other == value)
        })
    };
    first.is_empty() == second.is_empty() && agrees(&first, &second) && agrees(&second, &first)
}

/// A cookie can change while its caller stays, so only `Authorization` is taken as proof.
pub fn is_other(first: &Request, second: &Request) -> bool {
    let [first, second] = [first, second].map(|request| request.headers.get("authorization"));
    first
        .zip(second)
        .is_some_and(|(first, second)| first != second)
}

pub fn is_cross_site(request: &Request) -> bool {
    if let Some(site) = request.headers.get("sec-fetch-site") {
        return site == "cross-site";
    }
    let own = request
        .headers
        .get("host")
        .map_or_else(|| Origin::of(&request.url), Origin::of_host);
    // Ports make no other site. A sandboxed page sends the origin `null`.
    own.zip(request.headers.get("origin"))
        .is_some_and(|(own, sender)| {
            Origin::of(sender).is_none_or(|sender| sender.host() != own.host())
        })
}
