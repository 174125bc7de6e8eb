//! What requests show about a case.

use crate::Matcher;
use crate::Shown::{self, *};
use adversarial_core::assessment::Assessment;
use adversarial_core::input::{Concrete, place};
use adversarial_core::operation::Source;
use adversarial_exchange::{Exchange, Request};
use serde_json::json;

use super::{NOTES, exchange};

#[track_caller]
fn shows(id: &str, lines: &[&str], expected: Shown) {
    let session = Matcher::new(&NOTES).session(lines.iter().map(|line| exchange(line)));
    assert_eq!(
        session.shows(NOTES.get(id).expect(id)),
        expected,
        "{id} in {lines:#?}"
    );
}

#[test]
fn a_value_is_found_under_its_name_on_the_wire() {
    shows(
        "list_notes/limit/zero",
        &["200 a GET /notes?limit=0"],
        Carried,
    );
    shows(
        "list_notes/limit/zero",
        &["200 a GET /notes?limit=1"],
        OtherInput,
    );
    shows(
        "create_note/tags/empty",
        &[r#"422 a POST /notes {"tags":{}}"#],
        OtherInput,
    );
    shows(
        "get_note/id/malformed",
        &["400 a GET /notes/x%20y"],
        Carried,
    );
    shows(
        "login/password/empty",
        &["401 - POST /login name=a&password="],
        Carried,
    );
    shows(
        "create_note/is_pinned/true",
        &[r#"200 a POST /notes {"isPinned":true}"#],
        Carried,
    );
    let links = r#"200 a POST /notes {"links":[{"weight":1},{"weight":-3}]}"#;
    shows("create_note/links[].weight/negative", &[links], Carried);
}

#[test]
fn a_value_is_found_under_an_alias() {
    let line = r#"422 a POST /notes {"heading":"","refs":[{"weight":-1}]}"#;
    shows("create_note/title/empty", &[line], Carried);
    shows("create_note/links[].weight/negative", &[line], Carried);
    shows("create_note/title/absent", &[line], OtherInput);
}

#[test]
fn what_a_request_cannot_show_is_never_guessed() {
    shows("get_note/id/wrong-tenant", &["404 a GET /notes/2"], Routed);
    shows("get_note/id/nonexistent", &["404 a GET /notes/2"], Routed);
    shows(
        "pay/amount/wrong-type",
        &[r#"200 a POST /payments {"amount":"REDACTED-1"}"#],
        Routed,
    );
    shows(
        "create_note/title/absent",
        &[r#"200 a POST /notes {"tags":[]}"#],
        Carried,
    );
    shows(
        "create_note/title/absent",
        &[r#"200 a POST /notes {"alias":"a"}"#],
        Routed,
    );
    shows(
        "create_note/title/absent",
        &[r#"400 a POST /notes {"tags":["#],
        Routed,
    );
    shows(
        "create_note/title/injection",
        &[r#"200 a POST /notes {"title":"$(id)"}"#],
        Routed,
    );
    shows(
        "list_notes/-/anonymous",
        &["200 - GET /notes?access_token=a"],
        Routed,
    );
}

#[test]
fn silence_counts_only_where_every_request_is_accounted_for() {
    shows("list_notes/limit/zero", &[], Unknown);
    shows("list_notes/limit/zero", &["200 a GET /notes/1"], Elsewhere);
    shows(
        "list_notes/limit/zero",
        &["200 a GET /notes/1", "200 a GET /v2/notes"],
        Unknown,
    );
    shows(
        "list_notes/limit/zero",
        &["200 a GET /notes", "200 a GET /v2/notes?limit=0"],
        Routed,
    );
}

#[test]
fn some_inputs_take_two_requests() {
    let pay = |caller, amount, key| {
        format!(r#"200 {caller} POST /payments {{"amount":{amount},"idempotency_key":"{key}"}}"#)
    };
    let first = pay("a", 1, "k");
    let repeats = [
        "replay-same",
        "replay-changed",
        "replay-other-caller",
        "concurrent-submit",
    ];
    for (second, carried) in [
        (pay("a", 1, "k"), "replay-same"),
        (pay("a", 2, "k"), "replay-changed"),
        (pay("b", 1, "k"), "replay-other-caller"),
        (pay("a", 1, "l"), ""),
    ] {
        for kind in repeats {
            let expected = if kind == carried { Carried } else { Routed };
            shows(&format!("pay/-/{kind}"), &[&first, &second], expected);
        }
    }
    let delete = "200 a DELETE /notes/1";
    shows(
        "get_note/id/deleted",
        &[delete, "404 a GET /notes/1"],
        Carried,
    );
    shows(
        "get_note/id/deleted",
        &[delete, "404 a GET /notes/12"],
        Routed,
    );
    shows(
        "get_note/id/deleted",
        &[delete, "200 a POST /notes {}", "200 a GET /notes/1"],
        Routed,
    );
    shows(
        "get_note/id/deleted",
        &["403 a DELETE /notes/1", "200 a GET /notes/1"],
        Routed,
    );
}

#[test]
fn every_value_that_is_built_for_a_body_is_recognised_in_it() {
    let in_json = NOTES
        .entries()
        .filter_map(|entry| Some((entry, entry.param()?)));
    let in_json = in_json.filter(|(_, param)| param.source == Source::Json);
    let mut checked = 0;
    for (entry, param) in
        in_json.filter(|(entry, param)| entry.case.input().is_observable(Some(param)))
    {
        let Ok(Concrete::Json(value)) = entry.case.build(entry.operation) else {
            continue;
        };
        let mut body = json!({});
        place(&mut body, &param.wire, value);
        let line = format!("200 a {} {body}", entry.operation.routes[0]);
        shows(&entry.id(), &[&line], Carried);
        checked += 1;
    }
    assert!(checked > 20, "{checked}");
}

#[test]
fn a_multipart_form_is_read_only_if_it_is_whole() {
    use adversarial_core::operation::{Operation, Param};
    let title = Param {
        source: Source::Multipart,
        ..Param::string("title")
    };
    let assessment = Assessment::of(vec![Operation::new("up").route("POST", "/").param(title)]);
    let body = "--b\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\n\r\n--b--\r\n";
    for (body, expected) in [(body, Carried), (&body[..body.len() - 6], Routed)] {
        let request = Request::new("POST", "/").with_body(body);
        let request = request.with_header("content-type", "multipart/form-data; boundary=b");
        let session = Matcher::new(&assessment).session([Exchange {
            request,
            response: None,
        }]);
        assert_eq!(
            session.shows(assessment.get("up/title/empty").unwrap()),
            expected
        );
    }
}

#[test]
fn a_recording_shows_overlap_and_has_a_version() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = |version, process, start, end| {
        let exchange = exchange("200 a POST /notes {}");
        let period = json!({ "start": start, "end": end });
        let line = json!({ "version": version, "process": process, "period": period, "exchange": exchange });
        format!("{line}\n")
    };
    let read = |text: String| {
        std::fs::write(&file, text).unwrap();
        Matcher::new(&NOTES).read(file.path())
    };
    let repeats = |text| {
        let session = read(text).unwrap();
        let ids = [
            "create_note/-/double-submit",
            "create_note/-/concurrent-submit",
        ];
        ids.map(|id| session.shows(NOTES.get(id).unwrap()))
    };
    assert_eq!(
        repeats(line(1, 7, 1, 2) + &line(1, 7, 2, 3) + "{\"half"),
        [Carried, Routed]
    );
    assert_eq!(
        repeats(line(1, 7, 2, 3) + &line(1, 7, 1, 4)),
        [Routed, Carried]
    );
    assert_eq!(
        repeats(line(1, 7, 1, 2) + &line(1, 8, 2, 3)),
        [Routed, Routed]
    );
    assert!(
        read(line(2, 7, 1, 2))
            .unwrap_err()
            .message
            .contains("it has version 2")
    );
}
