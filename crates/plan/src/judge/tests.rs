use adversarial_exchange::{Request, Response};

use super::*;

fn reply(status: u16, body: &str) -> Reply {
    Reply::new(
        Request::new("GET", "/notes/1"),
        Response::new(status).with_body(body),
        None,
    )
}

fn redirect(to: &str) -> Reply {
    let mut reply = reply(303, "");
    reply.response.headers.append("location", to);
    reply.usually_to("/notes/*")
}

/// A pass is `+`, a fault `-`, and what cannot tell `?`.
fn mark(ruling: Ruling) -> char {
    ruling.map_or_else(|objection| objection.fault.map_or('?', |_| '-'), |()| '+')
}

#[test]
fn each_answer_under_each_check() {
    let (judge, missing) = (Judge::default(), reply(404, ""));
    // Under survived, works, accepted, refused, denied and conceals.
    let table = [
        (reply(200, ""), "+++---"),
        (reply(204, ""), "+++---"),
        (reply(200, r#"{"ok":false}"#), "+?-++-"),
        (reply(200, r#"{"error":"no","data":null}"#), "+?-++-"),
        (reply(200, r#"{"id":1,"error":"the job failed"}"#), "+++---"),
        (reply(302, ""), "+???+-"),
        (redirect("/notes/17"), "++????"),
        (redirect("/login"), "+?-++-"),
        (reply(400, ""), "+?-++-"),
        (reply(401, ""), "+?-++-"),
        (reply(403, ""), "+?-++-"),
        (reply(404, ""), "+?-+++"),
        (reply(405, ""), "??????"),
        (reply(501, ""), "??????"),
        (reply(408, ""), "??????"),
        (reply(415, ""), "??????"),
        (reply(422, ""), "+?-++-"),
        (reply(429, ""), "??????"),
        (reply(500, ""), "------"),
        (reply(503, ""), "------"),
    ];
    for (reply, expected) in table {
        let rulings = [
            judge.survived(&reply),
            judge.works(&reply),
            judge.accepted(&reply),
            judge.refused(&reply),
            judge.denied(&reply, &[]),
            judge.conceals(&reply, &missing),
        ];
        assert_eq!(String::from_iter(rulings.map(mark)), expected, "{reply:?}");
    }
}

#[test]
fn a_refusal_may_not_hold_the_object() {
    let note = r#"{"id":1}"#;
    let ruling = Judge::default().denied(&reply(404, note), &[&reply(200, note)]);
    assert_eq!(ruling.unwrap_err().fault, Some(Fault::Shown));
}

#[test]
fn marks_of_a_write_count_only_after_a_refusal() {
    let [before, after] =
        [1, 2].map(|n| reply(200, &format!(r#"{{"a":1,"version":{n},"seen":{n}}}"#)));
    let judge = Judge::ignoring(["seen"]);
    assert_eq!(
        [
            judge.unchanged(&after, &before),
            judge.settled(&after, &before)
        ]
        .map(mark),
        ['-', '+']
    );
    let write = reply(200, "");
    assert_eq!(
        [
            judge.reflects(&after, &before, &write),
            judge.takes_effect(&after, &before, &write)
        ]
        .map(mark),
        ['?', '-']
    );
}

#[test]
fn half_an_answer_shows_nothing() {
    let mut cut = reply(200, "same start");
    cut.response.body.truncate(4);
    assert_eq!(mark(Judge::default().unchanged(&cut, &cut)), '?');
}

#[test]
fn a_link_that_is_signed_anew_is_no_change() {
    let read = |link: &str| reply(200, &format!(r#"{{"url":"https://a.invalid/{link}"}}"#));
    let before = read("1?token=REDACTED-1");
    let after = ["1?token=REDACTED-2", "2?token=REDACTED-1", "1?page=2"];
    let marks = after.map(|link| mark(Judge::default().unchanged(&read(link), &before)));
    assert_eq!(marks, ['+', '-', '-']);
}

#[test]
fn two_writes_that_succeed_may_differ_without_letting_anyone_in() {
    let fault = |missing| {
        Judge::default()
            .passes_over(&reply(201, r#"{"id":7}"#), &missing)
            .unwrap_err()
            .fault
    };
    assert_eq!(fault(reply(201, r#"{"id":6}"#)), Some(Fault::Revealed));
    assert_eq!(fault(reply(404, "")), Some(Fault::Admitted));
}

#[test]
fn copies_that_change_nothing_fail_only_if_there_was_something_to_change() {
    let [off, on] = [false, true].map(|state| reply(200, &format!(r#"{{"following":{state}}}"#)));
    let after = |many| mark(Judge::default().as_once(many, [&off, &on], &[]));
    assert_eq!(
        [[&off, &on], [&off, &off], [&on, &on]].map(after),
        ['+', '-', '?']
    );
}
