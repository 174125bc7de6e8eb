//! Finds the operation that a request went to.

mod hit;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

pub use self::hit::{Capture, Hit, decode};
use self::hit::{Precision, has_query_of, path_of, segments};
use adversarial_exchange::Request;
use adversarial_model::operation::{Operation, Route};

/// No route is this deep, so a longer path is not tried at each of its segments.
pub const DEEPEST_PREFIX: usize = 8;

/// Every route, as a tree of its segments.
pub struct Routes<'a> {
    operations: &'a [Operation],
    root: Node<'a>,
}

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

impl<'a> Routes<'a> {
    pub fn new(operations: &'a [Operation]) -> Self {
        let mut root = Node::default();
        for (index, operation) in operations.iter().enumerate() {
            for route in &operation.routes {
                root.insert(index, route);
            }
        }
        Self { operations, root }
    }

    pub fn find<'r>(&self, request: &'r Request) -> Found<'a, 'r> {
        self.find_path(request, request.path())
    }

    /// As if the request had this path.
    pub fn find_path<'r>(&self, request: &Request, path: &'r str) -> Found<'a, 'r> {
        let method = &*request.method;
        let starts = path
            .match_indices('/')
            .map(|(at, _)| at)
            .take(DEEPEST_PREFIX);
        let (mut hits, mut possible) = (Vec::new(), Vec::new());
        for start in starts.chain([path.len()]) {
            let segments = Vec::from_iter(segments(&path[start..]).map(decode));
            self.root.walk(&segments, &mut |operation, route| {
                let is_own = route.method == method || route.method == Route::ANY_METHOD;
                let is_placed =
                    (start == 0 || route.unknown_prefix) && has_query_of(route, request);
                if is_placed && (is_own || method == "HEAD" && route.method == "GET") {
                    possible.push(operation);
                    hits.extend(Hit::new(operation, route, path, start).filter(|_| is_own));
                }
            });
        }
        Found {
            sure: self.choose(hits),
            possible,
        }
    }

    /// The most exact, unless its router goes by order and comes to another first.
    fn choose<'r>(&self, mut hits: Vec<Hit<'a, 'r>>) -> Option<Hit<'a, 'r>> {
        let operation = |hit: &Hit| &self.operations[hit.operation];
        hits.sort_by(|a, b| b.exactness.cmp(&a.exactness));
        let exact = operation(hits.first()?);
        let earlier = hits.iter().enumerate().filter(|(_, hit)| {
            let other = operation(hit);
            other.package == exact.package
                && other.rank.is_some()
                && other.rank < exact.rank
                && !hit.route.unknown_prefix
                && hit.passes_patterns(other) != Some(false)
        });
        let (chosen, _) = earlier
            .min_by_key(|(_, hit)| operation(hit).rank)
            .unwrap_or((0, &hits[0]));
        let best = hits.remove(chosen);
        // Of two like routes, a guard picks one. And nothing says which of two unknown prefixes
        // this path has.
        let ties = |rival: &Hit| {
            rival.operation != best.operation
                && (rival.exactness == best.exactness
                    || best.route.unknown_prefix && rival.literals() >= best.literals())
        };
        let is_sure = (chosen == 0 || best.passes_patterns(operation(&best)).is_some())
            && (!best.route.unknown_prefix || best.literals() > 0)
            && !hits.iter().any(ties);
        is_sure.then_some(best)
    }
}

impl<'a> Node<'a> {
    fn insert(&mut self, operation: usize, route: &'a Route) {
        let mut node = self;
        for segment in segments(path_of(route)) {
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
        for &(operation, route) in self.trailing.iter().chain(ending) {
            visit(operation, route);
        }
        if let [first, rest @ ..] = segments {
            let next = self
                .literals
                .get(&**first)
                .into_iter()
                .chain(self.open.as_deref());
            for node in next {
                node.walk(rest, visit);
            }
        }
    }
}
