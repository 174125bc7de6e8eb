//! Odd requests, and answers that misbehave.

use adversarial_service::SendError;

use crate::*;

fn send(service: &Running, url: &str) -> Result<adversarial_exchange::Response, SendError> {
    service.send(&Request::new("GET", url))
}

#[test]
fn odd_urls_and_headers_arrive_as_they_are() {
    let service = mock("");
    let long = "x".repeat(200_000);
    let request = Request::new("GET", "//a/../%00/é ü?q=%&r={[|]}")
        .with_header("x-name", "Zoë")
        .with_header("x-long", &*long);
    let response = service.send(&request).unwrap();
    let head = response.body.text().unwrap();
    assert!(head.starts_with("GET //a/../%00/%C3%A9%20%C3%BC?q=%&r={[|]} HTTP/1.1\r\n"));
    assert!(head.contains("x-name: Zoë\r\n") && head.contains(&long));
}

#[test]
fn what_http_cannot_carry_is_not_sent() {
    let service = mock("");
    for request in [
        Request::new("GET", service.origin() + "/die"),
        Request::new("GET", "@elsewhere.invalid/die"),
        Request::new("GET", format!("/die?{}", "x".repeat(70_000))),
        Request::new("GET", "/die").with_header("x", "a\r\nb: c"),
        Request::new("GET", "/die").with_header("a b", "c"),
    ] {
        let sent = service.send(&request);
        assert!(matches!(sent, Err(SendError::Unsendable(_))), "{sent:?}");
    }
    assert!(service.is_alive());
}

#[test]
fn requests_that_race_arrive_whole_and_none_waits_for_one_that_cannot_be_sent() {
    let service = mock("");
    let upload = |length| Request::new("POST", "/count").with_body(vec![b'x'; length]);
    let requests = [upload(1), upload(300_000), Request::new("GET", "/plain")];
    let answers = service.send_at_once(&requests).unwrap();
    let texts = Vec::from_iter(answers.iter().map(|answer| answer.body.text().unwrap()));
    assert_eq!(texts[..2], ["1", "300000"]);
    assert!(texts[2].starts_with("GET /plain "));

    let sent = service.send_at_once(&[upload(1), Request::new("GET", "no-path")]);
    assert!(matches!(sent, Err(SendError::Unsendable(_))), "{sent:?}");
}

#[test]
fn a_large_body_is_sent_whole_or_its_early_refusal_is_read() {
    let service = mock("");
    let send = |method, url| {
        let request = Request::new(method, url).with_body(vec![b'x'; 20 << 20]);
        let response = service.send(&request).unwrap();
        (response.status, response.body.text().unwrap().to_owned())
    };
    assert_eq!(send("DELETE", "/count"), (200, (20 << 20).to_string()));
    assert_eq!(send("POST", "/refuse"), (413, "big".into()));
    assert_eq!(send("POST", "/refuse?hang"), (413, "big".into()));
}

#[test]
fn connections_are_kept_and_threads_get_their_own_answers() {
    let service = mock("");
    assert!((0..50).any(|_| get(&service, "/peer") == get(&service, "/peer")));
    thread::scope(|scope| {
        for thread in 0..8 {
            let service = &service;
            scope.spawn(move || {
                for url in (0..25).map(|round| format!("/{thread}/{round}")) {
                    assert_says(&get(service, &url), &format!("GET {url} "));
                }
            });
        }
    });
}

#[test]
fn a_redirect_is_an_answer() {
    let response = send(&mock(""), "/redirect").unwrap();
    assert_eq!(response.status, 302);
    assert_eq!(response.headers.get("location"), Some("/die"));
}

#[test]
fn a_hang_times_out_and_a_trickle_is_cut() {
    let answer_time = Duration::from_secs(1);
    let service = mock_within(
        Limits {
            answer_time,
            ..LIMITS
        },
        "",
    );
    assert_eq!(send(&service, "/hang"), Err(SendError::TimedOut));
    assert!(send(&service, "/endless?10").unwrap().body.truncated);
}

#[test]
fn streams_end_at_the_limit_or_at_once() {
    let limits = Limits {
        answer_time: Duration::from_secs(3600),
        response_bytes: 101,
    };
    let service = mock_within(limits, "");
    let body = send(&service, "/endless").unwrap().body;
    assert_eq!(
        (body.text(), body.truncated),
        (Some(&*"é".repeat(50)), true)
    );
    assert!(send(&service, "/events").unwrap().body.truncated);
    assert_eq!(send(&service, "/upgrade").unwrap().status, 101);
}

#[test]
fn the_log_has_what_each_request_caused() {
    let service = mock("");
    get(&service, "/log");
    assert_eq!(service.log_since(0), "out\nerr\n");
    let position = service.log_position();
    assert_eq!(send(&service, "/panic"), Err(SendError::Dropped));
    let log = service.log_since(position);
    assert!(log.contains("panicked at src/main.rs") && !log.contains("out\n"));
    assert!(service.is_alive());
}
