//! Which of the inputs that a test sends are proposed. A wrong proposal makes a false `MET`.

use crate::Matcher;
use crate::adoption::{Passed, sightings};

use super::{NOTES, exchange};

const CREATE: &str = r#"200 a POST /notes {"title":"Milk","tags":[]}"#;
const PAY: &str = r#"200 a POST /payments {"amount":1,"idempotency_key":"k"}"#;

/// What is proposed for a test with this name, in a suite that also has these ordinary tests.
fn among(others: &[&str], name: &str, lines: &[&str]) -> Vec<String> {
    let test = |name, lines: &[&str]| {
        let session = Matcher::new(&NOTES).session(lines.iter().map(|line| exchange(line)));
        Passed {
            name,
            sessions: vec![session],
        }
    };
    let mut tests = vec![test(name, lines)];
    tests.extend(others.iter().map(|line| test("works", &[line])));
    let sightings = sightings(&NOTES, &tests).into_iter();
    let proposed = sightings.filter(|seen| seen.test == 0 && seen.doubt.is_none());
    proposed.map(|seen| NOTES.entry(seen.case).id()).collect()
}

#[track_caller]
fn proposes(name: &str, lines: &[&str], expected: &[&str]) {
    let mut proposed = among(&[CREATE, PAY, "200 a GET /notes?limit=5"], name, lines);
    proposed.sort();
    assert_eq!(proposed, expected);
}

#[test]
fn an_answer_means_what_it_means_to_a_plan() {
    let line = |status| format!("{status} a GET /notes?limit=-1");
    proposes(
        "negative_limit",
        &[&line(400)],
        &["list_notes/limit/negative"],
    );
    for about_something_else in [405, 408, 415, 425, 429] {
        proposes("negative_limit", &[&line(about_something_else)], &[]);
    }
}

#[test]
fn a_refusal_is_put_down_to_the_one_fault() {
    let title = r#"422 a POST /notes {"title":"","tags":[]}"#;
    proposes("validates", &[title], &["create_note/title/empty"]);
    proposes(
        "validates",
        &["400 a GET /notes?limit=-1"],
        &["list_notes/limit/negative"],
    );
    proposes("validates", &[r#"422 a POST /notes {}"#], &[]);
    proposes(
        "validates",
        &[r#"422 a POST /payments {"amount":0,"idempotency_key":""}"#],
        &[],
    );
}

#[test]
fn a_refusal_for_something_else_proposes_nothing() {
    for status in [401, 403, 404, 405, 409, 415, 429, 500] {
        proposes(
            "refuses",
            &[&format!(
                r#"{status} a POST /notes {{"title":"","tags":[]}}"#
            )],
            &[],
        );
    }
    let taken = r#"422 a POST /notes {"title":"Taken","tags":[],"isPinned":false}"#;
    proposes("refuses", &[taken], &[]);
    assert_eq!(among(&[], "refuses", &[taken]), [""; 0]);
}

#[test]
fn an_accepted_input_must_be_unmistakable_or_named() {
    proposes("creates", &[CREATE], &[]);
    proposes("lists", &["200 a GET /notes"], &[]);
    proposes(
        "lists_without_a_limit",
        &["200 a GET /notes"],
        &["list_notes/limit/absent"],
    );
    proposes("limit_is_kept_without_a_cache", &["200 a GET /notes"], &[]);
    proposes(
        "creates_with_no_tags",
        &[CREATE],
        &["create_note/tags/empty"],
    );
    let markup = r#"200 a POST /notes {"title":"<script>","tags":[]}"#;
    proposes("escapes", &[markup], &["create_note/title/injection"]);
}

#[test]
fn setup_is_not_what_a_test_tests() {
    proposes(
        "lists_hide_empty_tags",
        &[CREATE, "200 a GET /notes?limit=5"],
        &[],
    );
    proposes(
        "lists_both",
        &[CREATE, CREATE, "200 a GET /notes?limit=5"],
        &[],
    );
    let markup = r#"200 a POST /notes {"title":"<script>","tags":[]}"#;
    assert_eq!(among(&[markup, markup], "creates", &[markup]), [""; 0]);
}

#[test]
fn an_answer_that_the_case_rules_out_proposes_nothing() {
    let long = format!(
        r#"200 a POST /notes {{"title":"{}","tags":[]}}"#,
        "x".repeat(41)
    );
    proposes("a_long_title", &[&long], &[]);
    proposes("anonymous", &["200 - GET /notes?limit=5"], &[]);
}

#[test]
fn anonymous_needs_a_refusal_of_the_caller() {
    proposes(
        "a",
        &["401 - GET /notes?limit=0"],
        &["list_notes/-/anonymous"],
    );
    proposes(
        "a",
        &["303>/users/sign_in?next=/ - GET /notes"],
        &["list_notes/-/anonymous"],
    );
    proposes("a", &["303>/notes/ - GET /notes"], &[]);
    proposes(
        "a_wrong_password",
        &["401 - POST /login name=a&password=b"],
        &[],
    );
    // These suites set the caller past the wire.
    assert_eq!(among(&[], "a_guest", &["403 - GET /notes"]), [""; 0]);
    assert_eq!(
        among(&["200 - GET /notes"], "expired", &["401 - GET /notes"]),
        [""; 0]
    );
}

#[test]
fn a_repeat_must_be_refused_named_or_keyed() {
    let conflict = CREATE.replace("200", "409");
    proposes("a", &[CREATE, &conflict], &["create_note/-/double-submit"]);
    proposes(
        "creating_twice",
        &[CREATE, CREATE],
        &["create_note/-/double-submit"],
    );
    proposes("a", &[&conflict, &conflict], &[]);
    proposes("a_quota", &[CREATE, CREATE, &conflict], &[]);
    proposes("a_quota", &[CREATE, &CREATE.replace("200", "422")], &[]);
    proposes(
        "a",
        &[PAY, PAY],
        &["pay/-/double-submit", "pay/-/replay-same"],
    );
    proposes("a", &[PAY, &PAY.replace(":1", ":2")], &[]);
    proposes(
        "a",
        &["200 a DELETE /notes/1", "404 a GET /notes/1"],
        &["get_note/id/deleted"],
    );
}
