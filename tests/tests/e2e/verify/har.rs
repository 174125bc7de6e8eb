//! `adopt --har`.

use adversarial_tests::{Project, Report};
use serde_json::{Value, json};

/// From `STATUS CALLER METHOD URL [JSON]`, where the caller `-` has no credentials.
fn entry(line: &&str) -> Value {
    let words = Vec::from_iter(line.splitn(5, ' '));
    let origin = if words[3].starts_with('/') {
        "http://localhost:8000"
    } else {
        ""
    };
    let token = (words[1] != "-").then(|| json!({ "name": "Authorization", "value": words[1] }));
    json!({
        "request": {
            "method": words[2],
            "url": format!("{origin}{}", words[3]),
            "headers": Vec::from_iter(token),
            "postData": words.get(4).map(|text| json!({ "mimeType": "application/json", "text": text })),
        },
        "response": { "status": words[0].parse::<u16>().unwrap() },
    })
}

fn with_traffic(lines: &[&str]) -> Project {
    let har = format!(
        "{:#}",
        json!({ "log": { "entries": Vec::from_iter(lines.iter().map(entry)) } })
    );
    let project = Project::fixture("unmarked");
    project.write("traffic.har", har);
    project
}

#[test]
fn exercised_is_apart_from_met_and_a_server_error_is_a_finding() {
    let project = with_traffic(&[
        "200 - GET https://cdn.example.com/notes?limit=-1",
        "422 sesame GET /api/notes?limit=0",
        "401 - GET /api/notes?limit=-1",
        r#"500 sesame POST /api/notes {"title":"a\u0000","tags":[]}"#,
        r#"200 sesame POST /api/notes {"title":"a","tags":[]}"#,
        "404 sesame GET /api/notes?limit=-1",
        "502 - GET /api/reset/5e5a3e0123?password=sesame",
    ]);
    (project
        .run(&["adopt", "--har", "traffic.har", "--all"])
        .exits(1))
    .says("7 requests reached 2 of 6 operations under http://localhost:8000/api/")
    .says("1 went elsewhere, which `--base` can add: https://cdn.example.com")
    .says("error: POST /notes answered 500 to 1 request")
    .says("only server errors came of create_note/title/nul")
    .says("error: GET /reset/* answered 502")
    .never_says("sesame")
    .never_says("5e5a3e");

    let report = Report(
        project
            .run(&["adopt", "--har=traffic.har", "--format=json"])
            .json(),
    );
    for (id, traffic, answers) in [
        ("list_notes/limit/zero", "exercised", json!([422])),
        ("list_notes/-/anonymous", "exercised", json!([401])),
        ("list_notes/limit/negative", "untouched", json!([])),
        ("create_note/-/concurrent-submit", "unknown", json!([])),
        ("get_note/id/wrong-tenant", "untouched", json!([])),
    ] {
        let case = report.case(id);
        assert_eq!(
            (&case["traffic"], &case["answers"]),
            (&json!(traffic), &answers),
            "{id}"
        );
    }
    assert!(report.with_status("met").is_empty());
    assert_eq!(report.0["findings"][1]["entries"], json!([3]));
}

#[test]
fn a_base_chooses_the_traffic() {
    let project = with_traffic(&["200 a GET /v1/notes", "200 a GET http://other/v1/notes/1"]);
    let run = |base| project.run(&["adopt", "--har=traffic.har", "--base", base]);
    run("/v1").success().says("reached 2 of 6");
    run("HTTP://Other/v1/").success().says("reached 1 of 6");
    run("/v")
        .exits(1)
        .says("has 2 requests, and none matches a route");
    run("v1").exits(2).says("expected a URL");
}

#[test]
fn traffic_saved_without_credentials_is_not_anonymous() {
    let project = with_traffic(&["200 - GET /notes"]);
    let report = Report(
        project
            .run(&["adopt", "--har=traffic.har", "--format=json"])
            .json(),
    );
    assert_eq!(report.case("list_notes/-/anonymous")["traffic"], "unknown");
}

#[test]
fn an_odd_entry_is_named_and_the_others_keep_their_places() {
    let project = with_traffic(&["500 a GET /notes"]);
    let har = project.read("traffic.har");
    project.write(
        "traffic.har",
        har.replacen("\"entries\": [", "\"entries\": [{},", 1),
    );
    (project.run(&["adopt", "--har=traffic.har"]).exits(1))
        .says("1 entry left out")
        .says("the first is `log.entries[0]`")
        .says("the first is `log.entries[1]`");
}

#[test]
fn a_file_that_cannot_be_read_gets_a_clear_error() {
    let project = with_traffic(&["200 a GET /notes"]);
    let run = || project.run(&["adopt", "--har=traffic.har"]);
    project.write("traffic.har", &project.read("traffic.har")[..100]);
    run().exits(2).says("`traffic.har` is truncated");
    std::fs::File::create(project.path("traffic.har"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    run().exits(2).says("the limit is 268435456");
}
