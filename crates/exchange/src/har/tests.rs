use super::*;
use crate::{Body, Exchange, Request, Response};

fn exported() -> (Vec<Exchange>, String) {
    let request = Request::new("POST", "http://localhost/a?b=c%20d")
        .with_header("Content-Type", "application/json");
    let cut = Body {
        truncated: true,
        ..vec![0xff, 0].into()
    };
    let exchanges = vec![
        Exchange {
            request: request.clone().with_body("{}"),
            response: None,
        },
        Exchange {
            request,
            response: Some(Response::new(200).with_body(cut)),
        },
    ];
    let text = export(
        exchanges.iter().map(|exchange| (String::new(), exchange)),
        "",
    );
    (exchanges, text)
}

fn entries(entries: &str) -> Traffic {
    import(&format!(r#"{{"log": {{"entries": [{entries}]}}}}"#)).unwrap()
}

#[test]
fn what_is_exported_is_imported() {
    let (exchanges, text) = exported();
    assert_eq!(import(&text).unwrap().exchanges, exchanges);
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let (_, text) = exported();
    for end in 0..text.trim_end().len() {
        assert!(
            matches!(import(&text[..end]), Err(Unreadable::Truncated(_))),
            "{end}"
        );
    }
}

#[test]
fn a_form_a_query_and_cookies_may_come_only_as_lists() {
    let traffic = entries(
        r#"{"request": {"method": "post", "url": "http://a/b",
            "headers": [{"name": ":authority", "value": "a"}],
            "queryString": [{"name": "n", "value": 1}], "cookies": [{"name": "k", "value": "v"}],
            "postData": {"mimeType": "application/x-www-form-urlencoded", "params": [{"name": "c", "value": "d e"}]}},
        "response": {"status": -1}}"#,
    );
    let request = Request::new("POST", "http://a/b?n=1")
        .with_header("content-type", "application/x-www-form-urlencoded")
        .with_header("cookie", "k=v")
        .with_body("c=d+e");
    assert_eq!(
        traffic.exchanges,
        [Exchange {
            request,
            response: None
        }]
    );
}

#[test]
fn odd_values_are_read_as_their_writers_mean_them() {
    let traffic = entries(
        r#"{"request": {"method": "PUT", "url": "/", "postData": {"text": "na\udcefve \ud83e\udd80"}},
            "response": {"status": "201", "content": {"encoding": "BASE64", "text": "YW\r\nJj"}}},
        {"request": {"method": "PUT", "url": "/", "postData": {"text": {"a":1}}}, "comment": "\ud800"}"#,
    );
    let [first, second] = &traffic.exchanges[..] else {
        panic!("{traffic:?}")
    };
    assert_eq!(first.request.body.bytes, b"na\xefve \xf0\x9f\xa6\x80");
    assert_eq!(first.response, Some(Response::new(201).with_body("abc")));
    assert_eq!(second.request.body.text(), Some(r#"{"a":1}"#));
    assert!(traffic.omissions.is_empty());
}

#[test]
fn an_odd_entry_costs_only_itself() {
    let traffic = entries(
        r#"null, {"request": {"url": "/"}},
        {"request": {"method": "GET", "url": "/a"}, "response": "failed"},
        {"request": {"method": "GET", "url": "/b"},
         "response": {"status": 500, "content": {"encoding": "base64", "text": "<p>"}}}"#,
    );
    assert_eq!(traffic.places, [2, 3]);
    assert!(
        traffic.exchanges[1]
            .response
            .as_ref()
            .unwrap()
            .is_server_error()
    );
    let expected = [
        (Omission::Entry, vec![0, 1]),
        (Omission::Response, vec![2]),
        (Omission::Body, vec![3]),
    ];
    assert_eq!(traffic.omissions, expected.into());
}
