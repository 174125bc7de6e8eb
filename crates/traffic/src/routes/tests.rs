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
        .find(&Request::new(method, path))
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
        ("GET /u", Some("* /u/{*rest}")),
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
    let request = Request::new("GET", "/a/1");
    let found = Routes::new(&operations).find(&request);
    assert_eq!((found.sure.is_some(), found.possible), (false, vec![0, 1]));
}

#[test]
fn a_fixed_query_must_be_sent() {
    let routes = ["GET /r", "GET /r?as=csv", "GET /only?raw"];
    assert_eq!(served(&routes, "GET /r?n=1&as=csv"), Some("GET /r?as=csv"));
    assert_eq!(served(&routes, "GET /r?as=pdf"), Some("GET /r"));
    assert_eq!(served(&routes, "GET /only"), None);
}

#[test]
fn where_order_counts_the_first_that_matches_serves() {
    for (placeholder, expected) in [("id", "one"), (r"id:\d+", "blank")] {
        let assessment = crate::tests::assessed(&format!(
            r#"use actix_web::{{App, get, web}};
                #[get(r"/b/{{{placeholder}}}")] async fn one(id: web::Path<String>) {{ work() }}
                #[get("/b/new")] async fn blank() {{ work() }}
                fn main() {{ App::new().service(one).service(blank); }}"#
        ));
        let (operations, request) = (assessment.operations(), Request::new("GET", "/b/new"));
        let hit = Routes::new(operations).find(&request).sure.unwrap();
        assert_eq!(operations[hit.operation].name, expected);
    }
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
        let found = Routes::new(&operations).find_path(&Request::new("GET", ""), &path);
        for Capture { value, resource, .. } in found.sure.into_iter().flat_map(|hit| hit.captures) {
            prop_assert!(path.starts_with(resource) && resource.contains(value));
        }
    }
}
