//! Where a service lies in traffic that also goes elsewhere, or through a proxy's prefix.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use crate::routes::{DEEPEST_PREFIX, Routes};
use adversarial_exchange::{Exchange, Origin, Request};

/// What stands before a service's own paths: `https://example.com/api`, or `/api` on any host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Base {
    origin: String,
    prefix: String,
}

impl Base {
    /// The base under which the most operations are reached, and of equals the shortest.
    pub(super) fn likeliest(routes: &Routes<'_>, exchanges: &[Exchange]) -> Option<Self> {
        // A route with no fixed word, such as `/{id}`, fits any host's traffic.
        let mut reached = BTreeMap::<_, [BTreeSet<usize>; 2]>::new();
        for Exchange { request, .. } in exchanges {
            let path = request.path();
            for (start, _) in path.match_indices('/').take(DEEPEST_PREFIX) {
                let Some(hit) = routes.find_path(request, &path[start..]).sure else {
                    continue;
                };
                if start == 0 || hit.literals() > 0 {
                    let operations = reached
                        .entry((origin(request), &path[..start]))
                        .or_default();
                    operations[usize::from(hit.literals() == 0)].insert(hit.operation);
                }
            }
        }
        let ((origin, prefix), _) =
            reached
                .into_iter()
                .min_by_key(|((_, prefix), operations)| {
                    (
                        Reverse(operations.each_ref().map(BTreeSet::len)),
                        prefix.len(),
                    )
                })?;
        Some(Self {
            origin,
            prefix: prefix.into(),
        })
    }

    /// The path and query of a request that lies under it.
    pub(super) fn strip(&self, request: &Request) -> Option<String> {
        let path = request.path().strip_prefix(&self.prefix)?;
        let is_under = (self.origin.is_empty() || self.origin == origin(request))
            && (path.is_empty() || path.starts_with('/'));
        let query = request
            .query()
            .map(|query| format!("?{query}"))
            .unwrap_or_default();
        is_under.then(|| format!("/{}{query}", path.strip_prefix('/').unwrap_or(path)))
    }
}

/// The scheme, host and port, without a user or a password.
pub(super) fn origin(request: &Request) -> String {
    Origin::of(&request.url)
        .map(|origin| origin.to_string())
        .unwrap_or_default()
}

impl FromStr for Base {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if !text.starts_with('/') && Origin::of(text).is_none() {
            return Err(
                "expected a URL such as `http://localhost:8000/api`, or a path such as `/api`",
            );
        }
        let request = Request::new("GET", text);
        Ok(Self {
            origin: origin(&request),
            prefix: request.path().trim_end_matches('/').into(),
        })
    }
}

impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}/", self.origin, self.prefix)
    }
}
