use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::Request;

fn sent(encoding: &Encoding, value: &Value) -> Request {
    encode("POST", "/", [(encoding, value)]).unwrap()
}

#[test]
fn each_style_spells_lists_and_nesting_as_its_parser_does() {
    let value = json!({ "a": { "b": 1 }, "gone": null, "l": [{ "q": 2 }], "t": ["x y", "z"] });
    for (style, url) in [
        (Style::Repeated, "/?a%5Bb%5D=1&l%5B0%5D%5Bq%5D=2&t=x+y&t=z"),
        (Style::Brackets, "/?a[b]=1&l[0][q]=2&t[0]=x+y&t[1]=z"),
        (Style::Dots, "/?a.b=1&l[0].q=2&t=x+y&t=z"),
    ] {
        assert_eq!(sent(&Encoding::Query(style.into()), &value).url, url);
    }
    let joined = Encoding::Query(Pairs {
        json: ["j".into()].into(),
        separators: [("t".into(), ',')].into(),
        ..Pairs::default()
    });
    let value = json!({ "j": [1], "t": ["1", "2"] });
    assert_eq!(sent(&joined, &value).url, "/?j=%5B1%5D&t=1%2C2");
    assert_eq!(decode(&joined, &sent(&joined, &value)), Some(value));
}

#[test]
fn a_path_is_filled_once_and_keeps_its_fixed_query() {
    let parts = [
        (&Encoding::Path, &json!({ "a": "{b}", "b": ["x", "y/z"] })),
        (&Encoding::Query(Pairs::default()), &json!({ "n": 1 })),
    ];
    let request = encode("GET", "/{a}.json/{*b}?fixed", parts).unwrap();
    assert_eq!(request.url, "/%7Bb%7D.json/x/y%2Fz?fixed&n=1");
}

#[test]
fn what_http_cannot_carry_is_refused() {
    let refusal = |route, encoding, value| encode("GET", route, [(&encoding, &value)]).unwrap_err();
    assert_eq!(
        refusal("/", Encoding::Headers, json!({ "x-a": "1\r\nx-b: 2" })),
        Unencodable::Header("x-a".into())
    );
    assert_eq!(
        refusal("/{id}", Encoding::Path, json!({})),
        Unencodable::Placeholder("id".into())
    );
    assert_eq!(
        refusal("/", Encoding::Other("text/xml".into()), json!({})),
        Unencodable::MediaType("text/xml".into())
    );
    let request = sent(&Encoding::Headers, &json!({ "X-A": "é" }));
    assert_eq!(request.headers.get("x-a"), Some("é"));
}

#[test]
fn multipart_has_text_json_and_files() {
    let kinds = [("file", PartKind::File), ("meta", PartKind::Json)];
    let form = Encoding::Multipart(kinds.map(|(name, kind)| (name.into(), kind)).into());
    let value = json!({
        "file": [255, 0],
        "file;filename": "../a; name=b.bin",
        "meta": { "n": 1 },
        "tag": ["a", "\r\n--adversarial-boundary--"],
    });
    let request = sent(&form, &value);
    let text = String::from_utf8_lossy(&request.body.bytes);
    assert!(text.contains("name=\"meta\"\r\nContent-Type: application/json\r\n\r\n{\"n\":1}\r\n"));
    assert!(text.contains("name=\"file\"; filename=\"../a; name=b.bin\"\r\nContent-Type: "));
    assert_eq!(decode(&form, &request), Some(value));

    let mut cut = request;
    cut.body.truncate(200);
    assert_eq!(decode(&form, &cut), None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 64,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_is_read_back(a in any::<String>(), b in any::<String>()) {
        let flat = json!({ "one": a, "two": [a, b] });
        let nested = json!({ "one": { "in": a }, "two": [{ "x": a }, { "x": b }], "three": [a, b] });
        for (encoding, value) in [
            (Encoding::Query(Style::Repeated.into()), &flat),
            (Encoding::Cookies, &flat),
            (Encoding::Query(Style::Brackets.into()), &nested),
            (Encoding::Form(Style::Dots.into()), &nested),
            (Encoding::Multipart(BTreeMap::new()), &nested),
            (Encoding::json(), &nested),
            (Encoding::text(), &json!(a)),
        ] {
            let read = decode(&encoding, &sent(&encoding, value));
            prop_assert_eq!(read.as_ref(), Some(value));
        }
    }
}
