//! What a request shows of who sent it.

use std::collections::BTreeMap;

use adversarial_record::HeaderRole;

use adversarial_exchange::{Request, is_secret_name};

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
    let authority = request
        .url
        .split_once("://")
        .filter(|_| !request.url.starts_with('/'));
    !marks(request).is_empty()
        || request
            .query_pairs()
            .any(|(name, _)| is_secret_name(&name) || name == "key")
        || authority.is_some_and(|(_, rest)| rest.split('/').take(1).any(|it| it.contains('@')))
}

/// Cookies come and go between two requests, so only those in both are compared.
pub fn is_same(first: &Request, second: &Request) -> bool {
    let (first, second) = (marks(first), marks(second));
    let agrees = |own: &BTreeMap<(bool, &str), &str>, other: &BTreeMap<(bool, &str), &str>| {
        own.iter().all(|(key @ (is_cookie, _), value)| {
            other.get(key).map_or(*is_cookie, |it| it == value)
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
    /// Ports make no other site.
    fn host(url: &str) -> &str {
        let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
        rest.split([':', '/']).next().unwrap_or_default()
    }
    if let Some(site) = request.headers.get("sec-fetch-site") {
        return site == "cross-site";
    }
    let own = host(request.headers.get("host").unwrap_or(&request.url));
    let origin = request.headers.get("origin").map(host);
    origin.is_some_and(|origin| !own.is_empty() && !origin.eq_ignore_ascii_case(own))
}
