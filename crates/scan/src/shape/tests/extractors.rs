use adversarial_exchange::encode;
use adversarial_model::input::{Input, sample_part};
use adversarial_model::operation::{Encoding, Operation, PartKind, Source, Style};
use adversarial_model::oracle::Oracle::Reject;

use super::{demands, operation, params};

fn valid_query(operation: &Operation) -> String {
    let value = sample_part(operation, Source::Query, 0).unwrap();
    let encoding = operation.encoding(Source::Query).unwrap();
    encode("GET", "", [(&encoding, &value)]).unwrap().url
}

fn axum(method: &str, argument: &str, rest: &str) -> Operation {
    operation(&format!(
        "async fn op(input: {argument}) {{}}
        fn app() -> axum::Router {{ axum::Router::new().route(\"/\", axum::routing::{method}(op)) }}
        {rest}"
    ))
}

#[test]
fn a_query_is_written_as_its_parser_reads_it() {
    let query = |argument, rest| valid_query(&axum("get", argument, rest));
    let list = "struct Filter { n: [u8; 2] }";
    assert_eq!(
        query("axum_extra::extract::Query<Filter>", list),
        "?n=1&n=2"
    );
    assert_eq!(
        query("serde_qs::axum::QsQuery<Filter>", list),
        "?n[0]=1&n[1]=2"
    );
    assert_eq!(query("axum::Form<Filter>", list), "?n=1&n=2");
    assert_eq!(
        query(
            "axum_extra::extract::Query<Filter>",
            "struct Filter { n: Vec<u8> }"
        ),
        "?n=1"
    );
    let posted = axum("post", "serde_qs::axum::QsForm<Filter>", list);
    assert_eq!(
        posted.encoding(Source::Form),
        Some(Encoding::Form(Style::Brackets.into()))
    );
    assert_eq!(posted.params[0].source, Source::Form);
    let joined = r#"struct Filter {
        #[serde_as(as = "StringWithSeparator::<CommaSeparator, u8>")] n: [u8; 2] }"#;
    assert_eq!(query("axum::extract::Query<Filter>", joined), "?n=1%2C2");
}

#[test]
fn what_an_optional_extractor_forgives_depends_on_the_version() {
    for (argument, version, is_refused) in [
        ("Option<axum::Json<Note>>", "0.7", false),
        ("Option<axum::Json<Note>>", "0.8", true),
        ("Result<axum::Json<Note>, Rejection>", "0.8", false),
    ] {
        let rest = format!(
            "struct Note {{ n: u8 }}\n//- Cargo.toml\n\
             package = {{ name = 'app', edition = '2021' }}\ndependencies.axum = '{version}'"
        );
        let found = axum("post", argument, &rest);
        assert_eq!(demands(&found, "n", Input::WrongType, Reject), is_refused);
    }
}

#[test]
fn rocket_reads_its_own_attributes_and_fills_in_what_is_missing() {
    let found = operation(
        r#"#[derive(FromForm, Deserialize)] #[serde(rename_all = "camelCase")]
        struct Filter { page_size: u8, #[field(default = None)] sure: bool, near: Point }
        #[derive(FromForm)] struct Point { #[field(name = "x")] across: u8 }
        #[rocket::get("/?<brief>&<tags>&<page>&<filter..>")]
        fn op(brief: bool, tags: Vec<u16>, page: Option<u8>, filter: Filter) {}"#,
    );
    assert_eq!(
        params(&found)[..2],
        ["brief: boolean defaulted", "tags: collection defaulted"]
    );
    assert_eq!(valid_query(&found), "?near.x=1&page_size=1&sure=false");
    assert!(!demands(&found, "page", Input::WrongType, Reject));
    assert!(demands(&found, "page_size", Input::WrongType, Reject));
}

#[test]
fn a_body_has_its_extractors_media_type() {
    let rocket = |argument: &str| {
        operation(&format!(
            r#"#[derive(FromForm)] struct Note {{ file: rocket::fs::TempFile<'r> }}
            #[rocket::post("/", data = "<body>")] fn op(body: {argument}) {{}}"#
        ))
    };
    assert_eq!(
        rocket("rocket::serde::msgpack::MsgPack<Note>").encoding(Source::Json),
        Some(Encoding::Other("application/msgpack".into()))
    );
    assert_eq!(
        rocket("rocket::form::Form<Note>").encoding(Source::Form),
        Some(Encoding::Multipart(
            [("file".into(), PartKind::File)].into()
        ))
    );
    assert_eq!(
        rocket("String").encoding(Source::Body),
        Some(Encoding::text())
    );
    assert_eq!(
        rocket("Vec<u8>").encoding(Source::Body),
        Some(Encoding::bytes())
    );
}

#[test]
fn rockets_format_is_the_media_type() {
    let found =
        operation(r#"#[rocket::put("/", format = "xml", data = "<feed>")] fn op(feed: String) {}"#);
    assert_eq!(
        found.encoding(Source::Body),
        Some(Encoding::Text("text/xml".into()))
    );
}

#[test]
fn actix_has_parts_of_three_sorts_and_tuples_that_stop_short() {
    let found = operation(
        r#"use actix_multipart::form::{MultipartForm, json::Json, tempfile::TempFile, text::Text};
        #[derive(MultipartForm)]
        struct Upload { tags: Vec<Text<String>>, #[multipart(rename = "m")] meta: Json<Meta>, file: TempFile }
        #[derive(Deserialize)] struct Meta { sizes: Vec<u16> }
        #[actix_web::post("/{shelf}/{name}")]
        async fn op(path: actix_web::web::Path<(u32,)>, form: MultipartForm<Upload>) {}"#,
    );
    let kinds = [
        ("file".into(), PartKind::File),
        ("m".into(), PartKind::Json),
    ];
    assert_eq!(
        found.encoding(Source::Multipart),
        Some(Encoding::Multipart(kinds.into()))
    );
    let lines = params(&found);
    assert!(
        lines.contains(&"tags: collection defaulted".into()),
        "{lines:?}"
    );
    assert!(
        lines.contains(&"meta.sizes: collection".into()),
        "{lines:?}"
    );
    assert_eq!(&*found.find_param("shelf").unwrap().type_name, "u32");
}
