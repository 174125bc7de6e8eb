//! Inferred facts, and the one line of configuration that corrects each.

use serde_json::json;

use crate::Options;
use crate::tests::{facts, params, scan_text, scan_text_with};
use adversarial_model::operation::Operation;

const SERVICE: &str = r#"
use axum::{Extension, Json, Router, extract::{Path, Query}, routing::*};
pub struct Page { limit: u32, cursor_id: u64 }
pub struct TagId(u64);
fn app() -> Router {
    Router::new()
        .route("/orgs/{org_id}/tags/{tag}", put(rename_tag))
        .route("/tags/search", post(search_tags))
        .route("/tags", post(tags))
}
async fn rename_tag(_: Extension<AdminUser>, Path((org_id, tag)): Path<(u64, TagId)>) { rename(org_id, tag) }
async fn search_tags(Query(page): Query<Page>) { let limit = page.limit.clamp(1, 50); }
async fn tags(Json(page): Json<Page>) {}
"#;

/// The operations, in the order of their paths.
fn operations<const N: usize>(source: &str) -> [Operation; N] {
    let scan = scan_text(source);
    assert_eq!(scan.diagnostics, []);
    scan.operations.try_into().unwrap()
}

#[test]
fn names_routes_and_bodies_give_facts() {
    let [rename, search, tags] = operations(SERVICE);
    assert_eq!(
        facts(&rename),
        "mutates=true action=Update auth=Required role=\"admin\""
    );
    assert_eq!(facts(&search), "mutates=false");
    assert_eq!(facts(&tags), "mutates=true action=Create");
    assert_eq!(
        params(&rename),
        "org_id tenant_scoped=true, tag tenant_scoped=true parent=\"org_id\""
    );
}

#[test]
fn one_line_of_configuration_corrects_each_fact() {
    let [list, rename, search] = operations(&format!(
        "{SERVICE}
         //- adversarial.toml
         [operations]
         rename_tag = {{ role = '', params.tag.parent = '' }}
         search_tags = {{ mutates = true, action = 'delete', params.limit.max = false }}
         'app::tags' = {{ name = 'list_tags', auth = 'none', route = 'GET /v2/tags' }}
         [types]
         TagId.tenant_scoped = false
         Page.params.cursor_id.kind = 'number'"
    ));
    assert_eq!(facts(&rename), "mutates=true action=Update auth=Required");
    assert_eq!(facts(&search), "mutates=true action=Delete");
    assert_eq!(facts(&list), "mutates=false auth=None");
    assert_eq!(
        params(&rename),
        "org_id tenant_scoped=true, tag tenant_scoped=false"
    );
    assert_eq!(params(&search), "limit min=1, cursor_id");
    assert_eq!(search.params[1].kind.name(), "number");
}

#[test]
fn a_limit_counts_only_where_the_body_plainly_enforces_it() {
    for (body, expected) in [
        (
            "if n > 5 || text.len() >= MOST { return Err(e); }",
            "n max=5, text max=8",
        ),
        (
            "let m = n as usize; ensure!(2 <= m && m < MOST, \"no\");",
            "n min=2 max=8, text",
        ),
        (
            "if !(1..=3).contains(&text.chars().count()) { bail!(\"no\") }",
            "n, text min=1 max=3",
        ),
        ("fetch(std::cmp::min(n, 7));", "n max=7, text"),
        (
            "const FEW: u32 = 4; if n > FEW { return Err(e); }",
            "n max=4, text",
        ),
        ("if n > 5 && flag { return Err(e); }", "n, text"),
        ("if flag { if n > 5 { return Err(e); } }", "n, text"),
        ("if n > 5 { go_slowly(); }", "n, text"),
        ("if n > 5 { error!(\"many\"); }", "n, text"),
        ("let n = other(); if n > 5 { return Err(e); }", "n, text"),
        (
            "let mut most = 5; most += more(); if n > most { return Err(e); } n > 0;",
            "n, text",
        ),
        ("if n > settings.most { return Err(e); }", "n, text"),
    ] {
        let [operation] = operations(&format!(
            "const MOST: usize = 9; #[adversarial_operation] fn op(n: u32, text: String, flag: bool) {{ {body} }}"
        ));
        assert_eq!(params(&operation), format!("{expected}, flag"), "{body}");
    }
}

#[test]
fn literals_are_listed_through_helpers_on_request() {
    let source = r#"
        const DEVICE: &str = "device";
        const SCOPES: [&str; 2] = ["read", "write"];
        struct Login { grant: String, scope: Option<String>, keys: Vec<Key> }
        struct Key { kind: i32 }
        impl Login { fn is_device(&self) -> bool { self.grant.trim() == DEVICE } }
        fn check(kind: i32) { if !matches!(kind, 1 | 2) { fail() } }
        #[adversarial_operation] fn op(axum::Form(form): axum::Form<Login>) {
            match form.grant.as_str() { "password" if enabled() => {} "refresh" => {} _ => {} }
            form.is_device();
            form.scope.as_deref().is_some_and(|scope| SCOPES.contains(&scope));
            for key in &form.keys { check(key.kind); }
        }"#;
    let literals = |list_literals| {
        let options = Options {
            list_literals,
            ..Options::default()
        };
        let params = scan_text_with(source, options).operations.remove(0).params;
        json!(Vec::from_iter(
            params.into_iter().map(|param| param.compared_with)
        ))
    };
    assert_eq!(
        literals(true),
        json!([
            ["password", "refresh", "device"],
            ["read", "write"],
            [],
            [1, 2]
        ])
    );
    assert_eq!(literals(false), json!([[], [], [], []]));
}

#[test]
fn ty_names_an_input_that_the_signature_hides() {
    let [operation] = operations(
        "#[cfg_attr(test, adversarial_macros::adversarial_operation(route = \"GET /x\", params(limit(ty = Option<u8>, max = 9))))]
         async fn op(request: axum::extract::Request) { request.uri().query(); }",
    );
    assert_eq!(params(&operation), "limit max=9");
    assert_eq!(format!("{:?}", operation.params[0].source), "Query");
}

#[test]
fn configuration_teaches_extractors_route_attributes_and_handler_traits() {
    let [perform, create] = operations(
        "pub struct Note { text: String }
         #[api(POST, \"/notes\")] async fn create(_: vendor::Who, _: vendor::Wire, note: vendor::Packed<Note>) {}
         impl Command for Rename { fn perform(&self, name: String) {} }
         //- adversarial.toml
         extractors = { Who = 'caller', Wire = 'plumbing', 'vendor::Packed' = 'json' }
         attributes = { route = ['api'], handler_traits = ['Command'] }",
    );
    assert_eq!([params(&perform), params(&create)], ["name", "text"]);
    assert_eq!(facts(&create), "mutates=true action=Create auth=Required");
    assert_eq!(create.routes[0].path, "/notes");
}

#[test]
fn a_post_only_reads_where_its_whole_name_says_so() {
    for (name, mutates) in [
        ("get_update", false),
        ("get_or_create", true),
        ("check_name", false),
        ("check_out", true),
        ("search_index_update", true),
    ] {
        let [operation] = operations(&format!(
            "#[adversarial_operation(route = \"POST /x\")] fn {name}() {{}}"
        ));
        assert_eq!(operation.mutates.unwrap().value, mutates, "{name}");
    }
}
