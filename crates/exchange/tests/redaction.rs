//! No secret survives redaction, and nothing else is lost.

use adversarial_exchange::{Body, Exchange, Redactor, Request, Response, could_redact_to};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn redacted(request: Request, response: Response) -> Exchange {
    let mut exchange = Exchange {
        request,
        response: Some(response),
    };
    Redactor::default().redact([&mut exchange]);
    exchange
}

fn body(text: &str) -> String {
    let exchange = redacted(
        Request::new("POST", "/").with_body(text),
        Response::new(200),
    );
    exchange.request.body.text().unwrap().to_owned()
}

#[test]
fn secrets_are_found_in_every_syntax() {
    for (sent, kept) in [
        (
            r#"{"newPassword": "a\"b", "name": "x"}"#,
            r#"{"newPassword": "REDACTED-1", "name": "x"}"#,
        ),
        (
            r#"{"pin":1234,"spin":5}"#,
            r#"{"pin":"REDACTED-1","spin":5}"#,
        ),
        (
            r#"{"tokens":["a",{"v":"b"}],"n":"c"}"#,
            r#"{"tokens":["REDACTED-1",{"v":"REDACTED-2"}],"n":"c"}"#,
        ),
        (r#"[{"token":"a"},"b"]"#, r#"[{"token":"REDACTED-1"},"b"]"#),
        (r#"{"api_key":"cut of"#, r#"{"api_key":"REDACTED-1"#),
        (
            r#"{"raw":"{\"password\":\"a\"}"}"#,
            r#"{"raw":"REDACTED-1"}"#,
        ),
        (
            r#"{"next":"/a?token=b&c=d"}"#,
            r#"{"next":"/a?token=REDACTED-1&c=d"}"#,
        ),
        (
            r#"{"db":"pg://me:pw@host/db"}"#,
            r#"{"db":"pg://me:REDACTED-1@host/db"}"#,
        ),
        (r#"{"value":"eyJa.eyJb.c"}"#, r#"{"value":"REDACTED-1"}"#),
        (
            "user%5Bpassword%5D=a+b&name=c",
            "user%5Bpassword%5D=REDACTED-1&name=c",
        ),
        (
            r#"Login { password: "a b" }"#,
            r#"Login { password: "REDACTED-1" }"#,
        ),
        (
            r#"<a secret="b c"><pwd>d</pwd>"#,
            r#"<a secret="REDACTED-1"><pwd>REDACTED-2</pwd>"#,
        ),
        (
            "--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\na\r\n--b--",
            "--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\nREDACTED-1\r\n--b--",
        ),
    ] {
        assert_eq!(body(sent), kept);
        assert!(could_redact_to(sent, kept), "{sent}");
    }
}

#[test]
fn secrets_are_found_in_free_text() {
    // Put together here, so that no scanner takes this file for a leak.
    let prefixed = |prefix: &str| format!("{prefix}Q7w3Er9Ty1Ui5Op2As8Df4Gh6Jk0Lz3X");
    let pem = |label: &str| format!("-----BEGIN {label}-----\nTUlJRXZR\nSUJBREFO==\n");
    for (before, secret, after) in [
        ("refused: ", prefixed("ghp_"), "."),
        ("(", prefixed("sk_live_"), ")"),
        ("id ", format!("AKIA{}", "Q7W3ER9TY1UI5OP2"), " is unknown"),
        (
            "hash ",
            "$argon2id$v=19$m=8,t=2,p=1$c2FsdHNhbHQ$aGFzaA".into(),
            " differs",
        ),
        ("upstream refused Bearer ", "a1b2c3d4".into(), ", twice"),
        ("authorization: basic ", "YW5uOnB3MQ==".into(), "\n"),
        ("x-api-key: ", "k-81723".into(), "\n"),
        ("cookie: ", "id=81723".into(), "\n"),
        ("password = \"", "two words".into(), "\"\n"),
        ("{'master_key': '", "plain".into(), "'}"),
        ("Db { password: Some(\"", "plain".into(), "\") }"),
        ("Err(\"no pin: \\\"", "plain".into(), "\\\"\")"),
        ("Url(redis://:", "a/b#c".into(), "@cache:6379/0)"),
        ("mysql://root:", "p@ss".into(), "@db/app?x=1"),
        (
            "key\n",
            pem("RSA PRIVATE KEY") + "-----END RSA PRIVATE KEY-----",
            "\nloaded",
        ),
        ("cut short: ", pem("PRIVATE KEY"), ""),
        (
            "{\"a\":\"",
            pem("PRIVATE KEY").replace('\n', "\\n"),
            "\",\"b\":1}",
        ),
        ("{\"api_key_plaintext\":\"", "plain".into(), "\"}"),
        ("{\"backup_codes\":[\"", "1234-5678".into(), "\"]}"),
        ("{\"privateKeyB64\":\"", "plain".into(), "\"}"),
        ("{\"stream_key\":\"", prefixed(""), "\"}"),
    ] {
        let redacted = Redactor::default().redacted(&format!("{before}{secret}{after}"));
        assert_eq!(redacted, format!("{before}REDACTED-1{after}"));
    }
    assert_eq!(
        Redactor::default().redacted("\x1b[3mtoken\x1b[0m\x1b[2m=\x1b[0mplain sent"),
        "token=REDACTED-1 sent"
    );
}

#[test]
fn sentences_about_secrets_stay() {
    for text in [
        "missing Bearer token; use Basic authentication",
        "invalid password: expected at least 8 characters",
        "INFO app::auth: user_id=12345 signed in",
        "assertion failed: token == expected_1",
        "see http://localhost:8080/users/ann@example.org",
        "task-runner-with-a-rather-long-name-2 and sk-learn",
        "-----BEGIN PUBLIC KEY-----\nTUlJ\n-----END PUBLIC KEY-----",
        r#"{"key":"PROJ-1","sort_key":"6f1c0a52-7b1e-4c55-9d0e-3f2a1b4c5d6e"}"#,
    ] {
        assert_eq!(Redactor::default().redacted(text), text);
    }
}

#[test]
fn the_secrets_of_an_environment_are_found_under_any_name() {
    let mut redactor = Redactor::for_environment([
        ("SMTP_PASSWORD", "c0rrect-horse"),
        ("PWD", "/home/ann/app"),
        ("USER", "ann-1234"),
    ]);
    assert_eq!(
        redactor.redacted("ann-1234 sent c0rrect-horse from /home/ann/app"),
        "ann-1234 sent REDACTED-1 from /home/ann/app"
    );
}

#[test]
fn a_user_name_stays_though_the_password_equals_it() {
    let exchange = redacted(
        Request::new("POST", "/").with_body(r#"{"username":"sample-1","password":"sample-1"}"#),
        Response::new(200).with_body(r#"{"url":"/users/sample-1"}"#),
    );
    assert_eq!(
        exchange.request.body.text(),
        Some(r#"{"username":"sample-1","password":"REDACTED-1"}"#)
    );
    assert_eq!(
        exchange.response.unwrap().body.text(),
        Some(r#"{"url":"/users/sample-1"}"#)
    );
}

#[test]
fn what_is_no_secret_stays() {
    for sent in [
        r#"{"password":"","token":null,"has_password":true,"author":"a","token_count":3}"#,
        r#"{"next":"/a?token=","b":"c"}"#,
        "password=&idempotency_key=a",
    ] {
        assert_eq!(body(sent), sent);
    }
    assert!(!could_redact_to(
        r#"{"pin":1,"a":2}"#,
        r#"{"pin":"REDACTED-1","a":3}"#
    ));
}

#[test]
fn equal_secrets_stay_equal_across_places_and_spellings() {
    let request = Request::new("GET", "/admin/a%2Fb%20c-123?key=a%2Fb+c-123&password=admin")
        .with_header("Authorization", "Bearer a/b c-123")
        .with_header("Cookie", "a=other; b=a/b c-123");
    let exchange = redacted(
        request,
        Response::new(200).with_body(r#"{"echo":"a/b c-123"}"#),
    );
    assert_eq!(
        exchange.request.url,
        "/admin/REDACTED-1?key=REDACTED-1&password=REDACTED-2"
    );
    assert_eq!(
        exchange.request.headers.get("authorization"),
        Some("Bearer REDACTED-1")
    );
    assert_eq!(
        exchange.request.headers.get("cookie"),
        Some("a=REDACTED-3; b=REDACTED-1")
    );
    assert_eq!(
        exchange.response.unwrap().body.text(),
        Some(r#"{"echo":"REDACTED-1"}"#)
    );
}

#[test]
fn an_echoed_number_leaves_json_whole() {
    assert_eq!(
        body(r#"{"otp":"123456","a":123456,"b":1234567,"c":"\"123456"}"#),
        r#"{"otp":"REDACTED-1","a":"REDACTED-1","b":1234567,"c":"\"REDACTED-1"}"#
    );
}

#[test]
fn a_binary_body_is_replaced_whole() {
    let exchange = redacted(
        Request::new("POST", "/").with_body("\0\0\0\0\x09\n\x07hunter2"),
        Response::new(200).with_body(vec![0x1f, 0x8b]),
    );
    assert_eq!(exchange.request.body.text(), Some("REDACTED-1"));
    assert_eq!(exchange.response.unwrap().body.text(), Some("REDACTED-2"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn any_text_is_redacted_without_a_panic(
        text in r#"(token|pin|eyJ|Bearer |-----BEGIN |PRIVATE KEY|-----END |ghp_|://|@|[=:'"\\{}\[\],<>& .é1-]|\r\n--){0,30}"#,
    ) {
        let request = Request::new("GET", &text).with_header("cookie", &text).with_body(&*text);
        redacted(request, Response::new(200));
    }

    #[test]
    fn json_stays_json_and_loses_its_password(password in "[A-Z]{8}\\PC{0,20}", other in "\\PC*") {
        let kept = body(&serde_json::json!({ "password": password, "z": other }).to_string());
        prop_assert!(!kept.contains(&password[..8]));
        prop_assert!(serde_json::from_str::<serde_json::Value>(&kept).is_ok());
    }

    #[test]
    fn a_body_survives_storage(bytes: Vec<u8>, limit in 0..64_usize) {
        let mut body = Body::from(bytes);
        body.truncate(limit);
        let stored = serde_json::to_string(&body).unwrap();
        prop_assert_eq!(serde_json::from_str::<Body>(&stored).unwrap(), body);
    }
}
