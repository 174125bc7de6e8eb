//! Finds the operation that a request went to.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use adversarial_exchange::Request;
use adversarial_model::operation::{Operation, Route};

/// No route is this deep, so a longer path is not tried at each of its segments.
pub const DEEPEST_PREFIX: usize = 8;

/// Every route, as a tree of its segments.
pub struct Routes<'a>(Node<'a>);

#[derive(Default)]
struct Node<'a> {
    literals: FxHashMap<&'a str, Node<'a>>,
    /// Where any segment with a placeholder leads.
    open: Option<Box<Node<'a>>>,
    ending: Vec<(usize, &'a Route)>,
    /// The routes that end here in `{*rest}`.
    trailing: Vec<(usize, &'a Route)>,
}

/// Where a request went.
#[derive(Default)]
pub struct Found<'a, 'r> {
    /// The one route that fits it best.
    pub sure: Option<Hit<'a, 'r>>,
    /// Every operation that a router might have given it to.
    pub possible: Vec<usize>,
}

pub struct Hit<'a, 'r> {
    pub operation: usize,
    pub route: &'a Route,
    pub captures: Vec<Capture<'a, 'r>>,
    /// Of two routes that fit, the one with the greater rank serves.
    rank: (bool, Vec<Precision>, bool),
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
enum Precision {
    Rest,
    Placeholder,
    Affixed,
    Literal,
}

impl<'a> Routes<'a> {
    pub fn new(operations: &'a [Operation]) -> Self {
        let mut root = Node::default();
        for (index, operation) in operations.iter().enumerate() {
            operation
                .routes
                .iter()
                .for_each(|route| root.insert(index, route));
        }
        Self(root)
    }

    pub fn find<'r>(&self, request: &'r Request) -> Found<'a, 'r> {
        self.find_path(&request.method, request.path())
    }

    pub fn find_path<'r>(&self, method: &str, path: &'r str) -> Found<'a, 'r> {
        let starts = path
            .match_indices('/')
            .map(|(at, _)| at)
            .take(DEEPEST_PREFIX);
        let (mut hits, mut possible) = (Vec::new(), Vec::new());
        for start in starts.chain([path.len()]) {
            let segments = Vec::from_iter(segments(&path[start..]).map(decode));
            self.0.walk(&segments, &mut |operation, route| {
                let is_own = route.method == method || route.method == Route::ANY_METHOD;
                let is_placed = start == 0 || route.unknown_prefix;
                if is_placed && (is_own || method == "HEAD" && route.method == "GET") {
                    possible.push(operation);
                    hits.extend(Hit::new(operation, route, path, start).filter(|_| is_own));
                }
            });
        }
        hits.sort_by(|a, b| a.rank.cmp(&b.rank));
        let sure = hits.pop().filter(|best| {
            let mut rivals = hits.iter().filter(|it| it.operation != best.operation);
            // Nothing says which of two unknown prefixes this path has.
            let ties = |rival: &Hit<'_, '_>| {
                rival.rank == best.rank
                    || best.route.unknown_prefix && rival.literals() >= best.literals()
            };
            (!best.route.unknown_prefix || best.literals() > 0) && !rivals.any(ties)
        });
        Found { sure, possible }
    }
}

impl<'a> Node<'a> {
    fn insert(&mut self, operation: usize, route: &'a Route) {
        let mut node = self;
        for segment in segments(&route.path) {
            node = match Precision::of(segment) {
                Precision::Rest => return node.trailing.push((operation, route)),
                Precision::Literal => node.literals.entry(segment).or_default(),
                _ => node.open.get_or_insert_default(),
            };
        }
        node.ending.push((operation, route));
    }

    fn walk(&self, segments: &[Cow<'_, str>], visit: &mut impl FnMut(usize, &'a Route)) {
        let ending = if segments.is_empty() {
            &self.ending[..]
        } else {
            &[]
        };
        self.trailing
            .iter()
            .chain(ending)
            .for_each(|&(operation, route)| visit(operation, route));
        if let [first, rest @ ..] = segments {
            let next = self
                .literals
                .get(&**first)
                .into_iter()
                .chain(self.open.as_deref());
            next.for_each(|node| node.walk(rest, visit));
        }
    }
}

