use adversarial_core::config::Config;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::workspace::Workspace;
use serde_json::{Value, json};

use super::{Document, UNKNOWN};

fn document(source: &str) -> Value {
    let source = format!("use axum::{{Json, Router, extract::*, routing::*}};\n{source}");
    let analysis = Analysis::of(
        Workspace::from_text(&source),
        Config::default(),
        Options {
            list_responses: true,
            ..Options::default()
        },
    );
    json!(Document::of(analysis.assessment.operations().iter()))
}

#[test]
fn a_body_has_its_names_bounds_variants_and_blind_spots() {
    let document = document(
        r#"#[serde(rename_all = "camelCase")]
        struct Order { #[validate(length(min = 1))] line_items: Vec<Line>, note: Option<String>, extra: vendor::Extra }
        #[serde(tag = "type")] enum Line { Goods { qty: u8 }, Voucher(Code), Gap }
        struct Code { #[garde(pattern("^[A-Z]+$"))] code: String }
        async fn order(Json(order): Json<Order>) {}
        fn app() -> Router { Router::new().route("/orders", post(order)) }"#,
    );
    let line = |tag: &str, name: &str, schema: Value| json!({ "type": "object", "required": ["type", name], "properties": { "type": { "const": tag }, name: schema } });
    let lines = [
        line(
            "Goods",
            "qty",
            json!({ "type": "integer", "minimum": 0, "maximum": 255 }),
        ),
        line(
            "Voucher",
            "code",
            json!({ "type": "string", "pattern": "^[A-Z]+$" }),
        ),
    ];
    let gap = json!({ "type": "object", "required": ["type"], "properties": { "type": { "const": "Gap" } } });
    let expected = json!({
        "type": "object",
        "required": ["extra", "lineItems"],
        "properties": {
            "lineItems": { "type": "array", "minItems": 1, "items": { "anyOf": [{ "anyOf": lines }, gap] } },
            "note": { "type": ["string", "null"] },
            "extra": { UNKNOWN: ["`Extra` is not written out in this workspace"] },
        },
    });
    let body = &document["paths"]["/orders"]["post"]["requestBody"];
    assert_eq!(body["content"]["application/json"]["schema"], expected);
}

#[test]
fn paths_that_differ_only_in_names_are_one() {
    let document = document(
        r#"struct Filter { tags: Vec<String>, #[serde(default)] brief: bool }
        async fn read(Path(id): Path<String>, filter: serde_qs::axum::QsQuery<Filter>) {}
        async fn remove(_: vendor::AuthUser, Path(slug): Path<String>) {}
        async fn twin() {}
        fn app() -> Router { Router::new().route("/a/{id}", get(read)).route("/a/{slug}", delete(remove)) }
        fn other() -> Router { Router::new().route("/a/{id}", get(twin)) }"#,
    );
    let item = &document["paths"]["/a/{id}"];
    let id =
        json!({ "name": "id", "in": "path", "required": true, "schema": { "type": "string" } });
    assert_eq!(item["delete"]["parameters"], json!([id]));
    assert_eq!(item["delete"]["security"], json!([{ "header": [] }]));
    let tags = json!({ "type": "array", "items": { "type": "string" } });
    let expected = json!([
        id,
        { "name": "brief", "in": "query", "schema": { "type": "boolean" } },
        { "name": "tags", "in": "query", "required": true, "style": "deepObject", "explode": true, "schema": tags },
    ]);
    assert_eq!(item["get"]["parameters"], expected);
    assert_eq!(item["get"][UNKNOWN], json!(["whether it needs a caller"]));
    assert_eq!(
        document["x-adversarial-left-out"],
        json!([{ "operation": "twin", "reason": "`read` also serves `GET /a/{id}`" }])
    );
}

#[test]
fn a_response_has_what_its_type_is_sure_to_write() {
    let document = document(
        r#"#[derive(Serialize)] #[serde(rename_all = "camelCase")]
        struct User {
            #[validate(length(min = 3))] full_name: String,
            age: Option<bool>,
            #[serde(skip_serializing)] hash: String,
            #[serde(serialize_with = "seconds")] seen: bool,
            by_hand: Secret,
        }
        struct Secret { inner: String }
        type Answer<T> = Result<Json<T>, Error>;
        async fn users() -> Answer<Vec<User>> {}
        async fn page() -> impl IntoResponse {}
        fn app() -> Router { Router::new().route("/users", get(users)).route("/", get(page)) }"#,
    );
    let properties = json!({
        "fullName": { "type": "string" },
        "age": { "type": ["boolean", "null"] },
        "seen": {},
        "byHand": {},
    });
    assert_eq!(
        document["paths"]["/users"]["get"]["responses"]["2XX"]["content"]["application/json"]["schema"],
        json!({ "type": "array", "items": { "type": "object", "properties": properties } })
    );
    assert_eq!(document["paths"]["/"]["get"]["responses"].get("2XX"), None);
}
