//! From types to params: names, serde's attributes, bounds, and the limits of what is followed.

use adversarial_tests::Project;

use super::{library, params};

/// The params of a handler whose JSON body is the type `Input` of this source.
fn body(source: &str) -> Vec<String> {
    let handler = "#[adversarial_operation] async fn op(axum::Json(input): axum::Json<Input>) {}";
    let report = library(&format!("{source}\n{handler}")).report();
    assert_eq!(report.codes(), [""; 0]);
    params(&report, "op")
}

#[test]
fn an_annotated_list_has_its_limit_its_tenant_and_its_claim() {
    let project = library(
        "const MAX_IDS: usize = 400;
         pub struct OrgId(u64);
         #[adversarial_operation(params(ids(max = MAX_IDS), org_id(tenant_scoped)))]
         pub fn list_contacts(pool: &vendor::Pool, ids: Vec<u64>, org_id: OrgId) {}
         #[adversarial_case(\"list_contacts/ids/empty\")]
         #[test]
         fn no_ids() { check(); }",
    );
    let report = project.report();
    let facts = |id: &str| {
        ["severity", "class", "status"].map(|key| report.case(id)[key].as_str().unwrap())
    };
    assert_eq!(report.with_status("met"), ["list_contacts/ids/empty"]);
    assert_eq!(
        facts("list_contacts/org_id/wrong-tenant"),
        ["critical", "abuse", "not_assessed"]
    );
    assert_eq!(
        facts("list_contacts/ids/over-max"),
        ["high", "misuse", "not_assessed"]
    );
    assert_eq!(
        report.case("list_contacts/ids/over-max")["input"],
        "ids with 401 items"
    );
}

#[test]
fn a_name_is_resolved_and_never_matched() {
    let found = body(
        "mod wrong { pub struct Page { pub wrong: bool } pub struct Uuid(pub bool); }
         mod deep { pub mod right { pub struct Page<T = u8> { pub size: T, pub key: crate::wrong::Uuid } } pub use self::right::*; }
         mod hidden { use crate::wrong::Page; }
         use hidden::*;
         use deep::*;
         type Sized<T> = Page<T>;
         use self::Sized as Renamed;
         struct Input { plain: Page, given: Renamed<String>, outside: vendor::Page }",
    );
    let expected = [
        "plain: object",
        "plain.size: number",
        "plain.key: boolean",
        "given: object",
        "given.size: string",
        "given.key: boolean",
        "outside: unresolved",
    ];
    assert_eq!(found, expected);
}

#[test]
fn types_come_through_the_globs_of_other_members() {
    let project = Project::empty();
    project
        .write("Cargo.toml", "[workspace]\nmembers = ['api', 'model']")
        .write("api/Cargo.toml", "[package]\nname = 'api'\nedition = '2021'\n[dependencies]\nmy-model = { path = '../model' }")
        .write("model/Cargo.toml", "[package]\nname = 'my-model'\n[lib]\nname = 'model'")
        .write("model/src/lib.rs", "mod a { pub struct Zip { pub code: u16 } } mod b { pub use a::*; } pub use b::*;")
        .write("api/src/lib.rs", "use model::*; #[adversarial_operation] fn op(zip: Zip) {}");
    assert_eq!(
        params(&project.report(), "op"),
        ["zip: object", "zip.code: number"]
    );
}

#[test]
fn serde_decides_what_is_on_the_wire() {
    let source = "#[serde(rename_all = \"kebab-case\")]
         struct Input {
             first_name: String,
             #[serde(default, rename(serialize = \"out\", deserialize = \"in\"))] count: u8,
             #[serde(skip)] cache: u8,
             #[serde(flatten)] page: Page,
             #[cfg_attr(feature = \"serde\", serde(rename = \"type\"))] r#kind: Either,
             wrapped: Wrapped,
         }
         struct Page { per_page: Option<u8> }
         #[serde(untagged)] enum Either { One { a: bool }, Two { a: bool, b: bool } }
         #[serde(transparent)] struct Wrapped { inner: f32 }
         #[adversarial_operation] async fn op(axum::Json(input): axum::Json<Input>) {}";
    let report = library(source).report();
    let expected = [
        "first_name: string",
        "count: number defaulted",
        "per_page: number optional",
        "kind: object",
        "kind.a: boolean",
        "kind.b: boolean",
        "wrapped: number",
    ];
    assert_eq!(params(&report, "op"), expected);
    let keys: Vec<_> = report.operation("op")["params"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["wire_name"].as_str().unwrap())
        .collect();
    assert_eq!(
        keys,
        ["first-name", "in", "per_page", "type", "a", "b", "wrapped"]
    );
}

#[test]
fn bounds_come_from_types_consts_and_each_validation_crate() {
    let found = body(
        "mod limits { pub const KIB: usize = 1 << 10; }
         impl Input { const MOST: u32 = 4 * limits::KIB as u32; }
         struct Input {
             a: std::num::NonZeroU32,
             #[validate(length(min = 1, max = Input::MOST))] b: String,
             #[validate(range(exclusive_min = -1, max = \"limits::KIB\"))] c: i32,
             #[garde(length(max = 3), inner(range(max = 7)))] d: Vec<u16>,
             #[schemars(range(max = 0.5))] e: f64,
             #[schema(min_length = 2)] f: Option<String>,
             #[validate(range(max = vendor::UNSEEN))] g: u8,
             #[validate(url)] h: String,
         }",
    );
    let expected = [
        "a: number min=1",
        "b: string min=1 max=4096",
        "c: number min=0 max=1024",
        "d: collection max=3",
        "d[]: number max=7",
        "e: number max=0.5",
        "f: string optional min=2",
        "g: number",
        "h: url",
    ];
    assert_eq!(found, expected);
}

#[test]
fn well_known_outside_types_are_understood() {
    let found = body(
        "use chrono::prelude::*;
         struct Input { a: uuid::Uuid, b: url::Url, c: DateTime<Utc>, d: time::Date, e: jiff::Timestamp,
             f: secrecy::SecretBox<str>, g: serde_json::Value, h: Vec<u8>, i: vendor::Decimal, j: vendor::Bytes }",
    );
    let kinds: Vec<_> = found.iter().map(|param| &param[3..]).collect();
    assert_eq!(
        kinds,
        [
            "identifier",
            "url",
            "time",
            "time",
            "time",
            "string",
            "any",
            "bytes",
            "number",
            "bytes"
        ]
    );
}

#[test]
fn fields_are_followed_three_deep_and_the_cut_is_reported() {
    let found = body(
        "struct Input { items: Vec<Item>, next: Option<Box<Input>> }
         struct Item { qty: u8, part: Wrap } struct Wrap(Part); struct Part { name: String, more: Item }",
    );
    let expected = [
        "items: collection",
        "items[].qty: number",
        "items[].part: object",
        "items[].part.name: string",
        "items[].part.more: unresolved",
        "next: unresolved optional",
    ];
    assert_eq!(found, expected);
}

#[test]
fn ids_are_known_by_type_or_name_also_when_a_macro_makes_them() {
    let found = body(
        "macro_rules! text { ($($name:ident),*) => { $(pub struct $name(String);)* } }
         text!(Title, OrgId);
         vendor::id!(UserId);
         type Key = i64;
         struct Input { title: Title, org: OrgId, user: UserId, post_id: Key, tag_ids: Vec<u32>, valid: u32 }",
    );
    let expected = [
        "title: string",
        "org: identifier",
        "user: identifier",
        "post_id: identifier",
        "tag_ids: collection",
        "tag_ids[]: identifier",
        "valid: number",
    ];
    assert_eq!(found, expected);
}