impl<'a, 'r> Hit<'a, 'r> {
    /// Reads the path from `start` on, whose literal segments are known to be the route's.
    fn new(operation: usize, route: &'a Route, path: &'r str, start: usize) -> Option<Self> {
        let (mut captures, mut precisions, mut end) = (Vec::new(), Vec::new(), start);
        let mut sent = segments(&path[start..]);
        for pattern in segments(&route.path) {
            let precision = Precision::of(pattern);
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
                    let value = value.strip_suffix(after).filter(|it| !it.is_empty())?;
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
        let is_exact = path.ends_with('/') == route.path.ends_with('/');
        let rank = (
            !route.unknown_prefix,
            precisions,
            is_exact && route.method != Route::ANY_METHOD,
        );
        Some(Self {
            operation,
            route,
            captures,
            rank,
        })
    }

    /// How many of its segments are fixed words.
    pub fn literals(&self) -> usize {
        self.rank
            .1
            .iter()
            .filter(|&&precision| precision == Precision::Literal)
            .count()
    }
}

impl Precision {
    fn of(pattern: &str) -> Self {
        match pattern.find('{') {
            None => Self::Literal,
            Some(_) if pattern.contains("{*") => Self::Rest,
            Some(0) if pattern.ends_with('}') => Self::Placeholder,
            Some(_) => Self::Affixed,
        }
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.strip_prefix('/').unwrap_or(path).split_terminator('/')
}

pub fn decode(segment: &str) -> Cow<'_, str> {
    percent_decode_str(segment).decode_utf8_lossy()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// `~` stands for an unknown prefix.
    fn operations(routes: &[&str]) -> Vec<Operation> {
        let operation = |route: &&str| {
            let (method, path) = route.split_once(' ').unwrap();
            let mut operation = Operation::new(*route).route(method, path.trim_start_matches('~'));
            operation.routes[0].unknown_prefix = path.starts_with('~');
            operation
        };
        routes.iter().map(operation).collect()
    }

    fn served<'a>(routes: &[&'a str], request: &str) -> Option<&'a str> {
        let (operations, (method, path)) = (operations(routes), request.split_once(' ').unwrap());
        Routes::new(&operations)
            .find_path(method, path)
            .sure
            .map(|hit| routes[hit.operation])
    }

    #[test]
    fn the_most_precise_route_serves() {
        let routes = [
            "GET /",
            "GET /u/{id}",
            "GET /u/me",
            "GET /u/{id}.json",
            "* /u/{*rest}",
            "PUT /u/me",
        ];
        for (request, route) in [
            ("GET /", Some("GET /")),
            ("GET /u/me", Some("GET /u/me")),
            ("GET /u/%6De/", Some("GET /u/me")),
            ("GET /u/7", Some("GET /u/{id}")),
            ("GET /u/7.json", Some("GET /u/{id}.json")),
            ("POST /u/7/8", Some("* /u/{*rest}")),
            ("GET /v/u/me", None),
            ("GET /u", None),
        ] {
            assert_eq!(served(&routes, request), route, "{request}");
        }
    }

    #[test]
    fn an_unknown_prefix_needs_a_word_to_go_by_and_no_rival() {
        let routes = [
            "GET ~/{id}",
            "GET ~/{id}/tags",
            "GET /own/1/tags",
            "PUT ~/a",
            "PUT ~/{b}/a",
        ];
        assert_eq!(
            served(&routes, "GET /api/v1/7/tags"),
            Some("GET ~/{id}/tags")
        );
        assert_eq!(served(&routes, "GET /own/1/tags"), Some("GET /own/1/tags"));
        assert_eq!(served(&routes, "GET /api/7"), None);
        assert_eq!(served(&routes, "PUT /api/7/a"), None);
    }

    #[test]
    fn a_route_that_two_operations_share_is_sure_for_neither() {
        let operations = operations(&["GET /a/{x}", "GET /a/{y}"]);
        let found = Routes::new(&operations).find_path("GET", "/a/1");
        assert_eq!((found.sure.is_some(), found.possible), (false, vec![0, 1]));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_capture_lies_in_its_resource(
            route in "~?(/(a|é|\\{x\\}|a\\{x\\}é|\\{\\*r\\}|\\{|)){0,3}",
            path in "a?(/(a|é|aaé|%|)){0,4}",
        ) {
            let operations = operations(&[&format!("GET {route}")]);
            let found = Routes::new(&operations).find_path("GET", &path);
            for Capture { value, resource, .. } in found.sure.into_iter().flat_map(|it| it.captures) {
                prop_assert!(path.starts_with(resource) && resource.contains(value));
            }
        }
    }
}
