use adversarial_model::input::{Concrete, Input};
use adversarial_model::oracle::Oracle::{Accept, Reject};
use serde_json::json;

use super::{body, demands, taking_json, valid_json};

#[test]
fn names_follow_serdes_own_case_rules() {
    let found = taking_json(
        r#"#[serde(rename_all = "camelCase")]
        struct Input { hook_URL: bool, a_1b: bool, _hidden: bool, proto: Proto }
        #[serde(rename_all = "kebab-case")] enum Proto { HTTPv2, Ftp }"#,
    );
    let expected = json!({ "hookURL": false, "a1b": false, "hidden": false, "proto": "h-t-t-pv2" });
    assert_eq!(valid_json(&found), expected);
}

#[test]
fn each_time_type_has_its_own_form() {
    let source = r#"use chrono::serde::ts_milliseconds;
        struct Input {
            a: jiff::Span, b: jiff::Zoned, c: time::OffsetDateTime, d: std::time::SystemTime,
            #[serde(with = "ts_milliseconds")] e: chrono::DateTime<chrono::Utc>,
            #[serde(with = "time::serde::rfc3339::option")] f: Option<time::OffsetDateTime>,
            #[serde(default, with = "time::serde::rfc3339::option")] g: Option<time::OffsetDateTime>,
            #[serde(with = "humantime_serde")] h: std::time::Duration,
            #[serde_as(as = "Vec<DurationSeconds<u64>>")] i: Vec<std::time::Duration>,
        }"#;
    let expected = json!({
        "a": "PT1S",
        "b": "2040-01-01T12:00:00+00:00[UTC]",
        "c": [2040, 1, 12, 0, 0, 0, 0, 0, 0],
        "d": { "secs_since_epoch": 2_209_032_000_u64, "nanos_since_epoch": 0 },
        "e": 2_209_032_000_000_u64,
        "f": "2040-01-01T12:00:00Z",
        "h": "1s",
        "i": [1],
    });
    assert_eq!(valid_json(&taking_json(source)), expected);

    let readable = taking_json(
        "struct Input { at: time::OffsetDateTime }
//- Cargo.toml
package = { name = 'app', edition = '2021' }
dependencies = { axum = '0.8', time.features = ['serde-human-readable'] }",
    );
    assert_eq!(
        valid_json(&readable)["at"],
        "2040-01-01 12:00:00.0 +00:00:00"
    );
}

#[test]
fn adapters_and_numbered_enums_change_what_is_sent() {
    let found = taking_json(
        r#"struct Input {
            #[serde_as(as = "DisplayFromStr")] count: u8,
            #[serde_as(as = "Base64")] blob: Vec<u8>,
            #[serde(with = "hex")] digest: Vec<u8>,
            #[serde_as(as = "StringWithSeparator<CommaSeparator, u8>")] sizes: Vec<u8>,
            levels: [Level; 3],
        }
        #[derive(Deserialize_repr)] enum Level { Low = 1 << 1, Middle, High = 9 }"#,
    );
    let expected = json!({
        "count": "1", "blob": "c2FtcGxlMQ==", "digest": "73616d706c6531", "levels": [2, 3, 9],
        "sizes": "1",
    });
    assert_eq!(valid_json(&found), expected);
    assert_eq!(
        Input::Zero.build(&found, &found.params[0]),
        Ok(Concrete::Json(json!("0")))
    );
}

#[test]
fn samples_obey_the_rules_of_validators() {
    let found = taking_json(
        r#"static ZIP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\d{5}$").unwrap());
        struct Input {
            #[validate(regex(path = *ZIP, message = "no"))] zip: String,
            #[garde(length(max = 8), pattern("^[0-9]+$"))] pin: String,
            #[garde(prefix("a.b"), suffix("!"))] key: String,
            #[validate(length(min = 30), must_match(other = "again"))] phrase: String,
            again: String,
            #[validate(email, length(max = 254))] contact: String,
        }"#,
    );
    let valid = valid_json(&found);
    assert_eq!(
        [&valid["zip"], &valid["pin"], &valid["key"]],
        ["11111", "1111111", "a.bsample1!"]
    );
    assert_eq!(valid["again"], valid["phrase"]);
    assert_eq!(valid["again"].as_str().map(str::len), Some(30));

    let at_max = |name| {
        assert!(demands(&found, name, Input::AtMax, Accept));
        let built = Input::AtMax.build(&found, found.find_param(name).unwrap());
        built.unwrap().deserialize::<String>().unwrap()
    };
    assert_eq!(at_max("pin"), "11111111");
    let address = at_max("contact");
    let (user, host) = address.split_once('@').unwrap();
    assert_eq!((address.len(), user.len()), (254, 64));
    assert!(
        host.split('.').all(|label| (1..=63).contains(&label.len())),
        "{host}"
    );
}

#[test]
fn gardes_inner_opens_one_type_at_a_time() {
    let found = body(
        "struct Input {
            #[garde(inner(length(max = 3), inner(length(max = 20))))] a: Option<Vec<String>>,
            #[garde(length(max = 4), inner(inner(range(max = 5))))] b: Vec<Option<u8>>,
        }",
    );
    let expected = [
        "a: collection optional max=3",
        "a[]: string max=20",
        "b: collection max=4",
        "b[]: number optional max=5",
    ];
    assert_eq!(found, expected);
}

#[test]
fn no_verdict_is_demanded_where_the_truth_is_hidden() {
    let found = taking_json(
        r#"#[derive(Deserialize, Validate)]
        struct Input {
            #[validate(range(max = 9))] plain: u8,
            #[validate(range(max = 9), custom(function = "is_even"))] checked: u8,
            #[serde(deserialize_with = "loosely")] loose: u8,
            #[validate(length(max = 9), regex(path = *vendor::RE))] unseen: String,
            size: Size, color: Color, name: Name,
            #[validate(nested)] nested: Part,
            forgotten: Part,
        }
        #[derive(Deserialize)] #[serde(untagged)] enum Size { Count(u32), Word(String) }
        #[derive(Deserialize)] enum Color { Red, #[serde(other)] Other }
        #[derive(Deserialize)] #[serde(try_from = "String")] struct Name(String);
        #[derive(Deserialize, Validate)] struct Part { #[validate(range(max = 9))] n: u8 }"#,
    );
    for (param, input, oracle, expected) in [
        ("plain", Input::AtMax, Accept, true),
        ("plain", Input::WrongType, Reject, true),
        ("checked", Input::AtMax, Accept, false),
        ("checked", Input::OverMax, Reject, true),
        ("loose", Input::WrongType, Reject, false),
        ("loose", Input::Absent, Reject, true),
        ("unseen", Input::AtMax, Accept, false),
        ("size", Input::WrongType, Reject, false),
        ("color", Input::UnknownVariant, Reject, false),
        ("name", Input::Malformed, Reject, false),
        ("nested.n", Input::OverMax, Reject, true),
        ("forgotten.n", Input::OverMax, Reject, false),
    ] {
        assert_eq!(
            demands(&found, param, input.clone(), oracle),
            expected,
            "{param} {input:?}"
        );
    }
}
