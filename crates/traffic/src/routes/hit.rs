//! How one route fits one path.

use std::borrow::Cow;

use adversarial_exchange::Request;
use adversarial_model::input::matches_patterns;
use adversarial_model::operation::{Operation, Param, Route, Source};
use percent_encoding::percent_decode_str;

pub struct Hit<'a, 'r> {
    pub operation: usize,
    pub route: &'a Route,
    pub captures: Vec<Capture<'a, 'r>>,
    /// Of two routes that fit, the one that is more exact serves.
    pub(super) exactness: (bool, Vec<Precision>, bool, bool),
}

/// The value of a placeholder.
pub struct Capture<'a, 'r> {
    pub name: &'a str,
    /// Still percent-encoded.
    pub value: &'r str,
    /// The path up to and with it.
    pub resource: &'r str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precision {
    Rest,
    Placeholder,
    Affixed,
    Literal,
}

impl<'a, 'r> Hit<'a, 'r> {
    /// Reads the path from `start` on, whose literal segments are known to be the route's.
    pub(super) fn new(
        operation: usize,
        route: &'a Route,
        path: &'r str,
        start: usize,
    ) -> Option<Self> {
        let (mut captures, mut precisions, mut end) = (Vec::new(), Vec::new(), start);
        let mut sent = segments(&path[start..]);
        for pattern in segments(path_of(route)) {
            let precision = Precision::of(pattern);
            // Most routers let the rest be nothing at all.
            if precision == Precision::Rest && path.len() <= end + 1 {
                precisions.push(precision);
                break;
            }
            let segment = if precision == Precision::Rest {
                path.get(end + 1..)
            } else {
                sent.next()
            }?;
            end += 1 + segment.len();
            precisions.push(precision);
            if let Some((before, rest)) = pattern.split_once('{') {
                let (name, after) = rest.split_once('}')?;
                let value = segment.strip_prefix(before)?;
                // Where one placeholder ends and the next begins is for the router to say.
                if !after.contains('{') {
                    let value = value
                        .strip_suffix(after)
                        .filter(|value| !value.is_empty())?;
                    let name = name.trim_start_matches('*');
                    captures.push(Capture {
                        name,
                        value,
                        resource: &path[..end],
                    });
                }
            }
            if precision == Precision::Rest {
                break;
            }
        }
        // Routers differ on a last slash. Of two routes that differ only there, the same one wins.
        let is_exact = path.ends_with('/') == path_of(route).ends_with('/');
        let exactness = (
            !route.unknown_prefix,
            precisions,
            route.path.contains('?'),
            is_exact && route.method != Route::ANY_METHOD,
        );
        Some(Self {
            operation,
            route,
            captures,
            exactness,
        })
    }

    /// Whether its router takes the captured values. Unknown where a bound may be the router's.
    pub(super) fn passes_patterns(&self, operation: &Operation) -> Option<bool> {
        self.captures.iter().try_fold(true, |so_far, capture| {
            let takes_it = |param: &&Param| {
                param.source == Source::Path && param.wire_name() == Some(capture.name)
            };
            match operation.params.iter().find(takes_it) {
                Some(param) if param.max.is_some() => None,
                Some(param) => Some(matches_patterns(param, &decode(capture.value))? && so_far),
                None => Some(so_far),
            }
        })
    }

    /// How many of its segments are fixed words.
    pub fn literals(&self) -> usize {
        self.exactness
            .1
            .iter()
            .filter(|&&precision| precision == Precision::Literal)
            .count()
    }
}

impl Precision {
    pub(super) fn of(pattern: &str) -> Self {
        match pattern.find('{') {
            None => Self::Literal,
            Some(_) if pattern.contains("{*") => Self::Rest,
            Some(0) if pattern.ends_with('}') => Self::Placeholder,
            Some(_) => Self::Affixed,
        }
    }
}

/// Without the query that it may demand.
pub(super) fn path_of(route: &Route) -> &str {
    route.path.split('?').next().unwrap_or_default()
}

/// Whether the request has each key and value that the route's own query demands.
pub(super) fn has_query_of(route: &Route, request: &Request) -> bool {
    !route.path.contains('?')
        || Request::new("", &*route.path)
            .query_pairs()
            .all(|fixed| request.query_pairs().any(|sent| sent == fixed))
}

pub(super) fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.strip_prefix('/').unwrap_or(path).split_terminator('/')
}

pub fn decode(segment: &str) -> Cow<'_, str> {
    percent_decode_str(segment).decode_utf8_lossy()
}
