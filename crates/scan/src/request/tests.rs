//! What bodies and their helpers show of a request.

use crate::tests::{facts, scan_text};
use adversarial_model::operation::{Operation, Param};

/// The handler `op` with this signature and body, beside these items.
fn handler(signature: &str, body: &str, items: &str) -> Operation {
    let scan = scan_text(&format!(
        "use axum::{{extract::*, http::{{HeaderMap, request::Parts}}}};
         use axum::extract::{{Multipart, Query, RawQuery, Request}};
         fn app() {{ axum::Router::new().route(\"/\", axum::routing::get(op)); }}
         async fn op({signature}) {{ {body} }} {items}"
    ));
    assert_eq!(scan.diagnostics, []);
    let mut operations = scan.operations.into_iter();
    operations.find(|operation| operation.name == "op").unwrap()
}

fn inputs(signature: &str, body: &str, items: &str) -> String {
    let operation = handler(signature, body, items);
    let line = |param: &Param| {
        let key = param.wire_name().unwrap_or(&param.name);
        format!("{:?} {key}: {}", param.source, param.kind.name())
    };
    Vec::from_iter(operation.params.iter().map(line)).join(", ")
}

#[test]
fn headers_and_cookies_are_found_through_helpers_and_methods() {
    let items = "const MODE: &str = \"X-Mode\";
        fn named(headers: &HeaderMap, name: &str) { headers.get(name); }
        trait Extra { fn region(&self); }
        impl Extra for HeaderMap { fn region(&self) { self.get(\"x-region\"); } }
        struct Audit; impl Audit { fn note(&self, headers: &HeaderMap) { headers[\"x-why\"]; } }
        struct Other; impl Other { fn note(&self, headers: &HeaderMap) { headers[\"x-no\"]; } }
        struct App { audit: Audit }";
    for (body, expected) in [
        ("named(&headers, MODE);", "Header x-mode: string"),
        ("headers.region();", "Header x-region: string"),
        ("app.audit.note(&headers);", "Header x-why: string"),
        (
            "let read = |name| headers.get(name); read(\"x-a\");",
            "Header x-a: string",
        ),
        ("named(&headers, \"user-agent\");", ""),
        ("let headers = other(); named(&headers, MODE);", ""),
    ] {
        let signature = "State(app): axum::extract::State<std::sync::Arc<App>>, headers: HeaderMap";
        assert_eq!(inputs(signature, body, items), expected, "{body}");
    }
    let body = "jar.get(\"theme\"); jar.get(\"session_id\");";
    assert_eq!(
        inputs("jar: axum_extra::extract::CookieJar", body, ""),
        "Cookie theme: string"
    );
}

#[test]
fn a_query_that_is_parsed_by_hand_gives_its_keys_or_a_blind_spot() {
    let items = "#[derive(Deserialize)] struct Page { size: u8 }
        fn page(parts: &Parts) -> Page { serde_urlencoded::from_str::<Page>(parts.uri.query().unwrap_or(\"\")) }";
    for (body, expected) in [
        ("page(&parts);", "Query size: number"),
        (
            "let page: Page = serde_qs::from_str(parts.uri.query()?)?;",
            "Query size: number",
        ),
        (
            "for (key, value) in form_urlencoded::parse(parts.uri.query()?.as_bytes()) {
                match &*key { \"from\" | \"to\" => {} _ => {} }
            }",
            "Query from: string, Query to: string",
        ),
        (
            "vendor::run(parts.uri.query());",
            "Unknown parts: unresolved",
        ),
        ("parts.uri.path();", ""),
    ] {
        assert_eq!(inputs("parts: Parts", body, items), expected, "{body}");
    }
    let map = "Query(all): Query<std::collections::HashMap<String, String>>";
    assert!(inputs(map, "all.get(\"sort\");", "").ends_with("Query sort: string"));
}

#[test]
fn a_raw_body_that_is_deserialized_by_hand_gives_its_fields_too() {
    let items = "#[derive(Deserialize)] struct Link { url: String }
        fn save(link: Link) { db::insert(link); }
        fn add(text: &str) {
            let link: Link;
            if let Ok(json) = serde_json::from_str(text) { link = json; }
        }";
    for (body, expected) in [
        (
            "let link: Link = serde_json::from_str(&text)?;",
            ", Json url: string",
        ),
        (
            "serde_json::from_slice::<Link>(text.as_bytes());",
            ", Json url: string",
        ),
        (
            "save(serde_json::from_str(&text).unwrap());",
            ", Json url: string",
        ),
        ("add(&text);", ", Json url: string"),
        (
            "let link: Link = serde_urlencoded::from_str(&text)?;",
            ", Form url: string",
        ),
        (
            "let link: Link = serde_json::from_str(&stored)?; log(text);",
            "",
        ),
    ] {
        let expected = format!("Body text: string{expected}");
        assert_eq!(inputs("text: String", body, items), expected, "{body}");
    }
}

#[test]
fn a_caller_is_required_only_where_the_check_always_runs() {
    let items = "fn note(parts: &Parts) { parts.headers.get(\"authorization\"); }";
    for (body, expected) in [
        ("Policy::auth().check(&parts);", " auth=Required"),
        ("spawn(move || note(&parts));", " auth=Required"),
        (
            "let user = note(&parts).await.map(first).ok();",
            " auth=Optional",
        ),
        ("if mine { authenticate(&parts); }", " auth=Optional"),
        ("parts.headers.get(\"accept\");", ""),
    ] {
        let found = facts(&handler("parts: Parts", body, items));
        assert_eq!(found, format!("mutates=false{expected}"), "{body}");
    }
}

#[test]
fn the_parts_of_a_form_are_files_or_text() {
    let parts = |each: &str| {
        let body = format!("while let Some(part) = form.next_field().await? {{ {each} }}");
        let items = "async fn words(part: Field<'_>) -> String { String::from_utf8(part.bytes().await?.to_vec())? }";
        inputs("mut form: Multipart", &body, items).replace("Multipart ", "")
    };
    for (each, expected) in [
        (
            "let name = part.name().unwrap_or_default().to_string();
             match name.as_str() {
                 \"title\" | \"note\" => drop(words(part).await),
                 \"labels\" => drop(serde_json::from_slice(&part.bytes().await?)),
                 \"scan\" => save(part.file_name(), part.bytes().await?),
                 _ => {}
             }",
            "title: string, note: string, labels: any, scan: bytes, scan;filename: string",
        ),
        (
            "if part.name() != Some(\"doc\") { continue; } store(part.bytes().await?);",
            "doc: bytes",
        ),
        (
            "save(part.file_name(), part.bytes().await?);",
            "file: bytes, file;filename: string",
        ),
        ("count += 1;", "form: bytes"),
    ] {
        assert_eq!(parts(each), expected, "{each}");
    }
}

#[test]
fn helpers_that_call_each_other_twice_over_are_left_in_time() {
    let items = (0..40).map(|n| {
        format!(
            "fn f{n}(h: &HeaderMap) {{ {} }}",
            format!("f{}(h);", n + 1).repeat(30)
        )
    });
    let body = "f0(&headers); let again = |f| f(f); again(again); headers.get(\"x-a\");";
    assert_eq!(
        inputs("headers: HeaderMap", body, &items.collect::<String>()),
        "Header x-a: string"
    );
}

#[test]
fn an_extractor_demands_a_caller_only_if_it_turns_strangers_away() {
    let header = "parts.headers.get(\"authorization\")";
    for (body, expected) in [
        (
            "let token = §.ok_or(Denied)?; Ok(Self::User(token))",
            "Required",
        ),
        (
            "let Some(token) = § else { return Err(Denied) }; Ok(Self::User(token))",
            "Required",
        ),
        (
            "match § { Some(token) => check(token), None => from_cookie(parts) }",
            "Required",
        ),
        (
            "Ok(parts.extensions.get::<Self>().cloned().unwrap_or_default()) /* § */",
            "Required",
        ),
        ("Ok(Self::new(§.and_then(decode)))", "Optional"),
        (
            "match § { Some(token) => Ok(Self::User(decode(token)?)), None => Ok(Self::Guest) }",
            "Optional",
        ),
        (
            "let Some(token) = § else { return Ok(Self::default()) }; decode(token)",
            "Optional",
        ),
    ] {
        let body = body.replace('§', header);
        let extractor = format!(
            "enum Auth {{ User(u64), Guest }}
             impl<S> FromRequestParts<S> for Auth {{ async fn from_request_parts(parts: &mut Parts, _: &S) -> R {{ {body} }} }}"
        );
        let found = facts(&handler("auth: Auth", "", &extractor));
        assert_eq!(found, format!("mutates=false auth={expected}"), "{body}");
    }
}

#[test]
fn an_extractor_that_collects_the_body_gives_bytes() {
    let extractor = "struct Whole(Vec<u8>);
        impl<S> FromRequest<S> for Whole { async fn from_request(all: Req, _: &S) -> R { Ok(Self(to_bytes(all.into_body()).await?)) } }";
    assert_eq!(inputs("whole: Whole", "", extractor), "Body whole: bytes");
}

#[test]
fn a_request_that_hands_out_typed_values_gives_params() {
    let body = "let page: Option<u8> = req.query(\"page\"); req.file(\"scan\").await; req.form::<bool>(\"draft\").await;";
    assert_eq!(
        inputs("req: Request", body, ""),
        "Query page: number, Multipart scan: bytes, Multipart draft: boolean"
    );
    let body = "let note: Note = req.parse_json().await?;";
    assert_eq!(
        inputs("req: Request", body, "struct Note { text: String }"),
        "Json text: string"
    );
}
